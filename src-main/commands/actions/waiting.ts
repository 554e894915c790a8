import { setTimeout as sleep } from 'node:timers/promises';
import { ask, assert, wait, waitFor } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import type { Check } from '@shared/steps';
import type { Command } from '../command';
import type { Services } from '../services';
import { describeCheck, validateCheck, verdictOf } from '../steps/checks';
import { implementStep, type Step } from '../steps/step';

function validate(check: Check): void {
  validateCheck(check);
  if (describeCheck(check).length > 0) return;
  throw new TapscopeError('usage', 'There is nothing to check.', {
    cure: 'Give textPresent, textAbsent, package or element.',
  });
}

/** An assertion that cannot be told has not passed. */
async function demand(step: Step, check: Check): Promise<void> {
  await step.clear();
  await step.verify(check);
  const unknown = verdictOf(step.checks) === null && step.checks.find(({ passed }) => passed === null);
  if (unknown) {
    throw new TapscopeError('check-unknown', `It is unknown whether ${unknown.description}.`, {
      cure: unknown.detail ?? undefined,
    });
  }
}

export function createWaitingCommands(services: Services): Command[] {
  return [
    implementStep(services, wait, {
      caption: ({ ms }) => `Wait ${ms / 1000} s`,
      run: async ({ ms }, step) => {
        await step.clear();
        await sleep(ms, undefined, { signal: step.context.signal });
        step.sight.forget();
      },
    }),
    implementStep(services, assert, {
      validate,
      caption: (check) => `Check that ${describeCheck(check).join(' and ')}`,
      run: (check, step) => demand(step, check),
    }),
    implementStep(services, waitFor, {
      validate,
      caption: (check) => `Wait until ${describeCheck(check).join(' and ')}`,
      run: (check, step) => demand(step, check),
    }),
    implementStep(services, ask, {
      caption: ({ question }) => `Ask: ${question}`,
      run: async ({ question, choices = [] }, step) => {
        if (!services.hasWindow()) {
          throw new TapscopeError('no-operator', `There is nobody to ask: ${question}`, {
            cure: 'Open the console to answer.',
          });
        }
        const { actor, signal } = step.context;
        const about = { serial: step.phone.serial, stepId: step.id, actor, text: question, choices };
        const answer = await services.control.desk.ask(
          { ...about, kind: 'question', reason: null, detail: null, warnings: [], guarded: false },
          signal,
        );
        if (answer.decision === 'skip') throw new TapscopeError('declined', 'The operator did not answer.');
        // Whoever did what was asked, and then answered, has handed back.
        if (services.control.stateOf(about.serial).takenOver) services.control.handBack(about.serial);
        step.value = answer.text ?? '';
      },
    }),
  ];
}
