import type { LucideIcon } from 'lucide-react';

interface Option<Value> {
  value: Value;
  label: string;
  /** Drawn by `Segmented`. */
  icon?: LucideIcon;
  /** Shown by `SelectField` while this one is chosen. */
  hint?: string;
}

/** A list, or just the label of each value. */
export type Options<Value> = ReadonlyArray<Option<Value>> | Record<Value & string, string>;

export function listOf<Value>(options: Options<Value>): ReadonlyArray<Option<Value>> {
  if (Array.isArray(options)) return options;
  return Object.entries(options).map(([value, label]) => ({ value, label }) as Option<Value>);
}
