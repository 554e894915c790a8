import { setTimeout as sleep } from 'node:timers/promises';
import { differsNear } from '@main/commands/steps/compare';
import type { Phone } from '@main/device/phone';
import type { DisplayGeometry, Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';

const lookEveryMs = 100;
const retryMs = 1000;
const picture = { mime: 'image/jpeg' } as const;

/** What was known of the screen at the moment of a touch. */
export interface Glimpse {
  seen: Observation | null;
  /** Whether `seen` still showed what was touched. */
  trusted: Promise<boolean>;
  /** It knows of the keyboard sooner than a whole reading does. */
  geometry: Promise<DisplayGeometry | null>;
}

/** Keeps a reading of the screen ready, because a touch cannot wait for one. */
export class Lookout {
  seen: Observation | null = null;
  readonly #phone: Phone;
  readonly #onChange: () => void;
  #inputs = 0;
  #readAfterInputs = -1;

  constructor(phone: Phone, onChange: () => void) {
    this.#phone = phone;
    this.#onChange = onChange;
  }

  /** The reading was made after the last input. */
  get ready(): boolean {
    return this.#readAfterInputs === this.#inputs;
  }

  get #current(): boolean {
    return this.ready && this.seen !== null && (this.#phone.changedAt ?? 0) <= this.seen.at;
  }

  noteInput(): void {
    this.#inputs++;
  }

  /** Call before the touch is sent. An older reading is trusted where the picture around the point is the same. */
  glimpse(at: Point<'input'> | null): Glimpse {
    const { seen } = this;
    const geometry = this.#phone.geometry().catch(() => null);
    if (!at) return { seen, geometry, trusted: Promise.resolve(this.ready) };
    if (!seen?.picture || this.#current) return { seen, geometry, trusted: Promise.resolve(this.#current) };
    const unchanged = async (): Promise<boolean> => {
      const now = await this.#phone.capture(picture);
      return !now.blank && !seen.picture?.blank && !(await differsNear(at, seen, { ...seen, picture: now }));
    };
    return { seen, geometry, trusted: unchanged().catch(() => false) };
  }

  async watch(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        if (this.#current) await sleep(lookEveryMs, undefined, { signal });
        else await this.#read(signal);
      } catch {
        // An unplugged phone comes back, and touches are kept as positions until it is read again.
        await sleep(retryMs, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #read(signal: AbortSignal): Promise<void> {
    const inputs = this.#inputs;
    await this.#phone.settle({ signal });
    if (inputs !== this.#inputs) return;
    const seen = await this.#phone.observe({ picture, signal });
    // With input in between, the picture and the tree may be of two screens.
    if (inputs !== this.#inputs) return;
    this.seen = seen;
    this.#readAfterInputs = inputs;
    this.#onChange();
    await sleep(lookEveryMs, undefined, { signal });
  }
}
