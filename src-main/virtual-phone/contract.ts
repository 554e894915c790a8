/** What tests can read from the phone and do to it, over its control port. */
import type { Fault } from './faults';
import type { PaceName, PaceOptions } from './pace';
import type { Size } from './profiles';
import type { StagedScreen, StageTiming } from './staging';

export interface Click {
  id: string;
  /** Its first label. */
  label: string;
  long: boolean;
  /** On a staged screen: the screen's name, and the time as in `ReceivedInput`. */
  screen?: string;
  time?: number;
}

/** What the apps on one display hold. Ids are resource ids without the package prefix. */
export interface AppState {
  package: string;
  /** The simple class name, such as `WifiActivity`. */
  activity: string;
  /** The id of the text field or, after a D-pad key, of the control that has focus. */
  focused: string | null;
  keyboard: boolean;
  fields: Record<string, string>;
  toggles: Record<string, boolean>;
  /** How far each list has been scrolled, in display pixels. */
  scroll: Record<string, number>;
  clicks: Click[];
  /** When each staged screen was shown, by its name, and when `late content` arrived. */
  changes: { name: string; time: number }[];
  /** Every toast so far. */
  toasts: string[];
  /** The one on the screen now. */
  toast: string | null;
  dialog: string | null;
  shop: { signedInAs: string | null; cart: string[]; orders: string[][] };
  canvas: { hits: string[]; strokes: number; zoom: number };
  factoryResets: number;
}

/** Width and height are logical pixels in the current rotation. */
export interface DisplayState extends AppState, Size {
  id: number;
  rotation: number;
  density: number;
}

/** The first display's state, with what belongs to the whole phone. */
export interface PhoneState extends DisplayState {
  displays: DisplayState[];
  screenOn: boolean;
  locked: boolean;
  /** While it is, accessibility services are suspended. */
  uiAutomationHeld: boolean;
  clipboard: string;
  clipboardOverlay: string | null;
  packages: string[];
  shadeOpen: boolean;
  /** Every `am start` and `am broadcast`. */
  intents: Intent[];
  location: Location | null;
}

export interface Intent {
  command: 'start' | 'broadcast';
  action?: string;
  data?: string;
  extras: Record<string, string | number | boolean>;
}

export interface Battery {
  level: number;
  status: number;
  plugged: boolean;
}

export interface Location {
  latitude: number;
  longitude: number;
}

export type CrashKind = 'java' | 'native' | 'anr';
export type LockKind = 'swipe' | 'pin';
export type InputSource = 'scrcpy' | 'input' | 'uiautomator2' | 'finger';
export type TouchAction = 'down' | 'move' | 'up';

/** Positions are display pixels. `input tap` is a down and an up. */
export type Input =
  | { kind: 'touch'; action: TouchAction; pointer: number; x: number; y: number }
  | { kind: 'scroll'; x: number; y: number; horizontal: number; vertical: number }
  | { kind: 'key'; action: 'down' | 'up'; keycode: number; meta: number }
  | { kind: 'text'; text: string; replace?: boolean }
  /** `chord` is Ctrl+V, and not KEYCODE_PASTE. */
  | { kind: 'paste'; text: string; chord: boolean };

export type Touch = Extract<Input, { kind: 'touch' }>;

export type ReceivedInput = Input & {
  source: InputSource;
  display: number;
  /** Milliseconds since the epoch, with a fraction. */
  time: number;
};

/** Input that arrived and had no effect. */
export type DroppedInput = ReceivedInput & { reason: 'size-mismatch' | 'inject-denied' | 'no-such-display' };

export interface TreeRead {
  source: 'live' | 'dump' | 'uiautomator2';
  time: number;
}

/** What hosts have left on the phone. */
export interface Resources {
  connections: number;
  /** Command lines that are still running. */
  processes: string[];
  /** The service names of open ADB streams. */
  sockets: string[];
  reverses: string[];
  files: string[];
  pointersDown: { display: number; pointer: number; x: number; y: number }[];
}

export interface ShellReply {
  stdout?: string | Uint8Array;
  stderr?: string;
  exitCode?: number;
  /** Keeps running after the output, until the host closes the stream. */
  hang?: boolean;
}

