import pLimit from 'p-limit';
import type { AdbLink, ShellResult } from '@main/adb/link';
import { shellLine } from '@main/adb/shell';
import { isRunning } from '@main/support/is-running';
import { Changes } from '@main/support/waiting';
import type { ChangedSetting } from '@shared/devices';
import { TapscopeError } from '@shared/errors';
import { type ChangeRecord, ChangeRecords } from './change-records';

export interface SettingChange extends Omit<ChangedSetting, 'keep'> {
  /** The commands that make the change, and those that bring `before` back. */
  apply: string[][];
  undo: string[][];
  /** Prints `value` while the change stands. A setting that somebody has changed since is then left alone. */
  read?: string[];
  /** The change outlasts this process, and stays listed until it is restored. */
  keep?: boolean;
}

/** What makes changes, lists them and puts them back. */
export type SettingsChanger = Pick<ChangedSettings, 'put' | 'change' | 'list' | 'settled'> & {
  restore(): Promise<void>;
};

/** Ends the id of a change that lies over any other of the same setting. */
const TEMPORARY = '#temporary';

/** Runs work while nothing of ours holds UiAutomation. */
export type WithoutUiAutomation = (work: () => Promise<void>) => Promise<void>;

/** `settings` and `cmd` exit 0 on some refusals, and old devices give no exit code. */
const COMPLAINT =
  /^.*(?:Exception|Error\b|Unknown command|not found|Can't find service|Permission denial).*$/im;
const ROTATION_SETTINGS = new Set([
  'system/user_rotation',
  'system/accelerometer_rotation',
  'rotation-lock/0',
]);

function requireSuccess({ stdout, stderr, exitCode }: ShellResult, label: string): string {
  const output = `${stderr}\n${stdout}`;
  const complaint = /^java\.lang\..*/m.exec(output)?.[0] ?? COMPLAINT.exec(output)?.[0];
  if (!complaint && !exitCode) return stdout.trim();
  const reason = (complaint ?? (output.trim() || `exit code ${exitCode}`)).trim().slice(0, 300);
  throw new TapscopeError('refused', `The phone refused to change "${label}": ${reason}.`, {
    cure: 'Change it on the phone. Some makers first need "USB debugging (Security settings)" or "Disable permission monitoring" in Developer options.',
  });
}

/**
 * Every setting that Tapscope has changed on one device. The old value is on disk before the new one is on the
 * phone, so that it can be put back on exit or, after a kill, at the next connection.
 */
export class ChangedSettings {
  /** Announces each change of the list. */
  readonly updates = new Changes();
  readonly #adb: AdbLink;
  readonly #records: ChangeRecords;
  readonly #withoutUiAutomation: WithoutUiAutomation;
  /** The ids of the changes that this process made and still wants. */
  readonly #held = new Set<string>();
  #androidId: string | null | undefined;
  readonly #inOrder = pLimit(1);

  constructor(adb: AdbLink, home: string, withoutUiAutomation: WithoutUiAutomation) {
    this.#adb = adb;
    this.#records = new ChangeRecords(home);
    this.#withoutUiAutomation = withoutUiAutomation;
  }

  list(): ChangedSetting[] {
    return this.#own().map(({ id, label, before, value, keep }) => ({ id, label, before, value, keep }));
  }

  /** Resolves when every change and restoration that is under way has ended. */
  async settled(): Promise<void> {
    await this.#inOrder(() => {});
  }

  /** Sets a key of Android's `settings`. Its id in the list is `NAMESPACE/NAME`. */
  put(
    namespace: 'system' | 'secure' | 'global',
    name: string,
    value: string,
    label: string,
    { keep, suffix = '' }: { keep?: boolean; suffix?: string } = {},
  ): Promise<void> {
    const id = `${namespace}/${name}${suffix}`;
    const read = ['settings', 'get', namespace, name];
    const set = (to: string): string[][] => [
      to === 'null' ? ['settings', 'delete', namespace, name] : ['settings', 'put', namespace, name, to],
    ];
    return this.#inOrder(() =>
      this.#protecting(id, async () => {
        const [before] = await Promise.all([this.#run(read, label), this.#identify()]);
        if (before === value) return;
        await this.#change({ id, label, before, value, apply: set(value), undo: set(before), read, keep });
      }),
    );
  }

  /** The first old value of an id is the one that comes back. */
  change(change: SettingChange): Promise<void> {
    return this.#inOrder(() => this.#protecting(change.id, () => this.#change(change)));
  }

  /** Changes with records of their own, so that what comes back is the present value, even if Tapscope set it. */
  temporary(): SettingsChanger {
    const isTemporary = ({ id }: { id: string }): boolean => id.endsWith(TEMPORARY);
    return {
      put: (namespace, name, value, label) => this.put(namespace, name, value, label, { suffix: TEMPORARY }),
      change: (change) => this.change({ ...change, id: change.id + TEMPORARY }),
      list: () =>
        this.list()
          .filter(isTemporary)
          .map((change) => ({ ...change, id: change.id.replace(TEMPORARY, '') })),
      settled: () => this.settled(),
      restore: () => this.#restoreWhere(isTemporary),
    };
  }

  /** Puts one setting back, or all. What cannot be put back now is tried again at the next connection. */
  restore(id?: string): Promise<void> {
    return this.#restoreWhere((record) => record.id === (id ?? record.id));
  }

  /** Puts back what this process changed, except what is meant to outlast it. */
  close(): Promise<void> {
    return this.#restoreWhere(({ id, keep }) => this.#held.has(id) && !keep);
  }

  /** For each new connection: puts back what a killed process, or a pulled cable, left changed. */
  recover(): Promise<void> {
    const isLeftOver = ({ id, serial, pid, keep }: ChangeRecord): boolean =>
      !keep && (pid === process.pid ? serial === this.#adb.serial && !this.#held.has(id) : !isRunning(pid));
    return this.#inOrder(async () => {
      this.#androidId = undefined;
      const leftOver = this.#records.all().filter(isLeftOver);
      if (leftOver.length === 0) return;
      await this.#identify();
      await this.#undo(leftOver.filter((record) => this.#isOfThisPhone(record)));
    });
  }

  #own(): ChangeRecord[] {
    return this.#records.all().filter((it) => it.serial === this.#adb.serial && this.#isOfThisPhone(it));
  }

  #isOfThisPhone({ serial, androidId }: ChangeRecord): boolean {
    const sameSerial = serial === this.#adb.serial;
    if (!androidId || !this.#androidId) return sameSerial;
    // Emulators that were copied from one image share its id.
    return androidId === this.#androidId && (sameSerial || !serial.startsWith('emulator-'));
  }

  async #identify(): Promise<string | null> {
    if (this.#androidId !== undefined) return this.#androidId;
    const { stdout } = await this.#adb.run(['settings', 'get', 'secure', 'android_id']);
    return (this.#androidId = /^[\da-f]{8,}$/.exec(stdout.trim())?.[0] ?? null);
  }

  async #change({ apply, keep = false, ...change }: SettingChange): Promise<void> {
    const androidId = await this.#identify();
    const recorded = this.#own().find(({ id }) => id === change.id);
    const changedSince = change.read && recorded?.value !== change.before;
    const { before, undo } = recorded && !changedSince ? recorded : change;
    const owner = { serial: this.#adb.serial, androidId, pid: process.pid, at: recorded?.at ?? Date.now() };
    const record: ChangeRecord = { version: 1, ...owner, ...change, before, undo, keep };
    await this.#records.write(record);
    this.#held.add(change.id);
    try {
      for (const [index, words] of apply.entries()) {
        await this.#run(words, change.label).catch(async (error: unknown) => {
          // Only a refusal of the first command shows that nothing has changed.
          if (index === 0 && error instanceof TapscopeError && error.code === 'refused')
            await (recorded ? this.#records.write(recorded) : this.#records.remove(record));
          throw error;
        });
      }
      if (change.value === before) await this.#records.remove(record);
    } finally {
      this.updates.announce();
    }
  }

  #restoreWhere(chosen: (record: ChangeRecord) => boolean): Promise<void> {
    return this.#inOrder(async () => {
      const records = this.#own().filter(chosen);
      for (const { id } of records) this.#held.delete(id);
      if (records.length === 0) return;
      await this.#identify();
      await this.#undo(records.filter((record) => this.#isOfThisPhone(record)));
    });
  }

  /** Newest first. One that fails does not keep the others from their turn. */
  async #undo(records: ChangeRecord[]): Promise<void> {
    const failures: unknown[] = [];
    for (const record of records.toReversed()) {
      const { id, label, value, read, undo } = record;
      await this.#protecting(id, async () => {
        // One line, since the exit waits for it.
        const line = undo.map(shellLine).join(' && ');
        const stands = read && `[ "$(${shellLine(read)})" = ${shellLine([value])} ]`;
        requireSuccess(await this.#adb.runLine(stands ? `if ${stands}; then ${line}; fi` : line), label);
        await this.#records.remove(record);
      }).catch((error: unknown) => failures.push(error));
    }
    this.updates.announce();
    if (failures.length > 0) throw failures[0];
  }

  /**
   * A UiAutomation client writes back, when it ends, the rotation that it found when it began: see
   * `restoreRotationStateLocked` in AOSP's core/java/android/app/UiAutomationConnection.java.
   */
  #protecting(id: string, work: () => Promise<void>): Promise<void> {
    return ROTATION_SETTINGS.has(id.replace(TEMPORARY, '')) ? this.#withoutUiAutomation(work) : work();
  }

  async #run(words: string[], label: string): Promise<string> {
    return requireSuccess(await this.#adb.run(words), label);
  }
}
