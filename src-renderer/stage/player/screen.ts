import { sameSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import { contextOf, sizeOf, type Drawable } from './stills';

/** Holds the newest frame, and draws that one alone, no larger than it is shown. */
export class Screen {
  readonly #context: OffscreenCanvasRenderingContext2D;
  readonly #drawn: (source: Drawable) => void;
  #source: Drawable | null = null;
  #shown: Size | null = null;
  #scheduled = false;

  constructor(canvas: OffscreenCanvas, drawn: (source: Drawable) => void) {
    this.#context = contextOf(canvas, { alpha: false });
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
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#draw();
    });
  }

  #draw(): void {
    if (!this.#source || !this.#shown) return;
    const own = sizeOf(this.#source);
    const size = this.#shown.width < own.width ? this.#shown : own;
    const { canvas } = this.#context;
    if (!sameSize(canvas, size)) Object.assign(canvas, size);
    this.#context.drawImage(this.#source, 0, 0, size.width, size.height);
    this.#drawn(this.#source);
  }
}
