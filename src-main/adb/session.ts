import { AdbFeature, type AdbSocket, AdbSync } from '@yume-chan/adb';
import { MaybeConsumable, ReadableStream } from '@yume-chan/stream-extra';
import { logFailure, logged } from '@main/support/debug-log';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { Connection } from './connection';
import { closeSocket, deviceSocket, type OpenSocket } from './device-socket';
import type { ShellOptions, ShellResult, TransferOptions } from './link';
import { OWN_TERMINAL } from './own-lines';
import { disconnectedError } from './problems';
import { feed, finish, readOutput, type Shell } from './shell';
import { sharedAbort, unless, within } from '@main/support/waiting';

/** adbd answers an OPEN at once, whatever the command then does. Silence means that the device is gone. */
const OPEN_MS = 10_000;
const COMMAND_MS = 30_000;
const TRANSFER_IDLE_MS = 30_000;
/** The server's protocol states a request's length in four hex digits. */
const MAX_SERVICE_BYTES = 0xffff;

/** Nobody awaits the last write of Tango's push, so its failure would end the process. The missing reply tells. */
function withQuietWrites(socket: AdbSocket): AdbSocket {
  const writer = socket.writable.getWriter();
  const { service, readable, closed } = socket;
  const writable = new MaybeConsumable.WritableStream<Uint8Array>({
    write: (chunk) => writer.write(chunk).catch(logged('write to a transfer')),
  });
  return { service, readable, writable, closed, close: () => socket.close() };
}

/** The services of a device, for as long as one connection lasts. */
export class Session {
  readonly connection: Connection;
  readonly #serial: string;
  readonly #lost = sharedAbort();

