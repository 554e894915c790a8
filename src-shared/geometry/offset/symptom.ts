/** What a cause does to a tap, as a tester would say it. */
import { formatNumber } from '../sizes';
import { isBounds, type TapPair } from './cause';
import type { Fit } from './fit';
import type { Mapping, Pair } from './mapping';

/** The one number that says how large an offset is: pixels for a shift, a percentage for a scale. */
export interface Amount {
  unit: 'px' | '%';
  likeliest: number;
  /** What the marks allow. Both ends are the likeliest value for a cause that has no number to fit. */
  range: [lowest: number, highest: number];
}

function isShift([a, b, , d, e]: Mapping): boolean {
  return a === 1 && b === 0 && d === 0 && e === 1;
}

function isScale([, b, c, d, , f]: Mapping): boolean {
  return b === 0 && c === 0 && d === 0 && f === 0;
}

/** Null for a turn, a lost tap, or a scale together with a shift. */
export function amountOf({ variant, extremes }: Fit): Amount | null {
  const { mapping, swallows } = variant;
  if (swallows || isShift(mapping) === isScale(mapping)) return null;
  const measure = isShift(mapping)
    ? (each: Mapping): number => Math.round(Math.hypot(each[2], each[5]))
    : (each: Mapping): number => Number((100 * (mapping[4] === 1 ? each[0] : each[4])).toPrecision(3));
  const likeliest = measure(mapping);
  const ends = [likeliest, ...(extremes ?? []).map((each) => measure(each.mapping))];
  return { unit: isShift(mapping) ? 'px' : '%', likeliest, range: [Math.min(...ends), Math.max(...ends)] };
}

function wayOf(x: number, y: number): string {
  return Math.abs(x) > Math.abs(y) ? (x < 0 ? 'far left' : 'far right') : y < 0 ? 'high' : 'low';
}

/** For a single point, whose likeliest cause is no shift: the plain distance, which is what was asked. */
export function describeOneMiss(fit: Fit, [pair, another]: TapPair[]): string {
  if (!pair?.actual || another || isBounds(pair.intended) || amountOf(fit)?.unit === 'px') return '';
  const [x, y] = [pair.actual[0] - pair.intended[0], pair.actual[1] - pair.intended[1]].map(
    Math.round,
  ) as Pair;
  const parts = [y && `${Math.abs(y)} px too ${wayOf(0, y)}`, x && `${Math.abs(x)} px too ${wayOf(x, 0)}`];
  return `It landed ${parts.filter(Boolean).join(' and ')}. `;
}

/** Whether a shift is told by its likeliest size, with the range after it: it is a bar's, or one mark gives it. */
function leadsWithLikeliest({ variant }: Fit, amount: Amount, marks: number): boolean {
  return amount.unit === 'px' && (variant.matches !== undefined || marks === 1);
}

/** The sentence that follows a symptom which gave one size where the marks allow several. */
export function describeDoubt(fit: Fit, marks: number): string {
  const amount = amountOf(fit);
  if (!amount || !leadsWithLikeliest(fit, amount, marks) || amount.range[0] === amount.range[1]) return '';
  const who = marks === 1 ? 'One mark also allows' : 'The marks also allow';
  return ` ${who} ${amount.range.join(' to ')} px.`;
}

/** Such as "land 81 to 87 px too high", or "land 84 px too high, the height of this phone’s status bar". */
export function describeSymptom(fit: Fit, marks: number): string {
  const { mapping, swallows, detail, matches } = fit.variant;
  const amount = amountOf(fit);
  if (swallows) return `are lost, as they lie ${fit.variant.zone}`;
  if (!amount) return `land elsewhere, as ${detail}`;
  const [low, high] = amount.range;
  const size =
    low === high || leadsWithLikeliest(fit, amount, marks) ? `${amount.likeliest}` : `${low} to ${high}`;
  const [a, , c, , e, f] = mapping;
  if (amount.unit === 'px') {
    return `land ${size} px too ${wayOf(c, f)}${matches ? `, ${matches}` : ''}`;
  }
  if (a === 1) return `land too ${e < 1 ? 'high' : 'low'}, at ${size}% of their distance from the top`;
  if (e === 1)
    return `land too far ${a < 1 ? 'left' : 'right'}, at ${size}% of their distance from the left edge`;
  if (Math.abs(a / e - 1) < 0.02) return `land at ${size}% of their distance from the top left corner`;
  return `land at ${formatNumber(100 * a, 1)}% of their distance from the left edge and ${size}% of that from the top`;
}
