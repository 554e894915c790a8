/** Just before sending: is what the step aims at still there? */
import { comparePictures, rowOf } from '@main/device/screen-changes';
import { monotonicNow } from '@shared/clock';
import { around } from '@shared/geometry/bounds';
import { sameSize } from '@shared/geometry/sizes';
import type { Bounds, DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import type { ResolvedTarget } from '@shared/steps';
import { sameElement } from '@shared/tree/identity';
import type { UiTree } from '@shared/tree/model';
import { describeNode, focusedNode, labelOf } from '@shared/tree/nodes';
import { hazardOfTouch, type Approval } from './approve';
import { targetChanged, type Step } from './step';
import { aimAtNode, aimAtPoint, nodeUnder } from './targets';

const maxLooks = 4;
/** When more of the screen than this has changed, it is another screen and no animation. */
const animationShare = 0.25;

export function requireSameGeometry(before: DisplayGeometry, now: DisplayGeometry): void {
  if (before.epoch !== now.epoch || !sameSize(before.input, now.input))
    throw targetChanged('The screen turned or changed size after the step was planned');
}

function readable({ tree }: Observation): UiTree | null {
  return tree && tree.status !== 'failed' ? tree : null;
}

/** A point must still lie on what it lay on: by the trees where they name that, and else by the picture. */
export async function followPoint(
  step: Step,
  target: ResolvedTarget,
  before: Observation,
  now: Observation,
): Promise<ResolvedTarget> {
  const { node, conversion } = target;
  const [earlier, later] = [readable(before), readable(now)];
  const there = `${conversion.input.x},${conversion.input.y}`;
  requireSameGeometry(before.geometry, now.geometry);
  const under = later && nodeUnder(later, conversion);
  if (earlier && later && (under !== (node && sameElement(earlier, node, later)) || (node && !under))) {
    const was = node ? describeNode(node) : 'what was there';
    throw targetChanged(`${under ? describeNode(under) : 'Nothing'} is now at ${there} in place of ${was}`);
  }
  if (!(earlier && under && labelOf(under))) {
    const difference = await comparePictures(before.picture, now.picture, now.geometry);
    if (difference?.touches(around(conversion.input, now.geometry.input))) {
      if (!step.phone.screen.animatedSince(before.at) || (difference.share > animationShare && under))
        throw targetChanged(`The picture around ${there} has changed`);
      step.warnings.push(`The picture around ${there} is moving, so what lies there could not be confirmed.`);
    }
  }
  return { ...target, node: later ? under : node, observationId: now.id };
}

/** An element is followed to wherever it has moved. */
function followNode(target: ResolvedTarget, before: Observation, now: Observation): ResolvedTarget {
  const { node } = target;
  const [earlier, later] = [readable(before), readable(now)];
  const name = node ? describeNode(node) : 'the target';
  if (!node || !earlier || !later) throw targetChanged(`The tree could not be read again to confirm ${name}`);
  const same = sameElement(earlier, node, later);
  if (!same) throw targetChanged(`${name} is no longer on the screen`);
  return aimAtNode(same, later, now, target).target;
}

/** Carries the step over to a newer look, or throws. Resolves to whether any of its points had to move. */
async function followTargets(step: Step, now: Observation): Promise<boolean> {
  const { before, targets } = step;
  if (!before) return false;
  const [earlier, later] = [readable(before), readable(now)];
  const focused = earlier && focusedNode(earlier);
  if (
    step.aimsAtFocus &&
    earlier &&
    later &&
    focusedNode(later) !== (focused && sameElement(earlier, focused, later))
  )
    throw targetChanged('The focus has moved');
  step.targets = await Promise.all(
    targets.map(async (target) => {
      if (target.by === 'operator') return target;
      return target.by === 'tree' ? followNode(target, before, now) : followPoint(step, target, before, now);
    }),
  );
  step.before = now;
  step.geometry = now.geometry;
  const place = ({ conversion: { input } }: ResolvedTarget): string => `${input.x},${input.y}`;
  return targets.map(place).join() !== step.targets.map(place).join();
}

function areasOf({ targets, aimsAtFocus }: Step, { tree, geometry }: Observation): Bounds[] {
  const focused = aimsAtFocus && tree && focusedNode(tree);
  const areas = targets.map(
    ({ node, conversion }) => node?.bounds ?? around(conversion.input, geometry.input),
  );
  return [...areas, ...(focused ? [focused.bounds] : [])].map((area) => rowOf(area, geometry));
}

/** By the video's silence where that suffices, else by a picture, else by a new tree in which the target is followed. */
async function holdTargets(step: Step, planned: Observation): Promise<void> {
  const { screen } = step.phone;
  let seen = planned;
  for (let looks = 0; ; looks++) {
    step.confirmedAt = monotonicNow();
    const holds = await screen.holds(seen, areasOf(step, seen), step.since, step.context.signal);
    if (holds) return;
    if (looks === maxLooks) throw targetChanged('The target keeps moving');
    // Without a tree or a picture to compare, there is only the point itself to go by.
    const tree = readable(seen) !== null;
    if (!tree && !seen.picture) return;
    const askedAt = monotonicNow();
    const since = holds === null ? askedAt : step.since;
    seen = await step.look({
      tree,
      picture: (seen.picture !== null && step.targets.some(({ by }) => by !== 'tree')) || 'optional',
      fresh: holds === null,
      since,
    });
    const moved = await followTargets(step, seen);
    if (!seen.tree || !tree) return;
    // Two readings that agree are evidence too, unless the video has seen a change during the second.
    const { capturedAt } = seen.tree;
    const agree = !moved && capturedAt >= askedAt && (holds === null || looks > 0);
    if (agree && (screen.changedSince(capturedAt) !== true || screen.animatedSince(capturedAt) || looks > 1))
      return;
  }
}

export async function confirm(step: Step, { hazard, moved }: Approval): Promise<void> {
  const planned = step.before;
  const aim = (point: [number, number], geometry: DisplayGeometry): ResolvedTarget => ({
    ...aimAtPoint({ point }, geometry, step.phone.screen.latest).target,
    by: 'operator',
  });
  step.targets = step.targets.map((target, index) => {
    const point = moved[index];
    return point && step.geometry ? aim(point, step.geometry) : target;
  });
  // A bare point that nothing was read for names no element, so there is none to confirm.
  const wasLookedAt = planned?.tree || step.options.observation;
  if (!planned || !wasLookedAt || (step.targets.length === 0 && !step.aimsAtFocus)) return;
  await holdTargets(step, planned);
  if (!hazard && step.gateReadsTree && hazardOfTouch(step))
    throw targetChanged('The target has become a guarded one');
  if (step.before !== planned || moved.some(Boolean)) step.log.targets(step.targets, step.before);
  step.options.onConfirmed?.(step.before ?? planned);
}
