import type { Size } from './spaces';

/** A place for something drawn, in the units of whatever holds it. */
export interface Rectangle extends Size {
  readonly left: number;
  readonly top: number;
}

export function ratio(from: Size, to: Size): { x: number; y: number } {
  return { x: to.width / from.width, y: to.height / from.height };
}

/** The largest rectangle of the shape of `size` that fits in `box`, centred. Not rounded. */
export function fitInside(size: Size, box: Size): Rectangle {
  const scale = Math.min(box.width / size.width, box.height / size.height);
  const width = size.width * scale;
  const height = size.height * scale;
  return { left: (box.width - width) / 2, top: (box.height - height) / 2, width, height };
}

/** In whole pixels, and never empty. */
export function scaleSize({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** Shrinks a size until its long side is at most `longSide`. It never enlarges. */
export function capLongSide(size: Size, longSide: number): Size {
  return scaleSize(size, Math.min(1, longSide / Math.max(size.width, size.height)));
}

/** Rounds each side to a multiple of `step`, and never to nothing. */
export function toMultiple({ width, height }: Size, step: number, round: (value: number) => number): Size {
  return { width: Math.max(1, round(width / step)) * step, height: Math.max(1, round(height / step)) * step };
}

/** The size after that many quarter turns. */
export function turnSize(size: Size, quarterTurns: number): Size {
  return quarterTurns % 2 === 0 ? size : { width: size.height, height: size.width };
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

export function formatSize({ width, height }: Size): string {
  return `${width}×${height}`;
}

/** At most `digits` decimals, without trailing zeros. */
export function formatNumber(value: number, digits = 2): string {
  return String(Number(value.toFixed(digits)));
}
