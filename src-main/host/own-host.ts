import type { Caller } from '@main/commands/command';
import { logged } from '@main/support/debug-log';
import { settingsState } from '@shared/commands/settings';
import { describeError, TapscopeError } from '@shared/errors';
import type { Host, HostOptions } from './create-host';
import { audienceOf, hostClosed } from './protocol';
import { SocketServer } from './socket-server';

/** The command table in a process without a window, and the socket on which it serves others. */
export class OwnHost {
  readonly #options: HostOptions;
  readonly #onRetire: () => void;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #leaving = new AbortController();
  #host: Promise<Host> | undefined;
  #server: Promise<SocketServer | null> | undefined;
  #closing: Promise<void> | undefined;

  /** `onRetire` is called when a console takes the socket. */
  constructor(options: HostOptions, onRetire: () => void) {
    this.#options = options;
    this.#onRetire = onRetire;
  }

  /** False when another process is the host. */
  async listen(): Promise<boolean> {
    const server = await (this.#server ??= SocketServer.listen(this.#options.home, {
      table: { callByName: async (...call) => (await this.#load()).table.callByName(...call) },
      makeWay: () => {
        server?.stopListening();
        this.#onRetire();
        return true;
      },
    }));
    return server !== null;
  }

  call(name: string, args: unknown, caller: Caller, endless = false): Promise<unknown> {
    const signal = endless ? AbortSignal.any([caller.signal, this.#leaving.signal]) : caller.signal;
    const call = this.#load().then(({ table }) =>
      table.callByName(name, args, { ...caller, signal }, audienceOf(name, caller)),
    );
    this.#calls.add(call);
    return call.finally(() => this.#calls.delete(call));
  }

  /** Calls under way finish here first, also those of other processes. */
  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    await (await this.#host)?.idle();
    this.#leaving.abort(hostClosed());
    const server = await this.#server?.catch(logged('listen as the host', null));
    if (server?.busy)
      console.error('Waiting for the calls that other Tapscope processes run through this one…');
    await Promise.allSettled([...this.#calls, server?.drain()]);
    await (await this.#host)?.close();
    server?.close();
  }

  #load(): Promise<Host> {
    return (this.#host ??= import('./create-host').then(({ createHost }) => {
      const host = createHost(this.#options);
      host.bus.subscribe(settingsState, ({ problem }) => {
        if (problem) console.error(`Warning: ${describeError(TapscopeError.from(problem))}`);
      })();
      return host;
    }));
  }
}
