import { createHash, createHmac, randomBytes } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { createOnce } from '@main/support/create-once';
import type { Audience } from '@shared/commands/spec';
import { TapscopeError, type ErrorInfo } from '@shared/errors';
import { logFailure } from '@main/support/debug-log';
import type { Request } from './request-schema';

/** A console asks for the socket up to this long before it listens. */
export const consoleStartMs = 30_000;

export type Reply =
  | { type: 'result'; id: number; value: unknown }
  | { type: 'error'; id: number; error: ErrorInfo }
  | { type: 'progress'; id: number; text: string; fraction?: number }
  /** The host is leaving. It has not acted on the call, nor will it on one that is still to come. */
  | { type: 'not-begun' };

export function hostClosed(): TapscopeError {
  return new TapscopeError('host-closed', 'The Tapscope process that was running this call has closed.', {
    cure: 'Check what the phone shows, then call again.',
  });
}

/**
 * Named after the data folder, in a folder that only the user can enter. It does not follow TMPDIR, which
 * MCP hosts drop from the environment of the servers that they start.
 */
export function socketPath(home: string): string {
  const name = createHash('sha256').update(home).digest('hex').slice(0, 24);
  if (!process.getuid) return `\\\\.\\pipe\\tapscope-${name}`;
  const folder = `/tmp/tapscope-${process.getuid()}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid() || (stats.mode & 0o077) !== 0) {
    throw new TapscopeError('unsafe-socket', `${folder} is open to other users.`, {
      cure: 'Remove that folder.',
    });
  }
  return `${folder}/${name}.sock`;
}

/**
 * Any user of a Windows computer can make a pipe of any name. So a host is sent nothing until it has shown, by this
 * answer to a challenge, that it can read a key that only the user can.
 */
export function proofOfHost(home: string, challenge: string): string {
  const path = socketPath(home);
  const file = process.getuid ? join(dirname(path), 'key') : join(homedir(), '.tapscope-host-key');
  if (!existsSync(file)) createOnce(file, randomBytes(32));
  return createHmac('sha256', readFileSync(file)).update(`${path} ${challenge}`).digest('hex');
}

/** What `logcat`, `mcp` and a former host call for themselves. */
const ownCalls = ['logs.query', 'session.close', 'stop.await'];

/** Never the caller's choice, so that no other process can call what only the window may, such as an approval. */
export function audienceOf(name: string, { surface }: { surface: string }): Audience | undefined {
  if (ownCalls.includes(name)) return undefined;
  return surface === 'cli' ? 'cli' : 'api';
}

/** One JSON value a line. Bytes travel as `{"$bytes": base64}`. */
export function send(socket: Socket, message: Request | Reply): void {
  const line = JSON.stringify(message, function (this: Record<string, unknown>, key, value: unknown) {
    const original = this[key];
    return original instanceof Uint8Array ? { $bytes: Buffer.from(original).toString('base64') } : value;
  });
  if (socket.writable) socket.write(`${line}\n`);
}

function revive(_: string, value: unknown): unknown {
  const encoded = (value as { $bytes?: unknown } | null)?.$bytes;
  return typeof encoded === 'string' ? Buffer.from(encoded, 'base64') : value;
}

/** A line that is not a message ends the connection. */
export function receive(socket: Socket, listener: (message: unknown) => void): void {
  createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', (line) => {
      try {
        listener(JSON.parse(line, revive));
      } catch (error) {
        logFailure('read a message of the host', error);
        socket.destroy();
      }
    });
}
