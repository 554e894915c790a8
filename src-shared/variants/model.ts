import type { Audit } from '../accessibility/model';
import type { Bounds, Size } from '../geometry/spaces';
import { countOf } from '../runs/timeline';

export const MARK_TITLES = {
  gone: 'Gone',
  'off-screen': 'Off the screen',
  overlapped: 'Overlapped',
  cut: 'Cut',
  'not-grown': 'Did not grow',
  'not-translated': 'Not translated',
  faint: 'Lost contrast',
} as const;

export interface Mark {
  kind: keyof typeof MARK_TITLES;
  /** Begins with the element's name. */
  message: string;
  /** In the variant. Null for what it does not show. */
  bounds: Bounds | null;
}

export interface Comparison {
  /** `first` is what the others are held against. The last three were not compared, and `notes` says why. */
  status: 'first' | 'sound' | 'marked' | 'changed' | 'not-applied' | 'failed';
  marks: Mark[];
  notes: string[];
}

/** One screen of one phone under one set of conditions. */
export interface Shot extends Comparison {
  title: string;
  /** The screen's size in input pixels, which all bounds are in. */
  size: Size | null;
  accessibility: Audit | null;
  /** A JPEG. The command line's result has none. */
  picture?: Uint8Array;
}

export interface SheetRow {
  screen: string;
  serial: string;
  /** Its model, size and Android version. */
  phone: string;
  shots: Shot[];
}

export interface Sheet {
  rows: SheetRow[];
  /** What kept screens off the sheet: an absent phone, a failed flow, a Stop. */
  problems: Array<{ serial: string; message: string }>;
}

export const isFault = ({ status }: Shot): boolean => ['marked', 'changed', 'failed'].includes(status);

export const describeMark = ({ kind, message }: Mark): string => `${MARK_TITLES[kind]}: ${message}`;

export function describeStatus({ status, marks }: Shot): string {
  return {
    first: 'The first',
    sound: 'Nothing marked',
    marked: countOf(marks.length, 'mark'),
    changed: 'Another screen',
    'not-applied': 'Not applied',
    failed: 'Not checked',
  }[status];
}

export function summarizeSheet({ rows }: Sheet): string {
  const shots = rows.flatMap((row) => row.shots).filter(({ status }) => status !== 'first');
  const count = (...statuses: Array<Shot['status']>): number =>
    shots.filter(({ status }) => statuses.includes(status)).length;
  return `${countOf(shots.length, 'variant')}: ${count('marked')} marked, ${count('sound')} with no mark, ${count('changed', 'not-applied', 'failed')} not compared.`;
}
