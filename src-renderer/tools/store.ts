import { create } from 'zustand';
import { type ControlName } from '@shared/commands/controls';
import type { ReportTopic } from '@shared/diagnostics';
import { toErrorInfo } from '@shared/errors';
import { readOnly, setter } from '../shell/read-only';
import { showTab } from '../shell/workspace';
import { attempt } from '../ui';

export type ToolView = 'apps' | 'controls' | 'files' | 'diagnostics' | 'trace';
export type Subject = ReportTopic | 'focus' | 'dumpsys' | 'settings' | 'content';

interface ToolsState {
  view: ToolView;
  subject: Subject;
  /** Empty for the app in front. */
  package: string;
  /** The folder that Files shows. */
  folder: string;
  /** Raised when something was installed or copied, so that lists are read again. */
  changes: number;
  /** A change that may cut the connection, and waits for the person's word. */
  risky: { control: ControlName; value: string; message: string } | null;
}

const store = create<ToolsState>(() => ({
  view: 'apps',
  subject: 'device',
  package: '',
  folder: '/sdcard',
  changes: 0,
  risky: null,
}));

export const useTools = readOnly(store);
export const askFirst = setter(store, 'risky');

export function showTool(view: ToolView, more: Partial<ToolsState> = {}): void {
  store.setState({ view, ...more });
  showTab('tools');
}

export function noteChange(): void {
  store.setState(({ changes }) => ({ changes: changes + 1 }));
}

/** Reads the lists again however it ends. A question that is answered with no is no error. */
export function changePhone(change: () => Promise<unknown>): void {
  attempt(async () => {
    try {
      await change();
    } catch (error) {
      if (toErrorInfo(error).code !== 'declined') throw error;
    } finally {
      noteChange();
    }
  });
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}
