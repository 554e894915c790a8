import { setTimeout } from 'node:timers/promises';
import type { Input, TouchAction } from '../contract';
import { KEYCODES, META_CTRL, META_SHIFT } from '../keycodes';
import { exception, readArguments, sleep, type Tool, unknownCommand } from '../shell/tool';
import { INJECT_DENIED, isTypable } from '../system/input';

const SOURCES =
  /^(touchscreen|touchpad|touchnavigation|keyboard|mouse|stylus|dpad|gamepad|joystick|trackball)$/;
const SWIPE_STEP_MS = 16;
const LONG_PRESS_MS = 500;

const keycodeOf = (name: string): number =>
  /^\d+$/.test(name) ? Number(name) : (KEYCODES.get(name.replace('KEYCODE_', '')) ?? 0);

export const input: Tool = async (all, { phone, pid, signal }) => {
  const words = all.slice(SOURCES.test(all[0] ?? '') ? 1 : 0);
  const display = words[0] === '-d' ? Number(words.splice(0, 2)[1]) : 0;
  const [command = '', ...args] = words;
  const numbers = (count: number): number[] => {
    const values = args.map(Number);
    if (values.length >= count && values.every(Number.isFinite)) return values;
    throw exception(command, `IllegalArgumentException: Invalid arguments for command: ${command}`);
  };
  const inject = (event: Input): void => {
    if (!phone.input.inject(event, { source: 'input', display, pid }))
      throw exception(command, `SecurityException: ${INJECT_DENIED}`);
  };
  const touch = (action: TouchAction, x = 0, y = 0): void =>
    inject({ kind: 'touch', action, pointer: 0, x, y });
  const press = (keycode: number, meta = 0): void => {
    for (const action of ['down', 'up'] as const) inject({ kind: 'key', action, keycode, meta });
  };

  if (command === 'tap') {
    const [x, y] = numbers(2);
    touch('down', x, y);
    touch('up', x, y);
  } else if (command === 'swipe' || command === 'draganddrop') {
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0, duration = 300] = numbers(4);
    touch('down', x1, y1);
    if (command === 'draganddrop') await sleep(LONG_PRESS_MS, signal);
    // The system server runs the gesture, so it goes to its end even when the host hangs up.
    const steps = Math.max(1, Math.round(duration / SWIPE_STEP_MS));
    const start = performance.now();
    for (let step = 1; step <= steps; step++) {
      await setTimeout(Math.max(0, start + (duration * step) / steps - performance.now()));
      touch('move', x1 + ((x2 - x1) * step) / steps, y1 + ((y2 - y1) * step) / steps);
    }
    touch('up', x2, y2);
  } else if (command === 'text') {
    const text = (args[0] ?? '').replaceAll('%s', ' ');
    if (!Array.from(text).every(isTypable)) {
      throw exception(command, 'NullPointerException: Attempt to get length of null array');
    }
    inject({ kind: 'text', text });
  } else if (command === 'keyevent') {
    for (const name of readArguments(args).words) press(keycodeOf(name));
  } else if (command === 'keycombination') {
    const keys = readArguments(args, '-t').words.map(keycodeOf);
    const holds = (name: string): boolean => keys.includes(keycodeOf(`${name}_LEFT`));
    press(keys.at(-1) ?? 0, (holds('CTRL') ? META_CTRL : 0) | (holds('SHIFT') ? META_SHIFT : 0));
  } else throw unknownCommand(command);
};
