import { sameSize, type Rectangle } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import { Shrinker } from './shrink';

export type Drawable = VideoFrame | ImageBitmap;

export function sizeOf(source: Drawable): Size {
  return source instanceof VideoFrame
    ? { width: source.displayWidth, height: source.displayHeight }
    : { width: source.width, height: source.height };
}

export function bitmapOf(bytes: Uint8Array, options?: ImageBitmapOptions): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([bytes as BlobPart]), options);
}

export function contextOf(
  canvas: OffscreenCanvas,
  settings: CanvasRenderingContext2DSettings,
): OffscreenCanvasRenderingContext2D {
  const context = canvas.getContext('2d', settings);
  if (!context) throw new Error('This window cannot draw on a canvas.');
  return context;
}

/** What the software decoder gives. A hardware decoder's frames are NV12, or stay on the GPU. */
export function isInMemory(source: Drawable): source is VideoFrame {
  return source instanceof VideoFrame && source.format === 'I420';
}

/** Fills a canvas with one picture at a time, by the quickest way for where each of them lives. */
export class Painter {
  readonly context: OffscreenCanvasRenderingContext2D;
  readonly #onGpu: boolean;
  readonly #shrinker = new Shrinker();
  #pixels = new ImageData(1, 1);

  constructor(canvas: OffscreenCanvas, onGpu: boolean) {
    this.context = contextOf(canvas, { alpha: false, willReadFrequently: !onGpu });
    this.#onGpu = onGpu;
  }

  /** Draws `part` of the source, or all of it. The caller may close `source` as soon as this has been called. */
  async paint(source: Drawable, size: Size, part?: Rectangle): Promise<void> {
    const whole = sizeOf(source);
    const own = part ?? { left: 0, top: 0, ...whole };
    if (this.#onGpu || !isInMemory(source) || size.width > own.width || size.height > own.height) {
      this.#resize(size);
      this.context.imageSmoothingQuality = size.width * 2 < own.width ? 'medium' : 'low';
      const { left, top, width, height } = own;
      return this.context.drawImage(source, left, top, width, height, 0, 0, size.width, size.height);
    }
    const frame = sameSize(whole, size) ? source.clone() : await this.#shrinker.shrink(source, size, own);
    if (!sameSize(this.#pixels, size)) this.#pixels = new ImageData(size.width, size.height);
    await frame.copyTo(this.#pixels.data, { format: 'RGBA' }).finally(() => frame.close());
    this.#resize(size);
    this.context.putImageData(this.#pixels, 0, 0);
  }

  #resize(size: Size): void {
    const { canvas } = this.context;
    if (!sameSize(canvas, size)) Object.assign(canvas, size);
  }
}
