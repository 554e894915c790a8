import type { AdbLink } from '@main/adb/link';
import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { nodeFromAttributes } from '@shared/tree/attributes';
import type { UiNode } from '@shared/tree/model';
import { TOAST_CLASS } from '@shared/tree/nodes';
import { visibleWindows } from '../displays/dumpsys-window';
import { printed } from '../displays/read-display';

/** Android's long toast. No source tells when one goes. */
const TOAST_MS = 3500;

/** For checks, a toast that may still show is a root without bounds, as in Appium's page source. */
export function withToasts(nodes: UiNode[], toasts: string[]): UiNode[] {
  if (toasts.length === 0 || nodes.length === 0) return nodes;
  return [
    ...nodes,
    ...toasts.map((text, index) => nodeFromAttributes({ class: TOAST_CLASS, text }, nodes.length + index)),
  ];
}

/** The toasts that a device's sources have reported. */
export class Toasts {
  readonly added = new Changes<string>();
  #recent: Array<{ text: string; at: number }> = [];

  /** Those that may still show. */
  get showing(): string[] {
    this.#recent = this.#recent.filter(({ at }) => monotonicNow() - at < TOAST_MS);
    return [...new Set(this.#recent.map(({ text }) => text))];
  }

  add(text: string): void {
    this.#recent = [...this.#recent.slice(-20), { text, at: monotonicNow() }];
    this.added.announce(text);
  }
}

/** For a source that sees no toasts: whether one is up, by its window. Its words stay unknown. */
export async function showsToast(adb: AdbLink, displayId: number): Promise<boolean> {
  const windows = visibleWindows(await printed(adb, 'dumpsys', 'window', 'windows'), displayId);
  return windows.some((block) => / ty=(TOAST|2005)\b/.test(block));
}
