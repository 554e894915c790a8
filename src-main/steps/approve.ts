import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicNow } from '@shared/clock';
import { targetKeys } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import { contains } from '@shared/geometry/bounds';
import { hasKeyboard } from '@shared/geometry/display';
import type { Stroke } from '@shared/geometry/gestures';
import type { Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { controlSettings } from '@shared/settings/control';
import type { ResolvedTarget, Target } from '@shared/steps';
import { sameElement } from '@shared/tree/identity';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField, focusedNode, isEditable, isInside, labelOf } from '@shared/tree/nodes';
import { mayFocusUnansweredPage, unansweredNodes } from '@shared/tree/web/pages';
import { isInBarOrKeyboard, windowsOf } from '@shared/tree/windows';
import { hazardOf, type Hazard } from './control/gate';
import {
  guardedLabel,
  hazardAt,
  hazardOfForm,
  hazardOfNodes,
  hazardOfPress,
  hazardOfStroke,
  isLikeScroll,
  movesList,
  spellsOut,
} from './control/hazards';
import type { Step } from './step';
import { nodeUnder } from './targets';

export interface Approval {
  /** What the step was approved in spite of. */
  hazard: Hazard | null;
  /** For each target, where the operator dragged it to, if they did. */
  moved: Array<[number, number] | null>;
}

/** A screen whose tree could be read. */
type Sight = Observation & { tree: UiTree };

const isSight = (seen: Observation | null): seen is Sight => !!seen?.tree && seen.tree.status !== 'failed';

const plainKey = /^(.|delete|backspace|space|shift)$/iu;
const unseen: Hazard = {
  kind: 'destructive',
  reason: 'the tree could not be read, so it may touch a control such as Pay or Delete.',
};

/** The `text` of each of the step's targets. */
function descriptionsOf({ log }: Step): Array<string | undefined> {
  const args = (log.start.args ?? {}) as Record<string, Target | undefined>;
  return targetKeys.flatMap((key) => args[key] ?? []).map(({ text }) => text);
}

/** Where the tree has no label, all that is known of a place is what the step's author says of it. */
function hazardOfDescription(step: Step, node: UiNode | null, text: string | undefined): Hazard | null {
  if (node && (labelOf(node) !== '' || isEditable(node))) return null;
  const said = [text, step.options.reason].find((each) => each && guardedLabel(each, step.guardedWords));
  return said ? { kind: 'destructive', reason: `it is described as ${JSON.stringify(said)}.` } : null;
}

function isUnread(tree: UiTree, node: UiNode | null, at: Point<'input'>): boolean {
  return (
    (tree.status === 'truncated' && !node) ||
    unansweredNodes(tree).some(({ bounds }) => contains(bounds, at)) ||
    windowsOf(tree).some(({ unread, bounds }) => unread && contains(bounds, at))
  );
}

function hazardOfTarget(
  step: Step,
  { tree, geometry }: Sight,
  target: ResolvedTarget,
  text?: string,
): Hazard | null {
  const { by, node, conversion } = target;
  const words = step.guardedWords;
  if (hasKeyboard(geometry, conversion.input)) {
    // Any key that is not known to be harmless may be Enter.
    const field = focusedField(tree);
    const isHarmless = node && isInBarOrKeyboard(tree, node) && plainKey.test(labelOf(node));
    if (by !== 'tree' && !isHarmless && step.gateReadsTree && mayFocusUnansweredPage(tree)) return unseen;
    if (field && by !== 'tree') return isHarmless ? null : hazardOfForm(tree, field, words);
  }
  const hazard = (node && hazardOfNodes(tree, [node], words)) ?? hazardAt(tree, conversion.input, words);
  if (hazard || by === 'tree') return hazard;
  if (step.gateReadsTree && isUnread(tree, node, conversion.input)) return unseen;
  return hazardOfDescription(step, node, text);
}

