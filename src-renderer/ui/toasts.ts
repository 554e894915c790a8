import { create } from 'zustand';
import { copyText } from '@shared/commands/desktop';
import { toErrorInfo } from '@shared/errors';
import { troubleOf } from '@shared/runs/audience';
import { call } from '../bridge';
import { errorInWindow } from './cures';
import { type Tone } from './status';

export interface Toast {
  text: string;
  tone: Tone;
  /** What stands for it before a room. */
  plain?: string | null;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }));
}

export function toast(text: string, tone: Tone = 'success', plain?: Toast['plain']): void {
  const added = { text, tone, plain };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text).slice(-3), added],
  }));
  setTimeout(() => dismiss(added), tone === 'success' ? 2500 : 12_000);
}

/** Does some work for a click. If it fails, the cause and the cure are shown. */
export function attempt(work: () => unknown): void {
  new Promise((resolve) => resolve(work())).catch((error: unknown) => {
    const info = toErrorInfo(error);
    if (info.code !== 'stopped') toast(errorInWindow(error), 'danger', troubleOf(info));
  });
}

export function copy(text: string, what = text): void {
  attempt(async () => {
    await call(copyText, { text });
    toast(`Copied ${what.length > 80 ? 'to the clipboard' : what}`);
  });
}
