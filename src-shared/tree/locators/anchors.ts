import type { UiNode } from '../model';
import {
  ancestorsOf,
  countOf,
  descendantsOf,
  isEditable,
  isInside,
  isName,
  isShown,
  type Nodes,
} from '../nodes';

/** A label that stands once on the screen, in the same row as an element that stands many times. */
export interface Anchor {
  node: UiNode;
  field: 'text' | 'desc';
  /** The smallest ancestor that holds both. */
  row: UiNode;
}

/** The best first. `alike` are the elements that the node has to be told from, and the row holds none of them. */
export function anchorsOf(tree: Nodes, node: UiNode, alike: UiNode[]): Anchor[] {
  const anchors = new Map<UiNode, Anchor>();
  for (const row of [node, ...ancestorsOf(tree, node)]) {
    if (anchors.size >= 3 || alike.some((other) => other !== node && isInside(tree, other, row))) break;
    for (const each of descendantsOf(tree, row).slice(0, 50)) {
      const field = each.text === '' || isEditable(each) ? 'desc' : 'text';
      const label = each[field];
      if (each === node || anchors.has(each) || !isShown(each) || !isName(label)) continue;
      if (countOf(tree, field, label) === 1) anchors.set(each, { node: each, field, row });
    }
  }
  // A price, a count or a time changes sooner than a name.
  const changes = ({ node: each, field }: Anchor): number => Number(!/\p{L}{2}/u.test(each[field]));
  return [...anchors.values()].sort((a, b) => changes(a) - changes(b)).slice(0, 3);
}
