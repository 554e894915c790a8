import { centre, distance, formatBounds, sameBounds } from '../geometry/bounds';
import { groupBy } from '../group-by';
import { attributesOf } from './attributes';
import type { UiNode } from './model';
import { captionOf, isInteractive, labelOf, shortId, type Nodes } from './nodes';
import { hasCentreOnly } from './parse-layout';

export interface FieldChange {
  field: string;
  before: string;
  after: string;
}

/** One of `before` and `after` is null for a node that only one tree has. */
export interface Difference {
  before: UiNode | null;
  after: UiNode | null;
  changes: FieldChange[];
}

export interface TreeDifferences {
  same: number;
  differences: Difference[];
}

/** Null where the node lacks what the key is made of. */
type Key = (node: UiNode) => unknown[] | null;

const STATE_FIELDS = [
  'text',
  'content-desc',
  'resource-id',
  'hint',
  'bounds',
  'clickable',
  'checked',
  'enabled',
  'focused',
  'selected',
];

/** What changed between two readings by one source. */
export function diffTrees(before: Nodes, after: Nodes): TreeDifferences {
  // A row has no label of its own, and is known by the first one inside it.
  const captions = new Map(
    [before, after].flatMap((tree) =>
      tree.nodes.map((node) => [node, node.scrollable ? '' : captionOf(tree, node)] as const),
    ),
  );
  const keys: Key[] = [
    (node) => [node.class, node.id, captions.get(node), node.desc, node.bounds, node.depth],
    (node) => (captions.get(node) ? [node.class, node.id, captions.get(node), node.desc, node.depth] : null),
    (node) => (labelOf(node) ? [node.class, node.id, node.text, node.desc] : null),
    (node) => [node.class, node.id, node.bounds],
    (node) => [node.class, node.id, node.depth, node.id ? null : [node.bounds[0], node.bounds[1]]],
    (node) => (labelOf(node) ? null : [node.class, node.id, node.depth]),
  ];
  return differences(before.nodes, after.nodes, keys, (a, b) => {
    const [from, to] = [attributesOf(a), attributesOf(b)];
    return STATE_FIELDS.map((field) => ({ field, before: from[field] ?? '', after: to[field] ?? '' }));
  });
}

/** Where two sources disagree on bounds, text and id. What a source never reports is no disagreement. */
export function compareSources(first: Nodes, second: Nodes): TreeDifferences {
  // `android layout` leaves out plain containers, package prefixes and most sizes.
  const sparse = [first, second].some((tree) => tree.nodes.some(hasCentreOnly));
  const listed = ({ nodes }: Nodes): UiNode[] =>
    sparse ? nodes.filter((node) => labelOf(node) || isInteractive(node)) : nodes;
  const id = (node: UiNode): string => (sparse ? shortId(node) : node.id);
  const place = (node: UiNode): unknown => (sparse ? centre(node.bounds) : [node.class, node.bounds]);
  const keys: Key[] = [
    (node) => [labelOf(node), id(node), place(node)],
    (node) => (labelOf(node) || id(node) ? [labelOf(node), id(node)] : null),
    (node) => [place(node)],
    (node) => (labelOf(node) ? [labelOf(node)] : null),
    (node) => (id(node) ? [id(node)] : null),
    (node) => (sparse ? null : [node.class, node.depth]),
  ];
  return differences(listed(first), listed(second), keys, (a, b) => [
    ...(agreeOnPlace(a, b) ? [] : [{ field: 'bounds', before: formatPlace(a), after: formatPlace(b) }]),
    { field: 'text', before: a.text, after: b.text },
    { field: 'content-desc', before: a.desc, after: b.desc },
    { field: 'resource-id', before: id(a), after: id(b) },
  ]);
}

function agreeOnPlace(a: UiNode, b: UiNode): boolean {
  if (hasCentreOnly(a) || hasCentreOnly(b)) return distance(centre(a.bounds), centre(b.bounds)) < 2;
  return sameBounds(a.bounds, b.bounds);
}

function formatPlace(node: UiNode): string {
  return hasCentreOnly(node) ? `centre ${node.bounds[0]},${node.bounds[1]}` : formatBounds(node.bounds);
}

/** Pairs nodes by each key in turn, the strictest first, and those with equal keys in document order. */
function differences(
  before: UiNode[],
  after: UiNode[],
  keys: Key[],
  fields: (before: UiNode, after: UiNode) => FieldChange[],
): TreeDifferences {
  const partners = new Map<UiNode, UiNode>();
  const unpaired = new Set(before);
  for (const key of keys) {
    const keyed = [...unpaired].reverse().filter(key);
    const waiting = groupBy(keyed, (node) => JSON.stringify(key(node)));
    for (const node of after) {
      const partner = partners.has(node) ? undefined : waiting.get(JSON.stringify(key(node)))?.pop();
      if (!partner) continue;
      partners.set(node, partner);
      unpaired.delete(partner);
    }
  }

  const all = after.map((node): Difference => {
    const partner = partners.get(node) ?? null;
    const changes = partner ? fields(partner, node).filter((change) => change.before !== change.after) : [];
    return { before: partner, after: node, changes };
  });
  const differing = all.filter((each) => !each.before || each.changes.length > 0);
  const removed = [...unpaired].map((node) => ({ before: node, after: null, changes: [] }));
  return { same: all.length - differing.length, differences: [...differing, ...removed] };
}
