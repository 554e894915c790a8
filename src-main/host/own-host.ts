import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '@main/commands/command';
import { logFailure, logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { awaitStop, controlState, stopControl } from '@shared/commands/control';
import { settingsState } from '@shared/commands/settings';
import { describeError, TapscopeError } from '@shared/errors';
import type { Host, HostOptions } from './create-host';
import { audienceOf, consoleStartMs, hostClosed } from './protocol';
import { SocketClient } from './socket-client';
import { SocketServer } from './socket-server';

const redialMs = 200;

/** The command table in a process without a window, and the socket on which it serves others. */
export class OwnHost {
  readonly #options: HostOptions;
  readonly #onRetire: () => void;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #leaving = new AbortController();
  readonly #closed = new AbortController();
  #host: Promise<Host> | undefined;
  /** One for each time that it has asked for the socket. */
  readonly #servers: Array<Promise<SocketServer | null>> = [];
  #closing: Promise<void> | undefined;

  /** `onRetire` is called when a console takes the socket. */
  constructor(options: HostOptions, onRetire: () => void) {
    this.#options = options;
    this.#onRetire = onRetire;
  }

  /** False when another process is the host. */
  async listen(): Promise<boolean> {
    const listening = SocketServer.listen(this.#options.home, {
      table: { callByName: async (...call) => (await this.#load()).table.callByName(...call) },
      makeWay: () => {
        server?.stopListening();
        this.#onRetire();
        void this.#obeyStops(monotonicNow() + consoleStartMs);
        return true;
      },
    });
    this.#servers.push(listening.catch(logged('listen as the host', null)));
    const server = await listening;
    if (!server && this.#host) void this.#obeyStops();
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
    const server = await this.#servers[0];
    if (server?.busy)
      console.error('Waiting for the calls that other Tapscope processes run through this one…');
    await Promise.allSettled([...this.#calls, server?.drain()]);
    for (const later of this.#servers) await (await later)?.drain();
    this.#closed.abort();
    await (await this.#host)?.close();
    for (const each of this.#servers) (await each)?.close();
  }

  /**
   * While calls go on here beside another host, its Stop reaches them too, and once it has gone this one listens again.
   * A console that is starting has until `consoleDue` to take the socket.
   */
  async #obeyStops(consoleDue = 0): Promise<void> {
    const caller = {
      surface: 'cli',
      actor: 'person',
      cwd: '',
      env: {},
      signal: this.#closed.signal,
    } as const;
    let isAlone = false;
    const relay = async ({ bus, table }: Host): Promise<unknown> => {
      let driving: string[] = [];
      bus.subscribe(
        controlState,
        ({ devices }) => (driving = devices.flatMap((it) => (it.driver ? it.serial : []))),
      )();
      const client = await SocketClient.connect(this.#options.home);
      if (client) consoleDue = 0;
      isAlone = !client && monotonicNow() >= consoleDue;
      if (isAlone) return;
      const stop = await client
        ?.call(awaitStop.name, { driving }, caller, true)
        .finally(() => client.close());
      return stop ? table.callByName(stopControl.name, {}, { ...caller, ...stop }) : sleep(redialMs);
    };
    while (this.#host && !isAlone && !caller.signal.aborted)
      await relay(await this.#host).catch((error: unknown) => {
        logFailure('relay Stop from the host', error);
        return sleep(redialMs);
      });
    if (isAlone && !caller.signal.aborted) await this.listen().catch(logged('become the host again'));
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
