/** Names the cause of taps that miss, from where they were meant to go and where they went. */
import { TapscopeError } from '../../errors';
import { cureFor } from '../../taps/cures';
import { TOOL_NAMES } from '../../taps/tools';
import { contains, formatBounds, intersect, wholeScreen } from '../bounds';
import { formatNumber, formatSize } from '../sizes';
import { point, type Size } from '../spaces';
import { distanceLeft, predict } from './aim';
import { isBounds, meanAim, type Cause, type OffsetFacts, type TapPair } from './cause';
import { defaultNoise, fitCause, type Fit } from './fit';
import {
  applyMapping,
  describeMapping,
  invert,
  shifting,
  unchanged,
  type Mapping,
  type Pair,
} from './mapping';
import { modelCauses } from './model-causes';
import { screenCauses } from './screen-causes';
import { separatingTap, type Trial } from './separate';
import { amountOf, describeDoubt, describeOneMiss, describeSymptom, type Amount } from './symptom';
import { webCauses } from './web-causes';

const maxPairs = 1000;

export interface RankedCause {
  id: string;
  name: string;
  detail: string;
  amount: Amount | null;
  /** What is left after this cause, as the root mean square in pixels. */
  unexplained: number;
  /** Taps that were lost although this cause lets them arrive, or the other way round. */
  contradictions: number;
  /** It accounts for the marks, and no other cause does so much better. */
  fits: boolean;
  /** The marks cannot tell it from the first. */
  tied: boolean;
  mapping: Mapping;
  /** Where each tap would have landed with the correction; null for a lost one. */
  corrected: Array<Pair | null>;
  /** What to send in place of (x, y). Null when no other point helps. */
  correction: string | null;
  cure: string;
}

export interface Diagnosis {
  /** `none` only when no tap missed; `unexplained` when taps miss and no named cause can be told from the marks. */
  verdict: 'none' | 'cause' | 'tie' | 'unexplained';
  /** One sentence. */
  summary: string;
  /** What would settle the doubt, if there is any. */
  nextStep: string | null;
  screen: Size;
  /** The root mean square of the misses, in pixels. A tap inside its element misses by 0. */
  error: number;
  /** The likeliest first. */
  causes: RankedCause[];
  /** The tap that would break a tie, and where each tied cause puts it. */
  nextPoint: (Trial & { landings: Array<{ id: string; at: Pair | null }> }) | null;
}

