import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicNow } from '@shared/clock';
import { TapscopeError } from '@shared/errors';
import { contains } from '@shared/geometry/bounds';
import { hasKeyboard } from '@shared/geometry/display';
import { controlSettings } from '@shared/settings/control';
import type { ResolvedTarget, Target } from '@shared/steps';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField, focusedNode, isEditable, isInside, labelOf } from '@shared/tree/nodes';
import { mayFocusUnansweredPage, unansweredNodes } from '@shared/tree/web/pages';
import { isInBarOrKeyboard, windowsOf } from '@shared/tree/windows';
import { hazardOf, type Hazard } from './control/gate';
import { guardedLabel, hazardAt, hazardOfForm, hazardOfNodes } from './control/hazards';
import type { Step } from './step';

export interface Approval {
  /** What the step was approved in spite of. */
  hazard: Hazard | null;
  /** For each target, where the operator dragged it to, if they did. */
  moved: Array<[number, number] | null>;
}

const plainKey = /^(.|delete|backspace|space|shift)$/iu;
const unseen: Hazard = {
  kind: 'destructive',
  reason: 'the tree could not be read, so it may touch a control such as Pay or Delete.',
};

/** Where the tree has no label, all that is known of a place is what the step's author says of it. */
function hazardOfDescription({ log, options, guardedWords }: Step, { node }: ResolvedTarget): Hazard | null {
  const said = (log.start.args as { target?: Target } | null)?.target?.text ?? options.reason;
  const isNamed = node && (labelOf(node) !== '' || isEditable(node));
  if (isNamed || !said || !guardedLabel(said, guardedWords)) return null;
  return { kind: 'destructive', reason: `it is described as ${JSON.stringify(said)}.` };
}

function hazardOfTarget(step: Step, tree: UiTree, target: ResolvedTarget): Hazard | null {
  const { by, node, conversion } = target;
  const words = step.guardedWords;
  if (step.before && hasKeyboard(step.before.geometry, conversion.input)) {
    // Any key that is not known to be harmless may be Enter.
    const field = focusedField(tree);
    const isHarmless = node && isInBarOrKeyboard(tree, node) && plainKey.test(labelOf(node));
    if (by !== 'tree' && !isHarmless && step.gateReadsTree && mayFocusUnansweredPage(tree)) return unseen;
    if (field && by !== 'tree') return isHarmless ? null : hazardOfForm(tree, field, words);
  }
  const hazard = (node && hazardOfNodes(tree, [node], words)) ?? hazardAt(tree, conversion.input, words);
  if (hazard || by === 'tree') return hazard;
  const isUnread =
    (tree.status === 'truncated' && !node) ||
    unansweredNodes(tree).some(({ bounds }) => contains(bounds, conversion.input)) ||
    windowsOf(tree).some(({ unread, bounds }) => unread && contains(bounds, conversion.input));
  return isUnread && step.gateReadsTree ? unseen : hazardOfDescription(step, target);
}

/** A space in a field presses nothing, while Enter there may submit a form that the tree does not have. */
function mayPressInUnansweredPage(tree: UiTree, field: UiNode | null | undefined, presses: string): boolean {
  if (field && isEditable(field) && presses !== 'form') return false;
  return field
    ? unansweredNodes(tree).some((node) => node === field || isInside(tree, field, node))
    : mayFocusUnansweredPage(tree);
}

/** Why what the step is about to touch may lose data or spend money. What cannot be seen may. */
export function hazardOfTouch(step: Step): Hazard | null {
  const { before, policy, guardedWords: words } = step;
  const presses = policy.byHand ? null : step.presses;
  const targets = (step.traits.activates ? step.targets : []).filter(
    ({ by }) => by === 'tree' || (by !== 'operator' && !policy.byHand),
  );
  const tree = before?.tree;
  if (!tree || tree.status === 'failed')
    return step.gateReadsTree && (presses || targets.length > 0) ? unseen : null;
  const focused = step.aimsAtFocus && !policy.byHand ? focusedNode(tree) : null;
  const field = focused ?? targets[0]?.node;
  const hazards = [
    focused && hazardOfNodes(tree, [focused], words),
    ...targets.map((target) => hazardOfTarget(step, tree, target)),
    presses === 'form' && field && isEditable(field) && hazardOfForm(tree, field, words),
    step.gateReadsTree && presses && mayPressInUnansweredPage(tree, field, presses) && unseen,
  ];
  return hazards.find(Boolean) || null;
}

/** Resolves to whether the operator was asked. */
async function passGate(step: Step, hazard: Hazard | null): Promise<boolean> {
  const { spec, context, log, warnings } = step;
  // The table asks about a destructive command that is no step of its own.
  if (hazard ? hazardOf(spec) && !step.traits.step : spec.risk === 'read') return false;
  const { args, caption: text } = log.start;
  const detail = hazardOf(spec) && ((args as { line?: string }).line ?? JSON.stringify(args));
  const request = { serial: step.phone.serial, stepId: log.id, text, warnings, detail, hazard };
  const outcome = await step.engine.control.approve(request, context);
  if (outcome === 'skipped') throw new TapscopeError('declined', 'The operator skipped this step.');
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
    const wasAsked = await passGate(step, hazard);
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
