import type { Screen } from './hit-test';
import { normalizeLabel } from './labels';
import { matchLocator, readLocator } from './locators/locator';
import type { UiNode } from './model';
import type { Nodes } from './nodes';
import { selectByCss } from './web/css';

/** Most searches are words, and no selector. */
function tryCss(tree: Nodes, query: string): UiNode[] {
  try {
    return selectByCss(tree, query);
  } catch {
    return [];
  }
}

/** A locator from a test, under its tool's rules; otherwise a CSS selector, or a part of a text, description, hint, id or class. */
export function searchTree(tree: Nodes, query: string, screen: Screen | null = null): UiNode[] {
  const locator = readLocator(query);
  if (locator) return matchLocator(tree, locator, screen);
  const wanted = normalizeLabel(query).toLowerCase();
  const byCss = new Set(tryCss(tree, query));
  return tree.nodes.filter(
    (node) =>
      byCss.has(node) ||
      [node.text, node.desc, node.hint, node.id, node.class].some(
        (value) => value && normalizeLabel(value).toLowerCase().includes(wanted),
      ),
  );
}
