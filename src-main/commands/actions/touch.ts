import { setTimeout as sleep } from 'node:timers/promises';
import { doubleTap, drag, longPress, pinch, swipe, tap } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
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
import { describeTarget, type Target } from '@shared/steps';
import type { Command } from '../command';
import type { Services } from '../services';
import { aim } from '../steps/aiming';
import { implementStep, type Step } from '../steps/step';

/** Android wants 40 to 300 ms between the taps of a double tap. */
const doubleTapGapMs = 60;

export function pointOf(step: Step, index = 0): Point<'input'> {
  const target = step.targets[index];
  if (!target) throw new TapscopeError('unexpected', 'The step has no target.');
  return target.conversion.input;
}

/** Passes the gate, and gives the target's point or else the middle of the screen. */
export async function aimAtArea(
  step: Step,
  target: Target | undefined,
  activates: boolean,
): Promise<{ at: Point<'input'>; screen: Size }> {
  if (target) await aim(step, [target], activates);
  else await step.clear();
  step.geometry ??= await step.phone.geometry();
  const screen = step.geometry.input;
  return { at: target ? pointOf(step) : centre(wholeScreen(screen)), screen };
}

export function sendGesture(step: Step, fingers: Path[]): Promise<void> {
  const starts = fingers.flatMap((path) => path[0]?.point ?? []);
  return step.send((options) => step.phone.input.gesture(fingers, options), starts);
}

export function sendTap(step: Step, at: Point<'input'>): Promise<void> {
  return step.send((options) => step.phone.input.tap(at, options), [at]);
}

export function createTouchCommands(services: Services): Command[] {
  return [
    implementStep(services, tap, {
      caption: ({ target }) => `Tap ${describeTarget(target)}`,
      run: async ({ target }, step) => {
        await aim(step, [target]);
        await sendTap(step, pointOf(step));
      },
    }),
    implementStep(services, doubleTap, {
      caption: ({ target }) => `Double-tap ${describeTarget(target)}`,
      run: async ({ target }, step) => {
        await aim(step, [target]);
        // A server that started between the two taps would pull them apart.
        await step.phone.warm();
        const at = pointOf(step);
        await step.send(
          async (options) => {
            await step.phone.input.tap(at, options);
            await sleep(doubleTapGapMs, undefined, options);
            await step.phone.input.tap(at, options);
          },
          [at],
        );
      },
    }),
    implementStep(services, longPress, {
      caption: ({ target }) => `Long-press ${describeTarget(target)}`,
      run: async ({ target, ms }, step) => {
        await aim(step, [target]);
        await sendGesture(step, [pressPath(pointOf(step), ms)]);
      },
    }),
    implementStep(services, drag, {
      caption: ({ from, to }) => `Drag ${describeTarget(from)} to ${describeTarget(to).replace(/^at /, '')}`,
      run: async ({ from, to, ms, holdMs }, step) => {
        await aim(step, [from, to]);
        await sendGesture(step, [dragPath(pointOf(step, 0), pointOf(step, 1), ms, holdMs)]);
      },
    }),
    implementStep(services, swipe, {
      caption: ({ direction, target }) => `Swipe ${target ? `${describeTarget(target)} ` : ''}${direction}`,
      run: async ({ direction, target, distance, ms }, step) => {
        // "Slide to pay" is worked by a swipe.
        const { at, screen } = await aimAtArea(step, target, true);
        const [from, to] = target
          ? strokeFrom(at, direction, distance, screen)
          : strokeThrough(at, direction, distance, wholeScreen(screen), screen);
        await sendGesture(step, [flickPath(from, to, ms)]);
      },
    }),
    implementStep(services, pinch, {
      caption: ({ scale }) => `Pinch to zoom ${scale < 1 ? 'out' : 'in'}`,
      run: async ({ scale, target, ms }, step) => {
        const { at, screen } = await aimAtArea(step, target, false);
        await sendGesture(step, pinchPaths(at, scale, ms, screen));
      },
    }),
  ];
}
