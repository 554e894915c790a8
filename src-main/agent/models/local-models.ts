import { z } from 'zod';
import type { LocalModel } from '@shared/commands/models';
import { withFamily } from './families';

const USUAL_SERVERS = 'http://127.0.0.1:11434,http://127.0.0.1:1234';
const TIMEOUT_MS = 3000;

const ollamaTags = z.object({
  models: z.array(z.object({ name: z.string(), remote_host: z.string().optional() })),
});
const ollamaModel = z.object({ capabilities: z.array(z.string()) });
const ollamaLoaded = z.object({ models: z.array(z.object({ context_length: z.number() })).min(1) });
const lmStudioModels = z.object({ data: z.array(z.object({ id: z.string(), type: z.string() })) });

/** Null when nothing listens there, or another program does, which is the usual case. */
function ask<Answer>(
  url: string,
  schema: z.ZodType<Answer>,
  signal: AbortSignal,
  body?: object,
): Promise<Answer | null> {
  return fetch(url, {
    signal,
    redirect: 'error',
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  })
    .then(async (response) => schema.parse(await response.json()))
    .catch(() => null);
}

async function inOllama(origin: string, signal: AbortSignal): Promise<string[]> {
  // Ollama lists its cloud models too, which would send the phone's screen away.
  const own =
    (await ask(`${origin}/api/tags`, ollamaTags, signal))?.models.filter((model) => !model.remote_host) ?? [];
  const shown = await Promise.all(
    own.map(({ name }) => ask(`${origin}/api/show`, ollamaModel, signal, { model: name })),
  );
  return own.filter((_, at) => shown[at]?.capabilities.includes('vision')).map(({ name }) => name);
}

/** The smallest context among the models that Ollama has loaded, or 0 if it does not tell. */
export async function contextInOllama(baseUrl: string): Promise<number> {
  const loaded = await ask(new URL('/api/ps', baseUrl).href, ollamaLoaded, AbortSignal.timeout(TIMEOUT_MS));
  return loaded ? Math.min(...loaded.models.map((model) => model.context_length)) : 0;
}

async function inLmStudio(origin: string, signal: AbortSignal): Promise<string[]> {
  const listed = await ask(`${origin}/api/v0/models`, lmStudioModels, signal);
  return listed?.data.filter(({ type }) => type === 'vlm').map(({ id }) => id) ?? [];
}

/** The vision models at these comma-separated addresses. Those of a known family come first, since they aim right at once. */
export async function localModels(addresses = USUAL_SERVERS, stop: AbortSignal): Promise<LocalModel[]> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]);
  const origins = addresses.split(',').map((each) => each.trim().replace(/\/(v1\/?)?$/, ''));
  const servers = [
    ['Ollama', inOllama],
    ['LM Studio', inLmStudio],
  ] as const;
  const found = origins.filter(Boolean).flatMap((origin) =>
    servers.map(async ([server, list]) => {
      const names = await list(origin, signal);
      return names.map((name) => ({ server, baseUrl: `${origin}/v1`, ...withFamily(name) }));
    }),
  );
  return (await Promise.all(found))
    .flat()
    .sort((a, b) => Number(a.family === null) - Number(b.family === null));
}