/** A space in a field presses nothing, while Enter there may submit a form that the tree does not have. */
function mayPressInUnansweredPage(tree: UiTree, field: UiNode | null | undefined, presses: string): boolean {
  if (field && isEditable(field) && presses !== 'form') return false;
  return field
    ? unansweredNodes(tree).some((node) => node === field || isInside(tree, field, node))
    : mayFocusUnansweredPage(tree);
}

/** Why the step's keys may press something guarded, with the focus on this node. */
function hazardOfKeys(step: Step, tree: UiTree, node: UiNode | null | undefined): Hazard | null {
  const { presses, guardedWords: words } = step;
  const isUnseen = step.gateReadsTree && presses && mayPressInUnansweredPage(tree, node, presses);
  return hazardOfPress(tree, node, presses === 'form', words) ?? (isUnseen ? unseen : null);
}

/** Why what the step is about to touch may lose data or spend money. What cannot be seen may. */
export function hazardOfTouch(step: Step): Hazard | null {
  const { before, policy, presses, aimsAtFocus } = step;
  const targets = (step.traits.activates ? step.targets : []).filter(
    ({ by }) => by === 'tree' || (by !== 'operator' && !policy.byHand),
  );
  if (!isSight(before)) return step.gateReadsTree && (presses || targets.length > 0) ? unseen : null;
  const { tree } = before;
  const texts = descriptionsOf(step);
  const hazards = [
    ...targets.map((target) => hazardOfTarget(step, before, target, texts[step.targets.indexOf(target)])),
    !policy.byHand &&
      (aimsAtFocus || presses) &&
      hazardOfKeys(step, tree, aimsAtFocus ? focusedNode(tree) : targets[0]?.node),
  ];
  return hazards.find(Boolean) || null;
}

/** Resolves to whether the operator was asked. */
async function passGate(step: Step, hazard: Hazard | null, isSpeltOut = false): Promise<boolean> {
  const { spec, context, log, warnings } = step;
  // The table asks about a destructive command that is no step of its own.
  if (hazard ? hazardOf(spec) && !step.traits.step : spec.risk === 'read') return false;
  const { args, caption: text } = log.start;
  const detail = hazardOf(spec) && ((args as { line?: string }).line ?? JSON.stringify(args));
  const request = { serial: step.phone.serial, stepId: log.id, text, warnings, detail, hazard };
  const outcome = await step.engine.control.approve(
    request,
    isSpeltOut ? { ...context, approved: true } : context,
  );
  if (outcome === 'skipped') throw new TapscopeError('declined', 'The operator skipped this step.');
  if (hazard) step.approvedHazards.add(hazard.reason);
  if (outcome === 'free') return false;
  context.events.emit({
    type: 'note',
    level: 'info',
    kind: 'approved',
    text: `The operator approved: ${text}`,
  });
  step.since = monotonicNow();
  return true;
}

/** Logs the step, shows where it will touch, and passes the pause and the gate. */
export async function approve(step: Step): Promise<Approval> {
  const { engine, log, targets, policy, options } = step;
  const { serial, displayId } = step.phone;
  const { operator } = engine.control;
  const guard: Hazard | null = options.guard ? { kind: 'destructive', reason: options.guard } : null;
  const hazard = hazardOf(step.spec) ?? hazardOfTouch(step) ?? guard;
  const points = targets.map(({ conversion: { input } }): [number, number] => [input.x, input.y]);
  const isShown = engine.hasWindow() && points.length > 0;
  // Confirming the target follows, and is part of the pause that lets a person see the marker.
  const previewMs = Math.max(
    0,
    engine.settings.get(controlSettings).previewMs - step.phone.screen.confirmingMs,
  );
  log.begin();
  // The result repeats the targets, so a bare tap that nobody watches is not held up for this.
  if (isShown || (step.before && points.length > 0)) log.targets(targets, step.before);
  try {
    const bounds = targets[0]?.node?.bounds ?? null;
    if (isShown)
      operator.show({ stepId: log.id, serial, displayId, points, bounds, caption: log.start.caption });
    const wasHeld = await step.hold();
    const node = targets[0]?.node;
    const isSpeltOut = !!options.spelling && !!node && spellsOut(options.spelling, node, step.guardedWords);
    const wasAsked = await passGate(step, hazard, isSpeltOut);
    if (isShown && policy.paced && !policy.byHand && !wasHeld && !wasAsked)
      await sleep(previewMs, undefined, { signal: step.context.signal });
    await step.hold();
    const left = operator.pointsOf(log.id) ?? points;
    return { hazard, moved: left.map((point, index) => (point === points[index] ? null : point)) };
  } catch (error) {
    operator.hide(log.id);
    throw error;
  }
}

