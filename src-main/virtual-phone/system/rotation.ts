import type { Display } from './display';
import type { Settings } from './settings';

/** The first display follows the sensor under auto-rotate, and otherwise the `user_rotation` setting. */
export class Rotation {
  /** What the app in front insists on. */
  forced: number | null = null;
  #sensor = 0;
  readonly #settings: Settings;
  readonly #display: () => Display | undefined;

  constructor(settings: Settings, display: () => Display | undefined) {
    this.#settings = settings;
    this.#display = display;
  }

  /** The rotation that it is locked in, or null under auto-rotate. */
  get lock(): number | null {
    if (this.#settings.get('system', 'accelerometer_rotation') === '1') return null;
    return Number(this.#settings.get('system', 'user_rotation')) & 3;
  }

  reset(): void {
    this.#sensor = 0;
    this.forced = null;
  }

  setLock(rotation: number | null): Promise<void> {
    if (rotation !== null) this.#settings.put('system', 'user_rotation', String(rotation & 3));
    this.#settings.put('system', 'accelerometer_rotation', rotation === null ? '1' : '0');
    return this.apply();
  }

  /** A person turns the phone, and under a lock presses the button that Android then offers. */
  turn(rotation: number): Promise<void> {
    this.#sensor = rotation & 3;
    return this.setLock(this.lock === null ? null : rotation);
  }

  async apply(): Promise<void> {
    await this.#display()?.change({ rotation: this.forced ?? this.lock ?? this.#sensor });
  }
}
