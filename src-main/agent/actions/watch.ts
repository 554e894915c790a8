import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { monotonicNow } from '@shared/clock';
import { judgeStatement } from '../questions';
import { TapscopeError } from '@shared/errors';
import type { ActionOf } from '@main/steps/perform';
import type * as specs from '@shared/commands/agent';
import type { Observation } from '@shared/observation';
import type { CheckResult } from '@shared/steps';
import { nodesWithText } from '@shared/tree/labels';
import { nameNode } from '@shared/tree/nodes';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import { screensDiffer } from '@main/device/screen-changes';
import type { Step } from '@main/steps/step';
import { askerFor, findModel } from '../model-access';

type Finding = Omit<CheckResult, 'description'>;

const pollMs = 100;
const maxFrames = 24;
const framesPerCall = 6;

/** Keeps the frames where something changed. Past the limit, the one that stood the shortest goes. */
async function keepFrames(
  { phone, context }: Step,
  frames: Observation[],
  goesOn: () => boolean,
): Promise<boolean> {
  const { signal } = context;
  let complete = true;
  let takenAt = 0;
  do {
    if (phone.screen.changedSince(takenAt) !== false) {
      takenAt = monotonicNow();
      const [picture, geometry] = await Promise.all([
        phone.capture({ mime: 'image/jpeg', signal }),
        phone.geometry(),
      ]);
      const seen = { serial: phone.serial, at: picture.capturedAt, geometry, picture };
      const frame = { id: randomUUID(), ...seen, tree: null, foreground: null };
      const last = frames.at(-1);
      if (!last || ((await screensDiffer(last, frame)) ?? !last.picture?.blank !== !picture.blank))
        frames.push(frame);
      if (frames.length > maxFrames) {
        const stood = frames.map(({ at }, index) => (frames[index + 1]?.at ?? Infinity) - at);
        frames.splice(stood.indexOf(Math.min(...stood)), 1);
        complete = false;
      }
    }
    await sleep(pollMs, undefined, { signal });
  } while (goesOn());
  return complete;
}

async function searchTrees(step: Step, text: string, goesOn: () => boolean): Promise<Finding> {
  const { signal } = step.context;
  let tree = step.before?.tree ?? (await step.phone.trees.read({ signal }));
  for (;;) {
    const [node] = nodesWithText(tree, text);
    if (node) return { passed: true, detail: `Found ${nameNode(node)}.` };
    if (!goesOn()) break;
    await sleep(pollMs, undefined, { signal });
    tree = await step.phone.trees.read({ signal });
  }
  return tree.status === 'ok' && SOURCE_ABILITIES[tree.source].toasts
    ? { passed: false, detail: 'No element or toast had that text.' }
    : {
        passed: null,
        detail: 'This tree source shows no toasts. Use the live tree, or set up a model to read the frames.',
      };
}

async function judgeFrames(
  step: Step,
  statement: string,
  frames: Observation[],
  complete: boolean,
): Promise<Finding> {
  const asker = askerFor(step.engine, step.context);
  let finding: Finding = { passed: null, detail: null };
  let unknown: Finding | null = complete
    ? null
    : { passed: null, detail: 'More frames changed than could be kept.' };
  for (let start = 0; start < frames.length && !finding.passed; start += framesPerCall) {
    finding = await judgeStatement(asker, statement, frames.slice(start, start + framesPerCall));
    if (finding.passed === null) unknown = finding;
  }
  return finding.passed ? finding : (unknown ?? finding);
}

async function watchScreen(
  { text, statement, ms }: z.output<typeof specs.watch.args>,
  step: Step,
): Promise<void> {
  const { engine, context } = step;
  // Without a model it fails now, and not after the watching.
  if (statement) askerFor(engine, context);
  const until = monotonicNow() + ms;
  let over = false;
  const goesOn = (): boolean => !over && monotonicNow() < until;
  // The action before may have raised it already.
  const frames: Observation[] = step.before?.picture ? [{ ...step.before, tree: null }] : [];
  const searching = async (): Promise<Finding | null> => {
    const found = text === undefined ? null : await searchTrees(step, text, goesOn);
    over ||= found?.passed === true && statement === undefined;
    return found;
  };
  const [complete, inTree] = await Promise.all([keepFrames(step, frames, goesOn), searching()]).finally(
    () => (over = true),
  );
  for (const frame of frames) context.events.observed(frame);
  step.value = { frames: frames.map(({ id }) => id) };

  if (inTree) {
    const quoted = JSON.stringify(text);
    const readable = inTree.passed === null && findModel(engine, context, 'insight') !== null;
    const finding = readable
      ? await judgeFrames(step, `The text ${quoted} is shown.`, frames, complete)
      : inTree;
    step.checks.push({ description: `${quoted} appeared`, ...finding });
  }
  if (statement)
    step.checks.push({ description: statement, ...(await judgeFrames(step, statement, frames, complete)) });
}

export const watch: ActionOf<typeof specs.watch> = {
  validate: ({ text, statement }) => {
    if (text ?? statement) return;
    throw new TapscopeError('usage', 'There is nothing to watch for.', {
      cure: 'Give a text or a statement.',
    });
  },

  perform: watchScreen,
};
