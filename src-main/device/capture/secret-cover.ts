import { isDeepStrictEqual } from 'node:util';
import { unless } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { wholeScreen } from '@shared/geometry/bounds';
import type { Bounds } from '@shared/geometry/spaces';
import { boundsToView } from '@shared/geometry/view';
import type { Picture } from '@shared/observation';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField } from '@shared/tree/nodes';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import type { GeometryTracker } from '../displays/geometry-tracker';
import type { CaptureOptions } from '../phone';
import { isJustBefore, isPictureOf } from '../screen/freshness';
import type { Timeline } from '../screen/timeline';
import { decode, encode, paintBlack } from './pixels';
import { areasToCover, type SecretPlaces, type TypedSecret, TypedSecrets } from './typed-secrets';

/** A field that has left the screen can come back, as after Back. It is looked for this long in its activity. */
const AWAY_MS = 5 * 60_000;
/** A reading that took this long to fail is not repeated for every picture. */
const SLOW_FAILURE_MS = 900;
const FAILURE_MS = 60_000;
const ATTEMPTS = 3;
const NOWHERE: SecretPlaces = { areas: [], focused: false, hidden: false, emptied: false };

export interface CoverNeeds {
  timeline: Timeline;
  tracker: GeometryTracker;
  readTree(signal?: AbortSignal): Promise<unknown>;
}

/**
 * Blacks out a typed secret in every picture of one display. Only a tree tells where the secret is, so while it
 * may be on the screen, a picture is given out only between two trees that agree on its place.
 */
export class SecretCover {
  readonly #needs: CoverNeeds;
  readonly #secrets = new TypedSecrets();
  #places = NOWHERE;
  #tree: UiTree | null = null;
  #epoch: number | undefined;
  #typedAt = 0;
  #failedAt = 0;
  #isUnreadable = false;
  #lastShown: { at: number; activity: string | undefined } | null = null;

  constructor(needs: CoverNeeds) {
    this.#needs = needs;
  }

  /** Whether a picture that is taken now may show a secret, for all that the trees since the last input say. */
  get isAtWork(): boolean {
    const isRead = this.#tree !== null && this.#needs.timeline.current?.observation.tree === this.#tree;
    return this.areas?.length !== 0 || (!isRead && this.isNear);
  }

  get typed(): TypedSecret[] {
    return this.#secrets.all;
  }

  /** Where the last tree showed a secret. Null while one may be anywhere. */
  get areas(): Bounds[] | null {
    return this.#secrets.isLost && this.isNear ? null : this.#places.areas;
  }

  /** Whether a secret may be on the screen, or come back to it. Where trees are quick, any later screen is suspected. */
  get isNear(): boolean {
    const last = Math.max(this.#lastShown?.at ?? 0, this.#isQuick ? this.#typedAt : 0);
    return this.#places.areas.length > 0 || this.#places.hidden || monotonicNow() - last < AWAY_MS;
  }

  /** Called before the first key, and what it returns after the last. Without a `field`, it is the one that had the focus in the last tree. */
  typing(text: string, field: UiNode | null | undefined): () => void {
    const into = field === undefined ? focusedField(this.#tree) : field;
    const end = this.#secrets.add(text, into, field === undefined);
    this.#typedAt = monotonicNow();
    this.#epoch = this.#needs.tracker.known?.geometry.epoch;
    const areas = into && !into.password ? [into.bounds] : [];
    const hidden = this.#places.hidden || into?.password === true;
    this.#places = {
      areas: [...this.#places.areas, ...areas],
      focused: areas.length > 0,
      hidden,
      emptied: false,
    };
    this.#lastShown = into?.password ? this.#lastShown : { at: monotonicNow(), activity: this.#activity };
    return end;
  }

  /** Takes every tree of the display, whoever asked for it. */
  see(tree: UiTree): void {
    this.#isUnreadable = tree.status !== 'ok';
    if (tree.status !== 'ok' && tree.durationMs > SLOW_FAILURE_MS) this.#failedAt = monotonicNow();
    if (tree.status !== 'ok' || tree.capturedAt < this.#typedAt) return;
    this.#tree = tree;
    this.#epoch = tree.epoch;
    this.#failedAt = 0;
    this.#places = this.#secrets.placesIn(tree);
    if (this.#places.areas.length > 0) this.#lastShown = { at: monotonicNow(), activity: this.#activity };
    else if (this.#places.emptied) this.#lastShown = null;
  }

  async capture(take: () => Promise<Picture>, { onTaken, signal }: CaptureOptions): Promise<Picture> {
    for (let attempt = 1; ; attempt++) {
      const before = this.#places;
      const picture = await take();
      const reading = onTaken?.();
      if (this.#typedAt === 0 || !(await this.#mayShow(signal))) return picture;
      await reading;
      // It has only been in a password field, and the tree of this very picture has not shown it either.
      const hasTree = reading || (this.#tree && isJustBefore(this.#needs.timeline, this.#tree, picture));
      if (hasTree && !this.#lastShown && this.#places.areas.length === 0) return picture;
      if (!this.#hasTreeOf(picture) && monotonicNow() - this.#failedAt > FAILURE_MS)
        await this.#needs.readTree(signal);
      if (before.areas.length + this.#places.areas.length === 0) return picture;
      const { geometry } = await unless(this.#needs.tracker.complete(), signal);
      const { areas } = this.#places;
      const stayed = isDeepStrictEqual(before.areas, areas);
      if (!stayed && attempt < ATTEMPTS) continue;
      if (stayed && areas.length === 0) return picture;
      // It keeps moving, or the screen has turned or been touched and gives no tree: it may be anywhere.
      const isPlaced = stayed && this.#epoch === geometry.epoch && !this.#mayHaveMoved;
      const covered = isPlaced ? areasToCover(this.#places, geometry) : [wholeScreen(geometry.input)];
      const pixels = await decode(picture.bytes);
      const regions = covered.map((area) => boundsToView(area, geometry.input, pixels));
      // The copy has no `retake`, which would give the bare frame.
      return { ...picture, bytes: await encode(paintBlack(pixels, regions), pixels, picture.mime) };
    }
  }

  get #activity(): string | undefined {
    return JSON.stringify(this.#needs.tracker.known?.windows.foreground);
  }

  get #mayHaveMoved(): boolean {
    const placedAt = Math.max(this.#tree?.capturedAt ?? 0, this.typed.at(-1)?.to ?? 0);
    return this.#isUnreadable && this.#needs.timeline.inputAt > placedAt && this.#isInItsActivity;
  }

  get #isInItsActivity(): boolean {
    const last = this.#lastShown;
    return last !== null && monotonicNow() - last.at < AWAY_MS && last.activity === this.#activity;
  }

  get #isQuick(): boolean {
    return this.#tree !== null && SOURCE_ABILITIES[this.#tree.source].quick;
  }

  #hasTreeOf(picture: Picture): boolean {
    const tree = this.#tree;
    return (
      tree !== null && tree.capturedAt > this.#typedAt && isPictureOf(this.#needs.timeline, tree, picture)
    );
  }

  async #mayShow(signal?: AbortSignal): Promise<boolean> {
    if (!this.isNear) return false;
    if (this.#isQuick || this.#places.areas.length > 0 || this.#places.hidden) return true;
    await unless(this.#needs.tracker.complete(), signal);
    return this.#isInItsActivity;
  }
}
