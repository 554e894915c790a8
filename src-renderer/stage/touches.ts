import { manualKey, manualTouch, manualWheel } from '@shared/commands/manual';
import { toErrorInfo } from '@shared/errors';
import type { Conversion } from '@shared/geometry/spaces';
import { KEY } from '@shared/keys';
import { call } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { attempt } from '../ui';
import { drive } from './device-actions';
import { convertPointer, type ClientPosition } from './pointer';
import { useStage } from './store';

const pixelsPerNotch = 100;
const buttonKeys: Record<number, number> = { 1: KEY.HOME, 2: KEY.BACK, 3: KEY.BACK, 4: KEY.APP_SWITCH };

/** A touch stays with the device, display and geometry that it began on. */
interface Touch {
  fingers: number[];
  target: { device: string; display: number };
  epoch: number;
  last: Conversion[];
}

export function pressKey(keyCode: number): void {
  attempt(() => drive(() => call(manualKey, { keyCode })));
}

/** Scrolls the phone by the wheel. With Ctrl or Command, the wheel zooms the picture instead. */
export function forwardWheel(picture: HTMLElement, signal: AbortSignal): void {
  const onWheel = (event: WheelEvent): void => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const at = convertPointer(picture, event)?.input;
    const epoch = useStage.getState().geometry?.epoch;
    if (!at || epoch === undefined) return;
    const [horizontal, vertical] = [event.deltaX / pixelsPerNotch, event.deltaY / pixelsPerNotch];
    attempt(() => call(manualWheel, { point: [at.x, at.y], epoch, horizontal, vertical }));
  };
  picture.addEventListener('wheel', onWheel, { signal, passive: false });
}

/** Turns the pointer's events on the picture into fingers on the phone. */
export class Touches {
  readonly #picture: Element;
  readonly #touches = new Map<number, Touch>();

  constructor(picture: Element) {
    this.#picture = picture;
  }

  down(event: PointerEvent): void {
    const key = buttonKeys[event.button];
    if (key !== undefined) return pressKey(key);
    const { device, display } = useWorkspace.getState();
    const { geometry } = useStage.getState();
    if (!device || !geometry) return;
    const taken = [...this.#touches.values()].flatMap(({ fingers }) => fingers);
    const free = [...Array(10).keys()].filter((finger) => !taken.includes(finger));
    const fingers = free.slice(0, event.altKey || event.ctrlKey ? 2 : 1);
    const touch = { fingers, target: { device, display }, epoch: geometry.epoch, last: [] };
    this.#touches.set(event.pointerId, touch);
    this.#send('down', touch, event);
  }

  move(event: PointerEvent): void {
    const touch = this.#touches.get(event.pointerId);
    if (touch) this.#send('move', touch, event);
  }

  /** Without a position, the fingers lift where they last were. */
  up(pointerId: number, position?: ClientPosition): void {
    const touch = this.#touches.get(pointerId);
    this.#touches.delete(pointerId);
    if (touch) this.#send('up', touch, position);
  }

  liftAll(): void {
    for (const pointerId of this.#touches.keys()) this.up(pointerId);
  }

  /** A pinch's second finger is the first one mirrored through the middle of the screen. */
  #positions({ clientX, clientY }: ClientPosition): ClientPosition[] {
    const { left, right, top, bottom } = this.#picture.getBoundingClientRect();
    return [
      { clientX, clientY },
      { clientX: left + right - clientX, clientY: top + bottom - clientY },
    ];
  }

  #send(phase: 'down' | 'move' | 'up', touch: Touch, position?: ClientPosition): void {
    const { fingers, target, epoch } = touch;
    // Main ends a drag when the geometry changes, and the rest of it would mean nothing.
    const current = useStage.getState().geometry?.epoch === epoch;
    if (!current && phase === 'move') return;
    if (current && position)
      touch.last = this.#positions(position).flatMap((at) => convertPointer(this.#picture, at) ?? []);
    fingers.forEach((finger, index) => {
      const conversion = touch.last[index];
      if (!conversion) return;
      const { input, stages } = conversion;
      const traced = phase === 'move' ? {} : { stages };
      attempt(() =>
        call(manualTouch, { phase, finger, point: [input.x, input.y], epoch, ...traced }, target).catch(
          (error: unknown) => {
            if (phase === 'down' || toErrorInfo(error).code !== 'stale-geometry') throw error;
          },
        ),
      );
    });
  }
}
