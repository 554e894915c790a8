/// <reference types="w3c-web-usb" />
import type { AdbCredentialStore } from '@yume-chan/adb';
import type { AdbDaemonWebUsbDevice } from '@yume-chan/adb-daemon-webusb';
import { toErrorInfo } from '@shared/errors';
import type { Connection, DialOptions } from './connection';
import { connectDaemon } from './daemon';
import { troubleError } from './problems';

export interface UsbBus {
  webUsb: USB;
  /** Names for the phones that this user may not open, which WebUSB leaves out of its list. */
  forbidden(): string[];
}

/** Loaded on first need: the native module costs start-up time, and most calls never touch USB. */
export async function systemUsb(): Promise<UsbBus> {
  const { WebUSB, getDeviceList, usb } = await import('usb');
  const webUsb = new WebUSB({ allowAllDevices: true });
  return {
    webUsb,
    forbidden: () =>
      getDeviceList().flatMap((device) => {
        const offersAdb = device.allConfigDescriptors
          .flatMap(({ interfaces }) => interfaces.flat())
          .some(
            (it) =>
              it.bInterfaceClass === 0xff && it.bInterfaceSubClass === 0x42 && it.bInterfaceProtocol === 1,
          );
        // `interfaces` is set while a device is open, and closing it then would cut a live connection.
        if (!offersAdb || device.interfaces) return [];
        try {
          device.open();
          device.close();
          return [];
        } catch (error) {
          const { errno } = error as { errno?: number };
          const denied = errno === usb.LIBUSB_ERROR_ACCESS || errno === usb.LIBUSB_ERROR_NOT_SUPPORTED;
          return denied ? [`usb-${device.busNumber}-${device.deviceAddress}`] : [];
        }
      }),
  };
}

/** `usb` throws plain errors, which Tango does not turn into its `DeviceBusyError`. */
function explain(serial: string, error: unknown): Error {
  const { message } = toErrorInfo(error);
  // macOS and Windows report an interface that is taken as an access error at the claim.
  if (/BUSY|claimInterface.*ACCESS|already in use/i.test(message)) return troubleError('busy', serial);
  if (/ACCESS|NOT_SUPPORTED/.test(message)) return troubleError('no-permission', serial);
  return troubleError('offline', serial, message);
}

/** The phones on the USB bus, reached with no adb server. */
export class UsbDevices {
  readonly #load: () => Promise<UsbBus>;
  #bus: Promise<UsbBus> | undefined;
  #devices = new Map<string, AdbDaemonWebUsbDevice>();
  #forbidden: string[] = [];
  #scanning: Promise<void> | undefined;

  constructor(load: () => Promise<UsbBus>) {
    this.#load = load;
  }

  get serials(): string[] {
    return [...this.#devices.keys(), ...this.#forbidden];
  }

  scan(): Promise<void> {
    this.#scanning ??= this.#scan().finally(() => (this.#scanning = undefined));
    return this.#scanning;
  }

  async connect(serial: string, credentials: AdbCredentialStore, options: DialOptions): Promise<Connection> {
    const device = this.#devices.get(serial);
    if (!device) throw troubleError('no-permission', serial);
    const release = (): Promise<void> => device.raw.close().catch(() => {});
    const packets = await device.connect().catch(async (error: unknown) => {
      await release();
      throw explain(serial, error);
    });
    const close = async (): Promise<void> => {
      await release();
      // Tango stops listening for this device's removal only once its stream has been closed.
      if (!packets.readable.locked) await packets.readable.cancel().catch(() => {});
    };
    return connectDaemon({ serial, transport: 'usb', packets, close }, credentials, options);
  }

  async #scan(): Promise<void> {
    try {
      const bus = await (this.#bus ??= this.#load());
      const { AdbDaemonWebUsbDeviceManager } = await import('@yume-chan/adb-daemon-webusb');
      const found = await new AdbDaemonWebUsbDeviceManager(bus.webUsb).getDevices();
      this.#devices = new Map(found.map((device) => [device.serial, device]));
      this.#forbidden = bus.forbidden();
    } catch {
      // A machine with no USB bus throws here. That is "no phones on USB".
      this.#devices.clear();
      this.#forbidden = [];
    }
  }
}
