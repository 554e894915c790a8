/** Names the cause of taps that miss, from where they were meant to go and where they went. */
import { TapscopeError } from '../../errors';
import { clamp, contains, wholeScreen } from '../bounds';
import { formatNumber, formatSize } from '../sizes';
import { point } from '../spaces';
import type { Cause, OffsetFacts, TapPair } from './cause';
import { defaultNoise, fitCause, predict, type Fit } from './fit';
import { describeMapping, gap, invert, shifting, unchanged, type Mapping, type Pair } from './mapping';
import { modelCauses } from './model-causes';
import { screenCauses } from './screen-causes';
import { separatingPoint } from './separate';

export const maxPairs = 1000;

export interface RankedCause {
  id: string;
  name: string;
  detail: string;
  /** What is left after this cause, as the root mean square in pixels. */
  unexplained: number;
  /** Taps that were lost although this cause lets them arrive, or the other way round. */
  contradictions: number;
  /** The marks cannot tell it from the first. */
  tied: boolean;
  mapping: Mapping;
  /** Where this cause puts each of the taps; null for a lost one. */
  predicted: Array<Pair | null>;
  /** What to send in place of (x, y). Null when no other point helps. */
  correction: string | null;
  cure: string;
}

export interface Diagnosis {
  /** `none` is no systematic offset; `unexplained` is an offset that no named cause accounts for. */
  verdict: 'none' | 'cause' | 'tie' | 'unexplained';
  summary: string;
  /** The root mean square of the misses, in pixels. */
  error: number;
  /** The likeliest first. */
  causes: RankedCause[];
  /** The tap that would break a tie, and where each tied cause puts it. */
  nextPoint: { at: Pair; landings: Array<{ id: string; at: Pair | null }> } | null;
}

/** Causes are tied until the marks make one about thirty times as likely as the other. */
const tieCost = Math.log(30);
/** How much better than "no offset" a cause has to be, since one of so many will fit any noise a little. */
const burdenOfProof = Math.log(12);

const noOffset: Cause = {
  id: 'none',
  name: 'No systematic offset',
  cure: 'Look at timing, or at what covers the element.',
  variants: () => [{ detail: 'taps land where they are aimed', mapping: unchanged }],
};

const otherOffset: Cause = {
  id: 'other',
  name: 'An offset of no known kind',
  cure: 'Two causes may be at work. Apply the correction, then mark new points.',
  variants({ screen: { width, height } }, pairs) {
    const aimed = pairs.filter(({ actual }) => actual).map(({ intended }) => intended);
    if (aimed.length === 0) return [];
    const mean = (axis: 0 | 1): number => aimed.reduce((sum, at) => sum + at[axis], 0) / aimed.length;
    const [meanX, meanY] = [mean(0), mean(1)];
    const shifts: Array<[number, number]> = [
      [-width, width],
      [-height, height],
    ];
    return [
      { ranges: shifts, make: ([x = 0, y = 0]) => ({ detail: 'a constant shift', mapping: shifting(x, y) }) },
      {
        // Scaling about the mean keeps the four numbers independent.
        ranges: [...shifts, [-0.95, 4], [-0.95, 4]],
        make: ([x = 0, y = 0, growX = 0, growY = 0]) => ({
          detail: 'a scale and a shift on each axis',
          mapping: [1 + growX, 0, x - growX * meanX, 0, 1 + growY, y - growY * meanY],
        }),
      },
    ];
  },
};

function checkPairs(pairs: TapPair[], { screen }: OffsetFacts): void {
  if (pairs.length === 0 || pairs.length > maxPairs) {
    throw new TapscopeError('usage', `The offset doctor takes 1 to ${maxPairs} pairs, not ${pairs.length}.`);
  }
  const outside = pairs.find(({ intended }) => !contains(wholeScreen(screen), point('input', ...intended)));
  if (!outside) return;
  throw new TapscopeError(
    'usage',
    `The intended point ${outside.intended.join(',')} is outside the ${formatSize(screen)} screen.`,
    {
      cure: 'Check the screen size, and that each pair gives the intended point first.',
    },
  );
}

function summarise(verdict: Diagnosis['verdict'], tied: Fit[], error: number, next: Pair | null): string {
  const [best] = tied;
  const pixels = (value: number): string => `${formatNumber(value, 1)} px`;
  if (verdict === 'none') return `No systematic offset. The taps scatter by ${pixels(error)}.`;
  if (verdict === 'unexplained' || !best) {
    return 'No single known cause explains these taps. Mark more points, far apart, and run "tapscope doctor".';
  }
  if (verdict === 'cause') return `${best.cause.name}: ${best.variant.detail}.`;
  const names = tied.map(({ cause }) => `“${cause.name}”`);
  const listed = `These points cannot tell ${names.slice(0, -1).join(', ')} and ${names.at(-1)} apart.`;
  return next
    ? `${listed} Tap ${next.join(',')} and mark where it lands.`
    : `${listed} No point can: they move every tap alike on this screen, so one correction serves for all.`;
}

