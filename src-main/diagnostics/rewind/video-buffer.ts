import { type Clip, type FrameGroup, rewindMs } from '@shared/rewind';
import type { VideoPacket } from '@shared/video';

/** Two minutes of constant motion at the default quality take 115 MiB. */
export const maxVideoBytes = 128 * 2 ** 20;
/** A restart of the encoder takes less, and the frame before it still tells what the screen showed. */
const shortestGapMs = 1000;

interface Group {
  config: FrameGroup['config'];
  frames: Uint8Array[];
  times: number[];
  bytes: number;
}

/** Copies of groups that follow each other, each with the place of its keyframe. */
export function numbered(groups: Array<Omit<FrameGroup, 'first'>>): FrameGroup[] {
  let count = 0;
  return groups.map(({ config, frames }) => ({
    config,
    frames: [...frames],
    first: (count += frames.length) - frames.length,
  }));
}

/** The newest packets of one display, as they came. Frames depend on their keyframe, so they go in whole groups. */
export class VideoBuffer {
  readonly #maxBytes: number;
  readonly #groups: Group[] = [];
  #gaps: Clip['gaps'] = [];
  #config: FrameGroup['config'] | null = null;
  /** Set while frames cannot be kept, until the next keyframe. */
  #interruptedAt: number | null = 0;
  #bytes = 0;

  constructor(maxBytes = maxVideoBytes) {
    this.#maxBytes = maxBytes;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** Returns false when the frames since the last keyframe outgrew the buffer, so that a new one is needed. */
  add(packet: VideoPacket, at: number): boolean {
    if (packet.type === 'config') {
      this.#config = packet;
      this.interrupt(at);
      return true;
    }
    if (packet.keyframe && this.#config) {
      const from = this.#interruptedAt ?? at;
      if (at - from >= shortestGapMs) this.#gaps.push({ from, to: at });
      this.#interruptedAt = null;
      this.#groups.push({ config: this.#config, frames: [], times: [], bytes: 0 });
      this.expire(at);
    }
    const group = this.#groups.at(-1);
    if (!group || this.#interruptedAt !== null) return true;
    group.frames.push(packet.data);
    group.times.push(at);
    group.bytes += packet.data.length;
    this.#bytes += packet.data.length;
    while (this.#bytes > this.#maxBytes) this.#dropOldest();
    if (this.#groups.length === 0) this.interrupt(at);
    return this.#groups.length > 0;
  }

  /** The stream has stopped. A still screen sends nothing either, but its last frame stays true. */
  interrupt(at: number): void {
    this.#interruptedAt ??= at;
  }

  /** The group that was on the screen two minutes ago stays, however old it is. */
  expire(now: number): void {
    const start = now - rewindMs;
    const oldestEndsAt = (): number => this.#groups[1]?.times[0] ?? this.#interruptedAt ?? now;
    while (this.#groups.length > 0 && oldestEndsAt() <= start) this.#dropOldest();
    this.#gaps = this.#gaps.filter(({ to }) => to > start);
  }

  /** Shares the frames' bytes, and is not changed by later packets. */
  copy(now: number): Pick<Clip, 'frameTimes' | 'gaps'> & { groups: FrameGroup[] } {
    const open = this.#interruptedAt === null ? [] : [{ from: this.#interruptedAt, to: now + 1 }];
    return {
      frameTimes: this.#groups.flatMap(({ times }) => times),
      gaps: [...this.#gaps, ...open],
      groups: numbered(this.#groups),
    };
  }

  #dropOldest(): void {
    this.#bytes -= this.#groups.shift()?.bytes ?? 0;
  }
}
