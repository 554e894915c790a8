/** Geometry as it is stored and sent. Its types in `spaces.ts` and `css.ts` come from these. */
import { z } from 'zod';

export const sizeSchema = z.object({ width: z.int().min(1), height: z.int().min(1) });
export const pairSchema = z.tuple([z.number(), z.number()]);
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

export const traceStageSchema = z.object({
  space: z.enum(['view', 'video', 'css', 'model-image', 'model-answer', 'input', 'dp', 'unit', 'panel']),
  label: z.string(),
  /** Two numbers for a point, four for a box. */
  value: z.array(z.number()),
  size: z.object({ width: z.number(), height: z.number() }).nullable(),
  factor: z.object({ x: z.number(), y: z.number() }).nullable(),
  formula: z.string(),
});

export const pageGeometrySchema = z.object({
  /** The whole WebView, also where a list or the screen's edge cuts it off. */
  view: boundsSchema,
  /** Input pixels in one CSS pixel, at a zoom of 1. */
  pixelRatio: z.number(),
  /** From pinching, or below 1 for a page that is shrunk to fit, as one without a viewport tag is. */
  zoom: z.number(),
  /** The page's scroll offset, in CSS pixels. `getBoundingClientRect` has taken it off already. */
  scroll: pairSchema.readonly(),
  /** `visualViewport`'s offset: how far a zoomed page is panned beyond its scroll. */
  pan: pairSchema.readonly(),
});
