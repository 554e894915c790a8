import { TapscopeError } from '../errors';
import { boundsSize, contains, overlaps, pointWithin, sameBounds } from '../geometry/bounds';
import { point, type Point } from '../geometry/spaces';
import { sayExactly, type Phrase } from '../phrase';
import { phrase } from '../wording';
import { statesOf } from './control-state';
import {
  blockerAt,
  describeBlocker,
  describeUnseen,
  reach,
  sight,
  visibleBounds,
  type Blocker,
  type Reach,
  type Screen,
} from './hit-test';
import { controlLabelledBy } from './labelled-control';
import { fitLabel, mentioning, normalizeLabel, type LabelFit } from './labels';
import { matchMaestro } from './maestro-selector';
import type { ParsedTree, UiNode } from './model';
import { nearestId } from './nearest-labels';
import {
  hasUsableLabels,
  isEditable,
  isInside,
  isKind,
  isToast,
  labelOf,
  publicText,
  nameNode,
  remembered,
  shortClass,
  shortId,
  takesTaps,
  tapOwner,
} from './nodes';
import { wholePattern } from './patterns';
import { related } from './relations';
import { describeSelector, relations, selectorStates, type Rules, type Selector } from './selector';
import { isInAppWindow, isInBarOrKeyboard, rootOf } from './windows';
import { selectByCss } from './web/css';
import { hasUnansweredPage, pageProblems } from './web/pages';
import { selectByXPath } from './xpath';
import { describeBlindSpots } from './sources';

export interface Match {
  outcome: 'match';
  node: UiNode;
  /** Visible, uncovered and inside the node's own bounds. */
  point: Point<'input'>;
  score: number;
  reasons: string[];
  warnings: string[];
}

interface Failure<Outcome, Code> {
  outcome: Outcome;
  code: Code;
  message: string;
  parts?: Phrase;
  cure: string;
  candidates: UiNode[];
}

/** A miss: the tree is whole and shows no such element. A refusal: it cannot be told, or not be tapped. */
export type NoMatch =
  | Failure<'miss', 'not-found' | 'off-screen' | 'no-labels' | 'tree-empty'>
  | Failure<'refused', 'ambiguous' | 'covered' | 'tree-truncated' | 'tree-failed'>;

export type MatchResult = Match | NoMatch;

interface Candidate {
  node: UiNode;
  score: number;
  exact: boolean;
  reasons: string[];
}

const CLICKABLE_CREDIT = 8;
const KIND_CREDIT = 10;
/** A field's own text or hint beats a label beside another field. */
const LABELLED_COST = 5;
const LISTED = 8;

/** Throws only for a wrong call: an empty selector or invalid XPath. */
export function findNode(tree: ParsedTree, selector: Selector, screen: Screen | null): MatchResult {
  const wanted = describeSelector(selector);
  const all = scoreNodes(tree, selector, screen);
  if (tree.status === 'failed') {
    return refuse(
      'tree-failed',
      `The tree could not be read, so ${wanted} was not looked for.`,
      tree.reason ?? '',
    );
  }
  if (tree.status === 'truncated') {
    const message = `The tree is truncated, so a better match for ${wanted} may be missing.`;
    return refuse('tree-truncated', message, tree.reason ?? '', all);
  }
  // The whole label may be in the page, so a part of another is not taken for it.
  const isMeant = ({ exact }: Candidate): boolean => exact || selector.where?.match === 'part';
  if (hasUnansweredPage(tree) && !all.some(isMeant)) return mayBeInPage(tree, wanted);
  if (all.length === 0) return missing(tree, wanted, selector);

  const { best, covered } = bestReachable(tree, all, screen, selector);
  if (best.length === 0 && covered) {
    const { by } = covered;
    const cure =
      by === 'keyboard'
        ? 'Close the keyboard, or scroll.'
        : typeof by === 'string'
          ? 'Scroll it out from under the bar.'
          : 'Close what covers it, scroll, or tap a point.';
    return refuse('covered', `${wanted} is covered by ${describeBlocker(by)}.`, cure, [covered]);
  }
  const seen = best.length === 0 && all[0] && sight(tree, all[0].node, screen);
  if (seen && seen.state === 'hidden' && seen.under)
    return miss('not-found', `${wanted} ${describeUnseen(seen)}.`, 'Go back to that screen.');
  if (seen && seen.state === 'shown' && (selector.where?.offset ?? selector.where?.at)) {
    const { width, height } = boundsSize(seen.bounds);
    return miss(
      'off-screen',
      `${wanted} is on the screen, but the point named within it lies outside the ${width} by ${height} pixels that show.`,
      "Count from the element's top left corner, or give a point of the screen alone.",
      all,
    );
  }
  if (best.length === 0) {
    return miss(
      'off-screen',
      `${wanted} is in the tree, but no part of it is on the screen.`,
      'Scroll to it.',
      all,
    );
  }
  if (best.length > 1 && selector.nth === undefined) {
    const cure = 'Add an id or a kind, or choose one with nth, counted from 0.';
    return refuse('ambiguous', `${best.length} elements match ${wanted} equally well.`, cure, best);
  }
  const chosen = best[selector.nth ?? 0];
  if (!chosen) {
    return miss('not-found', `There are not that many matches for ${wanted}.`, 'nth counts from 0.', best);
  }
  const warnings = tapWarnings(tree, chosen.node, chosen.reach);
  if (!chosen.exact && selector.where?.match !== 'part')
    warnings.unshift(`${wanted} is only a part of the label of ${nameNode(chosen.node)}.`);
  const reasons = chosen.reach.moved
    ? [...chosen.reasons, 'aimed at its visible, free part']
    : chosen.reasons;
  return {
    outcome: 'match',
    node: chosen.node,
    point: chosen.reach.point,
    score: chosen.score,
    reasons,
    warnings,
  };
}

