import { isOwnShellLine } from '@main/adb/own-lines';
import { READER_TAGS } from '@main/device/tree/reader-files';
import type { LogEntry } from '@shared/logs';
import { isFailedDump, javaCrashStart } from './incidents';

const quietMs = 250;
const maxHeldLines = 200;
/** adbd logs each refused open as an error: we knock until scrcpy's server listens, and ask whether Appium's runs. */
const ownRefusal = /^failed to connect to socket '(?:localabstract:scrcpy(?:_[\da-f]{8})?|tcp:6790)'/;

/**
 * Leaves out what Tapscope itself causes in the log: adbd's record of our shell lines and sockets, the tree reader's
 * lines, and the crash of a `uiautomator dump` that was refused. Such a crash is held back for the few lines that
 * tell whose it is.
 */
export class OwnLineFilter {
  readonly #emit: (entry: LogEntry) => void;
  #held: LogEntry[] = [];
  #heldAt = 0;
  #dumpPid: number | null = null;

  constructor(emit: (entry: LogEntry) => void) {
    this.#emit = emit;
  }

  add(entry: LogEntry, now = 0): void {
    const { tag, pid, message } = entry;
    if (tag === 'adbd' && (isOwnShellLine(message) || ownRefusal.test(message))) return;
    if (READER_TAGS.some((each) => each === tag)) return;
    const runtime = tag === 'AndroidRuntime';
    const starts = runtime && javaCrashStart.test(message);
    if (starts || !runtime || pid !== this.#held[0]?.pid) this.release();
    if (starts && pid === this.#dumpPid) this.#dumpPid = null;
    if (runtime && pid === this.#dumpPid) return;
    if (!starts && this.#held.length === 0) return this.#emit(entry);

    this.#held.push(entry);
    this.#heldAt = now;
    if (isFailedDump(this.#held.map((held) => held.message))) [this.#held, this.#dumpPid] = [[], pid];
    else if (message.startsWith('Process: ') || this.#held.length >= maxHeldLines) this.release();
  }

  /** Lets go of a crash to which nothing has been added for a while. */
  release(now = Infinity): void {
    if (this.#held.length === 0 || now - this.#heldAt < quietMs) return;
    for (const entry of this.#held.splice(0)) this.#emit(entry);
  }
}
