/** A locator pasted from a test, and what it matches under its own tool's rules. */
import { parse } from 'yaml';
import type { Screen } from '../hit-test';
import { matchMaestro } from '../maestro-selector';
import type { UiNode } from '../model';
import type { Nodes } from '../nodes';
import { selectByCss } from '../web/css';
import { selectByXPath } from '../xpath';
import { readAppium, type AppiumLocator } from './appium-code';
import { notLocator } from './strings';
import { selectByUiSelector } from './ui-selector';

export type Locator = ({ tool: 'appium' } & AppiumLocator) | { tool: 'maestro'; selector: unknown };

const maxCharacters = 10_000;
const maestroStart =
  /^(?:-\s+)?(?:(?:tapOn|doubleTapOn|longPressOn|assertVisible|assertNotVisible|copyTextFrom|element|visible|notVisible|scrollUntilVisible|extendedWaitUntil):\s|(?:id|text):\s+["'\w])/;
const wrappers =
  /^(?:tapOn|doubleTapOn|longPressOn|assert\w+|copyTextFrom|element|visible|notVisible|scrollUntilVisible|extendedWaitUntil)$/;
/** They say how to tap, or how long to wait, and choose no element. */
const options =
  /^(?:label|optional|point|repeat|delay|retryTapIfNoChange|waitToSettleTimeoutMs|waitUntilVisible|timeout|direction|speed|visibilityPercentage|centerElement)$/;

function unwrap(value: unknown): unknown {
  if (Array.isArray(value) && value.length > 1)
    throw notLocator('it holds several commands, and they are tried one at a time');
  if (Array.isArray(value)) return unwrap(value[0]);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([key]) => !options.test(key));
  const [only] = entries;
  if (!only) throw notLocator('it names a point, and no element');
  return entries.length === 1 && wrappers.test(only[0]) ? unwrap(only[1]) : Object.fromEntries(entries);
}

function readMaestro(text: string): unknown {
  // A one-line field turns the line breaks of pasted YAML into spaces, which leaves the indentation to restore them by.
  const lines = text.includes('\n')
    ? text
    : text.replace(
        /("(?:\\.|[^"\\])*"|'[^']*')| (?= +(?:- )?\w+:(?: |$))(?<! {2})/g,
        (_, string?: string) => string ?? '\n',
      );
  if (lines.includes('${')) throw notLocator('it holds a variable');
  let value: unknown;
  try {
    value = parse(lines);
  } catch (error) {
    throw notLocator(`it is no valid YAML (${(error as Error).message.split('\n')[0]?.slice(0, 200)})`);
  }
  return unwrap(value);
}

/** Null for ordinary words. Throws for what is plainly a locator and cannot be tried. */
export function readLocator(query: string): Locator | null {
  const text = query.trim();
  if (text.length > maxCharacters) throw notLocator('it has over 10,000 characters');
  if (maestroStart.test(text)) return { tool: 'maestro', selector: readMaestro(text) };
  const appium = readAppium(text);
  return appium && { tool: 'appium', ...appium };
}

/** In the tool's own order: it acts on the first. */
export function matchLocator(tree: Nodes, locator: Locator, screen: Screen | null = null): UiNode[] {
  if (locator.tool === 'maestro') return matchMaestro(tree, locator.selector, screen);
  const { using, value } = locator;
  if (using === 'xpath') return selectByXPath(tree, value);
  if (using === 'css selector') {
    if (tree.nodes.some(({ web }) => web)) return selectByCss(tree, value);
    throw notLocator('a CSS selector is tried in a web page, and none has been read on this screen');
  }
  if (using === '-android uiautomator') return selectByUiSelector(tree, value);
  if (using === 'accessibility id') return tree.nodes.filter(({ desc }) => desc !== '' && desc === value);
  if (using === 'class name') return tree.nodes.filter((node) => node.class === value);
  // Appium puts the app's package before an id that has none, so it misses a bare id such as Compose's test tags.
  // https://github.com/appium/appium-uiautomator2-server/blob/master/app/src/main/java/io/appium/uiautomator2/utils/ElementLocationHelpers.java
  return tree.nodes.filter(
    (node) => node.id === (node.web || value.includes(':id/') ? value : `${node.package}:id/${value}`),
  );
}
