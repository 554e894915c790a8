let origin = Date.now() - performance.now();

/**
 * Epoch milliseconds on a clock that nobody can set: every duration, deadline and time stamp of this process.
 * `Date.now()` is only for what is compared with a time from outside it, such as a file's.
 */
export function monotonicNow(): number {
  return Math.floor(origin + performance.now());
}

/** Moves the clock on to `time`, and never back. It stands still while a Linux computer sleeps. */
export function advanceClockTo(time: number): void {
  origin += Math.max(0, time - monotonicNow());
}
