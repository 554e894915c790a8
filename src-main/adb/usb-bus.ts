/// <reference types="w3c-web-usb" />
import { type Device, type Endpoint, getDeviceList, type Transfer, WebUSBDevice } from 'usb';
import { logFailure } from '@main/support/debug-log';
import { Changes } from '@main/support/waiting';

const CANCEL_MS = 1000;

/** A phone that cannot be opened does not tell its serial, so its place on the bus names it. */
export type UsbPhone = { place: string } & ({ device: USBDevice } | { error: unknown });

function offersAdb(device: Device): boolean {
  try {
    return device.allConfigDescriptors
      .flatMap(({ interfaces }) => interfaces.flat())
      .some(
        (it) => it.bInterfaceClass === 0xff && it.bInterfaceSubClass === 0x42 && it.bInterfaceProtocol === 1,
      );
  } catch (error) {
    // One unreadable device must not hide the others.
    logFailure('read a USB device', error);
    return false;
  }
}

/**
 * `usb` refuses to close a device while a transfer is pending, and its WebUSB layer cancels none. ADB always
 * has a read pending, so the handle would stay open, and on Windows keep an adb server from the phone.
 */
function cancelOnClose(web: USBDevice, device: Device): void {
  const [open, close] = [web.open.bind(web), web.close.bind(web)];
  const pending = new Set<Transfer>();
  const completions = new Changes();
  let closing: Promise<void> | undefined;

  function track(endpoint: Endpoint): void {
    const make = endpoint.makeTransfer.bind(endpoint);
    endpoint.makeTransfer = (timeout, done) => {
      if (closing) throw new Error('The device is closing.');
      const transfer = make(timeout, (...outcome) => {
        pending.delete(transfer);
        completions.announce();
        done(...outcome);
      });
      const submit = transfer.submit.bind(transfer);
      // The native method is read-only, so it cannot be assigned over.
      return Object.defineProperty(transfer, 'submit', {
        value(buffer: Buffer): Transfer {
          submit(buffer);
          pending.add(transfer);
          return transfer;
        },
      });
    };
  }

  async function cancelAndClose(): Promise<void> {
    for (const transfer of pending) {
      try {
        transfer.cancel();
      } catch (error) {
        // The phone is unplugged, which ends the transfer too.
        logFailure('end a USB transfer', error);
      }
    }
    await completions.until(() => pending.size === 0, CANCEL_MS);
    await close();
  }

  web.open = async () => {
    await open();
    device.interfaces?.flatMap(({ endpoints }) => endpoints).forEach(track);
  };
  web.close = () => (closing ??= cancelAndClose().finally(() => (closing = undefined)));
}

/**
 * The phones on the bus as WebUSB devices. The `WebUSB` class of `usb` is not used: it opens every device of
 * the computer to list it, reconfigures some on macOS, and leaves out a phone that it may not open.
 */
export class UsbBus {
  readonly #listDevices: () => Device[];
  #known = new Map<Device, USBDevice>();

  constructor(listDevices: () => Device[] = getDeviceList) {
    this.#listDevices = listDevices;
  }

  async phones(): Promise<UsbPhone[]> {
    const known = new Map<Device, USBDevice>();
    const phones: UsbPhone[] = [];
    for (const device of this.#listDevices()) {
      let web = this.#known.get(device);
      if (!web && !offersAdb(device)) continue;
      const place = `usb-${device.busNumber}-${device.deviceAddress}`;
      try {
        if (!web) {
          web = await WebUSBDevice.createInstance(device);
          cancelOnClose(web, device);
        }
        known.set(device, web);
        phones.push({ place, device: web });
      } catch (error) {
        phones.push({ place, error });
      }
    }
    this.#known = known;
    return phones;
  }
}
