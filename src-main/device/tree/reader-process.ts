import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { PassThrough, Readable } from 'node:stream';
import type { AdbLink } from '@main/adb/link';
import { temporaryPath } from '@main/adb/temporary-files';
import { logged } from '@main/support/debug-log';
import { sharedAbort, unless, within } from '@main/support/waiting';
import { TapscopeError } from '@shared/errors';
import { OVER_LIMIT, TREE_LIMITS } from '@shared/tree/limits';
import { launcherPath, READER_CLASS, READER_TAGS, u2JarPath } from './reader-files';

const START_MS = 10_000;
/** Android waits five seconds for an app that does not answer. */
const READ_MS = 8000;
const EXIT_MS = 500;
/** From Android 12 the jar swallows the refusal, and then trips over the UiAutomation that it lacks. */
const REFUSED = /already registered|UiAutomation\b.*null object/;
const LOG_PROPERTY = `log.tag.${READER_TAGS[0]}`;

/** One run of `resources/tree-reader` on the phone. It starts at once, and holds UiAutomation until it ends. */
export class ReaderProcess {
  readonly ready: Promise<void>;
  readonly #adb: AdbLink;
  readonly #onToast: (text: string) => void;
  readonly #requests = new PassThrough();
  /** Replies come in the order of the requests. One that nobody waits for any more still takes its place here. */
  readonly #waiting: Array<(reply: string) => void> = [];
  readonly #ended = sharedAbort();
  #served: Promise<void> = Promise.resolve();
  #discarded: Promise<unknown> = Promise.resolve();

  constructor(adb: AdbLink, onToast: (text: string) => void) {
    this.#adb = adb;
    this.#onToast = onToast;
    this.ready = this.#start();
    this.ready.catch((error: unknown) => this.#ended.abort(error));
  }

  get running(): boolean {
    return !this.#ended.signal.aborted;
  }

  /** Every window of every display, as the jar writes them. */
  async readXml(): Promise<string> {
    this.#requests.write('\n');
    return this.#reply(READ_MS, 'answer');
  }

  /** Resolves when UiAutomation is free. */
  async stop(): Promise<void> {
    this.#requests.end();
    await within(EXIT_MS, this.#served, () => {});
    this.#ended.abort(new TapscopeError('failed', 'It was stopped.'));
    await Promise.allSettled([this.ready, this.#served]);
    await Promise.all([this.#discarded, this.#setLogLevel('')]);
  }

  async #start(): Promise<void> {
    const { signal } = this.#ended;
    const files = [
      { local: launcherPath(), remote: temporaryPath('dex') },
      { local: u2JarPath(), remote: temporaryPath('jar') },
    ];
    try {
      const pushes = files.map(async ({ local, remote }) =>
        this.#adb.push(remote, await readFile(local), { signal }),
      );
      await Promise.allSettled([...pushes, this.#setLogLevel('S')]);
      await Promise.all(pushes);
      this.#served = this.#serve(files.map(({ remote }) => remote).join(':')).catch((error: unknown) =>
        this.#ended.abort(error),
      );
      await this.#reply(START_MS, 'start');
    } finally {
      // The runtime has opened them by now, as scrcpy's server also relies on.
      this.#discarded = Promise.all(files.map(({ remote }) => this.#adb.discard(remote)));
    }
  }

  async #serve(classPath: string): Promise<never> {
    const words = ['app_process', '/', READER_CLASS, String(process.pid)];
    const output = this.#adb.stream(words, this.#ended.signal, { CLASSPATH: classPath }, this.#requests);
    const input = Readable.from(output, { objectMode: false });
    let unanswered = 0;
    input.on('data', (chunk: Buffer) => {
      unanswered = chunk.includes('\n') ? 0 : unanswered + chunk.length;
      if (unanswered > TREE_LIMITS.bytes) input.destroy(new TapscopeError('too-large', OVER_LIMIT.bytes));
    });
    let complaint = '';
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      const [, kind, rest = ''] = /^(ready|tree|toast|error)(?: |$)(.*)/s.exec(line) ?? [];
      if (kind === 'toast') this.#onToast(rest);
      else if (kind === 'ready' || kind === 'tree') this.#waiting.shift()?.(rest);
      // Anything else is the runtime's or the shell's, such as "Aborted".
      else if (line.trim()) complaint = (kind ? rest : line).trim().slice(0, 200);
    }
    const code = REFUSED.test(complaint) ? 'uiautomation-held' : 'failed';
    throw new TapscopeError(
      code,
      complaint ? `It ended with ${JSON.stringify(complaint)}.` : 'It ended without a word.',
    );
  }

  #reply(milliseconds: number, verb: string): Promise<string> {
    const reply = new Promise<string>((resolve) => this.#waiting.push(resolve));
    return within(milliseconds, unless(reply, this.#ended.signal), () => {
      this.#ended.abort(new TapscopeError('timeout', `It did not ${verb} within ${milliseconds / 1000} s.`));
      throw this.#ended.signal.reason;
    });
  }

  /** The launcher cannot reach this tag's level, and a password that is shown can scroll out of sight. */
  async #setLogLevel(level: 'S' | ''): Promise<void> {
    await this.#adb
      .run(['setprop', LOG_PROPERTY, level], { timeoutMs: 3000 })
      .catch(logged('set the reader log level'));
  }
}
