import { isDeepStrictEqual } from 'node:util';
import type { DeviceLink } from '@main/adb/device-link';
import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { describeError, toErrorInfo } from '@shared/errors';
import type { Unsubscribe } from '@shared/topics';
import type { VideoPacket, VideoQuality, VideoState, VideoWatcher } from '@shared/video';
import { VideoSession } from './video-session';

/** Enough to tell rotations and motion. Smaller sizes are below what some encoders take. */
const TRACKING: VideoQuality = { maxSize: 480, maxFps: 30, bitRate: 300_000 };
const TRACKING_IDLE_MS = 120_000;
/** A watcher that leaves is often back at once, as when the window changes tabs. */
const LINGER_MS = 1000;
const MAX_FAILURES = 3;
/** A stream that lasted this long has proved that scrcpy works here. */
const PROVEN_MS = 5000;
const RETRY_FALLBACK_MS = 60_000;
/** Input with no frame after it is the only hint of a stalled stream. */
const SILENCE_AFTER_INPUT_MS = 3000;

function best(qualities: VideoQuality[]): VideoQuality {
  const sizes = qualities.map(({ maxSize }) => maxSize);
  return {
    maxSize: sizes.includes(0) ? 0 : Math.max(...sizes),
    maxFps: Math.max(...qualities.map(({ maxFps }) => maxFps)),
    bitRate: Math.max(...qualities.map(({ bitRate }) => bitRate)),
  };
}

/** Is told of every frame, to judge from them whether the picture moves. */
export interface FrameLog {
  frame(packet: VideoPacket & { type: 'frame' }, requested: boolean): void;
  streamEnded(): void;
}

/** The one video stream of a display: shared by its watchers, and restarted when it breaks. */
export class VideoFeed {
  /** Announces each new state. */
  readonly changes = new Changes();
  /** Announces each configuration packet, before any watcher gets it. */
  readonly configurations = new Changes();
  readonly retries = new Changes();
  readonly #adb: DeviceLink;
  readonly #displayId: number;
  readonly #log: FrameLog;
  readonly #watchers = new Map<VideoWatcher, { quality: VideoQuality; joined: boolean }>();
  readonly #wake = new Changes();
  readonly #running: Promise<void>;
  #state: VideoState = { mode: 'starting' };
  #session: VideoSession | undefined;
  #failures = 0;
  #failedAt = 0;
  #failedQuality: VideoQuality | undefined;
  #tracking: NodeJS.Timeout | undefined;
  #linger: NodeJS.Timeout | undefined;
  #silence: NodeJS.Timeout | undefined;
  #withCodecOptions = true;
  #config: VideoPacket | undefined;
  #withheld = 0;
  #awaitsFrame = false;
  #closed = false;

  constructor(adb: DeviceLink, displayId: number, log: FrameLog) {
    this.#adb = adb;
    this.#log = log;
    this.#displayId = displayId;
    this.#running = this.#keepRunning();
  }

  get state(): VideoState {
    return this.#state;
  }

  get live(): boolean {
    return this.#state.mode === 'live';
  }

  get watched(): boolean {
    return this.#watchers.size > 0;
  }

