/// <reference types="w3c-web-usb" />
import { AdbPacketHeader, type AdbPacketInit } from '@yume-chan/adb';
import { AdbDaemonWebUsbDeviceManager } from '@yume-chan/adb-daemon-webusb';
import { Consumable } from '@yume-chan/stream-extra';
import { logFailure, logged } from '@main/support/debug-log';
import type { Wire } from './daemon';

/**
 * Tango gets no hot-plug events, since it never takes its listener off after a failed read, which is how every
 * connection under `usb` ends. That failure tells of an unplugging as well.
 */
function busOf(device: USBDevice): USB {
  const bus = {
    getDevices: () => Promise.resolve([device]),
    addEventListener() {},
    removeEventListener() {},
  };
  return bus as unknown as USB;
}

/** Claims a phone's ADB interface. */
export async function openUsbWire(serial: string, device: USBDevice): Promise<Wire> {
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= device.close().catch(logged('close a USB device')));
  // Looked up anew each time: Tango keeps the interface as it first saw it, claimed or not.
  const [phone] = await new AdbDaemonWebUsbDeviceManager(busOf(device)).getDevices();
  if (!phone) throw new Error('it has no ADB interface');
  const { readable, outEndpoint } = await phone.connect().catch(async (error: unknown) => {
    await close();
    throw error;
  });

  async function send(bytes: Uint8Array): Promise<void> {
    if (closing) return;
    const { status } = await device.transferOut(outEndpoint.endpointNumber, bytes as BufferSource);
    if (status !== 'ok') throw new Error(`The transfer ended as "${status}".`);
    // Only a short packet ends a transfer.
    if (bytes.length > 0 && bytes.length % outEndpoint.packetSize === 0) await send(new Uint8Array());
  }

  // Tango's own writer leaves a failed transfer as an unhandled rejection, and takes a stalled one for sent.
  const writable = new Consumable.WritableStream<AdbPacketInit>({
    async write(packet) {
      try {
        await send(AdbPacketHeader.serialize({ ...packet, payloadLength: packet.payload.length }));
        if (packet.payload.length > 0) await send(packet.payload);
      } catch (error) {
        // This fails the pending read, which ends the connection.
        logFailure('write to USB', error);
        await close();
      }
    },
  });
  return { serial, transport: 'usb', packets: { readable, writable }, close };
}
