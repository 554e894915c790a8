import { area } from '../geometry/bounds';
import type { Bounds } from '../geometry/spaces';

export { area, centre, clip, contains } from '../geometry/bounds';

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
export function around(whole: Bounds, hole: Bounds): Bounds[] {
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
