import type { LocatorNeeds } from '@main/agent/locator';
import { ModelCalls } from '@main/agent/model-calls';
import { ModelClient } from '@main/agent/models/client';
import { requireModel, resolveModel, type ModelConfig } from '@main/agent/models/config';
import type { Asker } from '@main/agent/questions';
import { reasoningStream, type Policy } from '@shared/commands/agent';
import type { EventSink } from '@shared/ports';
import { agentSettings } from '@shared/settings/agent';
import type { ModelRole } from '@shared/settings/models';
import type { CommandContext } from '../command';
import type { Services } from '../services';

/** The prompt that is running in a log. The questions that its steps ask share its policy and its tokens. */
export const runningPrompts = new WeakMap<EventSink, { calls: ModelCalls; policy: Policy }>();

/** Null when no model is set up. */
export function findModel(
  { settings, secrets }: Services,
  { env }: CommandContext,
  role: ModelRole,
): ModelConfig | null {
  return resolveModel(role, { settings, secrets, env });
}

export function openModel(
  { settings, secrets, runs }: Services,
  { env }: CommandContext,
  role: ModelRole,
): ModelClient {
  const config = requireModel(role, { settings, secrets, env });
  // Local servers take placeholders such as "none", and masking those would ruin the log.
  if (config.apiKey && config.apiKey.length >= 12) runs.secret(config.apiKey);
  return new ModelClient(config);
}

export function createCalls(
  { bus, runs }: Services,
  { events, signal }: CommandContext,
  maxTokens = Infinity,
): ModelCalls {
  const { runId } = events;
  const { masker } = runs.active(runId) ?? runs.outside;
  return new ModelCalls({
    events,
    signal,
    maxTokens,
    stream: (callId, text) => bus.publish(reasoningStream, { runId, callId, text: masker.text(text) }),
  });
}

export function policyOf({ settings }: Services, { events }: CommandContext): Policy {
  return runningPrompts.get(events)?.policy ?? settings.get(agentSettings).policy;
}

export function askerFor(services: Services, context: CommandContext): Asker {
  return {
    client: openModel(services, context, 'insight'),
    calls: runningPrompts.get(context.events)?.calls ?? createCalls(services, context),
    pictures: policyOf(services, context) !== 'tree-only',
  };
}

export function locatorFor(services: Services, context: CommandContext, calls: ModelCalls): LocatorNeeds {
  return {
    client: openModel(services, context, 'locator'),
    calls,
    sharper: async () => (await context.phone()).capture({ lossless: true, signal: context.signal }),
  };
}
