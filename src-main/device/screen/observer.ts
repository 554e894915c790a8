import { isDeepStrictEqual } from 'node:util';
import { logged } from '@main/support/debug-log';
import { Changes, unless } from '@main/support/waiting';
import { TapscopeError } from '@shared/errors';
import type { Observation, Picture } from '@shared/observation';
import type { UiTree } from '@shared/tree/model';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import type { Camera, CaptureOptions } from '../capture/camera';
import type { DisplayState, GeometryTracker } from '../displays/geometry-tracker';
import { comparePictures, hasSameWindows, isComplete, isSameLayout, treesDiffer } from '../screen-changes';
import type { PhoneTrees } from '../tree/trees';
import {
  hasPausedAfterInput,
  isSilentSince,
  pictureHolds,
  videoShowsPresent,
  windowsNeededSince,
} from './freshness';
import type { Input, Reading, Timeline } from './timeline';

const TURN_ATTEMPTS = 3;

export interface ObserverNeeds {
  serial: string;
  timeline: Timeline;
  tracker: GeometryTracker;
  camera: Camera;
  trees: PhoneTrees;
}

export interface ReadOptions {
  /** With `optional`, it is taken only where it makes confirming the tree cheaper, and may be missing. */
  picture?: boolean | 'optional';
  /** The tree is shown to somebody, so it is read once more if the screen changed during the reading. */
  forShow?: boolean;
  /** The picture is a `screencap`, which is ahead of the video. */
  lossless?: boolean;
  signal?: AbortSignal;
}

/** A picture that may be kept, and the tree that was known when it was asked for. */
interface Shot {
  askedAt: number;
  tree: UiTree | null;
  picture: Promise<Picture>;
  arrived?: { picture: Picture; at: number };
}

/** Fetches trees and pictures, binds them to one geometry, and writes them on the timeline. */
export class Observer {
  /** Announces the start and the end of each reading. */
  readonly changes = new Changes();
  pending: { startedAt: number; done: Promise<unknown> } | null = null;
  readonly #needs: ObserverNeeds;
  readonly #evidence = new Set<Promise<unknown>>();
  #shot: Shot | null = null;
  #expectedAfter: Input | null = null;
  /** The windows must be no older than the first tree of the present layout. */
  #layoutFrom = 0;

  constructor(needs: ObserverNeeds) {
    this.#needs = needs;
  }

  /** Whether trees come quickly, as measured or, before the first, as their source promises. */
  get isQuick(): boolean {
    const { timeline, trees } = this.#needs;
    return timeline.pace.hasQuickTrees || SOURCE_ABILITIES[trees.source].quick;
  }

  read(options: ReadOptions): Promise<Reading> {
    const reading = this.#read(options);
    const pending = (this.pending = { startedAt: this.#needs.timeline.now(), done: reading.catch(() => {}) });
    this.changes.announce();
    return reading.finally(() => {
      if (this.pending === pending) this.pending = null;
      this.changes.announce();
    });
  }

  /** The present screen with a tree that is known to hold, or with none. */
  withTree(
    tree: UiTree | null,
    pictured: boolean,
    since: number,
    options: CaptureOptions,
  ): Promise<Observation> {
    const { timeline, tracker } = this.#needs;
    return this.#observe(async (isFirst) => {
      // A quick tree came with its windows, and they hold as long as it does.
      const hasWindows = isFirst && isComplete(tree) && timeline.pace.hasQuickTrees;
      const [picture, state] = await Promise.all([
        pictured ? this.#present(isFirst ? since : Infinity, options) : null,
        unless(hasWindows ? tracker.current() : tracker.complete(), options.signal),
      ]);
      const latest = pictured ? await unless(tracker.current(), options.signal) : state;
      return { picture, tree: isFirst ? tree : null, state: latest };
    }, options.signal);
  }

