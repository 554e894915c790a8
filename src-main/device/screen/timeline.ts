import { Changes } from '@main/support/waiting';
import type { Point } from '@shared/geometry/spaces';
import type { Observation, Picture } from '@shared/observation';
import type { UiTree } from '@shared/tree/model';
import { focusedField } from '@shared/tree/nodes';
import type { VideoPacket } from '@shared/video';
import { changedPlaces, isComplete, tickedPlaces, treesDiffer, type Difference } from '../screen-changes';
import { Frames, QUIET_MS } from './frames';
import { ANSWER_MS, Pace } from './pace';

/**
 * A dump that takes a real phone's time has read nothing in its first second, in which it waits for the screen to be
 * idle: `waitForIdle(1000, 10000)` in AOSP's DumpCommand.java.
 */
const DUMP_MS = 2000;
const DUMP_IDLE_MS = 1000;
/** A tree this young is of the screen that an input met, whatever the video says. */
const BASELINE_MS = 1000;
const MOST_TICKING = 4;

export type TreeObservation = Observation & { tree: UiTree };

export interface Reading {
  observation: TreeObservation;
  /** The screen was read at some moment between these two. */
  from: number;
  to: number;
  /** The tree before it, if no input came between them. */
  previous: UiTree | null;
  /** Whether that one was the same, but for what changes by itself. */
  agrees: boolean;
  /** A picture from no later than the tree. While the screen looks like it, the tree holds. */
  reference: Picture | null;
  /** The whole tree is known to have held at this time. */
  heldAt: number;
  /** The newest picture against `reference`. Its difference is null when either shows nothing. */
  compared: { at: number; difference: Difference | null } | null;
}

export interface Input {
  at: number;
  endedAt: number;
  /** Where it tapped. A tap's first frames are its highlight, and prove no effect. */
  tap: Point<'input'> | null;
  /** Whether a stream showed the screen at rest, so that the next frames are of this input. Null with no stream. */
  metRest: boolean | null;
  /** The tree that it met, where that is known. */
  baseline: UiTree | null;
  /** Whether the video has changed since. */
  shown: boolean;
  /** Whether its effect has been seen. */
  answered: boolean;
}

/** What has happened on one display, and when. It holds facts only: `freshness.ts` draws the conclusions. */
export class Timeline {
  readonly now: () => number;
  readonly frames: Frames;
  readonly pace = new Pace();
  /** Announces each new fact. */
  readonly changes = new Changes();
  /** Announces each time that the picture comes to rest. */
  readonly rests = new Changes();
  input: Input | null = null;
  reading: Reading | null = null;
  /** By when the `screencap` that is under way will have taken its picture. */
  exposedAt = 0;
  /** The places of labels that have counted by themselves. They answer no input. */
  #ticking: string[] = [];
  /** False while an earlier input may still be on its way to the video. */
  #measuresLag = false;
  #screencapAt = 0;
  #quiet: NodeJS.Timeout | undefined;

  constructor(now: () => number) {
    this.now = now;
    this.frames = new Frames(now);
  }

  get inputAt(): number {
    return this.input?.endedAt ?? 0;
  }

  get lagMs(): number | null {
    return this.pace.lagMs(this.frames.behindMs);
  }

  get isVideoLate(): boolean {
    return this.pace.isVideoLate(this.frames.behindMs);
  }

  /** The last reading, unless input has followed its start. */
  get current(): Reading | null {
    return this.reading && this.reading.observation.tree.capturedAt >= this.inputAt ? this.reading : null;
  }

  /** Whether the video has shown a change. Blinks are left out only while a field has the focus. */
  changedSince(time: number): boolean {
    const hasCaret = focusedField(this.reading?.observation.tree) !== null;
    return this.frames.changedBetween(time, Infinity, hasCaret ? 'blinks' : 'nothing');
  }

  inputBegan(tap: Point<'input'> | null = null): void {
    const { frames, input: last, current } = this;
    const at = this.now();
    const isKnown =
      current &&
      isComplete(current.observation.tree) &&
      (at - (current.compared?.at ?? current.to) < BASELINE_MS ||
        (frames.live && !this.changedSince(current.heldAt)));
    this.#measuresLag = !last || last.shown || at - last.endedAt >= this.pace.answerMs;
    this.input = {
      ...{ at, endedAt: at, tap, shown: false, answered: false },
      metRest: frames.live ? !frames.moving || !this.changedSince(frames.changedAt) : null,
      baseline: isKnown ? current.observation.tree : null,
    };
    this.changes.announce();
  }

