import { create } from 'zustand';
import { exportLog, readLog } from '@shared/commands/logs';
import type { Incident } from '@shared/events';
import { formatLogEntry, type LogBatch, type LogEntry, type LogFilter } from '@shared/logs';
import { call, pickOpen, pickSave } from '../bridge';
import { showTab } from '../shell/workspace';
import { toast } from '../ui';

const maxLines = 50_000;
const maxCharacters = 16 * 1024 * 1024;
const maxIncidents = 100;

export interface Log {
  entries: LogEntry[];
  incidents: Incident[];
}

interface LogsState {
  live: Log;
  characters: number;
  /** Lines that gave way to newer ones, or came too fast. */
  discarded: number;
  connected: boolean;
  error: unknown;
  /** Raised to follow the log anew. */
  round: number;
  /** What is shown while the live log goes on behind it. */
  paused: LogEntry[] | null;
  saved: (Log & { name: string; unparsed: number }) | null;
  filter: LogFilter;
  /** The newest incident that has not been dismissed from the stage. */
  unseen: Incident | null;
  opened: Incident | null;
}

export const emptyLive = {
  live: { entries: [], incidents: [] },
  characters: 0,
  discarded: 0,
  paused: null,
  unseen: null,
} satisfies Partial<LogsState>;

export const useLogs = create<LogsState>(() => ({
  ...emptyLive,
  connected: true,
  error: null,
  round: 0,
  saved: null,
  filter: {},
  opened: null,
}));

export function receive(batch: LogBatch): void {
  const entries = JSON.parse(batch.entries) as LogEntry[];
  useLogs.setState((state) => {
    const all = state.live.entries.concat(entries);
    if (Object.keys(batch.named).length > 0) {
      for (const entry of all) entry.process ??= batch.named[entry.pid] ?? null;
    }
    let characters = entries.reduce((sum, { message }) => sum + message.length, state.characters);
    let surplus = 0;
    while (all.length - surplus > maxLines || characters > maxCharacters) {
      characters -= all[surplus++]?.message.length ?? characters;
    }
    const { incidents } = state.live;
    return {
      live: {
        entries: surplus > 0 ? all.slice(surplus) : all,
        incidents:
          batch.incidents.length > 0 ? [...incidents, ...batch.incidents].slice(-maxIncidents) : incidents,
      },
      characters,
      discarded: state.discarded + surplus + batch.dropped,
      connected: batch.connected,
      unseen: batch.incidents.findLast(({ past }) => !past) ?? state.unseen,
    };
  });
}

export function setPaused(paused: boolean): void {
  useLogs.setState((state) => ({ paused: paused ? (state.paused ?? state.live.entries) : null }));
}

export function setFilter(change: LogFilter): void {
  useLogs.setState(({ filter }) => ({ filter: { ...filter, ...change } }));
}

export function followAgain(): void {
  useLogs.setState(({ round }) => ({ round: round + 1 }));
}

export function showLogOf(name: string): void {
  useLogs.setState({ filter: { package: name }, saved: null, paused: null });
  showTab('logs');
}

export async function openSavedLog(given?: string): Promise<void> {
  const [path] = given ? [given] : await pickOpen({ title: 'Open a saved log' });
  if (!path) return;
  const { entries, incidents, unparsed } = await call(readLog, { from: path });
  const lines = entries.flatMap((entry) =>
    entry.message.split('\n').map((message) => ({ ...entry, message })),
  );
  const name = path.split(/[\\/]/).at(-1) ?? path;
  useLogs.setState({ saved: { name, entries: lines, incidents, unparsed }, filter: {} });
  showTab('logs');
}

export async function exportLines(entries: LogEntry[]): Promise<void> {
  const out = await pickSave({ title: 'Export the lines shown', defaultName: 'logcat.txt' });
  if (!out) return;
  await call(exportLog, { out, text: entries.map((entry) => `${formatLogEntry(entry)}\n`).join('') });
  toast(`Exported ${entries.length.toLocaleString('en')} lines to ${out}`);
}
