import { once } from 'node:events';
import pLimit from 'p-limit';
import { implement, type Caller, type Command, type Services } from '@main/commands/command';
import { httpState, httpToken, serveHttp } from '@shared/commands/api';
import { settingsState } from '@shared/commands/settings';
import { describeError, toErrorInfo } from '@shared/errors';
import { httpSettings } from '@shared/settings/api';
import { apiToken } from './http-token';

export interface HttpServer {
  url: string;
  /** Resolves when no call is under way. */
  idle(): Promise<void>;
  close(): Promise<void>;
}

/** What every call has, unless it says otherwise. */
export type HttpDefaults = Pick<Caller, 'device' | 'display' | 'yes' | 'cwd' | 'env'>;

/** The port through which a host reaches the HTTP surface. */
export type StartHttpServer = (
  services: Services,
  port: number,
  token: string,
  defaults: HttpDefaults,
) => Promise<HttpServer>;

/** Keeps the console's server as the switch in Settings says. Returns what restarts it. */
function followSwitch(services: Services, start: StartHttpServer): () => Promise<void> {
  const { bus, settings, home } = services;
  let server: HttpServer | null = null;
  let applied: number | null = null;
  const inOrder = pLimit(1);

  function apply(port: number | null): Promise<void> {
    applied = port;
    return inOrder(async () => {
      await server?.close();
      server = null;
      try {
        const { env } = process;
        if (port !== null)
          server = await start(services, port, (await apiToken(home, env)).token, { cwd: home, env });
        bus.publish(httpState, { url: server?.url ?? null, problem: null });
      } catch (error) {
        bus.publish(httpState, { url: null, problem: describeError(error) });
      }
    });
  }

  const unsubscribe = bus.subscribe(settingsState, () => {
    const { enabled, port } = settings.get(httpSettings);
    const wanted = enabled && services.hasWindow() ? port : null;
    if (wanted !== applied) void apply(wanted);
  });
  services.onClose(() => {
    unsubscribe();
    return apply(null);
  });
  return () => apply(applied);
}

export function createHttpCommands(services: Services, start: StartHttpServer): Command[] {
  const restart = followSwitch(services, start);
  return [
    implement(serveHttp, async ({ port, token }, { device, display, yes, cwd, env, signal, progress }) => {
      const server = await start(services, port, token, { device, display, yes, cwd, env });
      progress(server.url);
      if (!signal.aborted) await once(signal, 'abort');
      // The server moves on to the next host, between two calls of its clients.
      const moves = toErrorInfo(signal.reason).code === 'host-closed';
      if (moves) await server.idle();
      await server.close();
      if (moves) throw signal.reason;
    }),
    implement(httpToken, async ({ renew }) => {
      const token = await apiToken(services.home, process.env, renew);
      if (renew) await restart();
      return token;
    }),
  ];
}
