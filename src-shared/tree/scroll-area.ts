/** Where a stroke has to go to move a list. */
import { area, centre, contains, wholeScreen } from '../geometry/bounds';
import type { Bounds, Point } from '../geometry/spaces';
import { sight, type Screen } from './hit-test';
import type { UiNode } from './model';
import type { Nodes } from './nodes';
import { placementOf } from './placement';

export type Axis = 'vertical' | 'horizontal';

/** A RecyclerView and a Compose list go either way, which only their rows tell. Null when they do not. */
function axisOf(tree: Nodes, list: UiNode): Axis | null {
  if (/Horizontal|Spinner/.test(list.class)) return 'horizontal';
  if (/ScrollView|ListView/.test(list.class)) return 'vertical';
  const rows = placementOf(tree, list)
    .children.map(({ bounds }) => bounds)
    .filter((bounds) => area(bounds) > 0);
  const [first] = rows;
  if (!first || rows.length === 1) return null;
  // A staggered grid can show one tall row, so side by side counts only in a wide list.
  const [left, top, right, bottom] = list.bounds;
  if (rows.some((row) => row[1] >= first[3])) return 'vertical';
  return right - left > bottom - top && rows.some((row) => row[0] >= first[2]) ? 'horizontal' : null;
}

/**
 * The part that shows of the innermost list at a point. With no point, of the largest list, or sideways of the one
 * nearest to the middle.
 */
export function shownList(tree: Nodes, screen: Screen, axis: Axis, at?: Point<'input'>): Bounds | undefined {
  const whole = wholeScreen(screen.input);
  const middle = centre(whole).y;
  const distance = ([, top, , bottom]: Bounds): number =>
    axis === 'horizontal' ? Math.max(0, top - middle, middle - bottom) : 0;
  const lists = tree.nodes.flatMap((node): Bounds[] => {
    const own = node.scrollable ? axisOf(tree, node) : null;
    const seen = node.scrollable && (own ?? axis) === axis ? sight(tree, node, screen) : null;
    if (seen?.state !== 'shown') return [];
    const fits = at ? contains(seen.bounds, at) : own === 'horizontal' || area(seen.bounds) * 8 > area(whole);
    return fits ? [seen.bounds] : [];
  });
  const [list] = lists.sort((a, b) =>
    at ? area(a) - area(b) : distance(a) - distance(b) || area(b) - area(a),
  );
  return list;
}
