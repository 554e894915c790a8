import { setTimeout as sleep } from 'node:timers/promises';
import type { AdbLink } from '@main/adb/link';
import { unless } from '@main/support/waiting';
import { logged } from '@main/support/debug-log';
import { TapscopeError } from '@shared/errors';
import type { VideoPacket, VideoQuality } from '@shared/video';
import { type ScrcpyServer, startServer } from './server';

const FIRST_FRAME_MS = 8000;
const KEYFRAME_MS = 4000;
/**
 * `priority` and `latency` make the encoder put out each frame at once, and scrcpy 4 sets them itself:
 * https://github.com/Genymobile/scrcpy/pull/6670. Rewind decodes from a keyframe, so they come twice as often.
 */
const CODEC_OPTIONS = 'priority=0,latency=1,i-frame-interval=5';

/** One run of a scrcpy server with video. */
export class VideoSession {
  readonly quality: VideoQuality;
  readonly #codecOptions: string | undefined;
  readonly #over = new AbortController();
  #server: ScrcpyServer | undefined;
  /** Runs while a keyframe is due. A still screen sends nothing, so silence alone is no failure. */
  #overdue: NodeJS.Timeout | undefined;
  #requested = false;
  #configured = false;
  #askAgain = false;

  constructor(quality: VideoQuality, withCodecOptions: boolean) {
    this.quality = quality;
    this.#codecOptions = withCodecOptions ? CODEC_OPTIONS : undefined;
  }

  /** Returns when stopped, and throws when the stream ends by itself. */
  async run(
    adb: AdbLink,
    displayId: number,
    deliver: (packet: VideoPacket, requested: boolean) => void,
  ): Promise<void> {
    const { maxSize, maxFps, bitRate } = this.quality;
    const { signal } = this.#over;
    try {
      const init = {
        displayId,
        maxSize,
        maxFps,
        videoBitRate: bitRate,
        videoCodecOptions: this.#codecOptions,
      };
      const server = (this.#server = await startServer(adb, { init, signal }));
      this.#expectKeyframe(FIRST_FRAME_MS);
      await unless(this.#read(server, deliver), signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      if (signal.reason instanceof TapscopeError) throw signal.reason;
    } finally {
      this.#over.abort();
      clearTimeout(this.#overdue);
      await this.#server?.stop();
    }
  }

  /** Restarts the encoder, which sends a configuration and a keyframe. */
  requestKeyframe(): void {
    if (!this.#server || this.#over.signal.aborted) return;
    if (this.#overdue) {
      // The keyframe on its way serves only those who saw its configuration.
      this.#askAgain ||= this.#configured;
      return;
    }
    this.#requested = true;
    this.#expectKeyframe(KEYFRAME_MS);
    this.#server.channels[1]?.socket
      .write(this.#server.messages.resetVideo())
      .catch(logged('ask for a keyframe'));
  }

  stop(): void {
    this.#over.abort();
  }

  #expectKeyframe(milliseconds: number): void {
    const stalled = `The video stream stalled: no picture came within ${milliseconds / 1000} s.`;
    this.#configured = false;
    this.#overdue = setTimeout(
      () => this.#over.abort(new TapscopeError('stalled-stream', stalled)),
      milliseconds,
    );
  }

  async #read(
    server: ScrcpyServer,
    deliver: (packet: VideoPacket, requested: boolean) => void,
  ): Promise<void> {
    const { readPackets } = await import('./packets');
    const reader = server.channels[0]?.reader;
    try {
      for await (const packet of reader ? readPackets(reader) : []) {
        if (this.#over.signal.aborted) return;
        const answers = packet.type === 'frame' && packet.keyframe && this.#configured;
        const requested = answers && this.#requested;
        this.#configured = packet.type === 'config';
        if (answers) {
          clearTimeout(this.#overdue);
          this.#overdue = undefined;
          this.#requested = false;
        }
        deliver(packet, requested);
        if (answers && this.#askAgain) {
          this.#askAgain = false;
          this.requestKeyframe();
        }
      }
    } catch (error) {
      if (error instanceof TapscopeError) throw error;
      // The socket ends a moment before the log does, and the log has the reason.
      await unless(sleep(500, undefined, { ref: false }), server.ended);
      throw new TapscopeError('scrcpy-exited', 'The scrcpy server closed the video stream.');
    }
  }
}
