import { sight, type Screen } from './hit-test';
import type { UiNode } from './model';
import { isToast, perTree, type Nodes } from './nodes';
import { isInBarOrKeyboard } from './windows';

export interface LabelFit {
  score: number;
  exact: boolean;
  reason: string;
}

const SCORES = {
  text: { exact: 120, prefix: 100, substring: 92 },
  description: { exact: 118, prefix: 112, substring: 90 },
  hint: { exact: 116, prefix: 98, substring: 90 },
} as const;
const FIELDS = ['text', 'description', 'hint'] as const;
const VERBS = { exact: 'equals', prefix: 'starts with', substring: 'contains' } as const;
const OTHER_CASE = 3;
const FIRST_LINE = 114;

/** Letters of scripts that put spaces between words. */
const WORD_LETTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u;

/** Evens out what people cannot see or type: Android's own "Wi‑Fi" has a non-breaking hyphen. */
export function normalizeLabel(label: string): string {
  if (!/[^ -~]|^ | $| {2}/.test(label)) return label;
  return label
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ')
    .trim();
}

/** `uiautomator dump` prints two dots for an emoji: https://github.com/openatx/uiautomator2/issues/1111. */
export function asDumped(text: string, dots = '..'): string {
  return text.replace(/[\u{10000}-\u{10ffff}]/gu, dots);
}

/** For comparing labels in any case. */
export const foldLabel = (label: string): string => normalizeLabel(label).toLowerCase().replaceAll('ς', 'σ');
const foldedLabels = perTree(({ nodes }) =>
  nodes.map(({ text, desc, hint }) => [text, desc, hint].filter(Boolean).map(foldLabel).join('\n')),
);

/** The nodes in which the text occurs at all, or does with dots for its emoji. Only these need a closer look. */
export function mentioning(tree: Nodes, text: string): UiNode[] {
  const [labels, wanted] = [foldedLabels(tree), foldLabel(text)];
  const dotted = foldLabel(asDumped(normalizeLabel(text)));
  return tree.nodes.filter(
    ({ index }) => labels[index]?.includes(wanted) || (dotted !== wanted && labels[index]?.includes(dotted)),
  );
}

/** How well the node's text, description or hint fits a normalised label. */
export function fitLabel(node: UiNode, wanted: string): LabelFit | null {
  let best: LabelFit | null = null;
  for (const field of FIELDS) {
    const raw = field === 'description' ? node.desc : node[field];
    if (!raw || !wanted) continue;
    const value = normalizeLabel(raw);
    for (const sameCase of [true, false]) {
      const how = sameCase
        ? placeIn(value, wanted, wanted.length >= 4)
        : placeIn(value.toLowerCase(), wanted.toLowerCase(), false);
      if (!how) continue;
      const score = SCORES[field][how] - (sameCase ? 0 : OTHER_CASE);
      if (best && best.score >= score) continue;
      const reason = `${field} ${VERBS[how]} the label${sameCase ? '' : ' in another case'} (${score})`;
      best = { score, exact: how === 'exact', reason };
    }
  }
  // Flutter merges a control's texts into the lines of one description, its name first: "Home\nTab 1 of 3".
  if (
    best &&
    !best.exact &&
    node.desc.includes('\n') &&
    normalizeLabel(node.desc.split('\n')[0] ?? '') === wanted
  )
    return {
      score: FIRST_LINE,
      exact: true,
      reason: `description's first line equals the label (${FIRST_LINE})`,
    };
  if (best || asDumped(wanted) === wanted) return best;
  // An emoji alone would fit every label that ends in dots.
  const dotted = fitLabel(node, asDumped(wanted));
  if (!dotted || !(dotted.exact || /[^.\s]/.test(asDumped(wanted)))) return null;
  return { ...dotted, score: dotted.score - 1, reason: `${dotted.reason}, with dots for its emoji (−1)` };
}

/**
 * The nodes of this screen whose text, description or hint holds this text, in any case: those that show, and then
 * those that are covered. "Connected" is not in "Disconnected", nor "Item 1" in "Item 10". A toast has no bounds
 * and counts too. What the keyboard and the bars say does not.
 */
export function nodesWithText(tree: Nodes, text: string, screen: Screen | null = null): UiNode[] {
  const wanted = normalizeLabel(text).toLowerCase();
  if (!wanted) return [];
  const found: Record<'shown' | 'covered' | 'hidden', UiNode[]> = { shown: [], covered: [], hidden: [] };
  for (const node of mentioning(tree, text)) {
    const hasIt = [node.text, node.desc, node.text ? '' : node.hint].some(
      (value) => value && placeIn(normalizeLabel(value).toLowerCase(), wanted, false),
    );
    if (!hasIt || isInBarOrKeyboard(tree, node)) continue;
    found[isToast(node) ? 'shown' : sight(tree, node, screen).state].push(node);
  }
  return [...found.shown, ...found.covered];
}

function placeIn(value: string, wanted: string, midWord: boolean): keyof typeof VERBS | null {
  if (value === wanted) return 'exact';
  for (let at = value.indexOf(wanted); at >= 0; at = value.indexOf(wanted, at + 1)) {
    const joins = (kind: RegExp, edge: number): boolean =>
      kind.test(value.charAt(edge - 1)) && kind.test(value.charAt(edge));
    if (joins(/\d/, at) || joins(/\d/, at + wanted.length)) continue;
    if (at === 0) return 'prefix';
    if (midWord || !joins(WORD_LETTER, at)) return 'substring';
  }
  return null;
}