/**
 * The gate for input that the step's approval could not foresee. It is judged on `seen`, or else on a new tree, and
 * a hazard that the step has already been approved for is not asked about twice.
 */
async function approveInput(
  step: Step,
  judge: (seen: Sight) => Hazard | null,
  seen: Observation | null,
): Promise<void> {
  if (!step.gateReadsTree) return;
  const hazardOn = (now: Observation): Hazard | null => (isSight(now) ? judge(now) : unseen);
  const lookAnew = (): Promise<Observation> => step.look({ tree: 'optional', fresh: true });
  const asked = seen ?? (await lookAnew());
  const hazard = hazardOn(asked);
  if (!hazard || step.approvedHazards.has(hazard.reason) || !(await passGate(step, hazard))) return;
  await step.hold();
  const now = await lookAnew();
  const focused = asked.tree && focusedNode(asked.tree);
  const lostFocus = focused && asked.tree && now.tree && !sameElement(asked.tree, focused, now.tree)?.focused;
  if (lostFocus || hazardOn(now)?.reason !== hazard.reason)
    throw new TapscopeError('target-changed', 'The screen changed while the step waited for approval.', {
      cure: 'Look at the screen again.',
    });
}

/** Before a tap on the step's point is repeated, when something else may lie there. */
export function approveRepeat(step: Step): Promise<void> {
  const [target] = step.targets;
  const judge = (seen: Sight): Hazard | null => {
    if (!target) return null;
    const node = nodeUnder(seen.tree, target.conversion.input);
    return hazardOfTarget(step, seen, { ...target, by: 'point', node });
  };
  return approveInput(step, judge, null);
}

/** Before Enter, on a screen that shows where the step's tap or its text has left the focus. */
export function approveEnter(step: Step, seen: Observation | null): Promise<void> {
  return approveInput(step, ({ tree }) => hazardOfKeys(step, tree, focusedNode(tree)), seen);
}

/** Before fingers move. */
export async function approveStrokes(step: Step, strokes: Stroke[]): Promise<void> {
  // Whoever approved a touch on the target approved the stroke from it.
  if (!step.gateReadsTree || (step.traits.activates && step.approvedHazards.size > 0)) return;
  const hazardOfOne = ({ tree, geometry }: Sight, stroke: Stroke): Hazard | null => {
    const node = nodeUnder(tree, stroke[0]);
    const hazard = hazardOfStroke(tree, stroke, geometry, step.guardedWords);
    if (hazard || movesList(tree, stroke, geometry)) return hazard;
    if (isUnread(tree, node, stroke[0])) return unseen;
    return isLikeScroll(stroke, geometry) ? null : hazardOfDescription(step, node, descriptionsOf(step)[0]);
  };
  const { before, confirmedAt, options, phone } = step;
  const isConfirmed = isSight(before) && confirmedAt !== null && !phone.screen.inputSince(confirmedAt);
  const own =
    (step.strokeJudgedOn && phone.screen.sinceInput) ??
    step.strokeJudgedOn ??
    (options.observation ? null : before);
  // A list stays a list from stroke to stroke, so one look of the step's own serves for all of them.
  const isList = isSight(own) && strokes.every((stroke) => movesList(own.tree, stroke, own.geometry));
  step.strokeJudgedOn = isConfirmed ? before : isList ? own : await step.look({ tree: 'optional' });
  const judge = (seen: Sight): Hazard | null =>
    strokes.map((stroke) => hazardOfOne(seen, stroke)).find(Boolean) ?? null;
  await approveInput(step, judge, step.strokeJudgedOn);
}
