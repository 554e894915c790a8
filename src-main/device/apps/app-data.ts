import { posix } from 'node:path';
import type { AdbLink, ShellOptions, ShellResult, TransferOptions } from '@main/adb/link';
import { temporaryPath } from '@main/adb/temporary-files';
import { TapscopeError } from '@shared/errors';

const COPY_MS = 300_000;

/** One path in a debuggable app's own folder, which only `run-as` reaches. */
class AppData {
  readonly #adb: AdbLink;
  readonly #package: string;
  /** `run-as` starts in the app's folder, which lies elsewhere for each user. */
  readonly #relative: string;

  constructor(adb: AdbLink, name: string, rest: string) {
    this.#adb = adb;
    this.#package = name;
    this.#relative = `.${rest}`;
  }

  /** The path goes last. */
  async run(words: string[], options: ShellOptions): Promise<ShellResult> {
    const result = await this.#adb.run(await this.#asApp(words, options.signal), options);
    const refusal = /^run-as: (.*)/m.exec(`${result.stderr}\n${result.stdout}`)?.[1];
    if (refusal === undefined) return result;
    throw new TapscopeError('refused', `The data of ${this.#package} is closed: ${refusal.trim()}.`, {
      cure: 'Android opens it only for an installed debug build (android:debuggable).',
    });
  }

  /** ADB's file transfer cannot act as an app, so the file goes by way of a temporary one. */
  async push(content: AsyncIterable<Uint8Array>, options: TransferOptions): Promise<void> {
    const copy = temporaryPath('tmp');
    try {
      await this.#adb.push(copy, content, options);
      const { stdout, stderr, exitCode } = await this.run(['cp', copy], {
        signal: options.signal,
        timeoutMs: COPY_MS,
      });
      if (exitCode || stdout || stderr) throw this.#failed(`${stderr}${stdout}`.trim());
    } finally {
      await this.#adb.discard(copy);
    }
  }

  async *pull({
    signal = new AbortController().signal,
    onProgress,
  }: TransferOptions): AsyncGenerator<Uint8Array> {
    const { stdout } = await this.run(['stat', '-L', '-c', '%s'], { signal });
    if (!/^\d+\s*$/.test(stdout)) throw this.#failed('there is no such file');
    let received = 0;
    for await (const chunk of this.#adb.stream(await this.#asApp(['cat'], signal), signal)) {
      received += chunk.length;
      onProgress?.(received);
      yield chunk;
    }
    signal.throwIfAborted();
    // An error message would arrive in the same stream as the content.
    if (received !== Number(stdout))
      throw this.#failed('it changed or could not be read. Stop the app and try again');
  }

  async #asApp(words: string[], signal?: AbortSignal): Promise<string[]> {
    const user = await this.#adb.currentUser(signal);
    return ['run-as', this.#package, ...(user ? ['--user', String(user)] : []), ...words, this.#relative];
  }

  #failed(reason: string): TapscopeError {
    return new TapscopeError('failed', `${this.#relative} of ${this.#package} was not copied: ${reason}.`);
  }
}

/** Null unless the path is in `/data/data/PACKAGE`. */
export function appData(adb: AdbLink, path: string): AppData | null {
  const [, name, rest = ''] =
    /^\/data\/data\/([a-z]\w*(?:\.\w+)+)(\/.*)?$/is.exec(posix.normalize(path)) ?? [];
  return name ? new AppData(adb, name, rest) : null;
}
