import { isDeepStrictEqual } from 'node:util';
import { loadSharp } from '@main/device/images';
import { boundsToView } from '@shared/geometry/view';
import { clamp, wholeScreen } from '@shared/geometry/bounds';
import { planModelImage } from '@shared/geometry/model-image';
import { sameSize } from '@shared/geometry/sizes';
import type { Bounds, ModelImage, Size } from '@shared/geometry/spaces';
import type { Picture } from '@shared/observation';
import type { ModelConfig } from './config';

export interface ModelPicture {
  bytes: Uint8Array;
  mime: 'image/jpeg';
  image: ModelImage;
}

const deepEnlargement = 2;
/** Past this, the window's quick shrinking would drop strokes of text. */
const maxRetakeShrink = 3.2;

/** The size to send: shrunk as set, and left alone by the provider. A region is enlarged twice instead. */
export function planPicture(
  { family, shrink, maxLongSide }: Pick<ModelConfig, 'family' | 'shrink' | 'maxLongSide'>,
  screen: Size,
  region?: Bounds,
): ModelImage {
  return planModelImage(screen, {
    region,
    shrink: region ? 1 / deepEnlargement : shrink,
    padTo: family.padTo,
    snapTo: family.snapTo,
    leftAloneBy: family.resizing,
    maxLongSide,
  });
}

function isPlainShrink(from: Size, { region, screen, content, size }: ModelImage): boolean {
  const whole = isDeepStrictEqual(region, wholeScreen(screen));
  return whole && sameSize(content, size) && size.width * maxRetakeShrink >= from.width;
}

/** `picture` shows the whole display, at any size. */
export async function renderPicture(
  picture: Pick<Picture, 'bytes' | 'size' | 'retake'>,
  image: ModelImage,
): Promise<ModelPicture> {
  const { content, size } = image;
  const retaken = isPlainShrink(picture.size, image) && (await picture.retake?.(size));
  if (retaken) return { bytes: retaken, mime: 'image/jpeg', image };
  const sharp = await loadSharp();
  const area = boundsToView(image.region, image.screen, picture.size);
  const left = clamp(Math.round(area.left), 0, picture.size.width - 1);
  const top = clamp(Math.round(area.top), 0, picture.size.height - 1);
  const width = clamp(Math.round(area.width), 1, picture.size.width - left);
  const height = clamp(Math.round(area.height), 1, picture.size.height - top);
  // The window labels its pictures sRGB, and converting from that would double the time.
  const bytes = await sharp(picture.bytes, { ignoreIcc: true })
    .extract({ left, top, width, height })
    .resize({ ...content, fit: 'fill' })
    .extend({ right: size.width - content.width, bottom: size.height - content.height, background: 'white' })
    .jpeg({ quality: 90 })
    .toBuffer();
  return { bytes, mime: 'image/jpeg', image };
}
