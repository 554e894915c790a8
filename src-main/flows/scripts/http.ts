import { z } from 'zod';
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

/** A redirect is followed only within the origin that was approved, or from there to https, without its credentials. */
function redirected(request: HttpRequest, { status, headers }: Response): HttpRequest | null {
  const location = headers.get('location');
  if (status < 300 || status >= 400 || !location) return null;
  const [from, to] = [new URL(request.url), new URL(location, request.url)];
  const isSame = to.origin === from.origin;
  if (!isSame && to.origin !== `https://${from.host}`) return null;
  const kept = Object.entries(request.headers ?? {}).filter(
    ([name]) => isSame || !/^(authorization|cookie)$/i.test(name),
  );
  return {
    ...(status >= 307 ? request : { method: 'GET' }),
    url: to.href,
    headers: Object.fromEntries(kept),
  };
}

export async function sendRequest(
  request: HttpRequest,
  stop: AbortSignal,
  redirects = 10,
): Promise<HttpResponse> {
  const { url, method, headers, multipartForm } = request;
  const form = new FormData();
  for (const [name, value] of Object.entries(multipartForm ?? {})) form.append(name, String(value));
  const signal = AbortSignal.any([stop, AbortSignal.timeout(timeoutMs)]);
  const body = multipartForm ? form : (request.body ?? undefined);
  const response = await fetch(url, {
    method,
    headers: headers ?? {},
    body,
    signal,
    redirect: 'manual',
  }).catch((error: Error) => {
    signal.throwIfAborted();
    throw new TapscopeError(
      'script-failed',
      `${new URL(url).host} did not answer: ${((error.cause ?? error) as Error).message}.`,
    );
  });
  const next = redirects > 0 && redirected(request, response);
  if (next) {
    await response.body?.cancel();
    return sendRequest(next, stop, redirects - 1);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes)
      throw new TapscopeError('too-large', 'The response is over 16 MiB, the limit for a script.');
    chunks.push(chunk);
  }
  const { ok, status } = response;
  return {
    ok,
    status,
    body: Buffer.concat(chunks).toString(),
    headers: Object.fromEntries(response.headers),
  };
}
