import { setTimeout as sleep } from 'node:timers/promises';
import type { AdbLink } from '@main/adb/link';
import { logged } from '@main/support/debug-log';
import { Changes, unless } from '@main/support/waiting';
import type { Bounds } from '@shared/geometry/spaces';
import type { Observation, Picture } from '@shared/observation';
import type { Evidence } from '@shared/steps';
import type { UiTree } from '@shared/tree/model';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import type { SecretCover } from '../capture/secret-cover';
import type { InputRoute } from '../input/input-route';
import { comparePictures, isComplete, treesDiffer } from '../screen-changes';
import { showsToast } from '../tree/toasts';
import {
  answerDue,
  isInMotion,
  isNewest,
  isPictureOf,
  isStale,
  judge,
  judgeRest,
  judgeRestByTrees,
  windowsNeededSince,
  type Question,
} from './freshness';
import { Observer, type ObserverNeeds, type ReadOptions } from './observer';
import { ANSWER_MS, LATE_VIDEO_MS } from './pace';
import { settleByPictures } from './settle';
import type { Timeline, TreeObservation } from './timeline';

const POLL_MS = 100;
/** The longest pause between readings that find nothing new. */
const LONGEST_PAUSE_MS = 1000;
const SETTLE_MS = 3000;

export interface ScreenNeeds extends Omit<ObserverNeeds, 'serial'> {
  adb: AdbLink;
  route: InputRoute;
  cover: SecretCover;
  screencap(signal?: AbortSignal): Promise<Uint8Array>;
}

export interface LookOptions extends ReadOptions, Pick<Question, 'confirmsLater'> {
  /** With `optional`, the caller can do without, so a dump that has just timed out is not tried again. */
  tree?: boolean | 'optional';
  /** When the caller began. What was seen earlier is used only once it is known to hold after that. */
  since?: number;
  /** Reads the tree at once, even if the last one holds. */
  fresh?: boolean;
  /** Something is to be shown absent, which takes the screen's answer to the last input, or 3 s. */
  provesAbsence?: boolean;
}

export interface SettleOptions {
  /** When given, a screen that was restless before the input is waited for too. */
  timeoutMs?: number;
  /** Trees may be read, where they are quick and one is known from before the input. */
  byTrees?: boolean;
  /** A picture of the screen at rest will be asked for. */
  pictureFollows?: boolean;
  signal?: AbortSignal;
}

export interface Settling {
  settled: boolean;
  /** Null when that cannot be told. */
  changed: boolean | null;
}

/** Owns what is known of one display. It fetches what `judge` asks for, and has no rules of its own. */
export class Screen {
  /** Announces each new reading, and whatever changes `stale` or `isReading`. */
  readonly changes: Changes;
  readonly #needs: ScreenNeeds;
  readonly #timeline: Timeline;
  readonly #observer: Observer;
  #followers = 0;

  constructor(needs: ScreenNeeds) {
    this.#needs = needs;
    this.#timeline = needs.timeline;
    this.#observer = new Observer({ ...needs, serial: needs.adb.serial });
    this.changes = this.#observer.changes;
  }

  /** The newest observation with a tree, of any age, unless the screen has turned since. */
  get latest(): TreeObservation | null {
    const seen = this.#timeline.reading?.observation;
    return seen && seen.geometry.epoch === this.#needs.tracker.known?.geometry.epoch ? seen : null;
  }

  /** The same, unless input has followed it. A picture that is older than that input is left out. */
  get sinceInput(): TreeObservation | null {
    const seen = this.#timeline.current && this.latest;
    return seen && this.inputSince(seen.at) ? { ...seen, picture: null } : seen;
  }

