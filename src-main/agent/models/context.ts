/** How large a request is, and whether Ollama cut it. It says nothing when it does: https://github.com/ollama/ollama/issues/3839 */
import { modelPresets } from '@shared/settings/models';
import type { MessagePart, ModelReply, ModelRequest } from './client';
import type { ModelConfig } from './config';
import type { Failure } from './failures';
import { contextInOllama } from './local-models';

export const ollama = modelPresets.find(({ label }) => label === 'Ollama');

/** No model takes more for a picture of a phone's screen, or for the marks around a request. */
const mostPictureTokens = 4096;

function partsOf({ system = '', messages }: Pick<ModelRequest, 'system' | 'messages'>): MessagePart[] {
  return [system, ...messages.flatMap(({ content }) => content)];
}

/** In tokens: four characters, or 750 pixels, each. */
export function estimateInput(request: Pick<ModelRequest, 'system' | 'messages'>): number {
  return partsOf(request).reduce((sum: number, part) => {
    if (typeof part === 'string') return sum + part.length / 4;
    return part.image ? sum + (part.image.size.width * part.image.size.height) / 750 : sum;
  }, 0);
}

export function isFromOllama(chunk: unknown): boolean {
  return (Object(chunk) as { system_fingerprint?: unknown }).system_fingerprint === 'fp_ollama';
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
  // A token is at least a byte.
  const most = partsOf(request).map((part) =>
    typeof part === 'string' ? Buffer.byteLength(part) : mostPictureTokens,
  );
  if (most.reduce((sum, tokens) => sum + tokens, output) < (await contextInOllama(baseUrl))) return null;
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
