import { z } from 'zod';
import { buildTimeline } from '@shared/runs/timeline';
import { ground, type Grounded, type GroundingNeeds } from './grounding';
import { groundIntent, planStep } from './planning/plan-step';
import { planTaskSchema } from './planning/prompt';
import type { RetryResult, retryStep } from '@shared/commands/agent';
import { TapscopeError } from '@shared/errors';
import { distance } from '@shared/geometry/bounds';
import { labelOf } from '@shared/tree/nodes';
import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { createCalls, findModel, openModel } from './model-access';

const describedTarget = z.object({ target: z.object({ text: z.string() }) });

/**
 * Puts a stored step's question to another model, on the stored screen. A step that no model planned is tried
 * as locating its element in the picture.
 */
export async function retryStoredStep(
  engine: Engine,
  { runId, step, model, family, policy }: z.output<typeof retryStep.args>,
  caller: CommandContext,
): Promise<RetryResult> {
  const { runs, table } = engine;
  const { steps } = buildTimeline(await runs.events(runId));
  const stored = steps.find(({ stepId, number }) => stepId === step || String(number) === step);
  if (!stored)
    throw new TapscopeError(
      'not-found',
      `The run has ${steps.length} steps, and none is ${JSON.stringify(step)}.`,
    );
  const planCall = stored.modelCalls.find(({ role }) => role === 'plan');
  const task = planTaskSchema.safeParse(planCall?.task).data;
  const node = stored.result?.targets[0]?.node;
  const description = describedTarget.safeParse(stored.args).data?.target.text ?? (node ? labelOf(node) : '');
  const observationId = planCall?.observationId ?? stored.before?.id;
  if (!observationId || (!task && !description)) {
    throw new TapscopeError('not-found', 'No model planned this step, and it names no element to look for.');
  }
  const observation = await runs.observation(runId, observationId);

  // Another model's family is told from its name, unless it is given.
  const usual = findModel(engine, caller, 'planner');
  const name = model ?? usual?.name;
  const env = {
    ...caller.env,
    TAPSCOPE_MODEL_NAME: name,
    TAPSCOPE_MODEL_FAMILY: family ?? (name === usual?.name ? caller.env.TAPSCOPE_MODEL_FAMILY : undefined),
  };
  const client = openModel(engine, { ...caller, env }, 'planner');
  const calls = createCalls(engine, caller);
  const needs: GroundingNeeds = {
    policy: client.family.native || !task ? 'vision-only' : (policy ?? task.policy),
    deep: task?.locate === 'deep',
    locator: { client, calls },
    onMiss: () => {},
  };
  const asked = { model: client.name, family: client.family.name, observationId };
  const compared = (targets: Grounded[]): RetryResult['targets'] =>
    targets.map(({ by, conversion, node: found }, index) => {
      const was = stored.result?.targets[index]?.conversion.input;
      return {
        by,
        conversion,
        node: found,
        distance: was ? Math.round(distance(was, conversion.input)) : null,
      };
    });

  if (!task) {
    const found = await ground({ selector: { text: description } }, observation, needs);
    const args = { target: found.target };
    return { ...asked, targets: compared([found]), thought: '', reply: '', action: stored.action, args };
  }
  // The earlier replies are in the first model's format.
  const history = task.history.map((entry) =>
    client.family.name === planCall?.family ? entry : { ...entry, reply: undefined },
  );
  const again = { ...task, history, policy: needs.policy };
  const { value: intent, reply } = await planStep(client, calls, again, table.specs('planner'), observation);
  const { args, targets } = await groundIntent(intent, observation, needs);
  return {
    ...asked,
    targets: compared(targets),
    thought: intent.thought,
    reply,
    action: intent.action,
    args,
  };
}
