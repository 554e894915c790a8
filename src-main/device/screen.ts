import { setTimeout as sleep } from 'node:timers/promises';
import type { AdbLink } from '@main/adb/link';
import { CARET_MS } from '@main/mirror/activity';
import type { VideoFeed } from '@main/mirror/video-feed';
import { Changes, unless } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { TapscopeError } from '@shared/errors';
import type { Bounds } from '@shared/geometry/spaces';
import type { Observation, Picture } from '@shared/observation';
import type { UiTree } from '@shared/tree/model';
import { focusedField } from '@shared/tree/nodes';
import type { Camera } from './capture/camera';
import type { GeometryTracker } from './displays/geometry-tracker';
import type { InputRoute } from './input/input-route';
import type { CaptureOptions, PhoneTrees } from './phone';
import { comparePictures, isComplete, treesDiffer } from './screen-changes';

/** A stream can stall unnoticed, so its silence counts for this long after other evidence. */
const SILENCE_MS = 10_000;
/** A tree that comes sooner than this is cheaper than a screenshot. */
const QUICK_TREE_MS = 500;
/** What has only just arrived is not read again: a second reading would be no newer at its end. */
const JUST_READ_MS = 500;
/** A reading that took this long to fail is not repeated while its cause lasts, for at most a minute. */
const SLOW_FAILURE_MS = 900;
const FAILURE_MS = 60_000;
/** Up to this share of the screen may change, as under a spinner, while the rest is still the same screen. */
const SMALL_SHARE = 0.05;
/** How old a picture may be that stands as evidence beside a newer tree. */
const EVIDENCE_MS = 3000;
/**
 * A dump that takes a real phone's time has read nothing in its first second, in which it waits for the screen to be
 * idle: `waitForIdle(1000, 10000)` in AOSP's DumpCommand.java.
 */
const DUMP_MS = 2000;
const DUMP_IDLE_MS = 1000;
const POLL_MS = 100;
const TURN_ATTEMPTS = 3;

export interface ScreenNeeds {
  adb: AdbLink;
  video: VideoFeed;
  tracker: GeometryTracker;
  camera: Camera;
  trees: PhoneTrees;
  route: InputRoute;
}

export interface LookOptions {
  /** With `optional`, the caller can do without, so a dump that has just timed out is not tried again. */
  tree?: boolean | 'optional';
  /** With `optional`, it is taken only where it makes confirming the tree cheaper, and may be missing. */
  picture?: boolean | 'optional';
  /** The picture is only evidence, so that of the last reading will do while the tree is the same. */
  forEvidence?: boolean;
  /** What is found will be confirmed before it is touched, so a tree that has just come will do. */
  confirmsLater?: boolean;
  /** When the caller began. What was seen earlier is used only once it is known to hold after that. */
  since?: number;
  /** Reads the tree even if the last one holds. */
  fresh?: boolean;
  /** The tree is shown to somebody, so it is read once more if the screen changed during the reading. */
  forShow?: boolean;
  signal?: AbortSignal;
}

interface Reading {
  observation: Observation & { tree: UiTree };
  arrivedAt: number;
  /** A picture from no later than the tree. While the screen looks like it, the tree holds. */
  reference: Picture | null;
  /** The tree is known to have held at this time. Null once it is known not to. */
  heldAt: number | null;
  /** Its picture is from well before its tree: good as evidence, but not to aim by. */
  hasOlderPicture: boolean;
  /** An animation ran throughout. */
  animated: boolean;
}

export class Screen {
  /** Announces each new reading, and whatever changes `stale` or `isReading`. */
  readonly changes = new Changes();
  readonly #needs: ScreenNeeds;
  #last: Reading | null = null;
  #lastPicture: { picture: Picture; arrivedAt: number } | null = null;
  #pending: { startedAt: number; done: Promise<unknown> } | null = null;

  constructor(needs: ScreenNeeds) {
    this.#needs = needs;
  }

  /** The newest observation with a tree, of any age, unless the screen has turned since. */
  get latest(): Reading['observation'] | null {
    const seen = this.#last?.observation;
    return seen && seen.geometry.epoch === this.#needs.tracker.known?.geometry.epoch ? seen : null;
  }

  get isReading(): boolean {
    return this.#pending !== null;
  }

  /** Pictures come from the window's video at once, while a tree takes seconds. */
  get picturesComeFirst(): boolean {
    return this.#needs.camera.usesVideo && !this.#isQuick;
  }

