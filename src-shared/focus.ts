import type { Bounds } from './geometry/spaces';
import type { UiNode, UiTree } from './tree/model';
import { descendantsOf, focusedNode, isShown, publicText } from './tree/nodes';

const maxFocusLabels = 16;
const maxVisibleLabels = 40;

export interface Labels {
  labels: string[];
  cut: boolean;
}

/** What somebody with a remote control needs to choose the next key. */
export interface FocusSummary {
  status: UiTree['status'];
  reason: string | null;
  /** With its own labels and its descendants': a focused tile rarely has text itself. */
  focused: (Labels & { node: number; id: string; class: string; package: string; bounds: Bounds }) | null;
  visible: Labels;
}

function labelsOf(nodes: UiNode[], limit: number): Labels {
  const words = nodes.flatMap((node) => [publicText(node), node.desc]);
  const labels = [...new Set(words.map((word) => word.trim().slice(0, 200)).filter(Boolean))];
  return { labels: labels.slice(0, limit), cut: labels.length > limit };
}

export function summarizeFocus(tree: UiTree): FocusSummary {
  const { status, reason } = tree;
  const visible = labelsOf(tree.nodes.filter(isShown), maxVisibleLabels);
  const node = focusedNode(tree);
  if (!node) return { status, reason, focused: null, visible };
  const labels = labelsOf([node, ...descendantsOf(tree, node)], maxFocusLabels);
  const { index, id, class: className, package: name, bounds } = node;
  return {
    status,
    reason,
    focused: { node: index, id, class: className, package: name, bounds, ...labels },
    visible,
  };
}
