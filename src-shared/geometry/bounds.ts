import { point, type Bounds, type Point, type Size } from './spaces';

/** Zero for inverted bounds, which real trees contain. */
export function boundsSize([left, top, right, bottom]: Bounds): Size {
  return { width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

export function area(bounds: Bounds): number {
  const { width, height } = boundsSize(bounds);
  return width * height;
}

/** The middle pixel, as Android's `Rect.centerX` gives it. It lies inside any bounds that have an area. */
export function centre([left, top, right, bottom]: Bounds): Point<'input'> {
  return point('input', Math.floor((left + right) / 2), Math.floor((top + bottom) / 2));
}

export function contains([left, top, right, bottom]: Bounds, { x, y }: Point<'input'>): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

/** Inverted, and so without area, when the two share no pixel. */
export function clip(a: Bounds, b: Bounds): Bounds {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/** Null when the two share no pixel. */
export function intersect(a: Bounds, b: Bounds): Bounds | null {
  const shared = clip(a, b);
  return area(shared) > 0 ? shared : null;
}

export function wholeScreen({ width, height }: Size): Bounds {
  return [0, 0, width, height];
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(Math.max(value, lowest), highest);
}

/** The nearest pixel of the screen. */
export function nearestPixel(x: number, y: number, screen: Size): Point<'input'> {
  return point(
    'input',
    clamp(Math.round(x), 0, screen.width - 1),
    clamp(Math.round(y), 0, screen.height - 1),
  );
}

export function distance(a: { x: number; y: number }, b: { x: number; y: number }): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** The pixel at these shares of the width and height, which 1 keeps inside the bounds. */
export function pointWithin([left, top, right, bottom]: Bounds, [x, y]: [number, number]): Point<'input'> {
  return point(
    'input',
    Math.min(right - 1, left + Math.floor((right - left) * x)),
    Math.min(bottom - 1, top + Math.floor((bottom - top) * y)),
  );
}

/** A square of about a fingertip's size around a point. */
export function around({ x, y }: Point<'input'>, screen: Size): Bounds {
  const reach = Math.round(Math.min(screen.width, screen.height) / 24);
  return [x - reach, y - reach, x + reach, y + reach];
}

/** Bounds of about this size with the same middle, moved to lie on the screen. */
export function resizeWithin([left, top, right, bottom]: Bounds, wanted: Size, screen: Size): Bounds {
  const width = Math.round(Math.min(screen.width, wanted.width));
  const height = Math.round(Math.min(screen.height, wanted.height));
  const x = clamp(Math.round((left + right - width) / 2), 0, screen.width - width);
  const y = clamp(Math.round((top + bottom - height) / 2), 0, screen.height - height);
  return [x, y, x + width, y + height];
}

/** The part of the screen that shows these bounds with some of what is around them. */
export function closeUp(bounds: Bounds, screen: Size): Bounds {
  const least = Math.min(screen.width, screen.height) / 2;
  const { width, height } = boundsSize(bounds);
  const wanted = {
    width: Math.max(least, width + least / 8),
    height: Math.max(least / 2.5, height + least / 8),
  };
  return resizeWithin(bounds, wanted, screen);
}

/** The smallest rectangle around all of them. */
export function union(all: Bounds[]): Bounds {
  return all.reduce(
    (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])],
    all[0] ?? [0, 0, 0, 0],
  );
}

export function overlaps(a: Bounds, b: Bounds): boolean {
  return Math.max(a[0], b[0]) < Math.min(a[2], b[2]) && Math.max(a[1], b[1]) < Math.min(a[3], b[3]);
}

export function sameBounds(a: Bounds, b: Bounds): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3];
}

/** The largest rectangles of `whole` beside, above and below `hole`. They overlap each other. */
export function outside(whole: Bounds, hole: Bounds): Bounds[] {
  if (!overlaps(whole, hole)) return [whole];
  const [left, top, right, bottom] = whole;
  const parts: Bounds[] = [
    [left, top, hole[0], bottom],
    [hole[2], top, right, bottom],
    [left, top, right, hole[1]],
    [left, hole[3], right, bottom],
  ];
  return parts.filter((part) => area(part) > 0);
}

export function formatBounds([left, top, right, bottom]: Bounds): string {
  return `[${left},${top}][${right},${bottom}]`;
}
