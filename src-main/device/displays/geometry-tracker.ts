import { isDeepStrictEqual } from 'node:util';
import type { AdbLink } from '@main/adb/link';
import { Changes } from '@main/support/waiting';
import { CARET_MS } from '@main/mirror/activity';
import type { VideoFeed } from '@main/mirror/video-feed';
import { monotonicNow } from '@shared/clock';
import { sameSize, turnSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { type DisplayReading, readDisplay, readWindowState } from './read-display';

/** With no stream to announce a change, a reading is trusted only for as long as one call takes. */
const UNWATCHED_TRUST_MS = 250;
/** A reading this young is only being confirmed when no stream has announced a change. */
const YOUNG_MS = 2000;
const MIN_CHECK_INTERVAL_MS = 1000;

export interface DisplayState extends DisplayReading {
  geometry: DisplayGeometry;
}

/** Keeps a display's geometry current, so that a tap needs no shell command before it. */
export class GeometryTracker {
  /** Announces each change of the geometry, of the system's areas too. */
  readonly changes = new Changes();
  readonly #adb: AdbLink;
  readonly #displayId: number;
  readonly #video: VideoFeed;
  readonly #pictureSize: () => Promise<Size | null>;
  #state: DisplayState | undefined;
  #readAt = 0;
  #checkedAt = 0;
  #suspect = true;
  #reading: Promise<DisplayState> | undefined;
  #expectsChange = true;
  #checking: { began: number; done: Promise<DisplayState> } | undefined;
  #checkTimer: NodeJS.Timeout | undefined;

  constructor(adb: AdbLink, displayId: number, video: VideoFeed, pictureSize: () => Promise<Size | null>) {
    this.#adb = adb;
    this.#displayId = displayId;
    this.#video = video;
    this.#pictureSize = pictureSize;
    // A configuration packet follows every change of size, but states only the video's own, rounded size.
    video.configurations.listen(() => void this.reread().catch(() => {}));
    // A half turn sends none, nor does the keyboard. Both move the picture.
    video.activity.rests.listen(() => this.#checkSoon());
  }

  /** The last reading, of any age. */
  get known(): DisplayState | undefined {
    return this.#state;
  }

  /** Size and rotation are current. */
  current(): Promise<DisplayState> {
    if (this.#reading) return this.#reading;
    const trusted = !this.#suspect && (this.#video.live || this.#isYoungerThan(UNWATCHED_TRUST_MS));
    return this.#state && trusted ? Promise.resolve(this.#state) : this.reread();
  }

  /** For work that is checked against `current` later: waits only for a reading that may bring a change. */
  latest(): Promise<DisplayState> {
    if (!this.#state) return this.#reading ?? this.reread();
    return (this.#expectsChange && this.#reading) || Promise.resolve(this.#state);
  }

  /** The foreground app and the keyboard are current too, or have at least been read since `enough`. */
  async complete(enough = Infinity): Promise<DisplayState> {
    if (!this.#video.live) return this.current();
    const state = await this.current();
    const { activity } = this.#video;
    const holds = (time: number): boolean =>
      activity.inputAt < time && !activity.changedBetween(time, Infinity, [CARET_MS]);
    if (this.#checkedAt >= enough || holds(this.#checkedAt)) return state;
    if (!this.#checking || !holds(this.#checking.began)) this.#checking = this.#check();
    return this.#checking.done;
  }

  reread(): Promise<DisplayState> {
    this.#suspect = true;
    this.#expectsChange = this.#video.live || !this.#isYoungerThan(YOUNG_MS);
    return (this.#reading ??= this.#readUntilSure().finally(() => (this.#reading = undefined)));
  }

  close(): void {
    clearTimeout(this.#checkTimer);
  }

  #isYoungerThan(ms: number): boolean {
    return monotonicNow() - this.#readAt < ms && this.#readAt > this.#video.activity.inputAt;
  }

  /** A change that is announced during a reading may have been missed by it. */
  async #readUntilSure(): Promise<DisplayState> {
    try {
      for (;;) {
        this.#suspect = false;
        const began = monotonicNow();
        const reading = await readDisplay(this.#adb, this.#displayId, this.#pictureSize);
        if (this.#suspect) continue;
        this.#readAt = monotonicNow();
        this.#checkedAt = began;
        return this.#adopt(reading);
      }
    } catch (error) {
      this.#suspect = true;
      throw error;
    }
  }

  #checkSoon(): void {
    if (this.#checkTimer) return;
    const wait = Math.max(0, this.#checkedAt + MIN_CHECK_INTERVAL_MS - monotonicNow());
    this.#checkTimer = setTimeout(() => {
      this.#checkTimer = undefined;
      if (this.#video.live) this.complete().catch(() => {});
    }, wait).unref();
  }

  #check(): { began: number; done: Promise<DisplayState> } {
    const began = monotonicNow();
    const check = async (): Promise<DisplayState> => {
      const windows = await readWindowState(this.#adb, this.#displayId);
      const state = await (this.#reading ?? this.latest());
      if (this.#checkedAt > began) return state;
      const { rotation, size } = state.display;
      const moved = (windows.rotation ?? rotation) !== rotation || !sameSize(windows.size ?? size, size);
      if (moved) return this.reread();
      this.#checkedAt = began;
      return this.#adopt({ ...state, windows });
    };
    const done = check().finally(() => {
      if (this.#checking?.done === done) this.#checking = undefined;
    });
    return { began, done };
  }

  #adopt({ display, displays, windows }: DisplayReading): DisplayState {
    const before = this.#state?.geometry;
    const { size: input, rotation, panel, density } = display;
    const natural = turnSize(input, rotation);
    const same =
      before && sameSize(before.input, input) && before.rotation === rotation && before.density === density;
    const fresh: DisplayGeometry = {
      displayId: this.#displayId,
      input,
      panel,
      override: sameSize(natural, panel) ? null : natural,
      rotation,
      density,
      systemAreas: windows.systemAreas,
      epoch: (before?.epoch ?? 0) + (same ? 0 : 1),
    };
    const geometry = before && isDeepStrictEqual(before, fresh) ? before : fresh;
    this.#state = { display, displays, windows, geometry };
    if (geometry !== before) this.changes.announce();
    return this.#state;
  }
}
