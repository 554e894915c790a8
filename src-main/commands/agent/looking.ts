/** The commands that read a screen with a model's help and touch nothing. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ground } from '@main/agent/grounding';
import { answerQuery, compileSchema, judgeStatement } from '@main/agent/questions';
import { judge, locateElement, query, watch } from '@shared/commands/agent';
import { TapscopeError } from '@shared/errors';
import { agentSettings } from '@shared/settings/agent';
import { implement, type Command } from '../command';
import type { Services } from '../services';
import { screensDiffer } from '../steps/compare';
import { Sight } from '../steps/sight';
import { implementStep, type Step } from '../steps/step';
import { aimAtPoint } from '../steps/targets';
import { askerFor, createCalls, findModel, locatorFor, policyOf } from './models';
import { watchScreen } from './watch';

const pollMs = 300;

/** A check that cannot be told has not passed. */
function refuseUnknown({ checks }: Step): void {
  const unknown = checks.find(({ passed }) => passed === null);
  if (!unknown || checks.some(({ passed }) => passed === false)) return;
  throw new TapscopeError('check-unknown', `It is unknown whether ${unknown.description}.`, {
    cure: unknown.detail ?? undefined,
  });
}

export function createLookingCommands(services: Services): Command[] {
  return [
    implement(locateElement, async ({ description, deep, policy }, context) => {
      const { events, signal } = context;
      const observation = await new Sight(await context.phone(), events, signal).look({ picture: true });
      const hasModel = findModel(services, context, 'locator') !== null;
      const { by, target, conversion, node, warnings, callIds } = await ground(
        { selector: { text: description } },
        observation,
        {
          policy: policy ?? policyOf(services, context),
          deep: deep ?? services.settings.get(agentSettings).locate === 'deep',
          locator: hasModel ? locatorFor(services, context, createCalls(services, context)) : null,
          onMiss: (reason) => events.emit({ type: 'note', level: 'info', text: `Tree miss. ${reason}` }),
        },
      );
      const against =
        by === 'vision' ? aimAtPoint(target, observation.geometry, observation, conversion).warnings : [];
      return { by, target, conversion, node, warnings: [...warnings, ...against], modelCallIds: callIds };
    }),

    implementStep(services, judge, {
      caption: ({ statement, timeoutMs }) => `${timeoutMs > 0 ? 'Wait until' : 'Check that'} ${statement}`,
      run: async ({ statement, timeoutMs }, step) => {
        const asker = askerFor(services, step.context);
        await step.clear();
        const deadline = Date.now() + timeoutMs;
        let judged = await step.sight.look({ picture: true });
        let finding = await judgeStatement(asker, statement, [judged]);
        for (let last = timeoutMs === 0; !finding.passed && !last;) {
          await sleep(pollMs, undefined, { signal: step.context.signal });
          last = Date.now() >= deadline;
          const now = await step.sight.look({ picture: true });
          // The same screen would get the same answer.
          if ((await screensDiffer(judged, now)) === false) continue;
          judged = now;
          finding = await judgeStatement(asker, statement, [judged]);
        }
        step.checks.push({ description: statement, ...finding });
        refuseUnknown(step);
      },
    }),

    implementStep(services, query, {
      validate: ({ schema }) => void compileSchema(schema),
      caption: ({ question }) => `Read: ${question}`,
      run: async ({ question, schema }, step) => {
        const asker = askerFor(services, step.context);
        await step.clear();
        step.value = await answerQuery(asker, question, schema, await step.sight.look({ picture: true }));
      },
    }),

    implementStep(services, watch, {
      validate: ({ text, statement }) => {
        if (text ?? statement) return;
        throw new TapscopeError('usage', 'There is nothing to watch for.', {
          cure: 'Give a text or a statement.',
        });
      },
      caption: ({ text, statement }) =>
        text ? `Watch for ${JSON.stringify(text)}` : `Watch whether ${statement}`,
      run: async (args, step) => {
        if (args.statement) askerFor(services, step.context);
        await step.clear();
        await watchScreen(args, step);
        refuseUnknown(step);
      },
    }),
  ];
}
