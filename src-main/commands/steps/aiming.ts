/** From a step's targets to points that have passed the gate and are still on their elements. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Phone } from '@main/device/phone';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { controlSettings } from '@shared/settings/control';
import type { ResolvedTarget, Target } from '@shared/steps';
import type { UiTree } from '@shared/tree/model';
import { hazardAt, hazardOfNodes } from '../control/danger';
import type { Hazard } from '../control/gate';
import { pollScreen } from './checks';
import { isCurrent, isJustRead, lastInspected, shownOutside } from './sight';
import type { Step } from './step';
import { aimAtPoint, aimByTree, confirmTarget, isPoint, requireSameGeometry } from './targets';

const unreadWarning = 'The screen was not read for this step, so the gate could not see what it touches.';

/** Displays that the gate has read for an HTTP script. */
const readForScript = new WeakSet<Phone>();

/**
 * Whether the gate must know what lies under a point. A person knows what they tap. An HTTP client with no
 * console open that goes on tapping without looking is a script: after its first touch it is judged by the tree
 * last read, so that its taps stay immediate, and the step says so.
 */
export function gateLooks(step: Step, isHazard: (tree: UiTree) => boolean): boolean {
  const { context, services, phone } = step;
  const { actor, surface, yes, events } = context;
  const mode = services.control.modeOf(phone.serial);
  if (actor === 'person' || yes || mode === 'automatic') return false;
  if (surface !== 'http' || services.hasWindow() || events.runId !== null || mode === 'approve') return true;
  const isFirst = !readForScript.has(phone);
  readForScript.add(phone);
  const { latest } = phone.trees;
  if (shownOutside.delete(phone) || isFirst || (latest !== null && isHazard(latest))) return true;
  if (!step.before?.tree) step.warnings.push(unreadWarning);
  return false;
}

export function guardedWords({ services }: Step): string[] {
  return services.settings.get(controlSettings).guardedWords;
}

function hazardOfTargets(
  step: Step,
  tree: UiTree | null | undefined,
  targets: ResolvedTarget[],
): Hazard | null {
  if (!tree) return null;
  const words = guardedWords(step);
  const hazards = targets.map(({ by, node, conversion }) => {
    if (by === 'operator' || (by !== 'tree' && step.context.actor === 'person')) return null;
    return (node && hazardOfNodes(tree, [node], words)) ?? hazardAt(tree, conversion.input, words);
  });
  return hazards.find(Boolean) ?? null;
}

/** Whether another look could find what this one did not. */
function isMissing(targets: Target[], seen: Observation): boolean {
  try {
    for (const target of targets) aimByTree(target, seen);
    return false;
  } catch (error) {
    return !['usage', 'ambiguous'].includes(toErrorInfo(error).code);
  }
}

async function findInTree(step: Step, targets: Target[], geometry: DisplayGeometry): Promise<void> {
  const { phone, context, sight } = step;
  if (context.actor === 'outside-agent' && targets.some(({ node }) => node !== undefined)) {
    step.before = lastInspected.get(phone) ?? step.before;
  }
  if (step.before?.tree && step.before.geometry.epoch !== geometry.epoch) {
    if (targets.some(({ node }) => node !== undefined)) requireSameGeometry(step.before.geometry, geometry);
    step.before = null;
  }
  const timeoutMs = context.step?.findTimeoutMs;
  if (!timeoutMs) {
    if (!step.before?.tree) step.before = await sight.look();
    // A tree is reused while the video shows no change, and the video lags: only a new reading proves a miss.
    const reused =
      step.before !== context.step?.observation && (step.before.tree?.capturedAt ?? 0) < step.startedAt;
    const bySelector = targets.every(({ node }) => node === undefined);
    if (reused && bySelector && isMissing(targets, step.before))
      step.before = await sight.look({ afresh: true });
    return;
  }
  const options = { tree: true, picture: sight.inRun, timeoutMs, signal: context.signal };
  step.before = await pollScreen(phone, options, (now) => !isMissing(targets, now));
}

