import { boundsSize, resizeWithin, wholeScreen } from './bounds';
import { leftAlone, type ResizeRule } from './resizing';
import { capLongSide, ratio, scaleSize, toMultiple } from './sizes';
import type { Bounds, ModelImage, Size } from './spaces';

export interface ImagePlan {
  /** The picture's sides are divided by this. Below 1 enlarges. */
  shrink?: number;
  /** The part of the screen to send. All of it when absent. */
  region?: Bounds;
  /** Pads the right and the bottom to a multiple of this. */
  padTo?: number | null;
  /** Stretches each side to a multiple of this. */
  snapTo?: number | null;
  maxLongSide?: number | null;
  /** The picture is made small enough for none of these rules to change it. */
  leftAloneBy?: readonly ResizeRule[];
}

const smallestLongSide = 56;

/** The largest picture that meets the plan. */
export function planModelImage(screen: Size, plan: ImagePlan = {}): ModelImage {
  const region = plan.region ?? wholeScreen(screen);
  const wanted = scaleSize(boundsSize(region), 1 / (plan.shrink ?? 1));
  const limit = plan.maxLongSide ?? Infinity;
  for (let longSide = Math.min(Math.max(wanted.width, wanted.height), limit); ; longSide--) {
    const content = toMultiple(capLongSide(wanted, longSide), plan.snapTo ?? 1, Math.round);
    const size = toMultiple(content, plan.padTo ?? 1, Math.ceil);
    const fits = Math.max(size.width, size.height) <= limit && leftAlone(size, plan.leftAloneBy ?? []);
    if (fits || longSide <= smallestLongSide) return { screen, region, content, size };
  }
}

/** The area to look at again around a first guess: twice its size, and at least 40% of the short side. */
export function searchRegion(guess: Bounds, screen: Size): Bounds {
  const least = Math.round(0.4 * Math.min(screen.width, screen.height));
  const twice = (length: number): number => Math.max(least, 2 * Math.round(length), 1);
  const { width, height } = boundsSize(guess);
  return resizeWithin(guess, { width: twice(width), height: twice(height) }, screen);
}

/** A position in the picture that was sent, in input pixels and not rounded. */
export function imageToInput(x: number, y: number, { region, content }: ModelImage): [number, number] {
  const { width, height } = boundsSize(region);
  return [region[0] + (x * width) / content.width, region[1] + (y * height) / content.height];
}

export function inputToImage(x: number, y: number, { region, content }: ModelImage): [number, number] {
  const factor = ratio(boundsSize(region), content);
  return [(x - region[0]) * factor.x, (y - region[1]) * factor.y];
}
