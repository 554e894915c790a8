/** What a flow leaves to the agent: whole prompts, and targets that are given in words. */
import type { z } from 'zod';
import { locate } from '@main/agent/actions/reading';
import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { targetKeys } from '@shared/commands/actions';
import { runAgent, type Located, type Policy } from '@shared/commands/agent';
import type { StepOptions, StepResult } from '@shared/steps';
import type { FlowTarget } from './flow';

export type AgentOptions = Omit<z.input<typeof runAgent.args>, 'prompt'>;

export async function promptAsStep(
  args: z.input<typeof runAgent.args>,
  context: CommandContext,
): Promise<StepResult> {
  const { outcome, summary, error, steps } = await context.call(runAgent, args, {
    approved: context.step?.approved,
  });
  const isBad = outcome === 'failed' || outcome === 'stopped';
  const checks = outcome === 'passed' ? [{ description: summary, passed: true, detail: null }] : [];
  return {
    stepId: steps.at(-1)?.stepId ?? '',
    action: runAgent.name,
    status: isBad ? outcome : 'done',
    sent: steps.some(({ sent }) => sent),
    verified: checks.length > 0 || null,
    targets: [],
    checks,
    warnings: [],
    error: isBad ? (error ?? { code: outcome, message: summary }) : null,
    durationMs: steps.reduce((sum, { durationMs }) => sum + durationMs, 0),
    apps: steps.flatMap(({ apps = [] }) => apps),
    value: summary,
  };
}

/** Puts a target in the place of each description, and gives what the step needs to know of that. */
export async function locateDescribed(
  engine: Engine,
  context: CommandContext,
  args: Record<string, unknown>,
  policy: Policy | undefined,
): Promise<StepOptions & { warnings: string[] }> {
  const all: Located[] = [];
  let observation;
  for (const key of targetKeys) {
    const { describe: description, exact = true, ...target } = (args[key] ?? {}) as FlowTarget;
    if (!description) continue;
    const found = await locate(engine, { ...target, description, exact, policy }, context);
    args[key] = found.located.target;
    all.push(found.located);
    observation ??= found.observation;
  }
  const seen = all.filter(({ by }) => by === 'vision');
  return {
    observation,
    vision: seen.length > 0 ? seen.map(({ conversion }) => conversion) : undefined,
    modelCallIds: all.flatMap(({ modelCallIds }) => modelCallIds),
    warnings: all.flatMap(({ warnings }) => warnings),
  };
}
