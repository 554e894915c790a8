import { isDeepStrictEqual } from 'node:util';
import type { AdbLink } from '@main/adb/link';
import { Changes } from '@main/support/waiting';
import type { VideoFeed } from '@main/mirror/video-feed';
import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { sameSize, turnSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { isRecent, isUnchangedSince } from '../screen/freshness';
import type { Timeline } from '../screen/timeline';
import { type DisplayReading, printed, readDisplay, readWindowState } from './read-display';

/** With no stream to announce a change, a reading is trusted only for as long as one call takes. */
const UNWATCHED_TRUST_MS = 250;
/** A reading this young is only being confirmed when no stream has announced a change. */
const YOUNG_MS = 2000;
const FIRST_SDK_THAT_LETTERBOXES = 34;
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
  readonly #timeline: Timeline;
  readonly #pictureSize: () => Promise<Size | null>;
  #state: DisplayState | undefined;
  #sdk: number | undefined;
  #readAt = 0;
  #checkedAt = 0;
  #suspect = true;
  #reading: Promise<DisplayState> | undefined;
  #expectsChange = true;
  /** Readings of the windows that are under way, the oldest first. */
  readonly #checks = new Set<{ began: number; done: Promise<DisplayState> }>();
  #checkTimer: NodeJS.Timeout | undefined;

  constructor(
    adb: AdbLink,
    displayId: number,
    video: VideoFeed,
    timeline: Timeline,
    pictureSize: () => Promise<Size | null>,
  ) {
    this.#adb = adb;
    this.#displayId = displayId;
    this.#video = video;
    this.#timeline = timeline;
    this.#pictureSize = pictureSize;
    // A configuration packet follows every change of size, but states only the video's own, rounded size.
    video.configurations.listen(() => void this.reread().catch(logged('read the display')));
    // A half turn sends none, nor does the keyboard. Both move the picture.
    timeline.rests.listen(() => this.#checkSoon());
  }

  /** The last reading, of any age. */
  get known(): DisplayState | undefined {
    return this.#state;
  }

  /** Size and rotation are current. */
  current(): Promise<DisplayState> {
    if (this.#reading) return this.#reading;
    const trusted =
      !this.#suspect && (this.#video.live || isRecent(this.#timeline, this.#readAt, UNWATCHED_TRUST_MS));
    return this.#state && trusted ? Promise.resolve(this.#state) : this.reread();
  }

  /** For work that is checked against `current` later: waits only for a reading that may bring a change. */
  latest(): Promise<DisplayState> {
    if (!this.#state) return this.#reading ?? this.reread();
    return (this.#expectsChange && this.#reading) || Promise.resolve(this.#state);
  }

  /** The foreground app and the keyboard are current too, as far as the video tells. */
  complete(): Promise<DisplayState> {
    return this.#withWindows((readAt) => isUnchangedSince(this.#timeline, readAt));
  }

  /** The foreground app and the keyboard have been read since then. */
  since(time: number): Promise<DisplayState> {
    return this.#withWindows((readAt) => readAt >= time);
  }

  reread(): Promise<DisplayState> {
    this.#suspect = true;
    this.#expectsChange = this.#video.live || !isRecent(this.#timeline, this.#readAt, YOUNG_MS);
    return (this.#reading ??= this.#readUntilSure().finally(() => (this.#reading = undefined)));
  }

  close(): void {
    clearTimeout(this.#checkTimer);
  }

  async #withWindows(suffices: (readAt: number) => boolean): Promise<DisplayState> {
    const state = await this.current();
    if (!this.#video.live || suffices(this.#checkedAt)) return state;
    return [...this.#checks].find(({ began }) => suffices(began))?.done ?? this.#check();
  }

  /** A change that is announced during a reading may have been missed by it. */
  async #readUntilSure(): Promise<DisplayState> {
    try {
      for (;;) {
        this.#suspect = false;
        const began = monotonicNow();
        const [reading, sdk] = await Promise.all([
          readDisplay(this.#adb, this.#displayId, this.#pictureSize),
          this.#sdk ?? printed(this.#adb, 'getprop', 'ro.build.version.sdk'),
        ]);
        this.#sdk = Number(sdk);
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
      if (this.#video.live) this.complete().catch(logged('read the windows'));
    }, wait).unref();
  }

  #check(): Promise<DisplayState> {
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
    const entry = { began, done: check().finally((): void => void this.#checks.delete(entry)) };
    this.#checks.add(entry);
    return entry.done;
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
      ...((this.#sdk ?? 0) >= FIRST_SDK_THAT_LETTERBOXES && { letterboxed: true }),
      epoch: (before?.epoch ?? 0) + (same ? 0 : 1),
    };
    const geometry = before && isDeepStrictEqual(before, fresh) ? before : fresh;
    this.#state = { display, displays, windows, geometry };
    if (geometry !== before) this.changes.announce();
    return this.#state;
  }
}
