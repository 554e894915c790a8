/** The three reasoning settings, in the fields that each provider and generation of models accepts. */
import type { JSONValue } from 'ai';
import { presetAt } from '@shared/settings/models';
import type { ModelConfig } from './config';
import { findFamily, guessFamilyName } from './families';

export type ReasoningOptions = Record<string, JSONValue | undefined>;

const defaultClaudeBudget = 2048;
/** Gemini 2.5 Pro cannot stop thinking. */
const leastGeminiProBudget = 128;

/** An Azure deployment has any name, so the family counts as much as the name. gpt-oss is served by others. */
export function isOpenAiModel({ name, family }: ModelConfig): boolean {
  return [family.name, guessFamilyName(name)].includes('gpt-5') && !/gpt-oss/i.test(name);
}

function lowestOpenAiEffort(name: string): string | undefined {
  if (/gpt-[6-9]/.test(name) && !name.includes('-chat')) return 'low';
  if (/gpt-[34]|-chat/.test(name)) return undefined;
  if (/(^|\/)o\d/.test(name)) return 'low';
  return /gpt-5(?![.\d])/.test(name) ? 'minimal' : 'none';
}

export function compatibleReasoning(config: ModelConfig): ReasoningOptions {
  const { name, family, baseUrl } = config;
  const { enabled, effort, budget } = config.reasoning;
  const preset = presetAt(baseUrl);
  const ifSwitched = (value: JSONValue): JSONValue | undefined => (enabled === undefined ? undefined : value);
  const template = { chat_template_kwargs: ifSwitched({ enable_thinking: enabled }) };
  const effortDownTo = (lowest: string | undefined): ReasoningOptions => ({
    reasoningEffort: effort ?? (enabled === undefined || !lowest ? undefined : enabled ? 'medium' : lowest),
  });
  // A calibrated model has the family `custom`, and still takes its own family's field.
  switch (preset?.thinkingField ?? family.thinkingField ?? findFamily(guessFamilyName(name)).thinkingField) {
    case 'reasoning':
      return { reasoning: effort ? { effort } : budget ? { max_tokens: budget } : ifSwitched({ enabled }) };
    case 'reasoning_effort':
      return effortDownTo('none');
    case 'chat_template_kwargs':
      return { ...template, reasoningEffort: effort };
    case 'enable_thinking':
      // vLLM and SGLang, which have no preset, take the switch as an argument of the chat template.
      return { enable_thinking: enabled, thinking_budget: budget, ...(!preset && template) };
    case 'thinking':
      return { reasoningEffort: effort, thinking: ifSwitched({ type: enabled ? 'enabled' : 'disabled' }) };
    case undefined:
      return effortDownTo(isOpenAiModel(config) ? lowestOpenAiEffort(name) : undefined);
  }
}

export function anthropicReasoning({ name, reasoning }: ModelConfig): ReasoningOptions {
  const { enabled, effort, budget = defaultClaudeBudget } = reasoning;
  // Newer models think unless told not to.
  if (!enabled) return { effort, thinking: enabled === false ? { type: 'disabled' } : undefined };
  // From Claude 4.6 on, thinking takes no budget. From 4.7 on, its text is withheld unless asked for.
  const adaptive = /claude-[a-z]+-(4-[6-9]|[5-9])(?!\d)/.test(name);
  return {
    effort,
    thinking: adaptive
      ? { type: 'adaptive', display: 'summarized' }
      : { type: 'enabled', budgetTokens: budget },
  };
}

/** Gemini 2.5 takes a budget and later models a level. Earlier ones, and Gemma, reject either. */
export function geminiReasoning({ name, reasoning }: ModelConfig): ReasoningOptions {
  const { enabled, effort, budget } = reasoning;
  if (/gemini-(1|2\.0)|gemma/.test(name)) return {};
  const includeThoughts = enabled !== false;
  if (!name.includes('gemini-2.5')) {
    // From 3.7, Flash has no `minimal` either.
    const lowest = /gemini-3(\.[0-6])?-.*flash/.test(name) ? 'minimal' : 'low';
    return {
      thinkingConfig: { includeThoughts, thinkingLevel: effort ?? (includeThoughts ? undefined : lowest) },
    };
  }
  const least = name.includes('-pro') ? leastGeminiProBudget : 0;
  return { thinkingConfig: { includeThoughts, thinkingBudget: includeThoughts ? budget : least } };
}
