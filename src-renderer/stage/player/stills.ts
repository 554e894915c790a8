/** Pixels and pictures taken from a frame. */
import { clamp } from '@shared/geometry/bounds';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { videoContent } from '@shared/geometry/view';
import type { Frame, FrameRequest } from '@shared/ports';
import { contextOf, isInMemory, Painter, sizeOf, type Drawable } from './painter';

function scratch({ width, height }: Size, alpha = false): OffscreenCanvasRenderingContext2D {
  return contextOf(new OffscreenCanvas(width, height), { alpha, willReadFrequently: true });
}

/** The part of a frame that holds a square, from even coordinates as its chroma requires. */
function cropAround(frame: VideoFrame, x: number, y: number, radius: number): DOMRect {
  const { width, height } = sizeOf(frame);
  const start = (middle: number, end: number): number => clamp(middle - radius, 0, end - 1) & ~1;
  const [left, top] = [start(x, width), start(y, height)];
  const side = 2 * radius + 2;
  return new DOMRect(left, top, Math.min(side, width - left), Math.min(side, height - top));
}

/** The square around one pixel. What lies beyond the picture is transparent. */
export async function pixelsAround(
  source: Drawable,
  x: number,
  y: number,
  radius: number,
): Promise<ImageData> {
  const side = 2 * radius + 1;
  const context = scratch({ width: side, height: side }, true);
  if (isInMemory(source)) {
    // Drawing would convert the whole frame at every move of the pointer.
    const rect = cropAround(source, x, y, radius);
    const part = new ImageData(rect.width, rect.height);
    await source.copyTo(part.data, { rect, format: 'RGBA' });
    context.putImageData(part, rect.x + radius - x, rect.y + radius - y);
  } else context.drawImage(source, radius - x, radius - y);
  return context.getImageData(0, 0, side, side);
}

const sampleSide = 96;

/** Leaves out a tenth at each edge, because a secure window keeps its system bars. */
export function spreadOf(source: OffscreenCanvas): number {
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

/** Fresh memory for a whole picture costs as much as encoding it, so one canvas is kept for the next. */
let spare: Painter | null = null;

/** With a geometry, the bars around the display are left out. */
export async function encodeFrame(
  source: Drawable,
  request: Omit<FrameRequest, 'signal'>,
  geometry?: DisplayGeometry | null,
): Promise<Frame> {
  const videoSize = sizeOf(source);
  const part = geometry ? videoContent(videoSize, geometry) : undefined;
  const { width, height } = request.size ?? part ?? videoSize;
  const size = { width, height };
  const painter = spare ?? new Painter(new OffscreenCanvas(1, 1), false);
  spare = null;
  await painter.paint(source, size, part);
  const { canvas } = painter.context;
  const spread = spreadOf(canvas);
  const blob = await canvas.convertToBlob({ type: request.mime, quality: 0.85 });
  spare = painter;
  return { bytes: new Uint8Array(await blob.arrayBuffer()), size, videoSize, spread };
}
