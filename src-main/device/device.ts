import type { DeviceLink } from '@main/adb/device-link';
import { removeLeftOverFiles } from '@main/adb/temporary-files';
import { within } from '@main/support/waiting';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { Rotation } from '@shared/geometry/spaces';
import type { Settings } from '@shared/settings/section';
import type { Unsubscribe } from '@shared/topics';
import { logged } from '@main/support/debug-log';
import { DeviceMemory } from './device-memory';
import { ChangedSettings, type SettingsChanger } from './settings/changed-settings';
import { StayAwake } from './settings/stay-awake';
import { DeviceSources } from './tree/device-sources';

const SWEEP_MS = 1000;

/** What all displays of one phone share, and all that Tapscope must leave there as it found it. */
export class Device {
  readonly adb: DeviceLink;
  readonly memory: DeviceMemory;
  readonly sources: DeviceSources;
  readonly changes: ChangedSettings;
  readonly awake: StayAwake;
  readonly #stopListening: Unsubscribe;
  #sweeping: Promise<void> = Promise.resolve();

  constructor(adb: DeviceLink, home: string, settings: Settings) {
    this.adb = adb;
    this.memory = new DeviceMemory(adb.serial, settings);
    this.sources = new DeviceSources(adb, home, settings, this.memory);
    this.changes = new ChangedSettings(adb, home, (work) => this.sources.whileReleased(work));
    this.awake = new StayAwake(adb, this.changes);
    let connected = false;
    const follow = (): void => {
      if (adb.connected && !connected) this.#tidy();
      ({ connected } = adb);
    };
    this.#stopListening = adb.changes.listen(follow);
    follow();
  }

  /** Turns a display and holds it there, whatever the sensor says. */
  async turn(rotation: Rotation, displayId = 0, changes: SettingsChanger = this.changes): Promise<void> {
    try {
      if (displayId === 0) return await this.#turnBySettings(rotation, changes);
    } catch (error) {
      if (toErrorInfo(error).code === 'refused' && (await this.#turnByLock(rotation, 0, changes))) return;
      throw error;
    }
    if (!(await this.#turnByLock(rotation, displayId, changes)))
      throw new TapscopeError('refused', `This Android has no command that turns display ${displayId}.`);
  }

  /** The window manager needs no permission to write settings. False before Android 12, which lacks the command. */
  async #turnByLock(rotation: Rotation, displayId: number, changes: SettingsChanger): Promise<boolean> {
    const read = ['wm', 'user-rotation', '-d', String(displayId)];
    const before = (await this.adb.run(read)).stdout.trim();
    if (!/^(free|lock [0-3])$/.test(before)) return false;
    await changes.change({
      id: `rotation-lock/${displayId}`,
      label: displayId === 0 ? 'Rotation' : `Rotation of display ${displayId}`,
      before,
      value: `lock ${rotation}`,
      apply: [[...read, 'lock', String(rotation)]],
      undo: [[...read, ...before.split(' ')]],
      read,
    });
    return true;
  }

  async #turnBySettings(rotation: Rotation, changes: SettingsChanger): Promise<void> {
    // In this order, or the screen would first jump to the rotation that was last locked.
    await changes.put('system', 'user_rotation', String(rotation), 'Rotation');
    await changes.put('system', 'accelerometer_rotation', '0', 'Auto-rotate');
  }

  async close(): Promise<void> {
    this.#stopListening();
    await Promise.allSettled([
      within(SWEEP_MS, this.#sweeping, () => {}),
      this.sources.release(),
      this.awake.set(false).then(() => this.changes.close()),
    ]);
  }

  /** Nobody waits for this, and what fails is tried again at the next connection. */
  #tidy(): void {
    this.changes.recover().catch(logged('put settings back'));
    this.#sweeping = this.sources.endOrphans(removeLeftOverFiles(this.adb));
    this.awake.renew();
  }
}
