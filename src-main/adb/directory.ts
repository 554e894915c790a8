import { homedir } from 'node:os';
import type { AdbCredentialStore } from '@yume-chan/adb';
import { monotonicNow } from '@shared/clock';
import type { DeviceInfo, DeviceList } from '@shared/devices';
import { TapscopeError } from '@shared/errors';
import type { Connection, DialOptions } from './connection';
import { DeviceLink } from './device-link';
import { credentialStore } from './keys';
import { isTrouble, troubleError } from './problems';
import { AdbServer, type ServerDevice } from './server';
import { connectTcp, parseAddress } from './tcp';
import { systemUsb, UsbDevices } from './usb';
import type { UsbBus } from './usb-bus';
import { Changes, unless } from '@main/support/waiting';

const SCAN_MS = 1000;
/** A server that polls the bus claims a free phone within a second or two. */
const HAND_OVER_MS = 4000;
const UNSHARED = {
  message: 'The adb server started later and did not take this phone, so other tools cannot see it.',
  cure: 'Replug the cable to share it.',
};

export interface DirectoryOptions {
  /** The data folder, which holds our own key. */
  home: string;
  env: Record<string, string | undefined>;
  usb?: () => Promise<UsbBus>;
}

function troubleOf({ serial, state }: ServerDevice): TapscopeError | null {
  if (state === 'device') return null;
  if (state === 'unauthorized') return troubleError('unauthorised', serial);
  if (state === 'no permissions') return troubleError('no-permission', serial);
  if (/^(offline|authorizing|connecting)$/.test(state)) return troubleError('offline', serial);
  return troubleError('offline', serial, `it is in the state "${state}"`, 'Boot it into Android.');
}

function describe(device: ServerDevice): DeviceInfo {
  const { serial, model } = device;
  if (/^(authorizing|connecting)$/.test(device.state)) {
    return { serial, model, state: 'connecting', transport: 'server', problem: null };
  }
  const trouble = troubleOf(device);
  const state = trouble && isTrouble(trouble.code) ? trouble.code : 'ready';
  const problem = trouble && { message: trouble.message, cure: trouble.cure ?? '' };
  return { serial, model, state, transport: 'server', problem };
}

/** Every device that the three transports know, and the choice of transport for each. */
export class DeviceDirectory {
  readonly server: AdbServer;
  readonly changes = new Changes();
  readonly #usb: UsbDevices | null;
  readonly #credentials: AdbCredentialStore;
  readonly #links = new Map<string, DeviceLink>();
  /** Links opened only to learn a USB phone's state, which go when it is unplugged. */
  readonly #probes = new Set<string>();
  /**
   * The USB phones that we held when a server started, and when we let go of them. With its libusb back end a
   * server tries to claim a phone once, and again only when it is replugged (AOSP adb, client/usb_libusb.cpp).
   */
  readonly #handedOver = new Map<string, number>();
  #serverOwnedUsb = false;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor({ home, env, usb }: DirectoryOptions) {
    this.server = new AdbServer(env);
    this.#usb = usb || env.TAPSCOPE_USB !== '0' ? new UsbDevices(usb ?? systemUsb) : null;
    this.#credentials = credentialStore(env.HOME ?? homedir(), home);
    this.server.changes.listen(() => this.#onServerChange());
  }

