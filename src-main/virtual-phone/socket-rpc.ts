import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { type Message, Rpc } from './rpc';

/** JSON has neither bytes nor undefined, and arguments need both. */
function replacer(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (original instanceof Uint8Array) return { $base64: Buffer.from(original).toString('base64') };
  return value === undefined && Array.isArray(this) ? { $undefined: true } : value;
}

function reviver(_key: string, value: { $base64?: string; $undefined?: true } | null): unknown {
  if (value?.$base64 !== undefined) return Buffer.from(value.$base64, 'base64');
  return value?.$undefined ? undefined : value;
}

/** One JSON message a line. Anything else, such as a browser's request, closes the socket. */
export function socketRpc<Theirs>(socket: Socket, handlers: object): Rpc<Theirs> {
  const rpc = new Rpc<Theirs>((message) => socket.write(`${JSON.stringify(message, replacer)}\n`), handlers);
  socket.setNoDelay(true);
  socket.on('close', () => rpc.close(new Error('The control connection of the virtual phone is closed.')));
  createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', (line) => {
      if (socket.destroyed) return;
      try {
        rpc.receive(JSON.parse(line, reviver) as Message).catch(() => socket.destroy());
      } catch {
        socket.destroy();
      }
    });
  return rpc;
}
