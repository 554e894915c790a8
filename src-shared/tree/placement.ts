/** Where each node is drawn, and in what order. It is worked out once for a tree. */
import type { Bounds } from '../geometry/spaces';
import type { UiNode } from './model';
import { isReadable, isShown, labelOf, perTree, subtreeEnd, takesTaps, type Nodes } from './nodes';
import { area, clip } from '../geometry/bounds';

export interface Placement {
  node: UiNode;
  parent: Placement | null;
  /** From the bottom one to the top one. */
  children: Placement[];
  root: UiNode;
  /** The position in the order of drawing. Whatever is drawn after all of its descendants has `end` or more. */
  order: number;
  end: number;
  /** The order of its own cover. A page paints by layers, which all lie between its WebView's order and the next. */
  level: number;
  /** What may lie over it has this level or more. */
  above: number;
  /** For an element of a page that was read, its WebView. */
  page: Placement | null;
  /** Its bounds, less what the lists around it cut off. */
  bounds: Bounds;
  /** The nearest list or WebView around it. */
  list: Placement | null;
  inWebView: boolean;
  /** How many labels and how many controls show in it, itself included. */
  labels: number;
  controls: number;
}

const NOWHERE: Bounds = [0, 0, 0, 0];

export function isLabel({ node, bounds }: Pick<Placement, 'node' | 'bounds'>): boolean {
  return area(bounds) > 0 && isReadable(labelOf(node));
}

export function holds(outer: Placement, inner: Placement): boolean {
  return inner.order >= outer.order && inner.order < outer.end;
}

/** Views count their drawing order from 1, and Compose from 0. Nodes that have none all say 0. */
function sortByDrawingOrder(siblings: Placement[]): void {
  const orderOf = ({ node }: Placement): number => Number(node.extra['drawing-order']);
  const orders = siblings.map(orderOf);
  if (orders.every((order) => order >= 0) && orders.filter((order) => order === 0).length <= 1)
    siblings.sort((a, b) => orderOf(a) - orderOf(b));
}

function place(node: UiNode, parent: Placement | null): Placement {
  const isWebView = parent?.node.class.endsWith('WebView') ?? false;
  const clips = parent && (parent.node.scrollable || isWebView) && area(parent.node.bounds) > 0;
  const list = clips ? parent : (parent?.list ?? null);
  const page = node.web ? (parent?.page ?? parent) : null;
  // A page's elements come clipped by its own rules, under which a fixed one escapes its list.
  const frame = page ?? list;
  const bounds = !isShown(node) ? NOWHERE : frame ? clip(node.bounds, frame.bounds) : node.bounds;
  return {
    node,
    parent,
    children: [],
    root: parent?.root ?? node,
    order: node.index,
    end: 0,
    level: 0,
    above: 0,
    page,
    bounds,
    list,
    inWebView: isWebView || (parent?.inWebView ?? false),
    labels: Number(isLabel({ node, bounds })),
    controls: Number(area(bounds) > 0 && takesTaps(node)),
  };
}

/** By the nodes' indexes. */
export const placementsOf = perTree((tree): Placement[] => {
  const all: Placement[] = [];
  for (const node of tree.nodes) {
    const parent = all[node.parent ?? -1] ?? null;
    const placed = place(node, parent);
    parent?.children.push(placed);
    all.push(placed);
  }
  const size = ({ node }: Placement): number => subtreeEnd(tree, node) - node.index;
  const topLayer = tree.nodes.reduce((most, { web }) => Math.max(most, web?.layer ?? 0), 0);
  for (const each of all) {
    each.end = each.order + size(each);
    const { page, node } = each;
    each.level = page && node.web ? page.order + (node.web.layer + 1) / (topLayer + 2) : each.order;
    each.above = page ? each.level * (1 + Number.EPSILON) : each.end;
    if (each.children.length > 1) sortByDrawingOrder(each.children);
    let next = each.order + 1;
    for (const child of each.children) {
      child.order = next;
      next += size(child);
    }
  }
  for (const { parent, labels, controls } of all.toReversed()) {
    if (!parent) continue;
    parent.labels += labels;
    parent.controls += controls;
  }
  return all;
});

export function placementOf(tree: Nodes, node: UiNode): Placement {
  return placementsOf(tree)[node.index] ?? place(node, null);
}
