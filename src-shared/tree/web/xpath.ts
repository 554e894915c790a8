import { DOMImplementation, type Document, type Element } from '@xmldom/xmldom';
import xpath from 'xpath';
import type { UiNode } from '../model';
import { isEditable, parentOf, perTree, type Nodes } from '../nodes';
import { elementsOf } from './elements';

const NAME = /^[a-z_][\w.-]*$/i;

/** Each page and frame as a document. XPath does not reach into a shadow root. */
const documentsOf = perTree((tree: Nodes) => {
  const elements = elementsOf(tree);
  const documents = new Map<UiNode, Document>();
  const built = new Map<UiNode | null | undefined, Element>();
  for (const node of tree.nodes) {
    const element = elements.get(node);
    const holder = node.web?.tag === '#text' ? built.get(parentOf(tree, node)) : undefined;
    holder?.appendChild((holder.ownerDocument as Document).createTextNode(node.text));
    if (!element || element.scope.web?.host) continue;
    const document = documents.get(element.scope) ?? new DOMImplementation().createDocument(null, '');
    const own = document.createElement(NAME.test(element.tag) ? element.tag : 'unknown');
    for (const [name, value] of Object.entries(element.attributes))
      if (NAME.test(name)) own.setAttribute(name, value);
    if (node.text && !isEditable(node)) own.appendChild(document.createTextNode(node.text));
    (built.get(element.parent?.node) ?? document).appendChild(own);
    documents.set(element.scope, document);
    built.set(node, own);
  }
  return {
    documents: [...documents.values()],
    nodes: new Map<unknown, UiNode | null | undefined>([...built].map(([node, own]) => [own, node])),
  };
});

/** An XPath of the web context, over tags and HTML attributes. The expression must be valid. */
export function selectByPageXPath(tree: Nodes, expression: string): UiNode[] {
  const { documents, nodes } = documentsOf(tree);
  return documents.flatMap((document) => {
    const found = xpath.select(expression, document as unknown as Node);
    return Array.isArray(found) ? found.flatMap((each) => nodes.get(each) ?? []) : [];
  });
}
