import type { LogFilter, LogResult } from '@shared/commands/logs';
import { TapscopeError } from '@shared/errors';
import type { Incident } from '@shared/events';
import { compileLogFilter } from '@shared/log-query';
import { type LocatedIncident, type LogEntry, type LogLine, packageOfProcess } from '@shared/logs';
import { listProcesses } from '../processes';
import { redact } from '../redact';
import { isEarlier, readDeviceClock, toLogTime } from './clock';
import { OwnLineFilter } from './own-lines';
import { type LoggedPhone, readPageEntries } from './page-entries';
import { forEachMatch, searchLog, type SearchResult, survey } from './search';
import { type LogSource, type ReadOptions, textSource } from './sources';
import { bufferCure, logcat } from './tail';

export interface LogRequest extends LogFilter {
  seconds?: number;
  /** The newest this many. */
  lines: number;
}

/** A result whose entries are given one at a time, since there may be more than the memory holds. */
export interface StreamedLog extends Omit<LogResult, 'entries'> {
  readEntries(this: void, emit: (entry: LogEntry) => void, options?: ReadOptions): Promise<void>;
}

export function streamOf({ entries, ...rest }: LogResult): StreamedLog {
  return { ...rest, readEntries: (emit) => Promise.resolve(entries.forEach((entry) => emit(entry))) };
}

const toEntry = ({ position: _position, incident: _incident, ...entry }: LogLine): LogEntry => entry;

/** Incidents are chosen by their owner alone: an app's ANR and its native dump are logged by other processes. */
function chooseIncidents(incidents: LocatedIncident[], filter: LogFilter): Incident[] {
  return incidents
    .filter(({ package: name, pid }) => (filter.package ?? name) === name && (filter.pid ?? pid) === pid)
    .map(({ positions: _positions, ...incident }) => incident);
}

function toResult(found: SearchResult, request: LogFilter, since: string | null): LogResult {
  return {
    entries: found.lines.map(toEntry),
    incidents: chooseIncidents(found.incidents, request),
    limit_reached: found.earlier > 0,
    since,
    unparsed: found.unparsed,
  };
}

/** Without `lines`, every match. All that is wrong with the file or the request is thrown before any is given. */
export async function querySavedLog(
  source: LogSource,
  request: LogFilter & { lines?: number },
  signal?: AbortSignal,
): Promise<StreamedLog> {
  const query = compileLogFilter(request);
  const checked = (log: StreamedLog, packages: Set<string>): StreamedLog => {
    if (!request.package || log.incidents.length > 0 || packages.has(request.package)) return log;
    throw new TapscopeError(
      'not-found',
      `${source.name} does not tell which pid belongs to ${request.package}.`,
      { cure: 'Give a pid in place of the package.' },
    );
  };
  if (request.lines !== undefined) {
    const found = await searchLog(source, query, { limit: request.lines, signal });
    return checked(streamOf(toResult(found, request, null)), found.packages);
  }
  const surveyed = await survey(source, { signal });
  const log: StreamedLog = {
    incidents: chooseIncidents(surveyed.incidents, request),
    limit_reached: false,
    since: null,
    unparsed: surveyed.unparsed,
    readEntries: (emit, options) =>
      forEachMatch(source, surveyed, query, (line) => emit(toEntry(line)), { signal, ...options }),
  };
  return checked(log, surveyed.names.packages);
}

export async function queryDeviceLog(
  phone: LoggedPhone,
  request: LogRequest,
  signal: AbortSignal,
): Promise<LogResult> {
  const { adb } = phone;
  const query = compileLogFilter(request);
  const processes =
    query.keys.has('package') || query.keys.has('process') ? await listProcesses(adb, signal) : [];
  if (request.package && !processes.some(({ name }) => packageOfProcess(name) === request.package)) {
    throw new TapscopeError('not-found', `${request.package} has no running process.`, {
      cure: 'Launch it first. If it crashed, leave out the package: its incident is in the whole log.',
    });
  }

  let since: string | null = null;
  const words = [...logcat, '-d'];
  if (request.seconds !== undefined) {
    const now = await readDeviceClock(adb, signal);
    const start = new Date(now.getTime() - request.seconds * 1000);
    since = toLogTime(start);
    // logcat reads a date as one of this year.
    if (start.getUTCFullYear() === now.getUTCFullYear()) words.push('-T', since);
  }
  const [{ stdout, stderr, exitCode, cut }, ofPages] = await Promise.all([
    adb.run(words, { signal, maxBytes: 32 * 1024 * 1024 }),
    readPageEntries(phone),
  ]);
  const output = textSource('the log', stdout);
  const source: LogSource = {
    name: output.name,
    async read(emit) {
      const wanted = new OwnLineFilter((entry) => {
        // Before the search, so that no query can spell out a secret by which lines it matches.
        entry.message = redact(entry.message);
        if (since === null || entry.time === null || !isEarlier(entry.time, since)) emit(entry);
      });
      let [entries, merged] = [0, 0];
      const addPagesBefore = (time: string | null): void => {
        for (let next; (next = ofPages[merged]) && (time === null || isEarlier(next.time, time)); merged++)
          wanted.add({ ...next });
      };
      const unparsed = await output.read(
        (entry) => {
          entries += 1;
          if (entry.time) addPagesBefore(entry.time);
          wanted.add(entry);
        },
        { signal },
      );
      addPagesBefore(null);
      wanted.release();
      if (entries > 0 || !(exitCode || unparsed > 0)) return unparsed;
      const complaint = redact(stderr || stdout)
        .slice(0, 500)
        .trim();
      throw new TapscopeError('failed', `logcat gave no log: ${complaint}`, { cure: bufferCure });
    },
  };
  const result = toResult(
    await searchLog(source, query, { limit: request.lines, processes, signal }),
    request,
    since,
  );
  return { ...result, limit_reached: result.limit_reached || cut };
}
