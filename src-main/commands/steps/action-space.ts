import { randomUUID } from 'node:crypto';
import type { CommandSpec } from '@shared/commands/spec';
import { toErrorInfo } from '@shared/errors';
import type { ActionSpace } from '@shared/ports';
import type { StepOptions, StepResult } from '@shared/steps';
import type { CommandContext } from '../command';
import { hazardOf, stepSpecs } from '../control/control';
import type { Services } from '../services';
import { runStep } from './step';

/** The planner's view of the command table, or a flow's, which is all of it. It acts as `context.actor`. */
export function createActionSpace(
  services: Services,
  context: CommandContext,
  view: 'planner' | 'flow' = 'planner',
): ActionSpace {
  const { table } = services;
  const audience = view === 'planner' ? view : undefined;

  /** A command that is not a step, such as a user's own action, is logged, gated and settled as one. */
  function wrap(spec: CommandSpec, args: unknown, caller: CommandContext): Promise<StepResult> {
    return runStep(services, caller, spec, args ?? {}, {
      caption: () => spec.description,
      run: async (_, step) => {
        const call = async (): Promise<void> => {
          step.value = await table.callByName(
            spec.name,
            args,
            { ...caller, step: { stepId: step.id } },
            audience,
          );
        };
        // The table's guard asks about a destructive command.
        if (hazardOf(spec)) await step.hold();
        else await step.clear();
        if (spec.risk === 'read' || spec.risk === 'host') return call();
        // Not inside `send`, whose turn a nested action would wait for.
        await call();
        await step.sendCommand(() => Promise.resolve());
      },
    });
  }

  /** A call that never became a step is still in the log. */
  function refused(action: string, options: StepOptions, thrown: unknown): StepResult {
    const { stepId = randomUUID(), caption = action, modelCallIds = [] } = options;
    const error = toErrorInfo(thrown);
    const status = error.code === 'stopped' ? 'stopped' : 'failed';
    const result: StepResult = {
      stepId,
      action,
      status,
      sent: false,
      verified: null,
      targets: [],
      checks: [],
      warnings: [],
      error,
      durationMs: 0,
    };
    context.events.emit({
      type: 'step-start',
      stepId,
      actor: context.actor,
      action,
      args: null,
      caption,
      modelCallIds,
    });
    context.events.emit({ type: 'step-end', result, before: null, after: null });
    return result;
  }

  return {
    actions: () => table.specs(audience),
    async perform(name, args, options = {}) {
      const caller = { ...context, step: options };
      const spec = table.specs(audience).find((each) => each.name === name);
      try {
        if (spec && !stepSpecs.has(spec)) return await wrap(spec, args, caller);
        return (await table.callByName(name, args, caller, audience)) as StepResult;
      } catch (error) {
        return refused(name, options, error);
      }
    },
  };
}
