import { readFile, stat } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { TapscopeError } from '@shared/errors';
import { packageOfProcess } from '@shared/logs';
import { maxTraceBytes, type TraceAnalysis, type TraceCheck } from '@shared/traces';
import { type Limits, runChecks } from './checks';
import { type DecodedTrace, decodeTrace, oversized } from './decode';
import { findSlices } from './intervals';

export interface AnalysisOptions extends Limits {
  package?: string;
  pid?: number;
}

function missingSources({ counts }: DecodedTrace): string[] {
  const sources = {
    'scheduling (sched_switch)': counts.sched_switch,
    'wake-ups (sched_waking)': counts.sched_waking + counts.sched_wakeup,
    'Binder transactions': counts.binder_transaction,
    'gfx and view (atrace)': counts.print,
    'frame timeline (Android 12 and later)': counts.frame_timeline,
    'process list': counts.process_tree,
  };
  return Object.entries(sources).flatMap(([name, count]) => (count === 0 ? [name] : []));
}

function targetPids(trace: DecodedTrace, { package: name, pid }: AnalysisOptions): number[] | null {
  if (name !== undefined && pid !== undefined)
    throw new TapscopeError('usage', 'Give a package or a pid, not both.');
  if (name === undefined) return pid === undefined ? null : [pid];
  return [...trace.processNames].flatMap(([each, process]) =>
    packageOfProcess(process) === name ? [each] : [],
  );
}

function judge(checks: TraceCheck[], gaps: number): Pick<TraceAnalysis, 'verdict' | 'summary'> {
  const blind = checks.filter(({ status }) => status === 'no-data').length;
  const found = checks.filter(({ status }) => status === 'found');
  const caveat = blind > 0 ? ` No data for ${blind} of ${checks.length} checks.` : '';
  if (blind === checks.length) {
    return {
      verdict: 'no-data',
      summary: 'Nothing could be checked, so this trace says nothing about performance.',
    };
  }
  if (found.length > 0) {
    const list = found.map(({ title, found: count }) => `${title} (${count})`).join(', ');
    return { verdict: 'found', summary: `${list}.${caveat}` };
  }
  if (blind + gaps > 0) {
    return {
      verdict: 'incomplete',
      summary: `Nothing slow in what could be read, which was not everything.${caveat}`,
    };
  }
  return { verdict: 'none-found', summary: 'Every check had data, and none found anything slow.' };
}

export async function analyzeTraceBytes(
  bytes: Uint8Array,
  file: string,
  options: AnalysisOptions,
  signal?: AbortSignal,
): Promise<TraceAnalysis> {
  const trace = await decodeTrace(bytes, file, signal);
  const pause = (): Promise<void> => setImmediate(undefined, { signal });
  await pause();
  const pids = targetPids(trace, options);
  const { checks, chart, durationMs } = await runChecks(trace, findSlices(trace), pids, options, pause);
  const missing = missingSources(trace);
  if (pids?.length === 0) missing.push(`a process of ${options.package}`);
  const unsupported = [...trace.unsupported];
  const { thresholdMs, frameBudgetMs } = options;
  const { verdict, summary } = judge(checks, missing.length + unsupported.length);
  return {
    file,
    verdict,
    summary:
      pids?.length === 0
        ? `The trace names no process of ${options.package}, so nothing could be checked.`
        : summary,
    durationMs,
    thresholdMs,
    frameBudgetMs,
    pids,
    counts: trace.counts,
    missing,
    unsupported,
    checks,
    chart,
  };
}

export async function analyzeTraceFile(
  file: string,
  options: AnalysisOptions,
  signal?: AbortSignal,
): Promise<TraceAnalysis> {
  if ((await stat(file)).size > maxTraceBytes) throw oversized(file, '64 MiB');
  return analyzeTraceBytes(await readFile(file, { signal }), file, options, signal);
}
