import { z } from 'zod';
import { formatBounds } from '../geometry/bounds';
import { parseJson } from '../text';
import { nodeFromAttributes, type Attributes } from './attributes';
import { oversizedTree, TREE_LIMITS } from './limits';
import { completeTree, failedTree, type ParsedTree, type UiNode } from './model';

const text = z.string().optional();
const elementSchema = z
  .object({
    text,
    'content-desc': text,
    contentDesc: text,
    'resource-id': text,
    resourceId: text,
    center: text,
    bounds: text,
    interactions: z.array(z.string()).default([]),
    state: z.array(z.string()).default([]),
    'off-screen': z.boolean().optional(),
    children: z.array(z.unknown()).default([]),
  })
  .refine(
    (element) => element.center ?? element.bounds ?? element['off-screen'] ?? element.children.length > 0,
    'it has no center',
  );

/** Reads what `android layout` prints: a list, nested in newer releases, in which most elements have a centre and no size. */
export function parseLayout(output: string): ParsedTree {
  if (output.length > TREE_LIMITS.bytes) return oversizedTree('bytes');
  const list = parseJson(output.slice(Math.max(0, layoutStart(output)), output.lastIndexOf(']') + 1));
  if (list === undefined) {
    const said = JSON.stringify(output.trim().slice(0, 160));
    return failedTree(`android layout gave no whole list of elements: ${said}. Run it again.`);
  }
  if (!Array.isArray(list)) return failedTree('This is not a list from android layout.');
  const nodes: UiNode[] = [];
  const waiting = list.toReversed().map((value): [unknown, UiNode | null] => [value, null]);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [value, parent] = next;
    const { data: element, error } = elementSchema.safeParse(value);
    if (!element) {
      const where = [nodes.length, ...(error.issues[0]?.path ?? [])].join('.');
      return failedTree(`This is not a list from android layout (at ${where}: ${error.issues[0]?.message}).`);
    }
    const node = nodeFromAttributes(attributesIn(element), nodes.length, parent);
    if (nodes.push(node) > TREE_LIMITS.nodes) return oversizedTree('nodes');
    if (node.depth >= TREE_LIMITS.depth) return oversizedTree('depth');
    for (const child of element.children.toReversed()) waiting.push([child, node]);
  }
  return completeTree(nodes);
}

/** Where the list begins, or -1. Notices may be printed before it. */
export function layoutStart(output: string): number {
  return output.search(/^\[\s*[{\]]/m);
}

/** Whether the node's bounds are only the pixel at its centre. */
export function hasCentreOnly(node: UiNode): boolean {
  return node.extra['bounds-from'] === 'center';
}

function attributesIn(element: z.output<typeof elementSchema>): Attributes {
  const attributes: Attributes = {
    text: element.text,
    'content-desc': element['content-desc'] ?? element.contentDesc,
    'resource-id': element['resource-id'] ?? element.resourceId,
    bounds: element.bounds,
  };
  for (const flag of [...element.interactions, ...element.state])
    attributes[flag.toLowerCase().replaceAll('_', '-')] ??= 'true';
  if (element['off-screen']) attributes.displayed = 'false';
  const centre = /^\[(-?\d{1,9}), ?(-?\d{1,9})\]$/.exec(element.center ?? '');
  if (centre && !element.bounds) {
    const [x, y] = [Number(centre[1]), Number(centre[2])];
    attributes.bounds = formatBounds([x, y, x + 1, y + 1]);
    attributes['bounds-from'] = 'center';
  }
  return attributes;
}
