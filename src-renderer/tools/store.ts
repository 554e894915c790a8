import { create } from 'zustand';
import type { ReportTopic } from '@shared/diagnostics';
import { showTab } from '../shell/workspace';

export type ToolView = 'apps' | 'files' | 'diagnostics' | 'trace';
export type Subject = ReportTopic | 'focus' | 'dumpsys' | 'settings' | 'content';

interface ToolsState {
  view: ToolView;
  subject: Subject;
  /** Empty for the app in front. */
  package: string;
  /** Raised when something was installed or copied, so that lists are read again. */
  changes: number;
}

export const useTools = create<ToolsState>(() => ({
  view: 'apps',
  subject: 'device',
  package: '',
  changes: 0,
}));

export function showTool(view: ToolView, more: Partial<ToolsState> = {}): void {
  useTools.setState({ view, ...more });
  showTab('tools');
}

export function noteChange(): void {
  useTools.setState(({ changes }) => ({ changes: changes + 1 }));
}

export function nameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}
