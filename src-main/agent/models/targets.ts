/** Generated pictures whose right answer is known. They hold no text, so they need no fonts. */
import { loadSharp } from '@main/device/images';
import { nearestPixel } from '@shared/geometry/bounds';
import type { Point, Size } from '@shared/geometry/spaces';

export interface TargetPicture {
  bytes: Uint8Array;
  size: Size;
}

async function draw(size: Size, background: string, shapes: string): Promise<TargetPicture> {
  const sharp = await loadSharp();
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${size.width}" height="${size.height}">
    <rect width="100%" height="100%" fill="${background}"/>${shapes}</svg>`;
  return { bytes: await sharp(Buffer.from(svg)).png({ compressionLevel: 1 }).toBuffer(), size };
}

/** Spread evenly over the screen and off its diagonal, so that scale and order both show. */
export function targetPlace(index: number, screen: Size): Point<'input'> {
  const spread = (start: number, step: number): number => 0.12 + 0.76 * ((start + index * step) % 1);
  return nearestPixel(spread(0.95, 0.618) * screen.width, spread(0.1, 0.732) * screen.height, screen);
}

/** A red disc, with a blue square half a screen away to show that the model chooses. */
export function drawTarget({ x, y }: Point<'input'>, screen: Size): Promise<TargetPicture> {
  const radius = Math.round(Math.min(screen.width, screen.height) / 16);
  const left = ((x + screen.width / 2) % screen.width) * 0.8;
  const top = ((y + screen.height / 2) % screen.height) * 0.8;
  return draw(
    screen,
    '#f4f4f4',
    `<rect x="${left}" y="${top}" width="${2 * radius}" height="${2 * radius}" fill="#1a5fe8"/>
     <circle cx="${x + 0.5}" cy="${y + 0.5}" r="${radius}" fill="#ee1111"/>`,
  );
}

export function drawColour(colour: string): Promise<TargetPicture> {
  return draw({ width: 224, height: 224 }, colour, '');
}
