import { once } from 'node:events';
import { connect, type NetConnectOpts, type Socket } from 'node:net';
import {
  Adb,
  ADB_SERVER_DEFAULT_FEATURES,
  AdbBanner,
  AdbFeature,
  AdbServerClient,
  type AdbServerStream,
} from '@yume-chan/adb';
import { logFailure } from '@main/support/debug-log';
import { TapscopeError } from '@shared/errors';
import { type Connection, socketStreams } from './connection';
import { parseAddress } from './tcp';
import { Changes, within } from '@main/support/waiting';

const ANSWER_MS = 3000;
/** What adbd takes before Android 7. The server aborts on a request that is longer than its device takes. */
const OLD_MAX_PAYLOAD = 4096;

export interface ServerDevice {
  serial: string;
  /** As the server words it: `device`, `unauthorized`, `no permissions` and so on. */
  state: string;
  model: string | null;
  transportId: string;
}

/** Tango's parser drops every state but two, and breaks on `no permissions` and on serials with spaces. */
export function parseDeviceList(text: string): ServerDevice[] {
  const states =
    'device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|recovery|rescue|sideload|detached|host|unknown';
  const pattern = new RegExp(`^(.*?\\S)\\s+(${states})(?= |$)(?:.* model:(\\S+))?.* transport_id:(\\d+)`);
  return text.split('\n').flatMap((line) => {
    const [, serial, state, model, transportId] = pattern.exec(line.slice(0, 1000)) ?? [];
    if (!serial || !state || !transportId) return [];
    return [{ serial, state, model: model?.replaceAll('_', ' ') ?? null, transportId }];
  });
}

/** Reads the same variables as the adb client. */
function locate(env: NodeJS.ProcessEnv): { address: string; target: NetConnectOpts; local: boolean } {
  const address =
    env.ADB_SERVER_SOCKET ||
    `tcp:${env.ANDROID_ADB_SERVER_ADDRESS || '127.0.0.1'}:${env.ANDROID_ADB_SERVER_PORT || 5037}`;
  const [, scheme, rest = ''] = /^(\w+):(.+)$/.exec(address) ?? [];
  if (scheme === 'localfilesystem' || scheme === 'local')
    return { address, target: { path: rest }, local: true };
  if (scheme === 'localabstract') return { address, target: { path: `\0${rest}` }, local: true };
  const target = scheme === 'tcp' ? parseAddress(/^\d+$/.test(rest) ? `127.0.0.1:${rest}` : rest) : null;
  if (target) return { address, target, local: /^(localhost|127\..*|::1)$/.test(target.host) };
  throw new TapscopeError('usage', `"${address}" is not the address of an adb server.`, {
    cure: 'Set ADB_SERVER_SOCKET to tcp:PORT, tcp:HOST:PORT or localfilesystem:PATH.',
  });
}

/** Newer servers accept a request to pair, and then send a second status if it fails. */
async function readAnswer(stream: AdbServerStream): Promise<string> {
  const head = Buffer.from(await stream.readExactly(4)).toString();
  if (head === 'FAIL') throw new Error(await stream.readString());
  const length = Number.parseInt(head, 16);
  return length > 0 ? Buffer.from(await stream.readExactly(length)).toString() : '';
}

function noReverseTunnels(): never {
  throw new Error('Tapscope opens no reverse tunnels: they listen on every interface of this computer.');
}

const NO_TUNNELS = {
  addReverseTunnel: noReverseTunnels,
  removeReverseTunnel: noReverseTunnels,
  clearReverseTunnels: noReverseTunnels,
};

/** Somebody else's adb server. We use it while it runs, and never start, stop or restart it. */
export class AdbServer {
  readonly address: string;
  /** It runs on this computer, and so owns the phones on its USB bus. */
  readonly local: boolean;
  readonly changes = new Changes();
  readonly #target: NetConnectOpts;
  readonly #sockets = new Set<Socket>();
  /** Null while no server answers. */
  #devices: ServerDevice[] | null = null;
  #attaching: Promise<void> | undefined;
  #closed = false;

  constructor(env: NodeJS.ProcessEnv) {
    ({ address: this.address, target: this.#target, local: this.local } = locate(env));
  }

  get running(): boolean {
    return this.#devices !== null;
  }

  get devices(): ServerDevice[] {
    return this.#devices ?? [];
  }

  find(serial: string): ServerDevice | undefined {
    return this.devices.find((device) => device.serial === serial);
  }

  /** Follows the server's list, if a server is there. Resolves once that is known. */
  attach(): Promise<void> {
    if (this.running || this.#closed) return Promise.resolve();
    this.#attaching ??= this.#attach().finally(() => (this.#attaching = undefined));
    return this.#attaching;
  }

  /** One request with a text for an answer. Null when the answer is late. */
  async ask(request: string, milliseconds: number, signal?: AbortSignal): Promise<string | null> {
    const own = new Set<Socket>();
    const answer = this.#client(own).createConnection(request, { signal }).then(readAnswer);
    try {
      return await within(milliseconds, answer, () => null);
    } finally {
      for (const socket of own) socket.destroy();
    }
  }

  /** Tango's transport keeps every socket that it ever opened, and misses a drop under one transport id. */
  async connect({ serial, model, transportId }: ServerDevice): Promise<Connection> {
    const own = new Set<Socket>();
    const client = this.#client(own);
    const selector = { transportId: BigInt(transportId) };
    const features = await this.ask(`host-transport-id:${transportId}:features`, ANSWER_MS);
    if (features === null) throw new Error('the adb server did not answer');
    const stop = new AbortController();
    const isGone = (): boolean =>
      !this.devices.some((it) => it.transportId === transportId && it.state === 'device');
    const ended = this.changes.until(isGone, Infinity, stop.signal).then(
      () => {},
      () => {},
    );
    const close = (): Promise<void> => {
      stop.abort();
      for (const socket of own) socket.destroy();
      return ended;
    };
    const adb = new Adb({
      serial,
      maxPayloadSize: features.split(',').includes(AdbFeature.ShellV2) ? 1024 * 1024 : OLD_MAX_PAYLOAD,
      banner: AdbBanner.parse(`device::ro.product.model=${model ?? ''};features=${features}`),
      clientFeatures: ADB_SERVER_DEFAULT_FEATURES,
      disconnected: ended,
      connect: (service) => client.createDeviceConnection(selector, service),
      close,
      ...NO_TUNNELS,
    });
    return { transport: 'server', adb, ended, close };
  }

  close(): void {
    this.#closed = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  #client(own: Set<Socket>): AdbServerClient {
    return new AdbServerClient({
      ...NO_TUNNELS,
      connect: async () => {
        const socket = connect(this.#target);
        for (const set of [own, this.#sockets]) {
          set.add(socket);
          socket.once('close', () => set.delete(socket));
        }
        const streams = socketStreams(socket);
        await once(socket, 'connect');
        return streams;
      },
    });
  }

  async #attach(): Promise<void> {
    const own = new Set<Socket>();
    const follow = async (): Promise<void> => {
      const stream = await this.#client(own).createConnection('host:track-devices-l');
      for (;;) {
        this.#devices = parseDeviceList(await stream.readString());
        this.changes.announce();
      }
    };
    let over = false;
    const hangUp = (): void => own.forEach((socket) => socket.destroy());
    follow().catch((error: unknown) => {
      if (this.running) logFailure('follow the adb server', error);
      over = true;
      hangUp();
      this.#devices = null;
      this.changes.announce();
    });
    if (!(await this.changes.until(() => over || this.running, ANSWER_MS))) hangUp();
  }
}
