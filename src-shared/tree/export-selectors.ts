import type { Screen } from './hit-test';
import { anchorsOf, type Anchor } from './locators/anchors';
import { writeAppium, type Strategy } from './locators/appium-code';
import type { AppiumLanguage, SelectorFormat } from './locators/formats';
import { matchLocator, type Locator } from './locators/locator';
import { quote } from './locators/strings';
import { inMaestroOrder } from './maestro-selector';
import { findNode } from './match';
import type { ParsedTree, UiNode } from './model';
import { isEditable, isReadable, remembered } from './nodes';
import { escapeRegExp } from './patterns';
import { candidateSelectors, findAgain, isPositional, pathTo, uniqueSelectors } from './rank-selectors';
import type { MaestroSelector, Selector } from './selector';
import { appiumWebCode, cssSelectors, xpathSelectors } from './web/selectors';
import { tagOf, xpathLiteral } from './xpath';

export interface ExportedSelector {
  code: string;
  /** How many nodes the code finds, by the rules of the tool that it is for. */
  matches: number;
  /** It counts matches or follows a path, so it breaks when the layout changes. */
  positional: boolean;
}

/** Each writes locators, which are then tried by the same rules as a pasted one. */
interface Tool {
  plain(selector: Selector, node: UiNode): Locator | null;
  anchored(selector: Selector, node: UiNode, anchor: Anchor): Locator[];
}

function appiumLocator(using: Strategy, value: string): Locator {
  return { tool: 'appium', using, value, language: null };
}

function labelSelector({ node, field }: Anchor): Selector {
  return { [field]: node[field] };
}

function uiSelectorOf({ id, text, desc, class: className, nth }: Selector): string {
  const calls = Object.entries({ resourceId: id, text, description: desc, className })
    .flatMap(([method, value]) => (value === undefined ? [] : `.${method}(${quote(value)})`))
    .join('');
  return `new UiSelector()${calls}${nth === undefined ? '' : `.instance(${nth})`}`;
}

const uiSelector: Tool = {
  plain: (selector) => appiumLocator('-android uiautomator', uiSelectorOf(selector)),
  anchored: (selector, _, anchor) => [
    appiumLocator(
      '-android uiautomator',
      `${uiSelectorOf(labelSelector(anchor))}.fromParent(${uiSelectorOf(selector)})`,
    ),
  ],
};

function xpathStep({ id, text, desc, class: className }: Selector, node: UiNode): string {
  const tests = Object.entries({ 'resource-id': id, text, 'content-desc': desc }).flatMap(([name, value]) =>
    value === undefined ? [] : `@${name}=${xpathLiteral(value)}`,
  );
  return `${className ? tagOf(node) : '*'}${tests.length > 0 ? `[${tests.join(' and ')}]` : ''}`;
}

const appium: Tool = {
  plain(selector, node) {
    const { id, desc, nth } = selector;
    const alone = Object.keys(selector).length === 1;
    // Appium puts the app's package before an id that has none, and then misses it.
    if (alone && id?.includes(':id/')) return appiumLocator('id', id);
    if (alone && desc) return appiumLocator('accessibility id', desc);
    const path = `//${xpathStep(selector, node)}`;
    return appiumLocator('xpath', nth === undefined ? path : `(${path})[${nth + 1}]`);
  },
  anchored(selector, node, anchor) {
    const toRow = `//${xpathStep(labelSelector(anchor), anchor.node)}${'/..'.repeat(anchor.node.depth - anchor.row.depth)}`;
    return [appiumLocator('xpath', anchor.row === node ? toRow : `${toRow}//${xpathStep(selector, node)}`)];
  },
};

/** Maestro reads texts and ids as regular expressions. Escaping the brace also keeps `${…}` from being run. */
function maestroSelectorOf({ id, text, desc, nth }: Selector): MaestroSelector {
  const label = text ?? desc;
  return {
    ...(id !== undefined && { id: escapeRegExp(id) }),
    ...(label !== undefined && { text: escapeRegExp(label) }),
    ...(nth !== undefined && { index: nth }),
  };
}

const maestro: Tool = {
  plain: (selector) => (selector.class ? null : { tool: 'maestro', selector: maestroSelectorOf(selector) }),
  anchored(selector, node, anchor) {
    let row = maestroSelectorOf(labelSelector(anchor));
    for (let depth = anchor.node.depth; depth > anchor.row.depth; depth--) row = { containsChild: row };
    const own = maestroSelectorOf(selector);
    if (anchor.row === node) return [{ tool: 'maestro', selector: { ...own, ...row } }];
    return selector.class ? [] : [{ tool: 'maestro', selector: { ...own, childOf: row } }];
  },
};

