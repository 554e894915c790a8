import { z } from 'zod';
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
  const events = await runs.events(runId);
  const starts = events.filter((event) => event.type === 'step-start');
  const start = starts.find(({ stepId }, index) => stepId === step || String(index + 1) === step);
  if (!start)
    throw new TapscopeError(
      'not-found',
      `The run has ${starts.length} steps, and none is ${JSON.stringify(step)}.`,
    );
  const end = events
    .filter((event) => event.type === 'step-end')
    .find(({ result }) => result.stepId === start.stepId);
  const planCall = events
    .flatMap((event) => (event.type === 'model-call' ? [event.call] : []))
    .find(({ callId, role }) => role === 'plan' && start.modelCallIds.includes(callId));
  const task = planTaskSchema.safeParse(planCall?.task).data;
  const node = end?.result.targets[0]?.node;
  const description = describedTarget.safeParse(start.args).data?.target.text ?? (node ? labelOf(node) : '');
  const observationId = planCall?.observationId ?? end?.before;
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
  const report = (
    targets: Grounded[],
  ): Pick<RetryResult, 'model' | 'family' | 'observationId' | 'targets'> => ({
    model: client.name,
    family: client.family.name,
    observationId,
    targets: targets.map(({ by, conversion, node: found }, index) => {
      const stored = end?.result.targets[index]?.conversion.input;
      return {
        by,
        conversion,
        node: found,
        distance: stored ? Math.round(distance(stored, conversion.input)) : null,
      };
    }),
  });

  if (!task) {
    const found = await ground({ selector: { text: description } }, observation, needs);
    return {
      ...report([found]),
      thought: '',
      reply: '',
      action: start.action,
      args: { target: found.target },
    };
  }
  // The earlier replies are in the first model's format.
  const history = task.history.map((entry) =>
    client.family.name === planCall?.family ? entry : { ...entry, reply: undefined },
  );
  const { value: intent, reply } = await planStep(
    client,
    calls,
    { ...task, history, policy: needs.policy },
    table.specs('planner'),
    observation,
  );
  const { args, targets } = await groundIntent(intent, observation, needs);
  return { ...report(targets), thought: intent.thought, reply, action: intent.action, args };
}
