import type { AdbLink } from '@main/adb/link';
import type { TypingRoute } from '@shared/devices';
import type { DisplayGeometry, Point, Size } from '@shared/geometry/spaces';
import type { BlankCause, ForegroundApp, Picture } from '@shared/observation';
import type { Unsubscribe } from '@shared/topics';
import type { TreeSource, UiTree } from '@shared/tree/model';
import type { VideoQuality, VideoState, VideoWatcher } from '@shared/video';
import type { SecretCover } from './capture/secret-cover';
import type { Device } from './device';
import type { TextOptions, Typist } from './input/typist';
import type { Screen, SettleOptions, Settling } from './screen/screen';
import type { AppMessage } from './web/web-pages';

export interface InputOptions {
  /** The geometry epoch that the points were made in. Input is refused when it has passed. */
  epoch?: number;
  signal?: AbortSignal;
}

/** Where a finger is, `at` milliseconds into a gesture. It goes down at the first and up at the last. */
export type FingerPath = Array<{ point: Point<'input'>; at: number }>;

export interface PhoneInput {
  /** One event of a finger that a person is moving. Events are sent in the order of the calls. */
  touch(
    phase: 'down' | 'move' | 'up',
    finger: number,
    point: Point<'input'>,
    options?: InputOptions,
  ): Promise<void>;
  tap(point: Point<'input'>, options?: InputOptions): Promise<void>;
  /** Moves between the points of each path. However it ends, every finger is lifted. */
  gesture(fingers: FingerPath[], options?: InputOptions): Promise<void>;
  /** In notches; positive is right and down. */
  wheel(point: Point<'input'>, horizontal: number, vertical: number, options?: InputOptions): Promise<void>;
  key(
    keyCode: number,
    options?: { phase?: 'down' | 'up'; meta?: number; signal?: AbortSignal },
  ): Promise<void>;
  /** Sends exactly this text, or refuses before anything is typed or erased. */
  text(text: string, options?: TextOptions): Promise<TypingRoute>;
  readonly typist: Pick<Typist, 'learn' | 'composes'>;
  /** Puts back what the clipboard held before text was pasted. */
  returnClipboard(): Promise<void>;
  /** Null when the clipboard holds no text. */
  readClipboard(): Promise<string | null>;
  writeClipboard(text: string): Promise<void>;
  rotate(): Promise<void>;
  liftFingers(): Promise<void>;
}

export type { VideoWatcher };

export interface PhoneVideo {
  readonly state: VideoState;
  /** The stream runs at the best quality that any watcher asks for. */
  watch(watcher: VideoWatcher, quality: VideoQuality): Unsubscribe;
  requestKeyframe(): void;
  /** Tries scrcpy again after a fallback. */
  retry(): void;
}

export interface CaptureOptions {
  /** Stretches the whole display to this size. */
  size?: Size;
  mime?: Picture['mime'];
  /** Skips the video, whose frames are lossy and may be smaller than the display. */
  lossless?: boolean;
  /** The caller has let the screen rest, so even a late video shows it. */
  rested?: boolean;
  /** For a picture that is kept nowhere, as on the stage: a typed secret is not covered. */
  uncovered?: boolean;
  /** Told as soon as the picture is taken. Gives the tree that is read with it, which covering then need not read. */
  onTaken?: () => Promise<unknown>;
  signal?: AbortSignal;
}

export interface PhoneTrees {
  /** The console errors and failed requests of web pages, the known ones first. */
  onPageMessage(listener: (message: AppMessage) => void): Unsubscribe;
  /** Resolves when those that the app in front has had so far have been told. It reads no tree, and never throws. */
  catchUpWithPages(): Promise<void>;
  /** The source of a reading that names none. */
  readonly source: Exclude<TreeSource, 'file'>;
  /** Starts what makes the first reading quick. It takes UiAutomation, so it is only for a caller that will read. */
  warm(): void;
  /** Says that the next tree may have other windows, so that their order is asked for ahead of it. */
  expectWindows(): void;
  /** Says which words are looked for until the returned function is called. Emoji among them can take a dump. */
  expect(words: unknown): Unsubscribe;
  /** Told of each tree at once, while `screen` may still be asking which app is in front. */
  onTree(listener: (tree: UiTree) => void): Unsubscribe;
  /** Told of each toast as it appears, while a source that sees toasts is running. */
  onToast(listener: (text: string) => void): Unsubscribe;
  /** Always a new reading; steps ask `screen`. Throws only when stopped: a reading that fails is a tree whose status says so. */
  read(options?: { source?: Exclude<TreeSource, 'file'>; signal?: AbortSignal }): Promise<UiTree>;
  close(): Promise<void>;
}

/** One display of one device. It stays valid across rotations and reconnections. */
export interface Phone {
  readonly serial: string;
  readonly displayId: number;
  readonly adb: AdbLink;
  readonly device: Device;
  readonly input: PhoneInput;
  readonly video: PhoneVideo;
  readonly trees: PhoneTrees;
  readonly screen: Screen;
  readonly secrets: SecretCover;
  /** Starts the servers that make input quick and let `settle` see its effect. Looking and watching do so too. */
  warm(): Promise<void>;
  /** Tells `settle` and `capture` of something done to the screen by other means, such as `am start`. */
  noteInput(): void;
  /** The same for work whose effect may show before it returns. */
  asInput(work: () => Promise<void>): Promise<void>;
  geometry(): Promise<DisplayGeometry>;
  /** Also called when only the system's areas change, as when the keyboard opens. The epoch then stays. */
  onGeometry(listener: (geometry: DisplayGeometry) => void): Unsubscribe;
  /** Called each time the picture comes to rest. */
  onSettled(listener: () => void): Unsubscribe;
  /** Waits until the last input has had its effect and the screen rests. */
  settle(options?: SettleOptions): Promise<Settling>;
  /** Never a picture from before the last input. */
  capture(options?: CaptureOptions): Promise<Picture>;
  /** Why the video shows a flat picture. Null when the screen really looks like that. */
  blankCause(signal?: AbortSignal): Promise<BlankCause | null>;
  foreground(signal?: AbortSignal): Promise<ForegroundApp | null>;
  /** Asks the phone anew, for a Back that would leave the screen if the keyboard has just closed. */
  showsKeyboard(signal?: AbortSignal): Promise<boolean>;
}
