import type { Incident } from './events';
import { defineTopic } from './topics';

export const logLevels = ['V', 'D', 'I', 'W', 'E', 'F'] as const;
export type LogLevel = (typeof logLevels)[number];

export interface LogEntry {
  /** As printed, by the device's clock. The brief format has none. */
  time: string | null;
  uid: string | null;
  /** 0 in a format that has none. */
  pid: number;
  tid: number | null;
  level: LogLevel;
  tag: string;
  /** Of several lines only in the long format and in Android Studio's. */
  message: string;
  /** The name of the pid's process at that moment, where it is known. */
  process: string | null;
}

/** An entry in its place in a log. */
export interface LogLine extends LogEntry {
  position: number;
  /** Present on the lines of a crash or an ANR: the package that it happened in, where that is known. */
  incident?: string | null;
}

export interface LocatedIncident extends Incident {
  positions: number[];
}

/** One instant, by this computer's clock and as the device's log would print it. */
export interface DeviceClock {
  at: number;
  time: string;
}

/** What the live log gained since the last batch. */
export interface LogBatch {
  followId: string;
  serial: string;
  /** `LogEntry[]` as JSON: the bridge copies one string far faster than thousands of objects. */
  entries: string;
  /** The position of the first entry, counted from the start of following. */
  first: number;
  /** `past` ones happened before following began. */
  incidents: Array<LocatedIncident & { past: boolean }>;
  /** Pids that were named only after some of their lines had been sent. */
  named: Record<number, string>;
  /** Lines left out because they came faster than they can be shown. */
  dropped: number;
  connected: boolean;
}

export const logBatches = defineTopic<LogBatch>('log-batches');

export const incidentNames: Record<Incident['kind'], string> = {
  'java-crash': 'Java crash',
  'native-crash': 'Native crash',
  anr: 'ANR',
};

/** An app's other processes are named `package:suffix`. */
export function packageOfProcess(process: string): string {
  return process.split(':', 1)[0] ?? process;
}

/** For the distance between two entries: a log rarely states its year or zone, and may lack the date. */
export function millisecondsOf(time: string): number {
  const [, date = '01-01', clock] = /(?:(\d\d-\d\d) )?(\d\d:\d\d:\d\d\.\d{3})/.exec(time) ?? [];
  return clock ? Date.parse(`2000-${date}T${clock}Z`) : Number(time) * 1000;
}

/** In logcat's threadtime form, or in the nearest form that the entry has the fields for. */
export function formatLogEntry({ time, pid, tid, level, tag, message }: LogEntry): string {
  const column = (id: number): string => String(id).padStart(5);
  const head =
    time !== null && tid !== null
      ? `${time} ${column(pid)} ${column(tid)} ${level} ${tag.padEnd(8)}: `
      : `${time === null ? '' : `${time} `}${level}/${tag.padEnd(8)}(${column(pid)}): `;
  return head + message.replaceAll('\n', () => `\n${head}`);
}

export function nameIncident({ kind, package: name }: Incident): string {
  return `${incidentNames[kind]}${name ? ` in ${name}` : ''}`;
}

export function describeIncident(incident: Incident): string {
  return `${nameIncident(incident)}: ${incident.summary}`;
}
