import type { Incident } from './events';
import type { Bounds, DisplayGeometry, Point } from './geometry/spaces';
import type { ForegroundApp } from './observation';
import { defineTopic } from './topics';
import type { UiTree } from './tree/model';
import type { VideoPacket } from './video';

/** Every time here is of `monotonicNow`. */
export const rewindMs = 120_000;
/** Android shows the last character of a password for this long. */
export const lastCharacterMs = 1500;

/** A tap, a swipe or a finger that did not go through Tapscope. */
export interface ForeignTouch {
  id: string;
  tool: string;
  /** When the finger went down. */
  at: number;
  durationMs: number;
  /** One for a tap, more for a swipe, none when the source does not tell. */
  points: Array<Point<'input'>>;
}

/** Puts a touch on the display's timeline, in place of an earlier one with the same id. */
export const foreignTouches = defineTopic<{ serial: string; displayId: number; touch: ForeignTouch }>(
  'foreign-touches',
);

/** Puts a tree on the timeline that was read through another tool's session. */
export const foreignTrees = defineTopic<{ serial: string; displayId: number; tree: UiTree }>('foreign-trees');

export interface StepMark {
  kind: 'step';
  id: string;
  /** When its input left, or the finger went down. */
  at: number;
  durationMs: number;
  /** Another tool's name, or null for what went through Tapscope. */
  tool: string | null;
  action: string;
  args: Record<string, unknown>;
  caption: string;
  /** Its caption names what it aimed at, which a bare touch's cannot. */
  named?: boolean;
  /** What a person touched, by the tree that was known at the touch. */
  touched?: string;
  points: Array<Point<'input'>>;
}

export type Mark =
  | StepMark
  | { kind: 'tree'; id: string; at: number; durationMs: number }
  | { kind: 'toast'; id: string; at: number; text: string }
  | { kind: 'incident'; id: string; at: number; incident: Incident };

export interface RewindMarks {
  serial: string;
  displayId: number;
  /** Oldest first. */
  marks: Mark[];
}

export const rewindMarks = defineTopic<RewindMarks>('rewind-marks');

/** A copy of a rewind buffer that does not move on. Its video and trees stay in main until it is released. */
export interface Clip extends RewindMarks {
  id: string;
  from: number;
  to: number;
  /** What a person typed, by the ids of their steps. It may be a password, so no mark holds it. */
  typed: Record<string, string>;
  /** When each frame arrived. The first ones may be from before `from`. */
  frameTimes: number[];
  /** How long after the screen showed it a frame may have arrived. */
  lagMs: number;
  /** When no video came, so that the frame before does not tell what the screen showed. */
  gaps: Span[];
  geometries: Array<{ at: number; geometry: DisplayGeometry }>;
  /** The app in front, as read after steps. Null from a step until that reading. */
  foregrounds: Array<{ at: number; app: ForegroundApp | null }>;
}

export interface Span {
  from: number;
  to: number;
}

export const isDuring = ({ from, to }: Span, at: number): boolean => at >= from && at < to;

/** A place that the tester has covered on the screen of that time. */
export interface Cover {
  bounds: Bounds;
  at: number;
}

/** What must be black in the frames of a time. With null `areas` that is not known, and they are left out. */
export interface Veil extends Span {
  areas: Bounds[] | null;
}

/** A keyframe and the frames that depend on it. */
export interface FrameGroup {
  config: Extract<VideoPacket, { type: 'config' }>;
  /** The place of its keyframe among a clip's `frameTimes`. */
  first: number;
  frames: Uint8Array[];
}

/** The frame that was on the screen at a time, or -1 when the clip does not know. */
export function frameIndexAt({ frameTimes, gaps }: Pick<Clip, 'frameTimes' | 'gaps'>, at: number): number {
  if (gaps.some(({ from, to }) => at > from && at < to)) return -1;
  return frameTimes.findLastIndex((time) => time <= at);
}

export function areasAt(veils: Veil[], at: number): Bounds[] | null {
  const veil = veils.find((span) => isDuring(span, at));
  return veil ? veil.areas : [];
}

export function geometryAt(
  { geometries }: Pick<Clip, 'geometries'>,
  at: number,
): DisplayGeometry | undefined {
  return (geometries.findLast((entry) => entry.at <= at) ?? geometries[0])?.geometry;
}
