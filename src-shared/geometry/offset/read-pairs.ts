/** Reads pairs as people paste them. What has names is read by name, and what is in doubt is refused with its line. */
import { TapscopeError } from '../../errors';
import { parseJson } from '../../text';
import { area } from '../bounds';
import type { Bounds } from '../spaces';
import { isBounds, type TapPair } from './cause';
import type { Pair } from './mapping';

const number = String.raw`-?\d+(?:\.\d+)?(?:e[+-]?\d+)?`;
const lost = '(?:lost|none|null)';
const pointText = String.raw`[[(]? ?(?:x ?[=:] ?)?(${number}) ?[, ] ?(?:y ?[=:] ?)?(${number}) ?[\])]?`;
const boundsText = String.raw`\[ ?(${number}) ?, ?(${number}) ?(?:\] ?\[|,) ?(${number}) ?, ?(${number}) ?\]`;
const drawnArrow = /-{1,3}>|=>|→/;
const arrow = new RegExp(`${drawnArrow.source}|\\bto\\b`);
const longestRow = 2000;
const rowNumber = /^(?:#?\d+[.):]\s+|[-*•]\s+)/;

const intendedName = /intend|expect|target|want|meant|aim|should|from|bounds|element|^[xy]\W*1$/i;
const actualName = /actual|land|got|went|tapped|real|observed|^to\b|^to[xy_]|^[xy]\W*2$/i;

type Refuse = (problem: string) => never;

function refuser(place: string, text: string): Refuse {
  return (problem) => {
    throw new TapscopeError('usage', `${place} is not a pair, as ${problem}: ${text.trim().slice(0, 80)}.`, {
      cure: 'Write "540,2000 -> 540,1875", "[48,900][1032,1044] -> 540,888", or "540,2380 -> lost" for a tap that never arrived.',
    });
  };
}

function makePair(intended: number[] | null, actual: number[] | null, refuse: Refuse): TapPair {
  if (!intended || (intended.length !== 2 && intended.length !== 4))
    refuse('the intended side is no point or bounds');
  if (actual && actual.length !== 2) refuse('where the tap went is no point');
  if (![...intended, ...(actual ?? [])].every((value) => Math.abs(value) < 1e7))
    refuse('a value is no coordinate');
  const pair = { intended: intended as Pair | Bounds, actual: actual as Pair | null };
  if (isBounds(pair.intended) && area(pair.intended) === 0) refuse('the bounds are empty');
  return pair;
}

/** One side in words: a number, a point, bounds, or null for "lost". */
function readSide(text: string, refuse: Refuse): number[] | null {
  const side = text.trim().replace(/\s+/g, ' ').replaceAll('−', '-');
  if (new RegExp(`^${lost}$`, 'i').test(side)) return null;
  const match = new RegExp(`^(?:${boundsText}|${pointText}|(${number}))$`, 'i').exec(side);
  if (!match)
    refuse(side === '' ? 'a value is missing' : `${JSON.stringify(side.slice(0, 30))} is no coordinate`);
  return match.slice(1).flatMap((group: string | undefined) => (group === undefined ? [] : Number(group)));
}

/** Cells or JSON fields whose names say which side and which axis they are. Other names are notes. */
function readNamed(fields: Array<[name: string, value: string]>, refuse: Refuse): TapPair {
  const side = (which: RegExp, other: RegExp | null, what: string): number[] | null => {
    const own = fields.filter(([name]) => which.test(name) && !other?.test(name));
    const parts = own.length === 4 ? ['left', 'top', 'right', 'bottom'] : own.length === 2 ? ['x', 'y'] : [];
    const words = (name: string): string[] =>
      name
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .split(/[^a-z]+/);
    const ordered =
      own.length === 1 ? own : parts.flatMap((part) => own.filter(([name]) => words(name).includes(part)));
    if (own.length === 0 || ordered.length !== own.length)
      refuse(`its names do not say which is the ${what} x and y`);
    const [first, ...others] = ordered.map(([, value]) => value);
    const values = readSide(first ?? '', refuse);
    if (!values && others.every((value) => value.trim() === '' || readSide(value, refuse) === null))
      return null;
    return [...(values ?? [NaN]), ...others.flatMap((value) => readSide(value, refuse) ?? NaN)];
  };
  return makePair(side(intendedName, actualName, 'intended'), side(actualName, null, 'actual'), refuse);
}

/** `{actual: {x: 1}}` becomes the field "actual x". */
function flatten(name: string, value: unknown): Array<[string, string]> {
  if (typeof value === 'string') return [[name, value]];
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    return [[name, JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(`${name} ${key}`.trim(), inner));
}

function readJson(value: unknown): TapPair[] {
  const list: unknown = typeof value === 'object' && value !== null && 'pairs' in value ? value.pairs : value;
  return (Array.isArray(list) ? list : [list]).map((item: unknown, index) => {
    const refuse = refuser(`Item ${index + 1}`, JSON.stringify(item));
    if (typeof item === 'string') return readUnnamed(item, refuse);
    if (!Array.isArray(item)) return readNamed(flatten('', item), refuse);
    return readCells(
      item.map((cell) => JSON.stringify(cell)),
      refuse,
    );
  });
}

function separatorOf(line: string): string {
  return ['\t', '|', ';', ','].find((each) => line.includes(each)) ?? ' ';
}

function splitCells(line: string, separator = separatorOf(line)): string[] {
  const inner =
    separator === '|' ? line.trim().replace(/^\||\|$/g, '') : separator === '\t' ? line : line.trim();
  // A separator inside quotes or brackets belongs to its cell.
  const cells = inner.split(
    new RegExp(`[${separator}]${separator === ' ' ? '+' : ''}(?![^[(]*[\\])])(?=(?:[^"]*"[^"]*")*[^"]*$)`),
  );
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'));
}

/** Without names the order is the intended x and y, then the actual ones. */
function readCells(cells: string[], refuse: Refuse): TapPair {
  const sides = cells
    .filter((cell, index) => cell !== '' || cells.slice(index).some(Boolean))
    .map((cell) => readSide(cell, refuse));
  const [first, second] = sides;
  if (sides.length === 2 && first && first.length > 1) return makePair(first, second ?? null, refuse);
  const values = sides.flatMap((side) => side ?? []);
  const isLost = sides.length > 2 && sides.slice(2).every((side) => side === null);
  if (
    sides.some((side) => side && side.length > 1) ||
    values.length !== (isLost ? 2 : sides.length) ||
    sides.length > 4
  ) {
    refuse(`it has ${cells.length} values and no heading that names them`);
  }
  return makePair(values.slice(0, 2), isLost ? null : values.slice(2), refuse);
}

function readUnnamed(line: string, refuse: Refuse): TapPair {
  const bare = line.trim().replace(rowNumber, '');
  const [intended = '', actual, ...more] = bare.split(arrow);
  if (actual === undefined) return readCells(splitCells(bare), refuse);
  if (more.length > 0) refuse('it has several arrows');
  return makePair(readSide(intended, refuse), readSide(actual, refuse), refuse);
}

function readRow(heading: string, line: string, refuse: Refuse): TapPair {
  const [names, cells] = [splitCells(heading), splitCells(line, separatorOf(heading))];
  if (cells.length > names.length) refuse(`it has ${cells.length} cells under ${names.length} headings`);
  if (/^(?:total|sum|average|mean)$/i.test(cells[0] ?? '')) refuse('it sums up the other rows');
  if (cells.some((cell) => /^\d\.\d{3}$/.test(cell))) refuse('a point in it may part thousands');
  return readNamed(
    names.map((name, column) => [name, cells[column] ?? '']),
    refuse,
  );
}

function wholeJson(text: string): unknown {
  if (!/^\s*(?:\{|\[\s*[[{"\]])/.test(text)) return undefined;
  return parseJson(text) ?? refuser('The text', text)('it is no whole JSON');
}

/** Pairs with arrows, on lines or between semicolons; a table, with or without a heading; or JSON. */
export function readPairs(given: string): TapPair[] {
  const text = given.normalize('NFKC');
  const json = wholeJson(text);
  if (json !== undefined) return readJson(json);
  const pairs: TapPair[] = [];
  let heading: string | null = null;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^[\s|:;,-]*$|^```|^# \D|^sep=.$/.test(line)) continue;
    const refuse = refuser(`Line ${index + 1}`, line);
    const hasArrow = arrow.test(line);
    if ((drawnArrow.test(line) ? line.split(';') : [line]).some(({ length }) => length > longestRow))
      refuse('it is too long');
    // Of the lines without numbers at the top, the last is the heading, and any before it are titles.
    if (pairs.length === 0 && !/(?<![a-z\d])\d|#[A-Z]/i.test(line)) {
      if (hasArrow && actualName.test(line.split(arrow)[0] ?? ''))
        refuse('the intended side must come first');
      heading = arrow.test(line.replace(/\bto\b/, '')) ? null : line;
      continue;
    }
    // In "1,2,3,4; 5,6,7,8" the semicolon parts pairs, and in "1;2;3;4" cells.
    const parts = line.split(';').filter((part) => part.trim() !== '');
    const isTable =
      heading !== null &&
      (intendedName.test(heading) || splitCells(heading).length > 3) &&
      !drawnArrow.test(line);
    if (isTable) pairs.push(readRow(heading ?? '', line, refuse));
    else if (hasArrow || parts.every((part) => (part.match(/[\d.]+|lost/g) ?? []).length > 2)) {
      pairs.push(...parts.map((part) => readUnnamed(part, refuser(`Line ${index + 1}`, part))));
    } else pairs.push(readUnnamed(line, refuse));
  }
  return pairs;
}
