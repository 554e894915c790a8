/**
 * Stands in for the native part of `usb` 2, so that its JavaScript, WebUSB layer included, and Tango's run as they
 * do on hardware. A phone's endpoints lead to an adbd on loopback.
 */
import { createRequire } from 'node:module';
import { connect, type Socket } from 'node:net';
import { UsbBus } from '@main/adb/usb-bus';

const require = createRequire(import.meta.url);
const { usb } = require('usb');
const { ExtendedDevice } = require('usb/dist/usb/device');

const PACKET_SIZE = 512;
const libusbError = (name: string) => Object.assign(new Error(name), { errno: usb[name] });

class FakeTransfer {
  buffer: Buffer = Buffer.alloc(0);
  #timer: NodeJS.Timeout | undefined;
  #ending = false;

  constructor(
    readonly device: FakeUsbDevice,
    readonly address: number,
    _type: number,
    readonly timeout: number,
    readonly done: (error: Error | undefined, buffer: Buffer, length: number) => void,
  ) {}

  get isReading() {
    return this.address === 0x81 && !this.#ending;
  }

  submit(buffer: Buffer) {
    this.buffer = buffer;
    this.device.take(this);
    if (this.timeout) this.#timer = setTimeout(() => this.end(0, 'LIBUSB_TRANSFER_TIMED_OUT'), this.timeout);
    return this;
  }

  cancel() {
    this.end(0, 'LIBUSB_TRANSFER_CANCELLED');
  }

  /** Completions come from libusb's thread, in a later turn. */
  end(length: number, error?: string) {
    if (this.#ending) return;
    this.#ending = true;
    setImmediate(() => {
      clearTimeout(this.#timer);
      this.device.transfers.delete(this);
      this.done(error ? libusbError(error) : undefined, this.buffer, length);
    });
  }
}
Object.freeze(FakeTransfer.prototype);
usb.Transfer = FakeTransfer;

export class FakeUsbDevice extends ExtendedDevice {
  readonly busNumber = 1;
  readonly deviceAddress: number;
  readonly deviceDescriptor = {
    bcdUSB: 0x200,
    bcdDevice: 0,
    iManufacturer: 0,
    iProduct: 0,
    iSerialNumber: 3,
  };
  readonly transfers = new Set<FakeTransfer>();
  plugged = true;
  opened = false;
  opens = 0;
  claims = 0;
  openError: string | null = null;
  claimError: string | null = null;
  nextWriteError: string | null = null;
  readonly #port: number;
  readonly #interfaceClass: number;
  #socket: Socket | undefined;
  #incoming = Buffer.alloc(0);
  #payloadLength = 0;
  #owesEmptyPacket = false;
  #held: Buffer[] = [];

  constructor(port: number, { deviceAddress = 7, interfaceClass = 0xff } = {}) {
    super();
    this.#port = port;
    this.deviceAddress = deviceAddress;
    this.#interfaceClass = interfaceClass;
  }

  /** As on a phone, adbd stays connected for as long as the cable does, whatever the host releases. */
  unplug() {
    this.plugged = false;
    this.#socket?.destroy();
    for (const transfer of this.transfers) transfer.end(0, 'LIBUSB_TRANSFER_NO_DEVICE');
  }

  take(transfer: FakeTransfer) {
    if (!this.plugged) throw libusbError('LIBUSB_ERROR_NO_DEVICE');
    if (!this.opened) throw new Error('Device is not open');
    this.transfers.add(transfer);
    const { address, buffer } = transfer;
    if (address === 0) return transfer.end(2 + buffer.write('USB0001', 10, 'utf16le'));
    if (transfer.isReading) return this.#deliver();
    if (this.nextWriteError) {
      transfer.end(0, this.nextWriteError);
      this.nextWriteError = null;
      return;
    }
    // Only a short packet ends a transfer, so one of whole packets waits for an empty one.
    this.#held.push(Buffer.from(buffer));
    if (buffer.length === 0 || buffer.length % PACKET_SIZE)
      this.#socket?.write(Buffer.concat(this.#held.splice(0)));
    transfer.end(buffer.length);
  }

  /** A header and its payload are separate transfers. */
  #deliver() {
    const read = [...this.transfers].find(({ isReading }) => isReading);
    const length = this.#owesEmptyPacket ? 0 : this.#payloadLength || 24;
    if (!read || this.#incoming.length < length) return;
    if (length > read.buffer.length) return read.end(0, 'LIBUSB_TRANSFER_OVERFLOW');
    this.#incoming.copy(read.buffer, 0, 0, length);
    this.#incoming = this.#incoming.subarray(length);
    this.#owesEmptyPacket = length > 0 && length % PACKET_SIZE === 0;
    this.#payloadLength = this.#payloadLength || length === 0 ? 0 : read.buffer.readUInt32LE(12);
    read.end(length);
  }

  __getConfigDescriptor() {
    const endpoints = [0x81, 0x01].map((bEndpointAddress) => ({
      bEndpointAddress,
      bmAttributes: 2,
      wMaxPacketSize: PACKET_SIZE,
    }));
    const kind = { bInterfaceClass: this.#interfaceClass, bInterfaceSubClass: 0x42, bInterfaceProtocol: 1 };
    const setting = { ...kind, bInterfaceNumber: 0, bAlternateSetting: 0, iInterface: 0, endpoints };
    return { bConfigurationValue: 1, iConfiguration: 0, interfaces: [[setting]] };
  }

  __getAllConfigDescriptors() {
    return [this.__getConfigDescriptor()];
  }

  __open() {
    if (!this.plugged) throw libusbError('LIBUSB_ERROR_NO_DEVICE');
    if (this.openError) throw libusbError(this.openError);
    this.opens++;
    this.opened = true;
  }

  __close() {
    if (this.transfers.size > 0) throw new Error("Can't close device with a pending request");
    this.opened = false;
  }

  __setAutoDetachKernelDriver() {}

  reset() {
    throw new Error('A reset would disconnect the phone.');
  }

  __claimInterface() {
    if (this.claimError) throw libusbError(this.claimError);
    this.claims++;
    this.#socket ??= connect({ port: this.#port, host: '127.0.0.1', noDelay: true })
      .on('error', () => {})
      .on('data', (chunk) => {
        this.#incoming = Buffer.concat([this.#incoming, chunk]);
        this.#deliver();
      });
  }

  __releaseInterface(_number: number, done: (error?: Error) => void) {
    setImmediate(() => done(this.plugged ? undefined : libusbError('LIBUSB_ERROR_NO_DEVICE')));
  }
}

export function fakeUsbBus(...devices: FakeUsbDevice[]) {
  return async () => new UsbBus(() => devices.filter(({ plugged }) => plugged) as never[]);
}
