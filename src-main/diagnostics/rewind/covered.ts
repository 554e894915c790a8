/** What a tester has covered on one screen, and where it is on the others. */
import type { PastReading } from '@main/device/screen/past';
import { area, boundsSize, intersect } from '@shared/geometry/bounds';
import type { Bounds } from '@shared/geometry/spaces';
import { type Cover, isDuring, type Span, type StepMark } from '@shared/rewind';
import type { UiNode, UiTree } from '@shared/tree/model';
import { isShown, labelOf } from '@shared/tree/nodes';
import type { HeldClip } from './rewind';

/** A list is taken to have stopped this long after the finger left it. */
const flingMs = 2000;

export const isScroll = ({ action }: StepMark): boolean =>
  /^(drag|swipe|wheel|scroll|pinch|rotate)/.test(action);

/** A line of text may fill only a part of its view's width, so the height decides. */
export function hides(cover: Bounds, view: Bounds): boolean {
  const common = intersect(cover, view);
  return (
    !!common && 2 * boundsSize(common).height >= Math.min(boundsSize(cover).height, boundsSize(view).height)
  );
}

const nameOf = (node: UiNode): string => labelOf(node) || `${node.class} ${node.id}`;

/**
 * `find` gives the places of the covered elements in a tree. A cover on what no tree names cannot be followed, so it
 * is `lost` beyond the nearest scroll or rotation.
 */
export function followCover(
  { bounds, at }: Cover,
  { clip, present }: HeldClip,
  readings: Array<PastReading<StepMark>>,
): { find(this: void, tree: UiTree): Bounds[]; isNamed: boolean; lost: Span[] } {
  const tree =
    at === present?.at ? present.after : readings.find(({ still }) => still && isDuring(still, at))?.tree;
  const isCovered = (node: UiNode): boolean =>
    labelOf(node)
      ? hides(bounds, node.bounds)
      : tree?.nodes[node.index + 1]?.parent !== node.index &&
        2 * area(intersect(bounds, node.bounds) ?? [0, 0, 0, 0]) > area(node.bounds);
  const names = new Set(tree?.nodes.filter(isCovered).map(nameOf));
  const find = ({ nodes }: UiTree): Bounds[] =>
    nodes.filter((node) => isShown(node) && names.has(nameOf(node))).map((node) => node.bounds);
  if (names.size > 0) return { find, isNamed: true, lost: [] };
  const turns = clip.geometries.filter(
    ({ geometry }, index) => geometry.epoch !== (clip.geometries[index - 1]?.geometry ?? geometry).epoch,
  );
  const moves = [...clip.marks.filter((mark) => mark.kind === 'step').filter(isScroll), ...turns].map(
    (move) => ({
      from: move.at,
      to: move.at + ('durationMs' in move ? move.durationMs : 0) + flingMs,
    }),
  );
  const lost = moves.map(({ from, to }) =>
    from < at ? { from: 0, to: Math.min(to, at) } : { from, to: Infinity },
  );
  return { find, isNamed: false, lost };
}
