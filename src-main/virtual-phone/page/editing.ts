/** Text fields keep their own caret: the browser's would blink at every pace. */
import { commit, device, state } from './store';
import { system } from './system';
import { activeWindow } from './tree';
import { editWebView } from './web-input';

const WORDS = ['的', '啊', '你', '好'];
const FULL_WIDTH: Record<string, string> = { ',': '，', '.': '。', '?': '？', '!': '！' };

export function focusedField(): HTMLElement | null {
  return activeWindow().querySelector("[data-hint][data-flags~='focused']");
}

const characters = (): string[] => Array.from(state.fields[state.focused ?? ''] ?? '');

export function focusField(id: string): void {
  state.focused = id;
  state.keyboard = true;
  state.composing = '';
  select(Infinity);
}

export function select(start: number, end = start): void {
  const within = (position: number): number => Math.max(0, Math.min(position, characters().length));
  state.selection = [within(start), within(end)];
}

export function insert(text: string): void {
  if (editWebView({ kind: 'text', text })) return;
  const field = focusedField();
  if (!field || state.focused === null || state.broken.includes(state.focused)) return;
  const [start, end] = state.selection;
  const old = characters();
  let added = field.classList.contains('multiline') ? text : text.replaceAll('\n', ' ');
  if (device.rewritesText) {
    added = added.replaceAll("'", '’').replace(/^./u, (first) => (start === 0 ? first.toUpperCase() : first));
  }
  const { format, maxLength } = field.dataset;
  const whole = old.slice(0, start).join('') + added + old.slice(end).join('');
  state.composing = '';
  state.fields[state.focused] = format
    ? formatted(whole, format)
    : whole.slice(0, Number(maxLength ?? Infinity));
  select(format ? Infinity : start + Array.from(added).length);
  if (!added || characters().length !== Number(maxLength)) return;
  if (old.length < Number(maxLength)) field.dispatchEvent(new Event('input', { bubbles: true }));
  const fields = [...activeWindow().querySelectorAll<HTMLElement>('[data-name]:not([inert] *)')];
  const next = fields[fields.indexOf(field) + 1]?.dataset.name;
  if (next === undefined) return;
  focusField(next);
  commit();
}

function formatted(text: string, format: string): string {
  const digits = text.match(/\d/g) ?? [];
  return format.replaceAll('#', () => digits.shift() ?? '#').replace(/\D*#.*$/, '');
}

/** A Pinyin keyboard holds letters back. A space or a digit picks a word for them, and so does punctuation. */
function compose(character: string): void {
  if (/[a-z]/.test(character)) return void (state.composing += character);
  const word = state.composing.replace(
    /[^aeiou]*[aeiou]+|.+/g,
    (syllable) => WORDS[syllable.length % WORDS.length] ?? '',
  );
  insert(word && /[ \d]/.test(character) ? word : word + (FULL_WIDTH[character] ?? character));
}

/** Text that arrives as key presses, and so passes the keyboard app. */
export function type(keys: string): void {
  const isFirst = focusedField()?.dataset.habit === 'capitalises' && state.selection[0] === 0;
  const text = isFirst ? keys.replace(/^./, (first) => first.toUpperCase()) : keys;
  if (!device.composesText && !focusedField()?.dataset.maxLength) return insert(text);
  for (const character of text) {
    // A keyboard composes nothing in a password field.
    if (device.composesText && !focusedField()?.dataset.flags?.includes('password')) compose(character);
    else insert(character);
  }
}

/** Returns whether the focused field took the key. */
export function edit(key: string): boolean {
  const field = focusedField();
  if (!field) return editWebView({ kind: 'key', key }) && (key === 'ENTER' || key === 'TAB');
  if (state.composing && (key === 'DEL' || key === 'ENTER')) {
    if (key === 'ENTER') insert(state.composing);
    else state.composing = state.composing.slice(0, -1);
    return true;
  }
  const [start, end] = state.selection;
  const erase = (from: number, to: number): void => {
    if (start === end) select(from, to);
    insert('');
  };
  const copy = (): void => {
    const isSecret = field.dataset.flags?.includes('password');
    if (start < end && !isSecret) void system().copy(characters().slice(start, end).join(''));
  };
  const actions: Record<string, (() => void) | false> = {
    DEL: () => erase(start - 1, end),
    FORWARD_DEL: () => erase(start, end + 1),
    SELECT_ALL: () => select(0, Infinity),
    MOVE_HOME: () => select(0),
    MOVE_END: () => select(Infinity),
    DPAD_LEFT: () => select(start - 1),
    DPAD_RIGHT: () => select(end + 1),
    COPY: copy,
    CUT: () => {
      copy();
      insert('');
    },
    ENTER: field.classList.contains('multiline') && (() => insert('\n')),
  };
  const action = actions[key];
  if (action) action();
  return Boolean(action);
}
