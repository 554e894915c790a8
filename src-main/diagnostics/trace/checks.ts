import type { FramePoint, TraceAnalysis, TraceCheck, TraceExample } from '@shared/traces';
import type { DecodedTrace, TraceEvent } from './decode';
import { findTimelineFrames, findTransactions, findWaits, type Interval, type Slice } from './intervals';

const maxExamples = 10;
const maxChartPoints = 600;
const busyWakeUpsPerSecond = 100;

export interface Limits {
  thresholdMs: number;
  frameBudgetMs: number;
}

const toMs = (nanoseconds: number): number => Math.round(nanoseconds / 1e4) / 100;

/** Apps are named by their package, where daemons have a path and kernel threads no dot. */
const appName = /^(system_server|[a-z]\w*(\.\w+)+(:\S+)?)$/i;

interface Measurement extends Pick<TraceCheck, 'id' | 'title' | 'note' | 'measured'> {
  unit?: TraceCheck['unit'];
  /** Stands for the note when nothing was measured. */
  lack: string;
  found: TraceExample[];
}

function toCheck({ id, title, note, unit = 'ms', lack, measured, found }: Measurement): TraceCheck {
  const status = measured === 0 ? 'no-data' : found.length > 0 ? 'found' : 'none-found';
  const examples = found.toSorted((a, b) => b.value - a.value).slice(0, maxExamples);
  return { id, title, status, measured, found: found.length, unit, note: measured ? note : lack, examples };
}

/** Keeps the slowest frame of each stretch, so that no spike is lost. */
function thin(points: FramePoint[]): FramePoint[] {
  const ordered = points.toSorted((a, b) => a.atMs - b.atMs);
  const step = Math.ceil(ordered.length / maxChartPoints);
  const thinned: FramePoint[] = [];
  for (let start = 0; start < ordered.length; start += step) {
    const stretch = ordered.slice(start, start + step);
    const slowest = stretch.reduce((a, b) => (b.durationMs > a.durationMs ? b : a));
    thinned.push({ ...slowest, slow: stretch.some(({ slow }) => slow) });
  }
  return thinned;
}

function countWakeUps({ events, counts }: DecodedTrace): { byThread: Map<number, number>; seconds: number } {
  // A trace with both kinds has every wake-up twice.
  const kind = counts.sched_waking > 0 ? 'waking' : 'wakeup';
  const byThread = new Map<number, number>();
  for (const event of events) {
    if (event.kind === kind) byThread.set(event.tid, (byThread.get(event.tid) ?? 0) + 1);
  }
  const isScheduling = (event: TraceEvent): boolean => event.kind === kind || event.kind === 'switch';
  const span = (events.findLast(isScheduling)?.at ?? 0) - (events.find(isScheduling)?.at ?? 0);
  return { byThread, seconds: span / 1e9 };
}

