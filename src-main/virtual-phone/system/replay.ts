import { readFileSync } from 'node:fs';
import { nativeImage } from 'electron';
import type { Size } from '../profiles';

/** A screen captured from a real phone. */
export interface Replay extends Size {
  /** A data URL. */
  picture: string;
  tree: Buffer;
}

function read(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot read ${path} (${code}). --replay takes a picture and then its tree.`);
  }
}

export function loadReplay(picturePath: string, treePath: string): Replay {
  const picture = read(picturePath);
  const image = nativeImage.createFromBuffer(picture);
  if (image.isEmpty()) {
    throw new Error(`${picturePath} is not a PNG or JPEG. --replay takes a picture and then its tree.`);
  }
  return { ...image.getSize(), picture: `data:;base64,${picture.toString('base64')}`, tree: read(treePath) };
}
