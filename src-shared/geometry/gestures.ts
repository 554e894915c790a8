/** The paths of fingers, in input pixels. */
import { clamp, nearestPixel } from './bounds';
import type { Bounds, Point, Size } from './spaces';

/** Where a finger is, `at` milliseconds into a gesture. It goes down at the first and up at the last. */
export type Path = Array<{ point: Point<'input'>; at: number }>;
export type Heading = 'up' | 'down' | 'left' | 'right';

export const opposite = { up: 'down', down: 'up', left: 'right', right: 'left' } as const;
const vectors = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

/** Android flings by the speed of the last 100 ms, so a finger that rests this long lets go with none. */
const restMs = 140;
/** A stroke that starts nearer to an edge is a system gesture: Back, Home or the shade. */
const edgeShare = 0.1;
/** A shorter stroke could stay within the touch slop, and so be a tap. */
const minStrokeShare = 0.04;
const maxStrokeShare = 0.7;

export function flickPath(from: Point<'input'>, to: Point<'input'>, ms: number): Path {
  return [
    { point: from, at: 0 },
    { point: to, at: ms },
  ];
}

export function dragPath(from: Point<'input'>, to: Point<'input'>, ms: number, holdMs = 0): Path {
  return [
    ...(holdMs > 0 ? flickPath(from, from, holdMs) : [{ point: from, at: 0 }]),
    { point: to, at: holdMs + ms },
    { point: to, at: holdMs + ms + restMs },
  ];
}

export type Stroke = [from: Point<'input'>, to: Point<'input'>];

/** A stroke of `share` of the area's length that passes through a point and starts inside the area. */
export function strokeThrough(
  through: Point<'input'>,
  heading: Heading,
  share: number,
  area: Bounds,
  screen: Size,
): Stroke {
  const [dx, dy] = vectors[heading];
  const [full, start, end, middle] =
    dx === 0 ? [screen.height, area[1], area[3], through.y] : [screen.width, area[0], area[2], through.x];
  const inset = (end - start) * 0.05;
  const low = Math.max(start + inset, full * edgeShare);
  const high = Math.max(low, Math.min(end - inset, full * (1 - edgeShare)));
  const length = Math.max(Math.min(share * (end - start), high - low), full * minStrokeShare);
  const centre = clamp(middle, low + length / 2, high - length / 2);
  const [x, y] = dx === 0 ? [through.x, centre] : [centre, through.y];
  return [
    nearestPixel(x - (dx * length) / 2, y - (dy * length) / 2, screen),
    nearestPixel(x + (dx * length) / 2, y + (dy * length) / 2, screen),
  ];
}

/** A stroke of `share` of the screen that starts on a point, as far as the screen allows. */
export function strokeFrom(from: Point<'input'>, heading: Heading, share: number, screen: Size): Stroke {
  const [dx, dy] = vectors[heading];
  const reach = Math.max(share, minStrokeShare);
  return [
    from,
    nearestPixel(from.x + dx * reach * screen.width, from.y + dy * reach * screen.height, screen),
  ];
}

/** Splits a distance in screens into equal strokes that each fit on one. */
export function strokeShares(pages: number): number[] {
  const count = Math.ceil(pages / maxStrokeShare);
  return Array.from({ length: count }, () => pages / count);
}

/** Two fingers on either side of a point, whose distance changes by `scale`. */
export function pinchPaths(centre: Point<'input'>, scale: number, ms: number, screen: Size): Path[] {
  const roomAcross = Math.min(centre.x, screen.width - 1 - centre.x);
  const roomAlong = Math.min(centre.y, screen.height - 1 - centre.y);
  const wide = Math.min(Math.max(roomAcross, roomAlong), Math.min(screen.width, screen.height) / 2) * 0.8;
  const [first, last] = scale >= 1 ? [wide / scale, wide] : [wide, wide * scale];
  const [dx, dy] = roomAcross >= wide ? [1, 0] : [0, 1];
  return [-1, 1].map((side) => {
    const at = (radius: number): Point<'input'> =>
      nearestPixel(centre.x + side * dx * radius, centre.y + side * dy * radius, screen);
    return dragPath(at(first), at(last), ms);
  });
}
