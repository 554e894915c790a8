/** What lies over the elements of a screen, or cuts them off, as a model is told it. */
import { area, centre, sameBounds } from '@shared/geometry/bounds';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { blockerAt, reach, visibleBounds } from '@shared/tree/hit-test';
import type { UiNode, UiTree } from '@shared/tree/model';
import { ancestorsOf, shortId } from '@shared/tree/nodes';

/** The panels of AlertDialog and of Material's BottomSheetDialog, whose windows may fill the screen. */
const dialogIds = ['parentPanel', 'design_bottom_sheet'];

/** A floating window touches one edge of the screen at most, and one of a split screen at least two. */
export function hasDialog({ nodes }: UiTree, { input }: DisplayGeometry, app: string | undefined): boolean {
  return nodes.some((node) => {
    if (dialogIds.includes(shortId(node)) || node.window?.kind === 'popup') return true;
    const [left, top, right, bottom] = node.bounds;
    const edges = [left <= 0, top <= 0, right >= input.width, bottom >= input.height].filter(Boolean);
    const isSmall = area(node.bounds) < 0.8 * input.width * input.height;
    return node.parent === null && node.package === app && isSmall && edges.length <= 1;
  });
}

/** Android reports only the part of a row that shows, so one at its list's edge is held against the other rows. */
function isCutOff(tree: UiTree, node: UiNode, geometry: DisplayGeometry): boolean {
  if (node.scrollable) return false;
  const chain = [node, ...ancestorsOf(tree, node)];
  const list = chain.find(({ scrollable }) => scrollable);
  if (!sameBounds(visibleBounds(tree, node, geometry), node.bounds)) return true;
  if (!list) return false;
  return ([0, 1] as const).some((axis) => {
    const length = ({ bounds }: UiNode): number => (axis ? bounds[3] - bounds[1] : bounds[2] - bounds[0]);
    const isAtEdge = ({ bounds }: UiNode): boolean =>
      [axis, axis + 2].some((side) => bounds[side] === list.bounds[side]);
    return chain.slice(0, chain.indexOf(list)).some((row) => {
      if (!isAtEdge(row)) return false;
      const others = tree.nodes.filter(
        (other) => other.parent === row.parent && other.class === row.class && !isAtEdge(other),
      );
      return others.length > 1 && others.every((other) => length(row) < 0.9 * length(other));
    });
  });
}

/** Null when all of the element shows. */
export function obstacleOf(tree: UiTree, node: UiNode, geometry: DisplayGeometry): string | null {
  const way = reach(tree, node, geometry);
  if (way.state === 'covered') return way.by === 'keyboard' ? 'under the keyboard' : 'covered';
  if (isCutOff(tree, node, geometry)) return 'cut off';
  if (way.state !== 'free' || !way.moved || node.scrollable) return null;
  return blockerAt(tree, node, centre(node.bounds), geometry) ? 'partly covered' : null;
}
