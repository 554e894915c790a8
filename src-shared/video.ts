import { z } from 'zod';
import type { Size } from './geometry/spaces';

export const qualityPresets = {
  light: { maxSize: 1024, maxFps: 30, bitRate: 2_000_000 },
  balanced: { maxSize: 1600, maxFps: 60, bitRate: 8_000_000 },
  full: { maxSize: 0, maxFps: 60, bitRate: 16_000_000 },
} as const;

export const qualityNameSchema = z.enum(['light', 'balanced', 'full']);

export const videoQualitySchema = z.strictObject({
  /** The long side in pixels; 0 leaves it uncapped. */
  maxSize: z.int().min(0),
  maxFps: z.int().min(0),
  bitRate: z.int().positive(),
});
export type VideoQuality = z.output<typeof videoQualitySchema>;

/** H.264 in Annex B. `config` holds the SPS and PPS. */
export type VideoPacket =
  | { type: 'config'; data: Uint8Array; size: Size; codec: string }
  | { type: 'frame'; data: Uint8Array; keyframe: boolean; pts: number };

export type VideoState =
  | { mode: 'starting' }
  | { mode: 'live' }
  /** The device is gone, and the stream resumes when it is back. */
  | { mode: 'waiting'; reason: string }
  /** scrcpy cannot run, so pictures come from screencap and touches go through `input`. */
  | { mode: 'fallback'; reason: string };

export interface VideoWatcher {
  /** Begins with a configuration and a keyframe, and again after every restart. */
  packet(packet: VideoPacket): void;
  state?(state: VideoState): void;
}
