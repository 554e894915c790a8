import { isDeepStrictEqual } from 'node:util';
import { DeviceDirectory, type DirectoryOptions } from '@main/adb/directory';
import { disconnectedError } from '@main/adb/problems';
import { parseAddress } from '@main/adb/tcp';
import { within } from '@main/support/waiting';
import { type DeviceList, deviceList, settingsChanged, treeAccess } from '@shared/devices';
import { TapscopeError } from '@shared/errors';
import type { FrameSource } from '@shared/ports';
import type { Settings } from '@shared/settings/section';
import type { Bus, Topic } from '@shared/topics';
import { PHONE_SOURCES, type PhoneSource } from '@shared/tree/model';
import { logged } from '@main/support/debug-log';
import { Device } from './device';
import { Phone } from './phone';

/** How long a call waits for a device that has dropped, before it goes on and fails by itself. */
const RESUME_MS = 1500;
/** A silent device must not hold up the exit. Closing its link ends whatever still waits for it. */
const CLOSE_MS = 4000;
/** The time that each changed setting adds to that. */
const RESTORE_MS = 1500;

export interface PhonesOptions extends Omit<DirectoryOptions, 'env'> {
  bus: Bus;
  settings: Settings;
  env?: DirectoryOptions['env'];
}

export interface Selection {
  serial: string;
  displayId: number;
}

function treeSourceOf({ TAPSCOPE_TREE_SOURCE: name }: DirectoryOptions['env']): PhoneSource | undefined {
  const source = PHONE_SOURCES.find((each) => each === name);
  if (source || !name) return source;
  throw new TapscopeError('usage', `${JSON.stringify(name)} is not a tree source.`, {
    cure: `Set --tree-source or TAPSCOPE_TREE_SOURCE to one of: ${PHONE_SOURCES.join(', ')}.`,
    windowCure: 'Choose a tree source in Settings.',
  });
}

/** Hands out one `Phone` for each display of each device, and owns them all. */
export class Phones {
  readonly directory: DeviceDirectory;
  /** The window's decoder, while there is one. */
  frameSource: FrameSource | null = null;
  /** What the window shows, and so what a call that names no device means. */
  current: Selection | null = null;
  readonly #settings: Settings;
  readonly #bus: Bus;
  readonly #home: string;
  readonly #env: DirectoryOptions['env'];
  readonly #devices = new Map<string, Device>();
  /** What has been disconnected, and not asked for since. */
  readonly #dismissed = new Set<string>();
  readonly #phones = new Map<string, Phone>();

  constructor({ bus, settings, env = process.env, ...rest }: PhonesOptions) {
    this.#settings = settings;
    this.#bus = bus;
    this.#home = rest.home;
    this.#env = env;
    this.directory = new DeviceDirectory({ ...rest, env });
    let published: DeviceList | undefined;
    this.directory.changes.listen(() => {
      const { snapshot } = this.directory;
      if (!isDeepStrictEqual(snapshot, published)) bus.publish(deviceList, (published = snapshot));
    });
  }

