/** UiAutomator's UiSelector, as Appium's `-android uiautomator` strategy takes it. */
import { RE2JS } from 're2js';
import type { UiNode } from '../model';
import { insidesOf, parentOf, type Nodes } from '../nodes';
import { notLocator, readString } from './strings';

type Argument = string | number | boolean | Chain;

interface Chain {
  scrollable: boolean;
  calls: Array<{ name: string; args: Argument[] }>;
}

const maxDepth = 20;

function parseArguments(text: string, depth: number): [Argument[], string] {
  const args: Argument[] = [];
  let rest = text.trimStart();
  while (!rest.startsWith(')')) {
    const plain = /^(?:-?\d+(?:\.\d+)?|true|false)\b/.exec(rest)?.[0];
    const className = /^([\w.]+)\.class\b/.exec(rest);
    let argument: Argument;
    if (plain) [argument, rest] = [JSON.parse(plain) as number | boolean, rest.slice(plain.length)];
    else if (className) [argument, rest] = [className[1] ?? '', rest.slice(className[0].length)];
    else if (rest.startsWith('"')) ({ value: argument, rest } = readString(rest));
    else if (rest.startsWith("'")) throw notLocator('Appium takes only double quotes inside a UiSelector');
    else [argument, rest] = parseChain(rest, depth + 1);
    args.push(argument);
    rest = rest.replace(/^\s*,?\s*/, '');
  }
  return [args, rest.slice(1)];
}

function parseChain(text: string, depth: number): [Chain, string] {
  const start = /^\s*(?:new\s+)?Ui(Selector|Scrollable)\s*\(/.exec(text);
  if (!start || depth > maxDepth)
    throw notLocator(`a UiSelector or a closing bracket is missing at ${JSON.stringify(text.slice(0, 30))}`);
  let [, rest] = parseArguments(text.slice(start[0].length), depth);
  const chain: Chain = { scrollable: start[1] === 'Scrollable', calls: [] };
  for (let call; (call = /^\s*\.\s*(\w+)\s*\(/.exec(rest));) {
    const [args, after] = parseArguments(rest.slice(call[0].length), depth);
    chain.calls.push({ name: call[1] ?? '', args });
    rest = after;
  }
  return [chain, rest];
}

const fields = {
  text: 'text',
  description: 'desc',
  resourceId: 'id',
  className: 'class',
  packageName: 'package',
} as const;
const flags = [
  'checkable',
  'checked',
  'clickable',
  'enabled',
  'focusable',
  'focused',
  'longClickable',
  'scrollable',
  'selected',
] as const;

function patternOf(source: string, dotAll: boolean): (value: string) => boolean {
  try {
    const pattern = RE2JS.compile(source, dotAll ? RE2JS.DOTALL : 0);
    return (value) => pattern.matches(value);
  } catch (error) {
    throw notLocator(
      `/${source}/ is no regular expression that can be run here (${(error as Error).message})`,
    );
  }
}

/** Whole values are compared with their case; Contains and StartsWith ignore it, as UiAutomator does. */
function testOf(tree: Nodes, name: string, argument: Argument | undefined): (node: UiNode) => boolean {
  const [, base, how] =
    /^(text|description|resourceId|className|packageName)(Contains|StartsWith|Matches)?$/.exec(name) ?? [];
  const labelled = base === 'text' || base === 'description';
  if (base && typeof argument === 'string' && (labelled || !how || how === 'Matches')) {
    const field = fields[base as keyof typeof fields];
    const lower = argument.toLowerCase();
    if (how === 'Contains') return (node) => node[field].toLowerCase().includes(lower);
    if (how === 'StartsWith') return (node) => node[field].toLowerCase().startsWith(lower);
    const fits = how ? patternOf(argument, labelled) : (value: string): boolean => value === argument;
    return (node) => fits(node[field]);
  }
  const flag = flags.find((each) => each === name);
  if (flag && typeof argument === 'boolean') return (node) => node[flag] === argument;
  if (name === 'index' && typeof argument === 'number') {
    const counts = new Map<number | null, number>();
    const places = tree.nodes.map(({ parent }) => {
      const place = counts.get(parent) ?? 0;
      counts.set(parent, place + 1);
      return place;
    });
    return (node) => Number(node.extra.index ?? places[node.index]) === argument;
  }
  throw notLocator(
    `UiSelector has no ${name}(${typeof argument === 'object' ? 'UiSelector' : typeof argument})`,
  );
}

/** What a UiScrollable looks for, among what is on the screen now. */
function soughtBy({ calls }: Chain): Chain {
  const { name = '', args = [] } = calls.at(-1) ?? {};
  const [first, second] = args;
  const by = (method: string, value: Argument | undefined): Chain => ({
    scrollable: false,
    calls: [{ name: method, args: [value ?? ''] }],
  });
  if (name === 'scrollIntoView' && typeof first === 'object') return first;
  if (name === 'scrollTextIntoView' || name === 'getChildByText') return by('text', second ?? first);
  if (name === 'scrollDescriptionIntoView') return by('description', first);
  if (name === 'getChildByDescription') return by('descriptionContains', second);
  throw notLocator(`a UiScrollable that ends in ${name || 'nothing'} only scrolls, and names no element`);
}

function select(tree: Nodes, chain: Chain, scope: UiNode[]): UiNode[] {
  const { calls } = chain.scrollable ? soughtBy(chain) : chain;
  const isLink = ({ name }: { name: string }): boolean => name === 'childSelector' || name === 'fromParent';
  const tests = calls
    .filter((call) => !isLink(call) && call.name !== 'instance')
    .map(({ name, args }) => testOf(tree, name, args[0]));
  let found = scope.filter((node) => tests.every((test) => test(node)));
  const instance = calls.findLast(({ name }) => name === 'instance')?.args[0];
  if (instance !== undefined) found = found.slice(Number(instance), Number(instance) + 1);
  for (const {
    name,
    args: [inner],
  } of calls.filter(isLink)) {
    if (typeof inner !== 'object') throw notLocator(`${name} takes a UiSelector`);
    const roots = found.flatMap((node) => (name === 'fromParent' ? (parentOf(tree, node) ?? []) : node));
    found = select(tree, inner, [...insidesOf(tree, roots)]);
  }
  return found;
}

/** Several selectors between semicolons give the matches of each. */
export function selectByUiSelector(tree: Nodes, source: string): UiNode[] {
  const found = new Set<UiNode>();
  let rest = source;
  do {
    const [chain, after] = parseChain(rest, 0);
    for (const node of select(tree, chain, tree.nodes)) found.add(node);
    rest = after.replace(/^\s*;?\s*/, '');
  } while (rest !== '');
  return [...found];
}
