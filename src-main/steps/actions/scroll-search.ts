/** The one search through a list, for `scroll-until`, Maestro's `scrollUntilVisible` and a flow's own scrolling. */
import { isComplete, screensDiffer, treesDiffer } from '@main/device/screen-changes';
import { monotonicNow } from '@shared/clock';
import { soughtBy, type Direction, type scrollUntil as spec } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import { centre, pointWithin, wholeScreen } from '@shared/geometry/bounds';
import { opposite, type Stroke } from '@shared/geometry/gestures';
import type { Bounds, DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { sight } from '@shared/tree/hit-test';
import { shareOnScreen } from '@shared/tree/maestro-selector';
import { findNode, matchError, toastIn } from '@shared/tree/match';
import type { UiNode } from '@shared/tree/model';
import { nearestLabels, shownLabels } from '@shared/tree/nearest-labels';
import { nameNode } from '@shared/tree/nodes';
import { describeSelector, type Selector } from '@shared/tree/selector';
import { hasUnansweredPage } from '@shared/tree/web/pages';
import type { ActionOf } from '../perform';
import type { Step } from '../step';
import { scrollArea, scrollOnce, targetOf } from './scrolling';
import { searchStroke } from './search-stroke';
import { isVertical, towardsEdge } from './touch';

export const searchShare = 0.7;
/** For a stroke that flings, begins elsewhere, or only has to bring in what is already in sight. */
const shortShare = 0.4;
/** As many as Maestro spends on centring. */
const maxNudges = 5;

export type Sight =
  /** What is `blocked` shows, and another control would take the touch. */
  | { state: 'clear' | 'blocked' | 'covered'; node: UiNode }
  /** A sliver on the edge of a list is missing too. */
  | { state: 'missing' }
  /** No scrolling would help. */
  | { state: 'unknown'; error: TapscopeError };

export function sightOf(selector: Selector, { tree, geometry }: Observation): Sight {
  if (!tree) return { state: 'missing' };
  const found = findNode(tree, selector, geometry);
  if (found.outcome === 'match') return { state: 'clear', node: found.node };
  const [node] = found.candidates;
  if (node && (found.code === 'ambiguous' || toastIn(found))) return { state: 'clear', node };
  if (node && found.code === 'covered')
    return { state: sight(tree, node, geometry).state === 'shown' ? 'blocked' : 'covered', node };
  return found.code === 'not-found' || found.code === 'off-screen'
    ? { state: 'missing' }
    : { state: 'unknown', error: matchError(found) };
}

/** Whether the element has come to within a fifth of the screen of its middle, or has passed that. */
function isCentred({ bounds }: UiNode, direction: Direction, { input }: DisplayGeometry): boolean {
  const share = direction === 'down' || direction === 'right' ? 0.7 : 0.3;
  const [at, limit] = [centre(bounds), pointWithin(wholeScreen(input), [share, share])];
  return { down: at.y < limit.y, up: at.y > limit.y, right: at.x < limit.x, left: at.x > limit.x }[direction];
}

/** The scroll that brings the element towards the middle of the list. */
function towards({ bounds }: UiNode, list: Bounds, direction: Direction): Direction {
  const [at, middle] = [centre(bounds), centre(list)];
  if (isVertical(direction)) return at.y < middle.y ? 'up' : 'down';
  return at.x < middle.x ? 'left' : 'right';
}

/** Maestro's, from the middle of the screen. */
function fromMiddle(direction: Direction, { input }: DisplayGeometry): Stroke {
  const middle = centre(wholeScreen(input));
  return [middle, towardsEdge(middle, opposite[direction], input)];
}

/** Looks after a stroke. Resolves to whether the list moved. A busy app has its full time for the last stroke. */
async function hasMoved(step: Step, seeks: boolean, seen: Observation, isLast: boolean): Promise<boolean> {
  await step.settle();
  const now = (step.after = await step.look({
    tree: seeks || 'optional',
    picture: !seeks,
    provesAbsence: isLast,
  }));
  const moved =
    isComplete(now.tree) && seeks ? treesDiffer(seen.tree, now.tree) : await screensDiffer(seen, now);
  if (moved !== null || seeks) return moved !== false;
  throw new TapscopeError('check-unknown', 'Neither the picture nor the tree shows whether the list moves.');
}

export const scrollUntil: ActionOf<typeof spec> = {
  perform: async (args, step) => {
    const { direction, maxScrolls, timeoutMs, flingMs } = args;
    const selector = soughtBy(args);
    const deadline = monotonicNow() + (timeoutMs ?? Infinity);
    const labels = new Set<string>();
    const conclude = (passed: boolean, detail: string): void => {
      const text = selector?.text ?? selector?.where?.maestro?.text;
      const found = !passed && text ? nearestLabels(labels, text) : undefined;
      const description = selector
        ? `${describeSelector(selector)} is on the screen`
        : 'the list is at its end';
      // A search on behalf of a later step leaves the verdict to that step.
      if (step.options.search) step.value = found;
      else step.checks.push({ description, passed, detail, own: !args.asserts, found });
    };
    let seen = await step.look({ tree: selector ? true : 'optional', picture: !selector });
    // Something may lie where a stroke begins, so the list has ended only when one elsewhere moves nothing either.
    let [deadStrokes, aside, nudges] = [0, false, 0];
    for (let scrolls = 0; ; scrolls++) {
      const lacksPage = (look: Observation): boolean =>
        selector !== null && hasUnansweredPage(look.tree) && sightOf(selector, look).state === 'unknown';
      if (lacksPage(seen))
        seen = await step.phone.screen.waitFor((look) => !lacksPage(look), step.lookOptions({}));
      for (const label of shownLabels(seen.tree ?? { nodes: [] })) labels.add(label);
      const now: Sight = selector ? sightOf(selector, seen) : { state: 'missing' };
      if (now.state === 'unknown') throw now.error;
      const node = now.state === 'missing' ? null : now.node;
      const hasEnded = deadStrokes > 1;
      // One scroll is always tried: on a slow phone, one look can use up the time.
      const isSpent = scrolls >= maxScrolls || (scrolls > 0 && monotonicNow() >= deadline);
      const isPlaced =
        now.state === 'clear' &&
        (!args.centre || isCentred(now.node, direction, seen.geometry)) &&
        (!args.whole || shareOnScreen(now.node, seen.geometry) === 1);
      // A last row stays under a sticky bar, and cannot be brought to the middle.
      if (node && (isPlaced || hasEnded || isSpent || nudges++ === maxNudges))
        return conclude(true, `Found ${nameNode(node)}.`);
      if (hasEnded && (timeoutMs === undefined || step.options.search))
        return conclude(!selector, `The list does not scroll further ${direction}.`);
      if (isSpent) return conclude(false, `Gave up after ${scrolls} scrolls ${direction}.`);

      const way = node
        ? towards(node, scrollArea(direction, seen.tree, seen.geometry, targetOf(step)), direction)
        : direction;
      const share = node || aside || flingMs ? shortShare : searchShare;
      const asMaestro = flingMs && !node && !aside ? fromMiddle(way, seen.geometry) : undefined;
      const stroke = step.options.search ? searchStroke(seen, way, share, aside) : asMaestro;
      if (stroke === null) return conclude(false, 'No stroke is sure only to scroll.');
      await scrollOnce(step, way, share, seen, { aside, stroke, flingMs: node ? undefined : flingMs });
      deadStrokes = (await hasMoved(step, selector !== null, seen, deadStrokes === 1)) ? 0 : deadStrokes + 1;
      if (deadStrokes > 0) aside = !aside;
      seen = step.after ?? seen;
    }
  },
};
