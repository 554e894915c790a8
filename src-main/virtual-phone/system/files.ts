import { posix } from 'node:path';
import { DEBUGGABLE } from '../apps';

export interface Entry {
  /** Absent for a folder. */
  content?: Buffer;
  mode: number;
  /** Milliseconds since the epoch. */
  modified: number;
}

export class FileError extends Error {}

const FOLDER = 0o040771;
const FILE = 0o100000;
const FOLDERS = [
  '/data/local/tmp',
  '/sdcard/Download',
  '/sdcard/DCIM',
  '/sdcard/Pictures',
  '/system/bin',
  '/proc',
];
const WRITABLE = /^\/(data\/local\/tmp|sdcard|data\/misc\/perfetto-(traces|configs))\/./;
const MEMINFO = {
  MemTotal: 7_864_320,
  MemFree: 2_310_144,
  MemAvailable: 4_718_592,
  SwapTotal: 0,
  SwapFree: 0,
};

const APP_DATA = '/data/data/';

export const NOT_FOUND = 'No such file or directory';

/** The phone's storage, in memory. Nothing here touches the host's disk. */
export class Files {
  readonly #entries: Map<string, Entry>;
  readonly #now: () => number;
  readonly #home: string;
  #beforeReset: string[] = [];

  constructor(now: () => number, entries = new Map<string, Entry>(), home = '/') {
    this.#now = now;
    this.#entries = entries;
    this.#home = home;
  }

  /** The same storage as an app sees it, from its own folder. */
  asApp(packageName: string): Files {
    const home = `${APP_DATA}${packageName}`;
    this.#addFolders(home);
    return new Files(this.#now, this.#entries, home);
  }

  reset(): void {
    this.#beforeReset = this.paths();
    this.#entries.clear();
    for (const folder of [...FOLDERS, '/data/misc/perfetto-traces']) this.#addFolders(folder);
    const meminfo = Object.entries(MEMINFO).map(([name, size]) => `${`${name}:`.padEnd(16)}${size} kB\n`);
    const preferences = `${APP_DATA}${DEBUGGABLE}/shared_prefs/shop.xml`;
    this.write(preferences, Buffer.from('<map>\n    <boolean name="tour_seen" value="true" />\n</map>\n'), {
      makeFolders: true,
    });
    this.write('/proc/meminfo', Buffer.from(meminfo.join('')), { makeFolders: true });
  }

  /** The files that hosts and tests have put on the phone. */
  paths(): string[] {
    return [...this.#entries].flatMap(([path, entry]) =>
      entry.content && WRITABLE.test(path) ? [path] : [],
    );
  }

  /** A host stays connected through a reset, which may come between its push of a program and the start. */
  wasPushed(path: string): boolean {
    return this.stat(path)?.content !== undefined || this.#beforeReset.includes(path);
  }

  stat(path: string): Entry | undefined {
    const target = this.#resolve(path);
    if (target.startsWith(APP_DATA) && !this.#isOwn(target)) return undefined;
    return this.#entries.get(target);
  }

  read(path: string): Buffer {
    const entry = this.stat(path);
    if (!entry?.content) throw new FileError(entry ? 'Is a directory' : NOT_FOUND);
    return entry.content;
  }

  list(folder: string): [name: string, entry: Entry][] {
    return [...this.#entries]
      .filter(([path]) => path !== '/' && posix.dirname(path) === this.#resolve(folder))
      .map(([path, entry]): [string, Entry] => [posix.basename(path), entry])
      .sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** Throws unless the shell user may create or change `path`. */
  checkWritable(path: string): void {
    if (WRITABLE.test(this.#resolve(path)) || this.#isOwn(this.#resolve(path))) return;
    throw new FileError(
      this.#resolve(path).startsWith('/data') ? 'Permission denied' : 'Read-only file system',
    );
  }

  /** With `makeFolders` it writes anywhere. */
  write(path: string, content: Buffer, { makeFolders = false, mode = 0o660 } = {}): void {
    const target = this.#resolve(path);
    if (this.stat(target)?.mode === FOLDER) throw new FileError('Is a directory');
    if (makeFolders) this.#addFolders(posix.dirname(target));
    else this.checkWritable(target);
    if (this.#entries.get(posix.dirname(target))?.mode !== FOLDER) throw new FileError(NOT_FOUND);
    this.#entries.set(target, { content, mode: FILE | (mode & 0o777), modified: this.#now() });
  }

  makeFolder(path: string): void {
    if (this.stat(path)) return;
    this.checkWritable(path);
    this.#addFolders(this.#resolve(path));
  }

  remove(path: string): void {
    const target = this.#resolve(path);
    if (!this.#entries.has(target)) throw new FileError(NOT_FOUND);
    this.checkWritable(target);
    for (const each of this.#entries.keys())
      if (`${each}/`.startsWith(`${target}/`)) this.#entries.delete(each);
  }

  #isOwn(target: string): boolean {
    return `${target}/`.startsWith(`${this.#home}/`);
  }

  #addFolders(path: string): void {
    if (this.#entries.has(path)) return;
    this.#entries.set(path, { mode: FOLDER, modified: this.#now() });
    this.#addFolders(posix.dirname(path));
  }

  #resolve(path: string): string {
    return posix
      .resolve(this.#home, path)
      .replace(/^\/storage\/(emulated\/0|self\/primary)(?=\/|$)/, '/sdcard');
  }
}
