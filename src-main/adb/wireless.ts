import { setTimeout as sleep } from 'node:timers/promises';
import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { AdbServer } from './server';
import { parseAddress } from './tcp';

export interface PairingOptions {
  /** The port on the Wireless debugging screen, for networks that carry no mDNS. */
  connectPort?: number;
  /** How long each stage may take. */
  stageMs?: number;
  onStage?(text: string): void;
  signal?: AbortSignal;
}

const STAGE_MS = 20_000;

export function requireAddress(address: string): { host: string; port: number } {
  const parsed = parseAddress(address);
  if (parsed) return parsed;
  throw new TapscopeError('usage', `"${address}" is not an address.`, {
    cure: 'Give host:port, such as 192.168.1.20:5555.',
  });
}

/** The server reports a failure as a success with a text, so the text decides. */
export async function connectThroughServer(
  server: AdbServer,
  address: string,
  { stageMs = STAGE_MS, signal }: PairingOptions = {},
): Promise<void> {
  const answer = await server.ask(`host:connect:${address}`, stageMs, signal);
  // A phone that has yet to allow this computer is listed all the same, and the list says what to do.
  if (answer === null || !/^(already connected|connected|failed to authenticate)/.test(answer)) {
    throw new TapscopeError(
      'offline',
      `Connecting to ${address} ${answer ? `failed: ${answer}` : 'stalled'}.`,
      {
        cure: 'Check the address. With Wireless debugging, pair first and use the port on its main screen.',
      },
    );
  }
  await server.changes.until(
    () => /^(device|unauthorized)$/.test(server.find(address)?.state ?? ''),
    stageMs,
    signal,
  );
}

/** The phone's connection port is not its pairing port, nor 5555: it is advertised, and changes. */
async function discover(
  server: AdbServer,
  host: string,
  guid: string | undefined,
  options: PairingOptions,
): Promise<string> {
  const { stageMs = STAGE_MS, signal } = options;
  const deadline = monotonicNow() + stageMs;
  do {
    const joined = server.devices.find(
      ({ serial, state }) => guid && serial.startsWith(guid) && state === 'device',
    );
    if (joined) return joined.serial;
    const listing = await server
      .ask('host:mdns:services', stageMs, signal)
      .catch(logged('list mDNS services', null));
    const services = (listing ?? '')
      .split('\n')
      .map((line) => line.split('\t').map((field) => field.trim()))
      .filter(([, type]) => type?.startsWith('_adb-tls-connect.'));
    const [, , address] =
      services.find(([name]) => name === guid) ??
      services.find(([, , at = '']) => parseAddress(at)?.host === host) ??
      [];
    if (address) return address;
    await sleep(250, undefined, { signal });
  } while (monotonicNow() < deadline);
  throw new TapscopeError(
    'failed',
    'Paired, but stalled while looking for the port that the phone advertises.',
    {
      cure: 'Connect by the address and port shown on the main Wireless debugging screen.',
    },
  );
}

/** Pairs by code and connects. Gives the device's serial. */
export async function pair(
  server: AdbServer,
  address: string,
  code: string,
  options: PairingOptions = {},
): Promise<string> {
  const { stageMs = STAGE_MS, connectPort, signal } = options;
  const { host } = requireAddress(address);
  await server.attach();
  if (!server.running) {
    throw new TapscopeError(
      'not-installed',
      `Pairing needs an adb server, and none answers at ${server.address}.`,
      {
        cure: 'Install Android platform tools 30 or newer and run `adb start-server`.',
      },
    );
  }
  options.onStage?.('Pairing');
  // Older servers report a wrong code in the text alone, which Tango's `pair` ignores.
  const answer = await server.ask(`host:pair:${code}:${address}`, stageMs, signal).catch((error: unknown) => {
    signal?.throwIfAborted();
    const { message } = toErrorInfo(error);
    if (!message.includes('unknown host service')) return message;
    throw new TapscopeError('unsupported', `The adb server at ${server.address} is too old to pair.`, {
      cure: 'Update to Android platform tools 30 or newer, and restart the server.',
    });
  });
  const cure =
    'Keep "Pair device with pairing code" open, on the same network, and use the address and code it shows.';
  if (answer === null) throw new TapscopeError('failed', `Stalled while pairing with ${address}.`, { cure });
  if (!answer.startsWith('Successfully paired')) {
    throw new TapscopeError('failed', `Pairing with ${address} failed: ${answer.trim()}`, { cure });
  }
  options.onStage?.('Looking for the port that the phone advertises');
  const target = connectPort
    ? address.replace(/\d+$/, String(connectPort))
    : await discover(server, host, /guid=([^\]]+)/.exec(answer)?.[1], options);
  options.onStage?.(`Connecting to ${target}`);
  if (!server.find(target)) await connectThroughServer(server, target, options);
  return target;
}
