import type { ControlName } from '@shared/commands/controls';
import { TapscopeError } from '@shared/errors';
import { mockLocation } from './mock-location';

/** Runs a command, and gives the first group of a pattern in what it printed. */
export type Ask = (words: string[], pattern: RegExp) => Promise<string>;

export interface ControlValue {
  value: string;
  /** The commands that bring this state back. Absent for what is no setting. */
  undo?: string[][];
}

export interface Control {
  /** The value as `read` will give it, or a usage error. */
  parse(given: string): string;
  read(ask: Ask, display: string[]): Promise<ControlValue>;
  apply(value: string, display: string[]): string[][];
}

const FIRST_SDK_WITH_MOCK_LOCATION = 31;
const ANIMATION_SCALES = ['window_animation_scale', 'transition_animation_scale', 'animator_duration_scale'];

function refuse(given: string, expected: string): never {
  throw new TapscopeError('usage', `"${given}" is not a value of this control.`, {
    cure: `Give ${expected}.`,
  });
}

function onOff(given: string): string {
  if (/^(on|true|yes)$/.test(given)) return 'on';
  return /^(off|false|no)$/.test(given) ? 'off' : refuse(given, 'on or off');
}

function between(given: string, least: number, most: number, form: RegExp): string {
  const isRight = form.test(given) && Number(given) >= least && Number(given) <= most;
  return isRight ? String(Number(given)) : refuse(given, `a number from ${least} to ${most}, or default`);
}

const getSetting = (ask: Ask, namespace: string, name: string): Promise<string> =>
  ask(['settings', 'get', namespace, name], /^(null|[\d.]+)\s*$/);
const putSetting = (namespace: string, name: string, value: string): string[] =>
  value === 'null' ? ['settings', 'delete', namespace, name] : ['settings', 'put', namespace, name, value];
/** A scale that was never set is 1. */
const scaleOf = (setting: string): number => (setting === 'null' ? 1 : Number(setting));

function radio(setting: string, command: string[], isOn: RegExp): Control {
  const apply = (value: string): string[][] => [[...command, value === 'on' ? 'enable' : 'disable']];
  return {
    parse: onOff,
    apply,
    async read(ask) {
      const value = isOn.test(await getSetting(ask, 'global', setting)) ? 'on' : 'off';
      return { value, undo: apply(value) };
    },
  };
}

/** Without an override, the value is the panel's own with " (default)" after it. */
function override(name: 'size' | 'density', parse: Control['parse']): Control {
  const apply = (value: string, display: string[]): string[][] => [
    ['wm', name, value.includes('default') ? 'reset' : value, ...display],
  ];
  return {
    parse: (given) => (given === 'default' ? given : parse(given)),
    apply,
    async read(ask, display) {
      const text = await ask(['wm', name, ...display], /(Physical \w+: \d[^]*)/);
      const [physical, overridden] = text.match(/\d+(x\d+)?/g) ?? [];
      const value = overridden ?? `${physical} (default)`;
      return { value, undo: apply(value, display) };
    },
  };
}

/** Android prints six decimals. */
const place = (...degrees: Array<string | undefined>): string =>
  degrees.map((each) => Number(Number(each).toFixed(6))).join();

function moveTo(value: string): string[][] {
  const { allow, add, enable, goTo, stop } = mockLocation;
  return value === 'default' ? stop : [allow, ...add, ...enable, ...goTo(value)];
}

/** A set level also shows the phone as unplugged and discharging (status 3), or no app would take it for low. */
function drainTo(level: string): string[][] {
  const lines = level.startsWith('default')
    ? [['reset']]
    : [['unplug'], ['set', 'status', '3'], ['set', 'level', level]];
  return lines.map((words) => ['dumpsys', 'battery', ...words]);
}