  /** The same, if a second reading would be no newer. */
  get justRead(): TreeObservation | null {
    return isNewest(this.#timeline) ? this.#usable : null;
  }

  /** The same, if it holds as far as is known with nothing fetched. */
  get known(): TreeObservation | null {
    const askedAt = this.#timeline.now();
    return this.#known({ since: 0, askedAt, readings: 0, patience: 'none', confirmsLater: true });
  }

  /** How long a change may take to show in the video. */
  get mostLagMs(): number {
    return this.#timeline.lagMs ?? LATE_VIDEO_MS;
  }

  get isReading(): boolean {
    return this.#observer.pending !== null;
  }

  /** Pictures come from the window's video at once, while a tree takes seconds. */
  get picturesComeFirst(): boolean {
    return this.#needs.camera.usesVideo && !this.#observer.isQuick;
  }

  /** How long it takes to confirm a target by a new tree; zero where that is not how it is done. */
  get confirmingMs(): number {
    const { pace } = this.#timeline;
    return pace.hasQuickTrees && Number.isFinite(pace.treeMs) ? pace.treeMs : 0;
  }

  /** Whether `latest` may be out of date, as far as is known now. Null while no video tells. */
  get stale(): boolean | null {
    return !this.#usable || !this.#needs.adb.connected || isStale(this.#timeline);
  }

  /** Whether input or the video tells of a change since then. Null while no video tells. */
  changedSince(time: number): boolean | null {
    return this.inputSince(time) || (this.#timeline.frames.live ? this.#timeline.changedSince(time) : null);
  }

  /** Whether an animation has run all the time since then, anywhere on the screen. */
  animatedSince(time: number): boolean {
    return this.#timeline.frames.animatedSince(time);
  }

  isPictureOf(tree: UiTree, picture: Picture): boolean {
    return isPictureOf(this.#timeline, tree, picture);
  }

  inputSince(time: number): boolean {
    return this.#timeline.inputAt > time;
  }

  /** The present screen, once it has answered the last input, read only as far as it is asked for and not known. */
  async look(options: LookOptions = {}): Promise<Observation> {
    const askedAt = this.#timeline.now();
    const { tree = true, picture, since = askedAt, fresh, provesAbsence, lossless, signal } = options;
    const patience = provesAbsence ? 'full' : fresh ? 'none' : 'usual';
    const question: Question = { ...options, since, askedAt, readings: 0, patience, optional: tree !== true };
    this.#needs.route.warm();
    if (tree) this.#needs.trees.warm();
    const seen = tree ? await this.#readUntilItHolds(question, options) : this.#known(question);
    const isOwn = seen && question.readings > 0;
    if (seen && (picture !== true || (isOwn && seen.picture)) && (isOwn || seen.tree.status !== 'failed'))
      return seen;
    return this.#observer.withTree(seen?.tree ?? null, picture === true, since, { lossless, signal });
  }

  /**
   * Whether these places of an observation are still on the screen, asked just before touching them. It gives the
   * evidence, or else the look that can tell. `readings` counts the looks that have been made for it.
   */
  async confirm(
    seen: Observation,
    asked: Pick<Question, 'touches' | 'since' | 'askedAt' | 'readings'>,
    signal?: AbortSignal,
  ): Promise<Evidence | Pick<LookOptions, 'fresh' | 'lossless'>> {
    // A server that had to start between the answer and the touch would make the answer old.
    await this.#needs.route.anyChannel(signal);
    for (;;) {
      const verdict = judge(this.#timeline, seen, { ...asked, patience: 'usual' });
      const { reading } = this.#timeline;
      if (seen.geometry.epoch !== this.#needs.tracker.known?.geometry.epoch) return { fresh: true };
      if (verdict.is === 'holds') return verdict.by;
      if (verdict.is === 'wait') await this.#wait(verdict.until, signal);
      else if (verdict.is !== 'needs-picture')
        return { fresh: reading?.observation.tree === seen.tree, lossless: this.#timeline.lagMs === null };
      else if (!reading || !seen.tree || seen.tree.status === 'failed')
        return { lossless: verdict.from === 'screencap' };
      else await this.#observer.compare(reading, { lossless: verdict.from === 'screencap', signal });
    }
  }

  /**
   * Looks until `accepts` is content or the time is up, and ends within one reading after that. Unless a time
   * is given it allows 3 s and two readings, however slow they are. A miss waits for the last input's answer.
   */
  async waitFor(
    accepts: (now: Observation) => Promise<boolean> | boolean,
    { timeoutMs, ...options }: LookOptions & { timeoutMs?: number },
  ): Promise<Observation> {
    const { now, frames, pace, changes } = this.#timeline;
    const askedAt = now();
    let seen = await this.look(options);
    const readingMs = seen.tree?.status === 'failed' ? 0 : (seen.tree?.durationMs ?? 0);
    const limit = askedAt + (timeoutMs ?? ANSWER_MS + 2 * readingMs);
    for (let isLast = timeoutMs === 0; !(await accepts(seen));) {
      const failed = seen.tree?.status === 'failed';
      const readAt = seen.tree?.capturedAt ?? seen.at;
      const due = failed ? 0 : answerDue(this.#timeline, { patience: 'full', askedAt });
      const deadline = Math.max(limit, due);
      // The video lags, and a tree can change under a still picture, so only a new reading proves a miss.
      if (failed || readAt >= askedAt) {
        const changed = (): boolean => this.changedSince(readAt) !== false;
        if (now() >= deadline && (isLast || !changed())) break;
        const isCheap = !options.tree || (pace.hasQuickTrees && !failed);
        const pause = Math.min(deadline - now(), isCheap ? 0 : changed() ? LONGEST_PAUSE_MS : ANSWER_MS);
        if (!isCheap || failed || !changed() || !seen.tree || readingMs < POLL_MS)
          await sleep(POLL_MS, undefined, { signal: options.signal });
        await changes.until(() => changed() && !frames.moving, pause, options.signal);
        isLast = now() >= deadline;
        if (isLast && failed) break;
      }
      seen = await this.look({ ...options, fresh: true, since: now() });
    }
    return seen;
  }

  /** Whether a toast is up that the tree source cannot read. */
  async hasUnreadToast(): Promise<boolean> {
    const { adb, trees, tracker } = this.#needs;
    if (SOURCE_ABILITIES[trees.source].toasts) return false;
    return showsToast(adb, (await tracker.latest()).geometry.displayId);
  }

  /** Waits until the last input has had its effect and the screen rests. */
  async settle({ timeoutMs, byTrees, pictureFollows, signal }: SettleOptions): Promise<Settling> {
    const timeline = this.#timeline;
    const { input, frames, pace, now } = timeline;
    const askedAt = now();
    const deadline = askedAt + (timeoutMs ?? SETTLE_MS + (timeline.lagMs ?? 0));
    const readsTrees = byTrees && pace.hasQuickTrees && input?.baseline;
    const ended = (settled: boolean): Settling => ({
      settled,
      changed: input && (input.answered || (input.metRest === null ? null : input.shown)),
    });
    if (!readsTrees && !frames.live)
      return ended(await settleByPictures(timeline, () => this.#needs.screencap(signal), deadline, signal));
    for (;;) {
      const verdict = readsTrees
        ? judgeRestByTrees(timeline, askedAt)
        : judgeRest(timeline, askedAt, timeoutMs === undefined);
      if (verdict.is === 'rests' || verdict.is === 'restless') return ended(verdict.is === 'rests');
      if (now() >= deadline || !this.#needs.adb.connected) return ended(!frames.moving);
      const windowsFrom = windowsNeededSince(timeline);
      // They take longer to list than a tree does to read, so they are asked for ahead of it.
      if (readsTrees && frames.moving && windowsFrom < frames.changedAt) {
        this.#observer.expectWindows();
        this.#needs.tracker.since(windowsFrom).catch(logged('read the windows'));
      }
      if (verdict.is === 'wait') await this.#wait(Math.min(verdict.until, deadline), signal);
      else if (pictureFollows && this.#needs.cover.areas?.length === 0)
        await this.#observer.readWithPictureAhead(signal);
      else await this.#observer.read({ signal });
    }
  }

  /**
   * Keeps `latest` current until `until` aborts. It reads only when the video shows a change: all the while if trees
   * are quick, and else once the screen rests. A reading under way then goes on, unless `signal` aborts too.
   */
  async follow(until: AbortSignal, signal = until, { byPictures = true } = {}): Promise<void> {
    const timeline = this.#timeline;
    const { frames, pace, now } = timeline;
    let idle = { until: 0, pauseMs: 0, since: 0 };
    const isWanted = (): boolean => {
      const { current } = timeline;
      if (!this.#needs.adb.connected || this.isReading) return false;
      if (current && this.#usable && !(frames.live && timeline.changedSince(current.heldAt))) return false;
      if (now() < idle.until && !this.inputSince(idle.since) && frames.movingSince < idle.since) return false;
      return pace.hasQuickTrees || !this.#usable || judgeRest(timeline, now(), false).is === 'rests';
    };
    this.#followers++;
    while (!until.aborted && !signal.aborted) {
      if (isWanted()) {
        const before = this.latest?.tree ?? null;
        // Pictures of a moving screen prove nothing, and would take the decoder from the stage.
        const how =
          isInMotion(timeline) || !byPictures ? { fresh: true } : ({ picture: 'optional' } as const);
        const options = { tree: 'optional', since: 0, forShow: true, signal, ...how } as const;
        const seen = await this.#follow(options).catch(logged('follow the screen', null));
        const hasFailed = !seen || seen.tree.status === 'failed';
        const isSame = !hasFailed && treesDiffer(before, seen.tree) !== true;
        const pauseMs = hasFailed ? LONGEST_PAUSE_MS : isSame ? Math.max(POLL_MS / 4, 2 * idle.pauseMs) : 0;
        idle = { pauseMs: Math.min(LONGEST_PAUSE_MS, pauseMs), until: 0, since: now() };
        idle.until = idle.since + idle.pauseMs;
        if (hasFailed) await sleep(POLL_MS, undefined, { signal: until }).catch(() => {});
      }
      this.changes.announce();
      await timeline.changes.until(isWanted, POLL_MS, until).catch(() => {});
    }
    this.#followers--;
  }

  /**
   * A picture of the present screen for a log, which nobody need wait for: the next input lets it be taken first.
   * While a typed secret may be on the screen, covering it takes trees of that very screen, so it is waited for.
   */
  async evidence(seen: Observation, signal?: AbortSignal): Promise<{ picture: Promise<Picture | null> }> {
    const picture = this.#observer.evidence(seen.tree, signal);
    if (this.#needs.cover.isAtWork) await picture.catch(() => {});
    return { picture };
  }

  evidenceTaken(): Promise<void> {
    return this.#observer.evidenceTaken();
  }

  /** Waits until the pictures that were asked for cannot show the input that follows. */
  async beforeInput(signal?: AbortSignal): Promise<void> {
    const timeline = this.#timeline;
    while (timeline.now() < timeline.exposedAt) await this.#wait(timeline.exposedAt, signal);
  }

  /** The present picture with the tree of `before`, if it rests and has changed in this area alone. */
  async changedOnlyIn(area: Bounds, before: Observation, signal: AbortSignal): Promise<Observation | null> {
    if (!this.picturesComeFirst || !isComplete(before.tree) || this.#timeline.frames.moving) return null;
    const now = await this.look({ tree: false, picture: true, since: this.#timeline.inputAt, signal });
    const isSame =
      now.geometry.epoch === before.geometry.epoch &&
      now.foreground?.activity === before.foreground?.activity;
    const difference =
      isSame && !now.tree && (await comparePictures(before.picture, now.picture, now.geometry, before.tree));
    // With no change yet, the answer to the touch may still be on its way.
    if (!difference || difference.share === 0 || !difference.isWithin(area)) return null;
    return { ...now, tree: before.tree, outdated: area };
  }

  /** What a person is about to touch there. Null when the screen has changed and a new tree would take long. */
  async beforeTouch(area: Bounds): Promise<Observation | null> {
    const { reading, pace } = this.#timeline;
    if (!reading || !this.latest) return null;
    if (this.stale === false) return reading.observation;
    if (!reading.observation.picture && pace.hasQuickTrees) return this.look({ fresh: true });
    await this.#observer.compare(reading, {});
    const difference = reading.compared?.difference;
    if (difference && !difference.touches(area)) return reading.observation;
    return pace.hasQuickTrees ? this.look({ fresh: true }) : null;
  }

  /**
   * For a touch that cannot wait, on a followed screen that does not rest: the last tree, and one that is begun now.
   * What both have in a place was there in between.
   */
  aroundTouch(): { before: UiTree; after: Promise<UiTree | null> } | null {
    const before = this.sinceInput?.tree;
    if (!before || this.#followers === 0 || !this.#timeline.pace.hasQuickTrees) return null;
    const after = this.#observer.read({ forShow: true }).then(({ observation }) => observation.tree);
    return { before, after: after.catch(logged('read a tree under a touch', null)) };
  }

  /** The newest observation, unless another source has been chosen since. */
  get #usable(): TreeObservation | null {
    const { latest } = this;
    return latest?.tree.source === this.#needs.trees.source ? latest : null;
  }

  /** The newest observation, if it holds with nothing fetched and no waiting. */
  #known(question: Question): TreeObservation | null {
    const seen = this.#usable;
    return seen?.tree.status === 'ok' && judge(this.#timeline, seen, question).is === 'holds' ? seen : null;
  }

  #follow(options: LookOptions): Promise<TreeObservation> {
    const asked = { since: 0, askedAt: this.#timeline.now(), readings: 0, optional: true };
    return this.#readUntilItHolds({ ...asked, patience: 'none', forShow: !options.fresh }, options);
  }

  async #readUntilItHolds(question: Question, options: LookOptions): Promise<TreeObservation> {
    const { fresh, signal } = options;
    const [timeline, observer] = [this.#timeline, this.#observer];
    const { pending } = observer;
    if (pending && !fresh && !this.inputSince(pending.startedAt)) await unless(pending.done, signal);
    for (;;) {
      const { reading } = timeline;
      const seen = question.readings > 0 ? reading?.observation : this.#usable;
      const hasFailed = seen?.tree.status === 'failed';
      const isDue =
        !seen || (question.readings === 0 && (hasFailed ? await this.#hasLeft(seen, signal) : fresh));
      const verdict = isDue ? null : judge(timeline, seen, question);
      if (seen && verdict?.is === 'holds') return seen;
      if (verdict?.is === 'wait') await this.#wait(verdict.until, signal);
      else if (reading && verdict?.is === 'needs-picture')
        await observer.compare(reading, { lossless: verdict.from === 'screencap', signal });
      else {
        await observer.read(options);
        question.readings++;
      }
    }
  }

  async #hasLeft({ foreground }: Observation, signal?: AbortSignal): Promise<boolean> {
    const { windows } = await unless(this.#needs.tracker.complete(), signal);
    return windows.foreground?.activity !== foreground?.activity;
  }

  /** Until that time, or the next fact. */
  async #wait(until: number, signal?: AbortSignal): Promise<void> {
    let asked = 0;
    await this.#timeline.changes.until(() => asked++ > 0, until - this.#timeline.now(), signal);
  }
}
