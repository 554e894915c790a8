import type { Writable } from 'node:stream';
import { monotonicNow } from '@shared/clock';
import type { VideoPacket } from '@shared/video';

/** About half a second of video at the default bit rate. */
export const maxBacklogBytes = 512 * 1024;
/** Asking for a keyframe restarts the encoder for every watcher, so one slow client may not do it often. */
const keyframeGapMs = 2000;

/** 4 bytes of length, 1 of flag (1 configuration, 2 keyframe, 0 other), 8 of microseconds, then Annex B. */
function frameOf(packet: VideoPacket): Buffer {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(packet.data.length);
  if (packet.type === 'config') header.writeUInt8(1, 4);
  else {
    header.writeUInt8(packet.keyframe ? 2 : 0, 4);
    header.writeBigUInt64BE(BigInt(packet.pts), 5);
  }
  return Buffer.concat([header, packet.data]);
}

/** Writes packets to one client. One that falls behind misses frames, and resumes at a keyframe. */
export class VideoFeed {
  readonly #client: Writable;
  readonly #requestKeyframe: () => void;
  #unsentConfig: VideoPacket | null = null;
  #skipping = false;
  #askedAt = -Infinity;
  #timer: NodeJS.Timeout | undefined;

  constructor(client: Writable, requestKeyframe: () => void) {
    this.#client = client;
    this.#requestKeyframe = requestKeyframe;
    client.on('drain', () => this.#catchUp());
    client.on('close', () => clearTimeout(this.#timer));
  }

  push(packet: VideoPacket): void {
    if (packet.type === 'config') {
      this.#unsentConfig = packet;
      return;
    }
    this.#skipping = this.#client.writableLength > maxBacklogBytes || (this.#skipping && !packet.keyframe);
    if (this.#skipping) return;
    if (this.#unsentConfig) this.#client.write(frameOf(this.#unsentConfig));
    this.#unsentConfig = null;
    this.#client.write(frameOf(packet));
  }

  /** A still screen sends no keyframe by itself, which would leave the client on an old picture. */
  #catchUp(): void {
    clearTimeout(this.#timer);
    if (!this.#skipping) return;
    const early = this.#askedAt + keyframeGapMs - monotonicNow();
    if (early > 0) {
      this.#timer = setTimeout(() => this.#catchUp(), early);
      return;
    }
    this.#askedAt = monotonicNow();
    this.#requestKeyframe();
  }
}
