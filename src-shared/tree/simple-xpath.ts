/**
 * Paths of names, positions and equal labels, which are all that Tapscope writes and most of what tests hold. They
 * follow the nodes themselves, where the library needs a DOM of the whole tree.
 */
import type { UiNode } from './model';
import { perTree, remembered, type Nodes } from './nodes';

const FIELDS = { text: 'text', 'content-desc': 'desc', 'resource-id': 'id', class: 'class' } as const;
const TEST = String.raw`@(text|content-desc|resource-id|class)=("[^"]*"|'[^']*')`;
const STEP = new RegExp(
  String.raw`/\.\.|(?<slashes>//?)(?<name>\*|[A-Za-z_][\w.-]*)(?:\[(?<position>\d+)\]|\[(?<tests>${TEST}(?: and ${TEST})*)\])?`,
  'gy',
);
/** The document and its `hierarchy` element take the first two places, and the nodes the rest. */
const FIRST = 2;

type Step = Partial<Record<'slashes' | 'name' | 'position' | 'tests', string>>;

const parentPlace = ({ parent }: UiNode): number => (parent ?? -1) + FIRST;

const childPlaces = perTree(({ nodes }) => {
  const children: number[][] = [[1]];
  for (const node of nodes) (children[parentPlace(node)] ??= []).push(node.index + FIRST);
  return children;
});

function takeStep(tree: Nodes, tags: string[], from: number[], step: Step): number[] {
  const { slashes, name, position, tests = '' } = step;
  const nodeAt = (place: number): UiNode | undefined =>
    place < FIRST ? undefined : tree.nodes[place - FIRST];
  if (!slashes) {
    const above = (place: number, node = nodeAt(place)): number => (node ? parentPlace(node) : 0);
    return [...new Set(from.filter((place) => place > 0).map((place) => above(place)))];
  }
  const equal = [...tests.matchAll(new RegExp(TEST, 'g'))].map(([, field, value = '']) => ({
    field: FIELDS[field as keyof typeof FIELDS],
    value: value.slice(1, -1),
  }));
  const [children, parents] = [childPlaces(tree), new Set(from)];
  if (slashes === '//')
    for (const parent of parents) children[parent]?.forEach((child) => parents.add(child));
  return [...parents].flatMap((parent) => {
    const named = (children[parent] ?? []).filter(
      (place) => name === '*' || name === (place < FIRST ? 'hierarchy' : tags[place - FIRST]),
    );
    if (position !== undefined) return named[Number(position) - 1] ?? [];
    return named.filter((place) => equal.every(({ field, value }) => nodeAt(place)?.[field] === value));
  });
}

/** Null for any other expression. `tags` are the elements' names under that `naming`. */
export function selectBySimplePath(
  tree: Nodes,
  expression: string,
  naming: string,
  tags: string[],
): UiNode[] | null {
  const [, path = expression, nth] = /^\((.+)\)\[([1-9]\d*)\]$/s.exec(expression) ?? [];
  const steps = [...path.matchAll(STEP)];
  const [first, ...rest] = steps;
  if (!first || steps.map(([step]) => step).join('') !== path) return null;
  // The paths to the rows of a list all begin with the same search.
  let reached = remembered(tree, ['path', first[0], naming], () =>
    takeStep(tree, tags, [0], first.groups ?? {}),
  );
  for (const { groups = {} } of rest) reached = takeStep(tree, tags, reached, groups);
  const ordered = reached.toSorted((a, b) => a - b);
  return (nth === undefined ? ordered : ordered.slice(Number(nth) - 1, Number(nth))).flatMap((place) =>
    place < FIRST ? [] : (tree.nodes[place - FIRST] ?? []),
  );
}
