import type { Phone } from './phone';

/** The first display follows the sensor under auto-rotate, and otherwise the `user_rotation` setting. */
export class Rotation {
  /** What the app in front insists on. */
  forced: number | null = null;
  #sensor = 0;
  readonly #phone: Phone;

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** The rotation that it is locked in, or null under auto-rotate. */
  get lock(): number | null {
    if (this.#phone.settings.get('system', 'accelerometer_rotation') === '1') return null;
    return Number(this.#phone.settings.get('system', 'user_rotation')) & 3;
  }

  reset(): void {
    this.#sensor = 0;
    this.forced = null;
  }

  setLock(rotation: number | null): Promise<void> {
    if (rotation !== null) this.#phone.settings.put('system', 'user_rotation', String(rotation & 3));
    this.#phone.settings.put('system', 'accelerometer_rotation', rotation === null ? '1' : '0');
    return this.apply();
  }

  /** A person turns the phone, and under a lock presses the button that Android then offers. */
  turn(rotation: number): Promise<void> {
    this.#sensor = rotation & 3;
    return this.setLock(this.lock === null ? null : rotation);
  }

  async apply(): Promise<void> {
    await this.#phone.display(0)?.change({ rotation: this.forced ?? this.lock ?? this.#sensor });
  }
}
