/**
 * Paths of names, positions and equal labels, which are all that Tapscope writes and most of what tests hold. They
 * take a pass over the nodes for each step, where the library needs a DOM of the whole tree.
 */
import type { UiNode } from './model';
import type { Nodes } from './nodes';

const FIELDS = { text: 'text', 'content-desc': 'desc', 'resource-id': 'id', class: 'class' } as const;
const TEST = String.raw`@(text|content-desc|resource-id|class)=("[^"]*"|'[^']*')`;
const STEP = new RegExp(
  String.raw`/\.\.|(?<slashes>//?)(?<name>\*|[A-Za-z_][\w.-]*)(?:\[(?<position>\d+)\]|\[(?<tests>${TEST}(?: and ${TEST})*)\])?`,
  'gy',
);
/** The document and its `hierarchy` element take the first two places, and the nodes the rest. */
const FIRST = 2;

type Step = Partial<Record<'slashes' | 'name' | 'position' | 'tests', string>>;

function takeStep({ nodes }: Nodes, tags: string[], from: Uint8Array, step: Step): Uint8Array {
  const { slashes, name, position, tests = '' } = step;
  const equal = [...tests.matchAll(new RegExp(TEST, 'g'))].map(([, field, value = '']) => ({
    field: FIELDS[field as keyof typeof FIELDS],
    value: value.slice(1, -1),
  }));
  const hasLabels = (node: UiNode | undefined): boolean => {
    for (const { field, value } of equal) if (node?.[field] !== value) return false;
    return true;
  };
  const to = new Uint8Array(from.length);
  const within = from.slice();
  const counts = new Uint32Array(position === undefined ? 0 : from.length);
  for (let at = Math.max(1, from.indexOf(1)); at < from.length; at++) {
    const node = at < FIRST ? undefined : nodes[at - FIRST];
    const parent = node ? (node.parent ?? -1) + FIRST : 0;
    if (!slashes) {
      if (from[at]) to[parent] = 1;
      continue;
    }
    if (!within[parent]) continue;
    if (slashes === '//') within[at] = 1;
    if (name !== '*' && name !== (node ? tags[at - FIRST] : 'hierarchy')) continue;
    if (position !== undefined) counts[parent] = (counts[parent] ?? 0) + 1;
    const fits = position === undefined || counts[parent] === Number(position);
    if (fits && hasLabels(node)) to[at] = 1;
  }
  return to;
}

/** Null for any other expression. `tags` are the elements' names. */
export function selectBySimplePath(tree: Nodes, expression: string, tags: string[]): UiNode[] | null {
  const [, path = expression, nth] = /^\((.+)\)\[([1-9]\d*)\]$/s.exec(expression) ?? [];
  const steps = [...path.matchAll(STEP)];
  if (path === '' || steps.map(([step]) => step).join('') !== path) return null;
  let reached: Uint8Array = new Uint8Array(tree.nodes.length + FIRST).fill(1, 0, 1);
  for (const { groups = {} } of steps) reached = takeStep(tree, tags, reached, groups);
  const found = tree.nodes.filter(({ index }) => reached[index + FIRST]);
  if (nth === undefined) return found;
  const place = Number(nth) - 1 - (reached[0] ?? 0) - (reached[1] ?? 0);
  return place < 0 ? [] : found.slice(place, place + 1);
}
