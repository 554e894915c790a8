/** The one rule for where an element shows and where it takes a touch. */
import {
  area,
  boundsSize,
  centre,
  clip,
  contains,
  outside,
  overlaps,
  sameBounds,
  wholeScreen,
} from '../geometry/bounds';
import type { Bounds, DisplayGeometry, Point, SystemArea } from '../geometry/spaces';
import { COVERS_READ, coversOver, type Cover, type Effect } from './covers';
import type { UiNode } from './model';
import { captionOf, labelOf, nameNode, takesTaps, type Nodes } from './nodes';
import { hasCentreOnly } from './parse-layout';
import { holds, placementOf, type Placement } from './placement';

export type Screen = Pick<DisplayGeometry, 'input' | 'systemAreas'>;

/** A node, or a part of the system that the tree need not hold. */
export type Blocker = UiNode | Exclude<SystemArea['kind'], 'cutout' | 'gesture'>;

/** `covered` is on this screen, and can be brought out. `hidden` is off it, or on the screen before it. */
type Unseen = { state: 'covered'; by: Blocker } | { state: 'hidden'; under?: UiNode };

/** `bounds` is the largest part that shows. */
export type Sight = { state: 'shown'; bounds: Bounds } | Unseen;

export type Reach = { state: 'free'; point: Point<'input'>; moved: boolean; through: UiNode | null } | Unseen;

interface Hole {
  bounds: Bounds;
  by: Blocker;
  effect: Effect;
}

/** Keeps the search for a free part linear in the number of covers. */
const PARTS_KEPT = 24;
/** A WebView reports what is below its fold as strips on its edge: https://github.com/appium/appium/issues/11020. */
const SLIVER = 4;

const thickness = ([left, top, right, bottom]: Bounds): number => Math.min(right - left, bottom - top);
const pixelAt = ({ x, y }: Point<'input'>): Bounds => [x, y, x + 1, y + 1];

export function describeBlocker(by: Blocker): string {
  if (typeof by === 'string') return `the ${by.replace('-', ' ')}`;
  return by.window?.kind === 'popup' ? 'a pop-up' : nameNode(by);
}

/** Such as `is covered by the keyboard`. */
export function describeUnseen(way: Unseen): string {
  if (way.state === 'covered') return `is covered by ${describeBlocker(way.by)}`;
  return way.under ? `is on an earlier screen, under ${nameNode(way.under)}` : 'is not on the screen';
}

/** The part of the node that the screen and the lists around it leave, whatever lies over it. */
export function visibleBounds(tree: Nodes, node: UiNode, screen: Screen | null): Bounds {
  const { bounds } = placementOf(tree, node);
  return clip(bounds, wholeScreen(screen?.input ?? { width: Infinity, height: Infinity }));
}

function blockerOf({ kind, placed: { node } }: Cover): Blocker {
  if (kind === 'window' && node.window?.kind === 'keyboard') return 'keyboard';
  if (kind !== 'window' || node.window?.kind !== 'system-bar') return node;
  const { width, height } = boundsSize(node.bounds);
  return node.bounds[1] <= 0 && width > height ? 'status-bar' : 'navigation-bar';
}

/** The keyboard and the bars, as the window manager gives them. They lie over apps, and not over the system's own. */
function systemHoles({ root }: Placement, box: Bounds, screen: Screen | null): Hole[] {
  const isApp = root.window
    ? root.window.kind === 'app' || root.window.kind === 'popup'
    : !/inputmethod|keyboard|^com\.android\.systemui$/.test(root.package);
  return (isApp ? (screen?.systemAreas ?? []) : []).flatMap(({ kind, bounds, passesTaps }): Hole[] => {
    if (kind === 'cutout' || kind === 'gesture' || passesTaps || !overlaps(bounds, box)) return [];
    // A pop-up may lie above the keyboard, and the order of the windows says whether it does.
    return kind === 'keyboard' && root.window?.kind === 'popup'
      ? []
      : [{ bounds, by: kind, effect: 'covers' }];
  });
}