/** `activates` says that a touch there works like a tap, and so is judged by the gate. */
export async function resolveTargets(step: Step, targets: Target[], activates: boolean): Promise<void> {
  const { phone, context, sight } = step;
  const planned = context.step?.observation;
  let geometry = await phone.geometry();
  if (planned && targets.some(isPoint)) requireSameGeometry(planned.geometry, geometry);

  const named = targets.filter((target) => !isPoint(target));
  const bare = targets.filter(isPoint).map((target) => aimAtPoint(target, geometry, null).target);
  if (named.length > 0) await findInTree(step, named, geometry);
  const looks = activates && gateLooks(step, (tree) => hazardOfTargets(step, tree, bare) !== null);
  if (looks && !step.before?.tree) {
    const now = await sight.look();
    // The picture that the model saw stays the one that the point is held against.
    step.before = planned ? { ...now, picture: planned.picture } : now;
  }
  const seen = step.before;
  if (named.length > 0 && seen) geometry = seen.geometry;

  // A conversion is given either for each target or for each point.
  const vision = context.step?.vision ?? [];
  const points = targets.filter(isPoint);
  const aims = targets.map((target, index) => {
    if (!isPoint(target) && seen) return aimByTree(target, seen);
    return aimAtPoint(
      target,
      geometry,
      seen,
      vision[vision.length === targets.length ? index : points.indexOf(target)],
    );
  });
  step.geometry = geometry;
  step.targets = aims.map(({ target }) => target);
  if (activates) step.warnings.push(...(aims[0]?.warnings ?? []));
  if (looks && seen?.tree?.status === 'failed') {
    step.warnings.push('The tree could not be read, so the gate could not see what this touches.');
  }
}

/** Shows the resolved targets, passes the gate, and confirms that they are still the same elements. */
export async function clearTargets(step: Step, activates: boolean): Promise<void> {
  const { phone, context, services, sight, id: stepId } = step;
  const { desk } = services.control;
  const seen = step.before;
  const points = step.targets.map(({ conversion: { input } }): [number, number] => [input.x, input.y]);
  const hazard = activates ? hazardOfTargets(step, seen?.tree, step.targets) : null;
  const watched = services.hasWindow();
  // The result repeats the targets, so a bare tap that nobody watches is not held up for this.
  if (watched || seen) step.logTargets();

  const previewed = watched && context.actor !== 'person' && (sight.inRun || context.surface === 'mcp');
  let waited: boolean;
  let left = points;
  try {
    if (watched) {
      const bounds = step.targets[0]?.node?.bounds ?? null;
      desk.show({
        stepId,
        serial: phone.serial,
        displayId: phone.displayId,
        points,
        bounds,
        caption: step.caption,
      });
    }
    waited = await step.clear(hazard);
    if (previewed && !waited) {
      await sleep(services.settings.get(controlSettings).previewMs, undefined, { signal: context.signal });
      waited = await step.hold();
    }
    left = desk.pointsOf(stepId) ?? points;
  } finally {
    desk.hide(stepId);
  }

  // What this step read itself a moment ago is not read again.
  const isOld = (seen?.tree ? seen.tree.capturedAt : (seen?.at ?? 0)) < step.startedAt;
  const byModel = (context.step?.modelCallIds ?? []).length > 0;
  const stale = seen !== null && isOld && !isCurrent(phone, seen) && (byModel || !isJustRead(phone, seen));
  if (!waited && !stale) return;
  const now = await sight.look({
    tree: Boolean(seen?.tree),
    picture: Boolean(seen?.picture),
    afresh: waited,
  });
  step.targets = await Promise.all(
    step.targets.map(async (target, index) => {
      const point = left[index];
      if (point === points[index]) return seen ? confirmTarget(target, seen, now, waited) : target;
      return { ...aimAtPoint({ point }, now.geometry, now).target, by: 'operator' as const };
    }),
  );
  if (!seen && step.geometry) requireSameGeometry(step.geometry, now.geometry);
  if (activates && !hazard && hazardOfTargets(step, now.tree, step.targets) && gateLooks(step, () => true)) {
    throw new TapscopeError('target-changed', 'The target has become a guarded one, so nothing was sent.');
  }
  step.geometry = now.geometry;
  step.before = now;
  step.logTargets();
}

export async function aim(step: Step, targets: Target[], activates = true): Promise<ResolvedTarget[]> {
  await resolveTargets(step, targets, activates);
  await clearTargets(step, activates);
  return step.targets;
}
