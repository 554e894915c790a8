import { z } from 'zod';

export interface UnknownKey {
  path: Array<string | number>;
  value: unknown;
  /** The known key beside it that differs only in case and punctuation. */
  meant: string | undefined;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

const plain = (key: string): string => key.toLowerCase().replace(/[^a-z\d]/g, '');

/** The keys of `stored`, at any depth, that parsing it has left out. */
export function unknownKeys(stored: unknown, parsed: unknown, path: UnknownKey['path'] = []): UnknownKey[] {
  if (!isObject(stored) || !isObject(parsed)) return [];
  return Object.entries(stored).flatMap(([key, value]) => {
    const here = [...path, Array.isArray(stored) ? Number(key) : key];
    if (Object.hasOwn(parsed, key)) return unknownKeys(value, parsed[key], here);
    return { path: here, value, meant: Object.keys(parsed).find((known) => plain(known) === plain(key)) };
  });
}

/** A copy of `settings` with each key back in its place, where that place still exists. */
export function withKeys(settings: object, keys: UnknownKey[]): Record<string, unknown> {
  const copy = structuredClone(settings) as Record<string, unknown>;
  for (const { path, value } of keys) {
    const parent = path.slice(0, -1).reduce<unknown>((at, key) => (isObject(at) ? at[key] : null), copy);
    if (isObject(parent))
      Object.defineProperty(parent, String(path.at(-1)), { value, enumerable: true, configurable: true });
  }
  return copy;
}

export function describeKeys(keys: UnknownKey[]): string {
  return keys
    .map(({ path, meant }) => z.core.toDotPath(path) + (meant ? ` (did you mean ${meant}?)` : ''))
    .join(', ');
}
