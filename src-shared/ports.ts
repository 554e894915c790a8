import { z } from 'zod';
import type { CommandSpec } from './commands/spec';
import type { AssetName, EventBody } from './events';
import { sizeSchema } from './geometry/schema';
import type { Size } from './geometry/spaces';
import type { Observation } from './observation';
import type { StepOptions, StepResult } from './steps';

/** The commands that a planner may call. */
export interface ActionSpace {
  actions(): CommandSpec[];
  /** A step that fails is a result, with its error; it does not throw. */
  perform(name: string, args: unknown, options?: StepOptions): Promise<StepResult>;
}

export interface FrameRequest {
  /** The size wanted. The video's own when absent. */
  size?: Size;
  mime: 'image/png' | 'image/jpeg';
  signal?: AbortSignal;
}

export const frameSchema = z.object({
  bytes: z.instanceof(Uint8Array),
  size: sizeSchema,
  /** The decoded size, which tells whether the frame is from before a rotation. */
  videoSize: sizeSchema,
  /** The largest difference between two samples of one colour channel; near 0 for a flat picture. */
  spread: z.number(),
});
export type Frame = z.output<typeof frameSchema>;

/** A decoder's newest frame. */
export interface FrameSource {
  /** Answers once every packet received so far is decoded; null when it has no frame of that display. */
  frame(serial: string, displayId: number, request: FrameRequest): Promise<Frame | null>;
}

export interface EventSink {
  readonly runId: string | null;
  emit(event: EventBody): void;
  attach(content: Uint8Array | string, extension: 'png' | 'jpg' | 'json' | 'txt'): AssetName;
  /** Logs an observation with its picture and tree, once however often it is given, or again when its picture follows. */
  observed(observation: Observation): void;
  /** Masks this text wherever it would be logged from now on. */
  secret(text: string): void;
}
