import type { Observation } from '@shared/observation';
import type { UiNode } from '@shared/tree/model';
import { isEditable } from '@shared/tree/nodes';

const editingKey = /^(ctrl\+[AVXZ]|.*\b(FORWARD_DEL|MOVE_HOME|MOVE_END|DPAD_LEFT|DPAD_RIGHT|CUT|PASTE))$/;
const printingKey =
  /^(shift\+)?(\w|COMMA|PERIOD|GRAVE|MINUS|EQUALS|\w+_BRACKET|BACKSLASH|SEMICOLON|APOSTROPHE|SLASH|AT|PLUS|STAR|POUND|SPACE)$/;

export function focusedField(seen: Observation | null): UiNode | null {
  return seen?.tree?.nodes.findLast((node) => node.focused && isEditable(node)) ?? null;
}

/** Whether this key belongs to the typing in a text field. */
export function isTypingKey(key: string): boolean {
  return key === 'DEL' || editingKey.test(key) || printingKey.test(key);
}

/** The keystrokes that go into one field, which become one step. */
export class Typing {
  text = '';
  /** The text is not simply what was typed, as after moving the cursor or tapping the phone's own keyboard. */
  opaque = false;
  /** The field as last seen, and the screen that showed it. */
  field: { node: UiNode; seen: Observation } | null = null;
  /** Whether that was after the last keystroke. */
  fieldIsCurrent = false;
  /** The field went away under a tap on the phone's keyboard, so that tap was Enter. */
  submitted = false;
  #byKeyboardTap = false;

  add(text: string): void {
    this.text += text;
    this.fieldIsCurrent = this.#byKeyboardTap = false;
  }

  press(key: string): void {
    const letter = /^(shift\+)?([A-Z])$/.exec(key);
    if (letter?.[2]) return this.add(letter[1] ? letter[2] : letter[2].toLowerCase());
    if (/^\d$|^SPACE$/.test(key)) return this.add(key === 'SPACE' ? ' ' : key);
    if (key === 'DEL' && this.text !== '') this.text = this.text.replace(/.$/su, '');
    else this.opaque = true;
    this.add('');
  }

  tapKeyboard(): void {
    this.opaque = this.#byKeyboardTap = true;
    this.fieldIsCurrent = false;
  }

  see(seen: Observation): void {
    const node = focusedField(seen);
    const known = this.field?.node;
    if (node && (!known || (known.id === node.id && known.password === node.password))) {
      this.field = { node, seen };
      this.fieldIsCurrent = true;
    } else if (known && this.#byKeyboardTap && seen.tree?.status === 'ok') this.submitted = true;
  }
}
