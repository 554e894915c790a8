import { setTimeout as sleep } from 'node:timers/promises';
import type { InputOptions } from '@main/device/input/device-input';
import type * as specs from '@shared/commands/actions';
import type * as verbs from '@shared/commands/flow-verbs';
import { TapscopeError } from '@shared/errors';
import { boundsSize, centre, pointWithin, wholeScreen } from '@shared/geometry/bounds';
import { baseDensity, dpToPixels } from '@shared/geometry/display';
import {
  dragPath,
  flickPath,
  pinchPaths,
  strokeFrom,
  strokeThrough,
  type Path,
  type Stroke,
} from '@shared/geometry/gestures';
import { point, type Bounds, type Point, type Size } from '@shared/geometry/spaces';
import { approveRepeat, approveStrokes } from '../approve';
import type { ActionOf } from '../perform';
import { pointOf } from '../resolve';
import type { Step } from '../step';

/** Android wants 40 to 300 ms between the taps of a double tap. */
const doubleTapGapMs = 60;
const longestDoubleTapGapMs = 300;

/** The target's point, or else the middle of the screen. */
export async function areaOf(step: Step): Promise<{ at: Point<'input'>; screen: Size }> {
  const screen = (step.geometry ??= await step.phone.geometry()).input;
  return { at: step.targets.length > 0 ? pointOf(step) : centre(wholeScreen(screen)), screen };
}

export const isVertical = (direction: specs.Direction): boolean => direction === 'up' || direction === 'down';

/** A distance as a share of an area's length. */
export function shareOf(dp: number, direction: specs.Direction, area: Bounds, { geometry }: Step): number {
  const { width, height } = boundsSize(area);
  return dpToPixels(dp, geometry?.density ?? baseDensity) / (isVertical(direction) ? height : width);
}

export async function sendGesture(step: Step, fingers: Path[]): Promise<void> {
  const strokes = fingers.flatMap(([first, ...rest]): Stroke[] =>
    first ? [[first.point, (rest.at(-1) ?? first).point]] : [],
  );
  await approveStrokes(step, strokes);
  await step.send(
    (options) => step.phone.input.gesture(fingers, options),
    strokes.map(([from]) => from),
  );
}

export function sendTap(step: Step): Promise<void> {
  const at = pointOf(step);
  return step.send((options) => step.phone.input.tap(at, options), [at]);
}

export const tap: ActionOf<typeof specs.tap> = {
  // A server that started between two taps would pull them apart.
  prepare: async ({ times = 1 }, step) => {
    if (times > 1) await step.phone.warm();
  },
  perform: async ({ times = 1, delayMs = doubleTapGapMs }, step) => {
    const at = pointOf(step);
    // Any other tap may meet the next screen. Reading a tree would pull a double tap apart.
    const isDouble = times === 2 && delayMs <= longestDoubleTapGapMs;
    const together = step.gateReadsTree && !isDouble ? 1 : times;
    const burst = async (options: InputOptions): Promise<void> => {
      await step.phone.input.tap(at, options);
      for (let done = 1; done < together; done++) {
        step.markSent();
        await sleep(delayMs, undefined, options);
        await step.phone.input.tap(at, options);
      }
    };
    await step.send(burst, [at]);
    for (let done = together; done < times; done++) {
      await sleep(delayMs, undefined, { signal: step.context.signal });
      await step.hold();
      await approveRepeat(step);
      await sendTap(step);
    }
  },
};

export const doubleTap: ActionOf<typeof specs.doubleTap> = {
  prepare: (_, step) => step.phone.warm(),
  perform: (args, step) => tap.perform({ ...args, times: 2 }, step),
};

export const longPress: ActionOf<typeof specs.longPress> = {
  perform: ({ ms }, step) => {
    const at = pointOf(step);
    return step.send((options) => step.phone.input.gesture([flickPath(at, at, ms)], options), [at]);
  },
};

export const drag: ActionOf<typeof specs.drag> = {
  perform: ({ ms, holdMs }, step) =>
    sendGesture(step, [dragPath(pointOf(step, 0), pointOf(step, 1), ms, holdMs)]),
};

export const swipe: ActionOf<typeof specs.swipe> = {
  perform: async ({ direction, target, dp, ms, ...args }, step) => {
    const { at, screen } = await areaOf(step);
    const distance = dp ? Math.min(1, shareOf(dp, direction, wholeScreen(screen), step)) : args.distance;
    const [from, to] = target
      ? strokeFrom(at, direction, distance, screen)
      : strokeThrough(at, direction, distance, wholeScreen(screen), screen);
    await sendGesture(step, [flickPath(from, to, ms)]);
  },
};

export const pinch: ActionOf<typeof specs.pinch> = {
  perform: async ({ scale, dp, ms }, step) => {
    const { at, screen } = await areaOf(step);
    // Midscene's fingers begin a quarter of the short side apart from the middle.
    const across = screen.width < screen.height ? 'left' : 'up';
    const by = dp && Math.min(10, 1 + 4 * shareOf(dp, across, wholeScreen(screen), step));
    await sendGesture(step, pinchPaths(at, by ? by ** Math.sign(scale - 1) : scale, ms, screen));
  },
};

/** Maestro's swipes end a tenth of the screen from its edge. */
export function towardsEdge(from: Point<'input'>, direction: specs.Direction, screen: Size): Point<'input'> {
  const share = direction === 'up' || direction === 'left' ? 0.1 : 0.9;
  const edge = pointWithin(wholeScreen(screen), [share, share]);
  return isVertical(direction) ? point('input', from.x, edge.y) : point('input', edge.x, from.y);
}

export const stroke: ActionOf<typeof verbs.stroke> = {
  validate: ({ to, direction }) => {
    if (!to === !direction) throw new TapscopeError('usage', 'A stroke takes either "to" or "direction".');
  },
  perform: async ({ direction, ms }, step) => {
    const { at, screen } = await areaOf(step);
    const to = direction ? towardsEdge(at, direction, screen) : pointOf(step, 1);
    await sendGesture(step, [flickPath(at, to, Math.max(1, ms))]);
  },
};

const flingStarts: Record<specs.Direction, [number, number]> = {
  up: [0.5, 0.5],
  down: [0.5, 0.2],
  left: [0.9, 0.5],
  right: [0.1, 0.5],
};

export const fling: ActionOf<typeof verbs.fling> = {
  perform: async ({ direction, ms }, step) => {
    const { screen } = await areaOf(step);
    const from = pointWithin(wholeScreen(screen), flingStarts[direction]);
    await sendGesture(step, [flickPath(from, towardsEdge(from, direction, screen), Math.max(1, ms))]);
  },
};
