import type { LogEntry, LogLevel } from '@shared/logs';

/** With or without year and zone, or in seconds as `-v epoch` and `-v monotonic` print it. */
const time = String.raw`(?<time>(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d{3,9}(?: [+-]\d{4})?|\d{1,10}\.\d{3,9})`;
const level = '(?<level>[VDIWEFA])';
const pid = String.raw`(?<pid>\d{1,9})`;
const tid = String.raw`(?<tid>\d{1,9}|0x[\da-f]{1,8})`;
const uid = String.raw`(?<uid>\w{1,32})`;
const gap = ' {1,16}';
const pad = ' {0,16}';

const threadtime = new RegExp(
  `^${pad}${time}${gap}(?:${uid}${gap})?${pid}${gap}${tid} ${level} (?<tag>.{0,512}?):(?: (?<message>.*))?$`,
  's',
);
const timeOrBrief = new RegExp(
  `^${pad}(?:${time} )?${level}/(?<tag>.{0,512}?)\\(${pad}(?:${uid}:${pad})?${pid}\\):(?: (?<message>.*))?$`,
  's',
);
const longHeader = new RegExp(
  `^\\[${gap}${time}${gap}(?:${uid}:${pad})?${pid}:${pad}${tid} ${level}/(?<tag>.{0,512}) \\]${pad}$`,
);
const divider = /^-{9} (?:beginning of|switch to) /;

function toEntry(match: RegExpExecArray | null): LogEntry | null {
  const fields = match?.groups;
  if (!fields) return null;
  return {
    time: fields.time ?? null,
    uid: fields.uid ?? null,
    pid: Number(fields.pid),
    tid: fields.tid === undefined ? null : Number(fields.tid),
    level: (fields.level === 'A' ? 'F' : fields.level) as LogLevel,
    tag: fields.tag?.trim() ?? '',
    message: fields.message ?? '',
    process: null,
  };
}

/** One line of the threadtime, time or brief format. */
export function parseLogLine(line: string): LogEntry | null {
  return toEntry(threadtime.exec(line) ?? timeOrBrief.exec(line));
}

/** adb on Windows doubles the carriage return of an old device. */
export const lineBreak = /\r{0,2}\n|\r/;

export interface ParsedLog {
  entries: LogEntry[];
  /** Lines that are neither log entries nor blank, such as the other sections of a bug report. */
  unparsed: number;
}

export function parseLog(text: string): ParsedLog {
  const entries: LogEntry[] = [];
  const bodies = new Map<LogEntry, string[]>();
  let body: string[] | null = null;
  let unparsed = 0;
  for (const line of text.split(lineBreak)) {
    if (divider.test(line)) continue;
    const header = toEntry(longHeader.exec(line));
    // A long entry may quote log lines; only after its closing blank line can another format begin.
    const entry: LogEntry | null = header ?? (body && body.at(-1) !== '' ? null : parseLogLine(line));
    if (entry) {
      entries.push(entry);
      body = header ? [] : null;
      if (body) bodies.set(entry, body);
    } else if (body) body.push(line);
    else if (line.trim() !== '') unparsed += 1;
  }
  for (const [entry, lines] of bodies) entry.message = lines.join('\n').trimEnd();
  return { entries, unparsed };
}

/** For the distance between two entries: a log rarely states its year or zone. */
export function millisecondsOf(time: string): number {
  const [stamp] = /\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}/.exec(time) ?? [];
  return stamp ? Date.parse(`2000-${stamp.replace(' ', 'T')}Z`) : Number(time) * 1000;
}
