import { z } from 'zod';
import { sizeSchema } from './geometry/schema';
import type { Bounds, DisplayGeometry, Size } from './geometry/spaces';
import type { UiTree } from './tree/model';

/** `secret`: Tapscope made it black, since a secret was typed on that screen and no tree tells where it shows. */
const cause = z.enum(['secure-window', 'screen-off', 'wrong-display', 'stalled-stream', 'secret', 'unknown']);
export type BlankCause = z.output<typeof cause>;

export const pictureSchema = z.object({
  mime: z.enum(['image/png', 'image/jpeg']),
  /** Read from the picture itself. It always shows the whole display. */
  size: sizeSchema,
  /** `withheld` is a black stand-in for a picture that the phone refused; `blank` then says why. */
  source: z.enum(['video', 'screencap', 'screencap-file', 'yadb', 'file', 'withheld']),
  capturedAt: z.number(),
  blank: z.object({ cause }).nullable(),
});

export interface Picture extends z.output<typeof pictureSchema> {
  bytes: Uint8Array;
  /** The same frame as a JPEG of another size, far sooner than resizing. Null once the screen has changed. */
  retake?(size: Size): Promise<Uint8Array | null>;
}

export const foregroundSchema = z.object({ package: z.string(), activity: z.string().nullable() });
export type ForegroundApp = z.output<typeof foregroundSchema>;

/** What one display showed at one moment. A part that was not asked for is null. */
export interface Observation {
  id: string;
  serial: string;
  at: number;
  geometry: DisplayGeometry;
  picture: Picture | null;
  tree: UiTree | null;
  /** The tree is from before the last touch. The picture shows that it still holds, except in this area. */
  outdated?: Bounds;
  foreground: ForegroundApp | null;
}
