import { boundsSize, clamp } from '../geometry/bounds';
import type { Bounds, Size } from '../geometry/spaces';

/** A picture in input pixels, three bytes a pixel. */
export interface ScreenPixels extends Size {
  data: Uint8Array;
  /** False after JPEG, video or scaling, which bend thin strokes' colours. */
  exact: boolean;
}

/** 0xRRGGBB */
export type Colour = number;

/** The letters or the icon in an area. */
export interface Ink {
  background: Colour;
  foreground: Colour;
  /** Of the tallest line, in pixels. */
  height: number;
  /** It runs off the top or bottom, as when something that the tree does not list lies over the area. */
  isCut: boolean;
  /** No one colour is the background, as on a photograph. */
  isBusy: boolean;
  /** Nothing but the two colours and their blends is there, so their ratio is the contrast that a person sees. */
  isPlain: boolean;
}

/** How far a channel may be from the background's and still be background: dithering and slight gradients. */
const SAME = 10;
/** How far a blend may lie from the line between its two colours. */
const BLEND = { exact: 16, lossy: 40 };
const PLAIN_BACKGROUND_SHARE = 0.45;
const PLAIN_BLEND_SHARE = 0.85;
/** Strokes thinner than a pixel never reach the text's colour, so it is taken from the strongest tenth. */
const STRONG_STROKES = 0.9;
const FEWEST_STROKES = 8;

const LINEAR = Array.from({ length: 256 }, (_, value) =>
  value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
);

function channels(colour: Colour): [number, number, number] {
  return [colour >> 16, (colour >> 8) & 255, colour & 255];
}

function luminance(colour: Colour): number {
  const [red = 0, green = 0, blue = 0] = channels(colour).map((value) => LINEAR[value]);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** https://www.w3.org/TR/WCAG22/#dfn-contrast-ratio */
export function contrastRatio(a: Colour, b: Colour): number {
  const [one, other] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(one, other) / Math.min(one, other);
}

export function formatColour(colour: Colour): string {
  return `#${colour.toString(16).padStart(6, '0').toUpperCase()}`;
}

function difference(a: Colour, b: Colour): number {
  return Math.max(
    Math.abs((a >> 16) - (b >> 16)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs((a & 255) - (b & 255)),
  );
}

function distanceFromBlend(colour: Colour, from: Colour, to: Colour): number {
  const [start, end, point] = [channels(from), channels(to), channels(colour)];
  const line = start.map((value, at) => (end[at] ?? 0) - value);
  const offset = start.map((value, at) => (point[at] ?? 0) - value);
  const dot = (a: number[]): number => a.reduce((sum, value, at) => sum + value * (line[at] ?? 0), 0);
  const share = clamp(dot(offset) / dot(line), 0, 1);
  return Math.hypot(...offset.map((value, at) => value - share * (line[at] ?? 0)));
}

function rowsOf({ data, width }: ScreenPixels, bounds: Bounds): Uint32Array[] {
  const size = boundsSize(bounds);
  return Array.from({ length: size.height }, (_, y) => {
    const row = new Uint32Array(size.width);
    for (let x = 0, at = ((bounds[1] + y) * width + bounds[0]) * 3; x < size.width; x++, at += 3)
      row[x] = ((data[at] ?? 0) << 16) | ((data[at + 1] ?? 0) << 8) | (data[at + 2] ?? 0);
    return row;
  });
}

function commonest(rows: Uint32Array[]): Colour {
  const counts = new Map<Colour, number>();
  for (const row of rows) {
    for (let start = 0, x = 1; x <= row.length; x++) {
      const colour = row[start] ?? 0;
      if (row[x] === colour) continue;
      counts.set(colour, (counts.get(colour) ?? 0) + x - start);
      start = x;
    }
  }
  return [...counts].reduce((most, each) => (each[1] > most[1] ? each : most), [0, 0])[0];
}

/**
 * A stroke is a short run of pixels with background on both sides. That leaves out a button's margin, an
 * underline and a divider. Null when the area, which must lie inside the picture, holds no strokes.
 */
export function inkIn(pixels: ScreenPixels, bounds: Bounds): Ink | null {
  const rows = rowsOf(pixels, bounds);
  const background = commonest(rows);
  const peaks: Colour[] = [];
  const inked = new Map<Colour, number>();
  let [backgroundCount, height, line, isCut] = [0, 0, 0, false];
  for (const row of rows) {
    const before = peaks.length;
    for (let x = 0, start = -1; x < row.length; x++) {
      if (difference(row[x] ?? 0, background) > SAME) continue;
      backgroundCount++;
      if (start >= 0 && x > start && x - start <= rows.length) {
        const stroke = row.subarray(start, x);
        for (const colour of stroke) inked.set(colour, (inked.get(colour) ?? 0) + 1);
        peaks.push(stroke.reduce((a, b) => (difference(b, background) > difference(a, background) ? b : a)));
      }
      start = x + 1;
    }
    line = peaks.length > before ? line + 1 : 0;
    height = Math.max(height, line);
    isCut ||= line > 0 && (row === rows[0] || row === rows.at(-1));
  }
  const backgroundShare = backgroundCount / (rows.length * (rows[0]?.length ?? 0));
  const isBusy = backgroundShare < PLAIN_BACKGROUND_SHARE;
  if (peaks.length < FEWEST_STROKES)
    return isBusy ? { background, foreground: background, height, isCut, isBusy, isPlain: false } : null;

  const strengths = new Map([...new Set(peaks)].map((colour) => [colour, contrastRatio(colour, background)]));
  peaks.sort((a, b) => (strengths.get(a) ?? 0) - (strengths.get(b) ?? 0));
  const foreground = peaks[Math.floor(peaks.length * STRONG_STROKES)] ?? background;
  let [blends, all] = [0, 0];
  for (const [colour, count] of isBusy ? [] : inked) {
    all += count;
    if (distanceFromBlend(colour, background, foreground) <= (pixels.exact ? BLEND.exact : BLEND.lossy))
      blends += count;
  }
  return {
    background,
    foreground,
    height,
    isCut,
    isBusy,
    isPlain: !isBusy && blends >= all * PLAIN_BLEND_SHARE,
  };
}