  watch(watcher: VideoWatcher, quality: VideoQuality): Unsubscribe {
    this.#watchers.set(watcher, { quality, joined: false });
    // An encoder may refuse one size and take another. The server tries none below 800 pixels by itself.
    if (this.#state.mode === 'fallback' && this.#wanted?.maxSize !== this.#failedQuality?.maxSize)
      this.retry();
    else watcher.state?.(this.#state);
    this.#adjust();
    this.requestKeyframe();
    return () => {
      if (!this.#watchers.delete(watcher) || this.#closed) return;
      clearTimeout(this.#linger);
      this.#linger = setTimeout(() => this.#adjust(), LINGER_MS).unref();
    };
  }

  /** Keeps a stream running for a while with nobody watching, for the sake of geometry and settling. */
  track(): void {
    if (
      this.#state.mode === 'fallback' &&
      !this.watched &&
      monotonicNow() - this.#failedAt > RETRY_FALLBACK_MS
    )
      this.retry();
    if (this.#tracking) return void this.#tracking.refresh();
    this.#tracking = setTimeout(() => {
      this.#tracking = undefined;
      this.#adjust();
    }, TRACKING_IDLE_MS).unref();
    this.#wake.announce();
  }

  /** Asks for a keyframe unless some frame comes soon. */
  expectFrame(): void {
    this.#awaitsFrame = true;
    this.#silence ??= setTimeout(() => {
      if (this.#awaitsFrame) this.requestKeyframe();
    }, SILENCE_AFTER_INPUT_MS).unref();
    this.#silence.refresh();
  }

  requestKeyframe(): void {
    this.#session?.requestKeyframe();
  }

  /** Keeps the screen from every watcher, as while it shows a secret, until the returned function is called. */
  withhold(): () => void {
    this.#withheld++;
    for (const [watcher, entry] of this.#watchers) {
      // A configuration tells a watcher that its picture is out of date until the next keyframe.
      if (entry.joined && this.#config) watcher.packet(this.#config);
      entry.joined = false;
    }
    let released = false;
    return () => {
      if (!released && --this.#withheld === 0 && this.watched) this.requestKeyframe();
      released = true;
    };
  }

  retry(): void {
    this.#failures = 0;
    this.#withCodecOptions = true;
    if (this.#state.mode === 'fallback') this.#setState({ mode: 'starting' });
    this.retries.announce();
    this.#wake.announce();
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const timer of [this.#tracking, this.#linger, this.#silence]) clearTimeout(timer);
    this.#session?.stop();
    this.#wake.announce();
    await this.#running;
    this.#setState({ mode: 'waiting', reason: `${this.#adb.serial} was disconnected.` });
  }

  get #wanted(): VideoQuality | null {
    if (this.watched) return best([...this.#watchers.values()].map(({ quality }) => quality));
    return this.#tracking ? TRACKING : null;
  }

  #adjust(): void {
    if (!isDeepStrictEqual(this.#session?.quality, this.#wanted)) this.#session?.stop();
    this.#wake.announce();
  }

  async #keepRunning(): Promise<void> {
    const stopListening = this.#adb.changes.listen(() => {
      if (this.#adb.connected) return this.#wake.announce();
      this.#failures = 0;
      const { message, cure } = this.#adb.info.problem ?? { message: 'Connecting.', cure: '' };
      this.#session?.stop();
      this.#setState({ mode: 'waiting', reason: `${message} ${cure}`.trim() });
    });
    const canStart = (): boolean => !!this.#wanted && this.#adb.connected && this.#failures < MAX_FAILURES;
    while (!this.#closed) {
      await this.#wake.until(() => this.#closed || canStart(), Infinity);
      const quality = this.#wanted;
      if (quality && !this.#closed && (await this.#runOnce(quality)))
        await this.#wake.until(() => this.#closed, 100);
    }
    stopListening();
  }

  /** Whether it failed. */
  async #runOnce(quality: VideoQuality): Promise<boolean> {
    const session = (this.#session = new VideoSession(quality, this.#withCodecOptions));
    let liveAt: number | undefined;
    this.#setState({ mode: 'starting' });
    try {
      await session.run(this.#adb, this.#displayId, (packet, requested) => {
        if (packet.type === 'frame') liveAt ??= monotonicNow();
        this.#deliver(packet, requested);
      });
      return false;
    } catch (error) {
      this.#failedAt = monotonicNow();
      this.#failedQuality = quality;
      if (!this.#adb.connected) return true;
      if (liveAt && this.#failedAt - liveAt > PROVEN_MS) this.#failures = 0;
      // An encoder that fails before its first picture may be refusing an option.
      if (
        !liveAt &&
        this.#withCodecOptions &&
        /encod|codec|Thread\[video/i.test(toErrorInfo(error).message)
      ) {
        this.#withCodecOptions = false;
        return true;
      }
      // A server that exits before its first picture will do so again.
      const hopeless = !liveAt && toErrorInfo(error).code === 'scrcpy-exited';
      this.#failures += hopeless ? MAX_FAILURES : 1;
      if (this.#failures >= MAX_FAILURES) this.#setState({ mode: 'fallback', reason: describeError(error) });
      return true;
    } finally {
      this.#session = undefined;
      this.#log.streamEnded();
      if (this.live) this.#setState({ mode: 'starting' });
    }
  }

  #deliver(packet: VideoPacket, requested: boolean): void {
    if (packet.type === 'config') {
      this.#config = packet;
      this.configurations.announce();
    } else {
      this.#awaitsFrame = false;
      this.#log.frame(packet, requested);
    }
    for (const [watcher, entry] of this.#watchers) {
      entry.joined ||= packet.type === 'config' && this.#withheld === 0;
      if (entry.joined) watcher.packet(packet);
    }
    if (packet.type === 'frame' && !this.live) this.#setState({ mode: 'live' });
  }

  #setState(state: VideoState): void {
    if (isDeepStrictEqual(state, this.#state)) return;
    this.#state = state;
    for (const watcher of this.#watchers.keys()) watcher.state?.(state);
    this.changes.announce();
  }
}
