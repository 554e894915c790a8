/** A page's nodes as its scripts and selectors know them, which is not quite how they are drawn. */
import type { UiNode } from '../model';
import { parentOf, perTree, type Nodes } from '../nodes';
import type { WebElement } from './model';

export interface PageElement extends WebElement {
  node: UiNode;
  /** The host for the top of a shadow root, and null for the top of a document. */
  parent: PageElement | null;
  /** Those of its shadow root and its own. */
  children: PageElement[];
  siblings: PageElement[];
  /** The node of the WebView, frame or shadow host in which a selector must begin to find it. */
  scope: UiNode;
}

export const isElement = ({ web }: UiNode): boolean => web !== undefined && !/^[#:]/.test(web.tag);

/** By their nodes, in document order. */
export const elementsOf = perTree((tree: Nodes): Map<UiNode, PageElement> => {
  const elements = new Map<UiNode, PageElement>();
  const groups = new Map<string, PageElement[]>();
  for (const node of tree.nodes) {
    const drawnIn = parentOf(tree, node);
    if (!node.web || !drawnIn || !isElement(node)) continue;
    const outer = drawnIn.web?.frame ? undefined : elements.get(drawnIn);
    const parent = (node.web.slotted && outer ? elements.get(outer.scope) : outer) ?? null;
    const beginsScope = !parent || (parent.host && !node.web.slotted);
    const scope = beginsScope ? drawnIn : parent.scope;
    const key = `${(parent?.node ?? drawnIn).index} ${scope.index}`;
    const siblings = groups.get(key) ?? [];
    const element = { ...node.web, node, parent, children: [], siblings, scope };
    groups.set(key, siblings);
    siblings.push(element);
    parent?.children.push(element);
    elements.set(node, element);
  }
  return elements;
});
