import type { AdbLink } from '@main/adb/link';
import { Changes, unless } from '@main/support/waiting';
import type { TreeAccess } from '@shared/devices';
import { describeError, TapscopeError, toErrorInfo } from '@shared/errors';
import { inspectorSettings } from '@shared/settings/inspector';
import type { Settings } from '@shared/settings/section';
import { failedTree, type PhoneSource, type UiTree } from '@shared/tree/model';
import type { DeviceMemory } from '../device-memory';
import { readThroughSession } from './appium-session';
import { DumpSource } from './dump-source';
import { findHolder, heldReason, OTHER_DUMP } from './holder';
import { LayoutSource } from './layout-source';
import { isDrivenByAnother } from './other-drivers';
import { ReadQueue } from './read-queue';
import type { Reading } from './source';
import { uninstallServer } from './uiautomator2-install';
import { endOrphanedServer, UiAutomator2Source } from './uiautomator2-source';

const NOT_ALLOWED =
  "The UiAutomator2 source is off, since it installs two APKs and listens on the phone's network. Choose it for this phone in the Inspector, or with --tree-source uiautomator2.";
const RELEASED =
  'UiAutomation is released for other tools, so no tree is read. Switch "Use UiAutomation" on again in the device list.';
/** A dump that takes this long is worth the offer of a faster source. */
const SLOW_MS = 1500;
/** A holder's process can stay after it has let go, so it is believed only for this long. */
const HOLDER_TRUST_MS = 60_000;

/** A device's tree sources. Android allows one UiAutomation client, so all its displays share one queue. */
export class DeviceSources {
  readonly queue = new ReadQueue<UiTree>();
  /** Announces each change of `access`. */
  readonly updates = new Changes();
  readonly #adb: AdbLink;
  readonly #settings: Settings;
  readonly #memory: DeviceMemory;
  readonly #dump: DumpSource;
  readonly #server: UiAutomator2Source;
  readonly #layout: LayoutSource;
  #idle: NodeJS.Timeout | undefined;
  #unsavedChoice: PhoneSource | null = null;
  #released = false;
  #slow: TreeAccess['slow'] = null;
  #avoided: string | null = null;
  #heldAt = 0;
  #orphanEnded: Promise<void> = Promise.resolve();

