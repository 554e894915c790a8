import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { unless } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { contains, wholeScreen } from '@shared/geometry/bounds';
import type { Bounds, Point } from '@shared/geometry/spaces';
import { boundsToView } from '@shared/geometry/view';
import type { ForegroundApp, Picture } from '@shared/observation';
import { lastCharacterMs } from '@shared/rewind';
import { isSecretField } from '@shared/secrets';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField, isEditable } from '@shared/tree/nodes';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import type { GeometryTracker } from '../displays/geometry-tracker';
import type { CaptureOptions } from './camera';
import { contentOf } from '../input/read-back';
import type { Screen } from '../screen/screen';
import { black, decode, encode, paintBlack } from './pixels';
import { areasToCover, type SecretPlaces, type TypedSecret, TypedSecrets } from './typed-secrets';

const ATTEMPTS = 3;

/**
 * Blacks out a typed secret in every picture of one display. Only a tree tells where the secret is, so while it
 * may be on the screen, a picture is given out only between two trees that agree on its place.
 */
export class SecretCover {
  /** How many videos are being saved or sent on. */
  filming = 0;
  /** The typings that are under way, or whose last character may still show. */
  readonly typings = new Set<Promise<unknown>>();
  readonly #tracker: GeometryTracker;
  readonly #screen: () => Screen;
  readonly #secrets = new TypedSecrets();
  /** The activities in which a secret could be read. */
  readonly #shownIn = new Set<string>();
  #places: SecretPlaces = { areas: [], focused: false, hidden: false, emptied: false };
  #tree: UiTree | null = null;
  #epoch: number | undefined;
  #isUnreadable = false;
  /** What a person has typed into a field that no tree has shown yet. */
  #doubt = '';
  #doubtedIn = '';
  /** When a person last typed into a field that a tree had shown to be plain. */
  #plainAt = 0;

  constructor(tracker: GeometryTracker, screen: () => Screen) {
    this.#tracker = tracker;
    this.#screen = screen;
  }

  /** Whether anything has been typed that must be looked for. Any later screen may repeat it, however much later. */
  get isAlert(): boolean {
    return this.typed.length + this.typings.size > 0 || this.#doubt !== '';
  }