export const controls: Record<ControlName, Control> = {
  'dark-mode': {
    parse: onOff,
    apply: (value) => [['cmd', 'uimode', 'night', value === 'on' ? 'yes' : 'no']],
    async read(ask) {
      // It may also follow a schedule: auto, custom_bedtime.
      const mode = await ask(['cmd', 'uimode', 'night'], /Night mode: (\w+)/);
      return {
        value: /^(yes|no)$/.test(mode) ? onOff(mode) : mode,
        undo: [['cmd', 'uimode', 'night', mode]],
      };
    },
  },
  'font-scale': {
    parse: (given) => (given === 'default' ? '1' : between(given, 0.25, 5, /^\d*\.?\d+$/)),
    apply: (value) => [putSetting('system', 'font_scale', value)],
    async read(ask) {
      const setting = await getSetting(ask, 'system', 'font_scale');
      return { value: String(scaleOf(setting)), undo: [putSetting('system', 'font_scale', setting)] };
    },
  },
  size: override('size', (given) => {
    const sides = /^(\d{3,4}) ?[x×] ?(\d{3,4})$/.exec(given)?.slice(1).map(Number);
    return sides?.every((side) => side >= 200)
      ? sides.join('x')
      : refuse(given, 'WIDTHxHEIGHT from 200 pixels up, or default');
  }),
  density: override('density', (given) => between(given, 72, 1000, /^\d+$/)),
  animations: {
    parse: onOff,
    apply: (value) =>
      ANIMATION_SCALES.map((name) => putSetting('global', name, value === 'on' ? '1.0' : '0.0')),
    async read(ask) {
      const settings = await Promise.all(ANIMATION_SCALES.map((name) => getSetting(ask, 'global', name)));
      const scales = settings.map(scaleOf).join(', ');
      return {
        value: { '0, 0, 0': 'off', '1, 1, 1': 'on' }[scales] ?? `scales ${scales}`,
        undo: ANIMATION_SCALES.map((name, index) => putSetting('global', name, settings[index] ?? 'null')),
      };
    },
  },
  // 2 is on despite aeroplane mode, and 3 is off because of it: see AOSP's WifiSettingsStore.java.
  wifi: radio('wifi_on', ['svc', 'wifi'], /^[12]$/),
  'airplane-mode': radio('airplane_mode_on', ['cmd', 'connectivity', 'airplane-mode'], /^1$/),
  location: {
    parse(given) {
      if (given === 'default') return given;
      const [, latitude, longitude] = /^(-?\d+(?:\.\d+)?)\s*[, ]\s*(-?\d+(?:\.\d+)?)$/.exec(given) ?? [];
      return Math.abs(Number(latitude)) <= 90 && Math.abs(Number(longitude)) <= 180
        ? place(latitude, longitude)
        : refuse(given, 'LATITUDE,LONGITUDE in degrees, such as 48.8584,2.2945, or default');
    },
    apply: moveTo,
    async read(ask) {
      if (Number(await ask(['getprop', 'ro.build.version.sdk'], /^(\d+)/)) < FIRST_SDK_WITH_MOCK_LOCATION)
        throw new TapscopeError('unsupported', 'A location can be set from Android 12 on.');
      const text = await ask(['dumpsys', 'location'], /(Location Manager State[^]*)/i);
      // As AOSP's MockLocationProvider.java prints it. The phone's real place is never read.
      const [, latitude, longitude] =
        /last mock location=Location\[\w+ (-?[\d.]+),(-?[\d.]+)/.exec(text) ?? [];
      const value = latitude ? place(latitude, longitude) : 'default';
      return { value, undo: moveTo(value) };
    },
  },
  battery: {
    // At 0 Android shuts down.
    parse: (given) => (given === 'default' ? given : between(given.replace(/\s*%$/, ''), 1, 100, /^\d+$/)),
    apply: drainTo,
    async read(ask) {
      const text = await ask(['dumpsys', 'battery'], /^(?=[^]*\n\s*level: \d)([^]*)/);
      const level = /\n\s*level: (\d+)/.exec(text)?.[1];
      const value = text.includes('UPDATES STOPPED') ? `${level}` : `default (${level}%)`;
      return { value, undo: drainTo(value) };
    },
  },
  shade: {
    parse: onOff,
    apply: (value) => [['cmd', 'statusbar', value === 'on' ? 'expand-notifications' : 'collapse']],
    async read(ask) {
      const text = await ask(['dumpsys', 'window'], /^(?=[^]*mCurrentFocus=)([^]*)/);
      // The lock screen is drawn in the same window.
      const isLocked = /(isKeyguardShowing|mDreamingLockscreen)=true/.test(text);
      return {
        value: !isLocked && /mCurrentFocus=.*\b(NotificationShade|StatusBar)\}/.test(text) ? 'on' : 'off',
      };
    },
  },
};
