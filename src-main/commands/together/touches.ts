/** From a person's fingers to a move by element. Where no element can be named, the others get nothing. */
import { pointOf } from '@main/flows/recorder/gestures';
import { treesDiffer } from '@main/device/screen-changes';
import { hazardAt, hazardOfNodes } from '@main/steps/control/hazards';
import { isLauncher } from '@shared/apps';
import { monotonicNow } from '@shared/clock';
import * as actions from '@shared/commands/actions';
import { boundsSize, clamp, contains, pointWithin } from '@shared/geometry/bounds';
import { baseDensity, dpToPixels, hasKeyboard, pixelsToDp } from '@shared/geometry/display';
import { opposite } from '@shared/geometry/gestures';
import type { Point, SystemArea } from '@shared/geometry/spaces';
import { controlSettings } from '@shared/settings/control';
import type { Target } from '@shared/steps';
import { statesOf } from '@shared/tree/control-state';
import { counterpartOf, listAround, type Shown } from '@shared/tree/counterpart';
import { elementAt } from '@shared/tree/element-at';
import { blockerAt, nodesAt, reach } from '@shared/tree/hit-test';
import type { UiNode } from '@shared/tree/model';
import { captionOf, isEditable, isKind, shortId } from '@shared/tree/nodes';
import { middleOf, outOfStep, type Follower, type Found, type Sighted } from './follower';
import { keyboardTapMove, keyMove } from './keys';
import { onAnyScreen, unread, unrepeatable, type Lead, type Move } from './move';

type Args = Record<string, unknown>;

const barKeys: Record<string, string> = { back: 'BACK', home: 'HOME', recent_apps: 'APP_SWITCH' };
const slider = /SeekBar|Slider|Rating/;
/** A quicker stroke flings. */
const flickMs = 350;
const largestControlDp = 100;
const largestThumbnailDp = 200;
const sideways = /Horizontal|Pager/;

/** On a large view with no label, such as a keypad that an app draws itself, the place is what is meant. */
function meantAt({ tree, geometry }: Sighted, at: Point<'input'>): UiNode | null {
  const node = elementAt(tree, at);
  if (!node || captionOf(tree, node) || isEditable(node)) return node;
  const largest = isKind(node, 'image') ? largestThumbnailDp : largestControlDp;
  const { width, height } = boundsSize(node.bounds);
  return pixelsToDp(Math.min(width, height), geometry.density ?? baseDensity) > largest ? null : node;
}

/** `send` is given the same element, once it is within reach and, if it is guarded on that phone, approved. */
function elementMove(element: Shown, send: (follower: Follower, found: Found) => Promise<void>): Move {
  return async (follower) => {
    const found = await follower.reveal(element);
    const { tree, node, geometry } = found;
    const { guardedWords } = follower.engine.settings.get(controlSettings);
    const way = reach(tree, node, geometry);
    const hazard = hazardOfNodes(tree, [node], guardedWords);
    await follower.approve(hazard ?? (way.state === 'free' ? hazardAt(tree, way.point, guardedWords) : null));
    await send(follower, found);
  };
}

/** The same share of the way along a slider. */
function along(lead: UiNode, at: Point<'input'>, { tree, node, geometry }: Found): Target {
  const share = clamp((at.x - lead.bounds[0]) / boundsSize(lead.bounds).width, 0, 1);
  const place = pointWithin(node.bounds, [share, 0.5]);
  if (blockerAt(tree, node, place, geometry)) throw outOfStep('That part of it is covered.');
  return { point: [place.x, place.y] };
}

/** A touch that named nothing matters only if it did something. */
async function unnamed({ phone, seen, signal }: Lead): Promise<Move | null> {
  const touchedAt = monotonicNow();
  const { changed } = await phone.settle({ signal });
  const now = changed ? null : await phone.screen.look({ tree: 'optional', provesAbsence: true, signal });
  // After further input its effect cannot be told apart, and the next move finds out who is in step.
  const isIdle =
    now && (phone.screen.inputSince(touchedAt) || treesDiffer(seen?.tree ?? null, now.tree) === false);
  return isIdle ? null : unrepeatable('No element lies there, and a position is never copied.');
}

/** A tap would turn a switch away from where the lead's has gone. A radio button stays chosen. */
function isAlreadySet(element: Shown, found: Shown): boolean {
  const [was, is] = [element, found].map(({ tree, node }) => statesOf(tree, node).checked);
  return was !== is && (is === true || !/Radio/.test(element.node.class));
}

async function pressMove(lead: Lead, seen: Sighted, action: string, args: Args): Promise<Move | null> {
  const at = pointOf(args.target);
  const isTap = action === 'tap';
  const bar = nodesAt(seen.tree, at).find(({ scrollable, class: name }) => !scrollable && slider.test(name));
  const node = bar ?? meantAt(seen, at);
  if (!node) return unnamed(lead);
  const barKey = node.package === 'com.android.systemui' && barKeys[shortId(node)];
  if (barKey && isTap) return keyMove(lead, barKey, { hadKeyboard: hasKeyboard(seen.geometry) });
  // Icons lie elsewhere on another phone's home screen.
  if (isTap && isLauncher(node.package)) {
    await lead.phone.settle({ byTrees: true, signal: lead.signal });
    const app = (await lead.phone.foreground(lead.signal))?.package;
    if (app && !isLauncher(app)) return onAnyScreen((follower) => follower.call(actions.launch, { app }));
  }
  const element = { ...seen, node };
  return elementMove(element, async (follower, found) => {
    const target = bar ? along(bar, at, found) : { node: found.node.index };
    if (!isTap) await follower.call(actions.longPress, { target, ms: args.ms as number }, found);
    else if (!isAlreadySet(element, found)) await follower.call(actions.tap, { target }, found);
  });
}

