import type { UiNode } from './model';
import {
  ancestorsOf,
  descendantsOf,
  isInside,
  isKind,
  isReadable,
  isShown,
  labelOf,
  takesTaps,
  type Nodes,
} from './nodes';
import { centre, contains } from '../geometry/bounds';

/** How many levels above a label its control is looked for. */
const LEVELS = 3;
/** And among how many nodes on either side of it, which keeps the work linear on a long flat page. */
export const NEIGHBOURS = 24;

/** The field or toggle that a label names: around it, inside it, on its line, or just below it. */
export function controlLabelledBy(tree: Nodes, label: UiNode, kind: 'input' | 'toggle'): UiNode | null {
  const fits = (node: UiNode): boolean => isKind(node, kind) && isShown(node);
  const ancestors = ancestorsOf(tree, label);
  const holder = ancestors.find(fits);
  if (holder) return holder;
  const [only, second] = descendantsOf(tree, label).filter(fits);
  if (only) return second ? null : only;
  if (takesTaps(label)) return null;

  const near = tree.nodes.slice(Math.max(0, label.index - NEIGHBOURS), label.index + NEIGHBOURS);
  const groups =
    label.parent === null
      ? [near]
      : ancestors.slice(0, LEVELS).map((each) => near.filter((node) => isInside(tree, node, each)));
  for (const group of groups) {
    const [nearest] = group
      .filter(fits)
      .map((control) => ({ control, distance: distance(label, control, kind) }))
      .filter((each) => each.distance < Infinity)
      .sort((a, b) => a.distance - b.distance);
    if (nearest)
      return group.some((node) => standsBetween(label, node, nearest.control)) ? null : nearest.control;
  }
  return null;
}

function distance(label: UiNode, control: UiNode, kind: 'input' | 'toggle'): number {
  const [left, top, right, bottom] = label.bounds;
  const [controlLeft, controlTop, controlRight, controlBottom] = control.bounds;
  if (contains(control.bounds, centre(label.bounds))) return -2;
  if (controlTop < bottom && controlBottom > top) {
    // On the label's line, which beats any control below it; the nearest first.
    return -1 / (1 + Math.max(0, controlLeft - right, left - controlRight));
  }
  const gap = controlTop - bottom;
  const below = gap >= 0 && gap <= 2 * (bottom - top) && controlLeft < right && controlRight > left;
  return kind === 'input' && below ? gap : Infinity;
}

/** A heading does not name the field under the next label. */
function standsBetween(label: UiNode, other: UiNode, control: UiNode): boolean {
  return (
    isShown(other) &&
    isReadable(labelOf(other)) &&
    other.bounds[1] >= label.bounds[3] &&
    other.bounds[3] <= control.bounds[1] &&
    other.bounds[0] < label.bounds[2] &&
    other.bounds[2] > label.bounds[0]
  );
}
