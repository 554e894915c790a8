import { centre, clip, distance } from '../geometry/bounds';
import type { Bounds } from '../geometry/spaces';
import { boxesOver, indexBoxes, type BoxIndex } from './box-index';
import type { UiNode } from './model';
import { ancestorsOf, holdersOf, insidesOf, isInside, isShown, type Nodes } from './nodes';
import { relations, type Relation, type Selector } from './selector';

type Side = Exclude<Relation, 'inside' | 'contains'>;
type Index = BoxIndex<{ node: UiNode; bounds: Bounds; order: number }>;

const opposite = {
  below: 'above',
  above: 'below',
  leftOf: 'rightOf',
  rightOf: 'leftOf',
  beside: 'beside',
} as const;

function lies(tree: Nodes, side: Side, node: UiNode, anchor: UiNode): boolean {
  if (node === anchor || isInside(tree, anchor, node) || isInside(tree, node, anchor)) return false;
  const [left, top, right, bottom] = anchor.bounds;
  const { x, y } = centre(node.bounds);
  if (side === 'below') return y >= bottom;
  if (side === 'above') return y < top;
  const inRow = node.bounds[1] < bottom && node.bounds[3] > top;
  return inRow && ((side !== 'rightOf' && x < left) || (side !== 'leftOf' && x >= right));
}

function indexNodes(nodes: UiNode[]): Index {
  const ordered = nodes.toSorted((a, b) => a.index - b.index);
  return indexBoxes(ordered.map((node) => ({ node, bounds: node.bounds, order: node.index })));
}

/** The nearest nodes on a side of another that `accepts` takes. The search widens, so a long list is not read whole. */
function nearestOn(index: Index, side: Side, from: UiNode, accepts: (node: UiNode) => boolean): UiNode[] {
  const middle = centre(from.bounds);
  const { x, y } = middle;
  const region: Bounds =
    side === 'below' || side === 'above'
      ? [-Infinity, side === 'below' ? y : -Infinity, Infinity, side === 'above' ? y + 1 : Infinity]
      : [-Infinity, from.bounds[1], Infinity, from.bounds[3]];
  const [left, top, right, bottom] = index.bounds;
  const furthest = Math.max(x - left, y - top, right - x, bottom - y);
  const gap = (node: UiNode): number => distance(centre(node.bounds), middle);
  for (let radius = 256; ; radius *= 4) {
    const box = clip(region, [x - radius, y - radius, x + radius + 1, y + radius + 1]);
    const found = boxesOver(index, box, { from: 0, to: Infinity, limit: Infinity })
      .map(({ node }) => node)
      .filter(accepts);
    const least = found.reduce((most, node) => Math.min(most, gap(node)), Infinity);
    if (least <= radius || radius >= furthest) return found.filter((node) => gap(node) === least);
  }
}

function testOf(tree: Nodes, relation: Relation, anchors: UiNode[]): (node: UiNode) => boolean {
  if (relation === 'inside' || relation === 'contains') {
    const fitting = (relation === 'inside' ? insidesOf : holdersOf)(tree, anchors);
    return (node) => fitting.has(node);
  }
  const [only, second] = anchors;
  if (!second) return (node) => only !== undefined && lies(tree, relation, node, only);
  const index = indexNodes(anchors);
  return (node) =>
    nearestOn(index, opposite[relation], node, (anchor) => lies(tree, relation, node, anchor)).length > 0;
}

/**
 * The candidates that lie as the selector says. Of those, each anchor keeps its nearest, unless `nth` is to count
 * them. An anchor that is there twice thus leaves two, which the caller refuses as ambiguous.
 */
export function related<Candidate extends { node: UiNode }>(
  tree: Nodes,
  candidates: Candidate[],
  { where = {}, nth }: Selector,
  find: (anchor: Selector) => UiNode[],
): Candidate[] {
  const given = relations.flatMap((relation) => {
    const anchor = where[relation];
    return anchor ? { relation, anchors: find(anchor).filter(isShown) } : [];
  });
  const tests = given.map(({ relation, anchors }) => testOf(tree, relation, anchors));
  const fitting = candidates.filter(({ node }) => tests.every((test) => isShown(node) && test(node)));
  const { relation = 'inside', anchors = [] } = given.find((each) => each.relation !== 'inside') ?? {};
  if (relation === 'inside' || nth !== undefined) return fitting;
  const nodes = new Set(fitting.map(({ node }) => node));
  const index = indexNodes([...nodes]);
  const nearest = new Set(
    anchors.flatMap((anchor) =>
      relation === 'contains'
        ? (ancestorsOf(tree, anchor).find((node) => nodes.has(node)) ?? [])
        : nearestOn(index, relation, anchor, (node) => lies(tree, relation, node, anchor)),
    ),
  );
  return fitting.filter(({ node }) => nearest.has(node));
}
