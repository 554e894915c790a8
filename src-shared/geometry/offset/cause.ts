import type { Bounds, Size, SystemArea } from '../spaces';
import type { Mapping, Pair } from './mapping';

/** In input pixels. `actual` is null for a tap that never arrived. */
export interface TapPair {
  intended: Pair;
  actual: Pair | null;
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
  /** How far off a mark may be on each axis, in pixels. */
  noise?: number;
}

/** One exact way in which a cause can show. */
export interface Variant {
  detail: string;
  mapping: Mapping;
  /** Taps that land here never arrive. */
  swallows?: Bounds[];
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
