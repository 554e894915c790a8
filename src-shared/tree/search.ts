import { normalizeLabel } from './labels';
import type { UiNode } from './model';
import type { Nodes } from './nodes';
import { selectByXPath } from './xpath';

export function isXPath(query: string): boolean {
  return /^\s*\(*\//.test(query);
}

/** XPath when the query begins with a slash; otherwise a part of a text, description, hint, id or class. */
export function searchTree(tree: Nodes, query: string): UiNode[] {
  if (isXPath(query)) return selectByXPath(tree, query);
  const wanted = normalizeLabel(query).toLowerCase();
  return tree.nodes.filter((node) =>
    [node.text, node.desc, node.hint, node.id, node.class].some(
      (value) => value && normalizeLabel(value).toLowerCase().includes(wanted),
    ),
  );
}
