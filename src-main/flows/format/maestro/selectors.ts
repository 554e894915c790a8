import { z } from 'zod';
import type { Spelling } from '@shared/steps';
import {
  maestroRelations,
  maestroSelectorSchema,
  type MaestroSelector,
  type Rules,
} from '@shared/tree/selector';
import type { FlowTarget } from '../../flow';
import { entryOf, LineError, listOf, withoutKeys, withoutNulls, type Item } from '../document';
import type { Reader } from '../fit';
import { flag, number, text } from '../step-head';
import { isFixed } from '../variables';

/** Maestro has one class for a selector and for the options of the commands that take one. */
const optionsShape = {
  label: text,
  optional: flag,
  point: text,
  repeat: number,
  delay: number,
  retryTapIfNoChange: flag,
  waitUntilVisible: flag,
  waitToSettleTimeoutMs: number,
  start: text,
  end: text,
};

const fieldsSchema = z.strictObject({
  text,
  id: text,
  css: text,
  traits: text,
  ...{ width: number, height: number, tolerance: number },
  index: number,
  ...{ enabled: flag, selected: flag, checked: flag, focused: flag },
  ...optionsShape,
});

export interface Selection extends z.input<z.ZodObject<typeof optionsShape>> {
  /** Null when only a point is given. */
  selector: MaestroSelector | null;
}

export function readSelection(given: Item, reader: Reader, subject: string): Selection {
  if (given.kind === 'scalar') return { selector: { text: given.text } };
  if (given.kind !== 'map')
    throw new LineError(
      given.line,
      `${subject} needs an element. Text that begins with "#" or "[" needs quotes.`,
    );
  const item = withoutNulls(given);
  const own = withoutKeys(item, [...maestroRelations, 'containsDescendants']);
  const fields = Object.entries(reader.fit(own, fieldsSchema, subject));
  const selector: MaestroSelector = Object.fromEntries(fields.filter(([key]) => !(key in optionsShape)));
  const issue = maestroSelectorSchema.safeParse(selector).error?.issues[0];
  if (issue) throw new LineError(item.line, `${issue.message}.`);
  for (const relation of maestroRelations) {
    const other = entryOf(item, relation);
    if (other && other.item.kind !== 'empty')
      selector[relation] = readElement(other.item, reader, `"${relation}"`);
  }
  const descendants = entryOf(item, 'containsDescendants');
  if (descendants)
    selector.containsDescendants = listOf(descendants).map((each) =>
      readElement(each, reader, '"containsDescendants"'),
    );
  return {
    ...Object.fromEntries(fields.filter(([key]) => key in optionsShape)),
    selector: Object.keys(selector).length > 0 ? selector : null,
  };
}

export function requireElement({ selector }: Selection, line: number, subject: string): MaestroSelector {
  if (!selector) throw new LineError(line, `${subject} names no element.`);
  return selector;
}

function readElement(item: Item, reader: Reader, subject: string): MaestroSelector {
  return requireElement(readSelection(item, reader, subject), item.line, subject);
}

export function readTarget(item: Item, reader: Reader, subject: string): FlowTarget {
  return { where: { maestro: readElement(item, reader, subject) } };
}

/** `50%,80%` or `540,1200`. One percent sign makes both numbers percentages. */
export function readPoint(written: string, reader: Reader, line: number): Pick<FlowTarget, 'unit' | 'point'> {
  const given = reader.now(written, line, written.includes('%') ? '1%,1%' : '1,1');
  const [, x, y] = /^\s*(-?\d+)\s*,\s*(-?\d+)\s*$/.exec(given.replaceAll('%', ''))?.map(Number) ?? [];
  if (x === undefined || y === undefined)
    throw new LineError(line, `"${given}" is not a point. Write whole numbers, as in 50%,80% or 540,1200.`);
  if (!given.includes('%')) return { point: [x, y] };
  if (Math.min(x, y) < 0 || Math.max(x, y) > 100)
    throw new LineError(line, `The percentages of "${given}" must be from 0 to 100.`);
  return { unit: [x / 100, y / 100] };
}

/** An element, a point within it, or a point of the screen. */
export function placeOf(selection: Selection, reader: Reader, line: number, subject: string): FlowTarget {
  const place = selection.point === undefined ? null : readPoint(selection.point, reader, line);
  if (place && !selection.selector) return place;
  const within: Rules = place?.unit ? { at: place.unit } : place?.point ? { offset: place.point } : {};
  return { where: { maestro: requireElement(selection, line, subject), ...within } };
}

/** What a variable or a script gives is not the author's word. */
export function spellingOf({ where }: FlowTarget): Spelling {
  const fixed = (written = ''): string => (isFixed(written) ? written : '');
  return { text: fixed(where?.maestro?.text), id: fixed(where?.maestro?.id) };
}
