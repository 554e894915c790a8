import type { DecodedTrace, TraceEvent } from './decode';

/** Times are nanoseconds. What began before the trace, or had not ended with it, is no interval. */
export interface Interval {
  at: number;
  length: number;
  tid: number;
  detail: string;
}

export interface Slice extends Interval {
  depth: number;
}

export interface Transaction extends Interval {
  receiver: number;
}

export interface TimelineFrame extends Omit<Interval, 'tid'> {
  pid: number;
  janky: boolean;
}

const forCpu = 'waiting for a CPU';
const inKernel = 'blocked in the kernel';

/** The low byte tells sleep. Preemption is a bit above it that moves between kernels; 0x200 is "parked". */
function waitAfter(state: number): string | null {
  if ((state & 0xff) === 0 && state !== 0x200) return forCpu;
  const idle = 0x400;
  return state & 2 && !(state & idle) ? inKernel : null;
}

/** The times that threads wanted to run and could not. Ordinary sleep is no wait. */
export function findWaits(events: TraceEvent[], isWanted: (tid: number) => boolean): Interval[] {
  const waits: Interval[] = [];
  const waiting = new Map<number, { at: number; detail: string }>();
  const onCpu = new Map<number, number>();
  const running = new Set<number>();
  const end = (tid: number, at: number): void => {
    const wait = waiting.get(tid);
    if (wait && isWanted(tid)) waits.push({ at: wait.at, detail: wait.detail, tid, length: at - wait.at });
    waiting.delete(tid);
  };
  for (const event of events) {
    const { at } = event;
    if (event.kind === 'loss') {
      for (const state of [waiting, onCpu, running]) state.clear();
    } else if (event.kind === 'waking' || event.kind === 'wakeup') {
      if (running.has(event.tid) || waiting.get(event.tid)?.detail === forCpu) continue;
      end(event.tid, at);
      waiting.set(event.tid, { at, detail: forCpu });
    } else if (event.kind === 'switch') {
      const from = event.from ?? onCpu.get(event.cpu);
      const detail = waitAfter(event.state);
      if (from !== undefined) {
        running.delete(from);
        waiting.delete(from);
        if (detail) waiting.set(from, { at, detail });
      }
      end(event.to, at);
      onCpu.set(event.cpu, event.to);
      running.add(event.to);
    }
  }
  return waits;
}

/** atrace's `B|pid|name` and `E`, which also tell the process of each thread that writes them. */
export function findSlices({ events, pidOfThread }: DecodedTrace): Slice[] {
  const slices: Slice[] = [];
  const stacks = new Map<number, Array<{ at: number; detail: string }>>();
  for (const event of events) {
    if (event.kind === 'loss') stacks.clear();
    if (event.kind !== 'print') continue;
    const { at, tid, text } = event;
    const stack = stacks.get(tid) ?? [];
    stacks.set(tid, stack);
    const [, pid, name = ''] = /^B\|(\d+)\|(.*)/.exec(text) ?? [];
    if (pid) {
      if (!pidOfThread.has(tid)) pidOfThread.set(tid, Number(pid));
      stack.push({ at, detail: name });
    } else if (/^E(\||\s*$)/.test(text)) {
      const begun = stack.pop();
      if (begun) slices.push({ ...begun, tid, length: at - begun.at, depth: stack.length });
    }
  }
  return slices;
}

/** From sending to receiving: neither the work nor the reply is included. */
export function findTransactions(events: TraceEvent[]): Transaction[] {
  const transactions: Transaction[] = [];
  const sent = new Map<number, { at: number; tid: number }>();
  for (const event of events) {
    if (event.kind === 'loss') sent.clear();
    if (event.kind === 'sent') sent.set(event.id, { at: event.at, tid: event.tid });
    if (event.kind !== 'received') continue;
    const start = sent.get(event.id);
    sent.delete(event.id);
    if (start) transactions.push({ ...start, length: event.at - start.at, receiver: event.tid, detail: '' });
  }
  return transactions;
}

/** Stuffed buffers and the like are left out: those frames are late, but evenly so. */
const jankReasons: Array<[bit: number, reason: string]> = [
  [64, 'the app missed its deadline'],
  [16, 'SurfaceFlinger missed its CPU deadline'],
  [32, 'SurfaceFlinger missed its GPU deadline'],
  [2, 'SurfaceFlinger was scheduled late'],
  [8, 'the display was late'],
  [4, 'the vsync prediction was off'],
  [256, 'unknown cause'],
  [1024, 'dropped'],
];
const presentDropped = 4;

export function findTimelineFrames(events: TraceEvent[]): TimelineFrame[] {
  const frames: TimelineFrame[] = [];
  const begun = new Map<number, Extract<TraceEvent, { kind: 'frame' }>>();
  for (const event of events) {
    if (event.kind === 'frame') begun.set(event.cookie, event);
    if (event.kind !== 'frame-end') continue;
    const frame = begun.get(event.cookie);
    if (!frame) continue;
    begun.delete(event.cookie);
    const jank = frame.jank | (frame.present === presentDropped ? 1024 : 0);
    const reasons = jankReasons.filter(([bit]) => jank & bit).map(([, reason]) => reason);
    const { at, pid } = frame;
    frames.push({ at, pid, length: event.at - at, janky: reasons.length > 0, detail: reasons.join(', ') });
  }
  return frames;
}
