/** What the trees say of a variant's layout. Android leaves out what is off the screen, and clips the rest. */
import type { Subject } from '../accessibility/subject';
import { area, boundsSize, clip } from '../geometry/bounds';
import type { Bounds } from '../geometry/spaces';
import { describeBlocker, sight } from '../tree/hit-test';
import type { UiNode } from '../tree/model';
import { ancestorsOf, isInside } from '../tree/nodes';
import { placementOf } from '../tree/placement';
import { rootOf } from '../tree/windows';
import type { Mark } from './model';
import type { Pairing } from './pairing';

export interface PairedScreens extends Pairing {
  first: Subject;
  variant: Subject;
  /** How many of the variant's pixels one of the first screen's is. */
  scale: number;
}

/** `message` follows the element's name. */
export type Fault = Pick<Mark, 'kind' | 'message'>;

/** Boxes hold padding, so less than this of the smaller one is no overlap that shows. */
const OVERLAP_SHARE = 0.15;
/** An element at an edge has lost a part when less than this of it is left. */
const WHOLE_SHARE = 0.85;

/** The part of the screen that the node's window has, less the navigation bar. */
function frameOf({ tree, geometry }: Subject, node: UiNode): Bounds {
  const [left, top, right, bottom] = rootOf(tree, node).bounds;
  const bar = geometry?.systemAreas?.find(
    ({ kind, bounds }) => kind === 'navigation-bar' && bounds[1] > top && bounds[0] <= left,
  );
  return [left, top, right, Math.min(bottom, bar?.bounds[1] ?? bottom)];
}

/** Null when a list has scrolled it out of view, which is no fault. */
export function whyMissing(
  { first, variant, elements, partners, scale }: PairedScreens,
  node: UiNode,
): Fault | null {
  const paired = elements.filter((each) => partners.has(each) && !isInside(first.tree, node, each));
  // A ScrollView says that it scrolls only once its content is too long for it.
  const list = ancestorsOf(first.tree, node).find((outer) =>
    variant.tree.nodes.some(
      (each) => (each.scrollable || each.page) && each.class === outer.class && each.id === outer.id,
    ),
  );
  const gone: Fault = { kind: 'gone', message: 'is not there.' };
  if (list) {
    const inView = paired.filter((each) => {
      const partner = partners.get(each);
      return partner && isInside(first.tree, each, list) && variant.shows(partner);
    });
    const isBetween =
      inView.some(({ bounds }) => bounds[3] <= node.bounds[1]) &&
      inView.some(({ bounds }) => bounds[1] >= node.bounds[3]);
    return isBetween ? gone : null;
  }
  const isPushedOut = ([start, end]: readonly [0, 2] | readonly [1, 3]): boolean => {
    const before = paired.findLast(
      ({ index, bounds }) => index < node.index && bounds[end] <= node.bounds[start],
    );
    const moved = before && partners.get(before);
    if (!moved) return false;
    const expectedEnd = moved.bounds[end] + (node.bounds[end] - before.bounds[end]) * scale;
    return expectedEnd > frameOf(variant, moved)[end] + 1;
  };
  return isPushedOut([1, 3]) || isPushedOut([0, 2])
    ? { kind: 'off-screen', message: 'has no room left, and no list scrolls to it.' }
    : gone;
}

/** For an element that the variant's tree holds. Null when it shows, or can be brought out. */
export function whyUnseen({ variant }: PairedScreens, node: UiNode): Fault | null {
  const seen = sight(variant.tree, node, variant.geometry);
  if (seen.state === 'shown' || placementOf(variant.tree, node).list) return null;
  if (seen.state === 'hidden') return { kind: 'off-screen', message: 'lies outside the screen.' };
  if (seen.by === 'keyboard') return null;
  const kind = typeof seen.by === 'string' ? 'off-screen' : 'overlapped';
  return { kind, message: `is under ${describeBlocker(seen.by)}.` };
}

function overlapShare(screen: Subject, a: UiNode, b: UiNode): number {
  const [one, other] = [screen.visible(a), screen.visible(b)];
  return area(clip(one, other)) / Math.max(1, Math.min(area(one), area(other)));
}

/** An earlier element of the first screen that this one was clear of, and now lies on. */
export function newlyOverlapped(
  { first, variant, elements, partners }: PairedScreens,
  was: UiNode,
  node: UiNode,
): UiNode | undefined {
  const own = placementOf(variant.tree, node);
  return elements.find((each) => {
    const other = each.index < was.index && partners.get(each);
    if (!other || overlapShare(variant, node, other) < OVERLAP_SHARE) return false;
    const placed = placementOf(variant.tree, other);
    return (
      // A list passes under floating buttons and bars by design.
      placed.list === own.list &&
      placed.root === own.root &&
      !isInside(variant.tree, node, other) &&
      !isInside(variant.tree, other, node) &&
      overlapShare(first, was, each) < OVERLAP_SHARE / 3
    );
  });
}

export function whyClipped(
  { first, variant, scale }: PairedScreens,
  was: UiNode,
  node: UiNode,
): Fault | null {
  if (placementOf(variant.tree, node).list) return null;
  const [before, now] = [frameOf(first, was), frameOf(variant, node)];
  const isAtSide = ({ bounds }: UiNode, frame: Bounds): boolean =>
    bounds[0] <= frame[0] || bounds[2] >= frame[2];
  const spans = node.bounds[0] === now[0] && node.bounds[2] === now[2];
  if (isAtSide(node, now) && !spans && !isAtSide(was, before))
    return { kind: 'cut', message: 'runs into the side of the screen.' };
  const left = clip(node.bounds, now);
  const isShorter = boundsSize(left).height < boundsSize(was.bounds).height * scale * WHOLE_SHARE;
  return isShorter && node.bounds[3] >= now[3] && was.bounds[3] < before[3]
    ? { kind: 'cut', message: 'runs off the bottom of the screen.' }
    : null;
}
