import { logged } from '@main/support/debug-log';
import { within } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { describeError } from '@shared/errors';
import type { Incident } from '@shared/events';
import { type DeviceClock, formatLogEntry } from '@shared/logs';
import { readDropBox } from './drop-box';
import { isEarlier } from './clock';
import { IncidentFinder } from './incidents';
import { OwnLineFilter } from './own-lines';
import { followPageEntries, type LoggedPhone } from './page-entries';
import { ProcessNames } from './process-names';
import { LogTail } from './tail';

const maxCharacters = 8 * 1024 * 1024;
const catchUpMs = 3000;
const dropBoxMs = 10_000;
/** An app that crashes as it opens, from a link or an icon, is on no screen. Android logs each start of an activity. */
const activityStart = { tag: /^Activity(Task)?Manager$/, message: /^START u\d+ \{.*\bcmp=([\w.]+)\// };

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
  /** The rest. `blind` says why a crash may not have been seen, and `opened` is null if lines are missing. */
  finish(): Promise<CapturedLog & { blind: string | null; opened: string[] | null }>;
}

/** Follows the log from now until `finish`. Neither waits for logcat to start, and neither throws. */
export function captureLog(phone: LoggedPhone, listener: CaptureListener): LogCapture {
  const following = new AbortController();
  const names = new ProcessNames();
  const reported = new Set<string>();
  const report = (incident: Incident): void => {
    reported.add(`${incident.kind} ${incident.pid}`);
    listener.onIncident(incident);
  };
  const finder = new IncidentFinder(report);
  const opened = new Set<string>();
  let lines: string[] = [];
  let characters = 0;
  let dropped = 0;
  let clock: DeviceClock | undefined;

  const wanted = new OwnLineFilter((entry) => {
    names.label(entry);
    finder.add(entry, monotonicNow());
    const app = activityStart.tag.test(entry.tag) && activityStart.message.exec(entry.message)?.[1];
    if (app) opened.add(app);
    const line = formatLogEntry(entry);
    lines.push(line);
    characters += line.length;
    if (characters <= maxCharacters) return;
    const surplus = Math.ceil(lines.length / 4);
    dropped += surplus;
    lines = lines.slice(surplus);
    characters = lines.reduce((sum, { length }) => sum + length, 0);
  });
  const tail = new LogTail(phone.adb, { entry: (entry) => wanted.add(entry, monotonicNow()) });
  const askedAt = monotonicNow();
  const begun = tail.begin().then(() => {
    if (tail.startedAt) clock = { at: askedAt, time: tail.startedAt };
  }, logged('read the clock'));
  void begun.then(() => tail.follow(following.signal)).catch(logged('follow the log'));
  const pages = followPageEntries(phone, (entry) => {
    void begun.then(() => isEarlier(entry.time, tail.startedAt ?? '') || wanted.add(entry, monotonicNow()));
  });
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
      await within(catchUpMs, begun, () => {});
      const [gap] = await Promise.all([
        tail.catchUp(AbortSignal.timeout(catchUpMs)).then(() => null, describeError),
        within(catchUpMs, pages.catchUp(), () => {}),
      ]);
      pages.stop();
      wanted.release();
      finder.closeAll();
      if (gap === null) return { ...take(), blind: null, opened: [...opened] };
      listener.onWarning?.(`The log is incomplete. ${gap}`);
      const filed =
        tail.startedAt !== null &&
        (await readDropBox(phone.adb, tail.startedAt, AbortSignal.timeout(dropBoxMs)).catch(
          logged('read the drop box', null),
        ));
      const { incidents = [], whole = false } = filed || {};
      for (const incident of incidents)
        if (!reported.has(`${incident.kind} ${incident.pid}`)) report(incident);
      return {
        ...take(),
        opened: null,
        blind: whole ? null : `A crash may have been missed, since the log is incomplete. ${gap}`,
      };
    },
  };
}
