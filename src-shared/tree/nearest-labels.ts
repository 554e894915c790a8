import { sight } from './hit-test';
import { normalizeLabel } from './labels';
import type { UiNode } from './model';
import { isReadable, labelOf, shortId, type Nodes } from './nodes';
import { isInBarOrKeyboard } from './windows';

function pairsOf(text: string): Set<string> {
  const padded = ` ${normalizeLabel(text.slice(0, 200)).toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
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

/** The three labels most like a text, by the pairs of letters that they share with it. */
export function nearestLabels(labels: Iterable<string>, wanted: string): string[] {
  const own = pairsOf(wanted);
  const scored = [...labels].map((label) => {
    const pairs = pairsOf(label);
    const shared = [...pairs].filter((pair) => own.has(pair)).length;
    return { label, likeness: (2 * shared) / (pairs.size + own.size) };
  });
  return scored
    .filter(({ likeness }) => likeness >= 0.3)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 3)
    .map(({ label }) => label);
}
