import { posix } from 'node:path';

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

export const NOT_FOUND = 'No such file or directory';

/** The phone's storage, in memory. Nothing here touches the host's disk. */
export class Files {
  readonly #entries = new Map<string, Entry>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  reset(): void {
    this.#entries.clear();
    for (const folder of [...FOLDERS, '/data/misc/perfetto-traces']) this.#addFolders(folder);
    const meminfo = Object.entries(MEMINFO).map(([name, size]) => `${`${name}:`.padEnd(16)}${size} kB\n`);
    this.write('/proc/meminfo', Buffer.from(meminfo.join('')), { makeFolders: true });
  }

  /** The files that hosts and tests have put on the phone. */
  paths(): string[] {
    return [...this.#entries].flatMap(([path, entry]) =>
      entry.content && WRITABLE.test(path) ? [path] : [],
    );
  }

  stat(path: string): Entry | undefined {
    return this.#entries.get(resolve(path));
  }

  read(path: string): Buffer {
    const entry = this.stat(path);
    if (!entry?.content) throw new FileError(entry ? 'Is a directory' : NOT_FOUND);
    return entry.content;
  }

  list(folder: string): [name: string, entry: Entry][] {
    return [...this.#entries]
      .filter(([path]) => path !== '/' && posix.dirname(path) === resolve(folder))
      .map(([path, entry]): [string, Entry] => [posix.basename(path), entry])
      .sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** Throws unless the shell user may create or change `path`. */
  checkWritable(path: string): void {
    if (WRITABLE.test(resolve(path))) return;
    throw new FileError(resolve(path).startsWith('/data') ? 'Permission denied' : 'Read-only file system');
  }

  /** With `makeFolders` it writes anywhere. */
  write(path: string, content: Buffer, { makeFolders = false, mode = 0o660 } = {}): void {
    const target = resolve(path);
    if (this.stat(target)?.mode === FOLDER) throw new FileError('Is a directory');
    if (makeFolders) this.#addFolders(posix.dirname(target));
    else this.checkWritable(target);
    if (this.stat(posix.dirname(target))?.mode !== FOLDER) throw new FileError(NOT_FOUND);
    this.#entries.set(target, { content, mode: FILE | (mode & 0o777), modified: this.#now() });
  }

  makeFolder(path: string): void {
    if (this.stat(path)) return;
    this.checkWritable(path);
    this.#addFolders(resolve(path));
  }

  remove(path: string): void {
    const target = resolve(path);
    if (!this.#entries.has(target)) throw new FileError(NOT_FOUND);
    this.checkWritable(target);
    for (const each of this.#entries.keys())
      if (`${each}/`.startsWith(`${target}/`)) this.#entries.delete(each);
  }

  #addFolders(path: string): void {
    if (this.#entries.has(path)) return;
    this.#entries.set(path, { mode: FOLDER, modified: this.#now() });
    this.#addFolders(posix.dirname(path));
  }
}

function resolve(path: string): string {
  return posix.resolve('/', path).replace(/^\/storage\/(emulated\/0|self\/primary)(?=\/|$)/, '/sdcard');
}
