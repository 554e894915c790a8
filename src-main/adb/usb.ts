/// <reference types="w3c-web-usb" />
import type { AdbCredentialStore } from '@yume-chan/adb';
import { logged } from '@main/support/debug-log';
import { toErrorInfo } from '@shared/errors';
import type { Connection, DialOptions } from './connection';
import { connectDaemon } from './daemon';
import { troubleError } from './problems';
import type { UsbBus } from './usb-bus';
import { within } from '@main/support/waiting';

const FAREWELL_MS = 500;

/** Loaded on first need: the native module costs start-up time, and most calls never touch USB. */
export async function systemUsb(): Promise<UsbBus> {
  return new (await import('./usb-bus')).UsbBus();
}

/** `usb` throws plain errors, which Tango does not turn into its `DeviceBusyError`. */
export function explainUsbError(serial: string, error: unknown, platform = process.platform): Error {
  const { message } = toErrorInfo(error);
  // A phone that is taken gives an access error too: on macOS at the claim, and on Windows as it is opened.
  const taken = message.includes('ACCESS') && (platform === 'win32' || message.includes('claimInterface'));
  if (taken || message.includes('BUSY')) return troubleError('busy', serial);
  if (/ACCESS|NOT_SUPPORTED/.test(message)) return troubleError('no-permission', serial);
  return troubleError('offline', serial, message);
}

/** The phones on the USB bus, reached with no adb server. */
export class UsbDevices {
  readonly #load: () => Promise<UsbBus>;
  #bus: Promise<UsbBus> | undefined;
  #phones = new Map<string, { device: USBDevice } | { error: unknown }>();
  readonly #names = new WeakMap<USBDevice, string>();
  #scanning: Promise<void> | undefined;

  constructor(load: () => Promise<UsbBus>) {
    this.#load = load;
  }

  get serials(): string[] {
    return [...this.#phones.keys()];
  }

  scan(): Promise<void> {
    this.#scanning ??= this.#scan().finally(() => (this.#scanning = undefined));
    return this.#scanning;
  }

  async connect(serial: string, credentials: AdbCredentialStore, options: DialOptions): Promise<Connection> {
    const phone = this.#phones.get(serial);
    if (!phone) throw troubleError('offline', serial);
    if ('error' in phone) throw explainUsbError(serial, phone.error);
    const { openUsbWire } = await import('./usb-wire');
    const wire = await openUsbWire(serial, phone.device).catch((error: unknown) => {
      throw explainUsbError(serial, error);
    });
    const connection = await connectDaemon(wire, credentials, options);
    const close = async (): Promise<void> => {
      // adbd cannot tell that the interface was released, so a command runs on until its stream is closed.
      const farewell = connection.adb.close().catch(logged('close a USB link'));
      await within(FAREWELL_MS, farewell, () => {});
      await wire.close();
    };
    return { ...connection, close };
  }

  async #scan(): Promise<void> {
    // A machine with no USB bus throws here. That is "no phones on USB".
    const found = await (this.#bus ??= this.#load())
      .then((bus) => bus.phones())
      .catch(logged('list USB devices', []));
    const taken = new Set(
      found.map((phone) => ('device' in phone ? this.#names.get(phone.device) : undefined)),
    );
    this.#phones = new Map();
    for (const phone of found) {
      let name = phone.place;
      if ('device' in phone) {
        // Some phones have no serial, and some makers give all theirs the same one.
        const serial = phone.device.serialNumber;
        name = this.#names.get(phone.device) ?? (serial && !taken.has(serial) ? serial : phone.place);
        this.#names.set(phone.device, name);
        taken.add(name);
      }
      this.#phones.set(name, phone);
    }
  }
}