/** A toast is seen, though it has no bounds to touch. */
export function toastIn(found: MatchResult): UiNode | undefined {
  const unseen = found.outcome === 'miss' && found.code === 'off-screen' ? found.candidates : [];
  return unseen.find(isToast);
}

export function matchError({ code, message, parts, cure, candidates }: NoMatch): TapscopeError {
  const listed = candidates.slice(0, LISTED).map((node) => {
    const { index, desc, id, class: className, bounds } = node;
    return { index, text: publicText(node), desc, id, class: className, bounds };
  });
  return new TapscopeError(code, parts ?? message, { cure, details: { candidates: listed } });
}

type Free = Extract<Reach, { state: 'free' }>;

/** Why a tap on this node may do nothing. */
export function tapWarnings(tree: ParsedTree, node: UiNode, { through }: Free): string[] {
  const owner = through ?? tapOwner(tree, node);
  if (!statesOf(tree, node).enabled || owner?.enabled === false) return [`${nameNode(node)} is disabled.`];
  if (through) return [`The tap goes to ${nameNode(through)}, which lies over the label.`];
  return owner ? [] : [`${nameNode(node)} is not clickable, nor inside anything clickable.`];
}

/** As `reach`, at the place within the element that the selector names. That place is never traded for another. */
export function reachTarget(
  tree: ParsedTree,
  node: UiNode,
  screen: Screen | null,
  { where }: Selector,
): Reach {
  const way = reach(tree, node, screen);
  const [left, top] = node.bounds;
  const named = where?.offset
    ? point('input', left + Math.round(where.offset[0]), top + Math.round(where.offset[1]))
    : where?.at && pointWithin(node.bounds, where.at);
  // Maestro taps the middle, even where a control inside the element lies there.
  const place = named ?? (where?.maestro && pointWithin(node.bounds, [0.5, 0.5]));
  if (way.state !== 'free' || !place) return way;
  const cover = blockerAt(tree, node, place, screen);
  const shown = contains(visibleBounds(tree, node, screen), place);
  if (shown && !cover) return { ...way, point: place, moved: false };
  if (!named) return way;
  return cover ? { state: 'covered', by: cover } : { state: 'hidden' };
}

/** How a node's label is held against the selector's text. */
function labelFitter(text: string, { match, outsideFields }: Rules): (node: UiNode) => LabelFit | null {
  const label = normalizeLabel(text);
  const fits = match === 'regex' ? wholePattern(text) : null;
  return (given) => {
    const node = outsideFields && isEditable(given) ? { ...given, text: '' } : given;
    if (fits) {
      const found = [node.text, node.desc, node.hint].some(
        (each) => each && (fits(each) || fits(normalizeLabel(each))),
      );
      return found ? { score: 120, exact: true, reason: 'label fits the pattern (120)' } : null;
    }
    const fit = fitLabel(node, label);
    return match === 'whole' && !fit?.exact ? null : fit;
  };
}

