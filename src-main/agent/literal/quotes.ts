import { TapscopeError } from '@shared/errors';

const closers = new Map([
  ['"', '"'],
  ["'", "'"],
  ['`', '`'],
  ['“', '”'],
  ['‘', '’'],
  ['「', '」'],
  ['«', '»'],
]);

const wordCharacter = /[\p{L}\p{N}]/u;
const endsQuote = /[\s,;.!:)，；。]/;

/** A prompt whose quoted passages are replaced by `"0"`, `"1"`…, so that nothing in them reads as syntax. */
export interface MaskedPrompt {
  masked: string;
  /** What each passage holds. */
  texts: string[];
  /** Each passage as it was written. */
  written: string[];
}

export function maskQuotes(prompt: string): MaskedPrompt {
  const result: MaskedPrompt = { masked: '', texts: [], written: [] };
  for (let at = 0; at < prompt.length;) {
    const character = prompt.charAt(at);
    const closer = closers.get(character);
    const isApostrophe = character === "'" && wordCharacter.test(prompt.charAt(at - 1));
    if (!closer || isApostrophe) {
      result.masked += character;
      at++;
      continue;
    }
    const { text, end } = readQuoted(prompt, at, closer);
    result.masked += ` "${result.texts.length}" `;
    result.texts.push(text);
    result.written.push(prompt.slice(at, end));
    at = end;
  }
  return result;
}

/** Quotes inside stay text when they are escaped, stand inside a word, or form a pair of their own. */
function readQuoted(prompt: string, start: number, closer: string): { text: string; end: number } {
  const opener = prompt.charAt(start);
  let text = '';
  let depth = 0;
  for (let at = start + 1; at < prompt.length; at++) {
    const character = prompt.charAt(at);
    const next = prompt.charAt(at + 1);
    if (character === '\\' && (next === closer || next === opener || next === '\\')) {
      text += next;
      at++;
      continue;
    }
    const afterWord = wordCharacter.test(prompt.charAt(at - 1));
    const beforeText = next !== '' && !endsQuote.test(next);
    if (character === opener && (opener !== closer || (!afterWord && beforeText && next !== closer))) {
      depth++;
    } else if (character === closer && !(afterWord && wordCharacter.test(next) && /["'’]/.test(closer))) {
      if (depth === 0 && !(next === closer && opener === closer)) return { text, end: at + 1 };
      depth = Math.max(0, depth - 1);
    }
    text += character;
  }
  throw new TapscopeError(
    'not-understood',
    `Without a model, Tapscope does not understand the prompt: the ${opener} at character ${start + 1} is never closed.`,
    { cure: `Close it with ${closer}. Write \\${closer} for one that belongs to the text.` },
  );
}
