import { monotonicNow } from '@shared/clock';

const MAX_STRIKES = 3;
export const SKIP_MS = 30_000;

/** Rests a path that has failed three times running, so that each capture does not wait for it to fail again. */
export class Strikes<Path> {
  readonly #failures = new Map<Path, { count: number; at: number }>();

  isSkipped(path: Path): boolean {
    const { count = 0, at = 0 } = this.#failures.get(path) ?? {};
    return count >= MAX_STRIKES && monotonicNow() - at < SKIP_MS;
  }

  failed(path: Path): void {
    this.#failures.set(path, { count: (this.#failures.get(path)?.count ?? 0) + 1, at: monotonicNow() });
  }

  worked(path: Path): void {
    this.#failures.delete(path);
  }
}
