import type { LocatorNeeds } from './locator';
import { ModelCalls, type CallNeeds } from './model-calls';
import { ModelClient } from './models/client';
import { requireModel, resolveModel, type ModelConfig } from './models/config';
import type { Asker } from './questions';
import { reasoningStream, type Policy } from '@shared/commands/agent';
import { agentSettings } from '@shared/settings/agent';
import type { ModelRole } from '@shared/settings/models';
import { Masker, shortSecret } from '@main/runs/masker';
import { policyOf as callerPolicyOf, type CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';

/** A prompt's steps are called with this, so that the questions they ask share its policy and its tokens. */
export interface PromptContext extends CommandContext {
  prompt?: { calls: ModelCalls; policy: Policy };
}

/** Null when no model is set up. */
export function findModel(engine: Engine, context: CommandContext, role: ModelRole): ModelConfig | null {
  return resolveModel(role, { ...engine, ...context });
}

type Accepted = Map<string, Pick<ModelConfig, 'jsonMode' | 'reasoning'>>;

/** By host, what each server took in the end, so that a refusal is paid for once and not at every step. */
const accepted = new WeakMap<Engine['settings'], Accepted>();

export function openModel(engine: Engine, context: CommandContext, role: ModelRole): ModelClient {
  const { settings, vault } = engine;
  const config = requireModel(role, { ...engine, ...context });
  // Local servers take placeholders such as "none", and masking those would ruin the log.
  if (config.apiKey && config.apiKey.length >= 12) vault.conceal(config.apiKey);
  const known: Accepted = accepted.get(settings) ?? new Map();
  accepted.set(settings, known);
  const key = JSON.stringify([config.baseUrl, config.name, config.jsonMode, config.reasoning]);
  return new ModelClient({ ...config, ...known.get(key) }, ({ jsonMode, reasoning }) =>
    known.set(key, { jsonMode, reasoning }),
  );
}

/** `written` is the text of a prompt. A value that it spells out is needed as it is, also once it has been typed. */
export function createCalls(
  { bus, runs, vault }: Engine,
  context: CommandContext,
  { written, ...own }: Partial<Pick<CallNeeds, 'maxTokens' | 'offerRetry'>> & { written?: string } = {},
): ModelCalls {
  const { events, signal, variables } = context;
  const { runId } = events;
  const { masker } = runs.active(runId) ?? runs.outside;
  const hideEarlier = (text: string): string => {
    if (written === undefined) return vault.hide(text);
    // An outside agent could ask the model to spell out a PIN that another process typed.
    return callerPolicyOf(context).outside ? vault.named.text(text) : text;
  };
  const hide = (text: string): string => {
    // A shorter one may be a node's number, and its field is marked as `secret` instead.
    const typed = masker.secrets.filter((each) => each.length >= shortSecret && !written?.includes(each));
    return new Masker(typed).text(hideEarlier(variables?.hide(text) ?? text));
  };
  return new ModelCalls({
    events,
    signal,
    maxTokens: Infinity,
    hide,
    ...own,
    stream: (callId, role, text) =>
      bus.publish(reasoningStream, { runId, callId, role, text: masker.text(text) }),
  });
}

export function policyOf({ settings }: Engine, { prompt }: PromptContext): Policy {
  return prompt?.policy ?? settings.get(agentSettings).policy;
}

export function askerFor(engine: Engine, context: PromptContext): Asker {
  return {
    client: openModel(engine, context, 'insight'),
    calls: context.prompt?.calls ?? createCalls(engine, context),
    pictures: policyOf(engine, context) !== 'tree-only',
  };
}

export function locatorFor(engine: Engine, context: CommandContext, calls: ModelCalls): LocatorNeeds {
  return {
    client: openModel(engine, context, 'locator'),
    calls,
    sharper: async () => (await context.phone()).capture({ lossless: true, signal: context.signal }),
  };
}