  get snapshot(): DeviceList {
    const devices = new Map(this.server.devices.map((device) => [device.serial, describe(device)]));
    for (const { serial, info } of this.#links.values()) {
      const listed = devices.get(serial);
      const serverKnowsBetter = listed && listed.state !== 'ready' && info.state !== 'ready';
      const chosen = serverKnowsBetter ? listed : info;
      devices.set(serial, {
        ...chosen,
        problem: chosen.problem ?? (this.#handedOver.has(serial) ? UNSHARED : null),
        model: info.model ?? listed?.model ?? null,
        transport: chosen.transport ?? listed?.transport ?? (this.#onUsb(serial) ? 'usb' : null),
      });
    }
    return {
      devices: [...devices.values()].sort((a, b) => a.serial.localeCompare(b.serial)),
      server: { address: this.server.address, running: this.server.running },
    };
  }

  /** Looks afresh, and waits until each new USB phone has shown its state. */
  async list(): Promise<DeviceList> {
    await this.#scan();
    const unknown = [...this.#links.values()].filter(({ info }) => info.state === 'connecting');
    await Promise.allSettled(unknown.map((link) => link.ensureConnected(500)));
    return this.snapshot;
  }

  /** Keeps the list current from now on. The server pushes its changes; its arrival and USB are polled. */
  follow(): void {
    if (!this.#closed) this.#timer ??= setInterval(() => void this.#scan(), SCAN_MS).unref();
  }

  /** The link to a device, which keeps trying until it is forgotten. */
  link(serial: string): DeviceLink {
    this.#probes.delete(serial);
    return this.#links.get(serial) ?? this.#open(serial);
  }

  has(serial: string): boolean {
    return this.#links.has(serial);
  }

  async forget(serial: string): Promise<void> {
    const link = this.#links.get(serial);
    this.#links.delete(serial);
    this.#probes.delete(serial);
    this.#handedOver.delete(serial);
    await link?.close();
    this.changes.announce();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#timer);
    await Promise.all([...this.#links.keys()].map((serial) => this.forget(serial)));
    this.server.close();
  }

  get #serverOwnsUsb(): boolean {
    return this.server.running && this.server.local;
  }

  #onUsb(serial: string): boolean {
    const ours = !this.#serverOwnsUsb || this.#handedOver.has(serial);
    return ours && this.#usb?.serials.includes(serial) === true;
  }

  #open(serial: string): DeviceLink {
    if (this.#closed) throw new TapscopeError('stopped', 'Tapscope is closing.');
    const link = new DeviceLink(serial, (options) => this.#dial(serial, options));
    link.changes.listen(() => this.changes.announce());
    this.#links.set(serial, link);
    this.changes.announce();
    return link;
  }

  async #dial(serial: string, options: DialOptions): Promise<Connection> {
    await unless(this.server.attach(), options.signal);
    const listed = this.server.find(serial);
    if (listed) {
      const trouble = troubleOf(listed);
      if (trouble) throw trouble;
      return this.server.connect(listed);
    }
    if (parseAddress(serial)) return connectTcp(serial, this.#credentials, options);
    if (monotonicNow() - (this.#handedOver.get(serial) ?? 0) < HAND_OVER_MS)
      throw troubleError('offline', serial, 'it is being handed to the adb server', 'Wait a moment.');
    await this.#scanUsb();
    if (this.#usb && this.#onUsb(serial)) return this.#usb.connect(serial, this.#credentials, options);
    if (this.#links.get(serial)?.everConnected) throw troubleError('offline', serial);
    throw new TapscopeError('no-device', `There is no device "${serial}".`, {
      cure: 'Use a serial from `tapscope devices`, or host:port.',
      windowCure: 'Choose a phone in the list, or give host:port.',
    });
  }

  async #scanUsb(): Promise<void> {
    if (this.#serverOwnsUsb && this.#handedOver.size === 0) return;
    await this.#usb?.scan();
    // Once unplugged, a phone is the server's.
    for (const serial of this.#handedOver.keys()) if (!this.#onUsb(serial)) this.#handedOver.delete(serial);
  }

  async #scan(): Promise<void> {
    await this.server.attach();
    await this.#scanUsb();
    if (this.#closed) return;
    for (const serial of this.#usb?.serials ?? []) {
      if (!this.#onUsb(serial) || this.#links.has(serial)) continue;
      this.#open(serial);
      this.#probes.add(serial);
    }
    await Promise.all(
      [...this.#probes].filter((serial) => !this.#onUsb(serial)).map((it) => this.forget(it)),
    );
    this.changes.announce();
  }

  #onServerChange(): void {
    const arrived = this.#serverOwnsUsb && !this.#serverOwnedUsb;
    this.#serverOwnedUsb = this.#serverOwnsUsb;
    if (!this.#serverOwnsUsb) this.#handedOver.clear();
    for (const [serial, link] of this.#links) {
      // A server that has just started, such as Android Studio's, cannot see a phone that we hold.
      if (arrived && this.#usb?.serials.includes(serial)) {
        this.#handedOver.set(serial, monotonicNow());
        link.redial();
      }
      const listed = this.server.find(serial);
      if (listed && !link.connected) this.#handedOver.delete(serial);
      if (listed?.state === 'device') link.hurry();
    }
    this.changes.announce();
  }
}
