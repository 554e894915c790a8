/** The calls between the phone's main process and the page that is one of its displays. */
import type { Activity } from './apps';
import type { AppState, ReceivedInput, Touch } from './contract';
import { createPace, type Habits } from './pace';
import type { Size } from './profiles';
import type { Bounds, StagedScreen } from './staging';

/** What the whole phone imposes on each display. */
export interface Conditions {
  screenOn: boolean;
  locked: boolean;
  shadeOpen: boolean;
  rewritesText: boolean;
  composesText: boolean;
  clipboardOverlay: string | null;
  fontScale: number;
  /** The language of each app that has its own, by package. */
  languages: Record<string, string>;
  showsTouches: boolean;
  showsPointer: boolean;
  habits: Habits;
}

export const NORMAL_CONDITIONS: Conditions = {
  screenOn: true,
  locked: false,
  shadeOpen: false,
  rewritesText: false,
  composesText: false,
  clipboardOverlay: null,
  fontScale: 1,
  languages: {},
  showsTouches: false,
  showsPointer: false,
  habits: createPace('quick').habits,
};

export interface PageSetup extends Size, Conditions {
  density: number;
  /** A captured picture to show in place of the apps, as a data URL. */
  picture: string | null;
}

export interface UiNode {
  index: number;
  class: string;
  package: string;
  id: string;
  text: string;
  desc: string;
  hint: string;
  /** The boolean attributes that are true. */
  flags: string[];
  bounds: Bounds;
  children: UiNode[];
}

/** The attributes of an element. */
export type XmlMatch = Record<string, string>;

export interface Windows {
  active: UiNode;
  /** The system bars, the keyboard and a pop-up that takes no focus, from the top down. */
  others: UiNode[];
  /** The bounds of the windows that belong to the app in front. */
  frames: { popUp: Bounds | null; dialog: Bounds | null };
  toast: string | null;
}

export interface VideoSettings extends Size {
  bitRate: number;
  maxFps: number;
  keyframeSeconds: number;
}

export interface VideoPacket {
  kind: 'config' | 'key' | 'delta';
  /** Microseconds. */
  pts: number;
  data: Uint8Array;
}

export interface WebViewPlace {
  url: string;
  package: string;
  bounds: Readonly<Bounds>;
  visible: boolean;
  pixelRatio: number;
}

export interface WebPicture extends Size {
  /** Blue, green, red and alpha. */
  pixels: Uint8Array;
}

/** Positions are display pixels. */
export type WebInput =
  | (Touch & { time: number })
  | { kind: 'wheel'; x: number; y: number; by: number }
  | { kind: 'key'; key: string }
  | { kind: 'text'; text: string };

export interface PageApi {
  setUp(setup: PageSetup): void;
  input(input: ReceivedInput): void;
  state(): AppState;
  windows(): Windows;
  /** The main process has no XPath of its own. */
  evaluate(xml: string, xpath: string): XmlMatch[];
  /** The switches that Settings shows and the shell sets. */
  setToggle(id: string, on: boolean): void;
  /** Milliseconds since the last accessibility event, or null while something moves. */
  quietFor(): number | null;
  /** Resolves once the page is drawn, with a number that is the same for as long as the picture is. */
  drawn(): number;
  open(activity: Activity): void;
  showWebView(id: string, picture: WebPicture): void;
  popUp(): void;
  breakControls(ids: string[]): void;
  stage(screens: StagedScreen[]): void;
  /** Without an activity, it resumes the app where it was. */
  launch(packageName: string, activity?: string): void;
  forceStop(packageName: string): void;
  clearData(packageName: string): void;
  setPackages(packages: string[]): void;
  reset(): void;
  startVideo(stream: number, settings: VideoSettings): void;
  stopVideo(stream: number): void;
}

export interface SystemApi {
  packet(stream: number, packet: VideoPacket): void;
  encoderFailed(stream: number, reason: string): void;
  resumed(packageName: string, activity: string): void;
  /** A test has described a screen of this package. */
  staged(packageName: string, activity: string): void;
  crash(packageName: string): void;
  copy(text: string): void;
  toast(text: string): void;
  webViewPlaced(id: string, place: WebViewPlace | null): void;
  /** After a finger is lifted, whether a text field of the page has the focus. */
  webViewInput(id: string, input: WebInput): boolean;
}
