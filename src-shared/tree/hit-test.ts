import type { Bounds, DisplayGeometry, Point } from '../geometry/spaces';
import type { UiNode } from './model';
import {
  ancestorsOf,
  captionOf,
  descendantsOf,
  isInside,
  isShown,
  labelOf,
  takesTaps,
  type Nodes,
} from './nodes';
import { hasCentreOnly } from './parse-layout';
import { area, around, centre, contains, clip, overlaps, sameBounds } from './rectangles';

export type Screen = Pick<DisplayGeometry, 'input' | 'systemAreas'>;

export type Reach =
  | { state: 'free'; point: Point<'input'>; moved: boolean; through: UiNode | null }
  | { state: 'covered'; by: UiNode | 'keyboard' }
  | { state: 'hidden' };

/** Keeps the search for a free part linear in the number of covers. */
const PARTS_KEPT = 24;

/** Every node at a point, the one that a person most likely means first: the smallest, then the innermost. */
export function nodesAt(tree: Nodes, at: Point<'input'>): UiNode[] {
  const matters = (node: UiNode): number => Number(takesTaps(node) || labelOf(node) !== '');
  return tree.nodes
    .filter((node) => contains(node.bounds, at))
    .sort((a, b) => area(a.bounds) - area(b.bounds) || matters(b) - matters(a) || b.index - a.index);
}

/** The topmost node at a point that takes taps: the one that a tap there goes to. */
export function tapReceiverAt(tree: Nodes, at: Point<'input'>): UiNode | null {
  return tree.nodes
    .filter((node) => contains(node.bounds, at) && isShown(node) && takesTaps(node))
    .reduce<UiNode | null>(
      (top, node) => (!top || isInside(tree, node, top) || liesOver(tree, node, top) ? node : top),
      null,
    );
}

/** The part of the node that the screen and the lists around it show. */
export function visibleBounds(tree: Nodes, node: UiNode, screen: Screen | null): Bounds {
  if (!isShown(node)) return [0, 0, 0, 0];
  const { width, height } = screen?.input ?? { width: Infinity, height: Infinity };
  return ancestorsOf(tree, node)
    .filter((ancestor) => ancestor.scrollable && area(ancestor.bounds) > 0)
    .reduce((shown, list) => clip(shown, list.bounds), clip(node.bounds, [0, 0, width, height]));
}

/** Where to tap the node: inside its own bounds, on the screen, and under no other control or the keyboard. */
export function reach(tree: Nodes, node: UiNode, screen: Screen | null): Reach {
  const visible = visibleBounds(tree, node, screen);
  if (area(visible) === 0) return { state: 'hidden' };
  const areas = screen?.systemAreas ?? [];
  const keyboard = areas.filter(({ kind }) => kind === 'keyboard').map(({ bounds }) => bounds);
  // A source that lists every window includes the keyboard's own keys.
  const covering = /inputmethod|keyboard/.test(node.package) ? [] : keyboard;
  if (!freePoint(visible, covering)) return { state: 'covered', by: 'keyboard' };

  const over = tree.nodes.filter(
    (other) =>
      overlaps(other.bounds, visible) &&
      takesTaps(other) &&
      isShown(other) &&
      !hasCentreOnly(other) &&
      liesOver(tree, other, node),
  );
  const through = over.findLast((other) => isTouchAreaOf(tree, other, node)) ?? null;
  const covers = over.filter((other) => other !== through);
  const hard = [...covering, ...covers.map(({ bounds }) => bounds)];
  // A switch inside a row, or a system bar, is avoided where there is room.
  const soft = [
    ...descendantsOf(tree, node).filter(takesTaps),
    ...areas.filter(({ kind }) => kind === 'status-bar' || kind === 'navigation-bar'),
  ].map(({ bounds }) => bounds);

  const point = freePoint(visible, [...hard, ...soft]) ?? freePoint(visible, hard);
  if (!point) {
    const hidden = (other: UiNode): number => area(clip(other.bounds, visible));
    return { state: 'covered', by: covers.toSorted((a, b) => hidden(b) - hidden(a))[0] ?? 'keyboard' };
  }
  const middle = centre(node.bounds);
  return { state: 'free', point, moved: point.x !== middle.x || point.y !== middle.y, through };
}

/** Later branches are drawn over earlier ones, unless the source gives a drawing order. */
function liesOver(tree: Nodes, upper: UiNode, lower: UiNode): boolean {
  if (upper === lower || isInside(tree, upper, lower) || isInside(tree, lower, upper)) return false;
  const branch = (from: UiNode, other: UiNode): UiNode =>
    ancestorsOf(tree, from).findLast((ancestor) => !isInside(tree, other, ancestor)) ?? from;
  const [above, below] = [branch(upper, lower), branch(lower, upper)];
  const [aboveOrder, belowOrder] = [
    Number(above.extra['drawing-order']),
    Number(below.extra['drawing-order']),
  ];
  if (aboveOrder > 0 && belowOrder > 0 && aboveOrder !== belowOrder) return aboveOrder > belowOrder;
  return above.index > below.index;
}

/** Apps often lay a bare clickable view over a label, as its sibling. That is the label's control, not a cover. */
function isTouchAreaOf(tree: Nodes, control: UiNode, label: UiNode): boolean {
  const height = ({ bounds }: UiNode): number => bounds[3] - bounds[1];
  return (
    (!takesTaps(label) || sameBounds(control.bounds, label.bounds)) &&
    contains(control.bounds, centre(label.bounds)) &&
    area(clip(control.bounds, label.bounds)) * 2 > area(label.bounds) &&
    height(control) <= height(label) * 6 &&
    (control.parent === null || isInside(tree, label, tree.nodes[control.parent] ?? control)) &&
    ['', labelOf(label)].includes(captionOf(tree, control))
  );
}

function freePoint(whole: Bounds, holes: Bounds[]): Point<'input'> | null {
  if (!holes.some((hole) => contains(hole, centre(whole)))) return centre(whole);
  let parts = [whole];
  for (const hole of holes) {
    parts = parts
      .flatMap((part) => around(part, hole))
      .sort((a, b) => area(b) - area(a))
      .slice(0, PARTS_KEPT);
  }
  return parts[0] ? centre(parts[0]) : null;
}
