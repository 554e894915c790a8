import type { IncomingMessage } from 'node:http';
import { TapscopeError } from '@shared/errors';
import { decodeText } from '@shared/text';

const maxBodyBytes = 1024 * 1024;

function requireFits(bytes: number): void {
  if (bytes > maxBodyBytes) throw new TapscopeError('too-large', 'The body is larger than 1 MiB.');
}

/** Hono's own limit fails on a request with no Content-Length, unless it may replace the global Request. */
export async function readBody(request: IncomingMessage): Promise<string> {
  requireFits(Number(request.headers['content-length'] ?? 0));
  const chunks: Buffer[] = [];
  let bytes = 0;
  // The socket must outlive a refusal, to carry it.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    requireFits((bytes += chunk.length));
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
