import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  parseDocument,
  visit,
  type Document,
} from 'yaml';
import type { FlowProblem } from '@shared/commands/flows';
import { describeError } from '@shared/errors';
import { markScripts, markVariables, restoreDollars, unmarkVariables } from './variables';

const maxItems = 200_000;
const maxDepth = 40;

/** Something wrong at one line of a flow. */
export class LineError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(unmarkVariables(message));
    this.line = line;
  }
}

/** Makes whatever `work` throws a problem of this line. */
export function atLine<Result>(line: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new LineError(line, describeError(error));
  }
}

/** Collects every problem of a flow, so that one attempt names them all. */
export class Problems {
  readonly problems: FlowProblem[] = [];

  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LineError)) throw error;
      this.problems.push({ line: error.line, message: error.message });
      return undefined;
    }
  }
}

export interface Entry {
  key: string;
  line: number;
  item: Item;
}

/**
 * A scalar keeps its text, so that `007` and `1.50` are typed as they were written. `stray` is a `${…}` in it that
 * names no variable.
 */
export type Item = { line: number } & (
  | { kind: 'empty' }
  | { kind: 'scalar'; text: string; value: unknown; stray?: string }
  | { kind: 'list'; items: Item[] }
  | { kind: 'map'; entries: Entry[] }
);

/** `Wait For`, `wait_for`, `waitFor` and `wait-for` are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s._-]/g, '');
}

export function findName(names: string[], wanted: string): string | undefined {
  return names.includes(wanted) ? wanted : names.find((name) => plainName(name) === plainName(wanted));
}

export const entriesIn = (item: Item): Entry[] => (item.kind === 'map' ? item.entries : []);

export function entryOf(item: Item, key: string): Entry | undefined {
  return entriesIn(item).find((entry) => plainName(entry.key) === plainName(key));
}

export function mapOf(line: number, entries: Entry[]): Item {
  return { kind: 'map', line, entries };
}

export function scalarOf(line: number, text: string): Item {
  return { kind: 'scalar', line, text, value: text };
}

export function withoutKeys(item: Item, keys: readonly string[]): Item {
  if (item.kind !== 'map') return item;
  return { ...item, entries: item.entries.filter(({ key }) => !findName([...keys], key)) };
}

export function onlyKeys(item: Item, keys: string[]): Item {
  return item.kind === 'map'
    ? { ...item, entries: item.entries.filter(({ key }) => findName(keys, key)) }
    : item;
}

export function listOf({ key, line, item }: Entry): Item[] {
  if (item.kind === 'list') return item.items;
  if (item.kind === 'empty') return [];
  throw new LineError(line, `"${key}" must be a list: begin each of its items with "- ".`);
}

/** To presets and to Midscene, null is an absent field. Read as text, it would be typed or looked for. */
export function withoutNulls(item: Item): Item {
  if (item.kind !== 'map') return item;
  const entries = item.entries.filter((entry) => entry.item.kind !== 'scalar' || entry.item.value !== null);
  return { ...item, entries };
}

export function toPlain(item: Item): unknown {
  if (item.kind === 'list') return item.items.map(toPlain);
  if (item.kind === 'map')
    return Object.fromEntries(item.entries.map((entry) => [entry.key, toPlain(entry.item)]));
  return item.kind === 'scalar' ? item.value : null;
}

/**
 * YAML reads the first word of `!Passw0rd` as a tag and of `&more text` as an anchor, and drops it from the text.
 * A standard tag, and an anchor that an alias uses, were meant as such.
 */
function refuseDroppedText(document: Document, lines: LineCounter): void {
  const aliases = new Set<string>();
  visit(document, { Alias: (_, { source }) => void aliases.add(source) });
  visit(document, {
    Value: (_, node) => {
      const tagged = node.tag && !/^tag:yaml.org,2002:(str|int|float|bool|null|map|seq)$/.test(node.tag);
      const anchored = isScalar(node) && node.anchor && !aliases.has(node.anchor);
      if (!tagged && !anchored) return;
      const { line } = lines.linePos(node.range?.[0] ?? 0);
      throw new LineError(line, `Text that begins with "${tagged ? '!' : '&'}" needs quotes around it.`);
    },
  });
}

