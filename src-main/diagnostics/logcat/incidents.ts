import type { Incident } from '@shared/events';
import { type LogEntry, packageOfProcess } from '@shared/logs';
import { millisecondsOf } from './parse';

const maxStackLines = 1000;
const maxOpenReports = 64;

/** How long a report may pause. A native crash is dumped by another process, which needs time to unwind. */
const patienceMs: Record<Incident['kind'], number> = { 'java-crash': 250, anr: 250, 'native-crash': 3000 };

const reportingTags = /^(AndroidRuntime$|libc$|DEBUG$|ActivityManager|Anr)/;
const tombstoneStart = /^\*\*\* \*\*\* \*\*\*/;
const tombstoneOwner = /^pid: (\d+), tid: \d+.*>>> (.*) <<</;

interface Report {
  kind: Incident['kind'];
  order: number;
  first: LogEntry;
  last: LogEntry;
  lines: string[];
  omitted: number;
  /** When its last line arrived here. */
  touchedAt: number;
}

function kindStartedBy({ tag, level }: LogEntry, line: string): Incident['kind'] | null {
  if (tag === 'AndroidRuntime' && /^(!@)?(\*\*\* )?FATAL EXCEPTION/.test(line)) return 'java-crash';
  if (tag === 'libc' && line.startsWith('Fatal signal ')) return 'native-crash';
  if (tag === 'DEBUG' && tombstoneStart.test(line)) return 'native-crash';
  if (level === 'E' && /^(ActivityManager|Anr)/.test(tag) && line.startsWith('ANR in ')) return 'anr';
  return null;
}

function find(lines: string[], pattern: RegExp): string[] {
  for (const line of lines) {
    const match = pattern.exec(line);
    if (match) return match.slice(1);
  }
  return [];
}

type Findings = { process: string | null | undefined; pid: number | null; summary: string };

const readers: Record<Incident['kind'], (report: Report) => Findings> = {
  'java-crash': ({ first, lines: [title = '', ...rest] }) => ({
    process: title.includes('SYSTEM PROCESS')
      ? 'system_server'
      : (find(rest, /^Process: ([^\s,]+)/)[0] ?? first.process),
    pid: first.pid,
    summary: rest.find((line) => !/^(Process: |PID: |\s*$)/.test(line)) ?? title,
  }),
  'native-crash': ({ first, lines }) => {
    const [pid, process] = find(lines, tombstoneOwner);
    const [signal = 'Native crash'] = find(lines, /^((?:Fatal )?signal \d+.*)/);
    const [abort] = find(lines, /^Abort message: (.*)/);
    const own = first.tag === 'libc' ? first : null;
    return {
      process: process ?? own?.process,
      pid: pid ? Number(pid) : (own?.pid ?? null),
      summary: abort ? `${signal}: ${abort}` : signal,
    };
  },
  anr: ({ lines }) => {
    const [pid] = find(lines, /^PID: (\d+)/);
    return {
      process: find(lines, /^ANR in ([^\s,]+)/)[0],
      pid: pid ? Number(pid) : null,
      summary: find(lines, /^Reason: (.*)/)[0] ?? lines[0] ?? '',
    };
  },
};

function toIncident(report: Report): Incident {
  const { process, pid, summary } = readers[report.kind](report);
  return {
    kind: report.kind,
    package: process ? packageOfProcess(process) : null,
    pid,
    time: report.first.time,
    summary: summary.trim(),
    stack: report.omitted > 0 ? [...report.lines, `… ${report.omitted} more lines`] : report.lines,
  };
}

function continues({ kind, last }: Report, entry: LogEntry): boolean {
  if (entry.level !== last.level || entry.tag === 'libc') return false;
  if (entry.time === null || last.time === null) return true;
  return Math.abs(millisecondsOf(entry.time) - millisecondsOf(last.time)) <= patienceMs[kind];
}

/** Gathers crash reports, whose lines are interleaved with everything else in the log. */
export class IncidentFinder {
  /** By the thread and tag that write them. */
  readonly #open = new Map<string, Report>();
  readonly #found: (incident: Incident, order: number) => void;
  #reports = 0;

  constructor(found: (incident: Incident, order: number) => void) {
    this.#found = found;
  }

  add(entry: LogEntry, now = 0): void {
    if (!reportingTags.test(entry.tag)) return;
    const writer = `${entry.pid} ${entry.tid} ${entry.tag}`;
    for (const line of entry.message.split('\n')) {
      const kind = kindStartedBy(entry, line);
      const report = this.#open.get(writer);
      if (kind) this.#start(writer, kind, entry, line, now);
      else if (report && continues(report, entry)) this.#extend(report, entry, line, now);
      else if (report && entry.tag !== 'libc') this.#close(writer);
    }
  }

  /** A live log has no end, so a report is complete once nothing has been added to it for a while. */
  closeQuiet(now: number): void {
    for (const [writer, { kind, touchedAt, lines }] of this.#open) {
      const dumped = kind === 'native-crash' && lines.some((line) => line.startsWith('backtrace:'));
      if (now - touchedAt >= (dumped ? patienceMs.anr : patienceMs[kind])) this.#close(writer);
    }
  }

  closeAll(): void {
    this.closeQuiet(Infinity);
  }

  #start(writer: string, kind: Incident['kind'], entry: LogEntry, line: string, now: number): void {
    this.#close(writer);
    const [oldest = ''] = this.#open.keys();
    if (this.#open.size >= maxOpenReports) this.#close(oldest);
    const order = this.#reports++;
    this.#open.set(writer, {
      kind,
      order,
      first: entry,
      last: entry,
      lines: [line],
      omitted: 0,
      touchedAt: now,
    });
  }

  #extend(report: Report, entry: LogEntry, line: string, now: number): void {
    report.last = entry;
    report.touchedAt = now;
    if (report.lines.length < maxStackLines) report.lines.push(line);
    else report.omitted += 1;

    // The dying process's own line and the dump that follows are one crash.
    const [, pid] = (entry.tag === 'DEBUG' && tombstoneOwner.exec(line)) || [];
    if (pid === undefined) return;
    for (const [writer, { first, lines, order }] of this.#open) {
      if (first.tag !== 'libc' || first.pid !== Number(pid)) continue;
      Object.assign(report, { first, order, lines: [...lines, ...report.lines] });
      this.#open.delete(writer);
      return;
    }
  }

  #close(writer: string): void {
    const report = this.#open.get(writer);
    if (!report) return;
    this.#open.delete(writer);
    // Signal 35 asks a living process for a dump.
    if (report.kind === 'native-crash' && report.lines.some((line) => line.startsWith('signal 35 '))) return;
    this.#found(toIncident(report), report.order);
  }
}

export function findIncidents(entries: LogEntry[]): Incident[] {
  const found: Array<{ incident: Incident; order: number }> = [];
  const finder = new IncidentFinder((incident, order) => found.push({ incident, order }));
  for (const entry of entries) finder.add(entry);
  finder.closeAll();
  return found.sort((a, b) => a.order - b.order).map(({ incident }) => incident);
}
