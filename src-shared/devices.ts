import type { Rotation, Size } from './geometry/spaces';
import { defineTopic } from './topics';
import type { PhoneSource } from './tree/model';

export type Transport = 'server' | 'usb' | 'tcp';

export type DeviceState = 'ready' | 'connecting' | 'unauthorised' | 'offline' | 'busy' | 'no-permission';

export interface DeviceInfo {
  serial: string;
  state: DeviceState;
  model: string | null;
  /** Null while no transport has the device. */
  transport: Transport | null;
  /** Why the device is not ready, and what to do about it. */
  problem: { message: string; cure: string } | null;
}

export interface DeviceList {
  devices: DeviceInfo[];
  server: { address: string; running: boolean };
}

export interface DisplayInfo {
  id: number;
  name: string;
  /** Logical pixels in the current rotation. */
  size: Size;
  rotation: Rotation;
  on: boolean;
}

/** The ways to type, in the order in which they are tried. A blind paste is one that cannot be confirmed first. */
export const TYPING_ROUTES = ['keys', 'paste', 'uiautomator2', 'blind-paste'] as const;

export type TypingRoute = (typeof TYPING_ROUTES)[number];

export const UIAUTOMATOR2_TERMS =
  "It installs two APKs of Appium's, replacing other versions of them. While it runs, ports 6790 and 7810 let anybody on the phone's network see and control it.";

/** How a device's tree is read, and what stands in the way. */
export interface TreeAccess {
  source: PhoneSource;
  allowsServer: boolean;
  /** The user has released UiAutomation for other tools. */
  released: boolean;
  /** Why the dump stands in for the live reader. Only then is UiAutomator2 offered. */
  fallback: string | null;
  /** Whether a source was chosen for this device, which answers that offer. */
  chosen: boolean;
  /** Why the Inspector does not read by itself for now. */
  avoided: string | null;
}

/** By serial. */
export const treeAccess = defineTopic<Record<string, TreeAccess>>('tree-access', { retained: true });

export type ScreenLock = 'locked' | 'asleep';

/** A setting of the phone that Tapscope has changed, and can put back. */
export interface ChangedSetting {
  id: string;
  label: string;
  before: string;
  value: string;
  /** It stays after Tapscope exits, until it is restored. */
  keep: boolean;
}

/** By serial. */
export const settingsChanged = defineTopic<Record<string, ChangedSetting[]>>('settings-changed', {
  retained: true,
});

export const deviceList = defineTopic<DeviceList>('device-list', { retained: true });

/** For the label alone: nothing else treats this device differently. */
export function isVirtual({ model }: Pick<DeviceInfo, 'model'>): boolean {
  return model === 'Virtual Phone';
}
