import { z } from 'zod';
import type { Network } from '@main/support/network';
import { TapscopeError } from '@shared/errors';

const timeoutMs = 300_000;
const maxBytes = 16 * 2 ** 20;

const requestSchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  method: z.string().regex(/^[a-z]+$/i),
  headers: z.record(z.string(), z.coerce.string()).nullish(),
  body: z.string().nullish(),
  multipartForm: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()], 'Scripts cannot send files'))
    .nullish(),
});

export type HttpRequest = z.infer<typeof requestSchema>;

export interface HttpResponse {
  ok: boolean;
  status: number;
  body: string;
  headers: Record<string, string>;
}

export function parseRequest(given: unknown): HttpRequest {
  const { data, error } = requestSchema.safeParse(given);
  if (error) throw new TapscopeError('usage', `The HTTP request is wrong: ${z.prettifyError(error)}`);
  return data;
}

/** The request that a redirect asks for. As in OkHttp, credentials stay within their origin. */
export function redirected(request: HttpRequest, { status, headers }: HttpResponse): HttpRequest | null {
  if (![300, 301, 302, 303, 307, 308].includes(status) || !headers.location) return null;
  const to = new URL(headers.location, request.url);
  const isSame = to.origin === new URL(request.url).origin;
  const kept = Object.entries(request.headers ?? {}).filter(
    ([name]) =>
      (isSame || !/^(authorization|cookie|host)$/i.test(name)) && (status >= 307 || !/^content-/i.test(name)),
  );
  return parseRequest({
    ...(status >= 307 ? request : { method: 'GET' }),
    url: to.href,
    headers: Object.fromEntries(kept),
  });
}

/** Not `fetch`, which would add a content type and other headers that the script did not write. */
export async function sendRequest(
  { url, method, headers: given, body: text, multipartForm }: HttpRequest,
  network: Network & { signal: AbortSignal },
): Promise<HttpResponse> {
  const [{ FormData, request }, { createDispatcher }] = await Promise.all([
    import('undici'),
    import('@main/support/network'),
  ]);
  const form = new FormData();
  for (const [name, value] of Object.entries(multipartForm ?? {})) form.append(name, String(value));
  const written = Object.entries(given ?? {}).map(([name, value]) => [name.toLowerCase(), value] as const);
  const signal = AbortSignal.any([network.signal, AbortSignal.timeout(timeoutMs)]);
  const dispatcher = await createDispatcher(url, network);
  try {
    const response = await request(url, {
      method: method.toUpperCase(),
      // Some servers turn away a request that has none.
      headers: { 'user-agent': 'tapscope', ...Object.fromEntries(written) },
      body: multipartForm ? form : text,
      signal,
      dispatcher,
    }).catch((error: Error) => {
      signal.throwIfAborted();
      throw new TapscopeError('script-failed', `${new URL(url).host} did not answer: ${error.message}.`);
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes)
        throw new TapscopeError('too-large', 'The response is over 16 MiB, the limit for a script.');
      chunks.push(chunk);
    }
    const status = response.statusCode;
    // Maestro joins the values of a repeated header with commas.
    const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)] as const);
    const body = Buffer.concat(chunks).toString();
    return { ok: status >= 200 && status < 300, status, body, headers: Object.fromEntries(headers) };
  } finally {
    await dispatcher.destroy();
  }
}