/** Apps often lay a bare clickable view over a label, as its sibling. That is the label's control, not a cover. */
function isTouchAreaOf(tree: Nodes, { kind, placed: control }: Cover, label: Placement): boolean {
  const [over, under] = [control.node.bounds, label.node.bounds];
  return (
    kind === 'control' &&
    !holds(label, control) &&
    (!takesTaps(label.node) || sameBounds(over, under)) &&
    contains(over, centre(under)) &&
    area(clip(over, under)) * 2 > area(under) &&
    boundsSize(over).height <= boundsSize(under).height * 6 &&
    (control.parent ? holds(control.parent, label) : !control.node.window) &&
    ['', labelOf(label.node)].includes(captionOf(tree, control.node))
  );
}

/** The bare control that lies over a label and stands for it. */
export function touchAreaOf(tree: Nodes, node: UiNode): UiNode | null {
  const placed = placementOf(tree, node);
  const over = coversOver(tree, 'all', pixelAt(centre(node.bounds)), placed.above);
  return over.find((cover) => isTouchAreaOf(tree, cover, placed))?.placed.node ?? null;
}

/** What lies over a part of the node, the topmost first. */
function holesIn(
  tree: Nodes,
  placed: Placement,
  box: Bounds,
  screen: Screen | null,
  which: 'all' | 'opaque',
): Hole[] {
  const holes = systemHoles(placed, box, screen);
  for (const [read, cover] of coversOver(tree, which, box, placed.above).entries()) {
    // Under so many, no part is known to be free.
    const isLast = read === COVERS_READ - 1 && !holds(placed, cover.placed);
    const effect = isLast ? 'covers' : cover.effectOn(placed);
    if (effect) holes.push({ bounds: isLast ? box : cover.bounds, by: blockerOf(cover), effect });
  }
  return holes;
}

/** The largest parts of `whole` that no hole takes, slivers left out. */
function cutOut(whole: Bounds, holes: Array<{ bounds: Bounds }>): Bounds[] {
  const least = Math.min(SLIVER + 1, thickness(whole));
  let parts = [whole];
  for (const hole of holes) {
    parts = parts
      .flatMap((part) => outside(part, hole.bounds))
      .filter((part) => thickness(part) >= least)
      .sort((a, b) => area(b) - area(a))
      .slice(0, PARTS_KEPT);
    if (parts.length === 0) break;
  }
  return parts;
}

function widest(holes: Hole[], box: Bounds): Blocker | undefined {
  return holes.toSorted((a, b) => area(clip(b.bounds, box)) - area(clip(a.bounds, box)))[0]?.by;
}

/** Whether a person can see the node. A bare control over it does not hide it. */
export function sight(tree: Nodes, node: UiNode, screen: Screen | null): Sight {
  const placed = placementOf(tree, node);
  const visible = visibleBounds(tree, node, screen);
  const isSliver = placed.list !== null && thickness(visible) <= SLIVER && !hasCentreOnly(node);
  if (area(visible) === 0 || isSliver) return { state: 'hidden' };
  const holes = holesIn(tree, placed, visible, screen, 'opaque');
  const [bounds] = cutOut(visible, holes);
  if (bounds) return { state: 'shown', bounds };
  const page = holes.find((hole) => hole.effect === 'replaces' && contains(hole.bounds, centre(visible)));
  if (page && typeof page.by !== 'string') return { state: 'hidden', under: page.by };
  return { state: 'covered', by: widest(holes, visible) ?? node };
}

