/** Captures this page and encodes it as Android's encoder would: on change, and ten repeats after. */
import type { VideoSettings } from '../page-contract';
import { device } from './store';
import { system } from './system';

declare class MediaStreamTrackProcessor {
  constructor(init: { track: MediaStreamTrack | undefined });
  readonly readable: ReadableStream<VideoFrame>;
}

const REPEATS = 10;
const REPEAT_MS = 100;
const FIRST_FRAME_MS = 1000;

/** Of the page: the last that is known to be drawn, and the present one. */
interface Versions {
  drawn: number;
  now(): number;
}

/** Where the first slice starts in an Annex B keyframe: what comes before is SPS and PPS. */
function sliceOffset(data: Uint8Array): number {
  const at = data.findIndex(
    (byte, i) => byte === 0 && data[i + 1] === 0 && data[i + 2] === 1 && ((data[i + 3] ?? 0) & 0x1f) === 5,
  );
  return data[at - 1] === 0 ? at - 1 : at;
}

class VideoStream {
  readonly #id: number;
  readonly #settings: VideoSettings;
  readonly #encoder: VideoEncoder;
  #track: MediaStreamTrack | undefined;
  #frame: VideoFrame | undefined;
  #canvas: OffscreenCanvas | undefined;
  #timer: number | undefined;
  #repeatsLeft = 0;
  #encoding = false;
  #isFresh = false;
  #configSent = false;
  #lastKeyframe = -Infinity;
  #pts = 0;

  constructor(id: number, settings: VideoSettings) {
    this.#id = id;
    this.#settings = settings;
    this.#encoder = new VideoEncoder({
      output: (chunk) => this.#send(chunk),
      error: (error) => void system().encoderFailed(id, error.message),
    });
  }

  async run(versions: Versions): Promise<void> {
    const { width, height, bitRate, maxFps } = this.#settings;
    const frameRate = Math.min(maxFps || 60, 60);
    this.#encoder.configure({
      codec: 'avc1.42E034',
      width,
      height,
      bitrate: bitRate,
      framerate: 30,
      latencyMode: 'realtime',
      avc: { format: 'annexb' },
    });
    for (let { drawn } = versions; this.#encoder.state !== 'closed'; drawn = versions.now())
      await this.#capture(frameRate, () => versions.now() !== drawn);
    this.#frame?.close();
    this.#frame = undefined;
  }

  /**
   * Ends when it must begin again. Unlike Android's, Chromium's capture now and then gives no first frame, or misses a
   * change that is made while it starts.
   */
  async #capture(frameRate: number, hasChanged: () => boolean): Promise<void> {
    const video = { width: device.width, height: device.height, frameRate, cursor: 'never' };
    [this.#track] = (await navigator.mediaDevices.getDisplayMedia({ video })).getVideoTracks();
    if (this.#encoder.state === 'closed') return this.stop();
    let silent = setTimeout(() => this.#track?.stop(), FIRST_FRAME_MS);
    let frames = 0;
    for await (const frame of new MediaStreamTrackProcessor({ track: this.#track }).readable) {
      clearTimeout(silent);
      if (++frames === 1) silent = setTimeout(() => hasChanged() && this.#track?.stop(), REPEAT_MS);
      this.#frame?.close();
      this.#frame = this.#letterboxed(frame);
      this.#isFresh = true;
      this.#repeatsLeft = REPEATS;
      this.#encode();
    }
    clearTimeout(silent);
  }

  /** From Android 14 both axes scale by the smaller ratio, and the result is centred (ContentRecorder.java). */
  #letterboxed(frame: VideoFrame): VideoFrame {
    const { width, height } = this.#settings;
    const scale = Math.min(width / device.width, height / device.height);
    const [shownWidth, shownHeight] = [Math.round(device.width * scale), Math.round(device.height * scale)];
    // With no bars the encoder scales it, which is quicker.
    if (shownWidth === width && shownHeight === height) return frame;
    const canvas = (this.#canvas ??= new OffscreenCanvas(width, height));
    const [left, top] = [(width - shownWidth) >> 1, (height - shownHeight) >> 1];
    canvas.getContext('2d', { alpha: false })?.drawImage(frame, left, top, shownWidth, shownHeight);
    const { timestamp } = frame;
    frame.close();
    return new VideoFrame(canvas, { timestamp });
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#track?.stop();
    if (this.#encoder.state !== 'closed') this.#encoder.close();
  }

  /** One frame at a time, always the newest, so that a slow machine drops frames and adds no delay. */
  #encode(): void {
    if (this.#encoding || !this.#frame || this.#encoder.state !== 'configured') return;
    clearTimeout(this.#timer);
    const now = performance.now();
    const keyFrame = now - this.#lastKeyframe >= this.#settings.keyframeSeconds * 1000;
    if (keyFrame) this.#lastKeyframe = now;
    // Android stamps a repeat with exactly the repeat interval, whenever it is really sent.
    this.#pts = this.#isFresh
      ? Math.max(Math.round(now * 1000), this.#pts + 1)
      : this.#pts + REPEAT_MS * 1000;
    const frame = new VideoFrame(this.#frame, { timestamp: this.#pts });
    this.#encoding = true;
    this.#isFresh = false;
    this.#encoder.encode(frame, { keyFrame });
    frame.close();
    // A hardware encoder may hold a frame back or drop it, so its output is not waited for.
    void this.#encoder.flush().then(
      () => this.#next(),
      () => {},
    );
  }

  #next(): void {
    this.#encoding = false;
    if (this.#isFresh) this.#encode();
    else if (this.#repeatsLeft-- > 0) this.#timer = window.setTimeout(() => this.#encode(), REPEAT_MS);
  }

  #send(chunk: EncodedVideoChunk): void {
    let data = new Uint8Array(chunk.byteLength);
    chunk.copyTo(data);
    if (!this.#configSent) {
      const offset = sliceOffset(data);
      void system().packet(this.#id, { kind: 'config', pts: 0, data: data.slice(0, offset) });
      data = data.slice(offset);
      this.#configSent = true;
    }
    void system().packet(this.#id, { kind: chunk.type, pts: chunk.timestamp, data });
  }
}

const streams = new Map<number, VideoStream>();

export function startVideo(id: number, settings: VideoSettings, versions: Versions): void {
  const stream = new VideoStream(id, settings);
  streams.set(id, stream);
  stream.run(versions).catch((error: unknown) => system().encoderFailed(id, String(error)));
}

export function stopVideo(id: number): void {
  streams.get(id)?.stop();
  streams.delete(id);
}