function isIn({ geometry }: Sighted, at: Point<'input'>, ...kinds: Array<SystemArea['kind']>): boolean {
  return (
    geometry.systemAreas?.some(({ kind, bounds }) => kinds.includes(kind) && contains(bounds, at)) ?? false
  );
}

/** `send` is given the middle of the same list. A page that fits the other screen has none, and needs no scroll. */
function listMove(
  list: Shown,
  send: (follower: Follower, target: Target, list: Found) => Promise<void>,
): Move {
  return async (follower) => {
    const now = await follower.sameScreen(list);
    const theirs = counterpartOf(list, now);
    const middle = theirs?.node.scrollable && middleOf(theirs);
    if (theirs && middle) await send(follower, { point: middle }, { ...now, node: theirs.node });
  };
}

function listAt(seen: Sighted, at: Point<'input'>): Shown | undefined {
  const [node] = nodesAt(seen.tree, at);
  return node && (node.scrollable ? { ...seen, node } : listAround({ ...seen, node }));
}

async function dragMove(lead: Lead, seen: Sighted, args: Args): Promise<Move | null> {
  const [from, to] = [pointOf(args.from), pointOf(args.to)];
  const { ms, holdMs } = args as { ms: number; holdMs: number };
  const isVertical = Math.abs(to.y - from.y) > Math.abs(to.x - from.x);
  const heading = isVertical ? (to.y < from.y ? 'up' : 'down') : to.x < from.x ? 'left' : 'right';
  const dp = pixelsToDp(
    Math.abs(isVertical ? to.y - from.y : to.x - from.x),
    seen.geometry.density ?? baseDensity,
  );
  const shareOf = ({ geometry }: Found, { width, height } = geometry.input): number =>
    dpToPixels(dp, geometry.density ?? baseDensity) / (isVertical ? height : width);
  const swipe = (follower: Follower, target: Target, found: Found): Promise<void> =>
    follower.call(
      actions.swipe,
      { direction: heading, target, distance: Math.min(1, shareOf(found)), ms },
      found,
    );

  if (isIn(seen, from, 'keyboard')) return keyboardTapMove(lead);
  if (isIn(seen, from, 'status-bar', 'navigation-bar') || (!isVertical && isIn(seen, from, 'gesture')))
    return unrepeatable(
      "The system's own gestures are not repeated. Use Back, Home and Recents beside the phones.",
    );
  const bar = nodesAt(seen.tree, from).find(({ class: name }) => slider.test(name));
  if (bar && !isVertical)
    return elementMove({ ...seen, node: bar }, (follower, found) =>
      follower.call(actions.drag, { from: along(bar, from, found), to: along(bar, to, found), ms }, found),
    );
  const [node, goal] = [from, to].map((at) => meantAt(seen, at));
  if (holdMs > 0 && node && goal && goal !== node)
    return elementMove({ ...seen, node }, (follower, found) => {
      const end = counterpartOf({ ...seen, node: goal }, found);
      if (!end) throw outOfStep('It lacks the element that you dragged to.');
      const ends = { from: { node: found.node.index }, to: { node: end.node.index } };
      return follower.call(actions.drag, { ...ends, ms, holdMs }, found);
    });
  const inner = listAt(seen, from);
  const pager = nodesAt(seen.tree, from).find((each) => each.scrollable && sideways.test(each.class));
  // Sideways in a list of rows, a stroke is meant for one row, and may delete it.
  const isPaging = pager && (!node || inner?.node === pager);
  const list = isVertical ? inner : isPaging && { ...seen, node: pager };
  if (list)
    return listMove(list, (follower, target, found) => {
      const pages = Math.min(50, shareOf(found, boundsSize(found.node.bounds)));
      return ms < flickMs || !isVertical
        ? swipe(follower, target, found)
        : follower.call(actions.scroll, { direction: opposite[heading], pages, target }, found);
    });
  if (!node || isVertical) return unnamed(lead);
  return elementMove({ ...seen, node }, (follower, found) =>
    swipe(follower, { node: found.node.index }, found),
  );
}

/** Null for a touch that did nothing. */
export async function touchMove(lead: Lead, action: string, args: Args): Promise<Move | null> {
  const { seen } = lead;
  if (!seen) return unrepeatable(unread);
  if (action === 'drag') return dragMove(lead, seen, args);
  const at = pointOf(args.target);
  if (action === 'wheel') {
    const [list, notches] = [listAt(seen, at), args.notches as number];
    if (!list || notches === 0) return null;
    return listMove(list, (follower, target) => follower.call(actions.wheel, { notches, target }));
  }
  if (isIn(seen, at, 'keyboard') && !isIn(seen, at, 'navigation-bar')) return keyboardTapMove(lead);
  if (action !== 'pinch') return pressMove(lead, seen, action, args);
  const [node] = nodesAt(seen.tree, at);
  if (!node) return unnamed(lead);
  return async (follower) => {
    const found = await follower.reveal({ ...seen, node });
    const { scale, ms } = args as { scale: number; ms: number };
    await follower.call(actions.pinch, { scale, ms, target: { node: found.node.index } }, found);
  };
}
