import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { JSONValue, LanguageModel } from 'ai';
import type { ModelConfig } from './config';

export interface ProviderModel {
  model: LanguageModel;
  providerOptions: Record<string, Record<string, JSONValue | undefined>>;
}

const defaultThinkingBudget = 2048;

function compatibleOptions({ family, reasoning }: ModelConfig): Record<string, JSONValue | undefined> {
  const { enabled, effort, budget } = reasoning;
  if (family.thinkingField === 'enable_thinking')
    return { enable_thinking: enabled, thinking_budget: budget };
  const switched = family.thinkingField === 'thinking' && enabled !== undefined;
  return {
    reasoningEffort: effort,
    thinking: switched ? { type: enabled ? 'enabled' : 'disabled' } : undefined,
  };
}

export function createProviderModel(config: ModelConfig, fetch: typeof globalThis.fetch): ProviderModel {
  const { enabled, effort, budget } = config.reasoning;
  // An empty key stops the SDK from taking one of its own from this process's environment.
  const options = { baseURL: config.baseUrl, apiKey: config.apiKey ?? '', headers: config.headers, fetch };
  if (config.provider === 'anthropic') {
    const thinking = enabled ? { type: 'enabled', budgetTokens: budget ?? defaultThinkingBudget } : undefined;
    return {
      model: createAnthropic(options)(config.name),
      providerOptions: { anthropic: { thinking, effort } },
    };
  }
  if (config.provider === 'gemini') {
    const thinkingConfig = {
      includeThoughts: enabled !== false,
      thinkingBudget: budget,
      thinkingLevel: effort,
    };
    // Models before 2.5, and Gemma, reject any thinking configuration.
    const thinks = !/gemini-(1|2\.0)|gemma/.test(config.name);
    return {
      model: createGoogleGenerativeAI(options)(config.name),
      providerOptions: { google: thinks ? { thinkingConfig } : {} },
    };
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
  return { model: provider(config.name), providerOptions: { compatible: compatibleOptions(config) } };
}
