/** How large a request is, and whether Ollama cut it. It says nothing when it does: https://github.com/ollama/ollama/issues/3839 */
import { modelPresets } from '@shared/settings/models';
import type { ModelReply, ModelRequest } from './client';
import type { ModelConfig } from './config';
import type { Failure } from './failures';
import { contextInOllama } from './local-models';

export const ollama = modelPresets.find(({ label }) => label === 'Ollama');

/** No model takes more for a picture of a phone's screen, or for the marks around a request. */
const mostPictureTokens = 4096;

/** In tokens: four characters, or 750 pixels, each. */
export function estimateInput({ system = '', messages }: Pick<ModelRequest, 'system' | 'messages'>): {
  text: number;
  pictures: number;
} {
  const estimate = { text: system.length / 4, pictures: 0 };
  for (const part of messages.flatMap(({ content }) => [content].flat())) {
    if (typeof part === 'string') estimate.text += part.length / 4;
    else if (part.image) estimate.pictures += (part.image.size.width * part.image.size.height) / 750;
  }
  return estimate;
}

export function isFromOllama(chunk: unknown): boolean {
  return (Object(chunk) as { system_fingerprint?: unknown }).system_fingerprint === 'fp_ollama';
}

/** A token is at least a byte. */
function mostTokens({ system = '', messages }: ModelRequest): number {
  return [system, ...messages.flatMap(({ content }) => [content].flat())].reduce(
    (sum: number, part) => sum + (typeof part === 'string' ? Buffer.byteLength(part) : mostPictureTokens),
    0,
  );
}

/**
 * Ollama drops the first messages, or keeps its whole context or half of it, by version, and makes room for the reply
 * in the same way: https://github.com/ollama/ollama/issues/17427. So unless the request must have fitted, it is
 * counted again with a reply's length of words before it. Only if nothing is cut does the count grow by those.
 */
export async function cutFailure(
  request: ModelRequest,
  { input, output }: NonNullable<ModelReply['usage']>,
  { name, baseUrl }: ModelConfig,
  ask: (request: ModelRequest) => Promise<Pick<ModelReply, 'usage'> | Failure>,
): Promise<Failure | null> {
  if (mostTokens(request) + output < (await contextInOllama(baseUrl))) return null;
  const { system, messages, signal } = request;
  const padding = 'a '.repeat(output + 8);
  const longer = messages.map((message, index) =>
    index === 0 && message.role === 'user' ? { ...message, content: [padding, ...message.content] } : message,
  );
  const padded = await ask({ system, messages: longer, maxOutputTokens: 16, signal });
  if (!('usage' in padded)) return padded;
  if (padded.usage && padded.usage.input > input + output) return null;
  return {
    code: 'model-request',
    message: `The request and its reply do not fit the context of "${name}": Ollama read ${input} tokens, and has no room for more.`,
    cure: ollama?.raiseContext,
    retryable: false,
  };
}
