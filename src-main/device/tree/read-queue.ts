import pLimit from 'p-limit';

interface Job<Result> {
  result: Promise<Result>;
  controller: AbortController;
  waiting: number;
}

/**
 * Runs one job at a time. Callers with the same key share a job that has not begun. One that has could show
 * the screen from before their action, so it is not shared.
 * A job is cancelled when its last caller leaves.
 */
export class ReadQueue<Result> {
  readonly #notBegun = new Map<string, Job<Result>>();
  readonly #inTurn = pLimit(1);

  async share(
    key: string,
    work: (signal: AbortSignal) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    signal.throwIfAborted();
    const job = this.#notBegun.get(key) ?? this.#enqueue(key, work);
    job.waiting++;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        reject(signal.reason);
        if (--job.waiting > 0) return;
        if (this.#notBegun.get(key) === job) this.#notBegun.delete(key);
        job.controller.abort();
      };
      signal.addEventListener('abort', leave, { once: true });
      void job.result.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
    });
  }

  /** Runs after everything that is queued, and before anything queued later. */
  alone<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.#inTurn(work);
  }

  #enqueue(key: string, work: (signal: AbortSignal) => Promise<Result>): Job<Result> {
    const controller = new AbortController();
    const result: Promise<Result> = this.alone(() => {
      controller.signal.throwIfAborted();
      this.#notBegun.delete(key);
      return work(controller.signal);
    });
    const job = { result, controller, waiting: 0 };
    this.#notBegun.set(key, job);
    return job;
  }
}
