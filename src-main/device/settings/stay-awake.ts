import pLimit from 'p-limit';
import type { AdbLink } from '@main/adb/link';
import { logged } from '@main/support/debug-log';
import type { ChangedSettings } from './changed-settings';

/** Every source of power: mains, USB, wireless and dock. */
const ANY_POWER = '15';
/** Bounded, so that a phone which is carried off before it is restored still locks. */
const UNPLUGGED_TIMEOUT_MS = 30 * 60_000;

/**
 * Keeps a screen from turning off. scrcpy's `stay_awake` is not used: two servers would restore each other's
 * value, and it does nothing for a phone on its battery.
 */
export class StayAwake {
  readonly #adb: AdbLink;
  readonly #changes: ChangedSettings;
  #wanted = false;
  readonly #inOrder = pLimit(1);

  constructor(adb: AdbLink, changes: ChangedSettings) {
    this.#adb = adb;
    this.#changes = changes;
  }

  set(wanted: boolean): Promise<void> {
    if (wanted === this.#wanted) return this.#inOrder(() => {});
    this.#wanted = wanted;
    // A phone that refuses the setting, or is away, sleeps as usual.
    return this.#inOrder(() => (wanted ? this.#apply() : this.#restore())).catch(logged('stay awake'));
  }

  /** For each new connection. */
  renew(): void {
    this.#inOrder(() => this.#apply()).catch(logged('stay awake'));
  }

  async #apply(): Promise<void> {
    if (!this.#wanted) return;
    const { stdout: battery } = await this.#adb.run(['dumpsys', 'battery']);
    if (!this.#wanted) return;
    if (/powered: true/.test(battery)) {
      await this.#changes.put('global', 'stay_on_while_plugged_in', ANY_POWER, 'Stay awake while charging');
    } else if (/powered: false/.test(battery)) {
      const { stdout } = await this.#adb.run(['settings', 'get', 'system', 'screen_off_timeout']);
      if (Number(stdout) >= UNPLUGGED_TIMEOUT_MS) return;
      await this.#changes.put('system', 'screen_off_timeout', String(UNPLUGGED_TIMEOUT_MS), 'Screen timeout');
    }
  }

  async #restore(): Promise<void> {
    const ids = ['global/stay_on_while_plugged_in', 'system/screen_off_timeout'];
    await Promise.all(ids.map((id) => this.#changes.restore(id)));
  }
}
