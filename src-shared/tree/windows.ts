import type { UiNode, UiWindow } from './model';
import type { Nodes } from './nodes';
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

/** The keyboard and the bars are there whatever app is, and say nothing of it. */
export function isInBarOrKeyboard(tree: Nodes, node: UiNode): boolean {
  const kind = windowOf(tree, node)?.kind;
  return kind === 'keyboard' || kind === 'system-bar';
}
