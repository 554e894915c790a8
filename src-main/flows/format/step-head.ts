import { z } from 'zod';
import { findName, LineError, mapOf, type Entry, type Item } from './document';

export const text = z.string().optional();
export const flag = z.boolean().optional();
export const number = z.number().optional();
/** A field that its verb reads by itself, or has no use for. */
export const nested = z.unknown().optional();

/** A step is a verb alone, or a map of which one key is the verb. */
export function entriesOf(item: Item, example: string): Entry[] {
  const { line } = item;
  if (item.kind === 'empty' || item.kind === 'list')
    throw new LineError(line, `Write a step as "- ${example}".`);
  return item.kind === 'map' ? item.entries : [{ key: item.text, line, item: { kind: 'empty', line } }];
}

export function verbEntry(entries: Entry[], names: string[]): (Entry & { verb: string }) | undefined {
  for (const entry of entries) {
    const verb = findName(names, entry.key);
    if (verb) return { ...entry, verb };
  }
  return undefined;
}

/** The verb's own value is its `main` argument, or a map of its arguments. Others may stand beside the verb. */
export function fieldsOf(
  { key, line, item }: Entry,
  main: string | null | undefined,
  siblings: Entry[] = [],
): Item {
  const isValue = item.kind === 'list' || (item.kind === 'scalar' && (item.value !== null || Boolean(main)));
  if (isValue && !main) throw new LineError(line, `${key} takes no value of its own.`);
  const own = item.kind === 'map' ? item.entries : isValue && main ? [{ key: main, line, item }] : [];
  return mapOf(line, [...own, ...siblings]);
}
