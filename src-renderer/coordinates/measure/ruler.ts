import { create } from 'zustand';
import type { Pair } from '@shared/geometry/offset/mapping';

export const useRuler = create<{ ruler: { from: Pair; to: Pair } | null }>(() => ({ ruler: null }));

/** Along whichever axis the pointer has moved more. */
export function straighten(from: Pair, to: Pair): Pair {
  return Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? [to[0], from[1]] : [from[0], to[1]];
}
