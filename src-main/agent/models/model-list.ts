import { APICallError } from 'ai';
import { z } from 'zod';
import { TapscopeError } from '@shared/errors';
import type { Provider } from '@shared/settings/models';
import type { ModelConfig } from './config';
import { explainFailure } from './failures';
import { withFamily } from './families';
import { createTransport } from './transport';

const timeoutMs = 15_000;

// Ollama answers `"data": null` while it has no model.
const ids = z
  .object({ data: z.array(z.object({ id: z.string() })).nullable() })
  .transform(({ data }) => (data ?? []).map(({ id }) => id));

const geminiNames = z
  .object({
    models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()) })),
  })
  .transform(({ models }) =>
    models
      .filter(({ supportedGenerationMethods: methods }) => methods.includes('generateContent'))
      .map(({ name }) => name.replace(/^models\//, '')),
  );

const formats: Record<
  Provider,
  { path: string; headers: (key: string) => Record<string, string>; names: z.ZodType<string[]> }
> = {
  openai: { path: '/models', headers: (key) => ({ authorization: `Bearer ${key}` }), names: ids },
  anthropic: {
    path: '/models?limit=1000',
    headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
    names: ids,
  },
  gemini: {
    path: '/models?pageSize=1000',
    headers: (key) => ({ 'x-goog-api-key': key }),
    names: geminiNames,
  },
};

/** The server's models by name, each with its family where the name tells it. */
export async function listServerModels(
  config: ModelConfig,
  signal: AbortSignal,
): Promise<Array<{ name: string; family: string | null }>> {
  const { path, headers, names } = formats[config.provider];
  const url = config.baseUrl + path;
  const transport = createTransport(config);
  try {
    const response = await transport.fetch(url, {
      headers: { ...(config.apiKey !== null && headers(config.apiKey)), ...config.headers },
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    });
    if (!response.ok) {
      const { statusText: message, status: statusCode } = response;
      const responseBody = await response.text();
      throw new APICallError({ message, url, requestBodyValues: {}, statusCode, responseBody });
    }
    const listed = names.safeParse(await response.json()).data;
    if (!listed) throw new Error('the answer is no list of models');
    return listed.toSorted().map(withFamily);
  } catch (error) {
    signal.throwIfAborted();
    throw TapscopeError.from(explainFailure(error, config, false));
  } finally {
    await transport.close();
  }
}
