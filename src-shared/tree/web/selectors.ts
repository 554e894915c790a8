/** Selectors for an element of a page, as a test in the web context needs them. */
import type { AppiumLanguage } from '../locators/formats';
import { quote } from '../locators/strings';
import type { UiNode } from '../model';
import { parentOf, type Nodes } from '../nodes';
import { xpathLiteral } from '../xpath';
import { selectByCss } from './css';
import { elementsOf, type PageElement } from './elements';
import { pageOf } from './pages';

export interface WebSelector {
  code: string;
  /** It follows a path, so it breaks when the layout changes. */
  positional: boolean;
}

/** The one most likely to survive a new build first. */
const NAMING_ATTRIBUTES = [
  'data-testid',
  'data-test',
  'data-qa',
  'id',
  'name',
  'aria-label',
  'placeholder',
  'title',
  'alt',
  'href',
];
const PLAIN_NAME = /^[a-z_][\w-]*$/i;
/** Frameworks make up ids and classes such as `ember412` and `css-1x9k2f`, and others in the next build. */
const GENERATED = /\d{3}|^:|[-_](?=[a-z]*\d)[a-z\d]{5,}$/i;

const escaped = (character: string): string => `\\${character.charCodeAt(0).toString(16)} `;
const cssString = (text: string): string => `"${text.replace(/["\\\p{Cc}]/gu, escaped)}"`;
const cssTag = ({ tag }: PageElement): string => tag.replace(/[^\w-]/g, escaped);

/** A shortened or masked value would find nothing in the page itself. */
function namesOf({ attributes }: PageElement): Array<[name: string, value: string]> {
  return NAMING_ATTRIBUTES.flatMap((name): Array<[string, string]> => {
    const value = attributes[name];
    return value && value.length <= 80 && !value.includes('…') && !(name === 'id' && GENERATED.test(value))
      ? [[name, value]]
      : [];
  });
}

function ownCss(element: PageElement): string[] {
  const classes = (element.attributes.class ?? '')
    .split(/\s+/)
    .filter((name) => PLAIN_NAME.test(name) && !GENERATED.test(name));
  return [
    ...namesOf(element).map(([name, value]) =>
      name === 'id' && PLAIN_NAME.test(value)
        ? `#${value}`
        : `${cssTag(element)}[${name}=${cssString(value)}]`,
    ),
    ...classes.slice(0, 3).map((name) => `${cssTag(element)}.${name}`),
    ...(/^(html|body|form|main|iframe)$|-/.test(element.tag) ? [cssTag(element)] : []),
  ];
}

/** Text and pseudo-elements are found by the element that they are in. */
function elementFor(tree: Nodes, node: UiNode): PageElement | undefined {
  return elementsOf(tree).get(node) ?? elementsOf(tree).get(parentOf(tree, node) ?? node);
}

function placeAmongItsKind(element: PageElement): number | null {
  const alike = element.siblings.filter(({ tag }) => tag === element.tag);
  return alike.length > 1 ? alike.indexOf(element) + 1 : null;
}

/** Each finds only this element, in its own document or shadow root. The best comes first. */
export function cssSelectors(tree: Nodes, node: UiNode): WebSelector[] {
  const element = elementFor(tree, node);
  if (!element) return [];
  const { scope } = element;
  const isUnique = (code: string): boolean => selectByCss(tree, code, scope).length === 1;
  const named = ownCss(element).filter(isUnique);
  if (named.length > 0) return named.map((code) => ({ code, positional: false }));
  const steps: string[] = [];
  for (let each: PageElement | null = element; each?.scope === scope; each = each.parent) {
    const anchor = ownCss(each).find(isUnique);
    const place = placeAmongItsKind(each);
    steps.unshift(anchor ?? `${cssTag(each)}${place ? `:nth-of-type(${place})` : ''}`);
    if (anchor) break;
  }
  const path = steps.join(' > ');
  // The top of a shadow root has no name, and is told by having no parent.
  return [
    {
      code: isUnique(path) ? path : [`${steps[0]}:not(* *)`, ...steps.slice(1)].join(' > '),
      positional: true,
    },
  ];
}

/** None inside a shadow root, which XPath cannot enter. */
export function xpathSelectors(tree: Nodes, node: UiNode): WebSelector[] {
  const element = elementFor(tree, node);
  if (!element || element.scope.web?.host) return [];
  const others = [...elementsOf(tree).values()].filter(({ scope }) => scope === element.scope);
  // In an HTML document a plain name finds no SVG element.
  const isForeign = (each: PageElement | null): boolean =>
    each !== null && (/^(svg|math)$|:/.test(each.tag) || isForeign(each.parent));
  const nameOf = (each: PageElement): string => (isForeign(each) ? '*' : each.tag);
  const named = (each: PageElement): string[] =>
    namesOf(each)
      .filter(([name, value]) => !others.some((other) => other !== each && other.attributes[name] === value))
      .map(([name, value]) => `//${nameOf(each)}[@${name}=${xpathLiteral(value)}]`);
  let path = '';
  for (let each: PageElement | null = element; each; each = each.parent) {
    const [anchor, ...more] = named(each);
    if (anchor && each === element) return [anchor, ...more].map((code) => ({ code, positional: false }));
    if (anchor) return [{ code: anchor + path, positional: true }];
    const place = isForeign(each) ? each.siblings.indexOf(each) + 1 : placeAmongItsKind(each);
    path = `/${nameOf(each)}${place ? `[${place}]` : ''}${path}`;
  }
  return [{ code: path, positional: true }];
}

const CLIENTS = {
  java: {
    context: (name: string): string => `driver.context(${quote(name)});`,
    frame: (element: string): string => `driver.switchTo().frame(${element});`,
    find: (css: string, host?: string): string =>
      `${host ? `${host}.getShadowRoot()` : 'driver'}.findElement(By.cssSelector(${quote(css)}))`,
  },
  python: {
    context: (name: string): string => `driver.switch_to.context(${quote(name)})`,
    frame: (element: string): string => `driver.switch_to.frame(${element})`,
    find: (css: string, host?: string): string =>
      `${host ? `${host}.shadow_root` : 'driver'}.find_element(By.CSS_SELECTOR, ${quote(css)})`,
  },
  javascript: {
    context: (name: string): string => `await driver.switchContext(${quote(name)});`,
    frame: (element: string): string => `await driver.switchFrame(${element});`,
    find: (css: string, host?: string): string => `${host ? `${host}.shadow` : ''}$(${quote(css)})`,
  },
};

/** The lines that switch to the page's context, enter its frames and shadow roots, and find the element. */
export function appiumWebCode(tree: Nodes, node: UiNode, language: AppiumLanguage): WebSelector[] {
  const client = CLIENTS[language];
  const isChrome = pageOf(tree, node)?.socket === 'chrome_devtools_remote';
  const lines = [client.context(`WEBVIEW_${isChrome ? 'chrome' : node.package}`)];
  let positional = false;
  const find = (each: UiNode): string => {
    const scope = elementFor(tree, each)?.scope;
    if (scope?.web?.frame) lines.push(client.frame(find(scope)));
    const [best] = cssSelectors(tree, each);
    positional ||= best?.positional ?? false;
    return client.find(best?.code ?? '', scope?.web?.host ? find(scope) : undefined);
  };
  const found = find(node);
  return [{ code: [...lines, found].join('\n'), positional }];
}