/** Causes are tied until the marks make one about thirty times as likely as the other. */
const tieCost = Math.log(30);
/** How much better than "no offset" a cause has to be, since one of so many will fit any noise a little. */
const burdenOfProof = Math.log(20);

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
    const mean = meanAim(pairs, 1);
    if (!mean) return [];
    const [meanX, meanY] = mean;
    const shifts: Array<[number, number]> = [
      [-width, width],
      [-height, height],
    ];
    return [
      {
        ranges: shifts,
        make: ([x = 0, y = 0]) => ({
          detail: 'they are shifted by a constant amount',
          mapping: shifting(x, y),
        }),
      },
      {
        // Scaling about the mean keeps the four numbers independent.
        ranges: [...shifts, [-0.95, 4], [-0.95, 4]],
        make: ([x = 0, y = 0, growX = 0, growY = 0]) => ({
          detail: 'each axis is both scaled and shifted',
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
  const whole = wholeScreen(screen);
  const outside = pairs.find(({ intended }) =>
    isBounds(intended) ? !intersect(whole, intended) : !contains(whole, point('input', ...intended)),
  );
  if (!outside) return;
  const what = `${isBounds(outside.intended) ? 'element' : 'point'} ${formatIntended(outside.intended)}`;
  throw new TapscopeError('usage', `The intended ${what} is outside the ${formatSize(screen)} screen.`, {
    cure: 'Check the screen size, and that each pair gives the intended side first.',
  });
}

/** As pairs are written: `x,y` or `[l,t][r,b]`. */
export function formatIntended(intended: TapPair['intended']): string {
  return isBounds(intended) ? formatBounds(intended) : intended.join();
}

export function hits({ intended, actual }: TapPair, noise = defaultNoise): boolean {
  if (!actual) return false;
  return isBounds(intended)
    ? contains(intended, point('input', ...actual))
    : Math.abs(actual[0] - intended[0]) <= noise && Math.abs(actual[1] - intended[1]) <= noise;
}

function listNames(fits: Fit[]): string {
  const names = fits.map(({ cause }) => `“${cause.name}”`);
  const shown = names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} other causes`] : names;
  return new Intl.ListFormat('en-GB').format(shown);
}

function summarise(verdict: Diagnosis['verdict'], leading: Fit[], pairs: TapPair[], missed: number): string {
  const [best] = leading;
  if (verdict === 'none') {
    return `No systematic offset: ${pairs.length === 1 ? 'the tap' : 'every tap'} landed where it was meant to.`;
  }
  if (verdict === 'unexplained' || !best) {
    const count =
      pairs.length === 1
        ? 'The tap misses'
        : `${missed} of ${pairs.length} taps ${missed === 1 ? 'misses' : 'miss'}`;
    if (!best) return `${count}, but the doctor cannot tell why from these marks.`;
    if (best.cause === otherOffset) return `${count} by an offset of no known kind: ${best.variant.detail}.`;
    return `The taps ${describeSymptom(best, pairs.length)}.${describeDoubt(best, pairs.length)} The doctor cannot yet tell rough marks from ${listNames(leading)}.`;
  }
  const still = missed === 0 ? ', though these still hit their elements' : '';
  const [symptom, doubt] = [describeSymptom(best, pairs.length) + still, describeDoubt(best, pairs.length)];
  return verdict === 'cause'
    ? `${best.cause.name}: the taps ${symptom}.${doubt}`
    : `The taps ${symptom}, which fits ${listNames(leading)} alike.${doubt}`;
}

function adviseNext(
  verdict: Diagnosis['verdict'],
  trial: Trial | null,
  pairs: TapPair[],
  { tool }: OffsetFacts,
): string | null {
  const who = tool && tool !== 'finger' && tool !== 'adb' ? TOOL_NAMES[tool] : 'the tool that missed';
  if (verdict === 'none' || verdict === 'cause') return null;
  if (verdict === 'unexplained') {
    return pairs.every(({ intended }) => isBounds(intended))
      ? `Add more of the taps of ${who}, far apart. Misses with nothing in common come from timing, or from a wrong locator.`
      : 'Give the bounds of each element that was meant, as [l,t][r,b], in place of a point, and add taps that are far apart.';
  }
  if (!trial)
    return 'No point can tell them apart safely: they move taps alike on this screen, so one correction serves for all.';
  const what = trial.element ? `“${trial.element.label}” at` : 'a harmless element, such as a heading, near';
  return `To tell them apart, have ${who} tap ${what} ${trial.at.join(',')}, and add that tap. A tap by Tapscope would not show the fault.`;
}

export function diagnoseOffset(pairs: TapPair[], facts: OffsetFacts): Diagnosis {
  checkPairs(pairs, facts);
  const { screen, noise = defaultNoise } = facts;
  const missed = pairs.filter((pair) => !hits(pair, noise)).length;
  const gaps = pairs.flatMap((pair) => distanceLeft(unchanged, pair, { screen, noise }) ?? []);
  const arrived = gaps.length / 2;
  const error = Math.sqrt(gaps.reduce((sum, gap) => sum + gap ** 2, 0) / Math.max(1, arrived));
  const fits = [noOffset, ...screenCauses, ...modelCauses, ...webCauses, otherOffset]
    .flatMap((cause) => fitCause(cause, pairs, facts) ?? [])
    .map((fit) => (fit.cause === noOffset ? { ...fit, cost: fit.cost - burdenOfProof } : fit))
    .sort((a, b) => a.cost - b.cost);

  // A cause must at least tie with taps that land anywhere at all.
  const atRandom =
    arrived === 0
      ? Infinity
      : arrived * Math.log(screen.width * screen.height) + tieCost * (pairs.length - arrived);
  // Three taps that fit to the pixel were not marked roughly, so a cause that needs rough marks is out.
  const precise =
    arrived >= 3 &&
    fits.some((fit) => fit.aim === 'exact' && fit.cause === otherOffset && fit.unexplained <= 1);
  const possible = fits.filter(
    (fit) =>
      fit.contradictions === 0 &&
      fit.hitsAll &&
      fit.cost < atRandom + tieCost &&
      (!precise || fit.unexplained <= 2 * noise + 1),
  );
  const close = possible.filter((fit) => fit.cost - (possible[0] as Fit).cost <= tieCost);
  const named = close.filter(({ cause }) => cause !== noOffset && cause !== otherOffset);
  const maybeNone = close.some(({ cause }) => cause === noOffset);
  const onlyPoints = !pairs.some(({ intended }) => isBounds(intended));
  // Taps that all hit are given a cause only when three or more agree on it.
  const clear = missed === 0 && (maybeNone || named.length === 0 || pairs.length < 3 || onlyPoints);
  const oneRoughMark = pairs.length === 1 && arrived === 1 && named[0]?.aim !== 'exact' && onlyPoints;
  const doubtful =
    named.length === 0 ||
    oneRoughMark ||
    (maybeNone &&
      (named.length === 1 || close[0]?.cause === noOffset || (arrived > 1 && named[0]?.aim !== 'exact')));
  const verdict = clear ? 'none' : doubtful ? 'unexplained' : named.length === 1 ? 'cause' : 'tie';
  const leading = clear
    ? fits.filter(({ cause }) => cause === noOffset)
    : named.length > 0 || maybeNone
      ? named
      : close;
  const trial =
    !clear && named.length > 1
      ? separatingTap(
          named.map(({ variant }) => variant),
          facts,
          noise,
        )
      : null;

  const round = ([x, y]: Pair): Pair => [Math.round(x), Math.round(y)];
  const landing = ({ variant }: Fit, at: Pair): Pair | null => {
    const landed = predict(variant, at, screen);
    return landed && round(landed);
  };
  const rest = fits.filter((fit) => !leading.includes(fit) && fit.cause !== noOffset);
  return {
    verdict,
    summary:
      (!clear && leading[0] ? describeOneMiss(leading[0], pairs) : '') +
      summarise(verdict, leading, pairs, missed),
    nextStep: adviseNext(verdict, trial, pairs, facts),
    screen,
    error,
    causes: [...leading, ...rest].map((fit) => {
      const { cause, variant, unexplained, contradictions } = fit;
      const undo = invert(variant.mapping);
      return {
        id: cause.id,
        name: cause.name,
        detail: variant.detail,
        amount: amountOf(fit),
        unexplained,
        contradictions,
        fits: leading.includes(fit),
        tied: verdict !== 'cause' && !clear && named.includes(fit),
        mapping: variant.mapping,
        corrected: pairs.map(({ actual }) => actual && round(applyMapping(undo, actual))),
        correction: variant.mapping === unchanged ? null : describeMapping(undo),
        cure: cureFor(cause.id, facts.tool, cause.cure),
      };
    }),
    nextPoint: trial && {
      ...trial,
      landings: named.map((fit) => ({ id: fit.cause.id, at: landing(fit, trial.at) })),
    },
  };
}

/** The causes worth reading: the first, and those tied with it. The rest are distant runners-up. */
export function leadingCauses({ verdict, causes }: Diagnosis): RankedCause[] {
  return verdict === 'none' ? [] : causes.filter(({ fits }) => fits);
}

/** Such as "at best guess, an inset of 84 pixels was left out (the marks allow 81 to 87 px)". */
export function describeDetail({ detail, amount }: RankedCause): string {
  if (!amount || amount.range[0] === amount.range[1]) return detail;
  const [low, high] = amount.range.map((value) => formatNumber(value));
  return `at best guess, ${detail} (the marks allow ${low} to ${high}${amount.unit === 'px' ? ' px' : '%'})`;
}

/** As text, for the command line and for a bug report. */
export function describeDiagnosis(diagnosis: Diagnosis): string {
  const causes = leadingCauses(diagnosis).flatMap((cause) => [
    '',
    `${cause.tied ? '(tied) ' : ''}${cause.name}: ${describeDetail(cause)}.`,
    ...(cause.correction ? [`  Correction: send ${cause.correction}.`] : []),
    `  ${cause.cure}`,
  ]);
  return [diagnosis.summary, ...causes, ...(diagnosis.nextStep ? ['', diagnosis.nextStep] : [])].join('\n');
}
