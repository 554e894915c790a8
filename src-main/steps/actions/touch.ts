import { setTimeout as sleep } from 'node:timers/promises';
import type { InputOptions } from '@main/device/phone';
import type * as specs from '@shared/commands/actions';
import { centre, wholeScreen } from '@shared/geometry/bounds';
import {
  dragPath,
  flickPath,
  pinchPaths,
  pressPath,
  strokeFrom,
  strokeThrough,
  type Path,
} from '@shared/geometry/gestures';
import type { Point, Size } from '@shared/geometry/spaces';
import type { ActionOf } from '../perform';
import { pointOf } from '../resolve';
import type { Step } from '../step';

/** Android wants 40 to 300 ms between the taps of a double tap. */
const doubleTapGapMs = 60;

/** The target's point, or else the middle of the screen. */
export async function areaOf(step: Step): Promise<{ at: Point<'input'>; screen: Size }> {
  const screen = (step.geometry ??= await step.phone.geometry()).input;
  return { at: step.targets.length > 0 ? pointOf(step) : centre(wholeScreen(screen)), screen };
}

export function sendGesture(step: Step, fingers: Path[]): Promise<void> {
  const starts = fingers.flatMap((path) => path[0]?.point ?? []);
  return step.send((options) => step.phone.input.gesture(fingers, options), starts);
}

export function sendTap(step: Step): Promise<void> {
  const at = pointOf(step);
  return step.send((options) => step.phone.input.tap(at, options), [at]);
}

export const tap: ActionOf<typeof specs.tap> = {
  perform: (_, step) => sendTap(step),
};

export const doubleTap: ActionOf<typeof specs.doubleTap> = {
  // A server that started between the two taps would pull them apart.
  prepare: (_, step) => step.phone.warm(),
  perform: (_, step) => {
    const at = pointOf(step);
    const twice = async (options: InputOptions): Promise<void> => {
      await step.phone.input.tap(at, options);
      step.markSent();
      await sleep(doubleTapGapMs, undefined, options);
      await step.phone.input.tap(at, options);
    };
    return step.send(twice, [at]);
  },
};

export const longPress: ActionOf<typeof specs.longPress> = {
  perform: ({ ms }, step) => sendGesture(step, [pressPath(pointOf(step), ms)]),
};

export const drag: ActionOf<typeof specs.drag> = {
  perform: ({ ms, holdMs }, step) =>
    sendGesture(step, [dragPath(pointOf(step, 0), pointOf(step, 1), ms, holdMs)]),
};

export const swipe: ActionOf<typeof specs.swipe> = {
  perform: async ({ direction, target, distance, ms }, step) => {
    const { at, screen } = await areaOf(step);
    const [from, to] = target
      ? strokeFrom(at, direction, distance, screen)
      : strokeThrough(at, direction, distance, wholeScreen(screen), screen);
    await sendGesture(step, [flickPath(from, to, ms)]);
  },
};

export const pinch: ActionOf<typeof specs.pinch> = {
  perform: async ({ scale, ms }, step) => {
    const { at, screen } = await areaOf(step);
    await sendGesture(step, pinchPaths(at, scale, ms, screen));
  },
};
