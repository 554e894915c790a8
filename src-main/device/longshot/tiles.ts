import type { Image } from '@shared/commands/longshot';
import type { Picture } from '@shared/observation';
import { loadSharp } from '../images';
import type { Pixels } from './overlap';

export async function decodePixels({ bytes }: Pick<Picture, 'bytes'>): Promise<Pixels> {
  const sharp = await loadSharp();
  const { data, info } = await sharp(bytes)
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

export async function encodeTiles({ data, width, height }: Pixels, tileHeight = height): Promise<Image[]> {
  const sharp = await loadSharp();
  const tiles: Image[] = [];
  for (let top = 0; top < height; top += tileHeight) {
    const size = { width, height: Math.min(tileHeight, height - top) };
    const rows = data.subarray(top * width * 3, (top + size.height) * width * 3);
    const bytes = await sharp(rows, { raw: { ...size, channels: 3 }, limitInputPixels: false })
      .png()
      .toBuffer();
    tiles.push({ bytes, mime: 'image/png', ...size });
  }
  return tiles;
}
