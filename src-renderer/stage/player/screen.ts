import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { videoContent } from '@shared/geometry/view';
import { Painter, sizeOf, type Drawable } from './painter';

function hasGpu(): boolean {
  return new OffscreenCanvas(1, 1).getContext('webgl', { failIfMajorPerformanceCaveat: true }) !== null;
}

/** Holds the newest frame, and draws that one alone, no larger than it is shown. */
export class Screen {
  readonly canvas: OffscreenCanvas;
  source: Drawable | null = null;
  geometry: DisplayGeometry | null = null;
  readonly #painter: Painter;
  readonly #drawn: (sourceSize: Size) => void;
  #shown: Size | null = null;
  #pauses = 0;
  #skipped = false;
  #state: 'current' | 'due' | 'drawing' | 'outdated' = 'current';

  constructor(canvas: OffscreenCanvas, drawn: (sourceSize: Size) => void) {
    this.canvas = canvas;
    this.#painter = new Painter(canvas, hasGpu());
    this.#drawn = drawn;
  }

  /** Tells which part of a frame is the display. */
  describe(geometry: DisplayGeometry): void {
    this.geometry = geometry;
    this.#schedule();
  }

  show(source: Drawable): void {
    this.source?.close();
    this.source = source;
    this.#schedule();
  }

  resize(shown: Size): void {
    this.#shown = shown;
    this.#schedule();
  }

  /** Draws nothing while `work` runs, so that a picture that somebody waits for has the processor. */
  async without<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#pauses++;
    try {
      return await work();
    } finally {
      if (--this.#pauses === 0 && this.#skipped) this.#schedule();
    }
  }

  #schedule(): void {
    this.#skipped = this.#pauses > 0;
    if (this.#skipped) return;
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
    if (!this.source || !this.#shown) return;
    const own = sizeOf(this.source);
    const part = this.geometry ? videoContent(own, this.geometry) : undefined;
    const { width, height } = this.#shown.width < (part ?? own).width ? this.#shown : (part ?? own);
    await this.#painter.paint(this.source, { width, height }, part);
    this.#drawn(own);
  }
}
