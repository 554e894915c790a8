/** The calls between the phone's main process and the page that is one of its displays. */
import type { Activity } from './apps';
import type { AppState, ReceivedInput } from './contract';
import type { Size } from './profiles';

export interface PageSetup extends Size {
  density: number;
  screenOn: boolean;
  rewritesText: boolean;
  /** A captured picture to show in place of the apps, as a data URL. */
  picture: string | null;
}

export type Bounds = [left: number, top: number, right: number, bottom: number];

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

export interface Windows {
  active: UiNode;
  /** The system bars and the keyboard. */
  others: UiNode[];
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

export interface PageApi {
  setUp(setup: PageSetup): void;
  input(input: ReceivedInput): void;
  state(): AppState;
  windows(): Windows;
  isIdle(): boolean;
  /** Resolves once the page is drawn, with a number that is the same for as long as the picture is. */
  drawn(): number;
  open(activity: Activity): void;
  launch(packageName: string): void;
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
  resumed(activity: Activity): void;
  crash(packageName: string): void;
  copy(text: string): void;
}
