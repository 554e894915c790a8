import { DOMImplementation, Node as DomNode, type Document, type Element } from '@xmldom/xmldom';
import xpath from 'xpath';
import { TapscopeError } from '../errors';
import { attributesOf } from './attributes';
import type { UiNode } from './model';
import { perTree, type Nodes } from './nodes';
import { selectBySimplePath } from './simple-xpath';
import { selectByPageXPath } from './web/xpath';

interface Page {
  document: Document;
  nodes: Map<unknown, UiNode>;
}

/** The elements' names as Appium gives them, by the nodes' indexes. */
export const tagsOf = perTree(({ nodes }) => nodes.map(tagOf));

const names = {
  node: perTree(({ nodes }) => nodes.map(() => 'node')),
  class: tagsOf,
};
const pages = {
  node: perTree((tree) => buildPage(tree, names.node(tree))),
  class: perTree((tree) => buildPage(tree, names.class(tree))),
};

/** XPath 1.0. Elements are named by class, as in Appium, unless the expression names `node`, as in a dump. */
function selectNative(tree: Nodes, expression: string): UiNode[] {
  const bare = expression.replace(/"[^"]*"|'[^']*'/g, '');
  const tags = /(^|[/:[(|\s])node(?![\w.(-])/.test(bare) ? 'node' : 'class';
  const simple = selectBySimplePath(tree, expression, tags, names[tags](tree));
  if (simple) return simple;
  const page = pages[tags](tree);

  let found: unknown;
  try {
    found = xpath.select(expression, page.document as unknown as Node);
  } catch (cause) {
    throw invalid(expression, `is not valid XPath 1.0 (${cause instanceof Error ? cause.message : ''})`);
  }
  if (!Array.isArray(found)) throw invalid(expression, 'gives a value, not nodes');
  const nodes = (found as Array<{ ownerElement?: unknown }>).flatMap(
    (each) => page.nodes.get(each.ownerElement ?? each) ?? [],
  );
  return [...new Set(nodes)];
}

/** What finds nothing among Android's classes is tried on the tags of the web pages. */
export function selectByXPath(tree: Nodes, expression: string): UiNode[] {
  const found = selectNative(tree, expression);
  return found.length > 0 ? found : selectByPageXPath(tree, expression);
}

/** The element name that Appium gives a class. */
export function tagOf(node: UiNode): string {
  const tag = node.class
    .replace(/[$@#&]/g, '.')
    .replace(/[^\w.-]/g, '_')
    .replace(/\.+/g, '.')
    .replace(/^\.|\.$/g, '');
  return /^[a-z_]/i.test(tag) ? tag : 'android.view.View';
}

/** XPath 1.0 has no escapes: a text with both kinds of quote is joined from parts. */
export function xpathLiteral(text: string): string {
  if (!text.includes('"')) return `"${text}"`;
  if (!text.includes("'")) return `'${text}'`;
  return `concat("${text.split('"').join(`", '"', "`)}")`;
}

function buildPage(tree: Nodes, tags: string[]): Page {
  const document = new DOMImplementation().createDocument(null, 'hierarchy');
  const elements: Element[] = [];
  const nodes = new Map<unknown, UiNode>();
  // The library sorts each step's nodes, and the DOM's own comparison walks all the siblings each time.
  function compareByIndex(this: Element, other: DomNode): number {
    const [mine, theirs] = [nodes.get(this), nodes.get(other)];
    if (!mine || !theirs) return DomNode.prototype.compareDocumentPosition.call(this, other);
    return theirs.index > mine.index
      ? DomNode.DOCUMENT_POSITION_FOLLOWING
      : DomNode.DOCUMENT_POSITION_PRECEDING;
  }
  for (const node of tree.nodes) {
    const element = document.createElement(tags[node.index] ?? '');
    for (const [name, value] of Object.entries(attributesOf(node))) {
      if (/^[a-z][\w-]*$/i.test(name)) element.setAttribute(name, value);
    }
    (elements[node.parent ?? -1] ?? document.documentElement)?.appendChild(element);
    element.compareDocumentPosition = compareByIndex;
    elements.push(element);
    nodes.set(element, node);
  }
  return { document, nodes };
}

function invalid(expression: string, problem: string): TapscopeError {
  return new TapscopeError('usage', `${JSON.stringify(expression)} ${problem}.`, {
    cure: 'Write a path such as //*[@text="Sign in"].',
  });
}
