import { existsSync } from 'node:fs';
import type { AdbLink } from '@main/adb/link';
import { monotonicNow } from '@shared/clock';
import { describeError, toErrorInfo } from '@shared/errors';
import type { Unsubscribe } from '@shared/topics';
import { failedTree } from '@shared/tree/model';
import { disagreement } from './disagreement';
import { findHolder, heldReason } from './holder';
import type { LiveRecord, LiveRecords } from './live-records';
import type { LiveSource } from './live-source';
import { u2JarPath } from './reader-files';
import type { SourceTree, Source } from './source';

const MINUTE = 60_000;
const RETRY_MS = { untried: 60 * MINUTE, failed: 24 * 60 * MINUTE, failedAfterAgreeing: 10 * MINUTE };
/** On a screen that never rests a dump gives up after ten seconds. Where the live reader can serve, nobody waits for that. */
const SHORT_DUMP_MS = 4000;
const DOTS = /(?<!\.)(\.\.)+(?!\.)/;
const NO_JAR = 'Set-up could not fetch u2.jar. Run "tapscope setup" with a network.';

export interface LiveParts {
  adb: AdbLink;
  live: LiveSource;
  dump: Source;
  records: LiveRecords;
  onChange: () => void;
}

/** The live reader where it has agreed with a dump on this build of Android, and the dump wherever it fails. */
export class CheckedLiveSource implements Source {
  readonly #parts: LiveParts;
  #build: string | undefined;
  #record: LiveRecord | null = null;
  #triesAgain = false;
  #refusals = 0;
  #emojiWanted = 0;
  #hadDots = false;

  constructor(parts: LiveParts) {
    this.#parts = parts;
  }

  get running(): boolean {
    return this.#parts.live.running;
  }

  get outcome(): LiveRecord['outcome'] | null {
    return this.#record?.outcome ?? null;
  }

  /** Why the dump stands in. Null while it does not. */
  get fallback(): string | null {
    return this.#record?.outcome === 'failed' ? this.#record.reason : null;
  }

  serves(displayId: number): boolean {
    return this.outcome !== 'failed' && !this.#parts.live.unserved.has(displayId) && !this.#lacksEmoji;
  }

  /** The jar writes an emoji as two dots. Until the returned function is called, a screen with such dots is dumped. */
  wantEmoji(): Unsubscribe {
    this.#emojiWanted++;
    return () => {
      this.#emojiWanted--;
    };
  }

  /** The next reading compares the two anew, whatever is on record. */
  tryAgain(): void {
    this.#triesAgain = true;
  }

  expectWindows(displayId: number): void {
    this.#parts.live.expectWindows(displayId);
  }

