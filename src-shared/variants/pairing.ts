/** Which element of a variant is which of the first screen. */
import type { Subject } from '../accessibility/subject';
import { groupBy } from '../group-by';
import { sight } from '../tree/hit-test';
import type { UiNode } from '../tree/model';
import { ancestorsOf, captionOf, countOf, isReadable, labelOf, takesTaps } from '../tree/nodes';
import { placementOf } from '../tree/placement';
import { isInBarOrKeyboard } from '../tree/windows';

export interface Pairing {
  /** What shows on the first screen, in document order. */
  elements: UiNode[];
  partners: Map<UiNode, UiNode>;
  /** So much has made way for other things that it is another screen. */
  isChanged: boolean;
}

/** Null where the node lacks what the key is made of. */
type Key = (node: UiNode, screen: Subject) => unknown[] | null;

const REPLACED_SHARE = 1 / 3;

function elementsOf({ tree }: Subject): UiNode[] {
  return tree.nodes.filter(
    (node) =>
      (isReadable(labelOf(node)) || takesTaps(node)) && !node.scrollable && !isInBarOrKeyboard(tree, node),
  );
}

const shows = ({ tree, geometry }: Subject, node: UiNode): boolean =>
  sight(tree, node, geometry).state === 'shown';

const byWords: Key[] = [
  (node, { tree }) => [node.class, node.id, captionOf(tree, node)],
  // Another layout may show the same words in another widget.
  (node) => (labelOf(node) ? [labelOf(node)] : null),
];
const byId: Key = (node, { tree }) =>
  node.id && countOf(tree, 'id', node.id) === 1 && !placementOf(tree, node).list ? [node.id] : null;
const byPath: Key = (node, { tree }) =>
  [node, ...ancestorsOf(tree, node)].map((each) => each.class + each.id);
const byPathAndRow: Key = (node, screen) => [byPath(node, screen), node.bounds[1]];

export function pairElements(first: Subject, variant: Subject, isTranslated: boolean): Pairing {
  const [all, others] = [elementsOf(first), elementsOf(variant)];
  const partners = new Map<UiNode, UiNode>();
  const free = new Set(others);
  const pairBy = (key: Key): void => {
    const waiting = groupBy(free, (node) => JSON.stringify(key(node, variant)));
    waiting.delete('null');
    for (const node of all) {
      const partner = !partners.has(node) && waiting.get(JSON.stringify(key(node, first)))?.shift();
      if (!partner) continue;
      partners.set(node, partner);
      free.delete(partner);
    }
  };
  for (const key of isTranslated ? [...byWords, byId, byPathAndRow, byPath] : byWords) pairBy(key);

  const elements = all.filter((node) => shows(first, node));
  const shown = others.filter((node) => shows(variant, node));
  const lost = elements.filter((node) => !partners.has(node)).length;
  const gained = shown.filter((node) => free.has(node)).length;
  const replaced = Math.min(lost, gained);
  const isMostlyNew = gained > 2 * (shown.length - gained);
  const isChanged =
    lost === elements.length ||
    ((replaced > 1 || isMostlyNew) && replaced >= Math.min(elements.length, shown.length) * REPLACED_SHARE);
  // A clock or a counter reads differently by now.
  for (const key of [byId, byPathAndRow]) pairBy(key);
  pairBy((node, screen) =>
    /\d/.test(labelOf(node)) ? [node.class, captionOf(screen.tree, node).replace(/\d+/g, '0')] : null,
  );
  return { elements, partners, isChanged };
}
