import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Caller } from '@main/commands/command';
import { within } from '@main/support/waiting';
import { TapscopeError } from '@shared/errors';
import { hostClosed, proofOfHost, receive, send, socketPath, type Reply } from './protocol';
import type { Request } from './request-schema';

const proofMs = 30_000;

type CallRequest = Request & { type: 'call' };

/** A caller as it can cross to another process. */
export type RemoteCaller = Pick<
  Caller,
  'device' | 'display' | 'yes' | 'cwd' | 'env' | 'session' | 'signal' | 'progress'
> &
  Pick<CallRequest['caller'], 'surface' | 'actor'>;

/** The host left before it acted on the call, which can therefore be made again. */
export class NotBegun extends Error {}

/** A connection to the process that hosts the command table. */
export class SocketClient {
  readonly #socket: Socket;
  readonly #waiting = new Map<number, (reply: Exclude<Reply, { type: 'not-begun' }> | Error) => void>();
  #nextId = 1;
  #cancelled = false;
  /** What every request fails with from now on. */
  #failure: Error | null = null;

  private constructor(socket: Socket) {
    this.#socket = socket;
    receive(socket, (message) => {
      const reply = message as Reply;
      if (reply.type === 'not-begun') this.#fail(new NotBegun());
      else this.#waiting.get(reply.id)?.(reply);
    });
    socket.prependListener('error', ({ syscall }: NodeJS.ErrnoException) => {
      if (syscall === 'write' && !this.#cancelled) this.#fail(new NotBegun());
    });
    socket.on('close', () => this.#fail(this.#waiting.size > 0 ? hostClosed() : new NotBegun()));
  }

  /** Null when there is no living host. */
  static async connect(home: string): Promise<SocketClient | null> {
    const path = socketPath(home);
    const socket = connect(path);
    if (!(await once(socket, 'connect').catch(() => null))) return null;
    const client = new SocketClient(socket);
    const challenge = randomUUID();
    const asked = client.#ask({ type: 'prove', id: 0, challenge }).then(String, () => null);
    const answer = await within(proofMs, asked, () => '');
    if (answer === proofOfHost(home, challenge)) return client;
    client.close();
    if (answer === null) return null;
    throw new TapscopeError('unsafe-socket', `Whatever holds ${path} does not answer as your Tapscope.`, {
      cure: 'End that process, or set TAPSCOPE_HOME to another folder.',
    });
  }

  async call(name: string, args: unknown, remote: RemoteCaller, endless = false): Promise<unknown> {
    const { signal, progress, ...caller } = remote;
    signal.throwIfAborted();
    const id = this.#nextId++;
    // The answer is still awaited: it comes once the phone has been let go, and says how far the call got.
    const cancel = (): void => {
      this.#cancelled = true;
      send(this.#socket, { type: 'cancel', id });
    };
    signal.addEventListener('abort', cancel);
    const request = { type: 'call', id, name, args: args ?? {}, endless, caller } as CallRequest;
    return this.#ask(request, progress).finally(() => signal.removeEventListener('abort', cancel));
  }

  async makeWay(device: string | undefined): Promise<boolean> {
    return (await this.#ask({ type: 'make-way', id: this.#nextId++, device })) === true;
  }

  close(): void {
    this.#socket.destroy();
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    for (const listener of this.#waiting.values()) listener(this.#failure);
  }

  #ask(request: Request, progress?: Caller['progress']): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#waiting.set(request.id, (reply) => {
        if (!(reply instanceof Error) && reply.type === 'progress')
          return progress?.(reply.text, reply.fraction);
        this.#waiting.delete(request.id);
        if (reply instanceof Error) reject(reply);
        else if (reply.type === 'result') resolve(reply.value);
        else reject(TapscopeError.from(reply.error));
      });
      send(this.#socket, request);
    });
  }
}
