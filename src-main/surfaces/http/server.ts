import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Services } from '@main/commands/command';
import type { HttpDefaults, HttpServer } from '@main/host/http-commands';
import { closeSessions } from '@shared/commands/outside-agents';
import { describeError, TapscopeError } from '@shared/errors';
import { createApp } from './app';

export async function listen(
  services: Services,
  port: number,
  token: string,
  defaults: HttpDefaults,
): Promise<HttpServer> {
  services.vault.conceal(token);
  const id = randomUUID();
  // The model clients in this process need the platform's own Request and Response.
  const listener = getRequestListener(createApp(services, token, defaults, id).fetch, {
    overrideGlobalObjects: false,
  });
  const answering = new Set<Promise<void>>();
  const server = createServer((request, response) => {
    const answer = listener(request, response).finally(() => answering.delete(answer));
    answering.add(answer);
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    throw new TapscopeError('port-unavailable', `Port ${port} cannot be opened: ${describeError(cause)}.`, {
      cure: 'Choose another port.',
    });
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async idle() {
      while (answering.size > 0) await Promise.allSettled(answering);
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
      const caller = {
        surface: 'http',
        actor: 'outside-agent',
        session: { id },
        signal: new AbortController().signal,
      } as const;
      await services.table.call(closeSessions, {}, { ...defaults, ...caller });
    },
  };
}
