import { TapscopeError } from '../../errors';
import type { TapPair } from './cause';

const token = /(?<![\w.])-?\d+(?:\.\d+)?|\b(?:none|null|lost)\b/gi;

/**
 * One pair on each line, or between semicolons: the intended point, then where the tap went or "lost".
 * Punctuation is free, so rows of a spreadsheet and JSON lists read too. A line without numbers is a heading.
 */
export function readPairs(text: string): TapPair[] {
  const isJson = /^\s*\[\s*[[{]/.test(text);
  return (isJson ? [text] : text.split(/[\n;]/)).flatMap((line, index) => {
    const values = (line.match(token) ?? []).map(Number);
    const pairs: TapPair[] = [];
    while (values.length > 0) {
      const [x = NaN, y = NaN, toX] = values.splice(0, 3);
      const toY = toX === undefined || Number.isNaN(toX) ? toX : values.shift();
      if (
        toX === undefined ||
        toY === undefined ||
        Number.isNaN(x + y) ||
        Number.isNaN(toX) !== Number.isNaN(toY)
      ) {
        throw new TapscopeError('usage', `Line ${index + 1} is not a pair: ${line.trim().slice(0, 80)}.`, {
          cure: 'Write "540,2000 -> 540,1875", or "540,2380 -> lost" for a tap that never arrived.',
        });
      }
      pairs.push({ intended: [x, y], actual: Number.isNaN(toX) ? null : [toX, toY] });
    }
    return pairs;
  });
}
