import type { z } from 'zod';
import type { Phone } from '@main/device/phone';
import { treesDiffer } from '@main/device/screen-changes';
import type { Caller } from '@main/steps/caller';
import type { Hazard } from '@main/steps/control/gate';
import type { Engine } from '@main/steps/engine';
import { monotonicNow } from '@shared/clock';
import { scroll } from '@shared/commands/actions';
import { closeKeyboard } from '@shared/commands/flow-verbs';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import { centre } from '@shared/geometry/bounds';
import { hasKeyboard } from '@shared/geometry/display';
import type { Observation } from '@shared/observation';
import type { StepResult } from '@shared/steps';
import { statesOf } from '@shared/tree/control-state';
import {
  counterpartOf,
  describeScreen,
  frontWindow,
  isSameWindow,
  listAround,
  wayTo,
  windowAround,
  type Seen,
  type Shown,
} from '@shared/tree/counterpart';
import { describeUnseen, reach, sight } from '@shared/tree/hit-test';

/** How long a slower phone may take to reach the screen. */
const lagMs = 4000;
const maxStrokes = 6;

export type Sighted = Observation & Seen;
export type Found = Observation & Shown;

export function sighted(seen: Observation | null): Sighted | null {
  return seen?.tree?.status === 'ok' ? { ...seen, tree: seen.tree } : null;
}

export function outOfStep(reason: string): TapscopeError {
  return new TapscopeError('not-found', reason);
}

function showsInstead(seen: Observation): TapscopeError {
  const now = sighted(seen);
  return outOfStep(
    now ? `It shows ${describeScreen(now)}.` : (seen.tree?.reason ?? 'Its screen cannot be read.'),
  );
}

export function middleOf({ tree, node, geometry }: Shown): [number, number] | null {
  const seen = sight(tree, node, geometry);
  if (seen.state !== 'shown') return null;
  const { x, y } = centre(seen.bounds);
  return [x, y];
}

/** Asks the person once for all phones. Resolves to whether they approved. */
export type Ask = (hazard: Hazard) => Promise<boolean>;

/** One phone while it repeats one move. Whatever stands in the way is thrown, in words for the person. */
export class Follower {
  readonly engine: Engine;
  readonly phone: Phone;
  readonly #caller: Caller;
  readonly #ask: Ask;
  #since = monotonicNow();
  #approved = false;

  constructor(engine: Engine, phone: Phone, caller: Caller, ask: Ask) {
    this.engine = engine;
    this.phone = phone;
    this.#caller = { ...caller, device: phone.serial, display: phone.displayId };
    this.#ask = ask;
  }

  async approve(hazard: Hazard | null): Promise<void> {
    if (!hazard) return;
    if (!(await this.#ask(hazard))) throw new TapscopeError('declined', 'You chose not to repeat it here.');
    this.#approved = true;
    this.#since = monotonicNow();
  }

  /** `observation` is what its targets were found in. */
  async call<Args extends z.ZodObject>(
    spec: CommandSpec<Args>,
    args: z.input<Args>,
    observation?: Observation,
  ): Promise<void> {
    const caller = {
      ...this.#caller,
      calledAt: this.#since,
      approved: this.#approved,
      step: { observation },
    };
    const result = await this.engine.table.callByName(spec.name, args, caller);
    const error = spec.traits?.step && (result as StepResult).error;
    if (error) throw TapscopeError.from(error);
  }

  /** Looks until `find` gives something, for as long as a slower phone may need. */
  async waitFor<Result>(find: (now: Sighted) => Result | undefined | null | false): Promise<Result> {
    let found: Result | undefined | null | false;
    const accepts = (seen: Observation): boolean => {
      const now = sighted(seen);
      return Boolean((found = now && find(now)));
    };
    this.#since = monotonicNow();
    const options = { timeoutMs: lagMs, confirmsLater: true, signal: this.#caller.signal };
    const last = await this.phone.screen.waitFor(accepts, options);
    if (!found) throw showsInstead(last);
    return found;
  }

  /** Waits until the same page or dialog is in front. */
  sameScreen(lead: Seen): Promise<Sighted> {
    return this.waitFor((now) => showsSame(lead, now) && now);
  }

  /** Finds the element, and brings it within reach where a smaller screen has it under the keyboard or further down. */
  async reveal(element: Shown): Promise<Found> {
    const list = listAround(element);
    const isEnabled = ({ tree, node }: Shown): boolean => statesOf(tree, node).enabled;
    let [mayClose, strokes, obstacle] = [true, 0, ''];
    let before: Sighted | undefined;
    const nextStep = (now: Sighted): Found | (() => Promise<void>) | undefined => {
      const same = counterpartOf(element, now);
      const way = same && reach(same.tree, same.node, same.geometry);
      obstacle = '';
      if (same && way?.state === 'free') {
        if (isEnabled(same) || !isEnabled(element)) return { ...now, node: same.node };
        obstacle = 'It is disabled here.';
        return undefined;
      }
      if (way && way.state !== 'free') obstacle = `It ${describeUnseen(way)}.`;
      const front = frontWindow(now);
      if (!front || !isSameWindow(windowAround(element), front)) return undefined;
      if (mayClose && hasKeyboard(now.geometry))
        return () => {
          mayClose = false;
          return this.call(closeKeyboard, {});
        };
      // The lead's page may fit its screen, and then calls nothing in it scrollable.
      const theirs = (same && listAround(same)) ?? (list ? counterpartOf(list, now) : onlyList(front));
      const point = theirs && middleOf(theirs);
      const hasEnded = strokes === maxStrokes || (before && treesDiffer(before.tree, now.tree) === false);
      const isUnderPopUp =
        way?.state === 'covered' && typeof way.by !== 'string' && !listAround(same ?? front);
      if (!theirs || !point || hasEnded || isUnderPopUp) return undefined;
      const isSideways = /Horizontal/.test(theirs.node.class);
      const goesOn = wayTo(element, list ?? windowAround(element), theirs) === 'on';
      const direction = isSideways ? (goesOn ? 'right' : 'left') : goesOn ? 'down' : 'up';
      return async () => {
        [before, strokes] = [now, strokes + 1];
        await this.call(scroll, { direction, pages: 0.6, target: { point } }, now);
        await this.phone.settle({ byTrees: true, signal: this.#caller.signal });
      };
    };
    for (;;) {
      const next = await this.waitFor(nextStep).catch((error: unknown) => {
        throw obstacle ? outOfStep(obstacle) : error;
      });
      if (typeof next !== 'function') return next;
      await next();
    }
  }
}

export function showsSame(lead: Seen, other: Seen): boolean {
  const [ours, theirs] = [frontWindow(lead), frontWindow(other)];
  return ours !== undefined && theirs !== undefined && isSameWindow(ours, theirs);
}

function onlyList(window: Shown): Shown | undefined {
  const [node, second] = window.tree.nodes.filter(
    (each) => each.scrollable && each.index > window.node.index,
  );
  return node && !second ? { ...window, node } : undefined;
}
