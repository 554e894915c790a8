import { boundsSize, centre, contains } from '../geometry/bounds';
import { pixelsToDp } from '../geometry/display';
import { controlLabelledBy } from './labelled-control';
import type { UiNode } from './model';
import {
  ancestorsOf,
  captionOf,
  isEditable,
  isKind,
  isReadable,
  isShown,
  labelOf,
  takesTaps,
  type Nodes,
} from './nodes';
import { hasCentreOnly } from './parse-layout';

export interface Flag {
  kind: 'small-target' | 'unlabelled';
  message: string;
}

/** Android's accessibility guidelines ask for this much each way. */
const SMALLEST_TARGET_DP = 48;
/** A control's label is looked for among this many nodes on either side of it. */
const NEIGHBOURS = 8;

/** Flags by node index. Without a density, no size is judged. */
export function auditTree(tree: Nodes, density: number | null): Map<number, Flag[]> {
  const flagged = new Map<number, Flag[]>();
  for (const node of tree.nodes) {
    if (!takesTaps(node) || !isShown(node) || hasCentreOnly(node)) continue;
    const flags = [density === null ? null : smallTarget(tree, node, density), unlabelled(tree, node)].filter(
      (flag) => flag !== null,
    );
    if (flags.length > 0) flagged.set(node.index, flags);
  }
  return flagged;
}

function smallTarget(tree: Nodes, node: UiNode, density: number): Flag | null {
  // A switch that only shows a state leaves its taps to the row.
  if (!node.clickable && !node.longClickable) return null;
  const size = boundsSize(node.bounds);
  const [width, height] = [
    Math.round(pixelsToDp(size.width, density)),
    Math.round(pixelsToDp(size.height, density)),
  ];
  const narrow = width < SMALLEST_TARGET_DP && !cutByList(tree, node, [0, 2]);
  const low = height < SMALLEST_TARGET_DP && !cutByList(tree, node, [1, 3]);
  if (!narrow && !low) return null;
  return {
    kind: 'small-target',
    message: `The touch target is ${width}×${height} dp. Android asks for 48×48.`,
  };
}

/** Half scrolled out of a list, a row reports only the part that shows. */
function cutByList(tree: Nodes, node: UiNode, sides: number[]): boolean {
  return ancestorsOf(tree, node).some(
    (list) => list.scrollable && sides.some((side) => list.bounds[side] === node.bounds[side]),
  );
}

function unlabelled(tree: Nodes, node: UiNode): Flag | null {
  if (captionOf(tree, node) || cutByList(tree, node, [1, 3])) return null;
  const kind = isEditable(node) ? 'input' : isKind(node, 'toggle') ? 'toggle' : null;
  const named = tree.nodes
    .slice(Math.max(0, node.index - NEIGHBOURS), node.index + NEIGHBOURS)
    .some(
      (other) =>
        isReadable(labelOf(other)) &&
        ((!takesTaps(other) && contains(node.bounds, centre(other.bounds))) ||
          (kind !== null && controlLabelledBy(tree, other, kind) === node)),
    );
  if (named) return null;
  return {
    kind: 'unlabelled',
    message: 'The control has no label, so neither a screen reader nor a test can name it.',
  };
}
