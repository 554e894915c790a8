import type { UiNode, UiWindow } from './model';
import { parentOf, type Nodes } from './nodes';

export function rootOf(tree: Nodes, node: UiNode): UiNode {
  let root = node;
  for (let each = parentOf(tree, node); each; each = parentOf(tree, each)) root = each;
  return root;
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
