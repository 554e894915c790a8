import sharp from 'sharp';
import type { Responder } from './model-endpoint';

export interface Sight {
  /** The red shape's box, both ends included, in the picture as this model sees it. */
  box: [number, number, number, number];
  width: number;
  height: number;
  index: number;
}

/** A model that finds the red shape by its pixels, after resizing the picture as a provider might. */
export function sightedModel(
  answer: (sight: Sight) => unknown,
  resize: (width: number, height: number) => [number, number] = (width, height) => [width, height],
): Responder {
  return async ({ images }, index) => {
    const sent = await sharp(images.at(-1)).metadata();
    const [width, height] = resize(sent.width, sent.height).map(Math.round) as [number, number];
    const pixels = await sharp(images.at(-1))
      .resize(width, height, { fit: 'fill' })
      .removeAlpha()
      .raw()
      .toBuffer();
    const box: Sight['box'] = [width, height, 0, 0];
    for (let at = 0; at < pixels.length; at += 3) {
      if (pixels[at]! < 180 || pixels[at + 1]! > 120) continue;
      const [x, y] = [(at / 3) % width, Math.floor(at / 3 / width)];
      box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
    }
    const reply = answer({ box, width, height, index });
    return typeof reply === 'string' ? reply : JSON.stringify(reply);
  };
}

export const inPixels = ({ box }: Sight) => ({ bbox: box });

export const normalised =
  (range: number) =>
  ({ box, width, height }: Sight) =>
    box.map((value, index) =>
      Number(((value / (index % 2 ? height : width)) * range).toFixed(range > 1 ? 0 : 4)),
    );

export const withinLongSide =
  (side: number) =>
  (width: number, height: number): [number, number] => {
    const scale = Math.min(1, side / Math.max(width, height));
    return [width * scale, height * scale];
  };
