import { sight } from './hit-test';
import { normalizeLabel } from './labels';
import type { UiNode } from './model';
import { isReadable, labelOf, shortId, type Nodes } from './nodes';
import { isInBarOrKeyboard } from './windows';

function pairsOf(text: string): Set<string> {
  const padded = ` ${normalizeLabel(text.slice(0, 200)).toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** Dice's coefficient of character pairs, which suits Chinese as well as English. */
export function likeness(a: string, b: string): number {
  const [first, second] = [pairsOf(a), pairsOf(b)];
  return (2 * [...first].filter((pair) => second.has(pair)).length) / (first.size + second.size);
}

function isOfApp(tree: Nodes, node: UiNode): boolean {
  const isSystem = node.package === 'com.android.systemui' || isInBarOrKeyboard(tree, node);
  return !isSystem && sight(tree, node, null).state !== 'hidden';
}

/** What the app shows, in document order. Never the text of a password field. */
export function shownLabels(tree: Nodes): string[] {
  const shown = tree.nodes.filter((node) => isReadable(labelOf(node)) && isOfApp(tree, node));
  return [...new Set(shown.map(labelOf))];
}

/** The id on the screen that is most like one that is not there, without its package. */
export function nearestId(tree: Nodes, wanted: string): string | undefined {
  const ids = new Set(tree.nodes.filter((node) => node.id && isOfApp(tree, node)).map(shortId));
  const [nearest] = nearestLabels(ids, wanted.replace(/^.*:id\//, ''));
  return nearest === wanted ? undefined : nearest;
}

/** The three labels most like a text. */
export function nearestLabels(labels: Iterable<string>, wanted: string): string[] {
  return [...labels]
    .map((label) => ({ label, score: likeness(label, wanted) }))
    .filter(({ score }) => score >= 0.3)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ label }) => label);
}
