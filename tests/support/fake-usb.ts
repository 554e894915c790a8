import { EventEmitter } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { UsbBus } from '@main/adb/usb';

const endpoints = [
  { endpointNumber: 1, direction: 'in', type: 'bulk', packetSize: 512 },
  { endpointNumber: 1, direction: 'out', type: 'bulk', packetSize: 512 },
];
const alternate = {
  alternateSetting: 0,
  interfaceClass: 0xff,
  interfaceSubclass: 0x42,
  interfaceProtocol: 1,
  endpoints,
};
const configuration = {
  configurationValue: 1,
  interfaces: [{ interfaceNumber: 0, claimed: false, alternate, alternates: [alternate] }],
};

/** A WebUSB device as `usb` 2 presents one, with its plain errors. Its endpoints lead to an adbd on loopback. */
export class FakeUsbDevice {
  readonly serialNumber = 'USB0001';
  readonly configurations = [configuration];
  readonly configuration = configuration;
  opened = false;
  claims = 0;
  claimError: string | null = null;
  #socket: Socket | undefined;
  #pending = Buffer.alloc(0);
  #payloadLength = 0;
  readonly #port: number;
  readonly #news = new EventEmitter();

  constructor(port: number) {
    this.#port = port;
  }

  async open() {
    this.opened = true;
  }

  async claimInterface() {
    if (this.claimError) throw new Error(`claimInterface error: Error: ${this.claimError}`);
    this.claims++;
    this.#pending = Buffer.alloc(0);
    this.#payloadLength = 0;
    this.#socket = connect({ port: this.#port, host: '127.0.0.1', noDelay: true })
      .on('error', () => {})
      .on('close', () => this.#news.emit('news'))
      .on('data', (chunk) => {
        this.#pending = Buffer.concat([this.#pending, chunk]);
        this.#news.emit('news');
      });
  }

  /** A header and its payload are separate transfers, and a transfer has no time limit. */
  async transferIn() {
    const socket = this.#socket;
    const length = this.#payloadLength || 24;
    while (!socket?.destroyed && this.#pending.length < length) {
      await new Promise((resolve) => this.#news.once('news', resolve));
    }
    if (!socket || socket.destroyed) throw new Error('transferIn error: Error: LIBUSB_TRANSFER_NO_DEVICE');
    const bytes = new Uint8Array(this.#pending.subarray(0, length));
    this.#pending = this.#pending.subarray(length);
    const data = new DataView(bytes.buffer);
    this.#payloadLength = this.#payloadLength ? 0 : data.getUint32(12, true);
    return { status: 'ok', data };
  }

  async transferOut(_endpoint: number, data: Uint8Array) {
    if (!this.#socket || this.#socket.destroyed)
      throw new Error('transferOut error: Error: LIBUSB_ERROR_NO_DEVICE');
    this.#socket.write(Buffer.from(data));
    return { status: 'ok', bytesWritten: data.length };
  }

  async close() {
    this.opened = false;
    this.#socket?.destroy();
  }
}

export function fakeUsbBus(device: FakeUsbDevice) {
  const events = new EventEmitter();
  const state = { plugged: true, forbidden: [] as string[] };
  const webUsb = {
    getDevices: async () => (state.plugged ? [device] : []),
    addEventListener: events.on.bind(events),
    removeEventListener: events.off.bind(events),
  };
  return {
    state,
    load: async () => ({ webUsb, forbidden: () => state.forbidden }) as unknown as UsbBus,
    listeners: () => events.listenerCount('disconnect'),
    async unplug() {
      state.plugged = false;
      await device.close();
      events.emit('disconnect', { device });
    },
  };
}
