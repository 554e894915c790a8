import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import type { LogBatch, LogEntry } from '@shared/logs';
import { listProcesses } from '../processes';
import { isEarlier } from './clock';
import { IncidentFinder } from './incidents';
import { OwnLineFilter } from './own-lines';
import { followPageEntries, type LoggedPhone } from './page-entries';
import { ProcessNames } from './process-names';
import { LogTail } from './tail';

const backlog = 1000;
const batchMs = 100;
/** Nobody can read a log this fast, so it is drawn less often, which leaves the time to the video. */
const flood = { lines: 100, batchMs: 450 };
const maxBatchLines = 20_000;
const processListEveryMs = 2000;

type Batch = Omit<LogBatch, 'followId' | 'serial'>;

/**
 * Sends the live log in batches until the signal ends it, so that the cost follows time and not lines.
 * `after` is the time of the last entry that the caller already has.
 */
export async function followLog(
  phone: LoggedPhone,
  signal: AbortSignal,
  send: (batch: Batch) => void,
  after?: string,
): Promise<void> {
  const { adb } = phone;
  const names = new ProcessNames();
  const askedPids = new Set<number>();
  let listedAt = 0;
  let strangers = true;
  let pending: Pick<Batch, 'incidents' | 'dropped'> & { entries: LogEntry[] } = {
    entries: [],
    incidents: [],
    dropped: 0,
  };
  let first = 0;
  let sentAt = 0;
  let connected = true;
  let sentConnected: boolean | null = null;

  const finder = new IncidentFinder((incident, positions) => {
    const past = isEarlier(incident.time ?? '', tail.startedAt ?? '');
    pending.incidents.push({ ...incident, positions, past });
  });
  const wanted = new OwnLineFilter((entry) => {
    names.label(entry);
    finder.add(entry, monotonicNow());
    if (entry.process === null && !askedPids.has(entry.pid)) {
      askedPids.add(entry.pid);
      strangers = true;
    }
    if (pending.entries.length < maxBatchLines) pending.entries.push(entry);
    else pending.dropped += 1;
  });
  const tail: LogTail = new LogTail(adb, {
    entry(entry) {
      const time = entry.time ?? '';
      const known = after !== undefined && !isEarlier(after, time) && isEarlier(time, tail.startedAt ?? '');
      if (!known) wanted.add(entry, monotonicNow());
    },
    connection(now) {
      connected = now;
      // The device may have restarted, and given every pid to another process.
      askedPids.clear();
      strangers = true;
    },
  });

  const flush = (): void => {
    // Some makers do not log the start of a process.
    if (strangers && connected && monotonicNow() - listedAt >= processListEveryMs) {
      [strangers, listedAt] = [false, monotonicNow()];
      listProcesses(adb, signal).then((processes) => names.learn(processes), logged('list processes'));
    }
    wanted.release(monotonicNow());
    finder.closeQuiet(monotonicNow());
    if (pending.entries.length > flood.lines && monotonicNow() - sentAt < flood.batchMs) return;
    const named = names.takeLearned();
    const news = pending.entries.length + pending.incidents.length + Object.keys(named).length;
    if (news === 0 && sentConnected === connected) return;
    send({ ...pending, entries: JSON.stringify(pending.entries), first, named, connected });
    first += pending.entries.length + pending.dropped;
    sentAt = monotonicNow();
    pending = { entries: [], incidents: [], dropped: 0 };
    sentConnected = connected;
  };
  const timer = setInterval(flush, batchMs);
  const pages = followPageEntries(phone, (entry) => {
    if (after === undefined || isEarlier(after, entry.time)) wanted.add(entry, monotonicNow());
  });
  try {
    await tail.follow(signal, backlog);
  } finally {
    clearInterval(timer);
    pages.stop();
  }
}
