import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import type { CommandSpec } from '@shared/commands/spec';
import { toErrorInfo } from '@shared/errors';
import type { HostOptions } from './create-host';
import type { OwnHost } from './own-host';
import { consoleStartMs, hostClosed } from './protocol';
import { NotBegun, SocketClient, type RemoteCaller } from './socket-client';

/** Any call that takes this long makes its process the host, so that `tapscope stop` reaches it. */
const lastingMs = 3000;
/** For a host that comes or goes just as it is called. */
const retry = { times: 100, everyMs: 50 };

/**
 * How a process without a window reaches the command table: through the living host if there is one, and
 * otherwise in this process. That is decided at each call, as a console may open or close at any time.
 */
export class Gateway {
  readonly #options: HostOptions;
  readonly #longLived: boolean;
  #own: Promise<OwnHost | null> | null = null;
  #lasting: NodeJS.Timeout | undefined;
  #consoleDue = 0;
  #retiring: Promise<unknown> = Promise.resolve();

  /** A long-lived process that finds no host becomes it before its first call. */
  constructor(home: string, { longLived, ...options }: { longLived: boolean } & Omit<HostOptions, 'home'>) {
    this.#options = { home, ...options };
    this.#longLived = longLived;
  }

  call<Args extends z.ZodObject, Result>(
    spec: CommandSpec<Args, Result>,
    args: z.input<Args>,
    caller: RemoteCaller,
  ): Promise<Result> {
    return this.callByName(spec.name, args, caller) as Promise<Result>;
  }

  callByName(name: string, args: unknown, caller: RemoteCaller): Promise<unknown> {
    return this.#route(name, args, caller, false);
  }

  /** For a command that runs until it is stopped: it moves to whichever process is the host. */
  async keepCalling(name: string, args: unknown, caller: RemoteCaller): Promise<unknown> {
    for (;;) {
      try {
        return await this.#route(name, args, caller, true);
      } catch (error) {
        if (caller.signal.aborted || toErrorInfo(error).code !== 'host-closed') throw error;
      }
    }
  }

  async close(): Promise<void> {
    const own = await this.#own?.catch(logged('start the host', null));
    clearTimeout(this.#lasting);
    this.#own = null;
    await Promise.all([own?.close(), this.#retiring]);
  }

  async #route(name: string, args: unknown, caller: RemoteCaller, endless: boolean): Promise<unknown> {
    for (let tries = 0; tries < retry.times; tries++) {
      const client = this.#own ? null : await this.#connect(caller.signal);
      const own = client ? null : await (this.#own ??= this.#host());
      if (own) return own.call(name, args, caller, endless);
      try {
        if (client) return await client.call(name, args, caller, endless);
      } catch (error) {
        if (!(error instanceof NotBegun)) throw error;
      } finally {
        client?.close();
      }
      await sleep(retry.everyMs, undefined, { signal: caller.signal });
    }
    throw hostClosed();
  }

  /** A console asks for the socket some time before it listens, and must not find it taken again. */
  async #connect(signal: AbortSignal): Promise<SocketClient | null> {
    for (;;) {
      const client = await SocketClient.connect(this.#options.home);
      if (client) this.#consoleDue = 0;
      if (client || monotonicNow() >= this.#consoleDue) return client;
      await sleep(retry.everyMs, undefined, { signal });
    }
  }

  /** Null when another process has become the host meanwhile. */
  async #host(): Promise<OwnHost | null> {
    const { OwnHost } = await import('./own-host');
    const own: OwnHost = new OwnHost(this.#options, () => {
      this.#own = null;
      this.#consoleDue = monotonicNow() + consoleStartMs;
      this.#retiring = Promise.all([this.#retiring, own.close()]);
    });
    if (!this.#longLived)
      this.#lasting = setTimeout(() => void own.listen().catch(logged('become the host')), lastingMs);
    else if (!(await own.listen())) return (this.#own = null);
    return own;
  }
}
