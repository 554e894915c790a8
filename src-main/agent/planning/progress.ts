import { screensDiffer } from '@main/device/screen-changes';
import { TapscopeError } from '@shared/errors';
import type { Observation } from '@shared/observation';

const remembered = 12;
const repeatsAllowed = 3;
const stillWarning = 2;
const stillAllowed = 6;
const cure = 'Look at the run’s steps, say more in the prompt, or use a stronger model.';

/** Notices a model that goes round in circles, and a screen that nothing moves. */
export class Progress {
  #recent: Array<{ step: string; screen: Observation }> = [];
  #touched: Observation | null = null;
  #still = 0;
  #repeats = 0;

  /** Takes the screen that the next step is planned on, and gives what the model should be warned of. */
  async observed(screen: Observation): Promise<string[]> {
    if (this.#touched)
      this.#still = (await screensDiffer(this.#touched, screen)) === false ? this.#still + 1 : 0;
    this.#touched = null;
    // Decoding is most of a comparison and is kept, so it is done while the model thinks.
    for (const earlier of this.#recent) screensDiffer(earlier.screen, screen).catch(() => {});
    if (this.#still >= stillAllowed) {
      const message = `The screen is stuck: ${this.#still} steps in a row changed nothing.`;
      throw new TapscopeError('stuck', message, { cure });
    }
    return [
      ...(this.#still >= stillWarning ? [`Your last ${this.#still} actions did not change the screen.`] : []),
      ...(this.#repeats > 0
        ? ['You are repeating an action on the same screen. Do something else, or finish.']
        : []),
    ];
  }

  /** Throws rather than let one action be tried on one screen yet again. */
  async proposed(action: string, args: unknown, screen: Observation): Promise<void> {
    const step = JSON.stringify([action, args]);
    this.#repeats = 0;
    // Waiting on an unchanged screen is what waiting is for.
    if (action === 'wait') return;
    for (const earlier of this.#recent) {
      if (earlier.step === step && (await screensDiffer(earlier.screen, screen)) === false) this.#repeats++;
    }
    if (this.#repeats >= repeatsAllowed) {
      const message = `The model is repeating itself: it chose the same ${action} on the same screen ${this.#repeats + 1} times.`;
      throw new TapscopeError('stuck', message, { cure });
    }
    this.#recent = [...this.#recent, { step, screen }].slice(-remembered);
  }

  sent(screen: Observation): void {
    this.#touched = screen;
  }
}
