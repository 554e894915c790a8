export type Space =
  'view' | 'video' | 'css' | 'model-image' | 'model-answer' | 'input' | 'dp' | 'unit' | 'panel';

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

export interface SystemArea {
  kind: 'status-bar' | 'navigation-bar' | 'cutout' | 'gesture' | 'keyboard';
  bounds: Bounds;
  /** A bar that lets taps through to the app, as that of gesture navigation does. */
  passesTaps?: true;
}

export interface DisplayGeometry {
  displayId: number;
  /** Logical pixels: current rotation, override size, system bars included. */
  input: Size;
  /** Physical pixels in the natural orientation. */
  panel: Size;
  /** What `wm size` set, in the natural orientation. */
  override: Size | null;
  rotation: Rotation;
  /** Null when unknown, as for a dropped picture. */
  density: number | null;
  /** Null when the device did not report them. */
  systemAreas: SystemArea[] | null;
  /** From Android 14, a video of another shape shows the display between bars, and is not stretched. */
  letterboxed?: true;
  /** Grows at each change of size or rotation. A point or tree from an older epoch is void. */
  epoch: number;
}

/** One step of a conversion, as the readout, the Coordinates pane and the log show it. */
export interface TraceStage {
  space: Space;
  label: string;
  /** Two numbers for a point, four for a box. */
  value: number[];
  size: Size | null;
  factor: { x: number; y: number } | null;
  formula: string;
}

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
