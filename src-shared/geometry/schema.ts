/** A display's geometry as it is stored and sent. Its types in `spaces.ts` come from these. */
import { z } from 'zod';

export const sizeSchema = z.object({ width: z.int().min(1), height: z.int().min(1) });
export const boundsSchema = z.tuple([z.int(), z.int(), z.int(), z.int()]).readonly();

const systemAreaSchema = z.object({
  kind: z.enum(['status-bar', 'navigation-bar', 'cutout', 'gesture', 'keyboard']),
  bounds: boundsSchema,
  /** A bar that lets taps through to the app, as that of gesture navigation does. */
  passesTaps: z.literal(true).optional(),
});

export const geometrySchema = z.object({
  displayId: z.int(),
  /** Logical pixels: current rotation, override size, system bars included. */
  input: sizeSchema,
  /** Physical pixels in the natural orientation. */
  panel: sizeSchema,
  /** What `wm size` set, in the natural orientation. */
  override: sizeSchema.nullable(),
  rotation: z.literal([0, 1, 2, 3]),
  /** Null when unknown, as for a dropped picture. */
  density: z.number().positive().nullable(),
  /** Null when the device did not report them. */
  systemAreas: z.array(systemAreaSchema).nullable(),
  /** From Android 14, a video of another shape shows the display between bars, and is not stretched. */
  letterboxed: z.literal(true).optional(),
  /** Grows at each change of size or rotation. A point or tree from an older epoch is void. */
  epoch: z.int(),
});
