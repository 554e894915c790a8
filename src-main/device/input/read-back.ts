import type { CheckResult } from '@shared/steps';
import { lettersOf } from '@shared/text';
import { asDumped } from '@shared/tree/labels';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField, isEditable } from '@shared/tree/nodes';
import { lacksPageOf } from '@shared/tree/web/pages';
import { isAnotherField, likeliestField } from './same-field';

export type TypingMode = 'replace' | 'append' | 'cursor';

export interface Typing {
  text: string;
  mode: TypingMode;
  secret: boolean;
  /** The tree from before the first key; null when none could be read. */
  before: UiTree | null;
  /** The field in that tree, if it shows one. */
  field: UiNode | null;
  /** No second route is tried. */
  once?: boolean;
}

/**
 * What became of a text that the field does not hold. `garbled` and `composed` are the route's doing, so another may
 * do better. `cut` and `other` may be the field's own will. `gone` means that the field may not be there any more.
 */
export type Mishap = 'garbled' | 'composed' | 'cut' | 'other' | 'unchanged' | 'gone';

export interface ReadBack extends CheckResult {
  /** The field as it is now, if it still has the focus. */
  field: UiNode | null;
  mishap?: Mishap;
}

const DESCRIPTION = 'the field holds the typed text';

/** An empty field reports its hint as its text. */
export function contentOf({ text, hint }: UiNode): string {
  return text === hint ? '' : text;
}

function fits(actual: string, text: string, mode: TypingMode, field: UiNode | null): boolean {
  if (mode === 'replace') return actual === text;
  if (!field) return mode === 'append' ? actual.endsWith(text) : actual.includes(text);
  const old = contentOf(field);
  // Where the source does not report hints, the old text may have been one.
  if (mode === 'append')
    return actual === old + text || (field.hint === '' && actual === text && old !== text);
  if (actual === old) return false;
  for (let at = actual.indexOf(text); at >= 0; at = actual.indexOf(text, at + 1)) {
    if (old.startsWith(actual.slice(0, at)) && old.endsWith(actual.slice(at + text.length))) return true;
  }
  return false;
}

/**
 * Whether `actual` is `intended` with a field's own separators, as in a date, a card or a phone number
 * (https://github.com/appium/appium/issues/10307). Words have no format: "ni hao" is a keyboard composing.
 */
