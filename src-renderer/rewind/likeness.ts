import type { Bounds, Size } from '@shared/geometry/spaces';
import { boundsToView, pixelsOf } from '@shared/geometry/view';

/** Small enough to compare at once, and large enough that one changed word shows. */
export const sampleLongSide = 640;
/** Compression moves a pixel's brightness by less. */
const noise = 40;

/** The share of pixels that differ between two pictures of a screen, in all of it or in one place. */
export function changedShare(a: ImageData, b: ImageData, place?: { bounds: Bounds; screen: Size }): number {
  if (a.width !== b.width || a.height !== b.height) return 1;
  const box = place
    ? boundsToView(place.bounds, place.screen, a)
    : { left: 0, top: 0, width: a.width, height: a.height };
  const [left, top, right, bottom] = pixelsOf(box, a);
  let changed = 0;
  for (let y = top; y < bottom; y++) {
    // Green stands for brightness.
    for (let at = (y * a.width + left) * 4 + 1, end = at + (right - left) * 4; at < end; at += 4)
      if (Math.abs((a.data[at] ?? 0) - (b.data[at] ?? 0)) > noise) changed++;
  }
  return changed / Math.max(1, (right - left) * (bottom - top));
}

/** A caret and the clock's digits change less. */
const sameScreenShare = 0.001;

export function isSameScreen(a: ImageData, b: ImageData): boolean {
  return changedShare(a, b) <= sameScreenShare;
}
