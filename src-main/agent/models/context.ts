/** How large a request is, and whether Ollama cut it. It says nothing when it does: https://github.com/ollama/ollama/issues/3839 */
import { modelPresets } from '@shared/settings/models';
import type { ModelRequest } from './client';
import type { Failure } from './failures';

export const ollama = modelPresets.find(({ label }) => label === 'Ollama');

const smallestContext = 2048;
/** The first tokens, which Ollama keeps beside the end of a request. */
const keptTokens = 5;
/** No tokenizer gets by with less than this share of the estimate. */
const leastShare = 0.6;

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

/**
 * A cut request counts as the whole context or as half of it, by version, and contexts are powers of two.
 * https://github.com/ollama/ollama/issues/17427
 */
export function cutFailure(request: ModelRequest, counted: number, model: string): Failure | null {
  const { text, pictures } = estimateInput(request);
  const isFull = counted >= smallestContext && counted - 2 ** Math.floor(Math.log2(counted)) <= keptTokens;
  if (counted === 0 || counted >= (isFull ? text + pictures : text * leastShare)) return null;
  return {
    code: 'model-request',
    message: `The request does not fit the context of "${model}": Ollama read only ${counted} of about ${Math.round(text + pictures)} tokens.`,
    cure: ollama?.raiseContext,
    retryable: false,
  };
}
