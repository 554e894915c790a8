import type { z } from 'zod';
import type { geometrySchema, traceStageSchema } from './schema';

export type Space = TraceStage['space'];

/** A point names its space, so that mixing two spaces does not compile. */
export interface Point<S extends Space> {
  readonly space: S;
  readonly x: number;
  readonly y: number;
}

export function point<S extends Space>(space: S, x: number, y: number): Point<S> {
  return { space, x, y };
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Left, top, right, bottom in input pixels. Right and bottom are excluded. */
export type Bounds = readonly [left: number, top: number, right: number, bottom: number];

/** Quarter turns from the natural orientation, as Android counts them. */
export type Rotation = 0 | 1 | 2 | 3;

export type DisplayGeometry = z.output<typeof geometrySchema>;
export type SystemArea = NonNullable<DisplayGeometry['systemAreas']>[number];

/** One step of a conversion, as the readout, the Coordinates pane and the log show it. */
export type TraceStage = z.output<typeof traceStageSchema>;

/** How the picture that a model is sent was made from the screen. */
export interface ModelImage {
  screen: Size;
  /** The part of the screen that it shows. */
  region: Bounds;
  /** That part's size in the picture, at the top left. */
  content: Size;
  /** With the padding. */
  size: Size;
}

export interface Conversion {
  input: Point<'input'>;
  stages: TraceStage[];
  /** Present when the point came from a model's answer. */
  image?: ModelImage;
}