  /** For input that took time, such as a swipe. What changed meanwhile is its effect. */
  inputEnded(): void {
    if (this.input) this.input.endedAt = this.now();
  }

  frame(packet: VideoPacket & { type: 'frame' }, requested: boolean): void {
    const { frames, input } = this;
    const wasLive = frames.live;
    const isMotion = frames.add(packet, requested);
    if (isMotion && wasLive && input && !input.shown && this.changedSince(frames.changedAt)) {
      input.shown = true;
      const ms = frames.changedAt - input.endedAt;
      if (input.metRest && this.#measuresLag && ms < ANSWER_MS) this.pace.measured('lag', ms);
      if (input.metRest && !input.tap && ms < ANSWER_MS) this.pace.measured('answer', ms);
      // Where a tree can tell, a list that only glows, or has not moved yet, has not answered.
      input.answered ||= input.metRest === true && !input.tap && !input.baseline;
    }
    if (isMotion) (this.#quiet ??= setTimeout(() => this.#rest(), QUIET_MS).unref()).refresh();
    else if (!frames.moving) this.#rest();
    this.changes.announce();
  }

  streamEnded(): void {
    this.frames.end();
    if (this.input && !this.input.shown) this.input.metRest = null;
    this.changes.announce();
  }

  /** `takenBy` is the time by which the observation's picture had been taken. */
  treeRead(observation: TreeObservation, takenBy = Infinity): Reading {
    const { tree, picture } = observation;
    const { input, current, frames, lagMs } = this;
    const to = tree.capturedAt + tree.durationMs;
    const from = tree.capturedAt + (tree.source === 'dump' && tree.durationMs >= DUMP_MS ? DUMP_IDLE_MS : 0);
    const previous =
      current && current.observation.tree.status !== 'failed' ? current.observation.tree : null;
    const shownBy = takenBy + (lagMs ?? Infinity);
    const idleMs = tree.source === 'dump' ? Math.min(DUMP_IDLE_MS, tree.durationMs / 2) : 0;
    const isOfTree =
      takenBy <= tree.capturedAt + idleMs ||
      (frames.live && shownBy <= this.now() && !frames.changedBetween(from, shownBy, 'blinks'));
    const isSame = treesDiffer(previous, tree) === false;
    const reference = (isOfTree && picture) || (isSame && current?.reference) || null;

    const agrees = previous !== null && !this.#differ(previous, tree);
    if (previous && (!input || input.answered || from - input.endedAt > ANSWER_MS))
      this.#ticking = [...new Set([...this.#ticking, ...tickedPlaces(previous, tree)])].slice(-MOST_TICKING);
    if (input && tree.capturedAt >= input.endedAt && tree.status !== 'failed') {
      // It is read some time after the effect, which the video dates better.
      const beganAt = frames.movingSince > input.at ? Math.min(frames.movingSince, from) : from;
      if (input.baseline && this.#differ(input.baseline, tree))
        this.#answered(input, beganAt - input.endedAt);
      else if (previous && !agrees) input.answered = true;
    }
    this.pace.measuredTree(tree);
    this.reading = { observation, from, to, previous, agrees, reference, heldAt: from, compared: null };
    this.changes.announce();
    return this.reading;
  }

  screencapBegan(): number {
    this.#screencapAt = this.now();
    this.exposedAt = this.#screencapAt + this.pace.exposureMs;
    return this.#screencapAt;
  }

  screencapEnded(beganAt: number): void {
    this.pace.measured('screencap', this.now() - beganAt);
    if (beganAt >= this.#screencapAt) this.exposedAt = 0;
    this.changes.announce();
  }

  pictureCompared(reading: Reading, at: number, difference: Difference | null): void {
    reading.compared = { at, difference };
    if (difference?.share === 0) reading.heldAt = Math.max(reading.heldAt, at);
    this.changes.announce();
  }

  /** Whether two trees differ in more than what changes by itself. */
  #differ(before: UiTree, after: UiTree): boolean {
    return changedPlaces(before, after).some((place) => !this.#ticking.includes(place));
  }

  #rest(): void {
    if (!this.#quiet) return;
    clearTimeout(this.#quiet);
    this.#quiet = undefined;
    this.changes.announce();
    this.rests.announce();
  }

  #answered(input: Input, afterMs: number): void {
    if (!input.answered && afterMs < ANSWER_MS) this.pace.measured('answer', afterMs);
    input.answered = true;
  }
}
