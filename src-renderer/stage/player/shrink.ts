/**
 * Shrinks a frame that the CPU decoded while it is still YUV. Without a GPU, `drawImage` converts the whole
 * frame to RGB in newly mapped memory before it scales, which costs several times as much as decoding it.
 */
import type { Rectangle } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';

/** For each output sample along one axis: two source samples, and the second one's share of 256. */
interface Taps {
  step: number;
  first: Int32Array;
  second: Int32Array;
  share: Int32Array;
}

function tapsOf(start: number, length: number, to: number): Taps {
  const step = length / to;
  const [least, most] = [Math.ceil(start), Math.max(Math.ceil(start), Math.floor(start + length) - 1)];
  const taps = { step, first: new Int32Array(to), second: new Int32Array(to), share: new Int32Array(to) };
  for (let index = 0; index < to; index++) {
    const middle = start + (index + 0.5) * step;
    // Past half size, neighbours would skip whole strokes of text, so the two samples move apart.
    const apart = step > 2;
    const first = Math.max(least, Math.floor(apart ? middle - step / 4 : middle - 0.5));
    taps.first[index] = first;
    taps.second[index] = Math.min(most, apart ? Math.floor(middle + step / 4) : first + 1);
    taps.share[index] = apart ? 128 : Math.max(0, Math.round((middle - 0.5 - first) * 256));
  }
  return taps;
}

type ShrinkPlane = (
  source: Uint8Array,
  stride: number,
  columns: Taps,
  rows: Taps,
  target: Uint8Array,
) => void;

const interpolatePlane: ShrinkPlane = (source, stride, columns, rows, target) => {
  const { first, second, share } = columns;
  let at = 0;
  for (let y = 0; y < rows.first.length; y++) {
    const upper = (rows.first[y] ?? 0) * stride;
    const lower = (rows.second[y] ?? 0) * stride;
    const down = rows.share[y] ?? 0;
    for (let x = 0; x < first.length; x++) {
      const left = first[x] ?? 0;
      const right = second[x] ?? 0;
      const across = share[x] ?? 0;
      const above = (source[upper + left] ?? 0) * (256 - across) + (source[upper + right] ?? 0) * across;
      const below = (source[lower + left] ?? 0) * (256 - across) + (source[lower + right] ?? 0) * across;
      target[at++] = (above * (256 - down) + below * down + 32_768) >> 16;
    }
  }
};

/**
 * Past half size the four samples weigh the same, and one 32-bit read holds both of a row. `source` must go on
 * for three bytes after its last row.
 */
const averagePlane: ShrinkPlane = (source, stride, columns, rows, target) => {
  const words = new DataView(source.buffer, source.byteOffset, source.length);
  const { first } = columns;
  const shift = 8 * Math.min(3, Math.round(columns.step / 2));
  let at = 0;
  for (let y = 0; y < rows.first.length; y++) {
    const upper = (rows.first[y] ?? 0) * stride;
    const lower = (rows.second[y] ?? 0) * stride;
    for (let x = 0; x < first.length; x++) {
      const left = first[x] ?? 0;
      const above = words.getInt32(upper + left, true);
      const below = words.getInt32(lower + left, true);
      target[at++] =
        ((above & 255) + ((above >> shift) & 255) + (below & 255) + ((below >> shift) & 255) + 2) >> 2;
    }
  }
};

function halved({ width, height }: Size): Size {
  return { width: (width + 1) >> 1, height: (height + 1) >> 1 };
}

/** Keeps its buffers from frame to frame, so it takes one frame at a time. */
export class Shrinker {
  #whole = new Uint8Array();
  #small = new Uint8Array();

  /** `frame` is I420, and its `part` no smaller than `size`. */
  async shrink(frame: VideoFrame, size: Size, part: Rectangle): Promise<VideoFrame> {
    const { colorSpace } = frame;
    const length = frame.allocationSize() + 3;
    if (this.#whole.length !== length) this.#whole = new Uint8Array(length);
    if (this.#small.length < this.#whole.length) this.#small = new Uint8Array(this.#whole.length);
    let at = 0;
    for (const [plane, { offset, stride }] of (await frame.copyTo(this.#whole)).entries()) {
      const [share, to] = plane === 0 ? [1, size] : [0.5, halved(size)];
      const columns = tapsOf(part.left * share, part.width * share, to.width);
      const rows = tapsOf(part.top * share, part.height * share, to.height);
      const shrink = columns.step > 2 ? averagePlane : interpolatePlane;
      shrink(this.#whole.subarray(offset), stride, columns, rows, this.#small.subarray(at));
      at += to.width * to.height;
    }
    return new VideoFrame(this.#small.subarray(0, at), {
      format: 'I420',
      codedWidth: size.width,
      codedHeight: size.height,
      timestamp: 0,
      colorSpace: colorSpace.toJSON(),
    });
  }
}
