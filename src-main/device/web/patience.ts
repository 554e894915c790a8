import { within } from '@main/support/waiting';

/** Just under a second, so that a whole step is delayed by no more than one. */
export const PATIENCE_MS = 900;

/** Waits for something that may hang. Once it has, nobody waits for it again until it has answered. */
export class Patience {
  readonly #onAnswer: () => void;
  #isOverdue = false;

  /** `onAnswer` is told when what was given up on has answered after all. */
  constructor(onAnswer: () => void) {
    this.#onAnswer = onAnswer;
  }

  async wait<Value>(start: () => Promise<Value>, milliseconds = PATIENCE_MS): Promise<Value | 'stalled'> {
    if (this.#isOverdue) return 'stalled';
    const work = start();
    return within(milliseconds, work, () => {
      this.#isOverdue = true;
      const answered = (): void => {
        this.#isOverdue = false;
        this.#onAnswer();
      };
      work.then(answered, answered);
      return 'stalled' as const;
    });
  }
}
