import { compile, type Options } from 'css-select';
import { describeError, TapscopeError } from '../../errors';
import type { UiNode } from '../model';
import type { Nodes } from '../nodes';
import { elementsOf, type PageElement } from './elements';

/** A state is what the element is in now, and not what its markup began with. */
const STATES = new Map<string, (node: UiNode) => boolean>([
  ['checked', ({ checked }) => checked],
  ['focus', ({ focused }) => focused],
  ['disabled', ({ enabled, focusable }) => focusable && !enabled],
  ['enabled', ({ enabled, focusable }) => focusable && enabled],
]);

function attributeOf({ attributes, node }: PageElement, name: string): string | undefined {
  if (name.startsWith(':')) return STATES.get(name.slice(1))?.(node) ? '' : undefined;
  return Object.hasOwn(attributes, name) ? attributes[name] : undefined;
}

function textOf({ node, children }: PageElement): string {
  return node.text || children.map(textOf).filter(Boolean).join(' ');
}

function optionsFor(piercesShadows: boolean): Options<PageElement, PageElement> {
  return {
    pseudos: Object.fromEntries([...STATES.keys()].map((state) => [state, `[\\:${state}]`])),
    relativeSelector: false,
    adapter: {
      isTag: (_element): _element is PageElement => true,
      getName: ({ tag }) => tag,
      getAttributeValue: attributeOf,
      hasAttrib: (element, name) => attributeOf(element, name) !== undefined,
      getParent: ({ parent, scope }) => (piercesShadows || parent?.scope === scope ? parent : null),
      getChildren: ({ children }) => children,
      getSiblings: ({ siblings }) => siblings,
      getText: textOf,
      removeSubsets: (elements) => elements,
    },
  };
}

/**
 * Without `scope` it looks in every page, frame and shadow root, and a combinator leads into a shadow root but not
 * into a frame. With one it finds what `querySelectorAll` would find there.
 */
export function selectByCss(tree: Nodes, selector: string, scope?: UiNode): UiNode[] {
  let fits: (element: PageElement) => boolean;
  try {
    fits = compile(selector, optionsFor(!scope));
  } catch (error) {
    throw new TapscopeError(
      'usage',
      `${JSON.stringify(selector)} is not a CSS selector: ${describeError(error)}`,
      {
        cure: 'Write it as for querySelector, such as #email or form button.primary.',
      },
    );
  }
  const found: UiNode[] = [];
  for (const element of elementsOf(tree).values())
    if ((!scope || element.scope === scope) && fits(element)) found.push(element.node);
  return found;
}
