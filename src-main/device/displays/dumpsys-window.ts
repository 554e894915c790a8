import { intersect } from '@shared/geometry/bounds';
import type { Bounds, Rotation, Size, SystemArea } from '@shared/geometry/spaces';
import type { ForegroundApp } from '@shared/observation';
import { quarterTurns, sizeOf } from './dumpsys-display';

/** What the window manager says of one display. Whatever it did not print is null. */
export interface WindowState {
  size: Size | null;
  rotation: Rotation | null;
  foreground: ForegroundApp | null;
  systemAreas: SystemArea[] | null;
  /** The title of a visible window that forbids capture. */
  secureWindow: string | null;
  /** While the lock screen shows or the phone sleeps, no app is in the foreground. */
  locked: boolean | null;
  asleep: boolean | null;
  /** The notification shade has the focus. */
  shade: boolean;
}

export const KEYBOARD_INSET = /InsetsSource (?:id=\w+ )?type=(?:ime|I?TYPE_IME) /;
const AWAKE = /\bmAwake=(true|false)/;
const FLAGS = { NOT_TOUCHABLE: 0x10, SECURE: 0x2000 };
/** Android 14 names an inset by its type; 11 to 13 by a constant. */
const INSET_KINDS: Array<[RegExp, SystemArea['kind']]> = [
  [/^(statusBars|I?TYPE_(STATUS|TOP)_BAR)$/, 'status-bar'],
  [/^(navigationBars|I?TYPE_(EXTRA_)?NAVIGATION_BAR)$/, 'navigation-bar'],
  [/^(displayCutout|ITYPE_\w+_DISPLAY_CUTOUT)$/, 'cutout'],
  [/^((mandatoryS|s)ystemGestures|ITYPE_\w+_GESTURES)$/, 'gesture'],
  [/^(ime|I?TYPE_IME)$/, 'keyboard'],
];
const WINDOW_KINDS: Array<[RegExp, SystemArea['kind']]> = [
  [/ ty=(STATUS_BAR|2000)\b/, 'status-bar'],
  [/ ty=(NAVIGATION_BAR|2019)\b/, 'navigation-bar'],
  [/ ty=(INPUT_METHOD|2011)\b/, 'keyboard'],
];
const RECTANGLE = String.raw`\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]`;

function boundsOf(match: RegExpMatchArray | null, first = 1): Bounds | null {
  const [left = 0, top = 0, right = 0, bottom = 0] = match?.slice(first, first + 4).map(Number) ?? [];
  return right > left && bottom > top ? [left, top, right, bottom] : null;
}

function displaySection(text: string, displayId: number): string {
  const parts = text.split(/^[ \t]{0,8}Display: mDisplayId=(\d+)/m);
  if (parts.length === 1) return displayId === 0 ? text : '';
  return (
    parts[
      parts.findIndex((part, index) => index % 2 === 1 && Number(part) === displayId) + 1 || parts.length
    ] ?? ''
  );
}

