import { create } from 'zustand';
import { monotonicNow } from '@shared/clock';
import { analyzeTrace, startTrace, stopTrace } from '@shared/commands/traces';
import type { TraceAnalysis } from '@shared/traces';
import { call, pickOpen } from '../bridge';
import { readOnly } from '../shell/read-only';
import { useWorkspace } from '../shell/workspace';
import { showTool } from './store';

interface TraceState {
  options: { seconds: number; package: string; thresholdMs: number; frameBudgetMs: number };
  /** Stays after a failed fetch, so that the trace can be fetched once the device is back. */
  running: { id: string; device: string | undefined; endsAt: number; timer: number } | null;
  busy: string | null;
  analysis: TraceAnalysis | null;
  error: unknown;
}

const store = create<TraceState>(() => ({
  options: { seconds: 10, package: '', thresholdMs: 50, frameBudgetMs: 16.667 },
  running: null,
  busy: null,
  analysis: null,
  error: null,
}));

export const useTrace = readOnly(store);

function analysisOptions(): { package?: string; thresholdMs: number; frameBudgetMs: number } {
  const { package: name, thresholdMs, frameBudgetMs } = store.getState().options;
  return { package: name || undefined, thresholdMs, frameBudgetMs };
}

function work(busy: string, job: () => Promise<Partial<TraceState>>): void {
  store.setState({ busy, error: null });
  job().then(
    (changes) => store.setState({ ...changes, busy: null }),
    (error: unknown) => store.setState({ error, busy: null }),
  );
}

export function startTracing(): void {
  const { seconds, package: name } = store.getState().options;
  const device = useWorkspace.getState().device ?? undefined;
  showTool('trace');
  work('Starting', async () => {
    const { id, endsAt } = await call(startTrace, { seconds, package: name || undefined }, { device });
    return {
      running: { id, device, endsAt, timer: window.setTimeout(stopTracing, endsAt - monotonicNow()) },
      analysis: null,
    };
  });
}

export function stopTracing(): void {
  const { running } = store.getState();
  if (!running) return;
  clearTimeout(running.timer);
  work('Fetching and analysing', async () => {
    const analysis = await call(
      stopTrace,
      { id: running.id, ...analysisOptions() },
      { device: running.device },
    );
    return { analysis, running: null };
  });
}

export async function openTraceFile(given?: string): Promise<void> {
  const [file] = given ? [given] : await pickOpen({ title: 'Analyse a Perfetto trace' });
  if (!file) return;
  showTool('trace');
  // Another file's analysis must not stand under this one's error.
  store.setState(({ analysis }) => ({ analysis: analysis?.file === file ? analysis : null }));
  work('Analysing', async () => ({ analysis: await call(analyzeTrace, { file, ...analysisOptions() }) }));
}

export function setTraceOptions(change: Partial<TraceState['options']>): void {
  store.setState(({ options }) => ({ options: { ...options, ...change } }));
}

export function giveUpTrace(): void {
  store.setState({ running: null, error: null });
}