  constructor(adb: AdbLink, settings: Settings, memory: DeviceMemory) {
    this.#adb = adb;
    this.#settings = settings;
    this.#memory = memory;
    this.#dump = new DumpSource(adb);
    this.#server = new UiAutomator2Source(adb);
    this.#layout = new LayoutSource(
      adb.serial,
      () => settings.get(inspectorSettings).androidCli || 'android',
    );
  }

  /** The source of a reading that names none. */
  get source(): PhoneSource {
    return this.#choice ?? this.#settings.get(inspectorSettings).source;
  }

  /** Choosing UiAutomator2 for a device is the consent for that device. */
  get allowsServer(): boolean {
    return this.#choice === 'uiautomator2' || this.#settings.get(inspectorSettings).allowUiAutomator2;
  }

  get access(): TreeAccess {
    const { source, allowsServer } = this;
    // Whoever has chosen a source for this device has answered the offer, unless the dump then fails.
    const offered = source === 'dump' && (this.#choice === null || this.#slow?.failed);
    const slow = offered ? this.#slow : null;
    return { source, allowsServer, released: this.#released, slow, avoided: this.#avoided };
  }

  async choose(source: PhoneSource): Promise<void> {
    this.#unsavedChoice = null;
    this.#slow = null;
    await this.#memory.update({ treeSource: source }).finally(() => this.updates.announce());
    if (source !== 'uiautomator2') await this.release();
  }

  /** For as long as this process has the device. */
  chooseForNow(source: PhoneSource): void {
    if (source === this.#unsavedChoice) return;
    this.#unsavedChoice = source;
    this.updates.announce();
  }

  /** The release switch. Resolves when UiAutomation is free. */
  async setReleased(released: boolean): Promise<void> {
    this.#released = released;
    this.updates.announce();
    if (released) await this.release();
  }

  /** Only for a job of the queue. Somebody else's Appium session is asked where UiAutomation is not ours to take. */
  async read(source: PhoneSource, displayId: number, signal: AbortSignal): Promise<Reading> {
    const own = this.#released ? null : await this.#readOwn(source, displayId, signal);
    if (own && own.problem !== 'held') return own;
    return (await readThroughSession(this.#adb, displayId, signal)) ?? own ?? failedTree(RELEASED);
  }

  /** Whether a reading that nobody asked for would be in no other tool's way. It costs three shell commands. */
  async isFree(signal: AbortSignal): Promise<boolean> {
    if (this.#released) return false;
    // Our own server or dump would be taken for another's, so this waits its turn.
    const avoided = await this.queue.alone(async () => {
      const [holder, driven] = await Promise.all([
        this.#server.running ? null : findHolder(this.#adb, signal),
        isDrivenByAnother(this.#adb, signal),
      ]);
      if (holder) this.#heldAt ||= Date.now();
      if (driven) await this.#server.stop();
      if (holder) return `UiAutomation is held by ${holder}.`;
      return driven ? 'Another tool is driving this phone.' : null;
    });
    if (avoided !== this.#avoided) {
      this.#avoided = avoided;
      this.updates.announce();
    }
    return avoided === null;
  }

  /** Sets the focused field's text through UiAutomator2, or adds to its end. */
  setText(text: string, replace: boolean, signal: AbortSignal): Promise<void> {
    return this.queue.alone(() =>
      this.#withServer(signal, () => this.#server.setText(text, replace, signal)),
    );
  }

  /** Uninstalls UiAutomator2, unless somebody is using it. Gives the packages that were removed. */
  async removeServer(signal: AbortSignal): Promise<string[]> {
    if (this.source === 'uiautomator2') await this.choose('dump');
    return this.whileReleased(async () => {
      const holder = await findHolder(this.#adb, signal);
      if (!holder) return uninstallServer(this.#adb, signal);
      throw new TapscopeError('uiautomation-held', `Nothing was removed, since ${holder} is running.`, {
        cure: 'Try again when it has finished.',
      });
    });
  }

  /** For each new connection, with the names of the files that killed processes had left on the phone. */
  endOrphans(leftOver: Promise<string[]>): Promise<void> {
    return (this.#orphanEnded = leftOver
      .then((names) => endOrphanedServer(this.#adb, names))
      .catch(() => {}));
  }

  /** Leaves nothing of ours running or stored on the phone. A later reading starts afresh. */
  release(): Promise<void> {
    return this.whileReleased(async () => {});
  }

  /** Waits for the reading that is under way, and starts none until the work is done. */
  whileReleased<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.queue.alone(async () => {
      clearTimeout(this.#idle);
      await this.#server.stop();
      await this.#dump.cleanUp();
      return work();
    });
  }

  get #choice(): PhoneSource | null {
    return this.#unsavedChoice ?? this.#memory.value.treeSource;
  }

  async #readOwn(source: PhoneSource, displayId: number, signal: AbortSignal): Promise<Reading> {
    if (source === 'uiautomator2' && this.allowsServer) {
      return this.#withServer(signal, () => this.#server.read(displayId, signal)).catch((error: unknown) => {
        if (toErrorInfo(error).code !== 'uiautomation-held') throw error;
        return { ...failedTree(describeError(error)), problem: 'held' };
      });
    }
    await this.#server.stop();
    if (source === 'uiautomator2') return failedTree(NOT_ALLOWED);
    // Each refused dump writes a crash into the log of the test that is running.
    const holder = Date.now() - this.#heldAt < HOLDER_TRUST_MS ? await findHolder(this.#adb, signal) : null;
    if (holder && !holder.startsWith(OTHER_DUMP))
      return { ...failedTree(heldReason(holder)), problem: 'held' };
    if (source === 'layout') return this.#layout.read(displayId, signal);
    const began = Date.now();
    const reading = await this.#dump.read(displayId, signal);
    this.#heldAt = reading.problem === 'held' ? Date.now() : 0;
    this.#noteDump(reading, Date.now() - began);
    return reading;
  }

  async #withServer<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    clearTimeout(this.#idle);
    await unless(this.#orphanEnded, signal);
    try {
      return await work();
    } finally {
      const { releaseAfterSeconds } = this.#settings.get(inspectorSettings);
      this.#idle = setTimeout(() => void this.release(), releaseAfterSeconds * 1000).unref();
    }
  }

  #noteDump({ problem, status }: Reading, durationMs: number): void {
    const failed = problem === 'never-idle';
    if (!failed && (status === 'failed' || durationMs < SLOW_MS || this.#slow?.failed === false)) return;
    this.#slow = { durationMs, failed };
    this.updates.announce();
  }
}
