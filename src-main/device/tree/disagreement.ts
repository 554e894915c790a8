import type { UiNode } from '@shared/tree/model';
import { isShown, shortClass, shortId, type Nodes } from '@shared/tree/nodes';
import { area, clip, formatBounds } from '@shared/geometry/bounds';
import { isInBarOrKeyboard } from '@shared/tree/windows';

/** A clock or a counter may move on between two readings of a screen that rests. */
const TOLERATED_SHARE = 0.1;

function keyOf({ class: name, id, text, desc }: UiNode): string {
  // The jar writes an emoji as two dots, and a slider's value as its text.
  const words = `${/Bar$|Slider/.test(name) ? '' : text} ${desc}`;
  return `${name} ${id} ${words.replace(/[^\p{L}]|[\u{10000}-\u{10ffff}]/gu, '')}`;
}

/** The two clip differently to lists and to the system's bars, so one's bounds may lie within the other's. */
function isInSamePlace({ bounds: a }: UiNode, { bounds: b }: UiNode): boolean {
  return area(clip(a, b)) >= Math.min(area(a), area(b)) * 0.9;
}

/** Says what `tree` lacks of the app's nodes in `reference`, with none of the screen's words. Null when they agree. */
export function disagreement(reference: Nodes, tree: Nodes): string | null {
  const shown = reference.nodes.filter(
    (node) => isShown(node) && !node.window?.unread && !isInBarOrKeyboard(reference, node),
  );
  const labelled = shown.filter(({ text, desc }) => text || desc);
  const byKey = new Map<string, UiNode[]>();
  for (const node of tree.nodes.filter(isShown)) {
    const key = keyOf(node);
    byKey
      .set(key, byKey.get(key) ?? [])
      .get(key)
      ?.push(node);
  }
  for (const wanted of [labelled, shown]) {
    const missing = wanted.filter(
      (node) => !byKey.get(keyOf(node))?.some((each) => isInSamePlace(node, each)),
    );
    const [first] = missing;
    if (!first || missing.length <= wanted.length * TOLERATED_SHARE) continue;
    const name = [shortClass(first), first.id && `#${shortId(first)}`, formatBounds(first.bounds)]
      .filter(Boolean)
      .join(' ');
    return `It disagreed with the basic reader on ${missing.length} of ${wanted.length} nodes, such as ${name}.`;
  }
  return null;
}
