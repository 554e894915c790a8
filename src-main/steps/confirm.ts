/** Just before sending: is what the step aims at still there? */
import { setTimeout as sleep } from 'node:timers/promises';
import { ANSWER_MS } from '@main/device/screen/pace';
import { comparePictures, treesDiffer } from '@main/device/screen-changes';
import { monotonicNow } from '@shared/clock';
import { around } from '@shared/geometry/bounds';
import { sameSize } from '@shared/geometry/sizes';
import type { Bounds, DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import type { Evidence, ResolvedTarget } from '@shared/steps';
import { sameElement } from '@shared/tree/identity';
import type { UiTree } from '@shared/tree/model';
import { focusedNode, labelOf } from '@shared/tree/nodes';
import { lacksPageOf } from '@shared/tree/web/pages';
import { phrase } from '@shared/wording';
import { hazardOfTouch, type Approval } from './approve';
import { targetChanged, type Step } from './step';
import { aimAtNode, aimAtPoint, nodeUnder } from './targets';

const maxLooks = 5;
/** When more of the screen than this has changed, it is another screen and no animation. */
const animationShare = 0.25;
const picturesOfMotion = 2;
const betweenPicturesMs = 250;

export function requireSameGeometry(before: DisplayGeometry, now: DisplayGeometry): void {
  if (before.epoch !== now.epoch || !sameSize(before.input, now.input))
    throw targetChanged('The screen turned or changed size after the step was planned');
}

function readable({ tree }: Observation): UiTree | null {
  return tree && tree.status !== 'failed' ? tree : null;
}

/** Motion excuses only its own place: one that still differs from each picture to the next, as a game's does. */
async function keepsMoving(
  step: Step,
  place: Bounds,
  before: Observation,
  now: Observation,
): Promise<boolean> {
  const { phone, context } = step;
  let last = now.picture;
  for (let pictures = 0; pictures < picturesOfMotion; pictures++) {
    if (!phone.screen.animatedSince(before.at)) return false;
    await sleep(betweenPicturesMs, undefined, { signal: context.signal });
    const next = await phone.capture({ mime: 'image/jpeg', uncovered: true, signal: context.signal });
    if (!(await comparePictures(last, next, now.geometry))?.touches(place)) return false;
    last = next;
  }
  return true;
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

  requireSameGeometry(before.geometry, now.geometry);
  const under = later && nodeUnder(later, conversion.input);
  if (earlier && later && (under !== (node && sameElement(earlier, node, later)) || (node && !under))) {
    throw targetChanged(
      phrase`${under ?? 'Nothing'} is now at ${conversion} in place of ${node ?? 'what was there'}`,
    );
  }
  if (!(earlier && under && labelOf(under))) {
    const place = around(conversion.input, now.geometry.input);
    const difference = await comparePictures(before.picture, now.picture, now.geometry, later);
    if (difference?.touches(place)) {
      const isOtherScreen = difference.share > animationShare && under;
      if (isOtherScreen || !(await keepsMoving(step, place, before, now)))
        throw targetChanged(phrase`The picture around ${conversion} has changed`);
      const warning = 'The picture around the point is moving, so what lies there could not be confirmed.';
      if (!step.warnings.includes(warning)) step.warnings.push(warning);
    }
  }
  return { ...target, node: later ? under : node, observationId: now.id };
}

/** An element is followed to wherever it has moved. */
function followNode(target: ResolvedTarget, before: Observation, now: Observation): ResolvedTarget {
  const { node } = target;
  const [earlier, later] = [readable(before), readable(now)];
  const name = node ?? 'the target';
  if (!node || !earlier || !later)
    throw targetChanged(phrase`The tree could not be read again to confirm ${name}`);
  const same = sameElement(earlier, node, later);
  if (!same && lacksPageOf(node, later))
    throw targetChanged(phrase`The web page does not answer to confirm ${name}`);
  if (!same) throw targetChanged(phrase`${name} is no longer on the screen`);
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
  const keepsPicture = !now.picture && treesDiffer(earlier, later) === false;
  step.before = keepsPicture ? { ...now, picture: before.picture } : now;
  step.geometry = now.geometry;
  const place = ({ conversion: { input } }: ResolvedTarget): string => `${input.x},${input.y}`;
  return targets.map(place).join() !== step.targets.map(place).join();
}

function placesOf({ targets, aimsAtFocus }: Step, { tree, geometry }: Observation): Bounds[] {
  const focused = aimsAtFocus && tree && focusedNode(tree);
  const areas = targets.map(
    ({ node, conversion }) => node?.bounds ?? around(conversion.input, geometry.input),
  );
  return [...areas, ...(focused ? [focused.bounds] : [])];
}

/** Looks, and follows the targets, until the screen has evidence that they are in place. Null where it can have none. */
async function holdTargets(step: Step, planned: Observation): Promise<Evidence | null> {
  const { since, context, phone } = step;
  const askedAt = monotonicNow();
  let [seen, readings] = [planned, 0];
  for (let looks = 0; ;) {
    step.confirmedAt = monotonicNow();
    const touches = placesOf(step, seen);
    const next = await phone.screen.confirm(seen, { touches, since, askedAt, readings }, context.signal);
    if (typeof next === 'string') return next;
    if (looks === maxLooks) throw targetChanged('The target keeps moving');
    const tree = readable(seen) !== null;
    // Without a tree or a picture to compare, there is only the point itself to go by.
    if (!tree && !seen.picture) return null;
    const isUnnamed = step.targets.some(({ by, node }) => by !== 'tree' && !(node && labelOf(node)));
    const picture = !tree || (isUnnamed && seen.picture !== null);
    let now = await step.look({ ...next, tree, picture, since: tree ? since : monotonicNow() });
    // An element that only its page can vouch for is waited for as a missing one is.
    const focused = step.aimsAtFocus && seen.tree ? focusedNode(seen.tree) : null;
    const aimed = [focused, ...step.targets.map(({ node }) => node)];
    const earlier = seen.tree;
    const hasPages = ({ tree: later }: Observation): boolean =>
      aimed.every(
        (node) =>
          !(node && earlier && later && lacksPageOf(node, later)) || sameElement(earlier, node, later),
      );
    if (!hasPages(now))
      now = await phone.screen.waitFor(hasPages, step.lookOptions({ picture, fresh: true }));
    if (next.fresh) readings++;
    // Until the last input's answer is due, a still target is looked at again and again.
    if (monotonicNow() - askedAt > ANSWER_MS) looks++;
    await step.illustrateBefore(await followTargets(step, now));
    if (!tree) return now.picture?.blank ? null : 'picture';
    seen = step.before ?? now;
  }
}

/** A marker that the operator has dragged is touched where they left it. */
function takeMoves(step: Step, moved: Approval['moved']): void {
  const { geometry, phone } = step;
  step.targets = step.targets.map((target, index) => {
    const point = moved[index];
    if (!point || !geometry) return target;
    return { ...aimAtPoint({ point }, geometry, phone.screen.latest).target, by: 'operator' };
  });
}

export async function confirm(step: Step, { hazard, moved }: Approval): Promise<void> {
  const planned = step.before;
  const marker = (): Array<[number, number]> => step.engine.control.operator.pointsOf(step.log.id) ?? [];
  const approved = marker();
  takeMoves(step, moved);
  // A bare point that nothing was read for names no element, so there is none to confirm.
  const wasLookedAt = planned?.tree || step.options.observation;
  if (!planned || !wasLookedAt || (step.targets.length === 0 && !step.aimsAtFocus)) return;
  step.confirmedBy = await holdTargets(step, planned);
  takeMoves(
    step,
    marker().map((point, index) => (point === approved[index] ? null : point)),
  );
  if (!hazard && step.gateReadsTree && hazardOfTouch(step))
    throw targetChanged('The target has become a guarded one');
  if (step.before !== planned || moved.some(Boolean)) step.log.targets(step.targets, step.before);
  step.options.onConfirmed?.(step.before ?? planned);
}
