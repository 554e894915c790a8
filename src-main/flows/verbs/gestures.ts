import { setTimeout as sleep } from 'node:timers/promises';
import { treesDiffer } from '@main/device/screen-changes';
import { scrollOnce } from '@main/steps/actions/scrolling';
import { sendGesture } from '@main/steps/actions/touch';
import type { Action } from '@main/steps/perform';
import { pointOf } from '@main/steps/resolve';
import type { Step } from '@main/steps/step';
import { monotonicNow } from '@shared/clock';
import type { Direction } from '@shared/commands/actions';
import { centre, pointWithin, wholeScreen } from '@shared/geometry/bounds';
import { flickPath, opposite } from '@shared/geometry/gestures';
import { point, type Point, type Size } from '@shared/geometry/spaces';
import { KEY } from '@shared/keys';
import type { Observation } from '@shared/observation';
import type { Target } from '@shared/steps';
import { exactWording } from '@shared/wording';
import { shareOnScreen } from '@shared/tree/maestro-selector';
import { findNode, matchError } from '@shared/tree/match';
import type { UiNode } from '@shared/tree/model';
import { shownLabels } from '@shared/tree/nearest-labels';
import { describeNode } from '@shared/tree/nodes';
import { describeSelector, type Selector } from '@shared/tree/selector';
import { phoneVerb, type Verb } from './verb';

/** Maestro's swipes end a tenth of the screen from its edge. */
function strokeEnd(from: Point<'input'>, direction: Direction, screen: Size): Point<'input'> {
  const share = direction === 'up' || direction === 'left' ? 0.1 : 0.9;
  const edge = pointWithin(wholeScreen(screen), [share, share]);
  return direction === 'up' || direction === 'down'
    ? point('input', from.x, edge.y)
    : point('input', edge.x, from.y);
}

interface Stroke {
  from: Target;
  to?: Target;
  direction?: Direction;
  ms: number;
}

/** Unlike a drag, it lets go while moving, as `input swipe` does. */
const strokeAction = (): Action<Stroke> => ({
  caption: ({ from, to, direction }) => {
    const ends = [`from ${exactWording.target(from)}`, to && `to ${exactWording.target(to)}`];
    return ['Swipe', direction, ...ends]
      .filter(Boolean)
      .join(' ')
      .replace(/(from|to) at /g, '$1 ');
  },
  perform: async ({ direction, ms }, step) => {
    const from = pointOf(step);
    const to = direction ? strokeEnd(from, direction, (await step.phone.geometry()).input) : pointOf(step, 1);
    await sendGesture(step, [flickPath(from, to, Math.max(1, ms))]);
  },
});

/** "Slide to pay" is worked by a swipe, so the gate judges one that names where it begins. */
const stroke: Verb<Stroke> = (args, playing) => {
  const activates = args.to !== undefined || args.from.unit === undefined;
  return phoneVerb('stroke', 'input', { activates }, strokeAction)(args, playing);
};

const taps = phoneVerb<{ target: Target; times: number; delayMs: number }>(
  'taps',
  'input',
  { aims: true, activates: true },
  () => ({
    caption: ({ target, times }) => `Tap ${exactWording.target(target)} ${times} times`,
    prepare: (_, step) => step.phone.warm(),
    perform: ({ times, delayMs }, step) =>
      step.send(
        async (options) => {
          for (let done = 0; done < times; done++) {
            if (done > 0) await sleep(delayMs, undefined, options);
            await step.phone.input.tap(pointOf(step), options);
            step.markSent();
          }
        },
        [pointOf(step)],
      ),
  }),
);

const erase = phoneVerb<{ count: number }>('erase', 'input', {}, () => ({
  caption: ({ count }) => `Erase ${count} characters`,
  prepare: (_, step) => step.phone.warm(),
  perform: ({ count }, step) =>
    step.send(async ({ signal }) => {
      for (let left = count; left > 0; left--) await step.phone.input.key(KEY.DEL, { signal });
    }),
}));