  /** Whether a picture that is taken now may show a secret, for all that the trees since the last input say. */
  get isAtWork(): boolean {
    return this.areas?.length !== 0 || (this.isAlert && this.#screen().sinceInput?.tree !== this.#tree);
  }

  get typed(): TypedSecret[] {
    return this.#secrets.all;
  }

  /** Where the last tree showed a secret. Null while one may be anywhere. */
  get areas(): Bounds[] | null {
    return this.#isLost || this.#doubt !== '' ? null : this.#places.areas;
  }

  /** Called before the first key, and what it returns after the last. A person's typing names no `field`. */
  typing(text: string, field: UiNode | null | undefined): () => void {
    const into = field === undefined ? focusedField(this.#screen().latest?.tree) : field;
    const end = this.#secrets.add(
      { text: this.#doubt + text, field: into, screen: this.#front },
      field === undefined,
    );
    this.#doubt = '';
    this.#epoch = this.#tracker.known?.geometry.epoch;
    const areas = into && !into.password ? [into.bounds] : [];
    this.#places = {
      areas: [...this.#places.areas, ...areas],
      focused: areas.length > 0,
      hidden: this.#places.hidden || into?.password === true,
      emptied: false,
    };
    if (areas.length > 0) this.#shownIn.add(this.#activity);
    return this.#noteTyping(end);
  }

  /** The same for a person's other typing. Where no tree has shown its field, the next one tells if it was a secret. */
  typingByHand(text: string): () => void {
    const screen = this.#screen();
    const isPlain =
      screen.sinceInput?.tree.status === 'ok' || (this.#plainAt > 0 && !screen.inputSince(this.#plainAt));
    if (isPlain) return () => void (this.#plainAt = monotonicNow());
    this.#doubt += text;
    this.#doubtedIn = this.#activity;
    return this.#noteTyping(() => {});
  }

  /** Called before a plain text is typed over a field's own. */
  replacing(text: string): void {
    this.#secrets.overwrite = text;
  }

  /** A finger on the phone's own keyboard types what we cannot read, and lights up its key. */
  touching(point: Point<'input'>): void {
    const areas = this.#tracker.known?.geometry.systemAreas ?? [];
    if (!areas.some(({ kind, bounds }) => kind === 'keyboard' && contains(bounds, point))) return;
    const field = focusedField(this.#screen().latest?.tree);
    if (field && isSecretField(field)) this.typing('', undefined)();
    else if (!field || !this.#isQuick) this.#noteTyping(() => {})();
  }

  /** Takes every tree of the display, whoever asked for it. */
  see(tree: UiTree): void {
    if (this.isAlert) this.#secrets.mark(tree);
    this.#isUnreadable = tree.status !== 'ok';
    if (this.#isUnreadable && this.#doubtedIn !== this.#activity) this.#doubt = '';
    if (this.#isUnreadable) return;
    const isOvertaken = this.#screen().inputSince(tree.capturedAt);
    if (this.#doubt !== '' && !isOvertaken) this.#settleDoubt(tree);
    // The tree failed before the typing, and has come back with nothing done since.
    const [last, field] = [this.#secrets.lost.at(-1), focusedField(tree)];
    if (last && field?.password && contentOf(field) !== '' && !this.#screen().inputSince(last.to))
      last.field = field;
    const places = this.#secrets.placesIn(tree);
    if (places.areas.length > 0) this.#shownIn.add(this.#activity);
    // Input may have brought a secret since, so such a tree clears nothing.
    if (isOvertaken && places.areas.length === 0) return;
    [this.#tree, this.#epoch, this.#places] = [tree, tree.epoch, places];
    if (places.emptied && places.areas.length === 0) this.#shownIn.delete(this.#activity);
  }

  occurIn(text: string): boolean {
    return this.#secrets.occurIn(text);
  }

  spellingsIn(tree: UiTree | null | undefined): string[] {
    return tree ? this.#secrets.spellingsIn(tree) : [];
  }

  /** Whether the screen is known to show no secret, by evidence from after this call. */
  async isClear(): Promise<boolean> {
    if (!this.isAlert) return true;
    const { tree } = await this.#screen().look({ tree: 'optional' });
    if (tree?.status !== 'ok') return !this.#isInItsApp && this.areas?.length === 0;
    // A password can be revealed and hidden again during one slow reading.
    return this.areas?.length === 0 && (this.#isQuick || !this.#places.hidden);
  }

  async capture(take: () => Promise<Picture>, { onTaken, signal }: CaptureOptions): Promise<Picture> {
    const screen = this.#screen();
    for (let attempt = 1; ; attempt++) {
      const before = this.#places;
      const wasRead = this.isAlert && screen.known?.tree === this.#tree;
      const wasLost = this.#isLost;
      const picture = await take();
      const reading = onTaken?.();
      if (!this.isAlert) return picture;
      await reading;
      if (this.#secrets.lost.length > 0) await unless(this.#tracker.complete(), signal);
      if (wasLost || this.#isLost) {
        const bytes = await encode(black(picture.size), picture.size, picture.mime);
        return { ...picture, bytes, blank: { cause: 'secret' } };
      }
      // It has only been in a password field, and the tree of this very picture has not shown it either.
      if ((reading || wasRead) && this.#shownIn.size === 0 && this.areas?.length === 0) return picture;
      if (!this.#tree || !screen.isPictureOf(this.#tree, picture))
        await screen.look({ tree: 'optional', fresh: true, signal });
      const { areas } = this.#places;
      if (before.areas.length + areas.length === 0 && !this.#isUnreadable) return picture;
      const { geometry } = await unless(this.#tracker.complete(), signal);
      const stayed = isDeepStrictEqual(before.areas, areas);
      if (!stayed && attempt < ATTEMPTS) continue;
      const mayHaveMoved = this.#mayHaveMoved;
      if (stayed && areas.length === 0 && !mayHaveMoved) return picture;
      // It keeps moving, or the screen has turned or been touched and gives no tree: it may be anywhere.
      const isPlaced = stayed && this.#epoch === geometry.epoch && !mayHaveMoved;
      const covered = isPlaced ? areasToCover(this.#places, geometry) : [wholeScreen(geometry.input)];
      const pixels = await decode(picture.bytes);
      const regions = covered.map((area) => boundsToView(area, geometry.input, pixels));
      // The copy has no `retake`, which would give the bare frame.
      return { ...picture, bytes: await encode(paintBlack(pixels, regions), pixels, picture.mime) };
    }
  }

  get #front(): ForegroundApp | null {
    return this.#tracker.known?.windows.foreground ?? null;
  }

  get #activity(): string {
    return JSON.stringify(this.#front);
  }

  get #isInItsApp(): boolean {
    const app = this.#front?.package;
    const wasGivenOne = this.typed.some(({ field, screen }) => (field ?? screen)?.package === app);
    return app === undefined || wasGivenOne || this.#shownIn.has(this.#activity);
  }

  /** A secret was typed on the screen in front, and no tree has told where it shows. */
  get #isLost(): boolean {
    const front = this.#front;
    return this.#secrets.lost.some(({ screen }) => !screen || !front || isDeepStrictEqual(screen, front));
  }

  get #isQuick(): boolean {
    return this.#tree !== null && SOURCE_ABILITIES[this.#tree.source].quick;
  }

  get #mayHaveMoved(): boolean {
    const placedAt = Math.max(this.#tree?.capturedAt ?? 0, this.typed.at(-1)?.to ?? 0);
    return this.#isUnreadable && this.#shownIn.has(this.#activity) && this.#screen().inputSince(placedAt);
  }

  #noteTyping(end: () => void): () => void {
    let ended = (): void => {};
    const typing: Promise<unknown> = new Promise<void>((resolve) => (ended = resolve))
      .then(() => sleep(lastCharacterMs, undefined, { ref: this.filming > 0 }))
      .then(() => this.typings.delete(typing));
    this.typings.add(typing);
    return () => (end(), ended());
  }

  /** If its field has gone unseen, it counts as a secret for a video's sake alone. */
  #settleDoubt(tree: UiTree): void {
    const [text, field] = [this.#doubt, focusedField(tree)];
    const isPlain = (node: UiNode): boolean =>
      isEditable(node) && !isSecretField(node) && node.text.toLowerCase().includes(text.toLowerCase());
    this.#doubt = '';
    const into = field && isSecretField(field) ? field : null;
    if (tree.nodes.some(isPlain) || (!into && this.filming === 0)) return;
    this.#secrets.add({ text, field: into, screen: this.#front }, true, !into)();
  }
}
