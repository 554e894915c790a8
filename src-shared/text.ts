import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { TapscopeError } from './errors';

/** UTF-8, unless a byte order mark says UTF-16. Anything else is refused, since a guess would garble it silently. */
export function decodeText(bytes: Uint8Array, name = 'The text'): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new TapscopeError('usage', `${name} is not valid ${encoding.toUpperCase()}.`, {
      cure: 'Save it with the encoding UTF-8.',
      cause,
    });
  }
}

/** At most `length` characters, the last of them an ellipsis. It never ends in half an emoji. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

/** Without what a field's format or the keyboard may add or change. "İ" leaves a dot in lower case. */
export const lettersOf = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase()
    .replace(/\p{M}/gu, '');

/** The same, but a text of signs alone stays. */
export const bare = (text: string): string => lettersOf(text) || text.trim();

/** Undefined for a text that is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