/** The nodes that fit the selector's own fields. `unnamed` says that it has only states or relations. */
function fitNodes(tree: ParsedTree, selector: Selector, unnamed: boolean, anyNode: boolean): Candidate[] {
  const { text, desc, id, class: className, xpath, css, kind, where = {} } = selector;
  const onPath = xpath === undefined ? null : selectByXPath(tree, xpath);
  const isOnPath = onPath && new Set(onPath);
  const inPage = css === undefined ? null : new Set(selectByCss(tree, css));
  const label = text === undefined ? null : labelFitter(text, where);
  const given = (['id', 'desc', 'class', 'xpath', 'css'] as const).filter(
    (field) => selector[field] !== undefined,
  );
  const states = selectorStates.filter((state) => where[state] !== undefined);
  const namesSystem = given.some((field) => field !== 'desc');
  const holds = (node: UiNode): boolean =>
    (id === undefined ||
      node.id === id ||
      shortId(node) === id ||
      (node.id !== '' && id.endsWith(`:id/${node.id}`))) &&
    (desc === undefined ||
      node.desc === desc ||
      normalizeLabel(node.desc) === (normalizeLabel(desc) || desc)) &&
    (className === undefined || node.class === className || shortClass(node) === className) &&
    (isOnPath?.has(node) ?? true) &&
    (inPage?.has(node) ?? true) &&
    states.every((state) => (unnamed ? node : statesOf(tree, node))[state] === where[state]) &&
    // The keyboard's "Next" and the bar's "Home" are not what a label means, even while the app has none.
    (namesSystem || !isInBarOrKeyboard(tree, node)) &&
    // A bare layout is not what "the element below it" means.
    (anyNode || takesTaps(node) || labelOf(node) !== '') &&
    // Alone, the kind is all that there is to go by.
    (label !== null || given.length > 0 || !kind || isKind(node, kind));

  const found = new Map<UiNode, Candidate>();
  const add = (node: UiNode, score: number, exact: boolean, reasons: string[]): void => {
    if (!holds(node)) return;
    reasons.push(...given.map((field) => `${field} matches`));
    const owner = tapOwner(tree, node);
    // Nodes with one id or path are equal, clickable or not.
    if (owner && label !== null) {
      score += CLICKABLE_CREDIT;
      reasons.push(
        `${owner === node ? 'clickable' : `inside a clickable ${shortClass(owner)}`} (+${CLICKABLE_CREDIT})`,
      );
    }
    if (kind && (isKind(node, kind) || (kind === 'button' && owner && isKind(owner, kind)))) {
      score += KIND_CREDIT;
      reasons.push(`kind is ${kind} (+${KIND_CREDIT})`);
    }
    if (score > (found.get(node)?.score ?? 0)) found.set(node, { node, score, exact, reasons });
  };

  const isPlain = text !== undefined && where.match !== 'regex';
  for (const node of isPlain ? mentioning(tree, text) : (text === undefined && onPath) || tree.nodes) {
    if (label === null) {
      add(node, 120, true, []);
      continue;
    }
    const fit = label(node);
    if (!fit) continue;
    const control =
      (kind === 'input' || kind === 'toggle') && !isKind(node, kind) && controlLabelledBy(tree, node, kind);
    if (control && holds(control)) {
      add(control, fit.score - LABELLED_COST, fit.exact, [
        `labelled by a ${shortClass(node)} whose ${fit.reason} (−${LABELLED_COST})`,
      ]);
    } else add(node, fit.score, fit.exact, [fit.reason]);
  }
  return [...found.values()];
}

/** Every node that the selector fits, the best first. */
function scoreNodes(tree: ParsedTree, selector: Selector, screen: Screen | null): Candidate[] {
  const { text, desc, id, class: className, xpath, css, kind, where = {} } = selector;
  if (where.maestro) {
    return matchMaestro(tree, where.maestro, screen)
      .slice(0, 1)
      .map((node) => ({ node, score: 120, exact: true, reasons: ["the first by Maestro's rules"] }));
  }
  const unnamed = [text, desc, id, className, xpath, css, kind].every((field) => field === undefined);
  if (unnamed && ![...relations, ...selectorStates].some((rule) => where[rule] !== undefined)) {
    throw new TapscopeError('usage', 'The selector is empty.', {
      cure: 'Give a text, desc, id, class, xpath or css.',
    });
  }
  const rules = { ...where, ...Object.fromEntries(relations.map((relation) => [relation, undefined])) };
  const own = { ...selector, nth: undefined, where: rules };
  const anyNode = !unnamed || where.contains !== undefined;
  const fitting = remembered(tree, ['fitting', own, anyNode], () => fitNodes(tree, own, unnamed, anyNode));
  const anchors = (anchor: Selector): UiNode[] => {
    const all = scoreNodes(tree, anchor, screen).filter(
      ({ node }) => sight(tree, node, screen).state !== 'hidden',
    );
    const best = all.filter(({ exact }) => exact === all[0]?.exact).map(({ node }) => node);
    return anchor.nth === undefined ? best : best.slice(anchor.nth, anchor.nth + 1);
  };
  return related(tree, fitting, selector, anchors).sort(
    (a, b) => b.score - a.score || Number(b.exact) - Number(a.exact) || a.node.index - b.node.index,
  );
}

