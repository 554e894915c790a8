import type { Bounds } from '../geometry/spaces';

export const RULES = {
  contrast: {
    title: 'Low contrast',
    cure: 'Make the text or icon darker or lighter against its background (WCAG 1.4.3 and 1.4.11).',
  },
  'small-target': {
    title: 'Small touch target',
    cure: 'Add padding, or set minWidth and minHeight, until it has that size (WCAG 2.5.8, Android’s 48 dp).',
  },
  'no-label': {
    title: 'No label',
    cure: 'Give it a contentDescription that says what it does (WCAG 4.1.2).',
  },
  'field-without-label': {
    title: 'Field without a label',
    cure: 'Give it a hint, or a visible label that names it with labelFor (WCAG 3.3.2).',
  },
  'duplicate-label': {
    title: 'Duplicate label',
    cure: 'Add what tells it from the others to its contentDescription, such as its row’s title (WCAG 2.4.6).',
  },
  'shared-bounds': {
    title: 'Controls in one place',
    cure: 'Leave only one of them clickable, so that a screen reader stops there once.',
  },
} as const;

export type Rule = keyof typeof RULES;

/** What a rule measured on one node, or why it could not. */
export interface Measurement {
  rule: Rule;
  /** The node's index in the tree. */
  node: number;
  /** Null when the rule could not be decided. `message` then says why. */
  measured: string | null;
  message: string;
}

export interface Finding extends Measurement {
  measured: string;
  element: string;
  bounds: Bounds;
  cure: string;
  /** Names it by its element and not its place, so that it is the same on every phone. */
  key: string;
  accepted: boolean;
}

export interface Undecided {
  rule: Rule;
  /** Null when it holds for the whole screen. */
  bounds: Bounds | null;
  message: string;
}

export interface Audit {
  findings: Finding[];
  unknown: Undecided[];
}
