import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { locateInRunLog, readLogPage, type LogPage, type SavedLog } from '@shared/commands/logs';
import { saveFile } from '@shared/commands/runs';
import { compileLogFilter, exactTerm, type LogQuery } from '@shared/log-query';
import { formatLogEntry, type LogLine } from '@shared/logs';
import { call, nameOf, pickOpen, pickSave } from '../bridge';
import { readOnly, setter } from '../shell/read-only';
import { showDock, useWorkspace } from '../shell/workspace';
import { toast } from '../ui';
import { emptyLog, indexFrom, type LiveLog } from './live-log';

/** A saved log stays on disk. The window holds one page of the lines that match. */
interface Saved {
  name: string;
  log: SavedLog;
  page: (Omit<LogPage, 'lines'> & { lines: LogLine[] }) | null;
  loading: boolean;
  error: unknown;
}

/** By the positions of lines. */
export interface Selection {
  anchor: number;
  focus: number;
  positions: Set<number>;
}

interface LogsState {
  /** By serial, for every device that has been on the stage. */
  devices: Record<string, LiveLog>;
  saved: Saved | null;
  query: string;
  filters: Array<{ name: string; query: string }>;
  selection: Selection | null;
  /** The line that the list has yet to scroll to. */
  reveal: number | null;
  wrap: boolean;
  /** Null shows the process columns where there is room. */
  processColumns: boolean | null;
}

const store = create<LogsState>()(
  persist(
    (): LogsState => ({
      devices: {},
      saved: null,
      query: '',
      filters: [],
      selection: null,
      reveal: null,
      wrap: false,
      processColumns: null,
    }),
    {
      name: 'logs',
      version: 1,
      partialize: ({ wrap, processColumns, filters }) => ({ wrap, processColumns, filters }),
    },
  ),
);

export const useLogs = readOnly(store);
export const setSelection = setter(store, 'selection');
export const showProcessColumns = setter(store, 'processColumns');

useWorkspace.subscribe((now, before) => {
  if (now.device !== before.device && !store.getState().saved) setSelection(null);
});

const typingPauseMs = 200;
/** Shown before the line that a jump leads to. */
const contextLines = 1000;
/** What a step causes is often logged just after the screen has settled. */
const aftermathMs = 500;

export function useLiveLog<Part>(select: (log: LiveLog) => Part): Part {
  const device = useWorkspace((workspace) => workspace.device);
  return useLogs(({ devices }) => select(devices[device ?? ''] ?? emptyLog));
}

export function updateLive(
  change: (log: LiveLog) => Partial<LiveLog>,
  serial = useWorkspace.getState().device,
): void {
  if (serial === null) return;
  store.setState(({ devices }) => {
    const log = devices[serial] ?? emptyLog;
    return { devices: { ...devices, [serial]: { ...log, ...change(log) } } };
  });
}

export function setPaused(paused: boolean): void {
  updateLive((log) => ({ paused: paused ? (log.paused ?? log.lines) : null }));
  if (!paused) store.setState({ selection: null });
}

export function followAgain(serial?: string): void {
  updateLive(({ round }) => ({ round: round + 1, error: null, connected: true }), serial);
}

export function readQuery(
  query: string,
): { filter: LogQuery; error?: never } | { filter?: never; error: unknown } {
  try {
    return { filter: compileLogFilter({ query }) };
  } catch (error) {
    return { error };
  }
}

let reading = new AbortController();

function stopReading(): AbortSignal {
  reading.abort();
  reading = new AbortController();
  return reading.signal;
}

function updateSaved(change: Partial<Saved>): void {
  store.setState(({ saved }) => ({ saved: saved && { ...saved, ...change } }));
}

/** Resolves to whether this page is now shown. */
export async function readPage(where: { from?: number; before?: number }): Promise<boolean> {
  const { saved, query } = store.getState();
  const signal = stopReading();
  if (!saved) return false;
  updateSaved({ loading: true, error: null });
  try {
    const page = await call(readLogPage, { log: saved.log, query, ...where }, { signal });
    signal.throwIfAborted();
    const lines = JSON.parse(page.lines) as LogLine[];
    updateSaved({ page: { ...page, lines }, loading: false });
    store.setState({
      selection: null,
      reveal: lines.at(where.from === undefined ? -1 : 0)?.position ?? null,
    });
    return true;
  } catch (error) {
    if (!signal.aborted) updateSaved({ page: null, loading: false, error });
    return false;
  }
}