  /** Once for each input, which may bring a window. Listing them takes longer than reading a tree. */
  expectWindows(): void {
    const { timeline, trees } = this.#needs;
    const { input } = timeline;
    if (input && input !== this.#expectedAfter) trees.expectWindows();
    this.#expectedAfter = input;
  }

  /** Reads a tree. If the screen has paused after its input, the picture that will be asked for is begun with it. */
  async readWithPictureAhead(signal?: AbortSignal): Promise<Reading> {
    const { camera, timeline } = this.#needs;
    const isAtHand = this.#shot && isSilentSince(timeline, this.#shot.askedAt);
    // A frame that is about to come is sooner than a `screencap`.
    const awaitsFrame = camera.usesVideo && !videoShowsPresent(timeline);
    if (isAtHand || awaitsFrame || !hasPausedAfterInput(timeline)) return this.read({ signal });
    const read = this.read({ signal });
    const picture = this.#capture({ onTaken: () => read.catch(() => {}), signal });
    picture.then((taken) => camera.retakeAhead(taken)).catch(() => {});
    // The video is behind the tree, so only its silence can vouch for a frame.
    const isOfTree = !camera.usesVideo;
    const reading = await read;
    if (isOfTree && this.#shot?.picture === picture) this.#shot.tree = reading.observation.tree;
    return reading;
  }

  /** Holds a new picture against that of a reading. */
  async compare(reading: Reading, options: CaptureOptions): Promise<void> {
    const { camera, timeline, tracker } = this.#needs;
    const { tree, picture, geometry } = reading.observation;
    const at = timeline.now();
    const [now] = await Promise.all([
      this.#optional(camera.capture({ mime: 'image/jpeg', uncovered: true, ...options }), options),
      unless(tracker.current(), options.signal),
    ]);
    const before = tree.status === 'failed' ? picture : (reading.reference ?? picture);
    timeline.pictureCompared(reading, at, await comparePictures(before, now, geometry, tree));
  }

  /**
   * A picture of the present screen for a log. The last one serves while no input has followed it and the tree is
   * the same. Null when none could be taken before the next input.
   */
  evidence(tree: UiTree | null, signal?: AbortSignal): Promise<Picture | null> {
    const { timeline } = this.#needs;
    const [last, inputAt] = [this.#shot, timeline.inputAt];
    const isSame =
      last &&
      last.askedAt >= inputAt &&
      (treesDiffer(last.tree, tree) === false || isSilentSince(timeline, last.askedAt));
    const picture = (isSame ? last.picture : this.#capture({ signal }, tree))
      // The secret cover takes a picture again when the screen has changed under it.
      .then((taken) =>
        timeline.inputAt > inputAt && taken.capturedAt > (timeline.input?.at ?? 0) ? null : taken,
      )
      .finally(() => this.#evidence.delete(picture));
    this.#evidence.add(picture);
    return picture;
  }

  async evidenceTaken(): Promise<void> {
    await Promise.allSettled(this.#evidence);
  }

  async #present(since: number, options: CaptureOptions): Promise<Picture> {
    const { timeline } = this.#needs;
    const last = options.lossless ? null : this.#shot;
    if (last && !last.arrived && last.askedAt >= Math.max(since, timeline.inputAt)) {
      await unless(
        last.picture.catch(() => {}),
        options.signal,
      );
      // A new one would be no truer of a screen that never rests.
      if (last.arrived && timeline.frames.animatedSince(last.askedAt)) return last.picture;
    }
    return last?.arrived && pictureHolds(timeline, last.arrived.picture, last.arrived.at, since)
      ? last.picture
      : this.#capture(options);
  }

  #capture(options: CaptureOptions, tree: UiTree | null = null): Promise<Picture> {
    const { camera, timeline } = this.#needs;
    const picture = camera.capture({ mime: 'image/jpeg', ...options }).then((taken) => {
      shot.arrived = { picture: taken, at: timeline.now() };
      return taken;
    });
    const shot: Shot = (this.#shot = { askedAt: timeline.now(), tree, picture });
    picture.catch(() => this.#shot === shot && (this.#shot = null));
    return picture;
  }

  /** For what a phone that gives no picture must do without. */
  async #optional(picture: Promise<Picture>, { signal }: CaptureOptions): Promise<Picture | null> {
    const taken = await picture.catch(logged('take a picture', null));
    signal?.throwIfAborted();
    return taken;
  }

  /** Binds what `take` gives to one geometry, and takes it again if the screen turned meanwhile. */
  async #observe<Tree extends UiTree | null>(
    take: (isFirst: boolean) => Promise<{ picture: Picture | null; tree: Tree; state: DisplayState }>,
    signal?: AbortSignal,
  ): Promise<Observation & { tree: Tree }> {
    const { serial, timeline, tracker } = this.#needs;
    for (let attempt = 0; attempt < TURN_ATTEMPTS; attempt++) {
      const started = timeline.now();
      const { epoch } = (await unless(tracker.latest(), signal)).geometry;
      const { picture, tree, state } = await take(attempt === 0);
      const { geometry, windows } = state;
      if (geometry.epoch !== epoch) continue;
      const at = Math.min(started, picture?.capturedAt ?? started);
      return { id: crypto.randomUUID(), serial, at, geometry, foreground: windows.foreground, picture, tree };
    }
    throw new TapscopeError('stale-geometry', 'The screen keeps turning or changing size.', {
      cure: 'Let the phone lie still, or turn off auto-rotate.',
    });
  }

  async #read({ picture: need, forShow, lossless, signal }: ReadOptions): Promise<Reading> {
    const { camera, timeline, tracker, trees } = this.#needs;
    const { frames } = timeline;
    const { isQuick } = this;
    const pictured = need === true || (need === 'optional' && (!isQuick || (forShow && camera.usesVideo)));
    let takenBy = Infinity;
    const observation = await this.#observe(async () => {
      const earlier = timeline.reading?.observation;
      if (isQuick) this.expectWindows();
      const windowsFrom = windowsNeededSince(timeline);
      // They take longer than a quick tree, so where that may show another screen they are asked for first.
      const mayDiffer = isQuick && (!timeline.current || timeline.changedSince(timeline.current.heldAt));
      (mayDiffer ? tracker.since(windowsFrom) : tracker.complete()).catch(logged('read the windows'));
      let read: Promise<UiTree> | undefined;
      const readTree = (): Promise<UiTree> => (read ??= trees.read({ signal }));
      const onTaken = (): Promise<unknown> => {
        takenBy = timeline.now();
        return readTree().catch(() => {});
      };
      const taking = pictured ? this.#capture({ onTaken, lossless, signal }) : null;
      const shooting = need === true ? taking : taking && this.#optional(taking, { signal });
      // Only the video can tell that a picture taken during a reading is of the same screen. The first dump does not
      // wait for the video to start: it idles for a second, and a picture that comes later is not relied on.
      const isFirstDump = !earlier && trees.source === 'dump';
      if (!isQuick && (camera.usesVideo || (!frames.live && !isFirstDump))) await shooting;
      const [picture, tree] = await Promise.all([shooting, readTree()]);
      if (picture?.source === 'video') takenBy = picture.capturedAt;
      if (taking && this.#shot?.picture === taking) this.#shot.tree = tree;

      // Another screen may have come and gone between the two trees, and the tracker be left with that one.
      const { geometry, windows } = tracker.known ?? {};
      const isUnchanged =
        earlier &&
        isSameLayout(earlier.tree, tree) &&
        isDeepStrictEqual([earlier.geometry, earlier.foreground], [geometry, windows?.foreground]);
      if (!isUnchanged) this.#layoutFrom = windowsFrom;
      // Those of a moving layout that is only shown can follow.
      const canFollow =
        forShow && frames.moving && !pictured && earlier && hasSameWindows(earlier.tree, tree);
      const state = await unless(
        isQuick ? tracker.since(canFollow ? 0 : this.#layoutFrom) : tracker.complete(),
        signal,
      );
      // An app can come to the front between the list of windows and the tree.
      const isOvertaken =
        isQuick &&
        earlier &&
        tree.status === 'ok' &&
        !hasSameWindows(earlier.tree, tree) &&
        !tree.nodes.some((node) => node.package === state.windows.foreground?.package);
      return { picture, tree, state: isOvertaken ? await unless(tracker.reread(), signal) : state };
    }, signal);
    return timeline.treeRead(observation, takenBy);
  }
}
