import { type KeyObject, randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { ByteReader, littleEndian } from '../bytes';
import type { Phone } from '../system/phone';
import { PROPERTIES } from '../system/properties';
import { isSignedBy, readPublicKey } from './auth';
import { DelayLine } from './delay-line';
import { findService, type Host } from './services';
import { AdbStream, type Command, type Link } from './stream';

const VERSION = 0x01000001;
const MAX_PAYLOAD = 1024 * 1024;
const OLD_MAX_PAYLOAD = 4096;
const RECEIVE_WINDOW = 32 * MAX_PAYLOAD;
const AUTH = { token: 1, signature: 2, publicKey: 3 };
const FEATURES = 'shell_v2,cmd,stat_v2,ls_v2,fixed_push_mkdir,abb_exec,sendrecv_v2,delayed_ack'.split(',');

/** The daemon's side of one host's connection. */
export class Connection implements Host, Link {
  maxPayload = MAX_PAYLOAD;
  delayedAck = false;
  features: string[] = [];
  readonly streams = new Map<number, AdbStream>();
  readonly #socket: Socket;
  readonly #phone: Phone;
  readonly #knownKeys: KeyObject[];
  readonly #incoming = new DelayLine(() => this.#phone.pace.delays.roundTrip / 2);
  readonly #outgoing = new DelayLine(() => this.#phone.pace.delays.roundTrip / 2);
  #token = randomBytes(20);
  #online = false;
  #needsChecksums = true;
  #nextId = 1;

  constructor(socket: Socket, phone: Phone, knownKeys: KeyObject[]) {
    this.#socket = socket.setNoDelay(true);
    this.#phone = phone;
    this.#knownKeys = knownKeys;
    socket.on('error', () => this.close()).on('close', () => this.close());
    this.#readPackets().catch(() => this.close());
  }

  send(command: Command, arg0: number, arg1: number, payload: Uint8Array = Buffer.alloc(0)): void {
    const code = Buffer.from(command).readUInt32LE();
    const checksum = this.#needsChecksums ? payload.reduce((sum, byte) => sum + byte, 0) : 0;
    const packet = Buffer.concat([littleEndian(code, arg0, arg1, payload.length, checksum, ~code), payload]);
    this.#outgoing.push(() => {
      if (!this.#socket.destroyed) this.#socket.write(packet);
    });
  }

  close(): void {
    this.#socket.destroy();
    for (const stream of this.streams.values()) stream.abandon();
    for (const [name, { owner }] of this.#phone.reverses)
      if (owner === this) this.#phone.reverses.delete(name);
  }

  /** Opens a stream to the host. */
  async dial(service: string): Promise<AdbStream> {
    const [id, stream] = this.#addStream(service);
    this.send('OPEN', id, this.delayedAck ? RECEIVE_WINDOW : 0, Buffer.from(`${service}\0`));
    await stream.ready();
    if (stream.closed.aborted) throw new Error('Connection refused');
    return stream;
  }

  async #readPackets(): Promise<never> {
    const reader = new ByteReader(this.#socket);
    for (;;) {
      const header = await reader.read(24);
      const length = header.readUInt32LE(12);
      if (header.readInt32LE(0) !== ~header.readInt32LE(20) || length > MAX_PAYLOAD)
        throw new Error('Not ADB');
      const payload = await reader.read(length);
      await this.#phone.whileFault('never-answers');
      this.#incoming.push(() => {
        if (this.#socket.destroyed) return;
        try {
          this.#handle(header, payload);
        } catch {
          this.close();
        }
      });
    }
  }

  #handle(header: Buffer, payload: Buffer): void {
    const command = header.toString('latin1', 0, 4);
    const [arg0, arg1] = [header.readUInt32LE(4), header.readUInt32LE(8)];
    if (command === 'CNXN') return this.#greet(arg0, arg1, String(payload));
    if (command === 'AUTH') return this.#authenticate(arg0, payload);
    if (!this.#online) return;
    if (command === 'OPEN') return this.#open(arg0, arg1, String(payload).replace(/\0$/, ''));
    const stream = this.streams.get(arg1);
    if (command === 'CLSE') stream?.close();
    if (command === 'OKAY') stream?.acknowledged(arg0, payload.length === 4 ? payload.readInt32LE() : 0);
    if (command === 'WRTE' && stream) {
      stream.acknowledge(payload.length);
      stream.input.push(payload);
    }
  }

  #greet(version: number, maxPayload: number, banner: string): void {
    const phone = this.#phone;
    this.#online = false;
    this.#needsChecksums = version < VERSION;
    this.maxPayload = Math.max(
      1,
      Math.min(maxPayload, phone.has('no-shell-v2') ? OLD_MAX_PAYLOAD : MAX_PAYLOAD),
    );
    const withheld = (feature: string): boolean =>
      phone.has('no-shell-v2') ||
      (phone.has('common-commands-only') && ['cmd', 'abb_exec'].includes(feature));
    this.features = FEATURES.filter((feature) => !withheld(feature));
    this.delayedAck = this.features.includes('delayed_ack') && banner.includes('delayed_ack');
    if (phone.has('auth') || phone.has('unauthorised')) this.#challenge();
    else this.#welcome();
  }

  #challenge(): void {
    this.#token = randomBytes(20);
    this.send('AUTH', AUTH.token, 0, this.#token);
  }

  #authenticate(type: number, payload: Buffer): void {
    if (type === AUTH.publicKey) {
      const key = readPublicKey(payload);
      void this.#phone.whileFault('unauthorised').then(() => {
        this.#knownKeys.push(key);
        this.#welcome();
      });
      return;
    }
    const isKnown = this.#knownKeys.some((key) => isSignedBy(key, this.#token, payload));
    if (type === AUTH.signature && isKnown && !this.#phone.has('unauthorised')) this.#welcome();
    else this.#challenge();
  }

  #welcome(): void {
    const product = ['name', 'model', 'device'].map(
      (key) => `ro.product.${key}=${PROPERTIES[`ro.product.${key}`]};`,
    );
    const banner = `device::${product.join('')}features=${this.features.join(',')}`;
    this.send('CNXN', VERSION, this.maxPayload, Buffer.from(banner));
    this.#online = true;
  }

  #open(remoteId: number, window: number, name: string): void {
    if (this.#phone.has('corrupt-adb')) return void this.#socket.write(Buffer.alloc(24, 0x7f));
    const service = window > 0 === this.delayedAck ? findService(name, this.#phone, this) : undefined;
    if (!service) return this.send('CLSE', 0, remoteId);
    const [, stream] = this.#addStream(name);
    stream.acknowledged(remoteId, window);
    stream.acknowledge(RECEIVE_WINDOW);
    Promise.resolve(service(stream)).catch(() => stream.close());
  }

  #addStream(service: string): [id: number, stream: AdbStream] {
    const id = this.#nextId++;
    const stream = new AdbStream(this, id, service);
    this.streams.set(id, stream);
    stream.closed.addEventListener('abort', () => this.streams.delete(id));
    return [id, stream];
  }
}
