import { request, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex, Readable, Writable } from 'node:stream';
import type { AdbLink } from '@main/adb/link';
import { TapscopeError } from '@shared/errors';
import { OVER_LIMIT, TREE_LIMITS } from '@shared/tree/limits';

export interface DeviceRequest {
  port: number;
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  body?: unknown;
  signal: AbortSignal;
}

/** One JSON exchange with a port of the phone, through an ADB stream. No port opens on this computer. */
export async function requestJson(
  adb: AdbLink,
  { port, method, path, body, signal }: DeviceRequest,
): Promise<unknown> {
  const socket = await adb.open(`tcp:${port}`);
  const connection = Duplex.from({
    readable: Readable.from(socket.readable, { objectMode: false }),
    writable: new Writable({
      write: (chunk: Buffer, _encoding, done) => void socket.write(chunk).then(() => done(), done),
    }),
  });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const headers = { host: `127.0.0.1:${port}`, 'content-type': 'application/json; charset=utf-8' };
      request({ method, path, headers, signal, createConnection: () => connection as Socket }, resolve)
        .on('error', reject)
        .end(body === undefined ? undefined : JSON.stringify(body));
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > TREE_LIMITS.bytes) throw new TapscopeError('too-large', OVER_LIMIT.bytes);
      chunks.push(chunk);
    }
    return JSON.parse(Buffer.concat(chunks).toString());
  } finally {
    await socket.close();
  }
}
