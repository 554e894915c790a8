const range = (names: string, first: number): [string, number][] =>
  names.split(' ').map((name, offset) => [name, first + offset]);

/** Android's key codes by name, without the `KEYCODE_` prefix. */
export const KEYCODES = new Map([
  ...range('HOME BACK CALL ENDCALL 0 1 2 3 4 5 6 7 8 9 STAR POUND', 3),
  ...range('DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT DPAD_CENTER VOLUME_UP VOLUME_DOWN POWER CAMERA CLEAR', 19),
  ...range('A B C D E F G H I J K L M N O P Q R S T U V W X Y Z COMMA PERIOD', 29),
  ...range('ALT_LEFT ALT_RIGHT SHIFT_LEFT SHIFT_RIGHT TAB SPACE SYM EXPLORER ENVELOPE ENTER DEL', 57),
  ...range('GRAVE MINUS EQUALS LEFT_BRACKET RIGHT_BRACKET BACKSLASH SEMICOLON APOSTROPHE SLASH AT', 68),
  ...range('PLUS MENU NOTIFICATION SEARCH MEDIA_PLAY_PAUSE', 81),
  ...range('PAGE_UP PAGE_DOWN', 92),
  ...range('ESCAPE FORWARD_DEL CTRL_LEFT CTRL_RIGHT', 111),
  ...range('MOVE_HOME MOVE_END', 122),
  ...range('VOLUME_MUTE', 164),
  ...range('APP_SWITCH', 187),
  ...range('SLEEP WAKEUP', 223),
  ...range('CUT COPY PASTE', 277),
]);

export const META_SHIFT = 0x1;
export const META_CTRL = 0x1000;

const NAMES = new Map([...KEYCODES].map(([name, code]) => [code, name]));
const SHORTCUTS: Record<string, string> = { A: 'SELECT_ALL', C: 'COPY', V: 'PASTE', X: 'CUT' };

/** What a key means with its modifiers: Ctrl+V is `PASTE`. */
export function keyName(keycode: number, meta: number): string {
  const name = NAMES.get(keycode) ?? 'UNKNOWN';
  return (meta & META_CTRL && SHORTCUTS[name]) || name;
}
