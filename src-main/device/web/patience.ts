/** Nine make just under a second. They are counted, not timed, so that a time when we were busy is not held against a page. */
const TICK_MS = 100;
const SILENT_TICKS = 9;
/** For work that keeps showing signs of life and never ends. */
const MOST_TICKS = 150;

/** Waits for something that may hang. Once it has, nobody waits for it again until it has answered. */
export class Patience {
  readonly #onAnswer: () => void;
  #isOverdue = false;

  /** `onAnswer` is told when what was given up on has answered after all. */
  constructor(onAnswer: () => void) {
    this.#onAnswer = onAnswer;
  }

  /** Slow is not hung: each time that the work calls `progress`, its second begins anew. */
  async wait<Value>(start: (progress: () => void) => Promise<Value>): Promise<Value | 'stalled'> {
    if (this.#isOverdue) return 'stalled';
    let [ticks, silent] = [0, 0];
    const work = start(() => void (silent = 0));
    const answered = (): void => {
      this.#isOverdue = false;
      this.#onAnswer();
    };
    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<'stalled'>((resolve) => {
      timer = setInterval(() => {
        if (++ticks < MOST_TICKS && ++silent < SILENT_TICKS) return;
        this.#isOverdue = true;
        work.then(answered, answered);
        resolve('stalled');
      }, TICK_MS);
    });
    return Promise.race([work, overdue]).finally(() => clearInterval(timer));
  }
}
