import { takeScreenshot } from '@shared/commands/desktop';
import type { Point, Size } from '@shared/geometry/spaces';
import { inputToVideo, videoContent } from '@shared/geometry/view';
import type { Picture } from '@shared/observation';
import { call } from '../bridge';
import { livePlayer } from './live';
import { bitmapOf } from './player/painter';
import { pixelsAround } from './player/stills';
import { useStage } from './store';

let decoded: { picture: Picture; bitmap: Promise<ImageBitmap> } | null = null;

/** The size of the picture that the stage shows, frozen or live. */
export function shownSize(): Size | null {
  const { frozen, videoSize } = useStage.getState();
  return frozen ? (frozen.observation.picture?.size ?? null) : videoSize;
}

/** The pixels of the shown picture around an input point: a square with sides of 2 × radius + 1. */
export async function samplePixels(at: Point<'input'>, radius: number): Promise<ImageData | null> {
  const { frozen, geometry } = useStage.getState();
  const size = shownSize();
  if (!geometry || !size) return null;
  const centre = inputToVideo(at, geometry.input, videoContent(size, geometry));
  const picture = frozen?.observation.picture;
  if (!picture) return (await livePlayer()?.sample(centre, radius)) ?? null;
  if (decoded?.picture !== picture) decoded = { picture, bitmap: bitmapOf(picture.bytes) };
  return pixelsAround(await decoded.bitmap, centre.x, centre.y, radius);
}

/** Of the first pixel, as `#RRGGBB`. */
export function colourOf({ data }: ImageData): string {
  return `#${[...data.slice(0, 3)].map((value) => value.toString(16).padStart(2, '0')).join('')}`.toUpperCase();
}

export function isLossless({ mime, source }: Picture): boolean {
  return mime === 'image/png' && source !== 'video';
}

/** From a new screenshot of the live screen. */
export async function exactColourAt(at: Point<'input'>): Promise<string> {
  const screen = useStage.getState().liveGeometry?.input;
  const picture = await call(takeScreenshot, {});
  if (!screen || !isLossless(picture))
    throw new Error('The phone gave no screenshot, so the exact colour is unknown.');
  const { x, y } = inputToVideo(at, screen, picture.size);
  const bitmap = await bitmapOf(picture.bytes, { colorSpaceConversion: 'none' });
  const pixel = await pixelsAround(bitmap, x, y, 0);
  bitmap.close();
  return colourOf(pixel);
}
