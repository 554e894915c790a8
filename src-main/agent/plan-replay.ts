import { provesOutcome } from '@main/runs/verdict';
import { targetKeys } from '@shared/commands/actions';
import type { Observation } from '@shared/observation';
import { elementAt } from '@shared/tree/element-at';
import { findNode } from '@shared/tree/match';
import type { UiNode, UiTree } from '@shared/tree/model';
import { captionOf, descendantsOf, isEditable, tapOwner } from '@shared/tree/nodes';
import { bestSelector } from '@shared/tree/rank-selectors';
import { describeSelector } from '@shared/tree/selector';
import type { ExecutedStep } from './audit';
import { earnedChecks } from './closing/earned';
import type { CachedPlan, CachedStep } from './plan-cache';
import type { PromptSession } from './session';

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
  { args, traits, result, observation }: ExecutedStep,
  prompt: string,
  isSecret: (text: string) => boolean,
): CachedStep | null {
  const { action, targets, value } = result;
  // What follows from an answer depends on it, and only the model can act on that.
  if (!observation || traits.needsModel || traits.needsOperator || (!result.sent && value !== undefined))
    return null;
  const { tree, geometry } = observation;
  const step: CachedStep = {
    action,
    args: { ...args },
    targets: {},
    screen: traits.anyScreen ? null : screenOf(observation),
  };
  for (const [index, key] of targetKeys.filter((each) => typeof args[each] === 'object').entries()) {
    const target = targets[index];
    const isElement = target?.by === 'tree' || (target?.by === 'vision' && traits.aims);
    const node =
      tree && isElement && (target.by === 'tree' ? target.node : elementAt(tree, target.conversion.input));
    const selector =
      tree && node && (target.by === 'tree' || captionOf(tree, node))
        ? bestSelector(tree, node, geometry)
        : null;
    const found = tree && selector && findNode(tree, selector, geometry);
    if (!tree || !selector || !found || found.outcome !== 'match') return null;
    step.targets[key] = { selector, look: lookOf(tree, found.node) };
    delete step.args[key];
  }
  const { text } = args;
  if (traits.types && typeof text === 'string' && isSecret(text)) {
    const start = prompt.indexOf(text);
    if (start < 0) return null;
    step.secretAt = [start, start + text.length];
    delete step.args.text;
  }
  return isSecret(JSON.stringify(step)) ? null : step;
}

const questionWords =
  /[?？吗]|\b(what|which|who|whose|when|where|why|how|whether|tell me|read|report|find out|look up)\b|多少|什么|哪|告诉/i;

/** A prompt that asks something, or that was answered with a number of the phone's, needs its answer read afresh. */
export function asksForAnswer(prompt: string, answer = ''): boolean {
  return (
    questionWords.test(prompt) || (answer.match(/\d+/g) ?? []).some((number) => !prompt.includes(number))
  );
}

/** The checks at the end of a plan hold the old answer. */
export function withoutAnswer({ steps }: CachedPlan): CachedPlan {
  return {
    steps: steps.slice(0, steps.findLastIndex(({ action }) => action !== 'assert') + 1),
    whole: false,
  };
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

/** A stored check is also of the screen that it was made on, so it is earned if the replay's last input led there. */
export async function replayProves(session: PromptSession): Promise<boolean> {
  const { steps } = session;
  const [start, before, end] = [steps[0], steps.findLast(({ result }) => result.sent), steps.at(-1)].map(
    (step) => step?.observation && screenOf(step.observation),
  );
  const ledThere = start && before && end && end !== start && end !== before;
  const isChecked = steps.slice(-1).some(({ result }) => provesOutcome(result));
  return (!!ledThere && isChecked) || (await earnedChecks(session)).earned.length > 0;
}

/** Resolves to whether every step fitted the screen and worked. */
export async function replayPlan(
  session: PromptSession,
  { steps }: CachedPlan,
  prompt: string,
): Promise<boolean> {
  for (const [index, step] of steps.entries()) {
    await session.needs.ready();
    const observation = await session.look();
    let mismatch = mismatchOf(step, observation);
    if (!mismatch) {
      const targets = Object.entries(step.targets).map(([key, { selector }]) => [key, selector] as const);
      const secret = step.secretAt && { text: prompt.slice(...step.secretAt), secret: true };
      const args = { ...step.args, ...Object.fromEntries(targets), ...secret };
      const { action } = step;
      const planned = { action, args, options: { observation }, closing: action === 'assert' };
      mismatch = (await session.perform(planned)).error?.message ?? null;
    }
    if (!mismatch) continue;
    session.note(
      `The cached plan stops fitting at its step ${index + 1}, so the model plans afresh. ${mismatch}`,
    );
    return false;
  }
  return true;
}