export function visibleWindows(text: string, displayId: number): string[] {
  return text
    .split(/^[ \t]{0,8}Window #\d+ /m)
    .slice(1)
    .filter((block) => Number(/mDisplayId=(\d+)/.exec(block)?.[1] ?? 0) === displayId)
    .filter((block) => {
      const said = /\bis(?:Visible|OnScreen)=(true|false)/.exec(block)?.[1];
      return said
        ? said === 'true'
        : /mViewVisibility=0x0\b/.test(block) && !/mLastHidden=true|mHasSurface=false/.test(block);
    });
}

export function hasFlag(window: string, name: keyof typeof FLAGS): boolean {
  const flags = /\sfl=(.*)/.exec(window)?.[1] ?? '';
  // Samsung prints bare hexadecimal where others print "#" or the flags' names.
  const hex = /^(?:#|0x)?([\da-f]{1,8})\b/.exec(flags)?.[1];
  return hex ? (Number.parseInt(hex, 16) & FLAGS[name]) !== 0 : flags.split(/\W+/).includes(name);
}

export function frameOf(window: string): Bounds | null {
  return boundsOf(new RegExp(String.raw`\s(?:mFrame|frame)=${RECTANGLE}`).exec(window));
}

/** The keyboard's window is taller than its keys, by the inset that it declares. */
export function keysIn(window: string, [left, top, right, bottom]: Bounds): Bounds {
  const inset = Number(/mGivenContentInsets=\[\d+,(\d+)\]/.exec(window)?.[1] ?? 0);
  return [left, Math.min(bottom, top + inset), right, bottom];
}

/** No app's window has the focus, as on the lock screen and under the notification shade. */
function lacksAppFocus(text: string): boolean {
  return !/mCurrentFocus=Window\{[^}\n]*\//.test(text);
}

/**
 * The keyguard also counts as showing behind a call or the camera, and some phones leave its flags set after
 * they are unlocked. So an app's window with the focus outranks them.
 */
function isLocked(text: string, section: string): boolean | null {
  if (!lacksAppFocus(section)) return false;
  if (/mCurrentFocus=Window\{\S+ (?:u\d+ )?Keyguard\b/.test(section)) return true;
  const flags =
    /\b(?:isKeyguardShowing|mDreamingLockscreen|mShowingLockscreen|isStatusBarKeyguard)=(true|false)/g;
  const said = [...text.matchAll(flags)];
  return said.length > 0 ? said.some(([, value]) => value === 'true') : null;
}

function foregroundOf(section: string): ForegroundApp | null {
  // Focus can be on a window that is no activity, such as the notification shade or a pop-up.
  for (const field of ['mCurrentFocus', 'mFocusedApp', 'ResumedActivity']) {
    const line = new RegExp(`${field}[=:](.{0,600})`).exec(section)?.[1] ?? '';
    const [, name, activity] = / ([a-zA-Z][\w.]*)\/([\w.$]+)/.exec(line) ?? [];
    if (name && activity)
      return { package: name, activity: activity.startsWith('.') ? name + activity : activity };
  }
  return null;
}

function insetAreas(section: string): SystemArea[] | null {
  const pattern = new RegExp(
    String.raw`InsetsSource (?:id=\w+ )?type=(\w+) frame=${RECTANGLE}.{0,80}? visible=(\w+)`,
    'g',
  );
  const sources = [...section.matchAll(pattern)];
  if (sources.length === 0) return null;
  // Under gesture navigation the bar's tappable inset is there, with an empty frame.
  const tappable = sources
    .filter((match) => /tappable_?element$/i.test(match[1] ?? ''))
    .map((match) => boundsOf(match, 2));
  const passesTaps = (bar: Bounds): boolean =>
    tappable.length > 0 && !tappable.some((frame) => frame && intersect(frame, bar));
  const areas = sources.flatMap((match): SystemArea[] => {
    const kind = INSET_KINDS.find(([name]) => name.test(match[1] ?? ''))?.[1];
    const bounds = boundsOf(match, 2);
    if (!kind || !bounds || match[6] !== 'true') return [];
    return [{ kind, bounds, ...(kind === 'navigation-bar' && passesTaps(bounds) && { passesTaps: true }) }];
  });
  // The cutout's inset is a band across the screen. The hole itself is among the bounding rectangles.
  const rectangles = /mDisplayCutout=.{0,200}?Bounds=\[([^\]]{0,300})\]/.exec(section)?.[1] ?? '';
  const holes = [...rectangles.matchAll(/Rect\((\d+), (\d+) - (\d+), (\d+)\)/g)].flatMap((match) => {
    const bounds = boundsOf(match);
    return bounds ? [{ kind: 'cutout' as const, bounds }] : [];
  });
  const all = [...areas.filter(({ kind }) => kind !== 'cutout' || holes.length === 0), ...holes];
  return [...new Map(all.map((area) => [JSON.stringify(area), area])).values()];
}

/** Before Android 11 there are no insets to read, only the system's own windows. */
function windowAreas(windows: string[]): SystemArea[] {
  return windows.flatMap((window) => {
    const kind = WINDOW_KINDS.find(([type]) => type.test(window))?.[1];
    const frame = frameOf(window);
    const bounds = frame && kind === 'keyboard' ? keysIn(window, frame) : frame;
    return kind && bounds && bounds[1] < bounds[3] ? [{ kind, bounds }] : [];
  });
}

function systemAreas(section: string, windows: string[]): SystemArea[] | null {
  const insets = insetAreas(section);
  if (!insets) return windows.length > 0 ? windowAreas(windows) : null;
  if (KEYBOARD_INSET.test(section)) return insets;
  return [...insets, ...windowAreas(windows).filter(({ kind }) => kind === 'keyboard')];
}

/** Reads `dumpsys window`, or its parts `displays` and `windows`, alone or joined. */
export function parseWindowState(text: string, displayId: number): WindowState {
  const section = displaySection(text, displayId);
  const windows = visibleWindows(text, displayId);
  const turn =
    /DisplayFrames w=\d+ h=\d+ r=(\d)/.exec(section) ??
    /\bm(?:Current)?Rotation=(?:ROTATION_)?(\d+)/.exec(section);
  const secure = windows.find((window) => hasFlag(window, 'SECURE'));
  const locked = isLocked(displayId === 0 ? text : section, section);
  // From Android 14 scrcpy's mirror is a display that is printed first, and never sleeps. Before 10 only the policy tells.
  const awake = (AWAKE.exec(section) ?? (displayId === 0 ? AWAKE.exec(text) : null))?.[1];
  return {
    locked,
    shade: /mCurrentFocus=Window\{[^}\n]* (?:NotificationShade|StatusBar)\b/.test(section),
    asleep: awake ? awake === 'false' : null,
    size: sizeOf(/\bcur=(\d+)x(\d+)/.exec(section) ?? /DisplayFrames w=(\d+) h=(\d+)/.exec(section)),
    rotation: turn && quarterTurns(Number(turn[1])),
    foreground: locked || awake === 'false' ? null : foregroundOf(section),
    systemAreas: systemAreas(section, windows),
    secureWindow:
      secure === undefined ? null : (/^Window\{\S+ (?:u\d+ )?([^\s}]+)/.exec(secure)?.[1] ?? 'a window'),
  };
}
