import type { TapTool } from '../../taps/tools';
import { centre } from '../bounds';
import type { CssSpace } from '../css';
import type { Bounds, Size, SystemArea } from '../spaces';
import type { Mapping, Pair } from './mapping';

/** In input pixels. `actual` may lie off the screen, and is null for a tap that never arrived. */
export interface TapPair {
  /** A point, or the bounds of the element that was meant. */
  intended: Pair | Bounds;
  actual: Pair | null;
}

/** An element that could be tapped to tell two causes apart. */
export interface Landmark {
  label: string;
  bounds: Bounds;
}

export function isBounds(intended: Pair | Bounds): intended is Bounds {
  return intended.length === 4;
}

/** The point itself, or the middle of the bounds. */
export function middleOf(intended: Pair | Bounds): Pair {
  if (!isBounds(intended)) return intended;
  const { x, y } = centre(intended);
  return [x, y];
}

/** What is known about the device. For what is not, the doctor tries the common values. */
export interface OffsetFacts {
  screen: Size;
  density?: number | null;
  /** The panel's size in the current rotation. */
  panel?: Size;
  systemAreas?: SystemArea[] | null;
  video?: Size | null;
  otherDisplays?: Size[];
  /** The size of the screen in the picture that a model was sent. */
  modelImage?: Size | null;
  /** How far off an exact point may be on each axis, in pixels. Marks made by eye are recognised as such. */
  noise?: number;
  /** The tool that missed, for a cure in its own terms. */
  tool?: TapTool;
  /** The WebView that holds all that was meant. `space` is null where its page could not be read. */
  web?: { view: Bounds; space: CssSpace | null };
  landmarks?: Landmark[];
  /** Controls that a trial tap must not hit, under any cause. */
  avoid?: Bounds[];
}

/** One exact way in which a cause can show. */
export interface Variant {
  detail: string;
  mapping: Mapping;
  /** What of this phone has just that size, such as "the height of this phone’s status bar". */
  matches?: string;
  /** Taps that land here never arrive. */
  swallows?: Bounds[];
  /** Where those areas are, in words. */
  zone?: string;
}

/** A variant with numbers to be fitted. Its mapping is linear in each, and they do not affect one another. */
export interface OpenVariant {
  ranges: Array<[lowest: number, highest: number]>;
  make(values: number[]): Variant;
}

export interface Cause {
  id: string;
  name: string;
  /** What to change in the tool that missed. */
  cure: string;
  variants(facts: OffsetFacts, pairs: TapPair[]): Array<Variant | OpenVariant>;
}

/** The lowest point that can have been aimed at, which is the first to meet the gesture zone. */
export function footOf(intended: Pair | Bounds): Pair {
  return isBounds(intended) ? [middleOf(intended)[0], intended[3] - 1] : intended;
}

/** The mean of where the taps that arrived were aimed. Null when fewer than `least` of them did. */
export function meanAim(pairs: TapPair[], least: number): Pair | null {
  const aimed = pairs.filter(({ actual }) => actual).map(({ intended }) => middleOf(intended));
  const mean = (axis: 0 | 1): number => aimed.reduce((sum, at) => sum + at[axis], 0) / aimed.length;
  return aimed.length < least ? null : [mean(0), mean(1)];
}