  /** Those that are in use. */
  get devices(): Device[] {
    return [...this.#devices.values()];
  }

  /** Starts to connect to the device, and does not wait for it. */
  device(serial: string): Device {
    const known = this.#devices.get(serial);
    if (known) return known;
    this.#dismissed.delete(serial);
    const source = treeSourceOf(this.#env);
    const device = new Device(this.directory.link(serial), this.#home, this.#settings);
    this.#devices.set(serial, device);
    const publish = <Value>(topic: Topic<Record<string, Value>>, of: (each: Device) => Value): void =>
      this.#bus.publish(topic, Object.fromEntries(this.devices.map((each) => [each.adb.serial, of(each)])));
    device.changes.updates.listen(() => publish(settingsChanged, ({ changes }) => changes.list()));
    device.sources.updates.listen(() => publish(treeAccess, ({ sources }) => sources.access));
    for (const { updates } of [device.changes, device.sources]) updates.announce();
    if (source) device.sources.chooseForNow(source);
    return device;
  }

  /** `env` is the caller's, which may choose the tree source. */
  async get(device?: string, display?: number, env: DirectoryOptions['env'] = {}): Promise<Phone> {
    const source = treeSourceOf(env);
    const serial = device ?? this.current?.serial ?? (await this.#onlySerial());
    const displayId = display ?? (serial === this.current?.serial ? this.current.displayId : 0);
    if (source) this.device(serial).sources.chooseForNow(source);
    const key = `${displayId} ${serial}`;
    const known = this.#phones.get(key);
    if (known) {
      if (!known.adb.connected)
        await within(RESUME_MS, known.adb.ensureConnected().catch(logged('connect again')), () => {});
      return known;
    }
    const shared = this.device(serial);
    const { adb } = shared;
    await this.connect(serial);
    const phone =
      this.#phones.get(key) ??
      new Phone({
        adb,
        device: shared,
        displayId,
        settings: this.#settings,
        frameSource: () => this.frameSource,
      });
    this.#phones.set(key, phone);
    // Input for a display that does not exist would vanish without a word.
    if (displayId !== 0) {
      await phone.geometry().catch(async (error: unknown) => {
        this.#phones.delete(key);
        await phone.close();
        throw error;
      });
    }
    return phone;
  }

  /** The window's calls can be on their way when Disconnect is pressed, and must not dial that address again. */
  async getForWindow(device?: string, display?: number): Promise<Phone> {
    const isGone =
      device && this.#dismissed.has(device) && parseAddress(device) && !this.directory.server.find(device);
    if (isGone) throw disconnectedError(device);
    return this.get(device, display);
  }

  /** A mistyped address is not kept in the list, but a phone that is asking its user is. */
  async connect(serial: string, promptMs?: number): Promise<void> {
    const link = this.device(serial).adb;
    try {
      await link.ensureConnected(promptMs);
    } catch (error) {
      const wanted = link.everConnected || serial === this.current?.serial;
      if (!wanted && link.info.state === 'offline') await this.disconnect(serial);
      throw error;
    }
  }

  async disconnect(serial: string): Promise<void> {
    if (this.current?.serial === serial) this.current = null;
    this.#dismissed.add(serial);
    await this.#leave((other) => other === serial);
    await this.directory.forget(serial);
  }

  async close(): Promise<void> {
    await this.#leave(() => true);
    await this.directory.close();
  }

  async #leave(chosen: (serial: string) => boolean): Promise<void> {
    const phones = [...this.#phones].filter(([, { serial }]) => chosen(serial));
    const devices = [...this.#devices].filter(([serial]) => chosen(serial));
    for (const [key] of phones) this.#phones.delete(key);
    for (const [serial] of devices) this.#devices.delete(serial);
    const changes = devices.flatMap(([, device]) => device.changes.list()).length;
    const closing = Promise.all([...phones, ...devices].map(([, each]) => each.close()));
    await within(CLOSE_MS + changes * RESTORE_MS, closing, () => {});
  }

  /** A device that has dropped still counts, so that input meant for it never goes to the one that is left. */
  async #onlySerial(): Promise<string> {
    const { devices } = await this.directory.list();
    const inUse = new Set([...this.#phones.values()].map(({ serial }) => serial));
    const usable = devices.filter(({ serial, state }) => state === 'ready' || inUse.has(serial));
    const [only, second] = usable.length > 0 ? usable : devices;
    if (only && !second) return only.serial;
    if (!only) {
      throw new TapscopeError('no-device', 'No device is connected.', {
        cure: 'Plug in a phone with USB debugging on, give --device host:port, or try `tapscope virtual`.',
        windowCure: 'Choose or connect a phone in the list at the top left.',
      });
    }
    const serials = devices.map(({ serial }) => serial).join(', ');
    throw new TapscopeError('several-devices', `There are several devices: ${serials}.`, {
      cure: 'Choose one with --device.',
      windowCure: 'Choose one in the list at the top left.',
    });
  }
}
