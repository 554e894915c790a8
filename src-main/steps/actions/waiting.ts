import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicNow } from '@shared/clock';
import type * as specs from '@shared/commands/actions';
import type * as verbs from '@shared/commands/flow-verbs';
import { TapscopeError } from '@shared/errors';
import type { Check } from '@shared/steps';
import { describeCheck } from '@shared/wording';
import { validateCheck } from '../checks';
import type { Action, ActionOf } from '../perform';

export const checking: Action<Check> = {
  validate: (check) => {
    validateCheck(check);
    if (describeCheck(check).length > 0) return;
    throw new TapscopeError('usage', 'There is nothing to check.', {
      cure: 'Give textPresent, textAbsent, package or element.',
    });
  },
  perform: (check, step) => step.verify(check),
};

export const wait: ActionOf<typeof specs.wait> = {
  perform: async ({ ms }, step) => {
    await sleep(ms, undefined, { signal: step.context.signal });
    if (ms > 0) step.since = monotonicNow();
  },
};

export const settle: ActionOf<typeof verbs.settle> = {
  perform: async ({ timeoutMs }, step) => {
    await step.phone.settle({ timeoutMs, signal: step.context.signal });
  },
};

export const ask: ActionOf<typeof specs.ask> = {
  perform: async ({ question, choices = [] }, step) => {
    const { control, hasWindow } = step.engine;
    if (!hasWindow())
      throw new TapscopeError('no-operator', `There is nobody to ask: ${question}`, {
        cure: 'Open the console to answer.',
      });
    const { actor, signal } = step.context;
    const about = { serial: step.phone.serial, stepId: step.log.id, actor, text: question, choices };
    const answer = await control.operator.ask(about, signal);
    if (answer.decision === 'skip') throw new TapscopeError('declined', 'The operator did not answer.');
    // Whoever did what was asked, and then answered, has handed back.
    if (control.stateOf(about.serial).takenOver) control.handBack(about.serial);
    const { text } = answer;
    // A choice is the asker's own text, so a variable in it was not named by the operator.
    if (!text || choices.includes(text)) step.value = text || 'Done.';
    else step.value = step.context.variables?.answer(question, text, step.context);
  },
};
