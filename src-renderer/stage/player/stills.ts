/** Pixels and pictures taken from a frame. */
import type { Size } from '@shared/geometry/spaces';
import type { Frame, FrameRequest } from '@shared/ports';

export type Drawable = VideoFrame | ImageBitmap;

export function sizeOf(source: Drawable): Size {
  return source instanceof VideoFrame
    ? { width: source.displayWidth, height: source.displayHeight }
    : { width: source.width, height: source.height };
}

export function contextOf(
  canvas: OffscreenCanvas,
  settings: CanvasRenderingContext2DSettings,
): OffscreenCanvasRenderingContext2D {
  const context = canvas.getContext('2d', settings);
  if (!context) throw new Error('This window cannot draw on a canvas.');
  return context;
}

function scratch({ width, height }: Size, alpha = false): OffscreenCanvasRenderingContext2D {
  return contextOf(new OffscreenCanvas(width, height), { alpha, willReadFrequently: true });
}

/** The square around one pixel. What lies beyond the picture is transparent. */
export function pixelsAround(source: Drawable, x: number, y: number, radius: number): ImageData {
  const side = 2 * radius + 1;
  const context = scratch({ width: side, height: side }, true);
  context.drawImage(source, radius - x, radius - y);
  return context.getImageData(0, 0, side, side);
}

const sampleSide = 96;

/** Leaves out a tenth at each edge, because a secure window keeps its system bars. */
export function spreadOf(source: Drawable | OffscreenCanvas): number {
  const context = scratch({ width: sampleSide, height: sampleSide });
  const margin = sampleSide / 8;
  context.drawImage(source, -margin, -margin, sampleSide + 2 * margin, sampleSide + 2 * margin);
  const { data } = context.getImageData(0, 0, sampleSide, sampleSide);
  let spread = 0;
  for (let channel = 0; channel < 3; channel++) {
    let [least, most] = [255, 0];
    for (let at = channel; at < data.length; at += 4) {
      least = Math.min(least, data[at] ?? 0);
      most = Math.max(most, data[at] ?? 0);
    }
    spread = Math.max(spread, most - least);
  }
  return spread;
}

export async function encodeFrame(source: Drawable, request: Omit<FrameRequest, 'signal'>): Promise<Frame> {
  const videoSize = sizeOf(source);
  const size = request.size ?? videoSize;
  const context = scratch(size);
  if (size.width * 2 < videoSize.width) context.imageSmoothingQuality = 'medium';
  context.drawImage(source, 0, 0, size.width, size.height);
  const spread = spreadOf(context.canvas);
  const blob = await context.canvas.convertToBlob({ type: request.mime, quality: 0.85 });
  return { bytes: new Uint8Array(await blob.arrayBuffer()), size, videoSize, spread };
}
