import type { Screen } from './hit-test';
import type { ParsedTree, UiNode } from './model';
import { isEditable, isReadable } from './nodes';
import { candidateSelectors, pathTo, uniqueSelectors } from './rank-selectors';
import type { Selector } from './selector';
import { tagOf, xpathLiteral } from './xpath';

export const SELECTOR_FORMATS = ['tapscope', 'appium', 'uiselector', 'maestro'] as const;
export type SelectorFormat = (typeof SELECTOR_FORMATS)[number];

export interface ExportedSelector {
  code: string;
  /** How many nodes the code finds, by the rules of the tool that it is for. */
  matches: number;
  /** It counts matches or follows a path, so it breaks when the layout changes. */
  positional: boolean;
}

interface Tool {
  finds(node: UiNode, selector: Selector): boolean;
  write(selector: Selector, node: UiNode): string | null;
  /** The order in which the tool counts its matches, when it is not the document's. */
  order?: (a: UiNode, b: UiNode) => number;
}

/** A JSON string is also a valid Java string and a valid double-quoted YAML scalar. */
function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function findsExactly(node: UiNode, selector: Selector): boolean {
  return (['id', 'text', 'desc', 'class'] as const).every(
    (field) => (selector[field] ?? node[field]) === node[field],
  );
}

const uiSelector: Tool = {
  finds: findsExactly,
  write({ id, text, desc, class: className, nth }) {
    const calls = Object.entries({ resourceId: id, text, description: desc, className })
      .flatMap(([method, value]) => (value === undefined ? [] : `.${method}(${quote(value)})`))
      .join('');
    return `new UiSelector()${calls}${nth === undefined ? '' : `.instance(${nth})`}`;
  },
};

const appium: Tool = {
  finds: findsExactly,
  write({ id, text, desc, class: className, nth }, node) {
    const alone = [id, text, desc, className, nth].filter((part) => part !== undefined).length === 1;
    // Appium puts the app's package before an id that has none, and then misses it.
    if (alone && id?.includes(':id/')) return `AppiumBy.id(${quote(id)})`;
    if (alone && desc) return `AppiumBy.accessibilityId(${quote(desc)})`;
    const tests = Object.entries({ 'resource-id': id, text, 'content-desc': desc }).flatMap(
      ([name, value]) => (value === undefined ? [] : `@${name}=${xpathLiteral(value)}`),
    );
    const path = `//${className ? tagOf(node) : '*'}${tests.length > 0 ? `[${tests.join(' and ')}]` : ''}`;
    return `AppiumBy.xpath(${quote(nth === undefined ? path : `(${path})[${nth + 1}]`)})`;
  },
};

/** Maestro reads texts and ids as regular expressions in any case, and its text covers descriptions and hints. */
const maestro: Tool = {
  finds(node, { id, text, desc }) {
    const label = (text ?? desc)?.toLowerCase();
    return (
      (id === undefined || node.id.toLowerCase() === id.toLowerCase()) &&
      (label === undefined ||
        [node.text, node.desc, node.hint].some((value) => value.toLowerCase() === label))
    );
  },
  write({ id, text, desc, class: className, nth }) {
    if (className) return null;
    const lines = Object.entries({ id, text: text ?? desc }).flatMap(([name, value]) =>
      // Escaping the brace also keeps `${…}` from being run as a script.
      value === undefined ? [] : `${name}: ${quote(value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))}`,
    );
    return ['- tapOn:', ...lines, ...(nth === undefined ? [] : [`index: ${nth}`])].join('\n    ');
  },
  order: (a, b) => a.bounds[1] - b.bounds[1] || a.bounds[0] - b.bounds[0],
};

/** Ranked: unique and stable first, then positional, then those that find several nodes. */
export function exportSelectors(
  tree: ParsedTree,
  node: UiNode,
  format: SelectorFormat,
  screen: Screen | null,
): ExportedSelector[] {
  if (format === 'tapscope') {
    return uniqueSelectors(tree, node, screen).map((selector) => ({
      code: flowStep(selector),
      matches: 1,
      positional: selector.nth !== undefined || selector.xpath !== undefined,
    }));
  }
  const tool = { appium, uiselector: uiSelector, maestro }[format];
  const found = (selector: Selector): UiNode[] => tree.nodes.filter((other) => tool.finds(other, selector));
  const candidates = candidateSelectors(tree, node);
  if (isEditable(node) && format === 'maestro' && isReadable(node.hint)) candidates.push({ text: node.hint });
  if (candidates.length === 0 && node.class) candidates.push({ class: node.class });

  const exported = new Map<string, ExportedSelector>();
  const add = (code: string | null, matches: number, positional: boolean): void => {
    if (code !== null) exported.set(code, { code, matches, positional });
  };
  for (const selector of candidates) add(tool.write(selector, node), found(selector).length, false);
  const [first] = candidates;
  if (first && ![...exported.values()].some(({ matches }) => matches === 1)) {
    const nth = found(first)
      .sort(tool.order ?? (() => 0))
      .indexOf(node);
    add(tool.write({ ...first, nth }, node), 1, true);
  }
  if (format === 'appium' && node.class) {
    const code = `AppiumBy.xpath(${quote(pathTo(tree, node))})`;
    if (!exported.has(code)) add(code, 1, true);
  }
  const rank = ({ matches, positional }: ExportedSelector): number => (matches > 1 ? 2 : Number(positional));
  return [...exported.values()].sort((a, b) => rank(a) - rank(b));
}

function flowStep(selector: Selector): string {
  const fields = Object.entries(selector).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? quote(value) : value}`,
  );
  return `- tap: { ${fields.join(', ')} }`;
}
