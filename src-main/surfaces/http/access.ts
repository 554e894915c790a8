import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { TapscopeError } from '@shared/errors';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A web page can reach a loopback port, by a foreign Origin or by pointing its own host name at it. */
export function checkAccess({ headers, socket }: IncomingMessage, token: string): void {
  const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`));
  if (!own.some(({ host }) => host === headers.host?.toLowerCase())) {
    throw new TapscopeError('foreign-origin', 'The Host header does not name this server.', {
      cure: `Use ${own[0]?.origin}.`,
    });
  }
  if (headers.origin !== undefined && !own.some(({ origin }) => origin === headers.origin)) {
    throw new TapscopeError('foreign-origin', 'Requests from web pages are refused.');
  }
  const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (!timingSafeEqual(digest(given), digest(token))) {
    throw new TapscopeError('bad-token', 'The bearer token is missing or wrong.', {
      cure: 'Send "Authorization: Bearer TOKEN", with TAPSCOPE_TOKEN or the token that `tapscope serve` or Settings shows.',
    });
  }
}
