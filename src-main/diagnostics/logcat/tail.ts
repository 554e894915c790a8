import { randomUUID } from 'node:crypto';
import type { AdbLink } from '@main/adb/link';
import { pause } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { TapscopeError, toErrorInfo, type ErrorInfo } from '@shared/errors';
import type { LogEntry } from '@shared/logs';
import { redact } from '../redact';
import { isEarlier, readDeviceClock, toLogTime } from './clock';
import { parseLogLine } from './line-formats';
import { lineBreak } from './parse';

export const logcat = ['logcat', '-v', 'threadtime', '-b', 'main', '-b', 'system', '-b', 'crash'];

const maxLineLength = 65_536;
const maxFruitlessStarts = 3;
const markTag = 'TapscopeMark';
export const bufferCure = 'Check that "Logger buffer sizes" is not off in the developer options.';

export interface TailListener {
  entry(entry: LogEntry): void;
  connection?(connected: boolean): void;
}

/** Reads a device's log from now on. It resumes after a dropped connection, and gives no line twice. */
export class LogTail {
  /** The device's time when following began. */
  startedAt: string | null = null;
  readonly #adb: AdbLink;
  readonly #listener: TailListener;
  #newest: string | null = null;
  /** The lines of the newest millisecond, which logcat repeats when it resumes there. */
  #newestLines: string[] = [];

  constructor(adb: AdbLink, listener: TailListener) {
    this.#adb = adb;
    this.#listener = listener;
  }

  async begin(signal?: AbortSignal): Promise<void> {
    const askedAt = monotonicNow();
    const clock = await readDeviceClock(this.#adb, signal);
    // A busy phone starts the command late, and what it logged meanwhile belongs to this period.
    this.startedAt = toLogTime(new Date(clock.getTime() - (monotonicNow() - askedAt)));
  }

  /** Ends with the signal. `backlog` is the number of earlier entries to begin with. */
  async follow(signal: AbortSignal, backlog = 0): Promise<void> {
    let fruitless = 0;
    for (let round = 0; !signal.aborted; round += 1) {
      const began = monotonicNow();
      let ended: Partial<ErrorInfo>;
      try {
        await this.#adb.whenConnected(signal);
        this.#listener.connection?.(true);
        if (this.startedAt === null) await this.begin(signal);
        else if (round > 0) await this.#allowForClockChange(signal);
        const since = this.#newest ?? (backlog > 0 ? String(backlog) : (this.startedAt ?? '1'));
        ended = { message: await this.#read(this.#adb.stream([...logcat, '-T', since], signal), signal) };
      } catch (error) {
        ended = toErrorInfo(error);
      }
      if (signal.aborted) return;
      const isLost = ended.code === 'disconnected';
      if (isLost) this.#listener.connection?.(false);
      fruitless = isLost || monotonicNow() - began >= 2000 ? 0 : fruitless + 1;
      if (fruitless >= maxFruitlessStarts)
        throw new TapscopeError('failed', `logcat keeps ending on the device. ${ended.message}`.trim(), {
          cure: bufferCure,
        });
      await pause(300, signal);
    }
  }

  /**
   * Reads, once, what has been logged and has not arrived yet. A log that is off or behind looks like a quiet one, so
   * a line is written first, and this throws unless that line comes back.
   */
  async catchUp(signal: AbortSignal): Promise<void> {
    const since = this.#newest ?? this.startedAt;
    if (since === null) throw new TapscopeError('failed', 'The device did not tell its time.');
    const mark = randomUUID();
    await this.#adb.run(['log', '-t', markTag, mark], { signal });
    const { bytes, stdout } = await this.#adb.run([...logcat, '-d', '-T', since], { signal });
    await this.#read([bytes], signal);
    // adbd may log the command, and with it the mark.
    if (!new RegExp(`${markTag} *: ${mark}`).test(stdout))
      throw new TapscopeError('failed', 'logcat is unreadable, or behind.', { cure: bufferCure });
  }

  /** A device that restarted may have an earlier time, and would then seem to log nothing. */
  async #allowForClockChange(signal: AbortSignal): Promise<void> {
    const now = toLogTime(await readDeviceClock(this.#adb, signal));
    if (this.#newest !== null && isEarlier(now, this.#newest)) this.#newest = now;
  }

  /** Returns the last line that was no entry, which is where logcat complains. */
  async #read(chunks: AsyncIterable<Uint8Array> | Uint8Array[], signal: AbortSignal): Promise<string> {
    const decoder = new TextDecoder();
    const resumedAt = this.#newest;
    const repeated = [...this.#newestLines];
    let partial = '';
    let complaint = '';
    for await (const chunk of chunks) {
      if (signal.aborted) break;
      const lines = (partial + decoder.decode(chunk, { stream: true })).split(lineBreak);
      partial = lines.pop()?.slice(0, maxLineLength) ?? '';
      for (const line of lines) {
        const entry = parseLogLine(line);
        if (!entry?.time) complaint = line || complaint;
        else if (entry.time === resumedAt && repeated.includes(line))
          repeated.splice(repeated.indexOf(line), 1);
        else this.#deliver(entry, entry.time, line);
      }
    }
    return complaint;
  }

  #deliver(entry: LogEntry, time: string, line: string): void {
    if (this.#newest === null || isEarlier(this.#newest, time))
      [this.#newest, this.#newestLines] = [time, []];
    if (time === this.#newest) this.#newestLines.push(line);
    entry.message = redact(entry.message);
    if (entry.tag !== markTag) this.#listener.entry(entry);
  }
}
