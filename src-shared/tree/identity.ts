import type { UiNode } from './model';
import { ancestorsOf, captionOf, isEditable, type Nodes } from './nodes';
import { sameBounds } from '../geometry/bounds';

/**
 * The node of a later tree that is the same element, wherever it has moved; null when it is gone or cannot be
 * told from its like. A field stays the same when its text changes; a recycled row with another label does not.
 */
export function sameElement(before: Nodes, node: UiNode, after: Nodes): UiNode | null {
  const alike = (tree: Nodes): UiNode[] =>
    tree.nodes.filter(
      (other) =>
        other.class === node.class &&
        other.id === node.id &&
        other.package === node.package &&
        nameOf(tree, other) === name,
    );
  const name = nameOf(before, node);
  let candidates = alike(after);
  if (candidates.length === 1 && alike(before).length === 1) return candidates[0] ?? null;

  // Each row has its own "Delete": the label beside it tells them apart.
  const context = contextOf(before, node);
  candidates = candidates.filter((other) => contextOf(after, other) === context);
  const wasUnique = alike(before).filter((other) => contextOf(before, other) === context).length === 1;
  if (candidates.length === 1 && wasUnique) return candidates[0] ?? null;
  return (
    candidates.find((other) => other.depth === node.depth && sameBounds(other.bounds, node.bounds)) ?? null
  );
}

function nameOf(tree: Nodes, node: UiNode): string {
  if (isEditable(node)) return node.desc;
  // A list's first label changes as it scrolls.
  return node.scrollable ? node.desc : captionOf(tree, node);
}

function contextOf(tree: Nodes, node: UiNode): string {
  if (isEditable(node) && node.hint) return node.hint;
  const own = captionOf(tree, node);
  for (const ancestor of ancestorsOf(tree, node)) {
    const caption = captionOf(tree, ancestor);
    if (caption && caption !== own) return caption;
  }
  return '';
}
