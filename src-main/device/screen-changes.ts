/** Whether two pictures, or two trees, show the same screen. */
import { contains, wholeScreen } from '@shared/geometry/bounds';
import { dpToPixels } from '@shared/geometry/display';
import { capLongSide, sameSize } from '@shared/geometry/sizes';
import { point, type Bounds, type DisplayGeometry, type Point, type Size } from '@shared/geometry/spaces';
import { boundsToView } from '@shared/geometry/view';
import type { Observation, Picture } from '@shared/observation';
import type { UiNode, UiTree } from '@shared/tree/model';
import { hasUsableLabels, isEditable, isToast } from '@shared/tree/nodes';
import { hasUnansweredPage } from '@shared/tree/web/pages';
import { isInBarOrKeyboard } from '@shared/tree/windows';
import { loadSharp } from './images';

/** Pictures are compared at this size, where a caret is narrower than a digit. */
const longSide = 600;
/** Above the noise of video compression. */
const greyTolerance = 24;
const caret = { columns: 3, rows: 40 };
/** Where the status bar is, on a phone that does not tell. */
const statusBarRows = 24;
/** A scrollbar is 4 dp thick. It shows for a second or so, and then fades. */
const scrollbarDp = 5;
const usualWidthDp = 411;
/** Less of the screen than this is not worth calling a change of screen. */
const noticeableShare = 0.0006;

export interface Difference {
  /** The share of the screen that changed. It is 0 when only a caret, a scrollbar or the status bar did. */
  share: number;
  /** Whether any of that lies in this part of the display. */
  touches(area: Bounds): boolean;
  /** Whether all of it does. */
  isWithin(area: Bounds): boolean;
}

/** A picture is compared with several others, and decoding it is most of the work. */
const decoded = new WeakMap<Uint8Array, { size: Size; greys: Promise<Buffer> }>();

function greysOf({ bytes }: Picture, size: Size): Promise<Buffer> {
  const known = decoded.get(bytes);
  if (known && sameSize(known.size, size)) return known.greys;
  const greys = loadSharp().then((sharp) =>
    sharp(bytes, { ignoreIcc: true })
      .resize({ ...size, fit: 'fill' })
      .removeAlpha()
      .greyscale()
      .raw()
      .toBuffer(),
  );
  decoded.set(bytes, { size, greys });
  return greys;
}

/** Along the side of the screen and of each list, which is the left one where the language runs from right to left. */
function scrollbarsOf(input: Size, density: number | null, tree: UiTree | null): Bounds[] {
  const thick = density
    ? dpToPixels(scrollbarDp, density)
    : (scrollbarDp * Math.min(input.width, input.height)) / usualWidthDp;
  const lists = tree?.nodes.filter(({ scrollable }) => scrollable) ?? [];
  return [{ bounds: wholeScreen(input), class: '' }, ...lists].flatMap(
    ({ bounds: [left, top, right, bottom], class: name }): Bounds[] =>
      name.includes('Horizontal')
        ? [[left, bottom - thick, right, bottom]]
        : [
            [right - thick, top, right, bottom],
            [left, top, left + thick, bottom],
          ],
  );
}

/** Null when either picture shows nothing. */
export async function comparePictures(
  before: Picture | null,
  after: Picture | null,
  { input, systemAreas, density }: DisplayGeometry,
  tree: UiTree | null = null,
): Promise<Difference | null> {
  if (!before || !after || before.blank || after.blank) return null;
  const none = { share: 0, touches: (): boolean => false, isWithin: (): boolean => true };
  if (Buffer.compare(before.bytes, after.bytes) === 0) return none;
  const size = capLongSide(input, longSide);
  const cellsOf = (area: Bounds): Bounds => {
    const { left, top, width, height } = boundsToView(area, input, size);
    return [left - 1, top - 1, left + width + 1, top + height + 1];
  };
  const bar = systemAreas?.find(({ kind }) => kind === 'status-bar');
  const firstRow = bar ? Math.ceil(cellsOf(bar.bounds)[3]) : systemAreas ? 0 : statusBarRows;
  const [a, b] = await Promise.all([greysOf(before, size), greysOf(after, size)]);
  const scrollbars = scrollbarsOf(input, density, tree).map(cellsOf);
  const changed: Array<Point<'input'>> = [];
  for (let at = firstRow * size.width; at < a.length; at++) {
    if (Math.abs((a[at] ?? 0) - (b[at] ?? 0)) <= greyTolerance) continue;
    const cell = point('input', at % size.width, Math.floor(at / size.width));
    if (!scrollbars.some((cells) => contains(cells, cell))) changed.push(cell);
  }
  const columns = [...new Set(changed.map(({ x }) => x))];
  const rows = (changed.at(-1)?.y ?? 0) - (changed[0]?.y ?? 0);
  if (Math.max(...columns) - Math.min(...columns) < caret.columns && rows < caret.rows) return none;
  return {
    share: changed.length / a.length,
    touches: (area) => {
      const cells = cellsOf(area);
      return changed.some((cell) => contains(cells, cell));
    },
    isWithin: (area) => {
      const cells = cellsOf(area);
      return changed.every((cell) => contains(cells, cell));
    },
  };
}