/** The equal best among those that can be tapped. A covered exact match is never traded for a partial one. */
function bestReachable(
  tree: ParsedTree,
  ranked: Candidate[],
  screen: Screen | null,
  selector: Selector,
): { best: Array<Candidate & { reach: Free }>; covered: (Candidate & { by: Blocker }) | null } {
  const best: Array<Candidate & { reach: Free }> = [];
  let covered: (Candidate & { by: Blocker }) | null = null;
  let exactOutOfReach = false;
  for (const candidate of ranked) {
    const last = best.at(-1);
    if (last && (candidate.score < last.score || candidate.exact !== last.exact)) break;
    if (exactOutOfReach && !candidate.exact) continue;
    const way = reachTarget(tree, candidate.node, screen, selector);
    if (way.state === 'covered') {
      covered ??= { ...candidate, by: way.by };
      exactOutOfReach ||= candidate.exact;
    }
    if (way.state !== 'free') continue;
    // A control and the label inside it are one element.
    if (
      last &&
      (isInside(tree, candidate.node, last.node) || sameBounds(candidate.node.bounds, last.node.bounds))
    )
      best.pop();
    const { node, score, exact, reasons } = candidate;
    best.push({ node, score, exact, reasons, reach: way });
  }
  return { best: inFront(tree, best), covered };
}

/** Of equal matches in several windows: the app's before the system's, and a pop-up's before what it lies on. */
function inFront<Found extends Candidate>(tree: ParsedTree, equals: Found[]): Found[] {
  const isOfApp = ({ node }: Found): boolean => isInAppWindow(tree, node);
  const kept = equals.some(isOfApp) ? equals.filter(isOfApp) : equals;
  const roots = [...new Set(kept.map(({ node }) => rootOf(tree, node)))].filter(({ window }) => window);
  return kept.filter(({ node }) => {
    const { index, bounds } = rootOf(tree, node);
    return !roots.some((root) => root.index > index && overlaps(root.bounds, bounds));
  });
}

function mayBeInPage(tree: ParsedTree, wanted: string): NoMatch {
  const message = `It cannot be told whether ${wanted} is in the web page. ${pageProblems(tree)[0]}`;
  return miss('no-labels', message, 'Try again, tap a point, or use a vision model.');
}

function missing(tree: ParsedTree, wanted: string, { id, css, where }: Selector): NoMatch {
  const cure = 'Tap a point, or use a vision model.';
  const needsPage = (css ?? where?.maestro?.css) !== undefined;
  if (needsPage && tree.nodes.some(({ page }) => page && page.state !== 'read'))
    return mayBeInPage(tree, wanted);
  if (tree.status === 'empty')
    return miss('tree-empty', `The tree is empty, so ${wanted} is not in it.`, cure);
  // To Maestro, what is not in the tree is not there.
  if (!hasUsableLabels(tree) && !where?.maestro) {
    return miss(
      'no-labels',
      `This screen has no usable labels, so ${wanted} cannot be found in its tree.`,
      cure,
    );
  }
  const wantedId = id ?? where?.maestro?.id;
  const nearest = wantedId && nearestId(tree, wantedId);
  const blind = describeBlindSpots(tree);
  return miss(
    'not-found',
    `Nothing on the screen matches ${wanted}.${nearest ? ` The nearest id is ${JSON.stringify(nearest)}.` : ''}`,
    [blind, ...pageProblems(tree), 'Check the spelling, or scroll to it.'].filter(Boolean).join(' '),
  );
}

function miss(
  code: Extract<NoMatch, { outcome: 'miss' }>['code'],
  message: string,
  cure: string,
  found: Candidate[] = [],
): NoMatch {
  return { outcome: 'miss', code, message, cure, candidates: found.map(({ node }) => node) };
}

function refuse(
  code: Extract<NoMatch, { outcome: 'refused' }>['code'],
  message: string,
  cure: string,
  found: Candidate[] = [],
): NoMatch {
  const candidates = found.map(({ node }) => node);
  const listed = candidates
    .slice(0, code === 'covered' ? 0 : LISTED)
    .flatMap((node, nth) => phrase`${nth > 0 ? ';' : ' Candidates:'} ${String(nth)}: ${node}`);
  const more = candidates.length > LISTED ? `; and ${candidates.length - LISTED} more` : '';
  const parts = phrase`${message}${listed}${listed.length > 0 ? `${more}.` : ''}`;
  return { outcome: 'refused', code, message: sayExactly(parts), parts, cure, candidates };
}