  /** Starts the reader ahead of the first reading, where it is known to work. */
  async warm(displayId: number): Promise<void> {
    const { live, records } = this.#parts;
    const loading = this.#load();
    // Where it has only ever agreed, it does not wait for the phone to name its build.
    const isLikely = this.#build === undefined && existsSync(u2JarPath()) && (await records.haveAllAgreed());
    await Promise.all([loading, isLikely && live.start(displayId)]);
    await (this.outcome !== 'failed' && !this.#isDue ? live.start(displayId) : live.release());
  }

  async read(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    if (!this.#lacksEmoji) {
      const reading = await this.#read(displayId, signal);
      this.#hadDots =
        !reading.source && reading.nodes.some(({ text, desc, hint }) => DOTS.test(`${text} ${desc} ${hint}`));
      if (!this.#lacksEmoji) return reading;
    }
    const dumped = await this.#dumpWithin(SHORT_DUMP_MS, displayId, signal);
    return dumped.status === 'ok' ? dumped : this.#read(displayId, signal);
  }

  async release(): Promise<void> {
    await Promise.all([this.#parts.live.release(), this.#parts.dump.release()]);
  }

  get #lacksEmoji(): boolean {
    return this.#emojiWanted > 0 && this.#hadDots;
  }

  async #read(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    const { adb, live } = this.#parts;
    await this.#load(signal);
    if (live.unserved.has(displayId) || (this.outcome === 'failed' && !this.#isDue))
      return this.#dump(displayId, signal);
    const wasRunning = live.running;
    try {
      const reading = this.#isDue
        ? await this.#compare(displayId, signal)
        : await live.read(displayId, signal);
      this.#refusals = 0;
      return live.unserved.has(displayId) ? await this.#dump(displayId, signal) : reading;
    } catch (error) {
      signal.throwIfAborted();
      await live.release();
      const { code } = toErrorInfo(error);
      if (!adb.connected || code === 'disconnected' || code === 'too-large') throw error;
      // Android can end a process that has served well, as when memory is short.
      if (wasRunning && code !== 'timeout') return this.#read(displayId, signal);
      return this.#recover(error, displayId, signal);
    }
  }

  get #isDue(): boolean {
    const record = this.#record;
    if (this.#triesAgain || !record) return true;
    // The record outlives this process, so its time is the wall clock's.
    return record.outcome !== 'agreed' && Date.now() > record.until && !this.running;
  }

  async #load(signal?: AbortSignal): Promise<void> {
    const { adb, records, onChange } = this.#parts;
    if (this.#build !== undefined && !this.#triesAgain) return;
    const build =
      (await adb.run(['getprop', 'ro.build.fingerprint'], { signal })).stdout.trim() || adb.serial;
    this.#record = records.get(build);
    this.#build = build;
    if (!existsSync(u2JarPath())) {
      this.#record = { outcome: 'failed', reason: NO_JAR, until: Infinity };
      this.#triesAgain = false;
    }
    onChange();
  }

  async #note(outcome: LiveRecord['outcome'], reason: string | null = null): Promise<void> {
    const key = outcome === 'failed' && this.outcome === 'agreed' ? 'failedAfterAgreeing' : outcome;
    this.#record = { outcome, reason, until: key === 'agreed' ? 0 : Date.now() + RETRY_MS[key] };
    this.#triesAgain = false;
    this.#parts.onChange();
    await this.#parts.records.set(this.#build ?? '', this.#record);
  }

  async #dump(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    await this.#parts.live.release();
    const capturedAt = monotonicNow();
    return { ...(await this.#parts.dump.read(displayId, signal)), capturedAt, source: 'dump' };
  }

  #dumpWithin(milliseconds: number, displayId: number, signal: AbortSignal): Promise<SourceTree> {
    const limit = AbortSignal.timeout(milliseconds);
    return this.#dump(displayId, AbortSignal.any([signal, limit])).catch((error: unknown) => {
      if (signal.aborted || !limit.aborted) throw error;
      return failedTree('The screen did not rest.');
    });
  }

  /** The dump goes first, so that the reader can stay. Android allows them no overlap. */
  async #compare(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    const { live } = this.#parts;
    const isFirst = !this.#record && !this.#triesAgain;
    const before = await (isFirst ? this.#dumpWithin(SHORT_DUMP_MS, 0, signal) : this.#dump(0, signal));
    if (before.held) return before;
    const reading = await live.read(0, signal);
    const answer = (last: SourceTree): Promise<SourceTree> | SourceTree =>
      displayId === 0 ? last : this.#read(displayId, signal);
    if (before.status !== 'ok') {
      // With no window to read, as on a sleeping phone, there is nothing to learn yet.
      if (reading.transient) return displayId === 0 ? reading : live.read(displayId, signal);
      if (reading.status !== 'ok') throw new Error(reading.reason ?? undefined);
      // A reader that has once been wrong here is not believed for want of a dump.
      if (this.outcome === 'failed') throw new Error(this.fallback ?? undefined);
      await this.#note('untried');
      return answer(reading);
    }
    const problem = reading.status === 'failed' ? reading.reason : disagreement(before, reading);
    if (problem === null) {
      await this.#note('agreed');
      return answer(reading);
    }
    // The screen may have changed between the two.
    const after = await this.#dump(0, signal);
    if (after.status === 'ok' && disagreement(after, reading) === null) await this.#note('agreed');
    else if (after.status === 'ok' && disagreement(before, after) === null)
      await this.#note('failed', problem);
    else return displayId === 0 ? after : this.#dump(displayId, signal);
    return answer(after);
  }

  async #recover(error: unknown, displayId: number, signal: AbortSignal): Promise<SourceTree> {
    if (toErrorInfo(error).code !== 'uiautomation-held') {
      await this.#note('failed', describeError(error));
      return this.#dump(displayId, signal);
    }
    const holder = await findHolder(this.#parts.adb, signal);
    if (holder) return { ...failedTree(heldReason(holder)), held: true, transient: holder.isDump };
    // Refused once, it may have met a tool that has just left. Refused where a dump is not, it is at fault.
    const reading = await this.#dump(displayId, signal);
    if (!reading.held && ++this.#refusals > 1) await this.#note('failed', describeError(error));
    return reading;
  }
}
