import { rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import {
  EncodedPacket,
  EncodedVideoPacketSource,
  FilePathTarget,
  Mp4OutputFormat,
  MpegTsOutputFormat,
  Output,
  type OutputFormat,
} from 'mediabunny';
import pLimit from 'p-limit';
import { SecretFilter } from '@main/device/capture/secret-filter';
import type { Phone } from '@main/device/phone';
import type { RecordedVideo } from '@shared/commands/recording';
import { monotonicNow } from '@shared/clock';
import { describeError, TapscopeError } from '@shared/errors';
import type { Unsubscribe } from '@shared/topics';
import type { VideoPacket, VideoQuality, VideoState } from '@shared/video';

const firstFrameTimeoutMs = 20_000;
const shortestFrame = 0.001;
/** How far the device's times may run ahead of ours, when frames were held up and arrive together. */
const slackSeconds = 1;

type Config = Extract<VideoPacket, { type: 'config' }>;
type Frame = Extract<VideoPacket, { type: 'frame' }>;

interface Track {
  output: Output;
  source: EncodedVideoPacketSource;
}

function trackIn(file: string, format: OutputFormat): Track {
  const output = new Output({ format, target: new FilePathTarget(file, { chunked: false }) });
  const source = new EncodedVideoPacketSource('avc');
  output.addVideoTrack(source);
  return { output, source };
}

export interface RecordingOptions {
  quality: VideoQuality;
  /** Keeps the frames that may show a typed secret. */
  withSecrets?: boolean;
  signal: AbortSignal;
}

/**
 * Puts the device's own H.264 into one MP4. Every keyframe carries its SPS, so that a player follows a
 * rotation and can seek across it. While the device is away or its screen still, the last frame stays.
 */
export class VideoRecorder {
  readonly file: string;
  /** Resolves when the recording can go no further, and `finish` should be called. */
  readonly broken: Promise<void>;
  readonly #movie: Track;
  /** An MP4 is written a keyframe at a time. So until it is whole, each frame also goes at once into a transport stream. */
  readonly #spare: Track;
  readonly #warnings = new Set<string>();
  #filter: SecretFilter | undefined;
  #break = (): void => {};
  #unwatch: Unsubscribe = () => {};
  readonly #writing = pLimit(1);
  #config: Config | null = null;
  #restarted = true;
  #beganAt = 0;
  /** A frame's duration is known only when the next one comes. */
  #held: { frame: Frame; config: Config; time: number } | null = null;
  #frames = 0;
  #failed = false;

  private constructor(file: string) {
    this.file = file;
    this.broken = new Promise((resolve) => (this.#break = resolve));
    this.#movie = trackIn(file, new Mp4OutputFormat({ fastStart: 'fragmented', minimumFragmentDuration: 0 }));
    this.#spare = trackIn(`${file}.ts`, new MpegTsOutputFormat());
    for (const { output } of [this.#movie, this.#spare]) this.#enqueue(() => output.start());
  }

  /** Resolves with the first frame. The file must be new. */
  static async start(phone: Phone, file: string, options: RecordingOptions): Promise<VideoRecorder> {
    await writeFile(file, '', { flag: 'wx' }).catch((cause: NodeJS.ErrnoException) => {
      const cure = 'Choose a folder that you may write to.';
      throw new TapscopeError('write-failed', `No file can be made in ${dirname(file)} (${cause.code}).`, {
        cure,
        cause,
      });
    });
    const recorder = new VideoRecorder(file);
    try {
      await recorder.#watch(phone, options);
      return recorder;
    } catch (error) {
      recorder.#unwatch();
      await recorder.#filter?.close();
      await recorder.#discard();
      throw error;
    }
  }

  #watch(phone: Phone, { quality, withSecrets, signal }: RecordingOptions): Promise<void> {
    const { video } = phone;
    return new Promise((resolve, reject) => {
      const refuse = (reason: string): void => {
        const cure = '`tapscope doctor` tells why the device sends no video.';
        const windowCure = '“Check device” tells why the device sends no video.';
        reject(new TapscopeError('no-video', `There is no video to record. ${reason}`, { cure, windowCure }));
      };
      const state = (now: VideoState): void => {
        if (now.mode === 'waiting')
          this.#warnings.add('The device was away for a time; its last frame fills the gap.');
        if (now.mode !== 'fallback') return;
        this.#warnings.add(`The video stopped; its last frame fills the gap. ${now.reason}`);
        refuse(now.reason);
      };
      const receive = (packet: VideoPacket, at = monotonicNow()): void => {
        this.#receive(packet, at);
        if (this.#held) resolve();
      };
      const leftOut = (): void => {
        this.#warnings.add(
          'Frames that may show a typed secret are left out, and the frame before fills the gap.',
        );
        resolve();
      };
      if (!withSecrets) this.#filter = new SecretFilter(phone, { packet: receive, leftOut });
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      setTimeout(() => refuse('No frame arrived.'), firstFrameTimeoutMs).unref();
      this.#unwatch = video.watch({ packet: this.#filter?.packet ?? receive, state }, quality);
      state(video.state);
    });
  }

  #receive(packet: VideoPacket, at: number): void {
    if (packet.type === 'config') [this.#config, this.#restarted] = [packet, true];
    if (packet.type === 'config' || !this.#config || (this.#restarted && !packet.keyframe)) return;
    const held = this.#held;
    if (!held) this.#beganAt = at;
    let time = 0;
    if (held) {
      // The device's clock gives the rhythm, but begins anew with each encoder.
      const byDevice = held.time + (packet.pts - held.frame.pts) / 1e6;
      const elapsed = (at - this.#beganAt) / 1000;
      const trusted = !this.#restarted && Math.abs(byDevice - elapsed) <= slackSeconds;
      time = Math.max(trusted ? byDevice : elapsed, held.time + shortestFrame);
      this.#write(this.#movie, time);
    }
    this.#held = { frame: packet, config: this.#config, time };
    this.#write(this.#spare, time + shortestFrame);
    this.#restarted = false;
  }

  #write(track: Track, until: number): void {
    if (!this.#held) return;
    const { frame, config, time } = this.#held;
    const data = frame.keyframe ? Buffer.concat([config.data, frame.data]) : frame.data;
    // The muxer holds frames until it is given a key.
    const type = frame.keyframe || track === this.#spare ? 'key' : 'delta';
    const packet = new EncodedPacket(data, type, time, until - time);
    const decoderConfig = {
      codec: config.codec,
      codedWidth: config.size.width,
      codedHeight: config.size.height,
    };
    this.#enqueue(async () => {
      await track.source.add(packet, { decoderConfig });
      if (track === this.#movie) this.#frames += 1;
    });
  }

  #enqueue(write: () => Promise<void>): void {
    void this.#writing(() =>
      this.#failed ? undefined : write().catch((error: unknown) => this.#fail(error)),
    );
  }

  async #discard(track = this.#movie): Promise<void> {
    await this.#writing(() => {});
    await track.output.cancel();
    await rm(track === this.#movie ? this.file : `${this.file}.ts`, { force: true });
    if (track === this.#movie) await this.#discard(this.#spare);
  }

  #fail(error: unknown): void {
    this.#failed = true;
    this.#warnings.add(`The recording ended early. ${describeError(error)}`);
    this.#break();
  }

  async finish(): Promise<RecordedVideo> {
    const endedAt = monotonicNow();
    await this.#filter?.catchUp();
    this.#unwatch();
    await this.#filter?.close();
    if (!this.#held) {
      await this.#discard();
      throw new TapscopeError('no-video', 'A typed secret may have shown throughout, so nothing was kept.', {
        cure: 'Begin before it is typed, or pass --with-secrets to `tapscope video record`.',
        windowCure: 'Begin before it is typed.',
      });
    }
    const end = Math.max((endedAt - this.#beganAt) / 1000, this.#held.time + shortestFrame);
    this.#write(this.#movie, end);
    await this.#writing(() => {});
    await this.#movie.output.finalize();
    await this.#discard(this.#spare);
    const { size } = await stat(this.file);
    const durationMs = Math.round(end * 1000);
    return { file: this.file, bytes: size, frames: this.#frames, durationMs, warnings: [...this.#warnings] };
  }
}
