import { stripVTControlCharacters } from 'node:util';
import type { AdbLink } from '@main/adb/link';
import type { LogResult } from '@shared/commands/logs';
import { TapscopeError } from '@shared/errors';
import { createLogFilter, type LogEntry, type LogFilter, packageOfProcess } from '@shared/logs';
import { type DeviceProcess, listProcesses } from '../processes';
import { redact } from '../redact';
import { isEarlier, readDeviceClock, toLogTime } from './clock';
import { findIncidents } from './incidents';
import { parseLog } from './parse';
import { ProcessNames } from './process-names';
import { logcat } from './tail';

export interface LogQuery extends LogFilter {
  seconds?: number;
  /** The newest this many. */
  lines?: number;
}

function label(entries: LogEntry[], processes: DeviceProcess[] = []): void {
  const names = new ProcessNames();
  names.learn(processes);
  names.labelAll(entries);
  for (const entry of entries) entry.message = redact(entry.message);
}

/** Incidents are sought before filtering: an app's ANR and its native dump are logged by other processes. */
function select(
  all: LogEntry[],
  query: LogQuery,
): Pick<LogResult, 'entries' | 'incidents' | 'limit_reached'> {
  const matching = all.filter(createLogFilter(query));
  const entries = query.lines === undefined ? matching : matching.slice(-query.lines);
  const incidents = findIncidents(all).filter(
    ({ package: name, pid }) => (query.package ?? name) === name && (query.pid ?? pid) === pid,
  );
  return { entries, incidents, limit_reached: entries.length < matching.length };
}

export function querySavedLog(text: string, name: string, query: LogQuery = {}): LogResult {
  // `-v color` leaves escape codes, and a copy from a web page no-break spaces.
  const { entries, unparsed } = parseLog(stripVTControlCharacters(text).replaceAll('\u00A0', ' '));
  if (entries.length === 0 && unparsed > 0) {
    throw new TapscopeError('unknown-format', `None of the ${unparsed} lines of ${name} is a logcat entry.`, {
      cure: 'Save the log with `adb logcat -v threadtime`; time, brief and long are read too.',
    });
  }
  label(entries);
  const result = select(entries, query);
  const isPackage = ({ process }: LogEntry): boolean => packageOfProcess(process ?? '') === query.package;
  if (query.package && result.incidents.length === 0 && !entries.some(isPackage)) {
    throw new TapscopeError('no-process', `${name} does not tell which pid belongs to ${query.package}.`, {
      cure: 'Give a pid in place of the package.',
    });
  }
  return { ...result, since: null, unparsed };
}

export async function queryDeviceLog(adb: AdbLink, query: LogQuery, signal: AbortSignal): Promise<LogResult> {
  const processes = query.package ? await listProcesses(adb, signal) : [];
  if (query.package && !processes.some(({ name }) => packageOfProcess(name) === query.package)) {
    throw new TapscopeError('no-process', `${query.package} has no running process.`, {
      cure: 'Launch it first. If it crashed, leave out the package: its incident is in the whole log.',
    });
  }

  let since: string | null = null;
  const words = [...logcat, '-d'];
  if (query.seconds !== undefined) {
    const now = await readDeviceClock(adb, signal);
    const start = new Date(now.getTime() - query.seconds * 1000);
    since = toLogTime(start);
    // logcat reads a date as one of this year.
    if (start.getUTCFullYear() === now.getUTCFullYear()) words.push('-T', since);
  }
  const { stdout, stderr, exitCode, cut } = await adb.run(words, { signal, maxBytes: 32 * 1024 * 1024 });
  const { entries: read, unparsed } = parseLog(stdout);
  if (read.length === 0 && (exitCode || unparsed > 0)) {
    throw new TapscopeError(
      'logcat-failed',
      `logcat gave no log: ${redact(stderr || stdout)
        .slice(0, 500)
        .trim()}`,
      {
        cure: 'Check that "Logger buffer sizes" is not off in the developer options.',
      },
    );
  }
  label(read, processes);
  const recent = read.filter(({ time }) => since === null || time === null || !isEarlier(time, since));
  const result = select(recent, query);
  return { ...result, limit_reached: result.limit_reached || cut, since, unparsed };
}
