import type { LockKind } from '../contract';
import type { Phone } from './phone';
import { APPIUM_SERVER } from './processes';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Sleep and the lock screen. */
export class Power {
  awake = true;
  locked = false;
  /** Null until a test gives the phone a lock. From then on it locks whenever it sleeps. */
  #lock: LockKind | null = null;
  #timer: NodeJS.Timeout | undefined;
  readonly #phone: Phone;

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  reset(): void {
    this.awake = true;
    this.locked = false;
    this.#lock = null;
    this.restartTimeout();
  }

  restartTimeout(): void {
    clearTimeout(this.#timer);
    const { settings, processes } = this.#phone;
    const staysOn =
      Number(settings.get('global', 'stay_on_while_plugged_in')) > 0 && !this.#phone.has('on-battery');
    const timeout = Number(settings.get('system', 'screen_off_timeout'));
    if (timeout && !staysOn && !processes.pidOf(APPIUM_SERVER))
      this.#timer = setTimeout(() => void this.setAwake(false), Math.min(timeout, LONGEST_TIMER_MS));
  }

  setAwake(awake: boolean): Promise<void> {
    this.awake = awake;
    this.locked ||= !awake && this.#lock !== null;
    if (awake) this.restartTimeout();
    return this.#phone.updateScreens();
  }

  lock(kind: LockKind): Promise<void> {
    this.#lock = kind;
    this.locked = true;
    return this.#phone.updateScreens();
  }

  /** A lock with a PIN stays shut. */
  async unlock(): Promise<void> {
    if (this.#lock === 'pin' || !this.awake) return;
    this.locked = false;
    await this.setAwake(true);
  }
}
