import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { raceSignal } from '@yume-chan/adb';

type Signals = Array<AbortSignal | undefined>;

/** A controller that any number of calls may listen to. */
export function sharedAbort(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Stops waiting when a signal aborts. The work itself goes on, and its failure is then nobody's. */
export function unless<Value>(work: Promise<Value>, ...signals: Signals): Promise<Value> {
  work.catch(() => {});
  return raceSignal(() => work, ...signals);
}

/** Sleeps, and wakes early without an error when the signal aborts. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {});
}

/** Waits for `work`, and after `milliseconds` gives whatever `late` returns or throws. */
export async function within<Value, Late>(
  milliseconds: number,
  work: Promise<Value>,
  late: () => Late,
): Promise<Value | Late> {
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)));
  try {
    return await Promise.race([work, overdue.then(late)]);
  } finally {
    clearTimeout(timer);
  }
}

/** Wakes whoever waits for some state to change, and may tell them what has. */
export class Changes<News = void> {
  readonly #listeners = new Set<(news: News) => void>();

  listen(listener: (news: News) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  announce(news: News): void {
    for (const listener of Array.from(this.#listeners)) listener(news);
  }

  /** Whether `holds` came true in time. */
  async until(holds: () => boolean, milliseconds: number, ...signals: Signals): Promise<boolean> {
    if (holds()) return true;
    let stopListening = (): void => {};
    const held = new Promise<boolean>((resolve) => {
      const stop = this.listen(() => holds() && resolve(true));
      // Settling it also takes the listeners off the signals.
      stopListening = () => {
        stop();
        resolve(false);
      };
    });
    try {
      const waiting = unless(held, ...signals);
      return await (milliseconds === Infinity ? waiting : within(milliseconds, waiting, () => false));
    } finally {
      stopListening();
    }
  }
}
