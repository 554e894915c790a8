import { clamp } from '@shared/geometry/bounds';
import type { VideoPacket } from '@shared/video';

/**
 * Android sends a still screen's last frame again after 100 ms, up to ten times, and stamps each copy exactly
 * that much later. Sizes tell nothing, since encoders use the copies to sharpen the picture.
 */
const REPEAT_MICROSECONDS = 100_000;
const REPEAT_TOLERANCE = 5;
/** For an encoder that repeats nothing. */
export const QUIET_MS = 200;
/** Frames further apart than this are not one animation. A caret's are. */
const ANIMATION_GAP_MS = 400;
/** A caret turns on or off this often: `Editor.BLINK` in AOSP, and the same in Compose and Flutter. */
const CARET_MS = 500;
const CARET_TOLERANCE_MS = 70;
/** A blink or a clock's tick is smaller than this share of a whole picture. */
const FLICKER_SHARE = 0.1;
const PAUSE_MS = { least: 50, most: 100 };
const CHANGES_KEPT = 128;

export const isRepeat = (gapMicroseconds: number): boolean =>
  Math.abs(gapMicroseconds - REPEAT_MICROSECONDS) <= REPEAT_TOLERANCE;

interface Change {
  at: number;
  /** The phone's own clock, in milliseconds, which the link's jitter does not touch. */
  pts: number;
  /** Null for a keyframe, whose size says nothing of how much changed. */
  bytes: number | null;
}

/** A flicker is one small frame alone, as of a ticking clock. A blink is a flicker that keeps a caret's beat. */
export type Ignoring = 'nothing' | 'blinks' | 'flickers';

/** When the picture changed, judged from the stream without decoding it. Times are those of arrival. */
export class Frames {
  /** Whether a stream is running. */
  live = false;
  /** When any frame last arrived, a repeated one included. */
  frameAt = 0;
  changedAt = 0;
  /** When the present animation, or the last one, began. */
  movingSince = 0;
  /** How much later than others of its stream the last frame came. */
  behindMs = 0;
  readonly #now: () => number;
  readonly #recent: Change[] = [];
  /** The newest change that has left `#recent` and was no blink. */
  #olderChangeAt = 0;
  #delays: number[] = [];
  #keyframeBytes = 0;
  #lastPts = NaN;
  #rested = true;

  constructor(now: () => number) {
    this.#now = now;
  }

  get moving(): boolean {
    return !this.#rested && this.#now() - this.changedAt < QUIET_MS;
  }

  /** When the lack of a next frame becomes the likely end of an animation. A slow link brings frames in bursts. */
  get pausesAt(): number {
    const recent = this.#recent.slice(-4);
    const gaps = recent.slice(1).map(({ at }, index) => at - (recent[index]?.at ?? at));
    const longest = Math.max(0, ...gaps.filter((gap) => gap < ANIMATION_GAP_MS));
    return this.changedAt + clamp(1.5 * longest, PAUSE_MS.least, PAUSE_MS.most);
  }

  /** Whether one animation has run from `time` until now. */
  animatedSince(time: number): boolean {
    return this.movingSince < time && this.#now() - this.changedAt < ANIMATION_GAP_MS;
  }

  changedBetween(from: number, to: number, ignoring: Ignoring): boolean {
    const counts = (change: Change): boolean =>
      ignoring === 'nothing' || !(ignoring === 'blinks' ? this.#isBlink(change) : this.#isFlicker(change));
    return (
      this.#olderChangeAt >= from ||
      this.#recent.some((change) => change.at >= from && change.at <= to && counts(change))
    );
  }

  /** Whether it is motion. A keyframe that we asked for is not, though it may hide a change. */
  add({ pts, data, keyframe }: VideoPacket & { type: 'frame' }, requested: boolean): boolean {
    const at = (this.frameAt = this.#now());
    const repeated = isRepeat(pts - this.#lastPts);
    const isMotion = !repeated && !(requested && this.live);
    this.#lastPts = pts;
    this.live = true;
    if (keyframe) this.#keyframeBytes = data.length;
    if (repeated) {
      this.#rested = true;
      // A repeat that comes in time shows that a stream that was held up has caught up.
      this.behindMs = clamp(at - pts / 1000 - Math.min(...this.#delays), 0, this.behindMs);
    } else this.#remember({ at, pts: pts / 1000, bytes: keyframe ? null : data.length });
    if (!isMotion) return false;
    if (at - this.changedAt >= ANIMATION_GAP_MS) this.movingSince = at;
    this.changedAt = at;
    this.#rested = false;
    return true;
  }

  end(): void {
    this.live = false;
    this.behindMs = 0;
    this.#rested = true;
    this.#lastPts = NaN;
    this.#delays = [];
  }

  #isFlicker(one: Change): boolean {
    return (
      (one.bytes ?? Infinity) <= Math.max(256, this.#keyframeBytes * FLICKER_SHARE) &&
      !this.#recent.some((other) => other !== one && Math.abs(one.pts - other.pts) <= 2 * CARET_TOLERANCE_MS)
    );
  }

  #isBlink(change: Change): boolean {
    const isPartner = (other: Change): boolean =>
      Math.abs(Math.abs(change.pts - other.pts) - CARET_MS) <= CARET_TOLERANCE_MS &&
      (change.bytes ?? 0) <= 2 * (other.bytes ?? 0) + 64 &&
      this.#isFlicker(other);
    return this.#isFlicker(change) && this.#recent.some(isPartner);
  }

  #remember(change: Change): void {
    const delay = change.at - change.pts;
    // The first picture after a restart of the encoder can bear the time at which it was last drawn.
    if (change.bytes !== null) {
      this.#delays = [...this.#delays.slice(-CHANGES_KEPT), delay];
      this.behindMs = delay - Math.min(...this.#delays);
    }
    this.#recent.push(change);
    const [oldest] = this.#recent;
    if (!oldest || this.#recent.length <= CHANGES_KEPT) return;
    if (!this.#isBlink(oldest)) this.#olderChangeAt = oldest.at;
    this.#recent.shift();
  }
}
