import { DelayLine } from '../adbd/delay-line';
import type { AdbStream } from '../adbd/stream';
import { bigEndian, join } from '../bytes';
import type { Clip } from '../contract';
import type { VideoPacket } from '../page-contract';
import type { Size } from '../profiles';
import { untilAborted } from '../shell/tool';
import type { Display } from '../system/display';
import type { Session } from './session';
import { declareReordering } from './sps';

const FALLBACK_SIZES = [2560, 1920, 1600, 1280, 1024, 800];
const FLAGS = { config: 1n << 63n, key: 1n << 62n, delta: 0n };
const ENCODER_EXCEPTION = 'android.media.MediaCodec$CodecException: Error 0xfffffff4';
const ENCODER_CRASH = `Exception on thread Thread[video,5,main]\n${ENCODER_EXCEPTION}\n\tat android.media.MediaCodec.native_configure(Native Method)`;
/** A host this far behind gets no more frames until it has caught up, and then a fresh start. */
const BACKLOG_BYTES = 16 * 1024 * 1024;

/** Caps the long side, then floors it to a multiple of 8 and rounds the short side to the nearest. */
export function videoSize({ width, height }: Size, maxSize: number): Size {
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  const capped = Math.min(long, maxSize & ~7 || long);
  const major = capped & ~7;
  const minor = Math.min((Math.floor((short * capped) / long) + 4) & ~7, major);
  return height > width ? { width: minor, height: major } : { width: major, height: minor };
}

export class VideoSender {
  /** The size that touches must name, and the display's size that it stands for. */
  mapping: { video: Size; display: Size } | undefined;
  readonly #session: Session;
  readonly #stream: AdbStream;
  readonly #lag = new DelayLine(() => this.#session.call.phone.pace.delays.videoLag);
  readonly #failed = new AbortController();
  #display: Display | undefined;
  #maxSize: number;
  #stop: (() => void) | undefined;
  #backlog = 0;
  #firstPts: number | undefined;

  constructor(session: Session, stream: AdbStream) {
    this.#session = session;
    this.#stream = stream;
    this.#maxSize = session.number('max_size', 0);
  }

  async run(): Promise<void> {
    const session = this.#session;
    const { phone, signal } = session.call;
    const display = phone.display(session.displayId);
    const codec = session.options.get('video_codec') ?? 'h264';
    if (!display) return session.log('ERROR', `Display ${session.displayId} not found`);
    if (codec !== 'h264') return session.log('ERROR', `Could not create default video encoder for ${codec}`);

    const { width, height } = videoSize(display.size, this.#maxSize);
    if (session.sends('codec_meta')) await this.#stream.write(join('h264', bigEndian(width, height)));
    if (phone.has('encoder-fallback') || phone.has('encoder-fails')) {
      await session.log('ERROR', `Capture/encoding error: ${ENCODER_EXCEPTION}`);
      const lower = FALLBACK_SIZES.find((size) => size < Math.max(width, height));
      if (!lower || phone.has('encoder-fails') || !session.flag('downsize_on_error', true))
        return session.log('ERROR', ENCODER_CRASH);
      await session.log('INFO', `Retrying with -m${lower}...`);
      this.#maxSize = lower;
    }

    this.#display = display;
    const restart = (): void => this.restart();
    display.on('resize', restart);
    phone.on('clip', restart);
    restart();
    await untilAborted(AbortSignal.any([signal, this.#stream.closed, this.#failed.signal]));
    display.off('resize', restart);
    phone.off('clip', restart);
    this.#display = undefined;
    this.#stop?.();
  }

  /** Starts a new encoder on the same socket: a config packet, then a keyframe. */
  restart(): void {
    const display = this.#display;
    if (!display) return;
    this.#stop?.();
    const { clip } = this.#session.call.phone;
    const video = clip ?? videoSize(display.size, this.#maxSize);
    this.mapping = { video, display: display.size };
    if (clip) return this.#play(clip);
    const bitRate = this.#session.number('video_bit_rate', 8_000_000);
    const interval = /i-frame-interval(?::\w+)?=([\d.]+)/.exec(
      this.#session.options.get('video_codec_options') ?? '',
    );
    this.#stop = display.startVideo(
      {
        ...video,
        bitRate,
        keyframeSeconds: Number(interval?.[1] ?? 10),
        maxFps: this.#session.number('max_fps', 0),
      },
      {
        packet: (packet) => this.#lag.push(() => void this.#send(packet)),
        failed: (reason) =>
          void this.#session
            .log('ERROR', `Capture/encoding error: ${reason}`)
            .then(() => this.#failed.abort()),
      },
    );
  }

  #play({ fps, config, frames, keyframeInterval }: Clip): void {
    const start = performance.now();
    let count = 0;
    const sendNext = (): void => {
      const index = count++ % frames.length;
      const now = performance.now();
      const timer = setTimeout(sendNext, start + (count * 1000) / fps - now);
      this.#stop = () => clearTimeout(timer);
      this.#session.call.phone.sentFrames.push({ index, time: performance.timeOrigin + now });
      void this.#send({
        kind: index % keyframeInterval === 0 ? 'key' : 'delta',
        pts: Math.round(now * 1000),
        data: frames[index] ?? join(),
      });
    };
    void this.#send({ kind: 'config', pts: 0, data: config });
    sendNext();
  }

  async #send({ kind, pts, data }: VideoPacket): Promise<void> {
    const { phone } = this.#session.call;
    if (phone.has('stalled-video')) return;
    const isFrame = kind !== 'config';
    let payload = data;
    if (isFrame && phone.has('corrupt-packets'))
      payload = data.map((byte, at) => (at > 4 ? byte ^ 0xa5 : byte));
    if (!isFrame && phone.has('sps-reorders')) payload = declareReordering(data, 1);
    if (!isFrame && phone.has('sps-unrestricted')) payload = declareReordering(data, null);
    const header = Buffer.alloc(12);
    if (isFrame) this.#firstPts ??= pts;
    header.writeBigUInt64BE(FLAGS[kind] | BigInt(isFrame ? Math.max(pts - (this.#firstPts ?? 0), 0) : 0));
    header.writeUInt32BE(phone.has('oversized-packet') ? 2 ** 31 - 1 : payload.length, 8);
    const isTooMuch = (this.#backlog += payload.length) > BACKLOG_BYTES;
    if (isTooMuch) this.#stop?.();
    await this.#stream.write(this.#session.sends('frame_meta') ? join(header, payload) : payload);
    this.#backlog -= payload.length;
    if (isTooMuch) this.restart();
  }
}