/** Where to tap the node: inside its own bounds, on a part that shows, and under no other control. */
export function reach(tree: Nodes, node: UiNode, screen: Screen | null): Reach {
  const seen = sight(tree, node, screen);
  if (seen.state !== 'shown') return seen;
  const placed = placementOf(tree, node);
  const visible = clip(visibleBounds(tree, node, screen), node.web?.touch ?? node.bounds);
  if (area(visible) === 0) return { state: 'hidden' };
  const through = touchAreaOf(tree, node);
  const hard = (box: Bounds): Hole[] =>
    holesIn(tree, placed, box, screen, 'all').filter(({ by }) => by !== through);
  // These are avoided where there is room: a switch inside a row, a gesture bar, and a toolbar that may be raised.
  const soft = (box: Bounds): Array<{ bounds: Bounds }> => [
    ...coversOver(tree, 'all', box, placed.page?.order ?? placed.order, placed.end).filter(
      (cover) => cover.kind === 'control' && cover.placed !== placed && holds(placed, cover.placed),
    ),
    ...coversOver(tree, 'opaque', box, 0, placed.list?.order ?? 0).filter(
      (cover) => cover.kind === 'bar' && !holds(cover.placed, placed),
    ),
    ...(screen?.systemAreas ?? []).filter(({ passesTaps, bounds }) => passesTaps && overlaps(bounds, box)),
  ];
  const free = (point: Point<'input'>): Reach => {
    const middle = centre(node.bounds);
    return { state: 'free', point, moved: point.x !== middle.x || point.y !== middle.y, through };
  };

  const middle = pixelAt(centre(visible));
  const isMiddleFree = hard(middle).length === 0;
  if (isMiddleFree && soft(middle).length === 0) return free(centre(visible));
  const holes = hard(visible);
  const [best] = cutOut(visible, [...holes, ...soft(visible)]);
  const part = best ?? (isMiddleFree ? visible : cutOut(visible, holes)[0]);
  return part ? free(centre(part)) : { state: 'covered', by: widest(holes, visible) ?? node };
}

/** What keeps a touch at this place from the node. Null when nothing does. */
export function blockerAt(
  tree: Nodes,
  node: UiNode,
  at: Point<'input'>,
  screen: Screen | null,
): Blocker | null {
  const through = touchAreaOf(tree, node);
  const holes = holesIn(tree, placementOf(tree, node), pixelAt(at), screen, 'all');
  return holes.find(({ by }) => by !== through)?.by ?? null;
}

/** Every node at a point, the one that a person most likely means first: what shows, then the smallest, then the innermost. */
export function nodesAt(tree: Nodes, at: Point<'input'>): UiNode[] {
  const over = coversOver(tree, 'all', pixelAt(at)).filter(
    ({ kind, placed }) => (kind !== 'control' && kind !== 'shield') || placed.labels > 0,
  );
  const shows = (placed: Placement): boolean =>
    contains(placed.bounds, at) &&
    contains(placed.root.window?.bounds ?? placed.bounds, at) &&
    !over.some(
      (cover) => cover.order >= placed.above && cover.effectOn(placed) && !isTouchAreaOf(tree, cover, placed),
    );
  return tree.nodes
    .filter((node) => contains(node.bounds, at))
    .map((node) => ({
      node,
      shows: Number(shows(placementOf(tree, node))),
      size: area(node.bounds),
      matters: Number(takesTaps(node) || labelOf(node) !== ''),
    }))
    .sort(
      (a, b) => b.shows - a.shows || a.size - b.size || b.matters - a.matters || b.node.index - a.node.index,
    )
    .map(({ node }) => node);
}

/**
 * The control that a tap at a point goes to. A page or a bar that is not clickable may let the tap fall through to
 * a control that nobody sees, so only a window stops it.
 */
export function tapReceiverAt(tree: Nodes, at: Point<'input'>): UiNode | null {
  for (const { kind, placed } of coversOver(tree, 'all', pixelAt(at))) {
    if (kind === 'window') return takesTaps(placed.node) ? placed.node : null;
    if (kind === 'control' && contains(placed.root.window?.bounds ?? placed.bounds, at)) return placed.node;
  }
  return null;
}
