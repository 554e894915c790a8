import type { CreateRaw } from 'sharp';
import type { Image } from '@shared/commands/longshot';
import type { Pixels } from '../capture/pixels';
import { loadSharp } from '../images';

/** A screen that is wider than `maxSide` is shrunk to it. */
export async function tilesOf(
  { data, width, height }: Pixels,
  { tileHeight = height, maxSide = Infinity }: { tileHeight?: number; maxSide?: number },
): Promise<Image[]> {
  const rows = Math.min(tileHeight, maxSide);
  const tiles: Image[] = [];
  for (let top = 0; top < height; top += rows) {
    const raw = { width, height: Math.min(rows, height - top), channels: 3 } as const;
    tiles.push(await toPng(data.subarray(top * width * 3, (top + raw.height) * width * 3), maxSide, raw));
  }
  return tiles;
}

export async function toPng(input: Uint8Array, maxWidth: number, raw?: CreateRaw): Promise<Image> {
  const sharp = await loadSharp();
  const image = sharp(input, { raw, limitInputPixels: false });
  if (!raw || raw.width > maxWidth) image.resize({ width: maxWidth });
  const { data, info } = await image.png().toBuffer({ resolveWithObject: true });
  return { bytes: new Uint8Array(data), mime: 'image/png', width: info.width, height: info.height };
}
