import { on } from 'node:events';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { logged } from '@main/support/debug-log';
import { installedPath } from '@main/support/installation';
import { monotonicNow } from '@shared/clock';
import { describeError, TapscopeError } from '@shared/errors';
import { fakerCalls } from './random-text';

/** Flows pause by looping on the clock, since Maestro has no sleep. The time of an HTTP request does not count. */
const defaultLimits = { ms: 60_000, memoryBytes: 64 * 2 ** 20 };
const maxLogLines = 1000;

export interface SandboxHost {
  log(text: string): void;
  /** Throws to refuse. */
  http(request: Record<string, unknown>): Promise<unknown>;
}

export interface Evaluated {
  /** The value as JavaScript prints it. */
  text: string;
  defined: boolean;
}

type Request =
  { kind: 'log'; text: string } | { kind: 'faker'; name: string; numbers: number[] } | { kind: 'http' };
type Answer = Evaluated & { error?: string };

/**
 * The JavaScript of one run. QuickJS has no files, network or process; its thread lets a Stop or the time limit end
 * any loop while the host goes on working.
 */
export class Sandbox {
  readonly #host: SandboxHost;
  readonly #limits: typeof defaultLimits;
  readonly #flag = new Int32Array(new SharedArrayBuffer(4));
  #thread: { worker: Worker; answers: MessagePort } | null = null;
  #logged = 0;

  constructor(host: SandboxHost, limits: Partial<typeof defaultLimits> = {}) {
    this.#host = host;
    this.#limits = { ...defaultLimits, ...limits };
  }

  async evaluate(
    job: { source: string; variables: Record<string, string>; copiedText?: string },
    signal: AbortSignal,
  ): Promise<Evaluated> {
    if (!this.#thread) await this.#start(signal);
    this.#thread?.worker.postMessage(JSON.stringify(job), []);
    const { error, ...value } = await this.#answer(this.#limits.ms, signal);
    if (error === undefined) return value;
    const cure = /out of memory/.test(error)
      ? `Scripts have ${this.#limits.memoryBytes / 2 ** 20} MiB.`
      : undefined;
    throw new TapscopeError('script-failed', `The script failed: ${error.slice(0, 2000)}`, { cure });
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = null;
    thread?.answers.close();
    await thread?.worker.terminate();
  }

  async #start(signal: AbortSignal): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    const worker = new Worker(installedPath('resources/sandbox/worker.cjs'), {
      workerData: { answers: port2, flag: this.#flag, memoryBytes: this.#limits.memoryBytes },
      transferList: [port2],
      execArgv: [],
      env: {},
    });
    // Between two scripts nobody waits for an error. The next script then runs into its time limit.
    worker.on('error', logged('run the scripts’ thread'));
    this.#thread = { worker, answers: port1 };
    await this.#answer(defaultLimits.ms, signal);
  }

  /** Serves the script's requests until it ends. A thread that is given up takes `output` with it. */
  async #answer(limitMs: number, signal: AbortSignal): Promise<Answer> {
    const { worker, answers } = this.#thread as { worker: Worker; answers: MessagePort };
    const late = new AbortController();
    const messages = on(worker, 'message', { signal: AbortSignal.any([signal, late.signal]) });
    let leftMs = limitMs;
    let since = monotonicNow();
    let timer = setTimeout(() => late.abort(), leftMs);
    try {
      for await (const [message] of messages as AsyncIterable<[{ request: string } | { result: string }]>) {
        if ('result' in message) return JSON.parse(message.result) as Answer;
        const request = JSON.parse(message.request) as Request;
        if (request.kind === 'http') {
          clearTimeout(timer);
          leftMs -= monotonicNow() - since;
        }
        const answer = await this.#serve(request).then(
          (value) => ({ value }),
          (error: unknown) => ({ error: describeError(error) }),
        );
        if (request.kind === 'http') {
          since = monotonicNow();
          timer = setTimeout(() => late.abort(), leftMs);
        }
        answers.postMessage(JSON.stringify(answer), []);
        Atomics.store(this.#flag, 0, 1);
        Atomics.notify(this.#flag, 0);
      }
      throw new Error('Its thread ended.');
    } catch (cause) {
      await this.close();
      signal.throwIfAborted();
      const why = late.signal.aborted
        ? `ran for more than ${limitMs / 1000} s`
        : `failed: ${describeError(cause)}`;
      throw new TapscopeError('script-failed', `The script ${why}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  async #serve(request: Request): Promise<unknown> {
    if (request.kind === 'http') return this.#host.http(request);
    if (request.kind === 'faker') {
      if (!Object.hasOwn(fakerCalls, request.name)) throw new Error(`faker has no ${request.name} here.`);
      return fakerCalls[request.name]?.(...request.numbers);
    }
    if (++this.#logged <= maxLogLines) this.#host.log(request.text.slice(0, 10_000));
    if (this.#logged === maxLogLines) this.#host.log('Further lines of the scripts are not kept.');
    return null;
  }
}
