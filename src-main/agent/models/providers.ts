import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import type { ModelConfig } from './config';
import { anthropicReasoning, compatibleReasoning, geminiReasoning, type ReasoningOptions } from './reasoning';

export interface ProviderModel {
  model: LanguageModel;
  providerOptions: Record<string, ReasoningOptions>;
}

export function createProviderModel(config: ModelConfig, fetch: typeof globalThis.fetch): ProviderModel {
  // An empty key stops the SDK from taking one of its own from this process's environment.
  const options = { baseURL: config.baseUrl, apiKey: config.apiKey ?? '', headers: config.headers, fetch };
  if (config.provider === 'anthropic') {
    const model = createAnthropic(options)(config.name);
    return { model, providerOptions: { anthropic: anthropicReasoning(config) } };
  }
  if (config.provider === 'gemini') {
    const model = createGoogleGenerativeAI(options)(config.name);
    return { model, providerOptions: { google: geminiReasoning(config) } };
  }
  const provider = createOpenAICompatible({
    ...options,
    name: 'compatible',
    includeUsage: true,
    // OpenAI's reasoning models reject `max_tokens`, which is the only name that most other servers know.
    transformRequestBody: ({ max_tokens: limit, ...body }) => ({
      ...body,
      [/^(gpt-[5-9]|o\d)/.test(config.name) ? 'max_completion_tokens' : 'max_tokens']: limit as unknown,
    }),
  });
  return { model: provider(config.name), providerOptions: { compatible: compatibleReasoning(config) } };
}
