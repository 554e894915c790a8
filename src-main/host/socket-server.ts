import { once } from 'node:events';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CommandTable } from '@main/commands/table';
import { Changes } from '@main/support/waiting';
import { toErrorInfo } from '@shared/errors';
import { audienceOf, hostClosed, proofOfHost, receive, send, socketPath } from './protocol';
import { requestSchema, type Request } from './request-schema';

export interface ServerNeeds {
  table: Pick<CommandTable, 'callByName'>;
  /** Answers whether this host has left the socket to the console that asks. */
  makeWay(device: string | undefined): boolean;
}

/** Binding takes milliseconds, so a lock of this age was left by a process that was killed. */
const staleLockMs = 10_000;

/** Two processes that both find a dead host's socket would otherwise each remove the other's new one. */
async function withLock<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  // A named pipe goes with its process, and cannot be removed by another.
  if (process.platform === 'win32') return work();
  const lock = `${path}.lock`;
  const unlock = (): void => rmSync(lock, { recursive: true, force: true });
  while (mkdirSync(lock, { recursive: true }) === undefined) {
    const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (Math.abs(age) > staleLockMs) unlock();
    await sleep(10);
  }
  return work().finally(unlock);
}

/** Offers the command table to the user's other Tapscope processes. */
export class SocketServer {
  readonly #server: Server = createServer((socket) => this.#serve(socket));
  /** Each with its calls under way. */
  readonly #sockets = new Map<Socket, Map<number, AbortController>>();
  readonly #calls = new Set<{ controller: AbortController; endless: boolean }>();
  readonly #changes = new Changes();
  readonly #needs: ServerNeeds;
  readonly #home: string;

  private constructor(home: string, needs: ServerNeeds) {
    this.#home = home;
    this.#needs = needs;
  }

  /** Null when another process is the host. The socket of a dead one is replaced. */
  static listen(home: string, needs: ServerNeeds): Promise<SocketServer | null> {
    const path = socketPath(home);
    const server = new SocketServer(home, needs);
    return withLock(path, async () => {
      if (await server.#bind(path)) return server;
      if (process.platform === 'win32') return null;
      const probe = connect(path);
      const isLiving = await once(probe, 'connect').then(Boolean, () => false);
      probe.destroy();
      if (isLiving) return null;
      rmSync(path, { force: true });
      return (await server.#bind(path)) ? server : null;
    });
  }

  /** Whether a call is under way that will end by itself. */
  get busy(): boolean {
    return [...this.#calls].some(({ endless }) => !endless);
  }

  /** Frees the socket's name. Calls under way go on. */
  stopListening(): void {
    if (this.#server.listening) this.#server.close();
  }

  /**
   * Lets the calls under way finish, and sends the endless ones on to the next host. It listens until then, so
   * that `stop` still reaches them and no second host drives their phones.
   */
  async drain(): Promise<void> {
    while (this.busy) await this.#changes.until(() => !this.busy, Infinity);
    this.stopListening();
    for (const { controller } of this.#calls) controller.abort(hostClosed());
    await this.#changes.until(() => this.#calls.size === 0, Infinity);
  }

  close(): void {
    this.stopListening();
    for (const [socket, calls] of this.#sockets) {
      if (calls.size === 0) send(socket, { type: 'not-begun' });
      socket.destroySoon();
    }
  }

  async #bind(path: string): Promise<boolean> {
    try {
      await once(this.#server.listen(path), 'listening');
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
      throw error;
    }
  }

  #serve(socket: Socket): void {
    const calls = new Map<number, AbortController>();
    this.#sockets.set(socket, calls);
    socket.on('close', () => {
      this.#sockets.delete(socket);
      // A caller that was killed must not go on touching the phone.
      for (const call of calls.values()) call.abort();
    });
    receive(socket, (message) => {
      const request = requestSchema.parse(message);
      const { id } = request;
      if (request.type === 'cancel') return calls.get(id)?.abort();
      if (request.type === 'prove')
        return send(socket, { type: 'result', id, value: proofOfHost(this.#home, request.challenge) });
      if (request.type === 'make-way')
        return send(socket, { type: 'result', id, value: this.#needs.makeWay(request.device) });
      if (!this.#server.listening) return send(socket, { type: 'not-begun' });
      const call = { controller: new AbortController(), endless: request.endless ?? false };
      calls.set(id, call.controller);
      this.#calls.add(call);
      void this.#answer(socket, request, call.controller.signal).finally(() => {
        calls.delete(id);
        this.#calls.delete(call);
        this.#changes.announce();
      });
    });
  }

  async #answer(socket: Socket, request: Request & { type: 'call' }, signal: AbortSignal): Promise<void> {
    const { id, name, args, caller } = request;
    const audience = audienceOf(name, caller);
    const progress = (text: string, fraction?: number): void =>
      send(socket, { type: 'progress', id, text, fraction });
    try {
      const value = await this.#needs.table.callByName(name, args, { ...caller, signal, progress }, audience);
      send(socket, { type: 'result', id, value });
    } catch (error) {
      send(socket, { type: 'error', id, error: toErrorInfo(error) });
    }
  }
}
