/** Our own format's selectors and checks, whose labels match whole. */
import { z } from 'zod';
import { checkSchema, type Check } from '@shared/steps';
import { wholePattern } from '@shared/tree/patterns';
import { relations, rulesShape, selectorSchema, type Rules, type Selector } from '@shared/tree/selector';
import type { FlowTarget } from '../flow';
import { atLine, entryOf, LineError, withoutKeys, type Item } from './document';
import type { Reader } from './fit';
import { isFixed } from './variables';
import { flowTargetSchema } from './vocabulary';

const { where: _where, exact: _exact, context: _context, ...targetShape } = flowTargetSchema.shape;
const elementSchema = selectorSchema.omit({ where: true }).extend(rulesShape);
const placeSchema = z.strictObject({ ...targetShape, ...rulesShape });

export const targetFields = [...Object.keys(placeSchema.shape), ...relations];

export function checkPattern(pattern: string, line: number): void {
  if (isFixed(pattern)) atLine(line, () => wholePattern(pattern));
}

/** `places` allows a position or a description instead of an element. */
export function readSelector(item: Item, reader: Reader, subject: string, places = false): FlowTarget {
  const schema = (places ? placeSchema : elementSchema) as typeof placeSchema;
  const fields = Object.entries(reader.fit(withoutKeys(item, relations), schema, subject));
  const target: FlowTarget = Object.fromEntries(fields.filter(([key]) => !(key in rulesShape)));
  const where: Rules = Object.fromEntries(fields.filter(([key]) => key in rulesShape));
  for (const relation of relations) {
    const anchor = entryOf(item, relation);
    if (anchor) where[relation] = readSelector(anchor.item, reader, `"${relation}"`);
  }
  const rules = Object.keys(where).filter((key) => !['match', 'at', 'offset'].includes(key));
  const named = Object.keys(target).filter((key) => key !== 'nth' && key !== 'deep');
  if (named.length + rules.length === 0)
    throw new LineError(item.line, `${subject} needs an element. Text that begins with "#" needs quotes.`);
  if (target.unit ?? target.point ?? target.describe) {
    // A label beside a point is held against the tree.
    const beside = target.point && target.text ? 1 : 0;
    if (named.length + Object.keys(where).length === 1 + beside) return target;
    throw new LineError(
      item.line,
      'A position or a description stands alone. A point within an element is "at".',
    );
  }
  if (target.text !== undefined) where.match ??= 'whole';
  if (where.match === 'regex') checkPattern(target.text ?? '', item.line);
  return Object.keys(where).length > 0 ? { ...target, where } : target;
}

const wholeCheckSchema = checkSchema.omit({ element: true }).extend({ match: rulesShape.match });

export const checkFields = [...Object.keys(wholeCheckSchema.shape), 'element'];

/** A text becomes an element with that label, and a check has room for one element: hence the list. */
export function readChecks(item: Item, reader: Reader, subject: string): Check[] {
  const given = reader.fit(withoutKeys(item, ['element']), wholeCheckSchema, subject);
  const { textPresent, textAbsent, match = 'whole', state, timeoutMs, ...rest } = given;
  const element = entryOf(item, 'element');
  if (state && !element) throw new LineError(item.line, 'A check of a state needs its "element".');
  const label = (text: string): Selector => {
    if (match === 'regex') checkPattern(text, item.line);
    return { text, where: { match } };
  };
  const checks: Check[] = [
    ...(Object.keys(rest).length > 0 ? [rest] : []),
    ...(textPresent ? [{ element: label(textPresent) }] : []),
    ...(element
      ? [{ element: readSelector(element.item, reader, '"element"'), ...(state && { state }) }]
      : []),
    ...(textAbsent ? [{ element: label(textAbsent), state: { absent: true } }] : []),
  ];
  if (checks.length === 0) {
    throw new LineError(
      item.line,
      `${subject} needs a text, textAbsent, package or element. Text that begins with "#" needs quotes.`,
    );
  }
  return checks.map((check) => (timeoutMs === undefined ? check : { ...check, timeoutMs }));
}
