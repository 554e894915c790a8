/** All that crosses between the window and the main process. Main validates what the window sends. */
import { z } from 'zod';
import type { ErrorInfo } from './errors';
import type { DisplayGeometry } from './geometry/spaces';
import type { Picture } from './observation';
import { frameSchema, type FrameRequest } from './ports';
import { videoQualitySchema, type VideoPacket, type VideoState } from './video';

export const windowCallSchema = z.strictObject({
  id: z.int(),
  name: z.string(),
  args: z.unknown(),
  device: z.string().optional(),
  display: z.int().min(0).optional(),
});

export type WindowCall = z.infer<typeof windowCallSchema>;
export type CallOutcome = { value: unknown } | { error: ErrorInfo };

export type WindowMessage =
  /** `at` is on main's clock, which the window's follows. */
  | { type: 'topic'; name: string; retained: boolean; value: unknown; at: number }
  | { type: 'progress'; id: number; text: string; fraction?: number };

/** `at` is in the page's pixels. */
export type DropListener = (files: File[], at: { x: number; y: number }) => void;

export interface Bridge {
  call(call: WindowCall): Promise<CallOutcome>;
  cancel(id: number): void;
  /** Starts the flow of messages, with the retained topics first. */
  listen(listener: (message: WindowMessage) => void): void;
  /** Sets the one listener for files dropped on the window. It also gets those that were dropped earlier. */
  onDrop(this: void, listener: DropListener): void;
  pathOf(this: void, file: File): string;
}

/** Posted to the page's own window, with a port, to open a video feed. */
export const feedRequestSchema = z.strictObject({
  type: z.literal('open-feed'),
  serial: z.string(),
  display: z.int().min(0),
  quality: videoQualitySchema,
});

export type FeedRequest = z.infer<typeof feedRequestSchema>;

export type FeedMessage =
  | { type: 'packet'; packet: VideoPacket }
  | { type: 'picture'; picture: Picture }
  | { type: 'state'; state: VideoState }
  | { type: 'geometry'; geometry: DisplayGeometry }
  | { type: 'settled' }
  | { type: 'failed'; error: ErrorInfo }
  | ({ type: 'frame-request'; id: number } & Omit<FrameRequest, 'signal'>);

export const feedReplySchema = z.discriminatedUnion('type', [
  /** How many frames the decoder has finished with, in all. */
  z.object({ type: z.literal('decoded'), frames: z.int() }),
  z.object({ type: z.literal('decoder-error'), message: z.string() }),
  z.object({ type: z.literal('retry') }),
  z.object({ type: z.literal('frame'), id: z.int(), frame: frameSchema.nullable() }),
]);

export type FeedReply = z.infer<typeof feedReplySchema>;
