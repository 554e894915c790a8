/** A picture from the video can be had again at another size, far sooner than its bytes can be resized. */
import type { Size } from '@shared/geometry/spaces';

/** Null once the screen has changed since the picture, or the video has gone. */
export type Retake = (size: Size) => Promise<Uint8Array | null>;

/** By the picture's bytes. What it gives is a JPEG. */
export const retakes = new WeakMap<Uint8Array, Retake>();
