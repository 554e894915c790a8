import type { Bounds } from '../geometry/spaces';
import type { UiNode } from './model';
import { formatBounds } from '../geometry/bounds';

const FIELD_ATTRIBUTES = new Set([
  ...['text', 'content-desc', 'resource-id', 'class', 'package', 'hint', 'bounds'],
  ...['clickable', 'long-clickable', 'scrollable', 'checkable', 'checked'],
  ...['enabled', 'focusable', 'focused', 'selected', 'password'],
]);

const BOUNDS = /^\[(-?\d{1,10}), ?(-?\d{1,10})\] ?\[(-?\d{1,10}), ?(-?\d{1,10})\]$/;

export type Attributes = Record<string, string | undefined>;

export function nodeFromAttributes(
  attributes: Attributes,
  index: number,
  parent: UiNode | null = null,
): UiNode {
  const extra: Record<string, string> = {};
  for (const name in attributes) {
    if (!FIELD_ATTRIBUTES.has(name)) extra[name] = attributes[name] ?? '';
  }
  const bounds = parseBounds(attributes.bounds ?? '');
  if (!bounds && attributes.bounds) extra['unreadable-bounds'] = attributes.bounds;
  return {
    index,
    parent: parent?.index ?? null,
    depth: parent ? parent.depth + 1 : 0,
    text: attributes.text ?? '',
    desc: attributes['content-desc'] ?? '',
    id: attributes['resource-id'] ?? '',
    class: attributes.class ?? '',
    package: attributes.package ?? '',
    hint: attributes.hint ?? '',
    bounds: bounds ?? [0, 0, 0, 0],
    clickable: attributes.clickable === 'true',
    longClickable: attributes['long-clickable'] === 'true',
    scrollable: attributes.scrollable === 'true',
    checkable: attributes.checkable === 'true',
    checked: attributes.checked === 'true',
    enabled: attributes.enabled !== 'false',
    focusable: attributes.focusable === 'true',
    focused: attributes.focused === 'true',
    selected: attributes.selected === 'true',
    password: attributes.password === 'true',
    extra,
  };
}

/** A node's attributes under Android's own names. */
export function attributesOf(node: UiNode): Record<string, string> {
  const renamed = { 'content-desc': node.desc, 'resource-id': node.id, 'long-clickable': node.longClickable };
  const values: Record<string, unknown> = { ...node, ...renamed, bounds: formatBounds(node.bounds) };
  const fields = [...FIELD_ATTRIBUTES].map((name) => [name, String(values[name])] as const);
  return { ...Object.fromEntries(fields), ...node.extra };
}

export function parseBounds(text: string): Bounds | null {
  const match = BOUNDS.exec(text);
  return match && [Number(match[1]), Number(match[2]), Number(match[3]), Number(match[4])];
}
