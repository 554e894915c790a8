import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { MODEL } from './properties';

export const LATIN_KEYBOARD = 'com.android.inputmethod.latin/.LatinIME';
export const PINYIN_KEYBOARD = 'com.google.android.inputmethod.pinyin/.PinyinIME';

const DEFAULTS = {
  system: {
    accelerometer_rotation: '0',
    user_rotation: '0',
    screen_off_timeout: '1800000',
    show_touches: '0',
    font_scale: '1.0',
  },
  secure: {
    android_id: randomBytes(8).toString('hex'),
    default_input_method: LATIN_KEYBOARD,
    navigation_mode: '0',
  },
  // Like a new phone, it has no row for animator_duration_scale.
  global: {
    adb_enabled: '1',
    device_name: MODEL,
    stay_on_while_plugged_in: '0',
    window_animation_scale: '1.0',
    transition_animation_scale: '1.0',
  },
};

export type Namespace = keyof typeof DEFAULTS;

export function isNamespace(name: string): name is Namespace {
  return Object.hasOwn(DEFAULTS, name);
}

/** The settings provider. Emits `change`. */
export class Settings extends EventEmitter<{ change: [] }> {
  #values = structuredClone<Record<Namespace, Record<string, string>>>(DEFAULTS);

  reset(): void {
    this.#values = structuredClone(DEFAULTS);
  }

  list(namespace: Namespace): [name: string, value: string][] {
    return Object.entries(this.#values[namespace]);
  }

  get(namespace: Namespace, name: string): string | null {
    return Object.hasOwn(this.#values[namespace], name) ? (this.#values[namespace][name] ?? null) : null;
  }

  /** Null deletes the row. */
  put(namespace: Namespace, name: string, value: string | null): void {
    if (value === this.get(namespace, name)) return;
    if (value === null) delete this.#values[namespace][name];
    else this.#values[namespace][name] = value;
    this.emit('change');
  }
}
