/** Where a search that nobody asked for may put its finger down. */
import type { Direction } from '@shared/commands/actions';
import { area, boundsSize, centre, contains, intersect, pointWithin } from '@shared/geometry/bounds';
import { opposite, strokeThrough, type Stroke } from '@shared/geometry/gestures';
import { point, type Bounds, type Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { tapReceiverAt } from '@shared/tree/hit-test';
import type { UiNode } from '@shared/tree/model';
import { isShown, labelOf, subtreeEnd } from '@shared/tree/nodes';
import { listAt, scrollArea } from './scrolling';

/** A stroke changes what these hold. */
const adjustable = /Seek|Slider|Rating|Picker/;
/** A custom view and the nodes of Compose and Flutter are all `android.view.View`. */
const surface = /\.View$|Surface|Texture|Canvas|Draw(?!er)|Signature/;
/** With fewer alike, a label may be the hint on a signature pad. */
const minRows = 3;
const maxCandidates = 200;

/**
 * A stroke that can only scroll, or null when the tree shows none. It never begins on a slider or on what may be a
 * canvas. Where no list is marked scrollable, it begins on one of several labels that stand below one another as
 * rows do, and leaves the control that it began on, which would else take it for a tap.
 */
export function searchStroke(
  { tree, geometry }: Pick<Observation, 'tree' | 'geometry'>,
  direction: Direction,
  share: number,
  aside = false,
): Stroke | null {
  if (!tree) return null;
  const { input: screen } = geometry;
  const list = scrollArea(direction, tree, geometry);
  const marked = listAt(direction, tree, geometry);
  const lane = pointWithin(list, [aside ? 0.2 : 0.5, 0.5]);
  const usual = strokeThrough(lane, opposite[direction], share, list, screen);
  const shown = tree.nodes.filter(isShown);

  const isBackdrop = (bounds: Bounds): boolean =>
    marked !== undefined && area(intersect(bounds, marked) ?? [0, 0, 0, 0]) === area(marked);
  const mayBeCanvas = (node: UiNode): boolean =>
    surface.test(node.class) &&
    subtreeEnd(tree, node) === node.index + 1 &&
    node.text === '' &&
    boundsSize(node.bounds).height * 8 > screen.height &&
    !isBackdrop(node.bounds);
  const hazards = shown.filter((node) => adjustable.test(node.class) || mayBeCanvas(node));
  const isHarmless = ([from, to]: Stroke): boolean => {
    const control = marked ? null : tapReceiverAt(tree, from);
    return (
      !hazards.some(({ bounds }) => contains(bounds, from)) && !(control && contains(control.bounds, to))
    );
  };
  // Where the tree has nothing, there may be a canvas that it leaves out.
  const isOnRow = shown.some(
    (node) =>
      contains(node.bounds, usual[0]) &&
      !isBackdrop(node.bounds) &&
      (subtreeEnd(tree, node) === node.index + 1 || boundsSize(node.bounds).height * 8 <= screen.height),
  );
  if (marked && isOnRow && isHarmless(usual)) return usual;

  const labels = shown.filter((node) => labelOf(node) !== '' && contains(list, centre(node.bounds)));
  const column = ({ class: name, bounds }: UiNode): string => `${name} ${bounds[0]}`;
  const tops = new Map<string, Set<number>>();
  for (const node of labels)
    tops.set(column(node), (tops.get(column(node)) ?? new Set<number>()).add(node.bounds[1]));
  // The longest stroke keeps clear of the system's gestures at both ends.
  const [first, last] = strokeThrough(lane, opposite[direction], 1, list, screen);
  const [length, sign] = [Math.abs(usual[1].y - usual[0].y), Math.sign(last.y - first.y)];
  const room = ({ y }: Point<'input'>): number => (last.y - y) * sign;
  const best = aside ? lane.y : usual[0].y;
  return (
    labels
      .filter((node) => marked ?? (tops.get(column(node))?.size ?? 0) >= minRows)
      .map(({ bounds }) => centre(bounds))
      .filter((from) => room(from) <= room(first) && room(from) * 4 >= room(first))
      .sort((a, b) => Math.abs(a.y - best) - Math.abs(b.y - best))
      .slice(0, maxCandidates)
      .map((from): Stroke => [from, point('input', from.x, from.y + sign * Math.min(length, room(from)))])
      .find(isHarmless) ?? null
  );
}
