import { create } from 'zustand';
import type { Pair } from '@shared/geometry/offset/mapping';
import type { Bounds } from '@shared/geometry/spaces';
import { readOnly, setter } from '../../shell/read-only';

const store = create<{ ruler: { from: Pair; to: Pair } | null }>(() => ({ ruler: null }));

export const useRuler = readOnly(store);
export const setRuler = setter(store, 'ruler');

/** Along whichever axis the pointer has moved more. */
export function straighten(from: Pair, to: Pair): Pair {
  return Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? [to[0], from[1]] : [from[0], to[1]];
}

/** The bounds that a drag spans, with both of its end pixels. */
export function boxOf({ from, to }: { from: Pair; to: Pair }): Bounds {
  return [
    Math.min(from[0], to[0]),
    Math.min(from[1], to[1]),
    Math.max(from[0], to[0]) + 1,
    Math.max(from[1], to[1]) + 1,
  ];
}