  /** Whether `latest` may be out of date, as far as is known now. Null while no video tells. */
  get stale(): boolean | null {
    const heldAt = this.#usable()?.heldAt;
    if (!heldAt || !this.#needs.adb.connected) return true;
    return this.#needs.video.live ? this.#changedSince(heldAt) : null;
  }

  /** Whether input or the video tells of a change since then. Null while no video tells. */
  changedSince(time: number): boolean | null {
    return this.inputSince(time) || (this.#needs.video.live ? this.#changedSince(time) : null);
  }

  /** Whether an animation has run all the time since then. */
  animatedSince(time: number): boolean {
    return this.#needs.video.activity.animatedSince(time);
  }

  inputSince(time: number): boolean {
    return this.#needs.video.activity.inputAt > time;
  }

  /** The present screen, read only as far as it is asked for and not known already. */
  async look(options: LookOptions = {}): Promise<Observation> {
    const { tree = true, picture = false, since = monotonicNow(), fresh, forShow, signal } = options;
    this.#needs.route.warm();
    if (!tree) return this.#withTree(this.#silentTree(since), picture === true, since, signal);
    const pending = this.#pending;
    if (pending && !fresh && !this.inputSince(pending.startedAt)) await unless(pending.done, signal);

    const last = this.#last;
    if (last && (await this.#stillFails(last, options)))
      return this.#withTree(last.observation.tree, picture === true, since, signal);
    let reading = last;
    if (!reading || fresh || !(await this.#isReusable(reading, since, options))) {
      reading = await this.#read(options);
      const { live, activity } = this.#needs.video;
      const hasMoved = forShow && live && this.stale && !activity.moving;
      const read = reading.observation;
      if (hasMoved && read.tree.status !== 'failed' && !(await this.#evidence(read, null, 0, signal)))
        reading = await this.#read(options);
    }
    const { observation, hasOlderPicture } = reading;
    const isPictured = observation.picture && (options.forEvidence || !hasOlderPicture);
    if (isPictured || picture !== true) return observation;
    return this.#withTree(observation.tree, true, since, signal);
  }

  /**
   * Whether these areas of an observation are still on the screen, asked just before touching them. Null when
   * another look is the cheapest way to tell, or the only one.
   */
  async holds(
    seen: Observation,
    areas: Bounds[],
    since: number,
    signal?: AbortSignal,
  ): Promise<boolean | null> {
    // A server that had to start between the answer and the touch would make the answer old.
    await this.#needs.route.anyChannel(signal);
    if (seen.tree && seen.tree.status !== 'failed')
      return this.#evidence(
        seen,
        areas,
        Math.max(since, seen.tree.capturedAt + seen.tree.durationMs),
        signal,
      );
    const silent = seen.picture && !seen.picture.blank && (await this.#staysSilent(seen.at, since, signal));
    return silent || null;
  }

  /** The present picture with the tree of `before`, if it rests and has changed in this area alone. */
  async changedOnlyIn(area: Bounds, before: Observation, signal: AbortSignal): Promise<Observation | null> {
    if (!this.picturesComeFirst || !isComplete(before.tree) || this.#needs.video.activity.moving) return null;
    const since = this.#needs.video.activity.inputAt;
    const now = await this.look({ tree: false, picture: true, since, signal });
    const isSame =
      now.geometry.epoch === before.geometry.epoch &&
      now.foreground?.activity === before.foreground?.activity;
    const difference =
      isSame && !now.tree && (await comparePictures(before.picture, now.picture, now.geometry));
    // With no change yet, the answer to the touch may still be on its way.
    if (!difference || difference.share === 0 || !difference.isWithin(area)) return null;
    return { ...now, tree: before.tree, outdated: area };
  }

  /** What a person is about to touch there. Null when the screen has changed and a new tree would take long. */
  async beforeTouch(area: Bounds): Promise<Observation | null> {
    const [last, seen] = [this.#last, this.latest];
    if (!last || !seen) return null;
    if (this.stale === false) return seen;
    if (this.#isQuick && !this.#needs.camera.usesVideo) return this.look({ fresh: true, picture: true });
    const difference = await comparePictures(
      last.reference ?? seen.picture,
      await this.#shoot({ uncovered: true }),
      seen.geometry,
    );
    return difference && !difference.touches(area) ? seen : null;
  }

  /**
   * Looks until `accepts` is content or the time is up, and ends within one reading after that. Unless a time
   * is given it allows 3 s and two readings, however slow they are.
   */
  async waitFor(
    accepts: (now: Observation) => Promise<boolean> | boolean,
    { timeoutMs, ...options }: LookOptions & { timeoutMs?: number },
  ): Promise<Observation> {
    const { video } = this.#needs;
    const started = monotonicNow();
    let seen = await this.look(options);
    const readingMs = seen.tree?.status === 'failed' ? 0 : (seen.tree?.durationMs ?? 0);
    const deadline = started + (timeoutMs ?? 3000 + 2 * readingMs);
    for (let isLast = timeoutMs === 0; !(await accepts(seen));) {
      const failed = seen.tree?.status === 'failed';
      const readAt = seen.tree?.capturedAt ?? seen.at;
      // The video lags, and a tree can change under a still picture, so only a new reading proves a miss.
      if (failed || readAt >= started) {
        const changed = (): boolean => this.changedSince(readAt) !== false;
        if (monotonicNow() >= deadline && (isLast || !changed())) break;
        const isCheap = !options.tree || (this.#isQuick && !failed);
        const patience = Math.min(deadline - monotonicNow(), isCheap ? 0 : changed() ? 1000 : 3000);
        await sleep(POLL_MS, undefined, { signal: options.signal });
        await video.activity.changes.until(
          () => changed() && !video.activity.moving,
          patience,
          options.signal,
        );
        isLast = monotonicNow() >= deadline;
        if (isLast && failed) break;
      }
      seen = await this.look({ ...options, fresh: true, since: monotonicNow() });
    }
    return seen;
  }

  /**
   * Keeps `latest` current until `until` aborts, reading whenever the screen has changed and come to rest.
   * A reading under way then goes on for whoever looks next, unless `signal` aborts too.
   */
  async follow(until: AbortSignal, signal = until): Promise<void> {
    const { adb, video } = this.#needs;
    const { activity } = video;
    // Input that changes nothing is followed by no frame.
    const rests = (): boolean =>
      !activity.moving && monotonicNow() - activity.inputAt > (activity.reacted ? 120 : 600);
    while (!until.aborted && !signal.aborted) {
      let pause = POLL_MS;
      if (adb.connected && this.stale && (rests() || this.#isQuick || !this.latest) && !this.#pending) {
        // Pictures of a moving screen prove nothing, and would take the decoder from the stage.
        const still = activity.moving ? { fresh: true } : ({ picture: 'optional', forShow: true } as const);
        const options = { tree: 'optional', since: 0, signal, ...still } as const;
        const seen = await this.look(options).catch(() => null);
        if (!seen || seen.tree?.status === 'failed' || activity.moving) pause = 1000;
      }
      this.changes.announce();
      await sleep(pause, undefined, { signal: until }).catch(() => {});
    }
  }

  get #lagMs(): number {
    return this.#needs.video.activity.lagMs;
  }

  get #isQuick(): boolean {
    const tree = this.#last?.observation.tree;
    return tree !== undefined && tree.status !== 'failed' && tree.durationMs < QUICK_TREE_MS;
  }

  /** The last reading, unless input, a turn of the screen or other evidence has outdated it. */
  #usable(): Reading | null {
    const last = this.#last;
    const tree = this.latest?.tree;
    const isOwn = tree?.source === this.#needs.trees.source;
    return last?.heldAt && tree && isOwn && !this.inputSince(tree.capturedAt) ? last : null;
  }

  /** Blinks are left out only while a field has the focus. */
  #changedSince(time: number): boolean {
    const beats = focusedField(this.#last?.observation.tree) ? [CARET_MS] : [];
    return this.#needs.video.activity.changedBetween(time, Infinity, beats);
  }

  /** With no frame since the last input, a screen that did not change and a stalled stream look alike. */
  #isSilent(time: number): boolean {
    const { frameAt, inputAt } = this.#needs.video.activity;
    return frameAt > inputAt && monotonicNow() - time < SILENCE_MS && this.changedSince(time) === false;
  }

  /** Whether the video shows no change from `from` until `until`, which it takes its lag to tell. */
  async #staysSilent(from: number, until: number, signal?: AbortSignal): Promise<boolean> {
    const lag = from >= until ? 0 : until + this.#lagMs - monotonicNow();
    if (lag > 0 && this.#isSilent(from)) await sleep(lag, undefined, { signal });
    return this.#isSilent(from);
  }

  #silentTree(since: number): UiTree | null {
    const last = this.#usable();
    const tree = last?.observation.tree;
    return last?.heldAt && tree?.status === 'ok' && last.heldAt >= since && this.#isSilent(last.heldAt)
      ? tree
      : null;
  }

  /** Whether the tree held at `until`, in these areas or everywhere: by the video, or else by a picture. */
  async #evidence(
    seen: Observation,
    areas: Bounds[] | null,
    until: number,
    signal?: AbortSignal,
  ): Promise<boolean | null> {
    const { camera, tracker } = this.#needs;
    const last = this.#usable();
    if (!last?.heldAt || last.observation.tree !== seen.tree) return false;
    const videoIsBehind = last.heldAt < until && monotonicNow() < until + this.#lagMs;
    // A secure window is black in the video and in pictures, whatever it shows.
    if (seen.picture?.blank || (this.#isQuick && videoIsBehind)) return null;
    if (await this.#staysSilent(last.heldAt, until, signal)) return true;
    if (!last.reference || (areas && this.#isQuick && !camera.usesVideo)) return null;

    if (camera.usesVideo)
      await sleep(Math.max(0, until + this.#lagMs - monotonicNow()), undefined, { signal });
    const [now, { geometry }] = await Promise.all([
      this.#shoot({ uncovered: true, signal }),
      unless(tracker.current(), signal),
    ]);
    if (geometry.epoch !== seen.geometry.epoch) return false;
    const difference = await comparePictures(last.reference, now, geometry);
    if (!now || !difference) return null;
    last.heldAt = difference.share === 0 ? now.capturedAt : null;
    this.changes.announce();
    if (!areas) return difference.share === 0;
    return difference.share < SMALL_SHARE && !areas.some((area) => difference.touches(area));
  }

  async #isReusable(
    last: Reading,
    since: number,
    { forShow, confirmsLater, signal }: LookOptions,
  ): Promise<boolean> {
    const { tree } = last.observation;
    if (last !== this.#usable() || tree.status === 'failed') return false;
    const justRead = tree.capturedAt >= since && monotonicNow() - last.arrivedAt < JUST_READ_MS;
    if (justRead && !(this.stale && (forShow || (this.#isQuick && !confirmsLater)))) return true;
    return (await this.#evidence(last.observation, null, since, signal)) === true;
  }

  /** `uiautomator dump` waits ten seconds for a screen that never rests, and would do so at every step. */
  async #stillFails(
    last: Reading,
    { tree: need, since = Infinity, fresh, signal }: LookOptions,
  ): Promise<boolean> {
    const { video, tracker, trees } = this.#needs;
    const { tree, picture, geometry, foreground } = last.observation;
    const age = monotonicNow() - last.arrivedAt;
    if (tree.status !== 'failed' || tree.durationMs < SLOW_FAILURE_MS || age > FAILURE_MS) return false;
    if (tree.source !== trees.source) return false;
    if (!fresh && tree.capturedAt >= since && age < JUST_READ_MS && !this.inputSince(tree.capturedAt))
      return true;
    const { windows } = await unless(tracker.complete(), signal);
    if (windows.foreground?.activity !== foreground?.activity) return false;
    if (last.animated) return video.activity.animatedSince(last.arrivedAt);
    // A ticking label rests between its ticks, so only the look of the screen says that it is still there.
    if (
      need !== 'optional' ||
      (video.live && tree.capturedAt < since && this.#isSilent(monotonicNow() - 1500))
    )
      return false;
    const now = this.#recentPicture(since) ?? (await this.#shoot({ signal }));
    return ((await comparePictures(picture, now, geometry))?.share ?? 1) < SMALL_SHARE;
  }

  async #capture(options: CaptureOptions): Promise<Picture> {
    const picture = await this.#needs.camera.capture({ mime: 'image/jpeg', ...options });
    if (!options.uncovered) this.#lastPicture = { picture, arrivedAt: monotonicNow() };
    return picture;
  }

  /** For evidence, which a phone that gives no picture must do without. */
  #shoot(options: CaptureOptions): Promise<Picture | null> {
    return this.#capture(options).catch(() => {
      options.signal?.throwIfAborted();
      return null;
    });
  }

  #recentPicture(since: number): Picture | null {
    if (!this.#lastPicture) return null;
    const { picture, arrivedAt } = this.#lastPicture;
    if (picture.capturedAt < since || this.inputSince(picture.capturedAt)) return null;
    const justTaken = picture.source !== 'video' && monotonicNow() - arrivedAt < JUST_READ_MS;
    return justTaken || this.#isSilent(picture.capturedAt) ? picture : null;
  }

  #withTree(
    tree: UiTree | null,
    pictured: boolean,
    since: number,
    signal?: AbortSignal,
  ): Promise<Observation> {
    return this.#observe(async (attempt) => {
      const recent = attempt === 0 ? this.#recentPicture(since) : null;
      return {
        picture: pictured ? (recent ?? (await this.#capture({ signal }))) : null,
        tree: attempt === 0 ? tree : null,
      };
    }, signal);
  }

  /** Binds what `take` gives to one geometry, and takes it again if the screen turned meanwhile. */
  async #observe<Parts extends Pick<Observation, 'picture' | 'tree'>>(
    take: (attempt: number) => Promise<Parts>,
    signal?: AbortSignal,
  ): Promise<Omit<Observation, keyof Parts> & Parts> {
    const { adb, tracker } = this.#needs;
    for (let attempt = 0; attempt < TURN_ATTEMPTS; attempt++) {
      const started = monotonicNow();
      const { epoch } = (await unless(tracker.latest(), signal)).geometry;
      const [parts, first] = await Promise.all([take(attempt), unless(tracker.complete(), signal)]);
      // Windows that were read beside a quick tree are as new as it is.
      const enough = parts.tree && parts.tree.durationMs < QUICK_TREE_MS ? started : undefined;
      const { geometry, windows } =
        parts.tree || parts.picture ? await unless(tracker.complete(enough), signal) : first;
      if (geometry.epoch !== epoch) continue;
      const at = Math.min(started, parts.picture?.capturedAt ?? started);
      const observation = {
        id: crypto.randomUUID(),
        serial: adb.serial,
        at,
        geometry,
        foreground: windows.foreground,
      };
      return { ...observation, ...parts } as Omit<Observation, keyof Parts> & Parts;
    }
    throw new TapscopeError('stale-geometry', 'The screen keeps turning or changing size.', {
      cure: 'Let the phone lie still, or turn off auto-rotate.',
    });
  }

  async #read({ picture: need, forShow, forEvidence, signal }: LookOptions): Promise<Reading> {
    const { camera, trees, video } = this.#needs;
    const isDump = trees.source !== 'uiautomator2';
    const wasLive = video.live;
    const pictured = need === true || (need === 'optional' && (forShow || !this.#isQuick));
    const earlier = this.#last && !this.inputSince(this.#last.observation.at) ? this.#last.observation : null;
    let picturedAt = 0;
    const spare = forEvidence && this.#isQuick && !camera.usesVideo ? earlier?.picture : null;
    const reading = this.#observe(async (attempt) => {
      if (earlier && spare && attempt === 0 && monotonicNow() - spare.capturedAt < EVIDENCE_MS) {
        const tree = await trees.read({ signal });
        if (treesDiffer(earlier.tree, tree) === false) return { picture: spare, tree };
      }
      let read: Promise<UiTree> | undefined;
      const readTree = (): Promise<UiTree> => (read ??= trees.read({ signal }));
      const onTaken = (): Promise<unknown> => {
        picturedAt = monotonicNow();
        return readTree().catch(() => {});
      };
      const shooting = pictured
        ? need === true
          ? this.#capture({ onTaken, signal })
          : this.#shoot({ onTaken, signal })
        : null;
      // Only the video can tell that a picture taken during a reading is of the same screen.
      if (camera.usesVideo || (!wasLive && isDump && !this.#isQuick)) await shooting;
      const [picture, tree] = await Promise.all([shooting, readTree()]);
      return { picture, tree };
    }, signal).then((observation) => {
      const { picture, tree } = observation;
      const { capturedAt } = tree;
      const readAt =
        tree.source === 'dump' && tree.durationMs >= DUMP_MS ? capturedAt + DUMP_IDLE_MS : capturedAt;
      const seenUntil = picturedAt + this.#lagMs;
      const isOfTree =
        picturedAt <= readAt ||
        (wasLive &&
          video.live &&
          monotonicNow() >= seenUntil &&
          !video.activity.changedBetween(readAt, seenUntil, [CARET_MS, 1000]));
      // The picture of the last reading serves again only if that had the same tree.
      const before = earlier && treesDiffer(earlier.tree, tree) === false ? earlier.picture : null;
      const animated = video.live && video.activity.animatedSince(capturedAt + tree.durationMs / 2);
      const reference = (isOfTree && picture) || before;
      const hasOlderPicture = picturedAt < capturedAt - JUST_READ_MS;
      const known = { reference, heldAt: readAt, hasOlderPicture, animated };
      return (this.#last = { observation, arrivedAt: monotonicNow(), ...known });
    });
    const pending = (this.#pending = { startedAt: monotonicNow(), done: reading.catch(() => {}) });
    this.changes.announce();
    return reading.finally(() => {
      if (this.#pending === pending) this.#pending = null;
      this.changes.announce();
    });
  }
}
