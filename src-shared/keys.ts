import { TapscopeError } from './errors';

function numbered(names: string[], first: number): Array<[string, number]> {
  return names.map((name, index) => [name, first + index]);
}

const DIGITS = '0123456789'.split('');

/** Android's own names, without `KEYCODE_`. */
export const KEY = {
  HOME: 3,
  BACK: 4,
  CALL: 5,
  ENDCALL: 6,
  STAR: 17,
  POUND: 18,
  DPAD_UP: 19,
  DPAD_DOWN: 20,
  DPAD_LEFT: 21,
  DPAD_RIGHT: 22,
  DPAD_CENTER: 23,
  VOLUME_UP: 24,
  VOLUME_DOWN: 25,
  POWER: 26,
  CAMERA: 27,
  CLEAR: 28,
  COMMA: 55,
  PERIOD: 56,
  ALT_LEFT: 57,
  ALT_RIGHT: 58,
  SHIFT_LEFT: 59,
  SHIFT_RIGHT: 60,
  TAB: 61,
  SPACE: 62,
  ENTER: 66,
  DEL: 67,
  GRAVE: 68,
  MINUS: 69,
  EQUALS: 70,
  LEFT_BRACKET: 71,
  RIGHT_BRACKET: 72,
  BACKSLASH: 73,
  SEMICOLON: 74,
  APOSTROPHE: 75,
  SLASH: 76,
  AT: 77,
  HEADSETHOOK: 79,
  PLUS: 81,
  MENU: 82,
  NOTIFICATION: 83,
  SEARCH: 84,
  MEDIA_PLAY_PAUSE: 85,
  MEDIA_STOP: 86,
  MEDIA_NEXT: 87,
  MEDIA_PREVIOUS: 88,
  MEDIA_REWIND: 89,
  MEDIA_FAST_FORWARD: 90,
  MUTE: 91,
  PAGE_UP: 92,
  PAGE_DOWN: 93,
  ESCAPE: 111,
  FORWARD_DEL: 112,
  CTRL_LEFT: 113,
  CTRL_RIGHT: 114,
  CAPS_LOCK: 115,
  META_LEFT: 117,
  META_RIGHT: 118,
  SYSRQ: 120,
  MOVE_HOME: 122,
  MOVE_END: 123,
  INSERT: 124,
  FORWARD: 125,
  MEDIA_PLAY: 126,
  MEDIA_PAUSE: 127,
  NUMPAD_ENTER: 160,
  VOLUME_MUTE: 164,
  INFO: 165,
  CHANNEL_UP: 166,
  CHANNEL_DOWN: 167,
  GUIDE: 172,
  SETTINGS: 176,
  APP_SWITCH: 187,
  ASSIST: 219,
  BRIGHTNESS_DOWN: 220,
  BRIGHTNESS_UP: 221,
  SLEEP: 223,
  WAKEUP: 224,
  CUT: 277,
  COPY: 278,
  PASTE: 279,
} as const;

/**
 * NUMPAD_5 and a gamepad's A, C, X, Y, Z, THUMBL, THUMBR, START and 1 to 16 fall back to DPAD_CENTER or SPACE,
 * depending on the key map: see https://github.com/aosp-mirror/platform_frameworks_base/tree/main/data/keyboards.
 */
const LIKE_CENTER = [
  149,
  96,
  98,
  99,
  100,
  101,
  106,
  107,
  108,
  ...Array.from({ length: 16 }, (_, n) => 188 + n),
];

/** What a key can press: a button that has the focus, or like Enter also the button of a field's form. */
export function pressedBy(keyCode: number): 'button' | 'form' | null {
  if ([KEY.ENTER, KEY.NUMPAD_ENTER, KEY.DPAD_CENTER, ...LIKE_CENTER].includes(keyCode)) return 'form';
  return keyCode === KEY.SPACE ? 'button' : null;
}

/** The bits of a key event's meta state. */
export const META = { shift: 0x1, alt: 0x2, ctrl: 0x1000, meta: 0x10000 } as const;

const ANDROID_NAMES: Array<[string, number]> = [
  ...Object.entries(KEY),
  ...numbered(DIGITS, 7),
  ...numbered('ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split(''), 29),
  ...numbered('F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12'.split(' '), 131),
];

/** What people, browsers and other tools call the same keys. */
const ALIASES = {
  recents: KEY.APP_SWITCH,
  recent: KEY.APP_SWITCH,
  recentapps: KEY.APP_SWITCH,
  overview: KEY.APP_SWITCH,
  backspace: KEY.DEL,
  delete: KEY.FORWARD_DEL,
  return: KEY.ENTER,
  esc: KEY.ESCAPE,
  end: KEY.MOVE_END,
  up: KEY.DPAD_UP,
  down: KEY.DPAD_DOWN,
  left: KEY.DPAD_LEFT,
  right: KEY.DPAD_RIGHT,
  arrowup: KEY.DPAD_UP,
  arrowdown: KEY.DPAD_DOWN,
  arrowleft: KEY.DPAD_LEFT,
  arrowright: KEY.DPAD_RIGHT,
  center: KEY.DPAD_CENTER,
  ok: KEY.DPAD_CENTER,
  wake: KEY.WAKEUP,
  contextmenu: KEY.MENU,
};

const MODIFIERS = new Map<string, number>([
  ...Object.entries(META),
  ['control', META.ctrl],
  ['cmd', META.meta],
]);

function plain(name: string): string {
  return name
    .toLowerCase()
    .replace(/^\s*keycode_/, '')
    .replaceAll(/[\s_-]/g, '');
}

const codes = new Map([
  ...ANDROID_NAMES.map(([name, code]): [string, number] => [plain(name), code]),
  ...Object.entries(ALIASES),
]);
const names = new Map(ANDROID_NAMES.map(([name, code]) => [code, name]));

/** `back`, `Volume Up`, `KEYCODE_ENTER` or a code such as `66`. One digit is that digit's key. */
export function keyCodeOf(name: string): number | null {
  return codes.get(plain(name)) ?? (/^\d{2,3}$/.test(name) ? Number(name) : null);
}

/** Android's name for a code, or the code itself. `keyCodeOf` reads either back. */
export function keyNameOf(code: number): string {
  return names.get(code) ?? String(code).padStart(2, '0');
}

/** A key with any modifiers, such as `ctrl+a`. */
export function parseKey(chord: string): { keyCode: number; meta: number } {
  const parts = chord.split('+');
  const keyCode = keyCodeOf(parts.pop() ?? '');
  const modifiers = parts.map((part) => MODIFIERS.get(plain(part)));
  if (keyCode === null || modifiers.includes(undefined)) {
    throw new TapscopeError('usage', `There is no key "${chord}".`, {
      cure: 'Use a name such as back, home, recents, enter, backspace, volume_up or ctrl+a, or an Android key code.',
    });
  }
  return { keyCode, meta: modifiers.reduce<number>((all, bit) => all | (bit ?? 0), 0) };
}
