import { EventEmitter } from 'node:events';
import { DelayLine } from '../adbd/delay-line';
import type { DroppedInput, Input, InputSource, ReceivedInput, Resources, Touch } from '../contract';
import { keyName } from '../keycodes';
import type { Phone } from './phone';

export interface Origin {
  source: InputSource;
  display: number;
  /** The process that injects. */
  pid: number;
}

export const INJECT_DENIED =
  'Injecting input events requires the caller (or the source of the ' +
  'instrumentation, if any) to have the INJECT_EVENTS permission.';

const RECORDS_KEPT = 100_000;
const SHIFT_DP = 40;
const UNLOCK_SWIPE_PX = 200;

/** What a key map can type: ASCII, and Latin letters that a dead key makes. */
export function isTypable(character: string): boolean {
  return /^([\n\t -~]|[a-z][\u0300-\u0303\u0308]|c\u0327)$/i.test(character.normalize('NFD'));
}

/** Records all input and passes it to the display's apps. Emits `finger` for what the touch panel senses. */
export class InputRouter extends EventEmitter<{ finger: [Touch] }> {
  received: ReceivedInput[] = [];
  dropped: DroppedInput[] = [];
  readonly #phone: Phone;
  readonly #reaction = new DelayLine(() => this.#phone.pace.delays.reaction);
  #lastDownY = 0;
  #down: (Resources['pointersDown'][number] & { pid: number })[] = [];

  constructor(phone: Phone) {
    super();
    this.#phone = phone;
  }

  clearRecords(): void {
    this.received = [];
    this.dropped = [];
  }

  reset(): void {
    this.clearRecords();
    this.#down = [];
  }

  pointersDown(): Resources['pointersDown'] {
    return this.#down.map(({ display, pointer, x, y }) => ({ display, pointer, x, y }));
  }

  drop(input: Input, origin: Origin, reason: DroppedInput['reason']): void {
    this.dropped.push({ ...stamp(input, origin), reason });
  }

  /** Returns false when the system refuses. */
  inject(input: Input, origin: Origin): boolean {
    const phone = this.#phone;
    const display = phone.display(origin.display);
    const denied = phone.has('inject-denied') && (origin.source === 'scrcpy' || origin.source === 'input');
    if (denied || !display) {
      this.drop(input, origin, denied ? 'inject-denied' : 'no-such-display');
      return !denied;
    }
    const event = stamp(input, origin);
    if (event.kind === 'touch' && origin.source === 'finger') this.emit('finger', event);
    else if (event.kind === 'touch' && phone.has('shifted-touches'))
      event.y += Math.round((SHIFT_DP * display.density) / 160);
    if (this.received.push(event) > 2 * RECORDS_KEPT) this.received.splice(0, RECORDS_KEPT);
    if (input.kind === 'touch') this.#track(input, origin);
    const key = input.kind === 'key' && input.action === 'down' ? keyName(input.keycode, input.meta) : '';
    if (key === 'PASTE' && input.kind === 'key')
      return this.inject({ kind: 'paste', text: phone.clipboard, chord: input.meta !== 0 }, origin);
    const { power } = phone;
    power.restartTimeout();
    if (phone.screenOn && !power.locked && !phone.shadeOpen)
      this.#reaction.push(() => void display.page.input(event));
    if (input.kind === 'touch' && input.action === 'down') this.#lastDownY = input.y;
    const isSwipeUp =
      input.kind === 'touch' && input.action === 'up' && this.#lastDownY - input.y > UNLOCK_SWIPE_PX;
    if (power.locked && (isSwipeUp || key === 'MENU')) void power.unlock();
    if (phone.shadeOpen && (isSwipeUp || key === 'BACK' || key === 'HOME')) void phone.setShade(false);
    if (key === 'POWER') void power.setAwake(!phone.screenOn);
    if (key === 'WAKEUP' || key === 'SLEEP') void power.setAwake(key === 'WAKEUP');
    return true;
  }

  press(keycode: number, origin: Origin): boolean {
    return (['down', 'up'] as const).every((action) =>
      this.inject({ kind: 'key', action, keycode, meta: 0 }, origin),
    );
  }

  /** A finger stays down when its process dies, until it is lifted or another process starts a gesture. */
  #track({ action, pointer, x, y }: Touch, { display, pid }: Origin): void {
    const before = this.#down;
    this.#down = before.filter(
      (finger) =>
        finger.display !== display ||
        (finger.pointer !== pointer && (action !== 'down' || finger.pid === pid)),
    );
    const stays = action === 'down' || (action === 'move' && before.length > this.#down.length);
    if (stays) this.#down.push({ display, pointer, x, y, pid });
  }
}

function stamp(input: Input, { source, display }: Origin): ReceivedInput {
  return { ...input, source, display, time: performance.timeOrigin + performance.now() };
}
