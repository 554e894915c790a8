/** Appium's locators as the clients for Java, Python and JavaScript (WebdriverIO) write them. */
import type { AppiumLanguage } from './formats';
import { notLocator, quote, readString } from './strings';

const strategies = {
  id: { java: 'id', python: 'ID', javascript: 'id=' },
  'accessibility id': { java: 'accessibilityId', python: 'ACCESSIBILITY_ID', javascript: '~' },
  'class name': { java: 'className', python: 'CLASS_NAME', javascript: 'class name:' },
  xpath: { java: 'xpath', python: 'XPATH', javascript: '' },
  'css selector': { java: 'cssSelector', python: 'CSS_SELECTOR', javascript: '' },
  '-android uiautomator': {
    java: 'androidUIAutomator',
    python: 'ANDROID_UIAUTOMATOR',
    javascript: 'android=',
  },
} as const;

export type Strategy = keyof typeof strategies;

export interface AppiumLocator {
  using: Strategy;
  value: string;
  /** Null for a bare XPath or UiSelector, and for a request's JSON. */
  language: AppiumLanguage | null;
}

export function writeAppium(using: Strategy, value: string, language: AppiumLanguage): string {
  const name = strategies[using][language];
  if (language === 'java') return `AppiumBy.${name}(${quote(value)})`;
  return language === 'python'
    ? `driver.find_element(AppiumBy.${name}, ${quote(value)})`
    : `$(${quote(name + value)})`;
}

const byName = new Map<string, Strategy>([
  ['id', 'id'],
  ['accessibilityid', 'accessibility id'],
  ['accessibility', 'accessibility id'],
  ['classname', 'class name'],
  ['xpath', 'xpath'],
  ['css', 'css selector'],
  ['cssselector', 'css selector'],
  ['androiduiautomator', '-android uiautomator'],
  ['uiautomator', '-android uiautomator'],
]);

function strategyOf(name: string): Strategy {
  const strategy = byName.get(name.toLowerCase().replace(/[^a-z]/g, ''));
  if (strategy) return strategy;
  throw notLocator(
    `"${name}" is not among the strategies id, accessibility id, class name, xpath, css selector and -android uiautomator`,
  );
}

/** https://webdriver.io/docs/selectors#mobile-selectors */
function readWebdriverIo(selector: string, called: boolean): AppiumLocator | null {
  const found = (using: Strategy, value: string): AppiumLocator => ({ using, value, language: 'javascript' });
  const [, name, value = ''] =
    /^(id|accessibility id|class name|xpath|-android uiautomator):(?! )(.+)$/s.exec(selector) ?? [];
  // Uncalled, "id:…" may as well be a part of a resource id.
  if (name && (called || name !== 'id')) return found(strategyOf(name), value);
  if (/^~./s.test(selector)) return found('accessibility id', selector.slice(1));
  if (selector.startsWith('id=')) return found('id', selector.slice(3));
  if (selector.startsWith('android=')) return found('-android uiautomator', selector.slice(8));
  if (!called) return null;
  if (/^\(*\.{0,2}\//.test(selector)) return found('xpath', selector);
  if (/^android\.widget\.\w+$/i.test(selector)) return found('class name', selector);
  return found('css selector', selector);
}

const forms: Array<[pattern: RegExp, language: AppiumLanguage | null]> = [
  [/\b(?:Appium|Mobile)?By\.([A-Z_]+)\s*,\s*(?:value\s*=)?/, 'python'],
  [/\b(?:Appium|Mobile)?By\.(\w+)\s*\(/, 'java'],
  [/@(?:Android)?FindBy\s*\(\s*(\w+)\s*=/, 'java'],
  [/\bfind_elements?_by_(\w+)\s*\(/, 'python'],
  [/\bfindElements?By(\w+)\s*\(/, 'java'],
  [/\bfind_elements?\s*\(\s*(?:by\s*=\s*)?["']([\w -]+)["']\s*,\s*(?:value\s*=)?/, 'python'],
  [/\bfindElements?\s*\(\s*["']([\w -]+)["']\s*,/, 'javascript'],
  [/^\{\s*"(?:using|strategy)"\s*:\s*"([\w -]+)"\s*,\s*"(?:value|selector)"\s*:/, null],
  [/(?:^|[\s.=(])\$\$?\(()/, 'javascript'],
];

function firstForm(code: string): { match: RegExpExecArray; language: AppiumLanguage | null } | undefined {
  return forms
    .flatMap(([pattern, language]) => {
      const match = pattern.exec(code);
      return match ? { match, language } : [];
    })
    .sort((a, b) => a.match.index - b.match.index)[0];
}

/** The locator in a line of a test. Null when the line holds none. */
export function readAppium(code: string): AppiumLocator | null {
  if (/^(?:new\s+)?Ui(?:Selector|Scrollable)\s*\(/.test(code))
    return { using: '-android uiautomator', value: code, language: null };
  if (/^\(*\//.test(code)) return { using: 'xpath', value: code, language: null };
  const bare = readWebdriverIo(code, false);
  const form = firstForm(code);
  if (bare || !form) return bare;
  const { match, language } = form;
  const { value, rest } = readString(code.slice(match.index + match[0].length));
  if (firstForm(rest)) throw notLocator('it holds several searches, and they are tried one at a time');
  return match[1] ? { using: strategyOf(match[1]), value, language } : readWebdriverIo(value, true);
}
