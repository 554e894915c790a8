/** What reads a screen with a model's help and touches nothing. */
import type { z } from 'zod';
import { screensDiffer } from '@main/device/screen-changes';
import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import type { ActionOf } from '@main/steps/perform';
import { aimAtPoint } from '@main/steps/targets';
import type * as specs from '@shared/commands/agent';
import type { Observation } from '@shared/observation';
import { agentSettings } from '@shared/settings/agent';
import type { CheckResult } from '@shared/steps';
import { findNode, matchError } from '@shared/tree/match';
import { ground } from '../grounding';
import { doubtAbout, offerCalibration } from '../calibration-offer';
import { askerFor, createCalls, findModel, locatorFor, policyOf } from '../model-access';
import { answerQuery, compileSchema, judgeStatement } from '../questions';

const forModel = { tree: 'optional', picture: true, forShow: true } as const;

/** Finds a description in the tree, or else in the picture, and gives the observation that it was found in. */
export async function locate(
  engine: Engine,
  args: z.input<typeof specs.flowLocateArgs>,
  context: CommandContext,
): Promise<{ located: specs.Located; observation: Observation }> {
  const { description, deep, exact, ...given } = args;
  const { events, signal, calledAt: since } = context;
  const observation = await (await context.phone()).screen.look({ ...forModel, since, signal });
  const { tree, geometry } = observation;
  const policy = given.policy ?? policyOf(engine, context);
  const found = exact && tree && findNode(tree, { text: description, where: { match: 'whole' } }, geometry);
  const isInexact = found && found.outcome !== 'match';
  if (isInexact && policy === 'tree-only') throw matchError(found);
  const model = findModel(engine, context, 'locator');
  const text = isInexact && given.context ? `${description} (Background: ${given.context})` : description;
  const { by, target, conversion, node, warnings, callIds } = await ground(
    { selector: { text } },
    observation,
    {
      policy: isInexact ? 'vision-only' : policy,
      deep: deep ?? engine.settings.get(agentSettings).locate === 'deep',
      locator: model && locatorFor(engine, context, createCalls(engine, context)),
      onMiss: (reason) => events.emit({ type: 'note', level: 'info', text: `Tree miss. ${reason}` }),
    },
  );
  if (by === 'vision' && (await offerCalibration(engine, context, 'locator', observation.serial)))
    return locate(engine, args, context);
  if (by === 'vision') warnings.push(...aimAtPoint(target, geometry, observation, conversion).warnings);
  if (by === 'vision' && model?.unknownConvention) warnings.push(doubtAbout(model.name));
  return { located: { by, target, conversion, node, warnings, modelCallIds: callIds }, observation };
}

export const judge: ActionOf<typeof specs.judge> = {
  perform: async ({ statement, timeoutMs }, step) => {
    const asker = askerFor(step.engine, step.context);
    let judged: Observation | null = null;
    let finding: Omit<CheckResult, 'description'> = { passed: null, detail: null };
    const holds = async (now: Observation): Promise<boolean> => {
      // The same screen would get the same answer.
      if (judged && (await screensDiffer(judged, now)) === false) return false;
      finding = await judgeStatement(asker, statement, [(judged = now)]);
      return finding.passed === true || timeoutMs === 0;
    };
    await step.phone.screen.waitFor(holds, step.lookOptions({ ...forModel, timeoutMs }));
    step.checks.push({ description: statement, ...finding });
  },
};

export const query: ActionOf<typeof specs.query> = {
  validate: ({ schema }) => void compileSchema(schema),

  perform: async ({ question, schema }, step) => {
    const asker = askerFor(step.engine, step.context);
    step.value = await answerQuery(asker, question, schema, await step.look(forModel));
  },
};