/** `pause` is awaited between the passes over the events, each of which can take a noticeable time. */
export async function runChecks(
  trace: DecodedTrace,
  slices: Slice[],
  pids: number[] | null,
  { thresholdMs, frameBudgetMs }: Limits,
  pause: () => Promise<void>,
): Promise<Pick<TraceAnalysis, 'checks' | 'chart' | 'durationMs'>> {
  const { events, pidOfThread, processNames, threadNames } = trace;
  const start = events[0]?.at ?? 0;
  const isTarget = (tid: number): boolean => pids?.includes(pidOfThread.get(tid) ?? tid) ?? true;
  const nameOf = (tid: number): string => {
    const pid = pidOfThread.get(tid) ?? tid;
    const process = processNames.get(pid);
    const thread = pid === tid && process ? undefined : threadNames.get(tid);
    return `${[process, thread].filter(Boolean).join(' ') || 'thread'} (${tid})`;
  };
  const example = ({ at, length, tid, detail }: Interval): TraceExample => ({
    atMs: toMs(at - start),
    value: toMs(length),
    pid: pidOfThread.get(tid) ?? null,
    tid,
    who: nameOf(tid),
    detail,
  });
  const over = (limitMs: number, intervals: Interval[]): Pick<Measurement, 'measured' | 'found'> => ({
    measured: intervals.length,
    found: intervals.filter(({ length }) => length / 1e6 > limitMs).map(example),
  });

  const own = slices.filter(({ tid }) => isTarget(tid));
  const doFrames = own.filter(({ detail }) => /^Choreographer#doFrame( -?\d+)?$/.test(detail));
  const drawing = new Set(own.filter(({ detail }) => /^DrawFrames?\b/.test(detail)).map(({ tid }) => tid));
  const isRender = (tid: number): boolean => drawing.has(tid) || threadNames.get(tid) === 'RenderThread';
  const mains = new Set(
    pids ?? [...processNames].flatMap(([pid, name]) => (appName.test(name) ? [pid] : [])),
  );
  for (const { tid } of doFrames) if (pidOfThread.get(tid) === tid) mains.add(tid);

  await pause();
  const waits = findWaits(events, (tid) => mains.has(tid) || (isRender(tid) && isTarget(tid)));
  await pause();
  const mainWaits = waits.filter(({ tid }) => mains.has(tid));
  const rendering = [
    ...waits.filter(({ tid }) => !mains.has(tid)),
    ...own.filter(({ tid, depth }) => depth === 0 && isRender(tid)),
  ];
  const timeline = findTimelineFrames(events).filter(({ pid }) => pids?.includes(pid) ?? true);
  await pause();
  const transactions = findTransactions(events)
    .filter(({ tid, receiver }) => isTarget(tid) || isTarget(receiver))
    .map((transaction) => ({ ...transaction, detail: `to ${nameOf(transaction.receiver)}` }));
  await pause();
  const { byThread, seconds } = countWakeUps(trace);
  const rates = [...(seconds > 0 ? byThread : [])]
    .filter(([tid]) => isTarget(tid))
    .map(([tid, count]) => ({
      ...example({ at: 0, length: 0, tid, detail: `${count} wake-ups` }),
      atMs: null,
      value: Math.round((count / seconds) * 10) / 10,
    }));
  const unseen = byThread.size === 0 ? ' Without wake-up events, the delay after a sleep is not seen.' : '';

  await pause();
  const measurements: Measurement[] = [
    {
      id: 'main-thread',
      title: 'Long main-thread waits',
      note: `Waits for a CPU or in the kernel of more than ${thresholdMs} ms. Sleep is not counted.${unseen}`,
      lack: "There are no scheduling events of an app's main thread.",
      ...over(thresholdMs, mainWaits),
    },
    {
      id: 'render-thread',
      title: 'Long RenderThread waits',
      note: `Waits and stretches of work of more than ${thresholdMs} ms.${unseen}`,
      lack: 'No thread is known to be a RenderThread that waited or drew.',
      ...over(thresholdMs, rendering),
    },
    {
      id: 'do-frame',
      title: 'Slow doFrame',
      note: `Frame callbacks of more than ${frameBudgetMs} ms.`,
      lack: 'There is no Choreographer#doFrame slice: nothing was drawn, or the app was not traced.',
      ...over(frameBudgetMs, doFrames),
    },
    {
      id: 'frame-timeline',
      title: 'Janky frames',
      note: 'Frames that SurfaceFlinger marked as janky or dropped.',
      lack: `The frame timeline has no frames${pids ? ' of that app' : ''}. It needs Android 12, and a screen that changes.`,
      measured: timeline.length,
      found: timeline
        .filter(({ janky }) => janky)
        .map((frame) => ({ ...example({ ...frame, tid: frame.pid }), pid: frame.pid, tid: null })),
    },
    {
      id: 'binder',
      title: 'Binder delays',
      note: `More than ${thresholdMs} ms from sending to receiving. The work and the reply are not included.`,
      lack: 'No Binder transaction was seen both sent and received.',
      ...over(thresholdMs, transactions),
    },
    {
      id: 'wake-ups',
      title: 'Busy wake-ups',
      unit: '/s',
      note: `Threads woken ${busyWakeUpsPerSecond} times a second or more. That is no measure of power.`,
      lack: 'There are no wake-up events.',
      measured: rates.length,
      found: rates.filter(({ value }) => value >= busyWakeUpsPerSecond),
    },
  ];

  const point = ({ at, length }: { at: number; length: number }, slow: boolean): FramePoint => ({
    atMs: toMs(at - start),
    durationMs: toMs(length),
    slow,
  });
  const points =
    timeline.length > 0
      ? timeline.map((frame) => point(frame, frame.janky))
      : doFrames.map((frame) => point(frame, frame.length / 1e6 > frameBudgetMs));
  const source = timeline.length > 0 ? 'frame timeline' : 'doFrame';
  return {
    checks: measurements.map(toCheck),
    chart: points.length > 0 ? { source, frames: points.length, points: thin(points) } : null,
    durationMs: toMs((events.at(-1)?.at ?? 0) - start),
  };
}