const settle = phoneVerb<{ timeoutMs: number }>('settle', 'read', { anyScreen: true }, () => ({
  caption: () => 'Wait for the screen to rest',
  perform: async ({ timeoutMs }, step) => {
    await step.phone.settle({ timeoutMs, signal: step.context.signal });
  },
}));

interface Search {
  element: Selector;
  /** The list to scroll. */
  target?: Target;
  direction?: Direction;
  maxScrolls?: number;
  /** The rest are Maestro's. It flings from the middle of the screen until its time is up. */
  timeoutMs?: number;
  strokeMs?: number;
  /** All of the element must be on the screen. */
  whole?: boolean;
  centre?: boolean;
}

const maxCentringScrolls = 5;

/** Whether the element has come to within a fifth of the screen of its middle, or has passed that. */
function isCentred(node: UiNode, direction: Direction, screen: Size): boolean {
  const share = direction === 'down' || direction === 'right' ? 0.7 : 0.3;
  const [at, limit] = [centre(node.bounds), pointWithin(wholeScreen(screen), [share, share])];
  return { down: at.y < limit.y, up: at.y > limit.y, right: at.x < limit.x, left: at.x > limit.x }[direction];
}

function lookFor({ element }: Search, { tree, geometry }: Observation): UiNode | null {
  const found = tree && findNode(tree, element, geometry);
  if (!found) return null;
  if (found.outcome === 'match') return found.node;
  if (found.code === 'ambiguous') return found.candidates[0] ?? null;
  if (['not-found', 'off-screen', 'covered'].includes(found.code)) return null;
  throw matchError(found);
}

async function scrollOn(
  step: Step,
  { direction = 'down', strokeMs }: Search,
  seen: Observation,
): Promise<void> {
  if (strokeMs === undefined) await scrollOnce(step, direction, 0.7, seen);
  else {
    const from = centre(wholeScreen(seen.geometry.input));
    await step.hold();
    await sendGesture(step, [
      flickPath(from, strokeEnd(from, opposite[direction], seen.geometry.input), strokeMs),
    ]);
  }
  await step.settle();
}

const search = phoneVerb<Search>('scroll-to', 'input', { needsTree: true }, ({ labels }) => ({
  caption: ({ element, direction = 'down' }) => `Scroll ${direction} to ${describeSelector(element)}`,
  perform: async (args, step) => {
    const { direction = 'down', timeoutMs } = args;
    const { maxScrolls = timeoutMs === undefined ? 40 : Infinity } = args;
    const deadline = monotonicNow() + (timeoutMs ?? Infinity);
    const description = `${describeSelector(args.element)} is on the screen`;
    const conclude = (passed: boolean, detail: string): void =>
      void step.checks.push({ description, passed, detail, own: true });
    let seen = await step.look();
    let moved = true;
    for (let scrolls = 0, centring = 0; ; scrolls++) {
      for (const label of shownLabels(seen.tree ?? { nodes: [] })) labels.add(label);
      const node = lookFor(args, seen);
      const isLate = scrolls > 0 && monotonicNow() >= deadline;
      if (node) {
        // The end of a list cannot be brought to the middle.
        const isCentring = args.centre && moved && !isLate && centring++ < maxCentringScrolls;
        const isPlaced = isCentring
          ? isCentred(node, direction, seen.geometry.input)
          : !args.whole || shareOnScreen(node, seen.geometry) === 1;
        if (isPlaced) return conclude(true, `Found ${describeNode(node)}.`);
      }
      if (isLate || scrolls === maxScrolls)
        return conclude(false, `Gave up after ${scrolls} scrolls ${direction}.`);
      // With a time-out, more may yet be loaded.
      if (!moved && timeoutMs === undefined)
        return conclude(false, `The list does not scroll further ${direction}.`);
      await scrollOn(step, args, seen);
      step.after = await step.look();
      moved = treesDiffer(seen.tree, step.after.tree) !== false;
      seen = step.after;
    }
  },
}));

const scrollTo: Verb<Omit<Search, 'element' | 'target'> & { target: Selector; area?: Target }> = (
  { target, area, ...rest },
  playing,
) => search({ ...rest, element: target, target: area }, playing);

export const gestureVerbs = { stroke, taps, erase, settle, 'scroll-to': scrollTo };