export function diagnoseOffset(pairs: TapPair[], facts: OffsetFacts): Diagnosis {
  checkPairs(pairs, facts);
  const { screen, noise = defaultNoise } = facts;
  const withinNoise = pairs.every(
    ({ intended, actual }) =>
      actual && actual.every((value, axis) => Math.abs(value - (intended[axis] ?? 0)) <= noise),
  );
  const misses = pairs.flatMap(({ intended, actual }) => (actual ? [gap(intended, actual) ** 2] : []));
  const error = Math.sqrt(misses.reduce((sum, square) => sum + square, 0) / Math.max(1, misses.length));
  const fits = [noOffset, ...screenCauses, ...modelCauses, otherOffset]
    .flatMap((cause) => fitCause(cause, pairs, facts) ?? [])
    .map((fit) =>
      fit.cause === noOffset ? { ...fit, cost: withinNoise ? -Infinity : fit.cost - burdenOfProof } : fit,
    )
    .sort((a, b) => a.cost - b.cost);

  const best = fits[0] as Fit;
  const explains = (fit: Fit): boolean =>
    fit.contradictions === 0 && fit.unexplained <= clamp(error / 4, 2 * noise + 1, 5 * noise + 1);
  const named = (fit: Fit): boolean => fit.cause !== noOffset && fit.cause !== otherOffset;
  // One or two large misses are no evidence of scatter.
  const scatter =
    best.cause === noOffset && best.contradictions === 0 && (pairs.length >= 3 || explains(best));
  const tied = scatter
    ? []
    : fits.filter((fit) => named(fit) && explains(fit) && fit.cost - best.cost <= tieCost);
  const verdict = scatter ? 'none' : tied.length === 0 ? 'unexplained' : tied.length === 1 ? 'cause' : 'tie';
  const next =
    verdict === 'tie'
      ? separatingPoint(
          tied.map(({ variant }) => variant),
          screen,
          noise,
        )
      : null;
  const landing = ({ variant }: Fit, at: Pair): Pair | null =>
    (predict(variant, at, screen)?.map(Math.round) as Pair | undefined) ?? null;

  const leading =
    verdict === 'unexplained' ? fits.filter((fit) => fit.cause === otherOffset && explains(fit)) : tied;
  const rest = fits.filter((fit) => !leading.includes(fit) && (scatter || fit.cause !== noOffset));
  return {
    verdict,
    summary: summarise(verdict, tied, error, next),
    error,
    causes: [...leading, ...rest].map((fit) => ({
      id: fit.cause.id,
      name: fit.cause.name,
      detail: fit.variant.detail,
      unexplained: fit.unexplained,
      contradictions: fit.contradictions,
      tied: verdict === 'tie' && tied.includes(fit),
      mapping: fit.variant.mapping,
      predicted: pairs.map(({ intended }) => landing(fit, intended)),
      correction: fit.variant.mapping === unchanged ? null : describeMapping(invert(fit.variant.mapping)),
      cure: fit.cause.cure,
    })),
    nextPoint: next && {
      at: next,
      landings: tied.map((fit) => ({ id: fit.cause.id, at: landing(fit, next) })),
    },
  };
}

export function describeCause({ name, detail, unexplained, contradictions }: RankedCause): string {
  const wrong = contradictions > 0 ? `, and whether ${contradictions} of the taps arrived` : '';
  return `${name}: ${detail}. Leaves ${formatNumber(unexplained, 1)} px unexplained${wrong}.`;
}

/** As text, for the command line and for a bug report. */
export function describeDiagnosis({ verdict, summary, causes }: Diagnosis): string {
  if (verdict === 'none') return summary;
  const [first] = causes;
  const shown = causes.filter(({ tied }, index) => tied || index < 5);
  const advice = first && (verdict !== 'unexplained' || first.id === 'other') ? first : null;
  return [
    summary,
    '',
    ...shown.map((cause, index) => `${index + 1}. ${cause.tied ? '(tied) ' : ''}${describeCause(cause)}`),
    ...(advice
      ? ['', ...(advice.correction ? [`Correction: send ${advice.correction}.`] : []), advice.cure]
      : []),
  ].join('\n');
}
