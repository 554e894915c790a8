import { inputToUnit } from '@shared/geometry/display';
import type { Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { freeName } from '@shared/prompt-secrets';
import type { Target } from '@shared/steps';
import { elementAt } from '@shared/tree/element-at';
import type { UiNode } from '@shared/tree/model';
import { bestSelector, isPositional } from '@shared/tree/rank-selectors';
import { variable } from './format/variables';

export interface Portable {
  target: Target;
  node: UiNode | null;
  /** Why it may not carry over to another screen. */
  warning: string | null;
}

type Seen = Pick<Observation, 'tree' | 'geometry'>;

export function byPosition(at: Point<'input'>, { geometry }: Pick<Seen, 'geometry'>, why: string): Portable {
  const { x, y } = inputToUnit(at, geometry.input);
  return {
    target: { unit: [Number(x.toFixed(4)), Number(y.toFixed(4))] },
    node: null,
    warning: `${why}, so this is kept as a position and may miss on another screen.`,
  };
}

/** Names what was touched in a way that holds on a screen of another size. */
export function portableTarget(seen: Seen, at: Point<'input'>, known: UiNode | null = null): Portable {
  const { tree, geometry } = seen;
  if (tree?.status !== 'ok') return byPosition(at, seen, 'The screen had no usable tree');
  const node = known ?? elementAt(tree, at);
  const selector = node && bestSelector(tree, node, geometry);
  if (!selector) return byPosition(at, seen, 'No element could be named there');
  const counted = isPositional(selector);
  return {
    target: selector,
    node,
    warning: counted
      ? 'The element has no label or id of its own, so it is found by its place in the tree.'
      : null,
  };
}

/** Gives each different password a variable: PASSWORD, PASSWORD_2 and so on. */
export class PasswordVariables {
  readonly #names = new Map<unknown, string>();
  readonly #others: string;

  /** The variables that `others` names are taken. */
  constructor(others = '') {
    this.#others = others;
  }

  of(identity: unknown): string {
    const isTaken = (name: string): boolean =>
      [...this.#names.values()].includes(name) || this.#others.includes(`\${${name}}`);
    const name = this.#names.get(identity) ?? freeName('PASSWORD', isTaken);
    this.#names.set(identity, name);
    return variable(name);
  }
}
