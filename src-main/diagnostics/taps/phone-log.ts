/** The touches that a phone's own log tells of. */
import type { Pair } from '@shared/geometry/offset/mapping';
import type { LogEntry } from '@shared/logs';
import { appiumElement } from '@shared/taps/appium-element';
import type { NamedElement } from '@shared/taps/model';
import { inputTouches, stroke, type Found } from './touch';

export const phoneLogSign = /\b(?:adbd|appium) *(?:\( *\d+\))?: /;

export function isShellLine({ tag, message }: LogEntry): boolean {
  return tag === 'adbd' && /(?:shell[,:]|exec:)/.test(message);
}

export class PhoneLogTouches {
  readonly #found: (found: Found, source: 'adbd' | 'appium') => void;
  readonly #fingers = new Map<string, { path: Pair[]; at: number | null; eventTime: number }>();
  /** The log does not say which element a search gave, so only a click right after a search is named. */
  #sought: NamedElement | null = null;

  constructor(found: (found: Found, source: 'adbd' | 'appium') => void) {
    this.#found = found;
  }

  read(entry: LogEntry, at: number | null): void {
    const { tag, message } = entry;
    if (isShellLine(entry)) {
      for (const touch of inputTouches(message)) this.#found({ ...touch, tool: 'adb', at }, 'adbd');
    }
    if (tag !== 'appium') return;
    if (message.includes('Synthesized: MotionEvent')) return this.#motion(message, at);
    const [, using, value] =
      /^method: '([^']*)', selector: '(.*)', contextId: /s.exec(message) ??
      /^method: '([^']*)', selector: '(.*)'$/s.exec(message) ??
      [];
    if (using && value) this.#sought = appiumElement(using, value);
    const [, gesture] =
      /^channel read: POST \S*\/(click|double_click|long_click|tap|swipe|drag|fling|scroll)$/.exec(message) ??
      [];
    if (!gesture) return;
    const kind = gesture === 'long_click' ? 'long-press' : /click|tap/.test(gesture) ? 'tap' : 'swipe';
    this.#found(
      { tool: 'appium', kind, at, element: message.includes('/element/') ? this.#sought : null },
      'appium',
    );
    this.#sought = null;
  }

  /** https://github.com/appium/appium-uiautomator2-server/blob/master/app/src/main/java/io/appium/uiautomator2/utils/w3c/ActionsExecutor.java */
  #motion(message: string, at: number | null): void {
    if (message.includes('(fail)')) return;
    const [, action = '', changed = '0'] = /action=ACTION_(\w+)(?:\((\d+)\))?/.exec(message) ?? [];
    const eventTime = Number(/eventTime=(\d+)/.exec(message)?.[1] ?? at);
    if (action === 'DOWN' || action === 'CANCEL') this.#fingers.clear();
    const ids = new Map(Array.from(message.matchAll(/\bid\[(\d+)\]=(\d+)/g), ([, index, id]) => [index, id]));
    for (const [, index, x, y] of message.matchAll(/\bx\[(\d+)\]=(-?[\d.]+), y\[\1\]=(-?[\d.]+)/g)) {
      const id = ids.get(index) ?? '0';
      if (action.endsWith('DOWN') && index === changed) this.#fingers.set(id, { path: [], at, eventTime });
      const finger = this.#fingers.get(id);
      finger?.path.push([Number(x), Number(y)]);
      if (!finger || !action.endsWith('UP') || index !== changed) continue;
      this.#fingers.delete(id);
      this.#sought = null;
      const displayId = Number(/displayId=(\d+)/.exec(message)?.[1] ?? 0);
      this.#found(
        { ...stroke(finger.path, eventTime - finger.eventTime), tool: 'appium', at: finger.at, displayId },
        'appium',
      );
    }
  }
}
