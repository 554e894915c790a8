/** The three reasoning settings, in the fields that each provider and generation of models accepts. */
import type { JSONValue } from 'ai';
import type { ModelConfig } from './config';
import { findFamily, guessFamilyName } from './families';

export type ReasoningOptions = Record<string, JSONValue | undefined>;

const defaultClaudeBudget = 2048;
/** Gemini 2.5 Pro cannot stop thinking. */
const leastGeminiProBudget = 128;

export function compatibleReasoning({ name, family, reasoning }: ModelConfig): ReasoningOptions {
  const { enabled, effort, budget } = reasoning;
  // A calibrated model has the family `custom`, and still takes its own family's field.
  const field = family.thinkingField ?? findFamily(guessFamilyName(name)).thinkingField;
  if (field === 'enable_thinking') return { enable_thinking: enabled, thinking_budget: budget };
  const switched = field === 'thinking' && enabled !== undefined;
  return {
    reasoningEffort: effort,
    thinking: switched ? { type: enabled ? 'enabled' : 'disabled' } : undefined,
  };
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
    // `low` is the lowest level that all of them have.
    return {
      thinkingConfig: { includeThoughts, thinkingLevel: effort ?? (includeThoughts ? undefined : 'low') },
    };
  }
  const least = name.includes('-pro') ? leastGeminiProBudget : 0;
  return { thinkingConfig: { includeThoughts, thinkingBudget: includeThoughts ? budget : least } };
}
