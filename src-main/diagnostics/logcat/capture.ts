import type { AdbLink } from '@main/adb/link';
import { monotonicNow } from '@shared/clock';
import { describeError } from '@shared/errors';
import type { Incident } from '@shared/events';
import { type DeviceClock, formatLogEntry } from '@shared/logs';
import { IncidentFinder } from './incidents';
import { OwnLineFilter } from './own-lines';
import { ProcessNames } from './process-names';
import { LogTail } from './tail';

const maxCharacters = 8 * 1024 * 1024;
const catchUpMs = 2000;

export interface CapturedLog {
  /** Redacted, in the threadtime format. */
  text: string;
  lines: number;
  /** The oldest lines, given up to stay within the limit. Their incidents were still reported. */
  dropped: number;
  /** Absent until the device has told its time. */
  clock?: DeviceClock;
}

export interface CaptureListener {
  onIncident(incident: Incident): void;
  onWarning?(text: string): void;
}

export interface LogCapture {
  /** What has come since the last call. */
  take(): CapturedLog;
  /** The rest. */
  finish(): Promise<CapturedLog>;
}

/** Follows the log from now until `finish`. Neither waits for logcat to start, and neither throws. */
export function captureLog(adb: AdbLink, listener: CaptureListener): LogCapture {
  const following = new AbortController();
  const names = new ProcessNames();
  const finder = new IncidentFinder((incident) => listener.onIncident(incident));
  let lines: string[] = [];
  let characters = 0;
  let dropped = 0;
  let clock: DeviceClock | undefined;

  const wanted = new OwnLineFilter((entry) => {
    names.label(entry);
    finder.add(entry, monotonicNow());
    const line = formatLogEntry(entry);
    lines.push(line);
    characters += line.length;
    if (characters <= maxCharacters) return;
    const surplus = Math.ceil(lines.length / 4);
    dropped += surplus;
    lines = lines.slice(surplus);
    characters = lines.reduce((sum, { length }) => sum + length, 0);
  });
  const tail = new LogTail(adb, { entry: (entry) => wanted.add(entry, monotonicNow()) });
  let warned = false;
  const warn = (error: unknown): void => {
    if (!warned)
      listener.onWarning?.(`The log is incomplete, so a crash may be missing. ${describeError(error)}`);
    warned = true;
  };
  const begun = tail.begin().then(
    () => {
      // The answer's way back is short, while the command can wait long to be started.
      if (tail.startedAt) clock = { at: monotonicNow(), time: tail.startedAt };
    },
    () => {},
  );
  void begun.then(() => tail.follow(following.signal)).catch(warn);
  const timer = setInterval(() => {
    wanted.release(monotonicNow());
    finder.closeQuiet(monotonicNow());
  }, 100).unref();

  const take = (): CapturedLog => {
    const taken = { text: lines.map((line) => `${line}\n`).join(''), lines: lines.length, dropped, clock };
    [lines, characters, dropped] = [[], 0, 0];
    return taken;
  };

  return {
    take,
    async finish() {
      following.abort();
      clearInterval(timer);
      const deadline = AbortSignal.timeout(catchUpMs);
      await Promise.race([begun, new Promise((resolve) => deadline.addEventListener('abort', resolve))]);
      if (tail.startedAt === null) warn('The device did not tell its time.');
      await tail.catchUp(deadline).catch(warn);
      wanted.release();
      finder.closeAll();
      return take();
    },
  };
}