/** The full width of the screen at the height of an element: the rest of its row tells it from its like. */
export function rowOf([, top, , bottom]: Bounds, { input }: DisplayGeometry): Bounds {
  return [0, top, input.width, bottom];
}

/** Whether the tree is whole and has labels, so that what it lacks is really absent. */
export function isComplete(tree: UiTree | null): tree is UiTree {
  return tree?.status === 'ok' && hasUsableLabels(tree) && !hasUnansweredPage(tree);
}

interface Placed {
  place: string;
  node: UiNode;
}

/** A tree is compared with several others. */
const described = new WeakMap<UiTree, Map<string, Placed>>();

/** The nodes by all that they say. The bars and the keyboard say nothing of the app. */
function byContent(tree: UiTree): Map<string, Placed> {
  const known = described.get(tree);
  if (known) return known;
  const { nodes } = tree;
  const isOfSystem = (node: UiNode): boolean =>
    nodes[0]?.window
      ? isInBarOrKeyboard(tree, node)
      : node.package === 'com.android.systemui' && node.package !== nodes.at(-1)?.package;
  const placed = new Map<string, Placed>();
  for (const node of nodes.filter((each) => !isOfSystem(each))) {
    const { text, desc, bounds, checked, selected, focused, enabled } = node;
    const place = [node.class, node.id, node.package, node.depth, bounds[1]].join();
    placed.set([place, text, desc, bounds, checked, selected, focused, enabled].join(), { place, node });
  }
  described.set(tree, placed);
  return placed;
}

function onlyIn(tree: UiTree, other: UiTree): Placed[] {
  const others = byContent(other);
  return [...byContent(tree)].flatMap(([content, placed]) => (others.has(content) ? [] : placed));
}

/** The place of each node that only one of the trees has. A toast that has left is no change. */
export function changedPlaces(before: UiTree, after: UiTree): string[] {
  const gone = onlyIn(before, after).filter(({ node }) => !isToast(node));
  return [...gone, ...onlyIn(after, before)].map(({ place }) => place);
}

export function hasSameWindows(before: UiTree, after: UiTree): boolean {
  const windows = ({ nodes }: UiTree): string =>
    nodes.flatMap((node) => (node.parent === null ? [node.package, ...node.bounds] : [])).join();
  return windows(before) === windows(after);
}

/** Whether the later tree has the same windows, and differs only in states and in what its fields hold. */
export function isSameLayout(before: UiTree | null, after: UiTree): boolean {
  if (!isComplete(before) || !isComplete(after)) return false;
  const [gone, come] = [onlyIn(before, after), onlyIn(after, before)];
  const isState = ({ node }: Placed, index: number): boolean =>
    isEditable(node) || node.text + node.desc === `${gone[index]?.node.text}${gone[index]?.node.desc}`;
  const places = (placed: Placed[]): string => placed.map(({ place }) => place).join();
  return hasSameWindows(before, after) && places(gone) === places(come) && come.every(isState);
}

/** The places of labels that differ in their numbers alone, as a timer's does. */
export function tickedPlaces(before: UiTree, after: UiTree): string[] {
  const words = ({ text }: UiNode): string => text.replaceAll(/\p{Nd}+/gu, '0');
  const gone = new Map(onlyIn(before, after).map(({ place, node }) => [place, node]));
  return onlyIn(after, before).flatMap(({ place, node }) => {
    const was = gone.get(place);
    return was && was.text !== node.text && words(was) === words(node) ? place : [];
  });
}

/** Null when either tree says too little. */
export function treesDiffer(before: UiTree | null, after: UiTree | null): boolean | null {
  return isComplete(before) && isComplete(after) ? changedPlaces(before, after).length > 0 : null;
}

/** Compares screens at rest, so a button's ripple is no change. Null when neither trees nor pictures tell. */
export async function screensDiffer(before: Observation, after: Observation): Promise<boolean | null> {
  const byTree = treesDiffer(before.tree, after.tree);
  if (byTree || before.geometry.epoch !== after.geometry.epoch) return true;
  const difference = await comparePictures(before.picture, after.picture, after.geometry, after.tree);
  return difference ? difference.share >= noticeableShare : byTree;
}