export function isFormatted(actual: string, intended: string): boolean {
  if (!/\d/.test(intended)) return false;
  // A mask may swap the separators of a number for its own. A sign or a decimal point is no separator.
  const isNumber = /^[+(]?\d[\d ()/-]*$/.test(intended);
  const wanted = Array.from(isNumber ? intended.replace(/[ ()/-]/g, '') : intended);
  let found = 0;
  for (const character of actual) {
    if (character === wanted[found]) found++;
    else if (!/[\s()/.,:+_\p{Pd}\p{Sc}%]/u.test(character)) return false;
  }
  return found === wanted.length;
}

/** What the fields from `first` on hold together, up to the text's length: a code goes one digit to a box. */
function acrossBoxes(now: UiTree, first: UiNode, text: string): string {
  let joined = '';
  for (const box of now.nodes.filter((node) => isEditable(node) && node.index >= first.index)) {
    if (joined.length >= text.length) break;
    joined += contentOf(box);
  }
  return joined;
}

const COMPOSED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
/** Auto-correction changes a letter here and there. */
const GARBLED_SHARE = 0.75;

/** How typing `text` into a field that held `old` can have left `actual`. */
function mishapOf(actual: string, old: string, text: string): Mishap {
  const isCut = (whole: string): boolean =>
    (whole !== actual && whole.startsWith(actual)) ||
    (lettersOf(whole) !== lettersOf(actual) && lettersOf(whole).startsWith(lettersOf(actual)));
  if (actual === '') return 'other';
  if (isCut(text) || isCut(old + text)) return 'cut';
  if (/[a-z]/.test(text) && actual.match(COMPOSED)?.some((sign) => !(old + text).includes(sign)))
    return 'composed';
  const left = new Map<string, number>();
  for (const letter of lettersOf(old + text)) left.set(letter, (left.get(letter) ?? 0) + 1);
  const letters = Array.from(lettersOf(actual));
  const known = letters.filter((letter) => {
    const count = left.get(letter) ?? 0;
    left.set(letter, count - 1);
    return count > 0;
  });
  const isDoubled = text !== '' && actual.includes(text + text);
  return isDoubled || known.length >= GARBLED_SHARE * letters.length ? 'garbled' : 'other';
}

/** Compares what was typed with what the field holds now. A secret appears in no detail. */
export function readBack({ text, mode, secret, before, field }: Typing, tree: UiTree | null): ReadBack {
  const likeliest = tree && before && field && likeliestField(before, field, tree);
  // A tap on a search box often opens a page with a field of its own.
  const now = likeliest ?? focusedField(tree);
  const result = (passed: boolean | null, detail: string | null, mishap?: Mishap): ReadBack => {
    const focused = now?.focused && mishap !== 'gone' ? now : null;
    return { description: DESCRIPTION, passed, detail, own: true, field: focused, mishap };
  };
  const gone = (): ReadBack =>
    result(null, 'It was typed once, and the screen has moved on from the field.', 'gone');
  const isSecret = secret || field?.secret || now?.secret;
  const sideBySide = (intended: string, actual: string): string =>
    isSecret
      ? 'It holds something else.'
      : `Intended: ${JSON.stringify(intended)}\nActual:   ${JSON.stringify(actual)}`;
  if (tree?.status === 'failed') return result(null, tree.reason);
  if (!now && lacksPageOf(field, tree)) return result(null, 'The web page does not answer.', 'gone');
  if (tree && field && !now) return gone();
  if (!tree || !now) return result(null, 'The tree shows no text field to read it back from.');
  const actual = contentOf(now);
  const isAnother = !!before && !!field && (!likeliest || isAnotherField(before, field, tree, now));
  const holdsText = (node: UiNode): boolean =>
    isEditable(node) && node.package === now.package && contentOf(node).includes(text);
  if (!isAnother && !now.focused && now.text === field?.text && !before?.nodes.some(holdsText)) {
    const other = focusedField(tree);
    if (other && holdsText(other)) return result(false, 'The text went into another field.', 'other');
  }
  if (now.password) {
    if (isAnother) return gone();
    const count = now.focused && /^[•●*]+$/.test(actual) ? actual.length : null;
    if (count !== null && count < Array.from(text).length) {
      return result(false, `The password field shows ${count} characters, fewer than were typed.`, 'cut');
    }
    return result(null, 'A password field cannot be read back.');
  }
  if (fits(actual, text, mode, field)) return result(true, null);
  const intended = mode === 'append' && field ? contentOf(field) + text : text;
  const wholes =
    mode === 'replace' || !field ? [text] : [contentOf(field) + text, ...(field.hint ? [] : [text])];
  if ((mode === 'replace' || now.text !== field?.text) && wholes.some((whole) => isFormatted(actual, whole)))
    return result(true, isSecret ? null : `The field shows it as ${JSON.stringify(actual)}.`);
  if (!now.focused) {
    const joined = acrossBoxes(tree, now, text);
    if (joined === text || isFormatted(joined, text))
      return result(true, 'It is spread over several fields.');
    if (isAnother) return gone();
    // A tab or a line break moves the focus by itself, and the rest may then be anywhere.
    const split = actual !== '' && text.startsWith(actual) && !/[\t\n]/.test(text);
    return split ? result(false, `\n${sideBySide(text, joined)}`) : result(null, 'The focus has moved on.');
  }
  if (isAnother) return gone();
  if (text === '' && now.hint === '' && actual !== field?.text)
    return result(null, 'The field may be showing its hint.');
  // Older dumps print two dots for a character beyond the basic plane.
  if (fits(actual, asDumped(text), mode, field)) {
    return result(null, 'This tree source cannot show emoji; the rest matches.');
  }
  // Terminals and some web views never tell the tree what they hold.
  if (now.text === field?.text)
    return result(
      null,
      `The tree shows no change in the field.\n${sideBySide(intended, actual)}`,
      'unchanged',
    );
  const mishap = mishapOf(actual, field ? contentOf(field) : '', text);
  // With no id and no hint, text that has nothing to do with ours is likelier the next screen's.
  if (mishap === 'other' && actual !== '' && field && !now.id && !now.hint)
    return result(null, `This may be another field by now.\n${sideBySide(intended, actual)}`, 'gone');
  const cause = mishap === 'cut' ? 'The end is missing, so the field may have a limit.' : '';
  return result(false, `${cause}\n${sideBySide(intended, actual)}`, mishap);
}
