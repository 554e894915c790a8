import type { Bounds } from '../geometry/spaces';
import type { UiNode, UiWindow } from './model';
import { subtreeEnd, type Nodes } from './nodes';
import { placementOf } from './placement';

export function rootOf(tree: Nodes, node: UiNode): UiNode {
  return placementOf(tree, node).root;
}

/** Null in a tree that names no windows, as most saved files do. */
export function windowOf(tree: Nodes, node: UiNode): UiWindow | null {
  return rootOf(tree, node).window ?? null;
}

/** From the bottom window to the top one. */
export function windowsOf(tree: Nodes): Array<UiWindow & { root: UiNode }> {
  return tree.nodes.flatMap((root) => (root.window ? [{ ...root.window, root }] : []));
}

/** In a tree that names no windows, every node is. */
export function isInAppWindow(tree: Nodes, node: UiNode): boolean {
  return ['app', 'popup'].includes(windowOf(tree, node)?.kind ?? 'app');
}

/** The keyboard and the bars are there whatever app is, and say nothing of it. */
export function isInBarOrKeyboard(tree: Nodes, node: UiNode): boolean {
  const kind = windowOf(tree, node)?.kind;
  return kind === 'keyboard' || kind === 'system-bar';
}

/** A status or navigation bar is a strip. The shade, which can be the same window, is not. */
export function isBarShaped([left, top, right, bottom]: Bounds): boolean {
  const [width, height] = [right - left, bottom - top];
  return Math.max(width, height) >= 5 * Math.min(width, height);
}

/** A new list of these roots, in this order, with all that is under them. A root may be new. */
export function arrangeWindows(nodes: UiNode[], roots: Array<{ root: UiNode; window?: UiWindow }>): UiNode[] {
  const arranged: UiNode[] = [];
  for (const { root, window } of roots) {
    const shift = arranged.length - root.index;
    arranged.push({ ...root, index: arranged.length, ...(window && { window }) });
    if (nodes[root.index] !== root) continue;
    for (const node of nodes.slice(root.index + 1, subtreeEnd({ nodes }, root)))
      arranged.push({ ...node, index: node.index + shift, parent: (node.parent ?? 0) + shift });
  }
  return arranged;
}
