import type { Sharp } from 'sharp';
import { TapscopeError } from '@shared/errors';
import { fitInside, type Rectangle, sameSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import { pixelsOf } from '@shared/geometry/view';
import type { Picture } from '@shared/observation';
import { loadSharp } from '../images';

/** A decoded screenshot, three bytes a pixel. `png` is the phone's own file while it still shows the same. */
export interface Pixels extends Size {
  data: Uint8Array;
  png?: Uint8Array;
}

/** Channel values this close are one colour. Video compression alone differs by a few. */
export const FLAT_SPREAD = 6;
/** Video sizes are rounded to 8, which bends a small video's shape by this much. */
export const VIDEO_SHAPE_TOLERANCE = 0.03;
const BLACK = 12;
const MAX_PIXELS = 64_000_000;
const PNG_START = Buffer.from('89504e470d0a1a0a', 'hex');
/** How it begins after the terminal of Android 4's shell has turned each LF into CR LF. */
const PNG_START_CRLF = Buffer.from('89504e470d0d0a1a0d0a', 'hex');
const PNG_END = Buffer.from('49454e44ae426082', 'hex');

/** Cuts the picture out of a command's output, which may have warnings before and after it. */
export function extractPng(output: Uint8Array): Buffer {
  const bytes = Buffer.from(output.buffer, output.byteOffset, output.length);
  const start = bytes.indexOf(PNG_START);
  if (start < 0 && bytes.includes(PNG_START_CRLF))
    return extractPng(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
  const end = bytes.lastIndexOf(PNG_END);
  if (start >= 0 && end > start) return bytes.subarray(start, end + PNG_END.length);
  const text = bytes
    .toString('utf8', 0, 200)
    .replaceAll(/[^ -~]+/g, ' ')
    .trim();
  const instead = bytes.length === 0 ? 'zero bytes' : `no picture ("${text}")`;
  throw new TapscopeError('bad-picture', `it gave ${start >= 0 ? 'a picture that is cut short' : instead}`);
}

export function pngSize(png: Uint8Array): Size {
  const header = new DataView(png.buffer, png.byteOffset, png.length);
  return { width: header.getUint32(16), height: header.getUint32(20) };
}

export async function decode(png: Uint8Array): Promise<Pixels> {
  const sharp = await loadSharp();
  const { data, info } = await sharp(png, { limitInputPixels: MAX_PIXELS })
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, png };
}

export function black({ width, height }: Size): Pixels {
  return { data: new Uint8Array(width * height * 3), width, height };
}

/** Paints in place, rounding each region outwards. */
export function paintBlack({ data, width, height }: Pixels, regions: Rectangle[]): Pixels {
  for (const region of regions) {
    const [left, top, right, bottom] = pixelsOf(region, { width, height });
    for (let row = top; row < bottom; row++)
      data.fill(0, (row * width + left) * 3, (row * width + right) * 3);
  }
  return { data, width, height };
}

/** Every pixel counts, so that a dark screen with one dim line of text is not flat. */
export function isFlat(
  { data, width, height }: Pixels,
  region: Rectangle = { left: 0, top: 0, width, height },
): boolean {
  const first = (region.top * width + region.left) * 3;
  for (let row = 0; row < region.height; row++) {
    const start = first + row * width * 3;
    for (let offset = 0; offset < region.width * 3; offset++) {
      if (Math.abs((data[start + offset] ?? 0) - (data[first + (offset % 3)] ?? 0)) > FLAT_SPREAD)
        return false;
    }
  }
  return true;
}

function isBlack(pixels: Pixels, region: Rectangle): boolean {
  const first = (region.top * pixels.width + region.left) * 3;
  return pixels.data.subarray(first, first + 3).every((value) => value <= BLACK) && isFlat(pixels, region);
}

/** Without a tenth on each side, where the system bars are. */
export function middleOf({ width, height }: Size): Rectangle {
  const [left, top] = [Math.floor(width * 0.1), Math.floor(height * 0.1)];
  return { left, top, width: width - 2 * left, height: height - 2 * top };
}

/** A secure window is black, but the system bars and the keyboard around it are not. */
export function isBlackWhereAppsDraw(pixels: Pixels): boolean {
  return isBlack(pixels, { ...middleOf(pixels), height: Math.ceil(pixels.height * 0.4) });
}

export function sameShape(a: Size, b: Size, tolerance = 0.01): boolean {
  return Math.abs((a.width * b.height) / (a.height * b.width) - 1) <= tolerance;
}

async function pipeline({ data, width, height }: Pixels): Promise<Sharp> {
  return (await loadSharp())(data, { raw: { width, height, channels: 3 } });
}

/** Under an override of another shape the panel shows the display between black bars, which are cut off. */
export async function fromPanel(panel: Pixels, input: Size): Promise<Pixels> {
  const fitted = fitInside(input, panel);
  const [left, top] = [Math.round(fitted.left), Math.round(fitted.top)];
  const lit = { left, top, width: panel.width - 2 * left, height: panel.height - 2 * top };
  const bar = {
    left: 0,
    top: 0,
    width: left > 1 ? left - 1 : panel.width,
    height: top > 1 ? top - 1 : panel.height,
  };
  const image = await pipeline(panel);
  const shown = isBlack(panel, bar) ? image.extract(lit) : image;
  const resized = shown.resize({ ...input, fit: 'fill' });
  return { ...input, data: await resized.raw().toBuffer() };
}

export async function encode(pixels: Pixels, size: Size, mime: Picture['mime']): Promise<Uint8Array> {
  if (pixels.png && mime === 'image/png' && sameSize(size, pixels)) return pixels.png;
  const image = (await pipeline(pixels)).resize({ width: size.width, height: size.height, fit: 'fill' });
  return (mime === 'image/png' ? image.png({ compressionLevel: 3 }) : image.jpeg({ quality: 85 })).toBuffer();
}
