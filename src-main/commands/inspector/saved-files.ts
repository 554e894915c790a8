import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { loadSharp } from '@main/device/images';
import { monotonicNow } from '@shared/clock';
import type { OpenedSnapshot } from '@shared/commands/inspector';
import { TapscopeError } from '@shared/errors';
import { plainGeometry } from '@shared/geometry/display';
import { formatSize, scaleSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import type { Picture } from '@shared/observation';
import type { UiTree } from '@shared/tree/model';
import { isShown } from '@shared/tree/nodes';
import type { CommandContext } from '../command';
import { readSaved, readWhole } from './saved-trees';

const PICTURE_NAME = /\.(png|jpe?g|webp)$/i;

/** One snapshot, or a picture and a tree, either of which may be missing. */
export async function openFiles(given: string[], context: CommandContext): Promise<OpenedSnapshot> {
  const paths = given.map((path) => context.path(path));
  const [picturePath, ...otherPictures] = paths.filter((path) => PICTURE_NAME.test(path));
  const [treePath, ...otherTrees] = paths.filter((path) => !PICTURE_NAME.test(path));
  if (otherPictures.length > 0 || otherTrees.length > 0) {
    throw new TapscopeError('usage', `These ${paths.length} files are not one screen.`, {
      cure: 'Open one snapshot, or one picture with one tree.',
    });
  }
  const saved = treePath === undefined ? null : await readSaved(treePath, context.signal);
  if (saved && 'snapshot' in saved) {
    const warnings = picturePath
      ? [`${basename(picturePath)} was left out: a snapshot has its own picture.`]
      : [];
    return { observation: saved.snapshot, warnings, likelyScreen: null };
  }
  const tree = saved && saved.tree;
  const picture = picturePath === undefined ? null : await readPicture(picturePath);
  const extent = tree && extentOf(tree);
  const screen = picture?.size ?? extent;
  if (!screen) {
    throw new TapscopeError(
      'unreadable-file',
      `${basename(treePath ?? '')} shows nothing. ${tree?.reason ?? 'No node has an area.'}`,
    );
  }
  const { mtimeMs: at } = await stat(treePath ?? picturePath ?? '');
  const observation = {
    id: randomUUID(),
    serial: '',
    at,
    geometry: plainGeometry(screen),
    picture,
    tree: tree && { ...tree, capturedAt: at },
    foreground: null,
  };
  return { observation, ...checkFit(picture?.size ?? null, extent) };
}

async function readPicture(path: string): Promise<Picture> {
  const file = await readWhole(path);
  const sharp = await loadSharp();
  try {
    // Written again as PNG, which applies a JPEG's orientation and proves that the whole file decodes.
    const { data, info } = await sharp(file)
      .autoOrient()
      .png({ compressionLevel: 3 })
      .toBuffer({ resolveWithObject: true });
    const size = { width: info.width, height: info.height };
    // The WebAssembly build answers in shared memory, which cannot be sent to the window.
    return {
      bytes: new Uint8Array(data),
      mime: 'image/png',
      size,
      source: 'file',
      capturedAt: monotonicNow(),
      blank: null,
    };
  } catch (cause) {
    throw new TapscopeError('bad-picture', `${basename(path)} is not a whole picture.`, {
      cure: 'A redirect in PowerShell damages binary output: save it on the phone with screencap, then adb pull it.',
      cause,
    });
  }
}

/** How far the windows reach. That is at most the screen, and often less. */
function extentOf({ nodes }: UiTree): Size | null {
  const roots = nodes.filter((node) => node.parent === null && isShown(node));
  const reach = (side: 2 | 3): number => roots.reduce((most, node) => Math.max(most, node.bounds[side]), 0);
  return reach(2) > 0 && reach(3) > 0 ? { width: reach(2), height: reach(3) } : null;
}

function checkFit(picture: Size | null, extent: Size | null): Omit<OpenedSnapshot, 'observation'> {
  const unknown =
    'There is no picture, so the screen size is unknown and unit coordinates are not to be trusted.';
  if (!picture) return { warnings: [unknown], likelyScreen: null };
  if (!extent || (extent.width <= picture.width && extent.height <= picture.height))
    return { warnings: [], likelyScreen: null };
  const scaled = scaleSize(picture, extent.width / picture.width);
  const fits = scaled.height >= extent.height - 2 && scaled.height < extent.height * 1.2;
  const cause = fits
    ? 'The picture looks like a scaled copy.'
    : 'They may be of different screens or rotations.';
  return {
    warnings: [`The tree reaches ${formatSize(extent)}, beyond the ${formatSize(picture)} picture. ${cause}`],
    likelyScreen: fits ? { width: extent.width, height: Math.max(scaled.height, extent.height) } : null,
  };
}
