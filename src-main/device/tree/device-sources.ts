import type { AdbLink } from '@main/adb/link';
import { logged } from '@main/support/debug-log';
import { Changes, unless } from '@main/support/waiting';
import type { TreeAccess } from '@shared/devices';
import { monotonicNow } from '@shared/clock';
import { describeError, TapscopeError, toErrorInfo } from '@shared/errors';
import { inspectorSettings } from '@shared/settings/inspector';
import type { Settings } from '@shared/settings/section';
import { failedTree, PHONE_SOURCES, type PhoneSource, type UiTree } from '@shared/tree/model';
import type { DeviceMemory } from '../device-memory';
import { readThroughSession } from './appium-session';
import { CheckedLiveSource } from './checked-live-source';
import { DumpSource } from './dump-source';
import { findHolder, heldReason } from './holder';
import { LayoutSource } from './layout-source';
import { LiveRecords } from './live-records';
import { LiveSource } from './live-source';
import { isDrivenByAnother } from './other-drivers';
import { ReadQueue } from './read-queue';
import type { SourceTree, Source } from './source';
import { Toasts } from './toasts';
import { uninstallServer } from './uiautomator2-install';
import { endOrphanedServer, UiAutomator2Source } from './uiautomator2-source';

const NOT_ALLOWED =
  "The UiAutomator2 source is off, since it installs two APKs and listens on the phone's network. Choose uiautomator2 as this phone's tree source to accept that.";
const RELEASED =
  'The screen’s elements are left to other tools. Switch “Let Tapscope read the screen’s elements” on again in the list of phones.';
/** A holder's process can stay after it has let go, so it is believed only for this long. */
const HOLDER_TRUST_MS = 60_000;

/** A device's tree sources. Android allows one UiAutomation client, so all its displays share one queue. */
export class DeviceSources {
  readonly queue = new ReadQueue<UiTree>();
  /** Announces each change of `access`. */
  readonly updates = new Changes();
  readonly toasts = new Toasts();
  readonly layout: LayoutSource;
  readonly live: CheckedLiveSource;
  readonly #adb: AdbLink;
  readonly #settings: Settings;
  readonly #memory: DeviceMemory;
  readonly #server: UiAutomator2Source;
  readonly #sources: Record<PhoneSource, Source>;
  #idle: NodeJS.Timeout | undefined;
  #unsavedChoice: PhoneSource | null = null;
  #released = false;
  #avoided: string | null = null;
  #heldAt = 0;
  #orphanEnded: Promise<void> = Promise.resolve();

  constructor(adb: AdbLink, home: string, settings: Settings, memory: DeviceMemory) {
    this.#adb = adb;
    this.#settings = settings;
    this.#memory = memory;
    const dump = new DumpSource(adb);
    const live = new LiveSource(adb, this.toasts);
    const onChange = (): void => this.updates.announce();
    this.live = new CheckedLiveSource({ adb, live, dump, records: new LiveRecords(home), onChange });
    this.#server = new UiAutomator2Source(adb, this.toasts);
    this.layout = new LayoutSource(adb.serial, () => settings.get(inspectorSettings).androidCli || 'android');
    this.#sources = { live: this.live, dump, uiautomator2: this.#server, layout: this.layout };
  }

  /** The source that is asked by a reading that names none. */
  get source(): PhoneSource {
    return this.#choice ?? this.#settings.get(inspectorSettings).source;
  }

  /** The source that will answer it. */
  serving(displayId: number): PhoneSource {
    return this.source === 'live' && !this.live.serves(displayId) ? 'dump' : this.source;
  }