function checked(document: Document, lines: LineCounter): Document {
  const [error] = document.errors;
  if (!error) {
    refuseDroppedText(document, lines);
    return document;
  }
  const messages: Record<string, string> = {
    MULTIPLE_DOCS: 'A flow is one YAML document, and a second begins here',
    TAG_RESOLVE_FAILED: 'Text that begins with "!" needs quotes around it',
    BLOCK_AS_IMPLICIT_KEY: `${error.message}. Check the indentation, and put quotes around text that holds ": "`,
  };
  throw new LineError(lines.linePos(error.pos[0]).line, `${messages[error.code] ?? error.message}.`);
}

/** With its variables marked. Throws the first syntax error. */
export function parseYaml(source: string, paths = false, lineCounter = new LineCounter()): Document {
  const marked = markVariables(source, paths).replace(/\r\n?/g, '\n');
  return checked(parseDocument(marked, { lineCounter, prettyErrors: false }), lineCounter);
}

/** JSON is YAML too. */
export function readDocument(source: string, paths = false): Item {
  const lines = new LineCounter();
  return toItem(parseYaml(source, paths, lines), lines, restoreDollars);
}

/** The documents of a Maestro flow, with their scripts marked. Of a key that is given twice, its parser takes the last. */
export function readMaestroDocuments(source: string): Item[] {
  const lineCounter = new LineCounter();
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false };
  return parseAllDocuments(source.replace(/\r\n?/g, '\n'), options).map((document) =>
    toItem(checked(document, lineCounter), lineCounter, markScripts),
  );
}

function toItem(document: Document, lines: LineCounter, finish: (text: string) => string): Item {
  const lineOf = (node: unknown, fallback: number): number => {
    const start = (node as { range?: number[] } | null)?.range?.[0];
    return start === undefined ? fallback : lines.linePos(start).line;
  };
  const anchors = new Map<string, unknown>();
  const targets = new Map<unknown, unknown>();
  let count = 0;

  const convert = (node: unknown, near: number, depth: number): Item => {
    const line = lineOf(node, near);
    if (++count > maxItems) throw new LineError(line, `The flow expands to more than ${maxItems} values.`);
    if (depth > maxDepth) throw new LineError(line, `The flow nests more than ${maxDepth} levels deep.`);
    if (isAlias(node)) {
      if (!targets.has(node)) targets.set(node, anchors.get(node.source));
      if (!targets.get(node)) throw new LineError(line, `Text that begins with "*" needs quotes around it.`);
      return convert(targets.get(node), line, depth + 1);
    }
    if ((isSeq(node) || isMap(node) || isScalar(node)) && node.anchor) anchors.set(node.anchor, node);
    if (isSeq(node))
      return { kind: 'list', line, items: node.items.map((item) => convert(item, line, depth + 1)) };
    if (isMap(node)) {
      const entries = node.items.map(({ key, value }) => {
        const keyLine = lineOf(key, line);
        if (!isScalar(key))
          throw new LineError(keyLine, 'A key must be a word. Text with braces needs quotes.');
        return { key: finish(key.source ?? ''), line: keyLine, item: convert(value, keyLine, depth + 1) };
      });
      return mapOf(line, [...new Map(entries.map((entry) => [entry.key, entry])).values()]);
    }
    if (!isScalar(node) || (node.value === null && !node.source)) return { kind: 'empty', line: near };
    const text = finish(node.source ?? '');
    const stray = /\$\{[^}]{0,60}\}?/.exec(node.source ?? '')?.[0];
    return { kind: 'scalar', line, text, stray, value: typeof node.value === 'string' ? text : node.value };
  };
  return convert(document.contents, 1, 0);
}
