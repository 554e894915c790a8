/** For a locator that matches nothing: the elements that come nearest, how they differ, and a locator that works. */
import { exportSelectors } from '../export-selectors';
import type { Screen } from '../hit-test';
import { normalizeLabel } from '../labels';
import type { ParsedTree, UiNode } from '../model';
import { likeness } from '../nearest-labels';
import { isShown, shortId, publicText } from '../nodes';
import type { Locator } from './locator';
import { quote, readString } from './strings';

export interface NearMiss {
  node: UiNode;
  difference: string;
  /** In the pasted locator's tool and language. Null when that tool has nothing to find the element by. */
  working: string | null;
}

type Field = 'text' | 'desc' | 'hint' | 'id' | 'class';

/** A value that the locator asks for, and the fields in which it may stand. */
interface Wanted {
  value: string;
  fields: Field[];
}

const fieldNames: Record<Field, string> = {
  text: 'text',
  desc: 'content-desc',
  hint: 'hint',
  id: 'resource-id',
  class: 'class',
};
const allFields = Object.keys(fieldNames) as Field[];
const shown = 5;
const leastLikeness = 0.4;

function fieldOf(name: string): Field[] {
  if (/desc/i.test(name)) return ['desc'];
  return /id\b|resourceId/i.test(name) ? ['id'] : /class/i.test(name) ? ['class'] : ['text'];
}

function wantedBy(locator: Locator): Wanted[] {
  if (locator.tool === 'maestro') {
    const { selector } = locator;
    const { text, id } = (typeof selector === 'object' ? selector : { text: selector }) as Record<
      string,
      string | number | undefined
    >;
    return [
      ...(text === undefined ? [] : [{ value: String(text), fields: ['text', 'desc', 'hint'] as Field[] }]),
      ...(id === undefined ? [] : [{ value: String(id), fields: ['id'] as Field[] }]),
    ];
  }
  const { using, value } = locator;
  if (using === 'xpath') {
    const tests = [...value.matchAll(/(?:@([\w-]+)|text\(\))\)?\s*[=,]\s*(?:"([^"]*)"|'([^']*)')/g)].filter(
      ([, name]) => /^(?:text|content-desc|resource-id|class)$/.test(name ?? 'text'),
    );
    const tag = /\/([a-z]\w*(?:\.\w+)+)[^/]*$/i.exec(value.replace(/"[^"]*"|'[^']*'/g, ''))?.[1];
    return [
      ...tests.map(([, name = 'text', double, single]) => ({
        value: double ?? single ?? '',
        fields: fieldOf(name),
      })),
      ...(tag ? [{ value: tag, fields: fieldOf('class') }] : []),
    ];
  }
  if (using !== '-android uiautomator')
    return [{ value, fields: using === 'accessibility id' ? ['desc'] : fieldOf(using) }];
  return [...value.matchAll(/\.(\w+)\(\s*("(?:\\.|[^"\\])*")/g)].map(([, name = '', string = '']) => ({
    value: readString(string).value,
    fields: fieldOf(name),
  }));
}

function compare(
  node: UiNode,
  { value, fields }: Wanted,
  field: Field,
): { score: number; difference: string | null } {
  const actual = field === 'text' ? publicText(node) : node[field];
  const asked = fields.includes(field);
  const has = `its ${fieldNames[field]} is ${quote(actual.slice(0, 80))}`;
  const result = (score: number, how: string): ReturnType<typeof compare> => ({
    score: asked ? score : score * 0.9,
    difference: `${has}${how}${asked ? '' : `, and the locator looks at ${fieldNames[fields[0] ?? 'text']}`}`,
  });
  if (actual === '' || (field === 'class') !== fields.includes('class'))
    return { score: 0, difference: `it has no ${fieldNames[fields[0] ?? 'text']}` };
  if (actual === value) return asked ? { score: 1, difference: null } : result(1, '');
  const [mine, theirs] = field === 'id' ? [shortId(node), value.replace(/^.*:id\//, '')] : [actual, value];
  if (mine === theirs) return result(0.98, asked && value.includes(':id/') ? ', with another package' : '');
  if (normalizeLabel(mine) === normalizeLabel(theirs))
    return result(0.97, ', which differs in spaces or in characters that look alike');
  const [a, b] = [normalizeLabel(mine).toLowerCase(), normalizeLabel(theirs).toLowerCase()];
  if (a === b) return result(0.95, ', which differs in letter case');
  if (b !== '' && a.includes(b))
    return result(0.6 + (0.3 * b.length) / a.length, ', of which the locator gives only a part');
  return result(0.85 * likeness(a, b), `, not ${quote(value.slice(0, 80))}`);
}

/** Why an element that has every value is still not matched. */
function otherReason(locator: Locator, node: UiNode): string {
  if (locator.tool === 'appium' && locator.using === 'id') {
    return 'its resource-id has no package, and Appium puts the app’s before it unless disableIdLocatorAutocompletion is set';
  }
  if (locator.tool === 'appium' && locator.value.includes('text()'))
    return 'it has this text in @text, and text() is always empty in Appium’s page source';
  if (!isShown(node)) return 'it has these values, but is not shown';
  return 'it has these values, but not the place, state or index that the locator also asks for';
}

export function nearestTo(tree: ParsedTree, locator: Locator, screen: Screen | null): NearMiss[] {
  const wanted = wantedBy(locator);
  const weight = ({ fields }: Wanted): number => (fields.includes('class') && wanted.length > 1 ? 0.15 : 1);
  const total = wanted.reduce((sum, each) => sum + weight(each), 0);
  const format =
    locator.tool === 'maestro'
      ? 'maestro'
      : locator.language === null && locator.using === '-android uiautomator'
        ? 'uiselector'
        : 'appium';
  const language = (locator.tool === 'appium' && locator.language) || 'java';
  // The rows of a list share their ids and classes, and most fields are empty.
  const compared = new Map(wanted.map((each) => [each, new Map<string, ReturnType<typeof compare>>()]));
  const compareOnce: typeof compare = (node, each, field) => {
    const key = `${field} ${node.password} ${node[field]}`;
    const result = compared.get(each)?.get(key) ?? compare(node, each, field);
    compared.get(each)?.set(key, result);
    return result;
  };
  return tree.nodes
    .map((node) => {
      const parts = wanted.map((each) => {
        const best = [...new Set([...each.fields, ...allFields])]
          .map((field) => compareOnce(node, each, field))
          .reduce((a, b) => (b.score > a.score ? b : a));
        return { ...best, score: best.score * weight(each) };
      });
      return { node, parts, score: parts.reduce((sum, { score }) => sum + score, 0) / total };
    })
    .filter(({ score }) => score >= leastLikeness)
    .sort((a, b) => b.score - a.score)
    .slice(0, shown)
    .map(({ node, parts }) => {
      const difference =
        parts.flatMap((part) => part.difference ?? []).join('; ') || otherReason(locator, node);
      const working = exportSelectors(tree, node, format, screen, language).find(
        ({ matches }) => matches === 1,
      );
      return {
        node,
        difference: `${difference[0]?.toUpperCase()}${difference.slice(1)}.`,
        working: working?.code ?? null,
      };
    });
}
