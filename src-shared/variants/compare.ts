import type { Finding } from '../accessibility/model';
import type { Subject } from '../accessibility/subject';
import { area, boundsSize, sameBounds } from '../geometry/bounds';
import { baseDensity, pixelsToDp } from '../geometry/display';
import type { ForegroundApp } from '../observation';
import { countOf } from '../runs/timeline';
import { shorten } from '../text';
import { sight } from '../tree/hit-test';
import type { UiNode } from '../tree/model';
import { captionOf, isEditable, isInside, isReadable, shortClass, shortId } from '../tree/nodes';
import { placementOf } from '../tree/placement';
import {
  newlyOverlapped,
  whyClipped,
  whyMissing,
  whyUnseen,
  type Fault,
  type PairedScreens,
} from './layout-marks';
import type { Comparison, Mark } from './model';
import { pairElements } from './pairing';

export interface ComparedScreen {
  subject: Subject;
  foreground: ForegroundApp | null;
  findings: Finding[];
}

/** How the variant's settings differ from the first screen's. */
export interface Expected {
  /** The font scale, as a multiple of the first's. */
  growth?: number;
  /** Its words `must` be in another language, or `may` be. */
  translation?: 'must' | 'may';
  mirrored?: boolean;
  /** The labels and ids of elements that are never marked. */
  ignore?: string[];
}

/** A smaller step is lost in the rounding to pixels. */
const LEAST_GROWTH = 1.14;
/** From Android 14 on, large text grows little or not at all: https://developer.android.com/about/versions/14/features#non-linear-font-scaling */
const LARGE_TEXT_DP = 20;

function nameOf({ tree }: Subject, node: UiNode): string {
  const caption = captionOf(tree, node);
  if (!caption) return node.id ? `#${shortId(node)}` : shortClass(node);
  return `"${shorten(caption, 40)}"`;
}

/** Not what a person typed, an address, a number with its unit, or an abbreviation such as OK. */
function isTranslatable(node: UiNode): boolean {
  if (isEditable(node) && node.text !== node.hint) return false;
  return /\p{Ll}{3}|\p{Lu}{4}|\p{Lo}{2}/u.test(node.text.replace(/\S*(@|:\/\/|\w\.\w)\S*/g, ''));
}

function textFaults(
  { first, variant, scale }: PairedScreens,
  was: UiNode,
  node: UiNode,
  growth: number,
): Fault[] {
  if (!isReadable(node.text)) return [];
  const hasEllipsis = ({ text }: UiNode): boolean => /(…|\.\.\.)$/.test(text);
  if (hasEllipsis(node) && !hasEllipsis(was)) return [{ kind: 'cut', message: 'ends in an ellipsis.' }];
  const isWhole = (screen: Subject, each: UiNode): boolean => {
    const seen = sight(screen.tree, each, screen.geometry);
    const list = placementOf(screen.tree, each).list?.bounds;
    const isAtListEnd = list && (each.bounds[1] <= list[1] || each.bounds[3] >= list[3]);
    return seen.state === 'shown' && sameBounds(seen.bounds, each.bounds) && !isAtListEnd;
  };
  if (!isWhole(first, was) || !isWhole(variant, node)) return [];
  const [before, now] = [first.ink(was), variant.ink(node)];
  if (!before || !now || before.isBusy || now.isBusy || before.isCut) return [];
  // A box that grew with its text has room for it, and an accent may touch its edge.
  const boxGrowth = boundsSize(node.bounds).height / (boundsSize(was.bounds).height * scale);
  if (now.isCut && boxGrowth < Math.max(growth * 0.9, 1.05))
    return [{ kind: 'cut', message: 'has letters that run out of its box.' }];
  const isLarge = pixelsToDp(before.height, first.density ?? baseDensity) >= LARGE_TEXT_DP;
  const isAsBefore = Math.abs(now.height - before.height * scale) <= 1 && boxGrowth < 1.05;
  return growth >= LEAST_GROWTH && isAsBefore && !isLarge
    ? [{ kind: 'not-grown', message: 'is as small as before. Give its size in sp.' }]
    : [];
}

