/** The same element on another phone, whose screen has another size, and may have another language or state. */
import type { Observation } from '../observation';
import { area, wholeScreen } from '../geometry/bounds';
import { normalizeLabel } from './labels';
import type { UiNode, UiTree } from './model';
import {
  ancestorsOf,
  countOf,
  descendantsOf,
  isEditable,
  isInside,
  isReadable,
  isShown,
  labelOf,
  parentOf,
  shortId,
} from './nodes';
import { fullNameOf } from './touched';
import { isInBarOrKeyboard, rootOf } from './windows';

export type Seen = Pick<Observation, 'geometry'> & { tree: UiTree };

/** A node with the screen that shows it. */
export interface Shown extends Seen {
  node: UiNode;
}

/** A window that takes less of the screen is a dialog or a menu. */
const DIALOG_SHARE = 0.7;

const knownWords = new WeakMap<UiNode, string>();

/** What a field holds is no label, and may be a password. */
function wordsOf(node: UiNode): string {
  const read = (): string =>
    !isEditable(node) && isShown(node) && isReadable(labelOf(node))
      ? normalizeLabel(labelOf(node)).toLowerCase()
      : '';
  const words = knownWords.get(node) ?? read();
  knownWords.set(node, words);
  return words;
}

const isLabel = (node: UiNode): boolean => wordsOf(node) !== '';
const inside = ({ tree, node }: Shown): UiNode[] => [node, ...descendantsOf(tree, node)];

function labelsIn(element: Shown): string[] {
  return inside(element).filter(isLabel).map(wordsOf);
}

function windowsIn(seen: Seen): Shown[] {
  return seen.tree.nodes
    .filter((node) => node.parent === null && isShown(node) && !isInBarOrKeyboard(seen.tree, node))
    .map((node) => ({ ...seen, node }));
}

/** The window that keys go to. An edge panel or a chat head is none. */
export function frontWindow(seen: Seen): Shown | undefined {
  const windows = windowsIn(seen);
  return windows.findLast(({ node }) => node.window?.kind !== 'system') ?? windows.at(-1);
}

function isDialog({ node, geometry }: Shown): boolean {
  return area(node.bounds) < DIALOG_SHARE * area(wholeScreen(geometry.input));
}

/** Android's own ids, such as `android:id/button1`, are the same in every dialog. */
function ownId({ id }: UiNode): string {
  return id.startsWith('android:') ? '' : id;
}

/** By id, the labels of the elements whose id no other has. */
function namedLabels(window: Shown): Map<string, string> {
  const named = inside(window).filter(
    (node) => isLabel(node) && ownId(node) && countOf(window.tree, 'id', node.id) === 1,
  );
  return new Map(named.map((node) => [node.id, wordsOf(node)]));
}

/** The same elements under other words. One changed label, as from "Follow" to "Unfollow", is a state instead. */
function isTranslation(one: Shown, other: Shown): boolean {
  const theirs = namedLabels(other);
  const shared = [...namedLabels(one)].filter(([id]) => theirs.has(id));
  const changed = shared.filter(([id, words]) => theirs.get(id) !== words);
  return !isDialog(one) && !isDialog(other) && changed.length >= 3 && changed.length >= shared.length * 0.75;
}

/** Makers rename the system's apps, as `com.android.permissioncontroller` to `com.google.android.…`. */
const appOf = ({ node }: Shown): string => node.package.replace(/^com\.(\w+\.)?android\./, '');

/** Whether two windows show the same page or ask the same question. The `besides` words prove nothing. */
export function isSameWindow(one: Shown, other: Shown, besides = ''): boolean {
  if (appOf(one) !== appOf(other)) return false;
  if (isTranslation(one, other)) return true;
  const [ours, theirs] = [labelsIn(one), labelsIn(other)];
  if (isDialog(one) || isDialog(other)) return ours.slice(0, 2).join('\n') === theirs.slice(0, 2).join('\n');
  const others = ours.filter((words) => words !== besides);
  return others.length === 0 || others.some((words) => theirs.includes(words));
}

export function windowAround(element: Shown): Shown {
  return { ...element, node: rootOf(element.tree, element.node) };
}

export function listAround(element: Shown): Shown | undefined {
  const node = ancestorsOf(element.tree, element.node).find(({ scrollable }) => scrollable);
  return node && { ...element, node };
}

function nameOf({ tree, node }: Shown): string {
  if (node.scrollable) return '';
  return normalizeLabel(fullNameOf(tree, node)).toLowerCase();
}

/** The row, card or form that holds the element, with its other labels. */
function rowOf(element: Shown): { holder: UiNode; labels: UiNode[] } {
  const { tree, node } = element;
  const own = new Set(inside(element));
  let row = { holder: node, labels: [] as UiNode[] };
  for (const holder of ancestorsOf(tree, node)) {
    if (holder.scrollable || row.labels.length > 0) break;
    row = { holder, labels: descendantsOf(tree, holder).filter((each) => isLabel(each) && !own.has(each)) };
  }
  return row;
}

/** A form that is all of its list shows fewer of its labels on a smaller screen. */
function isSameRow(one: Shown, other: Shown): boolean {
  const isPage = (element: Shown): boolean => {
    const { holder } = rowOf(element);
    return element.tree.nodes.every((each) => each === holder || each.parent !== holder.parent);
  };
  const [fewer = [], more = []] = [one, other]
    .map((element) => rowOf(element).labels.map(wordsOf))
    .sort((a, b) => a.length - b.length);
  return (
    fewer[0] === more[0] || (isPage(one) && isPage(other) && fewer.every((words) => more.includes(words)))
  );
}