export function setQuery(query: string): void {
  store.setState({ query });
  if (!store.getState().saved) return;
  const signal = stopReading();
  const readable = readQuery(query).filter !== undefined;
  updateSaved({ loading: readable });
  if (readable) setTimeout(() => signal.aborted || void readPage({ from: 0 }), typingPauseMs);
}

export function forgetFilter(name: string): void {
  store.setState(({ filters }) => ({ filters: filters.filter((filter) => filter.name !== name) }));
}

export function saveFilter(name: string, query: string): void {
  forgetFilter(name);
  store.setState(({ filters }) => ({ filters: [...filters, { name, query }] }));
}

export function addTerm(term: string): void {
  setQuery(`${store.getState().query} ${term}`.trim());
}

export function closeSavedLog(): void {
  stopReading();
  store.setState({ saved: null, query: '', selection: null, reveal: null });
}

export function showLogOf(name: string): void {
  closeSavedLog();
  setPaused(false);
  setQuery(exactTerm('package', name));
  showDock('logs');
}

function select(positions: number[], reveal: number): void {
  const selection = { anchor: reveal, focus: reveal, positions: new Set(positions) };
  store.setState({ selection: positions.length > 0 ? selection : null, reveal });
}

/** Selects these lines of the log that is open, and shows them among their neighbours. */
export async function showLines(positions: number[]): Promise<void> {
  const [first = 0] = positions;
  const { saved, query } = store.getState();
  const has = (lines: LogLine[] = []): boolean => lines[indexFrom(lines, first)]?.position === first;
  showDock('logs');
  if (saved) {
    store.setState({ query: '' });
    const shown = query === '' && !saved.loading && has(saved.page?.lines);
    if (shown || (await readPage({ from: Math.max(0, first - contextLines) }))) select(positions, first);
    return;
  }
  const live = store.getState().devices[useWorkspace.getState().device ?? ''];
  const paused = [live?.lines, live?.paused ?? undefined].find(has);
  if (!paused) return toast('Those lines have given way to newer ones.', 'warning');
  updateLive(() => ({ paused }));
  store.setState({ query: '' });
  select(positions, first);
}

export function openLog(name: string, log: SavedLog, from = 0): Promise<boolean> {
  store.setState({
    saved: { name, log, page: null, loading: true, error: null },
    query: '',
    selection: null,
  });
  showDock('logs');
  return readPage({ from });
}

export async function openLogFile(given?: string): Promise<void> {
  const [file] = given ? [given] : await pickOpen({ title: 'Open a saved log' });
  if (file) await openLog(nameOf(file), { file });
}

/** Opens a run's log. With a period of this computer's clock, such as a step's, the lines from it are selected. */
export async function showRunLog(runId: string, period?: { from: number; to: number }): Promise<void> {
  const name = `Run ${runId}`;
  if (!period) {
    await openLog(name, { runId });
    return;
  }
  const to = period.to + aftermathMs;
  const { first, count, exact } = await call(locateInRunLog, { runId, from: period.from, to });
  if (!(await openLog(name, { runId }, Math.max(0, first - contextLines)))) return;
  select(
    Array.from({ length: count }, (_, index) => first + index),
    first,
  );
  if (count === 0) toast('The phone logged nothing at that time.', 'neutral');
  else if (!exact)
    toast('This run did not store the phone’s clock, so the selection may be a few seconds off.', 'neutral');
}

export function formatLines(lines: LogLine[]): string {
  return lines.map((line) => `${formatLogEntry(line)}\n`).join('');
}

export function countLines(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'line' : 'lines'}`;
}

export async function exportLines(lines: LogLine[]): Promise<void> {
  const out = await pickSave({ title: 'Export the lines shown', defaultName: 'logcat.txt' });
  if (!out) return;
  await call(saveFile, { out, content: formatLines(lines) });
  toast(`Exported ${countLines(lines.length)} to ${out}`);
}

export function noteRevealed(): void {
  store.setState({ reveal: null });
}

export function toggleWrap(): void {
  store.setState(({ wrap }) => ({ wrap: !wrap }));
}