function isMirrored({ partners }: PairedScreens): boolean {
  return [...partners].some(([{ bounds: was }, { bounds: now }]) => was[0] !== now[0] && was[2] !== now[2]);
}

const placeOf = ({ foreground }: ComparedScreen): string =>
  foreground?.activity ?? foreground?.package ?? 'no app';

/** What a variant of a screen has lost, held against the first. */
export function compareVariant(
  one: ComparedScreen,
  other: ComparedScreen,
  expected: Expected = {},
): Comparison {
  const { growth = 1, translation, mirrored, ignore = [] } = expected;
  const [first, variant] = [one.subject, other.subject];
  const scale = first.density && variant.density ? variant.density / first.density : 1;
  const screens = { first, variant, scale, ...pairElements(first, variant, translation !== undefined) };
  const { elements, partners } = screens;
  const unjudged = (status: Comparison['status'], note: string): Comparison => ({
    status,
    marks: [],
    notes: [note],
  });
  if (elements.length === 0)
    return unjudged('failed', 'The first screen’s tree has no label or control to compare.');
  if (first.tree.status !== 'ok' || variant.tree.status !== 'ok')
    return unjudged('failed', 'A tree is not whole, so what is gone cannot be told.');
  if (one.foreground?.package !== other.foreground?.package || placeOf(one) !== placeOf(other))
    return unjudged(
      'changed',
      `It shows ${placeOf(other)} in place of ${placeOf(one)}, so it is not compared.`,
    );
  if (screens.isChanged)
    return unjudged('changed', 'It shows other content, as when an app restarts, so it is not compared.');
  if (mirrored && !isMirrored(screens))
    return unjudged(
      'not-applied',
      'Nothing moved to the other side. The app may lack Arabic, or supportsRtl.',
    );

  const lowContrast = ({ findings }: ComparedScreen, { index }: UiNode): Finding | undefined =>
    findings.find(({ rule, node }) => rule === 'contrast' && node === index);
  const faultsOf = (was: UiNode, node: UiNode): Fault[] => {
    const unseen = whyUnseen(screens, node);
    if (unseen) return [unseen];
    const under = newlyOverlapped(screens, was, node);
    // The letters of two elements in one place cannot be measured apart.
    if (under) return [{ kind: 'overlapped', message: `lies on ${nameOf(first, under)}.` }];
    const clipped = whyClipped(screens, was, node);
    const faults = clipped ? [clipped] : textFaults(screens, was, node, growth);
    if (translation === 'must' && isTranslatable(was) && node.text === was.text)
      faults.push({ kind: 'not-translated', message: 'reads the same.' });
    const faint = !lowContrast(one, was) && lowContrast(other, node);
    if (faint && !faint.accepted) faults.push({ kind: 'faint', message: `has ${faint.measured}.` });
    return faults;
  };

  const marked: Array<Mark & { was: UiNode }> = [];
  let scrolledOut = 0;
  for (const was of elements) {
    if ([captionOf(first.tree, was), was.id, shortId(was)].some((name) => name && ignore.includes(name)))
      continue;
    const node = partners.get(was);
    const faults = node ? faultsOf(was, node) : [whyMissing(screens, was) ?? []].flat();
    if (!node && faults.length === 0) scrolledOut++;
    const bounds = node && area(variant.visible(node)) > 0 ? variant.visible(node) : null;
    for (const { kind, message } of faults) {
      // A row and its labels are one fault.
      if (marked.some((each) => each.kind === kind && isInside(first.tree, was, each.was))) continue;
      marked.push({ kind, message: `${nameOf(first, was)} ${message}`, bounds, was });
    }
  }
  const notes = [
    scrolledOut > 0 && `Not compared: ${countOf(scrolledOut, 'element')} that a list has out of view.`,
    !(first.pixels && variant.pixels) && 'Without a still picture, the size and cut of letters are unknown.',
  ].filter((note) => note !== false);
  const marks = marked.map(({ kind, message, bounds }) => ({ kind, message, bounds }));
  return { status: marks.length > 0 ? 'marked' : 'sound', marks, notes };
}
