import { setTimeout as sleep } from 'node:timers/promises';
import type { AdbLink } from '@main/adb/link';
import { shellLine } from '@main/adb/shell';
import { temporaryPath } from '@main/adb/temporary-files';
import { logFailure, logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { oversizedTree, TREE_LIMITS } from '@shared/tree/limits';
import { failedTree } from '@shared/tree/model';
import { findHolder, heldReason } from './holder';
import { parsePhoneTree } from './parse-job';
import { keepRotationLock } from './rotation-lock';
import type { SourceTree, Source } from './source';
import { placeInWindows, readWindowList } from './window-list';

/** The command itself gives up on a busy screen after ten seconds. */
const DUMP_TIMEOUT_MS = 20_000;
/** It reads the screen after so long without an event. */
const QUIET_MS = 1000;

/** `uiautomator dump`. It exits 0 on most failures and leaves the old file, so each dump gets a new name. */
export class DumpSource implements Source {
  readonly running = false;
  readonly #adb: AdbLink;
  /** Files that may still be on the phone, as after a dropped connection. */
  readonly #files = new Set<string>();
  #cleaning: Promise<unknown> = Promise.resolve();
  #asksForWindows = true;
  /** How long the last dump took, on a phone whose dump has only the active window. */
  #oneWindowMs: number | null = null;

  constructor(adb: AdbLink) {
    this.#adb = adb;
  }

  async read(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    const file = temporaryPath('xml');
    const began = monotonicNow();
    const over = new AbortController();
    const rotationLock = this.#cleaning
      .then(() => keepRotationLock(this.#adb))
      .catch(logged('read the rotation lock', null));
    // Where the dump reads one window, the others are asked for while it waits for the screen to rest.
    const listing =
      this.#oneWindowMs === null
        ? null
        : sleep(Math.max(0, this.#oneWindowMs - QUIET_MS / 2), undefined, { signal: over.signal })
            .then(async () => ({ at: monotonicNow(), list: await readWindowList(this.#adb, 0) }))
            .catch(logged('read beside a dump', null));
    let xml = '';
    this.#files.add(file);
    try {
      const dumped = await this.#dump(file, signal).finally(() => over.abort());
      if (typeof dumped !== 'string') return dumped;
      xml = dumped;
      const tree = await parsePhoneTree(xml, signal, displayId);
      if (xml.includes('<displays') && displayId === 0 && tree.nodes.length === 0) {
        this.#asksForWindows = false;
        return { ...tree, transient: true };
      }
      if (xml.includes('<displays') || tree.nodes.length === 0) return tree;
      this.#oneWindowMs = Math.min(monotonicNow() - began, 3 * QUIET_MS);
      const early = await listing;
      const list =
        early && monotonicNow() - early.at < QUIET_MS * 1.5 ? early.list : await readWindowList(this.#adb, 0);
      const hasPopUp = list.some(({ window }) => window.kind === 'popup');
      return hasPopUp ? { ...tree, nodes: placeInWindows(tree.nodes, list, true) } : tree;
    } finally {
      // Not waited for: every millisecond between the reading and its use makes it older.
      const restoring = rotationLock
        .then((restore) => restore?.(xml))
        .catch(logged('restore the rotation lock'));
      this.#cleaning = Promise.all([this.#remove(), restoring]);
    }
  }

  async release(): Promise<void> {
    await this.#cleaning;
    await this.#remove();
  }

  /** Gives the XML, or why there is none. */
  async #dump(file: string, signal: AbortSignal): Promise<string | SourceTree> {
    // A version that lacks the option ignores it.
    const words = ['uiautomator', 'dump', ...(this.#asksForWindows ? ['--windows'] : []), file];
    const options = { signal, timeoutMs: DUMP_TIMEOUT_MS, maxBytes: TREE_LIMITS.bytes };
    const first = await this.#adb.runLine(`${shellLine(words)} && cat ${file}`, options);
    // MIUI's writes its file, prints a stack trace and exits 1: https://github.com/callstackincubator/agent-device/issues/322
    const second = first.exitCode === 1 ? await this.#adb.runLine(`cat ${file}`, options) : null;
    if (first.cut || second?.cut) return oversizedTree('bytes');
    const stdout = first.stdout + (second?.stdout ?? '');
    const start = stdout.search(/<\?xml|<hierarchy|<displays/);
    const output = `${start < 0 ? stdout : stdout.slice(0, start)}\n${first.stderr}`;
    this.#adb.onOutput?.(words, output);
    if (start >= 0) {
      this.#adb.onOutput?.(['cat', file], stdout.slice(start));
      return stdout.slice(start);
    }
    const said = JSON.stringify(output.trim().slice(0, 200));
    return (
      (await this.#recognise(output, first.exitCode, signal)) ??
      failedTree(`The basic reader wrote no file. It said ${said}. Check that the phone has free storage.`)
    );
  }

  async #remove(): Promise<void> {
    const files = [...this.#files];
    if (files.length === 0 || !this.#adb.connected) return;
    try {
      await this.#adb.run(['rm', '-f', ...files], { timeoutMs: 2000 });
      for (const file of files) this.#files.delete(file);
    } catch (error) {
      // They stay listed, and go with the next reading.
      logFailure('remove dump files', error);
    }
  }

  async #recognise(output: string, exitCode: number | null, signal: AbortSignal): Promise<SourceTree | null> {
    const error = /ERROR:.*/.exec(output)?.[0].trim();
    if (error?.includes('idle state')) {
      const reason = `The screen never came to rest (${error}) Pause the animation or video, or choose a tree source that does not wait: live or uiautomator2.`;
      return failedTree(reason);
    }
    if (error?.includes('null root')) {
      return {
        ...failedTree(`No window was there to read (${error}) Wake the phone, then read again.`),
        transient: true,
      };
    }
    if (error) return failedTree(`The basic reader failed (${error}). Read again.`);
    if (exitCode === 137 || /^Killed|already registered/m.test(output)) {
      const holder = await findHolder(this.#adb, signal);
      return { ...failedTree(heldReason(holder)), held: true, transient: !holder || holder.isDump };
    }
    if (exitCode === 127 || /uiautomator: .*not found/.test(output)) {
      return failedTree(
        'This phone lacks the command that the basic reader runs. Use another tree source, or the picture.',
      );
    }
    return null;
  }
}
