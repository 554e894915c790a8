import type { LogEntry } from '@shared/logs';
import { type EntryStart, parseEntryStart, parseLogLine } from './line-formats';

/** adb on Windows doubles the carriage return of an old device. */
export const lineBreak = /\r{0,2}\n|\r/;

/** Far above logcat's own 4 KiB. It keeps a file that is no log from filling the memory. */
const maxCharacters = 1024 * 1024;

/** More than logcat puts into one entry. */
const maxEntryCharacters = 4096;

/** `-v color` wraps each line in these, and some apps colour their own messages. */
const colourCode = new RegExp(String.raw`${'\u001b'}\[[\d;-]*m`, 'g');
const divider = /^-{9} (?:beginning of|switch to) /;
const studioDivider = /-{9,40} PROCESS (?:STARTED|ENDED) \(\d+\) for package /;

/**
 * What a CI system puts before each line: a time stamp, bare or in brackets, with `gh run view`'s job and step
 * before it, or GitLab's stream or TeamCity's step after it. Appium names the source as well.
 */
const stamp = String.raw`(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,:]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
const ciPrefix = new RegExp(
  String.raw`^(?:(?:[^\t]{1,200}\t){2})?\uFEFF?(?:\[${stamp}\](?:[iWE ]?:)?|${stamp})(?: \d\d[OE]\+?)?(?:[ \t]{1,3}\[(?:Step [\d/]+|Logcat)\])?(?:[ \t]|$)`,
);

/** Logs are often saved with their colour codes. Appium also writes some with a negative number. */
export function withoutColours(text: string): string {
  return text.replace(colourCode, '');
}

/** A carriage return that no entry follows is a part of the message, as in a progress bar. */
function splitAtReturns(line: string): string[] {
  const [first = '', ...others] = line.split('\r');
  const lines = [first];
  let inMessage = parseLogLine(first) !== null;
  for (const part of others) {
    if (inMessage && !divider.test(part) && !parseEntryStart(part)) lines[lines.length - 1] += `\r${part}`;
    else inMessage = parseLogLine(lines[lines.push(part) - 1] ?? '') !== null;
  }
  return lines;
}

interface OpenEntry extends EntryStart {
  prefixed: boolean;
  /** It is from a web page, which turns spaces into no-break spaces. */
  copied: boolean;
  lines: string[];
  characters: number;
  /** The lines of a long entry from the first that is an entry itself. They are a quotation, or another log. */
  foreign: string[];
}

/** Takes a log in pieces of any size, and gives each entry once it is whole. */
export interface LogReader {
  write(text: string): void;
  /** Returns the number of lines that were neither entries nor blank, such as the rest of a bug report. */
  end(): number;
}

export class TextLogReader implements LogReader {
  readonly #emit: (entry: LogEntry) => void;
  #partial = '';
  #unparsed = 0;
  #lastTag = '';
  #open: OpenEntry | null = null;

  constructor(emit: (entry: LogEntry) => void) {
    this.#emit = emit;
  }

  write(text: string): void {
    const whole = this.#partial + text;
    const lines = whole.split('\n');
    this.#partial = lines.pop() ?? '';
    if (this.#partial.length > maxCharacters) {
      const end = this.#partial.lastIndexOf('\r') + 1 || this.#partial.length;
      lines.push(this.#partial.slice(0, end));
      this.#partial = this.#partial.slice(end);
    }
    for (const ended of lines) {
      const line = ended.slice(0, ended.length - (ended.endsWith('\r\r') ? 2 : Number(ended.endsWith('\r'))));
      if (line.includes('\r')) for (const part of splitAtReturns(line)) this.#line(part);
      else this.#line(line);
    }
  }

  end(): number {
    this.write('\n');
    while (this.#open?.foreign.length) this.#readAsOtherLog();
    this.#close();
    return this.#unparsed;
  }

  #line(raw: string): void {
    const given = raw.includes('\x1B') ? withoutColours(raw) : raw;
    const spaced = given.replaceAll('\u00A0', ' ');
    const copied = spaced !== given && this.#isCopied(given, spaced);
    const line = copied ? spaced : given;
    // Nearly every line of nearly every log, so it is spared the other formats.
    const plain = this.#open ? null : parseLogLine(line);
    if (plain) return this.#emit(plain);
    const prefix = ciPrefix.exec(line)?.[0];
    const bare = prefix === undefined ? line : line.slice(prefix.length);
    if (divider.test(bare)) {
      if (this.#open?.foreign.length) this.#readAsOtherLog();
      return;
    }
    const behind = prefix === undefined ? null : parseEntryStart(bare);
    // A line of Studio's also begins with what looks like a stamp, so the one with more fields is believed.
    const start =
      behind && (behind.entry.time || !parseEntryStart(line)?.entry.time) ? behind : parseEntryStart(line);
    const open = this.#open;
    const rest = open?.prefixed ? bare : line;
    const continues =
      open?.rest === 'block'
        ? // A long entry may quote log lines; only after its closing blank line can another format begin.
          start === null || (start.rest !== 'block' && open.lines.at(-1) !== '')
        : start === null && /^\s+\S/.test(rest);
    if (open && continues && open.characters < maxCharacters) {
      open.lines.push(rest);
      open.characters += rest.length + 1;
      if (open.foreign.length > 0 || (start && open.lines.length > 1)) open.foreign.push(raw);
      if (open.foreign.length > 0 && open.characters > maxEntryCharacters) this.#readAsOtherLog();
    } else if (start) {
      // Only a blank line and the next header close a long entry that quotes a log.
      if (open?.foreign.length && !(start.rest === 'block' && open.lines.at(-1) === ''))
        this.#readAsOtherLog();
      this.#start(start, start === behind, copied);
    } else if (bare.trim() !== '') {
      this.#close();
      if (!studioDivider.test(line)) this.#unparsed += 1;
    }
  }

  /** No-break spaces belong to the message, unless the line can be read only without them. */
  #isCopied(given: string, spaced: string): boolean {
    const read = (line: string): LogEntry | undefined =>
      (parseEntryStart(line) ?? parseEntryStart(line.replace(ciPrefix, '')))?.entry;
    const [asGiven, asSpaced] = [read(given), read(spaced)];
    if (asSpaced) return asGiven?.tag !== asSpaced.tag || asGiven.pid !== asSpaced.pid;
    return Boolean(this.#open?.copied) || (this.#open?.rest === 'indented' && given.startsWith('\u00A0'));
  }

  /** The long log ended without its blank line, and what followed was joined to it. */
  #readAsOtherLog(): void {
    const foreign = this.#open?.foreign ?? [];
    this.#open?.lines.splice(-foreign.length);
    this.#close();
    for (const line of foreign) this.#line(line);
  }

  #start(start: EntryStart, prefixed: boolean, copied: boolean): void {
    this.#close();
    const { entry, rest } = start;
    if (rest === 'indented' && entry.tag === '' && entry.pid !== 0) entry.tag = this.#lastTag;
    this.#lastTag = entry.tag;
    if (rest === 'none') this.#emit(entry);
    else this.#open = { entry, rest, prefixed, copied, lines: [], characters: 0, foreign: [] };
  }

  #close(): void {
    if (!this.#open) return;
    const { entry, rest, lines } = this.#open;
    this.#open = null;
    if (rest === 'block') entry.message = lines.slice(0, lines.findLastIndex(Boolean) + 1).join('\n');
    else {
      const indent = lines.reduce((least, line) => Math.min(least, line.search(/[^ ]/)), Infinity);
      entry.message = [entry.message, ...lines.map((line) => line.slice(indent))].join('\n');
    }
    this.#emit(entry);
  }
}
