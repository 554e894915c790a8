import { targetKeys } from '@shared/commands/actions';
import type { Observation } from '@shared/observation';
import { findNode } from '@shared/tree/match';
import type { UiNode, UiTree } from '@shared/tree/model';
import { captionOf, descendantsOf, isEditable, tapOwner } from '@shared/tree/nodes';
import { bestSelector } from '@shared/tree/rank-selectors';
import { describeSelector } from '@shared/tree/selector';
import type { ExecutedStep } from './audit';
import type { CachedPlan, CachedStep } from './plan-cache';
import type { Session } from './session';

/** What follows from these depends on an answer, which only the model can act on. */
const needsModel = new Set(['judge', 'query', 'watch', 'ask']);

function screenOf({ foreground }: Observation): string | null {
  return foreground && `${foreground.package}/${foreground.activity ?? ''}`;
}

/** A switch that is already on must not be tapped again, so its position is part of what a target looks like. */
function lookOf(tree: UiTree, node: UiNode): string {
  if (isEditable(node)) return 'field';
  if (node.scrollable) return 'list';
  const control = tapOwner(tree, node) ?? node;
  const switches = [control, ...descendantsOf(tree, control)].filter(({ checkable }) => checkable);
  return [captionOf(tree, node), ...switches.map(({ checked }) => (checked ? 'on' : 'off'))].join(', ');
}

/** Null for a step that cannot be told without pixels, a model or a secret. */
function toCached(
  { args, result, observation }: ExecutedStep,
  prompt: string,
  isSecret: (text: string) => boolean,
): CachedStep | null {
  const { action, targets, value } = result;
  if (!observation || needsModel.has(action) || (!result.sent && value !== undefined)) return null;
  const { tree, geometry } = observation;
  const step: CachedStep = {
    action,
    args: { ...args },
    targets: {},
    screen: action === 'launch' ? null : screenOf(observation),
  };
  for (const [index, key] of targetKeys.filter((each) => typeof args[each] === 'object').entries()) {
    const { by, node: touched, observationId } = targets[index] ?? {};
    const node = touched && observationId === observation.id ? tree?.nodes[touched.index] : undefined;
    // Anywhere on a button will do. On a slider or a map the place itself was meant.
    const named =
      by === 'tree' ||
      (by === 'vision' &&
        action === 'tap' &&
        tree &&
        node &&
        captionOf(tree, node) &&
        !/SeekBar|Slider|Web|Map/.test(node.class));
    const selector = tree && node && named ? bestSelector(tree, node, geometry) : null;
    const found = tree && selector && findNode(tree, selector, geometry);
    if (!tree || !selector || !found || found.outcome !== 'match') return null;
    step.targets[key] = { selector, look: lookOf(tree, found.node) };
    delete step.args[key];
  }
  const { text } = args;
  if (action === 'input' && typeof text === 'string' && isSecret(text)) {
    const start = prompt.indexOf(text);
    if (start < 0) return null;
    step.secretAt = [start, start + text.length];
    delete step.args.text;
  }
  return isSecret(JSON.stringify(step)) ? null : step;
}

/** The steps that had an effect or proved one, as far as they can be stored. */
export function planOf(
  steps: ExecutedStep[],
  prompt: string,
  isSecret: (text: string) => boolean,
): CachedPlan {
  const stored: CachedStep[] = [];
  for (const executed of steps) {
    const { status, sent } = executed.result;
    if (status === 'failed' && !sent) continue;
    const step = status === 'done' ? toCached(executed, prompt, isSecret) : null;
    if (!step) return { steps: stored, whole: false };
    stored.push(step);
  }
  return { steps: stored, whole: true };
}

function mismatchOf({ screen, targets }: CachedStep, observation: Observation): string | null {
  const { tree, geometry } = observation;
  if (screen !== null && screen !== screenOf(observation)) return `${screen} is not in front.`;
  for (const { selector, look } of Object.values(targets)) {
    const found = tree && findNode(tree, selector, geometry);
    if (!tree || !found || found.outcome !== 'match')
      return `${describeSelector(selector)} is not on the screen as it was.`;
    const now = lookOf(tree, found.node);
    if (now !== look) return `${describeSelector(selector)} was "${look}", and is "${now}".`;
  }
  return null;
}

/** Resolves to whether every step fitted the screen and worked. */
export async function replayPlan(session: Session, { steps }: CachedPlan, prompt: string): Promise<boolean> {
  for (const [index, step] of steps.entries()) {
    await session.needs.ready();
    const observation = await session.look();
    let mismatch = mismatchOf(step, observation);
    if (!mismatch) {
      const targets = Object.entries(step.targets).map(([key, { selector }]) => [key, selector] as const);
      const secret = step.secretAt && { text: prompt.slice(...step.secretAt), secret: true };
      const args = { ...step.args, ...Object.fromEntries(targets), ...secret };
      const { error } = await session.perform({
        action: step.action,
        args,
        options: { observation },
        closing: step.action === 'assert',
      });
      mismatch = error?.message ?? null;
    }
    if (!mismatch) continue;
    session.note(
      `The cached plan stops fitting at its step ${index + 1}, so the model plans afresh. ${mismatch}`,
    );
    return false;
  }
  return true;
}
