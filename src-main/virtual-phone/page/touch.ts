/** Turns raw touches into clicks, long presses, scrolling and flings, as Android's views do. */
import { STAGED } from '../apps';
import type { Touch } from '../contract';
import { changes, commit, device, now, scale, state, top } from './store';
import { touchWebView, wheelWebView } from './web-input';

interface Gesture {
  pointer: number;
  target: HTMLElement | null;
  list: HTMLElement | null;
  startOffset: number;
  /** The recent path, the first touch included. */
  path: { x: number; y: number; time: number }[];
  moved: boolean;
  longPress: number;
}

const SLOP_DP = 8;
const LONG_PRESS_MS = 400;
const VELOCITY_WINDOW_MS = 100;
/** In dp a millisecond. */
const FLING_SPEED = { least: 0.4, most: 4 };
const FLING_DECAY_MS = 160;
/** A timer, since animation frames come once a second while nothing captures the page. */
const FRAME_MS = 16;
const WHEEL_NOTCH_DP = 64;

let gesture: Gesture | undefined;
/** A canvas takes every finger for itself until the last one is lifted. */
let canvas: { element: Element; fingers: Set<number> } | undefined;
let fling: number | undefined;

export const isFlinging = (): boolean => fling !== undefined;

export function cancelGestures(): void {
  clearTimeout(fling);
  clearTimeout(gesture?.longPress);
  gesture = canvas = fling = undefined;
}

function viewAt(x: number, y: number, flag: string): HTMLElement | null {
  return document.elementFromPoint(x, y)?.closest(`[data-flags~='${flag}']`) ?? null;
}

export function click(view: HTMLElement, long = false): void {
  if (!view.dataset.flags?.includes('enabled') || state.broken.includes(view.dataset.id ?? '')) return;
  const labelled = view.dataset.desc || view.dataset.text ? view : view.querySelector('[data-text]');
  const label = labelled?.getAttribute('data-text') ?? labelled?.getAttribute('data-desc') ?? '';
  const staged = top() === STAGED && { screen: state.staged.at(-1)?.name ?? '', time: now() };
  state.clicks.push({ id: view.dataset.id ?? '', label: view.dataset.hint || label, long, ...staged });
  view.dispatchEvent(new MouseEvent(long ? 'contextmenu' : 'click', { bubbles: true }));
  commit();
}

function scrollTo(list: HTMLElement, offset: number): void {
  list.scrollTop = offset;
  changes.dispatchEvent(new Event('scroll'));
  if (!state.keyboard) return;
  state.keyboard = false;
  commit();
}

function startFling(list: HTMLElement, speed: number): void {
  const [startOffset, startTime] = [list.scrollTop, performance.now()];
  const step = (): void => {
    const left = Math.exp((startTime - performance.now()) / FLING_DECAY_MS);
    const offset = startOffset + speed * FLING_DECAY_MS * (left < 0.02 ? 1 : 1 - left);
    list.scrollTop = offset;
    changes.dispatchEvent(new Event('scroll'));
    const atEnd = Math.abs(list.scrollTop - offset) > 2;
    fling = left < 0.02 || atEnd ? undefined : window.setTimeout(step, FRAME_MS);
  };
  fling = window.setTimeout(step, FRAME_MS);
}

function press({ pointer, x, y }: Touch, time: number): void {
  // A touch on a moving list only stops it.
  const target = isFlinging() ? null : viewAt(x, y, 'touchable');
  cancelGestures();
  const list = viewAt(x, y, 'scrollable');
  const longPress = window.setTimeout(() => {
    if (!gesture?.target?.dataset.flags?.includes('long-clickable')) return;
    click(gesture.target, true);
    gesture.target = null;
  }, LONG_PRESS_MS);
  const startOffset = list?.scrollTop ?? 0;
  gesture = { pointer, target, list, startOffset, path: [{ x, y, time }], moved: false, longPress };
}

function follow(current: Gesture, { action, x, y }: Touch, time: number): void {
  const { path, list, target } = current;
  const start = path[0] ?? { x, y };
  path.push({ x, y, time });
  if (Math.hypot(x - start.x, y - start.y) > SLOP_DP * scale()) {
    current.moved = true;
    clearTimeout(current.longPress);
  }
  if (current.moved && list) scrollTo(list, current.startOffset + (start.y - y) / scale());
  if (action !== 'up') return;

  cancelGestures();
  if (!current.moved && target?.isConnected) click(target);
  const recent = path.find((point) => time - point.time <= VELOCITY_WINDOW_MS);
  if (!current.moved || !list || !recent || recent.time === time) return;
  const speed = (recent.y - y) / scale() / (time - recent.time);
  if (Math.abs(speed) < FLING_SPEED.least) return;
  startFling(list, Math.sign(speed) * Math.min(Math.abs(speed), FLING_SPEED.most));
}

export function touch(input: Touch, time: number): void {
  const { action, pointer, x, y } = input;
  state.finger = { x, y, isDown: action !== 'up' };
  if (device.showsTouches || device.showsPointer) changes.dispatchEvent(new Event('paint'));
  if (touchWebView(input, time)) return;
  const element = action === 'down' ? document.elementFromPoint(x, y) : null;
  if (element instanceof HTMLCanvasElement) canvas ??= { element, fingers: new Set() };
  if (canvas) {
    const init = { bubbles: true, pointerId: pointer, clientX: x, clientY: y };
    canvas.element.dispatchEvent(new PointerEvent(`pointer${action}`, init));
    if (action === 'down') canvas.fingers.add(pointer);
    if (action === 'up') canvas.fingers.delete(pointer);
    if (canvas.fingers.size === 0) canvas = undefined;
    commit();
  } else if (action === 'down') {
    // A second finger makes it a pinch, which lists and buttons ignore.
    if (gesture && gesture.pointer !== pointer) cancelGestures();
    else press(input, time);
  } else if (gesture?.pointer === pointer) follow(gesture, input, time);
}

export function wheel(x: number, y: number, notches: number): void {
  if (wheelWebView(x, y, -notches * WHEEL_NOTCH_DP)) return;
  const list = viewAt(x, y, 'scrollable');
  if (list) scrollTo(list, list.scrollTop - notches * WHEEL_NOTCH_DP);
}
