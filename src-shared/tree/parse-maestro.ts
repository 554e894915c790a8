import { parseJson } from '../text';
import { nodeFromAttributes, type Attributes } from './attributes';
import { oversizedTree, TREE_LIMITS } from './limits';
import { completeTree, failedTree, type ParsedTree, type UiNode } from './model';

/** Maestro prints notices, such as the device that it runs on, before the JSON. */
const start = /^\{\s*"(?:attributes|children)"\s*:/m;

const androidNames = new Map([
  ['accessibilityText', 'content-desc'],
  ['hintText', 'hint'],
]);

export function isMaestroHierarchy(text: string): boolean {
  return start.test(text.slice(0, 20_000));
}

/** Reads what `maestro hierarchy` prints: https://github.com/mobile-dev-inc/Maestro/issues/1056 */
export function parseMaestroHierarchy(text: string): ParsedTree {
  if (text.length > TREE_LIMITS.bytes) return oversizedTree('bytes');
  const root = parseJson(text.slice(text.search(start), text.lastIndexOf('}') + 1));
  if (!root) return failedTree('The JSON of maestro hierarchy is cut short or damaged. Run it again.');
  const nodes: UiNode[] = [];
  const waiting: Array<[value: unknown, parent: UiNode | null]> = [[root, null]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [value, parent] = next;
    const { attributes: given, children, ...flags } = (value ?? {}) as Record<string, unknown>;
    const attributes: Attributes = {};
    for (const [name, each] of Object.entries({ ...flags, ...(given as object | undefined) })) {
      if (typeof each === 'string' || typeof each === 'boolean')
        attributes[androidNames.get(name) ?? name] = String(each);
    }
    // The outer levels stand for the document and its <hierarchy>, and are no views.
    const isView = parent !== null || attributes.bounds !== undefined;
    const node = isView ? nodeFromAttributes(attributes, nodes.length, parent) : null;
    if (node && nodes.push(node) > TREE_LIMITS.nodes) return oversizedTree('nodes');
    if (node && node.depth >= TREE_LIMITS.depth) return oversizedTree('depth');
    for (const child of Array.isArray(children) ? children.toReversed() : []) waiting.push([child, node]);
  }
  return completeTree(nodes);
}
