import { once } from 'node:events';
import { implement, type Command } from '@main/commands/command';
import type { Services } from '@main/commands/services';
import { httpState, httpToken, serveHttp } from '@shared/commands/api';
import { settingsState } from '@shared/commands/settings';
import { describeError } from '@shared/errors';
import { httpSettings } from '@shared/settings/api';
import type { HttpServer, startHttpServer } from './server';
import { apiToken } from './token';

/** Most processes never serve, and start sooner without the HTTP libraries. */
const start: typeof startHttpServer = async (...args) => (await import('./server')).startHttpServer(...args);

/** Keeps the console's server as the switch in Settings says. Returns what restarts it. */
function followSwitch(services: Services): () => Promise<void> {
  const { bus, settings, home } = services;
  let server: HttpServer | null = null;
  let applied: number | null = null;
  let queue = Promise.resolve();

  function apply(port: number | null): Promise<void> {
    applied = port;
    return (queue = queue.then(async () => {
      await server?.close();
      server = null;
      try {
        const { env } = process;
        if (port !== null)
          server = await start(services, port, apiToken(home, env).token, { cwd: home, env });
        bus.publish(httpState, { url: server?.url ?? null, problem: null });
      } catch (error) {
        bus.publish(httpState, { url: null, problem: describeError(error) });
      }
    }));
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

export function createHttpCommands(services: Services): Command[] {
  const restart = followSwitch(services);
  return [
    implement(serveHttp, async ({ port, token }, { device, display, yes, cwd, env, signal, progress }) => {
      const server = await start(services, port, token, { device, display, yes, cwd, env });
      progress(server.url);
      if (!signal.aborted) await once(signal, 'abort');
      await server.close();
    }),
    implement(httpToken, async ({ renew }) => {
      const token = apiToken(services.home, process.env, renew);
      if (renew) await restart();
      return token;
    }),
  ];
}
