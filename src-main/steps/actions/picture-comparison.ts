import { loadSharp } from '@main/device/images';
import { boundsSize, intersect, wholeScreen } from '@shared/geometry/bounds';
import type { Bounds, Size } from '@shared/geometry/spaces';

export interface Comparison {
  /** The percentage of the compared pixels that are alike. Null when the sizes differ, or all is ignored. */
  similarity: number | null;
  sizes: { stored: Size; found: Size };
  /** A PNG with the differing pixels in red. */
  difference: Uint8Array | null;
}

/** A PNG of this part of a screenshot, which is first brought to the size of the input space. */
export async function cropPicture(bytes: Uint8Array, screen: Size, area: Bounds): Promise<Uint8Array> {
  const sharp = await loadSharp();
  const part = { left: area[0], top: area[1], ...boundsSize(area) };
  return new Uint8Array(
    await sharp(bytes).resize(screen.width, screen.height, { fit: 'fill' }).extract(part).png().toBuffer(),
  );
}

async function pixelsOf(bytes: Uint8Array): Promise<{ pixels: Uint8Array; size: Size }> {
  const sharp = await loadSharp();
  const { data, info } = await sharp(bytes)
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { pixels: new Uint8Array(data), size: { width: info.width, height: info.height } };
}

/** `ignored` is in the pictures' own pixels, and counts neither for nor against them. */
export async function compareWithStored(
  stored: Uint8Array,
  found: Uint8Array,
  ignored: Bounds[],
): Promise<Comparison> {
  const [{ default: pixelmatch }, sharp, a, b] = await Promise.all([
    import('pixelmatch'),
    loadSharp(),
    pixelsOf(stored),
    pixelsOf(found),
  ]);
  const { width, height } = a.size;
  const sizes = { stored: a.size, found: b.size };
  if (width !== b.size.width || height !== b.size.height)
    return { similarity: null, sizes, difference: null };
  const skipped = new Uint8Array(width * height);
  for (const region of ignored) {
    const [left, top, right, bottom] = intersect(region, wholeScreen(a.size)) ?? [0, 0, 0, 0];
    for (let row = top * width; row < bottom * width; row += width) {
      skipped.fill(1, row + left, row + right);
      for (const { pixels } of [a, b]) pixels.fill(255, (row + left) * 4, (row + right) * 4);
    }
  }
  const compared = skipped.length - skipped.reduce((sum, each) => sum + each, 0);
  if (compared === 0) return { similarity: null, sizes, difference: null };
  const marked = new Uint8Array(a.pixels.length);
  const differing = pixelmatch(a.pixels, b.pixels, marked, width, height, { threshold: 0.1 });
  const difference =
    differing === 0
      ? null
      : await sharp(marked, { raw: { width, height, channels: 4 } })
          .png()
          .toBuffer();
  return {
    similarity: 100 * (1 - differing / compared),
    sizes,
    difference: difference && new Uint8Array(difference),
  };
}