  constructor(serial: string, connection: Connection) {
    this.#serial = serial;
    this.connection = connection;
    void connection.ended.then((reason) => this.drop(reason ?? undefined));
  }

  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  drop(reason: Error = disconnectedError(this.#serial)): void {
    this.#lost.abort(reason);
  }

  async open(service: string, signal?: AbortSignal): Promise<OpenSocket> {
    return deviceSocket(await this.#openRaw(service, signal), this.lost);
  }

  /** `name` is what an error calls the command, whose arguments may be secret. */
  async run(line: string, name: string, options: ShellOptions): Promise<ShellResult> {
    const { timeoutMs = COMMAND_MS, signal } = options;
    const over = new AbortController();
    const starting = this.#start(line, over.signal);
    try {
      const result = starting.then((shell) => finish(shell, options));
      return await within(timeoutMs, unless(result, signal), () => {
        throw new TapscopeError(
          'timeout',
          `${this.#serial} did not finish ${name} within ${timeoutMs / 1000} s.`,
          {
            cure: 'Check that the phone is awake and responding, then try again.',
          },
        );
      });
    } finally {
      over.abort();
      await starting.then(
        ({ socket }) => socket.close(),
        () => {},
      );
    }
  }

  /** Both outputs, merged, until the command or the signal ends it. */
  async *stream(
    line: string,
    signal: AbortSignal,
    stdin?: AsyncIterable<Uint8Array>,
  ): AsyncGenerator<Uint8Array> {
    let shell: Shell | undefined;
    const stop = (): void => void shell?.socket.close();
    signal.addEventListener('abort', stop);
    try {
      shell = await this.#start(line, signal);
      if (stdin)
        feed(shell, stdin).catch((error: unknown) => {
          logFailure('feed a stream', error);
          stop();
        });
      for await (const output of readOutput(shell)) {
        if (signal.aborted) return;
        if (!('exitCode' in output)) yield 'stdout' in output ? output.stdout : output.stderr;
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      signal.removeEventListener('abort', stop);
      await shell?.socket.close();
    }
  }

  async push(
    path: string,
    content: Uint8Array | AsyncIterable<Uint8Array>,
    { signal, onProgress }: TransferOptions,
  ): Promise<void> {
    const socket = await this.#openRaw('sync:', signal);
    // Tango swallows a failure of the source and then waits for ever.
    const failed = new AbortController();
    const idle = setTimeout(() => failed.abort(this.#stalled(path)), TRANSFER_IDLE_MS);
    let over = false;
    async function* counted(): AsyncGenerator<Uint8Array> {
      let sent = 0;
      try {
        for await (const chunk of content instanceof Uint8Array ? [content] : content) {
          for (let start = 0; start < chunk.length; start += 0x40000) {
            const part = chunk.subarray(start, start + 0x40000);
            yield part;
            if (over) return;
            idle.refresh();
            onProgress?.((sent += part.length));
          }
        }
      } catch (error) {
        failed.abort(error);
        throw error;
      }
    }
    try {
      const written = new AdbSync(this.connection.adb, withQuietWrites(socket))
        .write({ filename: path, file: ReadableStream.from(counted()), permission: 0o644 })
        .catch((error: unknown) => Promise.reject(this.#transferError('write', path, error)));
      await unless(written, this.lost, signal, failed.signal);
    } finally {
      clearTimeout(idle);
      const closing = closeSocket(socket, this.lost);
      // Only now, or the file that was cut short would be announced as whole.
      over = true;
      await closing;
    }
  }

  async *pull(path: string, { signal, onProgress }: TransferOptions): AsyncGenerator<Uint8Array> {
    const socket = await this.#openRaw('sync:', signal);
    const reader = new AdbSync(this.connection.adb, socket).read(path).getReader();
    let received = 0;
    try {
      for (;;) {
        const next = reader
          .read()
          .catch((error: unknown) => Promise.reject(this.#transferError('read', path, error)));
        const { done, value } = await within(TRANSFER_IDLE_MS, unless(next, this.lost, signal), () => {
          throw this.#stalled(path);
        });
        if (done) return;
        onProgress?.((received += value.length));
        yield value;
      }
    } finally {
      // Cancelling Tango's stream instead would first read the rest of the file.
      await closeSocket(socket, this.lost);
    }
  }

  async #start(line: string, signal: AbortSignal): Promise<Shell> {
    const framed = this.connection.adb.canUseFeature(AdbFeature.ShellV2);
    const socket = await this.open(
      `${framed ? `shell,v2,${OWN_TERMINAL},raw` : 'exec'}:${line}`,
      signal,
    ).catch((error: unknown) => {
      if (framed || toErrorInfo(error).code !== 'refused') throw error;
      // Android 4 has only this, whose terminal turns each LF into CR LF.
      return this.open(`shell:${line}`, signal);
    });
    return { socket, framed, lost: this.lost, broken: () => disconnectedError(this.#serial) };
  }

  async #openRaw(service: string, signal?: AbortSignal): Promise<AdbSocket> {
    signal?.throwIfAborted();
    this.lost.throwIfAborted();
    const limit = Math.min(MAX_SERVICE_BYTES, this.connection.adb.maxPayloadSize - 1);
    if (Buffer.byteLength(service) > limit) {
      throw new TapscopeError(
        'usage',
        `The command is longer than the ${limit} bytes that the device takes.`,
      );
    }
    const opening = this.connection.adb.createSocket(service).catch((error: unknown) => {
      if (/offline|not found|no device|closed unexpectedly|ECONN|ended/i.test(toErrorInfo(error).message)) {
        throw disconnectedError(this.#serial);
      }
      throw new TapscopeError('refused', `${this.#serial} refused the service ${service.split(':')[0]}.`);
    });
    const answered = within(OPEN_MS, unless(opening, this.lost), () => {
      const silence = `${this.#serial} did not answer within ${OPEN_MS / 1000} s.`;
      this.drop(new TapscopeError('disconnected', silence, { cure: disconnectedError(this.#serial).cure }));
      throw this.lost.reason;
    });
    try {
      return await unless(answered, signal);
    } catch (error) {
      opening.then((late) => closeSocket(late, this.lost)).catch(logged('open a socket that was given up'));
      throw error;
    }
  }

  #stalled(path: string): TapscopeError {
    return new TapscopeError('timeout', `The transfer of ${path} stalled for ${TRANSFER_IDLE_MS / 1000} s.`);
  }

  #transferError(verb: string, path: string, error: unknown): TapscopeError {
    const { message } = toErrorInfo(error);
    if (/ExactReadable|Struct|Socket closed/.test(message)) return disconnectedError(this.#serial);
    return new TapscopeError('failed', `The phone could not ${verb} ${path}: ${message}.`);
  }
}
