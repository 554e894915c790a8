/** The ways in which logcat, Android Studio, Eclipse and Unity write the first line of an entry. */
import type { LogEntry, LogLevel } from '@shared/logs';

/** With or without date, year and zone, or in seconds as `-v epoch` and `-v monotonic` print it. */
const time = String.raw`(?<time>(?:(?:\d{4}-)?\d\d-\d\d )?\d\d:\d\d:\d\d\.\d{3,9}(?: [+-]\d{4})?|\d{1,10}\.\d{3,9})`;
const level = '(?<level>[VDIWEFA])';
/** Eclipse's viewer once spelt the levels out. */
const levelOrName = '(?<level>[VDIWEFA]|VERBOSE|DEBUG|INFO|WARN|ERROR|ASSERT)';
const pid = String.raw`(?<pid>\d{1,9})`;
const tid = String.raw`(?<tid>\d{1,9}|0x[\da-f]{1,8})`;
const uid = String.raw`(?<uid>\w{1,32})`;
const gap = String.raw`[ \t]{1,16}`;
const pad = ' {0,16}';
const message = '(?: (?<message>.*))?';

function format(pattern: string): RegExp {
  return new RegExp(`^${pattern}$`, 's');
}

const threadtime = format(
  `${pad}${time}${gap}(?:${uid}${gap})?${pid}${gap}${tid} ${level} (?<tag>.{0,512}?):${message}`,
);
/** Eclipse and Firebase Test Lab put a colon after the time. */
const timeOrBrief = format(
  String.raw`${pad}(?:${time}:? )?${levelOrName}/(?<tag>.{0,512}?)\(${pad}(?:${uid}:${pad})?${pid}\):${message}`,
);
const longHeader = format(
  String.raw`\[${gap}${time}${gap}(?:${uid}:${pad})?${pid}:${pad}${tid} ${level}/(?<tag>.{0,512}) \]${pad}`,
);

/** These indent the further lines of a message. Each of Studio's columns can be switched off. */
const indentingFormats = [
  // Studio before Dolphin, whose first versions wrote a small colon, and `-v tag`.
  format(
    String.raw`${pad}(?:${time}${gap})?(?:${pid}-${tid}(?:/(?<process>\S{1,256}))?${gap})?${level}/(?<tag>[^\s:\uFE55][^\uFE55]{0,127}?)[:\uFE55]${message}`,
  ),
  // Studio since Dolphin.
  format(
    String.raw`${pad}${time} (?:${pad}${pid}(?:-${tid})? )?(?<columns>.{0,256}?) ${level}(?:  (?<message>.*)| ?)`,
  ),
  // The same from a page or a chat that folded its spaces.
  format(String.raw`${pad}${time} ${pid}-${tid} (?<columns>\S.{0,256}?) ${level}${message}`),
];
const processFormat = format(String.raw`${level}\(${pad}${pid}\) (?<message>.*?)  \((?<tag>[^()]{0,512})\)`);
/** The Android Logcat package of Unity's editor. Nothing ends its tag, so that is taken to be one word. */
const unityFormat = format(
  String.raw`${pad}(?<time>\d{4}/\d\d/\d\d \d\d:\d\d:\d\d\.\d{3})${gap}${pid}${gap}${tid} (?<level>Verbose|Debug|Info|Warn|Error|Fatal) (?<tag>\S{0,512}?):?${message}`,
);

/** Studio writes a stand-in for a process that it does not know, and shortens a long name. */
export function knownProcess(name: string | undefined): string | null {
  return !name || /^(\?|pid-\d+)$|\.\.\./.test(name) ? null : name;
}

/** Studio pads the tag and the package with spaces, and a tag may have spaces of its own. */
function splitColumns(columns: string): { tag: string; process?: string } {
  const text = columns.trim();
  const split = text.lastIndexOf(' ');
  const last = text.slice(split + 1);
  // A tag that repeats can be left blank, and then only padding stands before the package.
  if (split < 0) return /^ {12}/.test(columns) ? { tag: '', process: last } : { tag: last };
  return { tag: text.slice(0, split), process: last };
}

function toEntry(match: RegExpExecArray | null): LogEntry | null {
  const fields = match?.groups;
  if (!fields) return null;
  const { tag, process } = fields.columns === undefined ? fields : splitColumns(fields.columns);
  return {
    time: fields.time?.replaceAll('/', '-') ?? null,
    uid: fields.uid ?? null,
    pid: Number(fields.pid ?? 0),
    tid: fields.tid === undefined ? null : Number(fields.tid),
    level: toLevel(fields.level ?? ''),
    tag: tag?.trim() ?? '',
    message: fields.message ?? '',
    process: knownProcess(process),
  };
}

/** From a letter or a name. Assert is logcat's fatal. */
export function toLevel([letter]: string): LogLevel {
  return (letter === 'A' ? 'F' : letter) as LogLevel;
}

/** One line of the threadtime, time or brief format. */
export function parseLogLine(line: string): LogEntry | null {
  return toEntry(threadtime.exec(line) ?? timeOrBrief.exec(line));
}

export interface EntryStart {
  entry: LogEntry;
  /** How the rest of the message follows: indented, or as a block that ends with a blank line. */
  rest: 'none' | 'indented' | 'block';
}

export function parseEntryStart(line: string): EntryStart | null {
  const single = parseLogLine(line) ?? toEntry(processFormat.exec(line) ?? unityFormat.exec(line));
  if (single) return { entry: single, rest: 'none' };
  const long = toEntry(longHeader.exec(line));
  if (long) return { entry: long, rest: 'block' };
  for (const pattern of indentingFormats) {
    const entry = toEntry(pattern.exec(line));
    if (entry) return { entry, rest: 'indented' };
  }
  return null;
}
