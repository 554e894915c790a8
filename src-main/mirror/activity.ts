import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import type { VideoPacket } from '@shared/video';

/**
 * Android sends a still screen's last frame again after 100 ms, up to ten times, and stamps each copy exactly
 * that much later. Sizes tell nothing, since encoders use the copies to sharpen the picture.
 */
const REPEAT_MICROSECONDS = 100_000;
const REPEAT_TOLERANCE = 5;
/** For an encoder that repeats nothing. */
const QUIET_MS = 200;
/** Frames further apart than this are not one animation. A caret's are. */
const ANIMATION_GAP_MS = 400;
/** A caret turns on or off this often: `Editor.BLINK` in AOSP, and the same in Compose and Flutter. */
export const CARET_MS = 500;
const BEAT_TOLERANCE_MS = 70;
const LAG_MS = { least: 300, most: 1000, margin: 100 };
/** A blink is smaller than this share of a whole picture. */
const BLINK_SHARE = 0.1;
const CHANGES_KEPT = 128;

interface Change {
  at: number;
  /** The phone's own clock, in milliseconds, which the link's jitter does not touch. */
  pts: number;
  /** Null for a keyframe, whose size says nothing of how much changed. */
  bytes: number | null;
}

/** Whether the picture is moving, judged from the stream without decoding it. Times are epoch milliseconds. */
export class Activity {
  readonly changes = new Changes();
  readonly rests = new Changes();
  inputAt = 0;
  /** When any frame last arrived, a repeated one included. */
  frameAt = 0;
  /** When the picture last changed, or may have. */
  changedAt = 0;
  /** Whether the picture changed after the last input; null when no stream was watching. */
  reacted: boolean | null = null;
  #watching = false;
  #movingSince = 0;
  #keyframeBytes = 0;
  #reactionsMs: number[] = [];
  readonly #recent: Change[] = [];
  /** The newest change that has left `#recent` and was no blink. */
  #olderChangeAt = 0;
  #lastPts: number | undefined;
  #quiet: NodeJS.Timeout | undefined;

  get moving(): boolean {
    return this.#quiet !== undefined;
  }

  /** How long a change may take to show here. The time from input to its first frame is an upper bound. */
  get lagMs(): number {
    return Math.min(
      LAG_MS.most,
      Math.max(LAG_MS.least, ...this.#reactionsMs.map((ms) => ms + LAG_MS.margin)),
    );
  }

  /** Whether one animation has run from `time` until now. */
  animatedSince(time: number): boolean {
    return this.#movingSince < time && monotonicNow() - this.changedAt < ANIMATION_GAP_MS;
  }

  /** Whether the picture changed in that time, leaving out small changes that keep one of the `beats`. */
  changedBetween(from: number, to = Infinity, beats: number[] = []): boolean {
    if (this.#olderChangeAt >= from) return true;
    return this.#recent.some((change) => change.at >= from && change.at <= to && !this.#keeps(change, beats));
  }

  input(): void {
    this.inputAt = monotonicNow();
    this.reacted = this.#watching ? false : null;
  }

  /** For input that took time, such as a swipe. What changed meanwhile is its effect. */
  inputEnded(): void {
    this.inputAt = monotonicNow();
  }

  /** A keyframe that we asked for is no motion, though it may hide a change. */
  frame({ pts, data, keyframe }: VideoPacket & { type: 'frame' }, requested: boolean): void {
    const repeated = Math.abs(pts - (this.#lastPts ?? NaN) - REPEAT_MICROSECONDS) <= REPEAT_TOLERANCE;
    this.#lastPts = pts;
    if (keyframe) this.#keyframeBytes = data.length;
    this.frameAt = monotonicNow();
    if (!repeated)
      this.#remember({ at: this.frameAt, pts: pts / 1000, bytes: keyframe ? null : data.length });
    if (repeated) this.#rest();
    else if (!requested || !this.#watching) {
      if (this.frameAt - this.changedAt >= ANIMATION_GAP_MS) this.#movingSince = this.frameAt;
      this.changedAt = this.frameAt;
      const reactionMs = this.frameAt - this.inputAt;
      if (this.reacted === false && reactionMs < LAG_MS.most)
        this.#reactionsMs = [...this.#reactionsMs, reactionMs].slice(-3);
      if (this.reacted === false) this.reacted = true;
      clearTimeout(this.#quiet);
      this.#quiet = setTimeout(() => this.#rest(), QUIET_MS);
    }
    this.#watching = true;
    this.changes.announce();
  }

  streamEnded(): void {
    clearTimeout(this.#quiet);
    this.#quiet = undefined;
    this.#watching = false;
    this.#lastPts = undefined;
    if (this.reacted === false) this.reacted = null;
    this.changes.announce();
  }

  /** A blink is small and stands alone, a beat away from another such frame of about its size. */
  #keeps(change: Change, beats: number[]): boolean {
    const gap = (a: Change, b: Change): number => Math.abs(a.pts - b.pts);
    const isLone = (one: Change): boolean =>
      (one.bytes ?? Infinity) <= Math.max(256, this.#keyframeBytes * BLINK_SHARE) &&
      !this.#recent.some((other) => other !== one && gap(one, other) <= 2 * BEAT_TOLERANCE_MS);
    const isPartner = (other: Change): boolean =>
      beats.some((beat) => Math.abs(gap(change, other) - beat) <= BEAT_TOLERANCE_MS) &&
      (change.bytes ?? 0) <= 2 * (other.bytes ?? 0) + 64 &&
      isLone(other);
    return beats.length > 0 && isLone(change) && this.#recent.some(isPartner);
  }

  #remember(change: Change): void {
    this.#recent.push(change);
    const [oldest] = this.#recent;
    if (!oldest || this.#recent.length <= CHANGES_KEPT) return;
    if (!this.#keeps(oldest, [CARET_MS])) this.#olderChangeAt = oldest.at;
    this.#recent.shift();
  }

  #rest(): void {
    if (!this.moving) return;
    clearTimeout(this.#quiet);
    this.#quiet = undefined;
    this.changes.announce();
    this.rests.announce();
  }
}
