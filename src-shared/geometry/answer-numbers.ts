/** Finds the two or four numbers of a point or box in whatever a model wrapped them in. */
import { jsonrepair } from 'jsonrepair';
import { TapscopeError } from '../errors';
import type { Convention } from './convention';

type Order = Convention['order'];

const maxAnswerLength = 100_000;

const answerKeys = [
  'bbox',
  'bbox_2d',
  'box_2d',
  'box',
  'point',
  'point_2d',
  'start_box',
  'coordinate',
  'element',
];
const keyInText = new RegExp(`\\b(?:${answerKeys.join('|')})\\b["']?\\s*[=:>]`, 'i');
// A digit inside a word, as in "x1" or "bbox_2d", is not a number. "NaN" is one, so that it gets refused.
const numberInText = /(?<![\w.])-?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|NaN|Infinity|null)/g;
const deepestNesting = 16;

/** Doubao ends a list of numbers with a tag of its own: https://github.com/web-infra-dev/midscene/issues/2758. */
export function withoutStrayTags(json: string): string {
  return json.replace(/(?<!\\)("\s*:\s*\[[-\d\s.,]+)<\/(?:bbox|point)>/g, '$1');
}

function numbersInText(text: string, order: Order, depth: number): number[] {
  try {
    return collect(JSON.parse(text), order, depth + 1);
  } catch {
    // Not JSON as a whole, though some may be inside.
  }
  const json = /\[\s*\{[^]*\}\s*\]|\{[^]*\}/y;
  json.lastIndex = Math.max(0, text.search(/\[\s*\{|\{/));
  const object = json.exec(text)?.[0];
  if (object) {
    try {
      return collect(JSON.parse(jsonrepair(withoutStrayTags(object))), order, depth + 1);
    } catch {
      // Braces in prose: read it as text.
    }
  }
  const key = keyInText.exec(text);
  const rest = key ? text.slice(key.index + key[0].length) : text;
  // After a key, the value ends where the next word begins.
  const value = key ? /[-\d.][-+\d.e\s,;()[\]"']*/.exec(rest)?.[0] : rest;
  return (value?.match(numberInText) ?? []).map(Number);
}

function collect(value: unknown, order: Order, depth: number): number[] {
  if (depth > deepestNesting) return [];
  if (typeof value === 'number') return [value];
  if (typeof value === 'string') return numbersInText(value, order, depth);
  if (Array.isArray(value)) {
    return value.flatMap((item) => {
      const numbers = collect(item, order, depth + 1);
      // Dropping an item that is no number would make a point of a broken box.
      return numbers.length > 0 ? numbers : [NaN];
    });
  }
  if (typeof value !== 'object' || value === null) return [];
  const fields = value as Record<string, unknown>;
  const keyed = answerKeys
    .map((key) => collect(fields[key], order, depth + 1))
    .find((numbers) => numbers.length > 0);
  if (keyed) return keyed;
  // Named axes are listed in the order that the reader expects, so that they are not swapped.
  if ('x' in fields && 'y' in fields && !('width' in fields)) {
    return collect(order === 'xy' ? [fields.x, fields.y] : [fields.y, fields.x], order, depth + 1);
  }
  const inner = Object.values(fields).filter((item) => typeof item === 'object' && !Array.isArray(item));
  return inner.flatMap((item) => collect(item, order, depth + 1));
}

/** Reads `[x, y]`, `{"bbox_2d": […]}`, `"<point>x y</point>"`, `[[x1, y1], [x2, y2]]`, fenced JSON and the like. */
export function readAnswerNumbers(answer: unknown, order: Order = 'xy'): number[] {
  const text = typeof answer === 'string' ? answer : (JSON.stringify(answer) ?? 'nothing');
  const refuse = (problem: string): TapscopeError =>
    new TapscopeError('malformed-reply', `The answer ${text.slice(0, 120)} ${problem}.`, {
      cure: 'Give one point or one box, such as [540, 1200] or {"bbox": [90, 300, 210, 420]}.',
    });
  if (text.length > maxAnswerLength) throw refuse(`… is longer than ${maxAnswerLength} characters`);
  const numbers = collect(answer, order, 0);
  if (numbers.length === 0) throw refuse('holds no point or box');
  if (!numbers.every(Number.isFinite)) throw refuse('holds a value that is not a finite number');
  if (numbers.length !== 2 && numbers.length !== 4) {
    throw refuse(`holds ${numbers.length === 1 ? 'one number' : `${numbers.length} numbers`}, not 2 or 4`);
  }
  return numbers;
}