export interface LogLine {
  message: string;
  level?: 'V' | 'D' | 'I' | 'W' | 'E' | 'F';
  tag?: string;
  /** Logs with the pid of this package's process, which is started if need be. */
  package?: string;
  pid?: number;
  secondsAgo?: number;
}

/** H.264 made elsewhere, for measuring a host without an encoder beside it. */
export interface Clip extends Size {
  fps: number;
  /** SPS and PPS. */
  config: Uint8Array;
  /** Annex B access units; the first is a keyframe. */
  frames: Uint8Array[];
  /** In frames. */
  keyframeInterval: number;
}

export interface PhoneControl {
  /** Answers once all input received so far has taken effect. */
  state(): PhoneState;
  inputs(): ReceivedInput[];
  droppedInputs(): DroppedInput[];
  clearInputs(): void;
  resources(): Resources;
  /** Every shell line as the host sent it. */
  shellHistory(): string[];
  /** Runs a line on the phone itself, with no ADB connection and no entry in the history. */
  shell(line: string): { stdout: string; stderr: string; exitCode: number };
  /** Back to the state at start: apps, geometry, faults, scripts, records. Connections stay. */
  reset(): void;
  setFault(name: Fault, on: boolean): void;
  /** Replaces the whole pace, and the idle time-out with it. `reset` returns to the pace at start. */
  setPace(name: PaceName, options?: PaceOptions): void;
  /** Shows a screen on the first display. Of several it shows the first, and keeps the rest for `show`. */
  stage(screens: StagedScreen | StagedScreen[], timing?: StageTiming): void;
  /** Adds pages that WebViews can load, by their address. */
  servePages(pages: Record<string, string>): void;
  /** A DevTools command to the WebView that was opened with this address, once it has loaded and taken all input. */
  webView(url: string, method: string, params?: object): unknown;
  /** Asks for a rating, in a dialog over whatever app is in front. */
  popUp(): void;
  /** Controls with these ids ignore clicks and typing from now on, also after their app's data is cleared. */
  breakControls(ids: string[]): void;
  /** When each reading of the tree read the screen. */
  treeReads(): TreeRead[];
  /** The active window as a dump would give it, whoever holds UiAutomation. It counts as no reading. */
  screenXml(): string;
  /** Shows an activity by its simple class name, such as `CatalogActivity`. */
  open(activity: string, display?: number): void;
  /** Shows the lock screen, now and after every sleep. `KEYCODE_SLEEP` turns the screen off. */
  lock(kind?: LockKind): void;
  /** A real finger on the first display, in display pixels: down at the first point, up at the last. */
  finger(path: { x: number; y: number }[], durationMs?: number): void;
  /** Quarter turns from the natural orientation, 0 to 3. */
  rotate(rotation: number): void;
  /** As `wm size`; null removes the override. */
  setSize(size: Size | null): void;
  /** Serves another captured screen and tree. */
  replay(picture: string, tree: string): void;
  /** Installs Appium's server, as a test that comes with it would. */
  installAppium(): void;
  /** Somebody else's test: it starts that server and a session, whose id it returns. `reset` ends it. */
  startAppiumSession(): string;
  /** A request by that test, such as `('POST', '/actions', body)`. The path follows the session's. */
  appium(method: string, path: string, body?: object): { status: number; value: unknown };
  /** Drops every connection and refuses new ones. */
  unplug(): void;
  plug(): void;
  putFile(path: string, content: string | Uint8Array): void;
  readFile(path: string): Uint8Array | null;
  setClipboard(text: string): void;
  log(lines: (string | LogLine)[]): void;
  crash(packageName: string, kind?: CrashKind): void;
  /** How long a dump waits for a busy screen; ten seconds, as on a phone, until set. */
  setIdleTimeout(milliseconds: number): void;
  /** Makes scrcpy's video loop over a clip, or show the screen again. */
  playClip(clip: Clip | null): void;
  /** Which frames of the clip were sent since the last call, and when. */
  takeSentFrames(): { index: number; time: number }[];
}
