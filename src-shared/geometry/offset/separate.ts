import type { Size } from '../spaces';
import type { Variant } from './cause';
import { predict } from './fit';
import { gap, type Pair } from './mapping';

/** From the middle outwards: a point near an edge is asked for only when it is clearly better. */
const steps = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.04, 0.96];

/** The point at which the variants disagree most, or null when they agree within the noise everywhere. */
export function separatingPoint(variants: Variant[], screen: Size, noise: number): Pair | null {
  const visible = 2 * noise + 1;
  // A lost tap tells less than one that is seen to land, so it counts as a small difference.
  const apart = (a: Pair | null, b: Pair | null): number => (a && b ? gap(a, b) : a === b ? 0 : 2 * visible);
  let best: { at: Pair | null; separated: number; margin: number } = { at: null, separated: 0, margin: 0 };
  for (const across of steps) {
    for (const down of steps) {
      const at: Pair = [Math.floor(across * screen.width), Math.floor(down * screen.height)];
      const landings = variants.map((variant) => predict(variant, at, screen));
      const gaps = landings
        .flatMap((landing, index) => landings.slice(index + 1).map((other) => apart(landing, other)))
        .filter((pixels) => pixels > visible);
      const margin = Math.min(...gaps);
      const better =
        gaps.length > best.separated || (gaps.length === best.separated && margin > 1.1 * best.margin);
      if (gaps.length > 0 && better) best = { at, separated: gaps.length, margin };
    }
  }
  return best.at;
}
