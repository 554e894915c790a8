export const maxTraceBytes = 64 * 1024 * 1024;
export const maxTraceSeconds = 120;

/** By Perfetto's own names. */
export interface TraceCounts {
  packets: number;
  sched_switch: number;
  sched_waking: number;
  sched_wakeup: number;
  binder_transaction: number;
  binder_transaction_received: number;
  print: number;
  /** Kernel events of kinds that the analysis does not use. */
  other_ftrace: number;
  frame_timeline: number;
  process_tree: number;
}

export interface TraceExample {
  /** From the first event of the trace. Null for what holds of the whole trace. */
  atMs: number | null;
  /** In the check's unit. */
  value: number;
  pid: number | null;
  tid: number | null;
  who: string;
  detail: string;
}

export interface TraceCheck {
  id: 'main-thread' | 'render-thread' | 'do-frame' | 'frame-timeline' | 'binder' | 'wake-ups';
  title: string;
  status: 'found' | 'none-found' | 'no-data';
  measured: number;
  found: number;
  unit: 'ms' | '/s';
  /** What was measured, or why nothing could be. */
  note: string;
  /** The worst first. */
  examples: TraceExample[];
}

export interface FramePoint {
  atMs: number;
  durationMs: number;
  slow: boolean;
}

export interface TraceAnalysis {
  file: string;
  /** `none-found` only when every check had data and nothing in the trace was left unread. */
  verdict: 'found' | 'none-found' | 'incomplete' | 'no-data';
  summary: string;
  durationMs: number;
  thresholdMs: number;
  frameBudgetMs: number;
  /** The processes looked at; null for all. */
  pids: number[] | null;
  counts: TraceCounts;
  missing: string[];
  unsupported: string[];
  checks: TraceCheck[];
  /** Of a long trace, the slowest frame of each stretch. */
  chart: { source: 'frame timeline' | 'doFrame'; frames: number; points: FramePoint[] } | null;
}

export function printTraceAnalysis(analysis: TraceAnalysis): string {
  const counts = Object.entries(analysis.counts).map(([name, count]) => `${name} ${count}`);
  return [
    analysis.summary,
    `File: ${analysis.file}`,
    `Read: ${counts.join(', ')}`,
    ...analysis.missing.map((source) => `Missing: ${source}`),
    ...analysis.unsupported.map((source) => `Unsupported: ${source}`),
    ...analysis.checks.flatMap(({ title, status, found, measured, note, unit, examples }) => [
      '',
      `${title}: ${status === 'no-data' ? 'no data' : `${found} of ${measured}`}. ${note}`,
      ...examples.map(({ atMs, value, who, detail }) => {
        return `  ${value} ${unit}  ${who}  ${detail}${atMs === null ? '' : `  at ${atMs} ms`}`;
      }),
    ]),
  ].join('\n');
}
