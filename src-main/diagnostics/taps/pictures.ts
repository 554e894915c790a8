import { loadSharp } from '@main/device/images';
import { logged } from '@main/support/debug-log';
import type { Picture } from '@shared/observation';

/** Null when the bytes are no PNG or JPEG. */
export async function storedPicture(bytes: Uint8Array, capturedAt: number): Promise<Picture | null> {
  const sharp = await loadSharp();
  const found = await sharp(bytes).metadata().catch(logged('read a record’s picture', null));
  if (found?.format !== 'png' && found?.format !== 'jpeg') return null;
  const size = { width: found.width, height: found.height };
  // Copied, since a small Buffer is a view of a pool that would be sent to the window whole.
  return {
    bytes: new Uint8Array(bytes),
    mime: `image/${found.format}`,
    size,
    source: 'file',
    capturedAt,
    blank: null,
  };
}

/** Whether two pictures show the same screen, a clock, a caret or a ripple apart. */
export async function looksAlike(a: Uint8Array, b: Uint8Array): Promise<boolean> {
  const sharp = await loadSharp();
  const [first, second] = await Promise.all(
    [a, b].map((bytes) => sharp(bytes).resize(96, 192, { fit: 'fill' }).greyscale().raw().toBuffer()),
  );
  if (!first || !second) return false;
  return (
    first.filter((value, index) => Math.abs(value - (second[index] ?? 0)) > 32).length < first.length / 400
  );
}
