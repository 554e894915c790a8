import { loadSharp } from '@main/device/images';
import { contains } from '@shared/geometry/bounds';
import { inputToVideo } from '@shared/geometry/view';
import { point, type Bounds, type Point } from '@shared/geometry/spaces';
import type { Observation, Picture } from '@shared/observation';
import type { UiTree } from '@shared/tree/model';
import { hasUsableLabels } from '@shared/tree/nodes';

const thumbnail = { width: 192, height: 192 };
/** Above the noise of video compression. */
const greyTolerance = 24;
/** The status bar's clock is not a change of screen. */
const statusBarRows = 10;
/** More than a blinking cursor covers. */
const minChangedCells = 24;
const nearCells = 8;

export function isTelling(tree: UiTree | null): tree is UiTree {
  return tree?.status === 'ok' && hasUsableLabels(tree);
}

function fingerprint({ nodes }: UiTree): string {
  return JSON.stringify(
    nodes
      .filter((node) => node.package !== 'com.android.systemui' || node.package === nodes.at(-1)?.package)
      .map((node) => [
        node.class,
        node.text,
        node.desc,
        node.bounds,
        node.checked,
        node.selected,
        node.focused,
        node.enabled,
      ]),
  );
}

/** Null when either tree says too little. */
export function treesDiffer(before: UiTree | null, after: UiTree | null): boolean | null {
  return isTelling(before) && isTelling(after) ? fingerprint(before) !== fingerprint(after) : null;
}

/** A run compares each of its pictures with many others. */
const thumbnails = new WeakMap<Uint8Array, Buffer>();

async function thumbnailOf({ bytes }: Picture): Promise<Buffer> {
  const sharp = await loadSharp();
  const greys =
    thumbnails.get(bytes) ??
    (await sharp(bytes, { ignoreIcc: true })
      .resize({ ...thumbnail, fit: 'fill' })
      .removeAlpha()
      .greyscale()
      .raw()
      .toBuffer());
  thumbnails.set(bytes, greys);
  return greys;
}

async function changedCells(
  before: Picture | null,
  after: Picture | null,
  within: Bounds,
): Promise<number | null> {
  if (!before || !after || before.blank || after.blank) return null;
  if (before.bytes === after.bytes) return 0;
  const [a, b] = await Promise.all([thumbnailOf(before), thumbnailOf(after)]);
  const cell = (at: number): Point<'input'> =>
    point('input', at % thumbnail.width, Math.floor(at / thumbnail.width));
  return a.filter((grey, at) => Math.abs(grey - (b[at] ?? 0)) > greyTolerance && contains(within, cell(at)))
    .length;
}

/** Compares screens at rest, so a button's ripple is no change. Null when neither trees nor pictures tell. */
export async function screensDiffer(before: Observation, after: Observation): Promise<boolean | null> {
  const byTree = treesDiffer(before.tree, after.tree);
  if (byTree || before.geometry.epoch !== after.geometry.epoch) return true;
  const cells = await changedCells(before.picture, after.picture, [
    0,
    statusBarRows,
    thumbnail.width,
    thumbnail.height,
  ]);
  return cells === null ? byTree : cells >= minChangedCells;
}

/** Whether the picture around a point has changed, for a target that the tree does not show. */
export async function differsNear(
  at: Point<'input'>,
  before: Observation,
  after: Observation,
): Promise<boolean | null> {
  const { x, y } = inputToVideo(at, before.geometry.input, thumbnail);
  const cells = await changedCells(before.picture, after.picture, [
    x - nearCells,
    y - nearCells,
    x + nearCells,
    y + nearCells,
  ]);
  return cells === null ? null : cells >= minChangedCells;
}
