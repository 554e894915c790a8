import { monotonicNow } from '@shared/clock';
import { centre, contains, nearestPixel } from '@shared/geometry/bounds';
import { inputToPanel } from '@shared/geometry/display';
import { formatSize, sameSize, turnSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, Point, Rotation } from '@shared/geometry/spaces';
import type { UiNode, UiTree } from '@shared/tree/model';
import { descendantsOf, isShown } from '@shared/tree/nodes';
import { setTimeout as sleep } from 'node:timers/promises';
import { sameShape, VIDEO_SHAPE_TOLERANCE } from '../capture/pixels';
import { printed } from '../displays/read-display';
import { ShellInput } from '../input/shell-input';
import { type Verdict, videoSize } from './checks';
import { isSamePage, searchControl, type SettingsApp } from './settings-app';

const TURN_MS = 5000;
/** How far inside a control's edge it is tapped, and so the largest error that goes unnoticed. */
const EDGE_PIXELS = 8;

/** The last place where a finger was, as `dumpsys input` prints it on debuggable and older builds. */
export function lastTouch(dump: string): { x: number; y: number } | null {
  const queue = /RecentQueue: length=\d+\r?\n((?:[ \t]+\w+Event.*\n)*)/.exec(dump)?.[1] ?? '';
  const [, x, y] = [...queue.matchAll(/pointers=\[\d+: \((-?[\d.]+), (-?[\d.]+)\)/g)].at(-1) ?? [];
  return x && y ? { x: Number(x), y: Number(y) } : null;
}

/** Spots far apart that no control and no system area takes, on odd pixels, which a scaled video would miss. */
function emptySpots({ nodes }: UiTree, { input, systemAreas }: DisplayGeometry): Array<Point<'input'>> {
  const taken = [
    ...nodes
      .filter((node) => node.clickable || node.checkable || node.longClickable)
      .map(({ bounds }) => bounds),
    ...(systemAreas ?? []).map(({ bounds }) => bounds),
  ];
  const free = Array.from({ length: 17 * 9 }, (_, index) => {
    const [x, y] = [
      (input.width * ((index % 9) + 1)) / 10,
      (input.height * (Math.floor(index / 9) + 2)) / 20,
    ];
    return nearestPixel(x | 1, y | 1, input);
  }).filter((spot) => !taken.some((bounds) => contains(bounds, spot)));
  const spots = [0, 0.5, 1].map((share) => free[Math.floor(share * (free.length - 1))]);
  return [...new Set(spots)].filter((spot) => spot !== undefined);
}

/** A control that only opens a page. With `margin`, no switch is that many of its heights away either. */
export function harmlessControl(
  tree: UiTree,
  { input, systemAreas }: DisplayGeometry,
  margin: number,
): UiNode | undefined {
  const overlaps = ([, top, , bottom]: UiNode['bounds'], from: number, to: number): boolean =>
    top < to && bottom > from;
  const bars = (systemAreas ?? []).filter(
    ({ kind, bounds }) => kind.endsWith('bar') && bounds[2] - bounds[0] === input.width,
  );
  const isHarmless = (node: UiNode): boolean => {
    const [left, top, right, bottom] = node.bounds;
    const reach = margin * (bottom - top);
    if (!node.clickable || !node.enabled || !isShown(node) || right - left < input.width / 4) return false;
    if (bottom - top < 6 * EDGE_PIXELS || bars.some(({ bounds }) => overlaps(bounds, top, bottom)))
      return false;
    return !tree.nodes.some(
      ({ checkable, bounds }) => checkable && overlaps(bounds, top - reach, bottom + reach),
    );
  };
  // On Samsung and Xiaomi the first row is the owner's account, in whatever language.
  const rows = tree.nodes.filter(
    (node) => node.clickable && node.bounds[2] - node.bounds[0] > input.width / 2,
  );
  const isAccount = (node: UiNode): boolean =>
    node === rows[0] || [node, ...descendantsOf(tree, node)].some(({ text }) => /account|@/i.test(text));
  return searchControl(tree) ?? tree.nodes.find((node) => isHarmless(node) && !isAccount(node));
}

/** Retail phones do not tell where a touch arrived, so a control is tapped just inside two opposite edges. */
export async function tapsByEffect(app: SettingsApp): Promise<Verdict> {
  const opened: UiTree[] = [];
  const tapped: string[] = [];
  for (const edge of ['top', 'bottom']) {
    await app.open();
    const [home, geometry] = [await app.tree(), await app.phone.geometry()];
    const control = harmlessControl(home, geometry, 1);
    if (!control) return ['unknown', 'Settings shows no control that is safe to tap'];
    const [left, top, right, bottom] = control.bounds;
    const point =
      edge === 'top'
        ? nearestPixel(left + (right - left) / 4, top + EDGE_PIXELS, geometry.input)
        : nearestPixel(right - (right - left) / 3, bottom - 1 - EDGE_PIXELS, geometry.input);
    const page = await app.tap(point, home);
    const what = `a tap at (${point.x}, ${point.y}), inside the ${edge} edge of [${control.bounds.join(',')}],`;
    if (isSamePage(page, home)) return ['failed', `${what} opened nothing: taps miss, or do not arrive`];
    if (opened[0] && !isSamePage(page, opened[0]))
      return ['failed', `${what} opened another page than one inside its top edge: taps miss`];
    opened.push(page);
    tapped.push(`(${point.x}, ${point.y})`);
  }
  return ['ok', `${tapped.join(' and ')}, each ${EDGE_PIXELS} px inside one control's edge, opened its page`];
}

export async function exactTaps(app: SettingsApp): Promise<Verdict> {
  const { phone, signal } = app;
  await app.open();
  const [tree, geometry] = [await app.tree(), await phone.geometry()];
  const spots = emptySpots(tree, geometry);
  if (spots.length === 0)
    return ['unknown', 'no spot on this screen is known to be empty, so nothing was tapped'];
  // A lone command taps with `input`, so that is tried and timed too.
  const shell = new ShellInput(phone.adb, phone.displayId);
  for (const [index, spot] of spots.entries()) {
    if (index === 0) await phone.asInput(() => shell.tap(spot, signal));
    else await phone.input.tap(spot, { epoch: geometry.epoch, signal });
    await phone.settle({ signal });
    const seen = lastTouch(await printed(phone.adb, 'dumpsys', 'input'));
    if (!seen)
      return ['unknown', 'this build does not report where touches arrive, as is usual on retail phones'];
    // From Android 12 the queue holds unrotated positions.
    if (![spot, inputToPanel(spot, geometry)].some(({ x, y }) => x === seen.x && y === seen.y)) {
      return ['failed', `a tap at (${spot.x}, ${spot.y}) arrived at (${seen.x}, ${seen.y})`];
    }
  }
  return ['ok', `${spots.map(({ x, y }) => `(${x}, ${y})`).join(', ')} each arrived on its pixel`];
}

/** Null when the screen does not get there. */
export async function turnedTo(
  { phone, signal }: SettingsApp,
  rotation: Rotation,
): Promise<DisplayGeometry | null> {
  for (
    const deadline = monotonicNow() + TURN_MS;
    monotonicNow() < deadline;
    await sleep(100, undefined, { signal })
  ) {
    const geometry = await phone.geometry();
    if (geometry.rotation === rotation) return geometry;
  }
  return null;
}

/** What disagrees with the display's geometry, if anything does. */
async function disagreement(
  app: SettingsApp,
  geometry: DisplayGeometry,
  taps: boolean,
): Promise<string | null> {
  const { phone, signal } = app;
  const { input } = geometry;
  await phone.settle({ signal });
  const video = await videoSize(phone, signal);
  if (typeof video !== 'string' && !sameShape(video, input, VIDEO_SHAPE_TOLERANCE))
    return `the video is ${formatSize(video)}`;
  const { size } = await phone.capture({ lossless: true, signal });
  if (!sameShape(size, input)) return `a screenshot is ${formatSize(size)}`;
  if (!taps) return null;
  const home = await app.tree();
  const [, , width = 0, height = 0] = home.nodes[0]?.bounds ?? [];
  if (width > input.width || height > input.height) return `the tree reaches to (${width}, ${height})`;
  const control = harmlessControl(home, geometry, 0);
  if (!control) return null;
  const point = centre(control.bounds);
  if (isSamePage(await app.tap(point, home), home)) return `a tap at (${point.x}, ${point.y}) opened nothing`;
  await app.open();
  return null;
}

/** `taps` says that taps are known to land, so that one more is safe in each rotation. */
export async function rotations(app: SettingsApp, taps: boolean): Promise<Verdict> {
  const { phone } = app;
  if (phone.displayId !== 0) return ['unknown', 'only the main display is rotated'];
  await app.open();
  const first = await phone.geometry();
  const natural = turnSize(first.input, first.rotation);
  const followed: string[] = [];
  const refused: string[] = [];
  for (const turns of [1, 2, 3, 4]) {
    const rotation = ((first.rotation + turns) % 4) as Rotation;
    const name = `${rotation * 90}°`;
    await phone.device.turn(rotation);
    phone.noteInput();
    const geometry = await turnedTo(app, rotation);
    (geometry ? followed : refused).push(name);
    if (!geometry) continue;
    const display = `at ${name} the display is ${formatSize(geometry.input)}`;
    if (!sameSize(geometry.input, turnSize(natural, rotation))) return ['failed', display];
    // The other checks have tapped in the first rotation.
    const problem = await disagreement(app, geometry, taps && turns < 4);
    if (problem) return ['failed', `${display}, but ${problem}`];
  }
  if (followed.length < 2)
    return ['unknown', 'the screen did not turn; this device may have a fixed orientation'];
  const checked = taps ? 'sizes, pictures, the tree and taps' : 'sizes and pictures';
  return [
    'ok',
    `${checked} followed to ${followed.join(', ')}${refused.length > 0 ? `; it does not turn to ${refused.join(', ')}` : ''}`,
  ];
}
