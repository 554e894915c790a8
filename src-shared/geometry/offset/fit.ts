/**
 * Weighs one cause against the marks. The cost is a negative log probability: what the cause leaves
 * unexplained, plus a charge for each choice it was free to make, so that a cause that can be bent to
 * any marks does not beat one that predicted them.
 */
import { clamp, contains, wholeScreen } from '../bounds';
import { point, type Bounds, type Size } from '../spaces';
import type { Cause, OffsetFacts, OpenVariant, TapPair, Variant } from './cause';
import { applyMapping, gap, type Pair } from './mapping';

export const defaultNoise = 3;

/** The cost of a tap that arrived where the cause says that it is lost, or the other way round. */
const contradictionCost = 14;
/** A tap beyond the edge is often refused or held there, so it explains a lost tap less well than a zone does. */
const offScreenCost = 2;

export interface Fit {
  cause: Cause;
  variant: Variant;
  cost: number;
  /** The root mean square of the distances that remain, in pixels. */
  unexplained: number;
  contradictions: number;
}

/** Null when the tap is swallowed or leaves the screen. */
export function predict({ mapping, swallows = [] }: Variant, intended: Pair, screen: Size): Pair | null {
  const landed = applyMapping(mapping, intended);
  const within = (bounds: Bounds): boolean => contains(bounds, point('input', ...landed));
  return within(wholeScreen(screen)) && !swallows.some(within) ? landed : null;
}

function weigh(
  variant: Variant,
  pairs: TapPair[],
  facts: OffsetFacts,
): Omit<Fit, 'cause'> & { spread: number } {
  const { screen, noise = defaultNoise } = facts;
  let squares = 0;
  let arrived = 0;
  let contradictions = 0;
  let offScreen = 0;
  for (const { intended, actual } of pairs) {
    const lost = predict(variant, intended, screen) === null;
    if (actual ? lost && variant.swallows : !lost) contradictions++;
    if (!actual && lost && !variant.swallows) offScreen++;
    if (!actual) continue;
    const landed = applyMapping(variant.mapping, intended);
    // Many tools hold a point that leaves the screen at its edge.
    const held: Pair = [clamp(landed[0], 0, screen.width - 1), clamp(landed[1], 0, screen.height - 1)];
    squares += Math.min(gap(landed, actual), gap(held, actual)) ** 2;
    arrived++;
  }
  // Marks may be rougher than stated, so the spread is taken from them where they show more.
  const least = Math.max(0.5, 0.7 * noise);
  const spread = Math.max(least, Math.sqrt(squares / Math.max(1, 2 * arrived)));
  const cost =
    squares / (2 * spread ** 2) +
    2 * arrived * Math.log(spread / least) +
    contradictions * contradictionCost +
    offScreen * offScreenCost;
  return { variant, cost, spread, contradictions, unexplained: Math.sqrt(squares / Math.max(1, arrived)) };
}

/** Least squares, one number at a time. `reach` is how far each number's range moves the points. */
function settle(open: OpenVariant, pairs: TapPair[]): { variant: Variant; reach: number[] } {
  const zeros = open.ranges.map(() => 0);
  const base = open.make(zeros).mapping;
  const solved = open.ranges.map(([lowest, highest], index) => {
    const moved = open.make(zeros.with(index, 1)).mapping;
    let along = 0;
    let length = 0;
    for (const { intended, actual } of pairs) {
      if (!actual) continue;
      const [x, y] = applyMapping(base, intended);
      const [toX, toY] = applyMapping(moved, intended);
      along += (toX - x) * (actual[0] - x) + (toY - y) * (actual[1] - y);
      length += (toX - x) ** 2 + (toY - y) ** 2;
    }
    const value = length > 1e-9 ? clamp(along / length, lowest, highest) : (lowest + highest) / 2;
    return { value, reach: (highest - lowest) * Math.sqrt(length) };
  });
  return { variant: open.make(solved.map(({ value }) => value)), reach: solved.map(({ reach }) => reach) };
}

/** The cause's best variant, or null when the facts rule the cause out. */
export function fitCause(cause: Cause, pairs: TapPair[], facts: OffsetFacts): Fit | null {
  const variants = cause.variants(facts, pairs);
  const fits = variants.map((each) => {
    const { variant, reach } = 'ranges' in each ? settle(each, pairs) : { variant: each, reach: [] };
    const { spread, ...fit } = weigh(variant, pairs, facts);
    const freedom = reach.map((pixels) => Math.log(Math.max(1, pixels / (spread * Math.sqrt(2 * Math.PI)))));
    return {
      ...fit,
      cause,
      cost: freedom.reduce((sum, cost) => sum + cost, fit.cost + Math.log(variants.length)),
    };
  });
  return fits.sort((a, b) => a.cost - b.cost)[0] ?? null;
}