/** Of elements that look alike, those in the same row, or in a flat list those after the same label. */
function placedLike(element: Shown, ours: Shown[], alike: Shown[]): Shown[] {
  const hasOwnRow = (each: Shown, all: Shown[]): boolean => {
    const { holder, labels } = rowOf(each);
    return labels.length > 0 && all.filter(({ node }) => isInside(each.tree, node, holder)).length === 1;
  };
  const name = nameOf(element);
  const labelBefore = ({ tree, node }: Shown): string =>
    wordsOf(
      tree.nodes.findLast((each) => each.index < node.index && isLabel(each) && wordsOf(each) !== name) ??
        node,
    );
  const isInRow = hasOwnRow(element, ours);
  return alike.filter((each) =>
    isInRow && hasOwnRow(each, alike) ? isSameRow(element, each) : labelBefore(each) === labelBefore(element),
  );
}

/**
 * Real apps nest wrappers that look alike, and line up icons that have no label. Where the smallest part around the
 * element has the very same labels on both screens, their order within that part tells them apart.
 */
function inSamePart(element: Shown, ours: Shown[], theirs: Shown[]): Shown | undefined {
  const known = new Map<UiNode, string>();
  const partOf = (each: Shown, up: number): UiNode =>
    [each.node, ...ancestorsOf(each.tree, each.node)][up] ?? each.node;
  const wordsIn = (each: Shown, up: number): string => {
    const node = partOf(each, up);
    const words = known.get(node) ?? labelsIn({ ...each, node }).join('\n');
    known.set(node, words);
    return words;
  };
  const isAsDeep = ({ node }: Shown): boolean => node.depth === element.node.depth;
  let [peers, matches] = [ours.filter(isAsDeep), theirs.filter(isAsDeep)];
  for (let up = 0; up <= element.node.depth && matches.length > 0; up++) {
    // Nothing tells how far a list of bare pictures has been scrolled.
    if (up > 0 && partOf(element, up).scrollable && wordsIn(element, up - 1) === '') break;
    const words = wordsIn(element, up);
    const hasWords = (each: Shown): boolean => wordsIn(each, up) === words;
    [peers, matches] = [peers.filter(hasWords), matches.filter(hasWords)];
    const isOnePart = (all: Shown[]): boolean => new Set(all.map((each) => partOf(each, up))).size === 1;
    // One label, such as "Delete", does not tell which row it is in.
    const hasMore = words.includes('\n') || words !== wordsIn(element, 0) || up === element.node.depth;
    if (hasMore && peers.length === matches.length && isOnePart(peers) && isOnePart(matches))
      return matches[peers.findIndex(({ node }) => node === element.node)];
  }
  return undefined;
}

function alikeIn(window: Shown, element: Shown, byName: boolean): Shown[] {
  const { node } = element;
  const name = nameOf(element);
  return inside(window)
    .filter(
      (other) =>
        shortId(other) === shortId(node) &&
        other.class === node.class &&
        other.password === node.password &&
        other.clickable === node.clickable,
    )
    .map((other) => ({ ...window, node: other }))
    .filter((other) => !byName || nameOf(other) === name);
}

function counterpartIn(window: Shown, element: Shown): Shown | undefined {
  const home = windowAround(element);
  const { node } = element;
  if (!isSameWindow(home, window, nameOf(element))) return undefined;
  // A field's hint is in one tree and not in another, so its id is enough.
  const isTranslated = isTranslation(home, window);
  const byId = ownId(node) !== '' && (isTranslated || isEditable(node));
  if (byId) {
    const [ours, theirs] = [alikeIn(home, element, false), alikeIn(window, element, false)];
    if (ours.length === 1 && theirs.length === 1) return theirs[0];
  }
  const [ours, theirs] = [alikeIn(home, element, true), alikeIn(window, element, true)];
  // In a list, the only "Delete" in sight can be another row's.
  if (ours.length === 1 && theirs.length === 1)
    return theirs.find((other) => !listAround(element) || isTranslated || isSameRow(element, other));
  const placed = inSamePart(element, ours, theirs);
  if (placed) return placed;
  const [peers, matches] = [placedLike(element, ours, ours), placedLike(element, ours, theirs)];
  // The boxes of a code or the stars of a rating differ only by their order, which a list that scrolls does not keep.
  const isOneRow =
    peers.every((each) => each.node.parent === node.parent) && !parentOf(element.tree, node)?.scrollable;
  if (peers.length !== matches.length || (peers.length > 1 && !isOneRow)) return undefined;
  return matches[peers.findIndex((each) => each.node === node)];
}

/** Undefined when the other screen lacks it, or it cannot be told from its like. It may be covered or off the screen. */
export function counterpartOf(element: Shown, other: Seen): Shown | undefined {
  if (other.tree.status !== 'ok') return undefined;
  return windowsIn(other)
    .map((window) => counterpartIn(window, element))
    .findLast(Boolean);
}

/** Which way the other phone's list must scroll to show an element that it lacks, by the rows that both show. */
export function wayTo(element: Shown, list: Shown, theirs: Shown): 'on' | 'back' {
  const shown = new Set(labelsIn(theirs));
  const shared = inside(list).filter((each) => isLabel(each) && shown.has(wordsOf(each)));
  const later = shared.filter(({ index }) => index > element.node.index).length;
  return later * 2 > shared.length ? 'back' : 'on';
}

/** Such as `a pop-up: "Enjoying Shop?", "Rate"`. */
export function describeScreen(seen: Seen): string {
  const front = frontWindow(seen);
  if (!front) return 'nothing that can be read';
  const labels = inside(front)
    .filter(isLabel)
    .slice(0, 3)
    .map((node) => JSON.stringify(labelOf(node).slice(0, 50)))
    .join(', ');
  return isDialog(front) ? `a pop-up${labels && `: ${labels}`}` : labels || front.node.package;
}
