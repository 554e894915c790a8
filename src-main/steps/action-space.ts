import { targetKeys } from '@shared/commands/actions';
import type { CommandSpec } from '@shared/commands/spec';
import { toErrorInfo } from '@shared/errors';
import type { ActionSpace } from '@shared/ports';
import type { StepResult } from '@shared/steps';
import type { CommandContext } from './caller';
import { needsTree } from './checks';
import type { Engine } from './engine';
import { performStep } from './perform';
import { statusOf } from './step';
import { StepLog } from './step-log';
import { isPoint } from './targets';

/** Whether a step will begin by reading the tree, so that the one before it can read ahead. */
export function readsTree(spec: CommandSpec | undefined, args: Record<string, unknown>): boolean {
  const traits = spec?.traits ?? {};
  const named = targetKeys.some((key) => args[key] && !isPoint(args[key]));
  return named || Boolean(traits.types ?? traits.needsTree) || (Boolean(traits.checks) && needsTree(args));
}

/** The facts of a call that threw before it became a step. */
export function unsent(thrown: unknown): Partial<StepResult> {
  const error = toErrorInfo(thrown);
  return { status: statusOf(error), sent: false, error };
}

/** The planner's view of the command table, or a flow's. It acts as `context.actor`. */
export function createActionSpace(
  engine: Engine,
  context: CommandContext,
  audience: 'planner' | 'flow' = 'planner',
): ActionSpace {
  const { table } = engine;

  /** A command that is not a step, such as a user's own action, is logged, gated and settled as one. */
  function asStep(spec: CommandSpec, args: unknown, caller: CommandContext): Promise<StepResult> {
    return performStep(engine, caller, spec, args ?? {}, {
      perform: async (_, step) => {
        const part = { stepId: step.log.id, approved: step.options.approved };
        step.value = await table.callByName(
          spec.name,
          args,
          { ...caller, step: part, onSent: () => step.markSent() },
          audience,
        );
        if (spec.risk !== 'read' && spec.risk !== 'host') await step.sendCommand(() => Promise.resolve());
      },
    });
  }

  return {
    actions: () => table.specs(audience),
    async perform(name, args, options = {}) {
      const caller = { ...context, step: options };
      const spec = table.specs(audience).find((each) => each.name === name);
      try {
        if (spec && !spec.traits?.step) return await asStep(spec, args, caller);
        return (await table.callByName(name, args, caller, audience)) as StepResult;
      } catch (thrown) {
        // A call that never became a step is still in the log.
        const { stepId, caption = name, modelCallIds, optional } = options;
        const start = { actor: context.actor, action: name, args: null, caption, modelCallIds, optional };
        return new StepLog(context.events, start, stepId).end(unsent(thrown));
      }
    },
  };
}