  /** Whether one of them has UiAutomation now. */
  get holding(): boolean {
    return Object.values(this.#sources).some(({ running }) => running);
  }

  /** Choosing UiAutomator2 for a device is the consent for that device. */
  get allowsServer(): boolean {
    return this.#choice === 'uiautomator2' || this.#settings.get(inspectorSettings).allowUiAutomator2;
  }

  get access(): TreeAccess {
    const { source, allowsServer } = this;
    const fallback = source === 'live' ? this.live.fallback : null;
    const chosen = this.#choice !== null;
    return { source, allowsServer, released: this.#released, fallback, chosen, avoided: this.#avoided };
  }

  /** Choosing the live reader tries it again where it has failed. */
  async choose(source: PhoneSource): Promise<void> {
    this.#unsavedChoice = null;
    if (source === 'live' && this.live.fallback) this.live.tryAgain();
    await this.#memory.update({ treeSource: source }).finally(() => this.updates.announce());
    await this.queue.alone(() => this.#releaseAllBut(source));
  }

  /** Starts the live reader while the caller does something else that takes time. */
  warm(displayId: number): void {
    if (this.source !== 'live' || this.#released || this.holding || this.#heldAt > 0) return;
    this.queue
      .alone(() => this.#hold('live', () => this.live.warm(displayId)))
      .catch(logged('start the live reader'));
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
  async read(source: PhoneSource, displayId: number, signal: AbortSignal): Promise<SourceTree> {
    const own = this.#released ? null : await this.#readOwn(source, displayId, signal);
    if (own && !own.held) return own;
    return (await readThroughSession(this.#adb, displayId, signal)) ?? own ?? failedTree(RELEASED);
  }

  /** Whether a reading that nobody asked for would be in no other tool's way. It costs three shell commands. */
  async isFree(signal: AbortSignal): Promise<boolean> {
    if (this.#released) return false;
    const look = async (): Promise<string | null> => {
      const [holder, driven] = await Promise.all([
        this.#server.running ? null : findHolder(this.#adb, signal),
        isDrivenByAnother(this.#adb, signal),
      ]);
      if (holder) this.#heldAt ||= monotonicNow();
      if (holder) return `The screen’s elements are held by ${holder.name}.`;
      return driven ? 'Another tool is driving this phone.' : null;
    };
    // Our own dump would be taken for another's, so this waits its turn unless readings are quick.
    const avoided = await (this.holding ? look() : this.queue.alone(look));
    if (avoided !== null) await this.release();
    if (avoided !== this.#avoided) {
      this.#avoided = avoided;
      this.updates.announce();
    }
    return avoided === null;
  }

  /** Whether trees may be read for somebody who only drives: they must be quick, and suspend no TalkBack. */
  async isWelcome(displayId: number, signal: AbortSignal): Promise<boolean> {
    if (this.serving(displayId) === 'dump' || this.source === 'layout') return false;
    const words = ['settings', 'get', 'secure', 'enabled_accessibility_services'];
    const [{ stdout }, isFree] = await Promise.all([this.#adb.run(words, { signal }), this.isFree(signal)]);
    return isFree && /^(null)?$/.test(stdout.trim());
  }

  /** Sets the focused field's text through UiAutomator2, or adds to its end. */
  setText(text: string, replace: boolean, signal: AbortSignal): Promise<void> {
    return this.queue.alone(() =>
      this.#hold('uiautomator2', () => this.#server.setText(text, replace, signal), signal),
    );
  }

  /** Uninstalls UiAutomator2, unless somebody is using it. Gives the packages that were removed. */
  async removeServer(signal: AbortSignal): Promise<string[]> {
    if (this.source === 'uiautomator2') await this.choose('live');
    return this.whileReleased(async () => {
      const holder = await findHolder(this.#adb, signal);
      if (!holder) return uninstallServer(this.#adb, signal);
      throw new TapscopeError('uiautomation-held', `Nothing was removed, since ${holder.name} is running.`, {
        cure: 'Try again when it has finished.',
      });
    });
  }

  /** For each new connection, with the names of the files that killed processes had left on the phone. */
  endOrphans(leftOver: Promise<string[]>): Promise<void> {
    return (this.#orphanEnded = leftOver
      .then((names) => endOrphanedServer(this.#adb, names))
      .catch(logged('end left-over readers')));
  }

  /** Leaves nothing of ours running or stored on the phone. A later reading starts afresh. */
  release(): Promise<void> {
    return this.whileReleased(async () => {});
  }

  /** Waits for the reading that is under way, and starts none until the work is done. */
  whileReleased<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.queue.alone(async () => {
      clearTimeout(this.#idle);
      await this.#releaseAllBut(null);
      return work();
    });
  }

  get #choice(): PhoneSource | null {
    return this.#unsavedChoice ?? this.#memory.value.treeSource;
  }

  async #readOwn(source: PhoneSource, displayId: number, signal: AbortSignal): Promise<SourceTree> {
    if (source === 'uiautomator2' && !this.allowsServer) return failedTree(NOT_ALLOWED);
    // Each refused dump writes a crash into the log of the test that is running.
    const wasHeld = !this.holding && monotonicNow() - this.#heldAt < HOLDER_TRUST_MS;
    const holder = wasHeld ? await findHolder(this.#adb, signal) : null;
    if (holder && !holder.isDump) return { ...failedTree(heldReason(holder)), held: true };
    const reading = await this.#hold(
      source,
      () => this.#sources[source].read(displayId, signal),
      signal,
    ).catch((error: unknown): SourceTree => {
      if (toErrorInfo(error).code !== 'uiautomation-held') throw error;
      return { ...failedTree(describeError(error)), held: true };
    });
    this.#heldAt = reading.held ? monotonicNow() : 0;
    return reading;
  }

  /** Gives UiAutomation to one source, which keeps it until it has been idle for a while. */
  async #hold<Result>(
    source: PhoneSource,
    work: () => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    clearTimeout(this.#idle);
    if (source === 'uiautomator2') await unless(this.#orphanEnded, signal);
    await this.#releaseAllBut(source);
    try {
      return await work();
    } finally {
      const { releaseAfterSeconds } = this.#settings.get(inspectorSettings);
      this.#idle = setTimeout(() => void this.release(), releaseAfterSeconds * 1000).unref();
    }
  }

  async #releaseAllBut(kept: PhoneSource | null): Promise<void> {
    for (const name of PHONE_SOURCES) {
      if (kept === null || (name !== kept && this.#sources[name].running))
        await this.#sources[name].release();
    }
  }
}
