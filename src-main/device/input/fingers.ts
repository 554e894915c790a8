import type { ControlChannel, Touch } from '@main/mirror/control-channel';
import { TapscopeError } from '@shared/errors';
import { nearestPixel } from '@shared/geometry/bounds';
import type { Path } from '@shared/geometry/gestures';
import type { Size } from '@shared/geometry/spaces';

export const MAX_FINGERS = 10;

/** Knows which fingers are down, so that each can be lifted whatever happens, by a later server if need be. */
export class Fingers {
  readonly #down = new Map<number, Touch['point']>();
  #channel: ControlChannel | undefined;

  get any(): boolean {
    return this.#down.size > 0;
  }

  async send(channel: ControlChannel, touches: Touch[], screen: Size): Promise<void> {
    if (channel !== this.#channel && this.any) await this.lift(channel, screen);
    if (touches.length === 0) return;
    const pressing = touches.filter(({ phase }) => phase !== 'up');
    if (new Set([...this.#down.keys(), ...pressing.map(({ finger }) => finger)]).size > MAX_FINGERS) {
      throw new TapscopeError('usage', `Android takes at most ${MAX_FINGERS} fingers.`);
    }
    channel.ended.throwIfAborted();
    this.#channel = channel;
    // Noted before the write and forgotten after it: a write that fails may or may not have arrived.
    for (const { finger, point } of pressing) this.#down.set(finger, point);
    await channel.touch(touches, screen);
    for (const { phase, finger } of touches) if (phase === 'up') this.#down.delete(finger);
  }

  async lift(channel: ControlChannel, screen: Size): Promise<void> {
    this.#channel = channel;
    const releases = [...this.#down].map(([finger, { x, y }]): Touch => ({
      phase: 'up',
      finger,
      point: nearestPixel(x, y, screen),
    }));
    // A release alone would click whatever is under the finger. A cancel alone would not free the server's pointer.
    const cancel = releases.slice(0, 1).map((touch): Touch => ({ ...touch, phase: 'cancel' }));
    await this.send(channel, [...cancel, ...releases], screen);
  }
}

const FRAME_MS = 12;

/** Every event of a gesture in order, with a move about every frame between the points of each path. */
export function timeline(paths: Path[], screen: Size): Array<Touch & { at: number }> {
  const events = paths.flatMap((path, finger) => {
    const own: Array<Touch & { at: number }> = [];
    for (const [index, { point, at }] of path.entries()) {
      const previous = path[index - 1];
      if (!previous) own.push({ phase: 'down', finger, point: nearestPixel(point.x, point.y, screen), at });
      else if (previous.point.x !== point.x || previous.point.y !== point.y) {
        const steps = Math.max(1, Math.round((at - previous.at) / FRAME_MS));
        for (let step = 1; step <= steps; step++) {
          const between = (from: number, to: number): number => from + ((to - from) * step) / steps;
          const reached = nearestPixel(
            between(previous.point.x, point.x),
            between(previous.point.y, point.y),
            screen,
          );
          own.push({ phase: 'move', finger, point: reached, at: between(previous.at, at) });
        }
      }
      if (index === path.length - 1)
        own.push({ phase: 'up', finger, point: nearestPixel(point.x, point.y, screen), at });
    }
    return own;
  });
  // Fingers that end together all arrive before the first one leaves.
  return events.sort((a, b) => a.at - b.at || Number(a.phase === 'up') - Number(b.phase === 'up'));
}
