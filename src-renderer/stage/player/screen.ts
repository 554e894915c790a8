import type { Size } from '@shared/geometry/spaces';
import { Painter, sizeOf, type Drawable } from './painter';

function hasGpu(): boolean {
  return new OffscreenCanvas(1, 1).getContext('webgl', { failIfMajorPerformanceCaveat: true }) !== null;
}

/** Holds the newest frame, and draws that one alone, no larger than it is shown. */
export class Screen {
  readonly canvas: OffscreenCanvas;
  readonly #painter: Painter;
  readonly #drawn: (sourceSize: Size) => void;
  #source: Drawable | null = null;
  #shown: Size | null = null;
  #state: 'current' | 'due' | 'drawing' | 'outdated' = 'current';

  constructor(canvas: OffscreenCanvas, drawn: (sourceSize: Size) => void) {
    this.canvas = canvas;
    this.#painter = new Painter(canvas, hasGpu());
    this.#drawn = drawn;
  }

  get source(): Drawable | null {
    return this.#source;
  }

  show(source: Drawable): void {
    this.#source?.close();
    this.#source = source;
    this.#schedule();
  }

  resize(shown: Size): void {
    this.#shown = shown;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#state === 'drawing') this.#state = 'outdated';
    if (this.#state !== 'current') return;
    this.#state = 'due';
    // A task of its own, so that frames which are already queued replace this one unseen.
    setTimeout(() => {
      this.#state = 'drawing';
      void this.#draw().finally(() => {
        const again = this.#state === 'outdated';
        this.#state = 'current';
        if (again) this.#schedule();
      });
    });
  }

  async #draw(): Promise<void> {
    if (!this.#source || !this.#shown) return;
    const own = sizeOf(this.#source);
    await this.#painter.paint(this.#source, this.#shown.width < own.width ? this.#shown : own);
    this.#drawn(own);
  }
}
