import type { Bounds } from './geometry/spaces';
import type { UiNode, UiTree } from './tree/model';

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
  const words = nodes.flatMap(({ text, desc, password }) => (password ? [desc] : [text, desc]));
  const labels = [...new Set(words.map((word) => word.trim().slice(0, 200)).filter(Boolean))];
  return { labels: labels.slice(0, limit), cut: labels.length > limit };
}

export function summarizeFocus({ status, reason, nodes }: UiTree): FocusSummary {
  const shown = nodes.filter(({ bounds: [left, top, right, bottom] }) => {
    return right > Math.max(left, 0) && bottom > Math.max(top, 0);
  });
  const visible = labelsOf(shown, maxVisibleLabels);
  // A web view reports focus on itself and on the element inside it.
  const node = nodes.findLast(({ focused }) => focused);
  if (!node) return { status, reason, focused: null, visible };
  const end = nodes.findIndex(({ index, depth }) => index > node.index && depth <= node.depth);
  const labels = labelsOf(nodes.slice(node.index, end < 0 ? undefined : end), maxFocusLabels);
  const { index, id, class: className, package: name, bounds } = node;
  return {
    status,
    reason,
    focused: { node: index, id, class: className, package: name, bounds, ...labels },
    visible,
  };
}
