import type { FeedMessage } from '@shared/bridge';
import type { Size } from '@shared/geometry/spaces';

export type PlayerCommand =
  | { type: 'start'; canvas: OffscreenCanvas; port: MessagePort }
  | { type: 'resize'; size: Size }
  | { type: 'sample'; id: number; x: number; y: number; radius: number }
  | { type: 'retry' }
  | { type: 'close' };

export type PlayerEvent =
  | Extract<FeedMessage, { type: 'state' | 'geometry' | 'settled' | 'failed' }>
  | { type: 'showing'; size: Size }
  | { type: 'swallowed'; line: string }
  | { type: 'flat'; flat: boolean }
  | { type: 'stats'; fps: number; bitsPerSecond: number }
  | { type: 'sample'; id: number; pixels: ImageData | null };