function yamlLines(selector: object, indent: string): string[] {
  return Object.entries(selector).flatMap(([key, value]: [string, string | number | object]) =>
    typeof value === 'object'
      ? [`${indent}${key}:`, ...yamlLines(value, `${indent}  `)]
      : `${indent}${key}: ${typeof value === 'string' ? quote(value) : value}`,
  );
}

function flowStep({ where, ...selector }: Selector): string {
  const fields = (given: object): string =>
    Object.entries(given)
      .map(
        ([name, value]: [string, string | number | object]) =>
          `${name}: ${typeof value === 'object' ? `{ ${fields(value)} }` : typeof value === 'string' ? quote(value) : value}`,
      )
      .join(', ');
  return `- tap: { ${fields({ ...selector, ...where })} }`;
}

function ownSelectors(tree: ParsedTree, node: UiNode, screen: Screen | null): ExportedSelector[] {
  const exported = (selector: Selector): ExportedSelector => ({
    code: flowStep(selector),
    matches: 1,
    positional: isPositional(selector),
  });
  const unique = uniqueSelectors(tree, node, screen);
  const { nth, ...repeated } = unique[0] ?? {};
  if (nth === undefined) return unique.map(exported);
  const found = (selector: Selector): UiNode | null => {
    const result = findNode(tree, selector, screen);
    return result.outcome === 'match' ? result.node : null;
  };
  const equals = findAgain(tree, repeated, screen);
  const target = equals.outcome === 'match' ? null : equals.candidates[nth];
  const { text, desc, id } = target ?? node;
  const alike = remembered(tree, ['alike', text, desc, id], () =>
    tree.nodes.filter((other) => other.text === text && other.desc === desc && other.id === id),
  );
  const anchored = (target ? anchorsOf(tree, target, alike) : [])
    .flatMap((anchor) =>
      ['beside', 'below', 'above'].map((side): Selector => ({
        ...repeated,
        where: { [side]: labelSelector(anchor) },
      })),
    )
    .find((selector) => found(selector) === target);
  return [...(anchored ? [anchored] : []), ...unique].map(exported);
}

/** Ranked: unique ones first, then those anchored on a neighbour, then positional ones, then those that find several. */
export function exportSelectors(
  tree: ParsedTree,
  node: UiNode,
  format: SelectorFormat,
  screen: Screen | null,
  language: AppiumLanguage = 'java',
): ExportedSelector[] {
  if (format === 'tapscope') return ownSelectors(tree, node, screen);
  if (format === 'css' || format === 'xpath' || (format === 'appium' && node.web)) {
    const write = { css: cssSelectors, xpath: xpathSelectors, appium: appiumWebCode }[format];
    return write(tree, node, language).map((selector) => ({ ...selector, matches: 1 }));
  }
  const tool = { appium, uiselector: uiSelector, maestro }[format];
  const write = (locator: Locator): string => {
    if (locator.tool === 'maestro')
      return ['- tapOn:', ...yamlLines(locator.selector as object, '    ')].join('\n');
    return format === 'uiselector' ? locator.value : writeAppium(locator.using, locator.value, language);
  };
  const exported = new Map<string, ExportedSelector>();
  /** Keeps a locator that finds the node, and with `alone` only one that finds no other. */
  const add = (locator: Locator | null, { positional = false, alone = true } = {}): UiNode[] => {
    const found = locator
      ? remembered(tree, [locator, screen], () => matchLocator(tree, locator, screen))
      : [];
    const code = locator && found.includes(node) && (!alone || found.length === 1) ? write(locator) : null;
    if (code !== null && !exported.has(code)) exported.set(code, { code, matches: found.length, positional });
    return found;
  };
  const hasUnique = (): boolean => [...exported.values()].some(({ matches }) => matches === 1);

  const candidates = candidateSelectors(tree, node);
  if (isEditable(node) && format === 'maestro' && isReadable(node.hint)) candidates.push({ text: node.hint });
  if (candidates.length === 0 && node.class) candidates.push({ class: node.class });
  const [alike = []] = candidates.map((selector) => add(tool.plain(selector, node), { alone: false }));
  const [first] = candidates;
  if (first && !hasUnique()) {
    for (const anchor of anchorsOf(tree, node, alike)) {
      if (!hasUnique()) for (const locator of tool.anchored(first, node, anchor)) add(locator);
    }
    // Maestro counts from the top of the screen, and the others in the tree's order.
    const counted = format === 'maestro' ? inMaestroOrder(alike) : alike;
    if (counted.includes(node))
      add(tool.plain({ ...first, nth: counted.indexOf(node) }, node), { positional: true });
  }
  if (format === 'appium' && node.class)
    add(appiumLocator('xpath', pathTo(tree, node)), { positional: true });
  const rank = ({ matches, positional }: ExportedSelector): number => (matches > 1 ? 2 : Number(positional));
  return [...exported.values()].sort((a, b) => rank(a) - rank(b));
}
