import sharp from 'sharp';

/** Whatever shows a secret has this colour behind it, so one such pixel in a picture is a leak. */
export const MARK = '#ff00ff';

export function markedIn(rgb: Uint8Array) {
  let count = 0;
  for (let at = 0; at < rgb.length; at += 3)
    if (rgb[at]! > 200 && rgb[at + 1]! < 70 && rgb[at + 2]! > 200) count++;
  return count;
}

export const markedPixels = async (picture: Uint8Array) =>
  markedIn(await sharp(picture).removeAlpha().raw().toBuffer());
