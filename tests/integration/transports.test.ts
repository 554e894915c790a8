import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from 'vitest';
import { explainUsbError } from '@main/adb/usb';
import { pair } from '@main/adb/wireless';
import type { PhonesOptions } from '@main/device/phones';
import { point } from '@shared/geometry/spaces';
import { freePort, hasAdb, startAdbServer } from '../support/adb-server';
import { FakeUsbDevice, fakeUsbBus } from '../support/fake-usb';
import { openPhones, watchVideo } from '../support/phones';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let virtual: VirtualPhone;

beforeAll(async () => void (virtual = await startVirtualPhone()));
afterAll(() => virtual.stop());
beforeEach(() => virtual.reset());
afterEach(() => void vi.useRealTimers());

function open(options?: Partial<PhonesOptions>) {
  const layer = openPhones(options);
  onTestFinished(() => layer.phones.close());
  return {
    ...layer,
    directory: layer.phones.directory,
    devices: () => layer.phones.directory.snapshot.devices,
  };
}

function usbPhone(options?: ConstructorParameters<typeof FakeUsbDevice>[1]) {
  const device = new FakeUsbDevice(virtual.port, options);
  onTestFinished(() => device.unplug());
  return device;
}

async function realServer(port?: number) {
  const server = await startAdbServer({ port });
  onTestFinished(() => server.stop());
  return server;
}

/** Stands in for a newer adb server than Debian's, which cannot pair. Undefined is an answer that never comes. */
async function scriptedServer(list: string, answer: (request: string) => string | undefined) {
  const requests: string[] = [];
  const sized = (text: string) => text.length.toString(16).padStart(4, '0') + text;
  const okay = (text: string) =>
    text.startsWith('FAIL') ? `OKAYFAIL${sized(text.slice(4))}` : `OKAY${sized(text)}`;
  const server = createServer((socket) => {
    socket
      .on('error', () => {})
      .once('data', (chunk) => {
        const request = String(chunk).slice(4);
        requests.push(request);
        const text = request === 'host:track-devices-l' ? list : answer(request);
        if (text !== undefined) socket.write(okay(text));
      });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { requests, env: { ADB_SERVER_SOCKET: `tcp:${(server.address() as AddressInfo).port}` } };
}

describe.each(['tcp', 'usb', ...(hasAdb ? ['server'] : [])])('over %s', (transport) => {
  test('words, bytes and files cross unchanged, and a command can be cut short', async () => {
    const server = transport === 'server' ? await realServer() : undefined;
    await server?.connect(virtual.address);
    const usb = transport === 'usb' ? fakeUsbBus(usbPhone()) : undefined;
    const { phones, devices } = open({ usb, env: server && { ADB_SERVER_SOCKET: server.socket } });
    const { adb } = await phones.get(transport === 'tcp' ? virtual.address : undefined);
    expect(devices()).toMatchObject([{ transport, state: 'ready', model: 'Virtual Phone' }]);

    const words = [`a b;c`, `it's "$HOME" \`id\``, '*', '', '你好'];
    expect(await adb.run(['echo', ...words])).toMatchObject({ stdout: `${words.join(' ')}\n`, exitCode: 0 });
    expect(await adb.run(['cat', '/absent'])).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('absent'),
      exitCode: 1,
    });

    const content = randomBytes(1_500_000);
    await adb.push('/sdcard/a b', content);
    const chunks = [];
    for await (const chunk of adb.pull('/sdcard/a b')) chunks.push(chunk);
    expect(Buffer.concat(chunks).equals(content)).toBe(true);
    expect(content.equals((await adb.run(['cat', '/sdcard/a b'])).bytes)).toBe(true);
    expect(await adb.run(['cat', '/sdcard/a b'], { maxBytes: 10 })).toMatchObject({
      bytes: content.subarray(0, 10),
      cut: true,
    });
    await expect(adb.pull('/absent')[Symbol.asyncIterator]().next()).rejects.toMatchObject({
      code: 'failed',
    });
    const broken = (async function* () {
      yield content;
      throw new Error('The disk went away.');
    })();
    await expect(adb.push('/sdcard/broken', broken)).rejects.toThrow('The disk went away.');

    await virtual.onShell('slow', { hang: true });
    await expect(adb.run(['slow', 'hunter2'], { timeoutMs: 50 })).rejects.toThrow(
      /did not finish "slow" within/,
    );
    await expect.poll(() => virtual.resources()).toMatchObject({ processes: [], sockets: [] });
  });
});

describe('keys', () => {
  test('a key of our own is made once and kept private', async () => {
    await virtual.setFault('auth', true);
    const { phones, home } = open();
    await phones.get(virtual.address);
    expect(statSync(join(home, 'adbkey')).mode & 0o077).toBe(0);
    const later = open({ home });
    const states = new Set();
    later.directory.changes.listen(() => states.add(later.devices()[0]?.state));
    await later.phones.get(virtual.address);
    expect([...states]).toEqual(['connecting', 'ready']);
  });

  test("adb's key is reused, and an open prompt is waited out with its cure shown", async () => {
    await virtual.setFault('unauthorised', true);
    const { directory, devices, home } = open();
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    mkdirSync(join(home, '.android'));
    writeFileSync(join(home, '.android/adbkey'), privateKey.export({ type: 'pkcs8', format: 'pem' }));
    const link = directory.link(virtual.address);
    await expect(link.ensureConnected(0)).rejects.toMatchObject({ code: 'unauthorised' });
    expect(devices()[0]?.problem?.cure).toContain('Allow USB debugging');
    await virtual.setFault('unauthorised', false);
    await link.whenConnected();
    expect(existsSync(join(home, 'adbkey'))).toBe(false);
  });
});

test('an address where nothing listens, an unknown serial and no device each say what to do', async () => {
  const { phones, devices } = open();
  await expect(phones.get(`127.0.0.1:${await freePort()}`)).rejects.toThrow('refused the connection');
  await expect(phones.get('nonesuch')).rejects.toMatchObject({ code: 'no-device' });
  await expect(phones.get()).rejects.toMatchObject({
    code: 'no-device',
    cure: expect.stringContaining('USB debugging'),
  });
  expect(devices()).toEqual([]);
});

test('a device that falls silent, or sends damaged packets, is given up and then resumed', async () => {
  const { adb } = await open().phones.get(virtual.address);
  await virtual.setFault('corrupt-adb', true);
  await expect(adb.run(['true'])).rejects.toMatchObject({ code: 'disconnected' });
  await virtual.setFault('corrupt-adb', false);
  await adb.whenConnected();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  await virtual.setFault('never-answers', true);
  const failure = expect(adb.run(['true'])).rejects.toThrow('did not answer within 10 s');
  await vi.advanceTimersByTimeAsync(10_000);
  await failure;
  await virtual.setFault('never-answers', false);
  await adb.whenConnected();
  expect((await adb.run(['echo', 'back'])).stdout).toBe('back\n');
});

describe('USB', () => {
  test('a minute of silence, at the prompt and again when idle, keeps the one connection', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true });
    await virtual.setFault('unauthorised', true);
    const device = usbPhone();
    const { directory, devices } = open({ usb: fakeUsbBus(device) });
    expect((await directory.list()).devices).toMatchObject([{ serial: 'USB0001', state: 'unauthorised' }]);
    await vi.advanceTimersByTimeAsync(60_000);
    await virtual.setFault('unauthorised', false);
    await expect.poll(devices).toMatchObject([{ state: 'ready' }]);
    await vi.advanceTimersByTimeAsync(60_000);
    expect((await directory.link('USB0001').run(['echo', 'awake'])).stdout).toBe('awake\n');
    expect(device.claims).toBe(1);
  });

  test('busy and forbidden phones say what to do, and the list follows the cable', async () => {
    const [device, forbidden] = [usbPhone(), usbPhone({ deviceAddress: 8 })];
    const keyboard = usbPhone({ interfaceClass: 3 });
    const unreadable = Object.assign(usbPhone(), {
      __getAllConfigDescriptors() {
        throw new Error('LIBUSB_ERROR_IO');
      },
    });
    device.claimError = 'LIBUSB_ERROR_BUSY';
    forbidden.openError = 'LIBUSB_ERROR_NOT_SUPPORTED';
    const { directory, devices } = open({ usb: fakeUsbBus(keyboard, unreadable, device, forbidden) });
    directory.follow();
    expect((await directory.list()).devices).toMatchObject([
      { serial: 'usb-1-8', state: 'no-permission', transport: 'usb' },
      { serial: 'USB0001', state: 'busy', problem: { cure: expect.stringContaining('Close that program') } },
    ]);
    device.claimError = null;
    forbidden.unplug();
    await expect.poll(devices).toMatchObject([{ state: 'ready' }]);
    device.unplug();
    await expect.poll(devices).toEqual([]);
    expect([device.opened, keyboard.opens]).toEqual([false, 0]);
  });

  test.for([
    ['linux', 'initialize', 'no-permission'],
    ['win32', 'initialize', 'busy'],
    ['darwin', 'claimInterface', 'busy'],
  ] as const)('an access error on %s at %s is %s', ([platform, step, code]) => {
    const error = new Error(`${step} error: Error: LIBUSB_ERROR_ACCESS`);
    expect(explainUsbError('A', error, platform)).toMatchObject({ code });
  });

  test('two phones with one serial are both listed, and neither takes over the name of the other', async () => {
    const [first, second] = [usbPhone(), usbPhone({ deviceAddress: 8 })];
    const { directory } = open({ usb: fakeUsbBus(first, second) });
    const serials = async () => (await directory.list()).devices.map(({ serial }) => serial);
    expect(await serials()).toEqual(['usb-1-8', 'USB0001']);
    first.unplug();
    expect(await serials()).toEqual(['usb-1-8']);
  });

  test('letting go ends our commands and closes the handle, and the phone can be taken again', async () => {
    const device = usbPhone();
    const { directory } = open({ usb: fakeUsbBus(device) });
    const link = directory.link('USB0001');
    await link.whenConnected();
    await link.open('shell,v2,raw:sleep 600');
    await expect.poll(async () => (await virtual.resources()).processes).toHaveLength(1);
    await directory.forget('USB0001');
    expect(device.opened).toBe(false);
    await expect.poll(async () => (await virtual.resources()).processes).toEqual([]);

    const again = directory.link('USB0001');
    await again.whenConnected();
    // The request fills one USB packet exactly.
    const word = 'x'.repeat(512 - 'shell,v2,TERM=tapscope,raw:echo '.length);
    expect((await again.run(['echo', word])).stdout).toBe(`${word}\n`);
  });

  test.for(['LIBUSB_TRANSFER_ERROR', 'LIBUSB_TRANSFER_STALL'])(
    'a write that ends in %s drops the connection, which resumes',
    async (error) => {
      const device = usbPhone();
      const link = open({ usb: fakeUsbBus(device) }).directory.link('USB0001');
      await link.whenConnected();
      device.nextWriteError = error;
      await expect(link.run(['true'])).rejects.toThrow('USB0001 is disconnected');
      await link.whenConnected();
      expect((await link.run(['echo', 'back'])).stdout).toBe('back\n');
    },
  );

  test('a phone in use stays listed while unplugged, and resumes with its video', async () => {
    // libusb makes a new device of a phone that is plugged in again.
    const [device, replugged] = [usbPhone(), usbPhone({ deviceAddress: 8 })];
    replugged.plugged = false;
    const { phones, devices } = open({ usb: fakeUsbBus(device, replugged) });
    const phone = await phones.get();
    const video = watchVideo(phone);
    await expect.poll(video.keyframes).toBe(1);
    device.unplug();
    await expect.poll(devices).toMatchObject([{ serial: 'USB0001', state: 'offline' }]);
    replugged.plugged = true;
    await expect.poll(video.keyframes).toBeGreaterThan(1);
    expect(await phones.get()).toBe(phone);
  });
});

describe.skipIf(!hasAdb)('the real adb server', () => {
  test('we give the USB interface up to a server that starts, go through it, and leave it running (ya-webadb 600)', async () => {
    const port = await freePort();
    const device = usbPhone();
    const { phones, directory, devices } = open({
      usb: fakeUsbBus(device),
      env: { ADB_SERVER_SOCKET: `tcp:${port}` },
    });
    directory.follow();
    await expect.poll(devices).toMatchObject([{ transport: 'usb', state: 'ready' }]);
    const server = await realServer(port);
    await expect.poll(() => device.opened).toBe(false);
    // The real server cannot see the stand-in for libusb, so it gets the phone by TCP.
    device.unplug();
    await server.connect(virtual.address);
    await expect.poll(devices).toMatchObject([{ serial: virtual.address, transport: 'server' }]);
    await (await phones.get()).input.tap(point('input', 7, 900));
    expect(await virtual.taps()).toEqual([{ x: 7, y: 900 }]);
    await phones.close();
    expect((await server.adb('devices')).stdout).toContain(`${virtual.address}\tdevice`);
  });

  test('a phone that a late server does not claim is taken back, and the list says how to share it', async () => {
    const port = await freePort();
    const device = usbPhone();
    const { phones, directory, devices } = open({
      usb: fakeUsbBus(device),
      env: { ADB_SERVER_SOCKET: `tcp:${port}` },
    });
    directory.follow();
    const phone = await phones.get();
    await realServer(port);
    await expect
      .poll(devices)
      .toMatchObject([
        { state: 'ready', transport: 'usb', problem: { cure: 'Replug the cable to share it.' } },
      ]);
    expect(device.claims).toBe(2);
    await phone.input.tap(point('input', 7, 900));
    expect(await virtual.taps()).toEqual([{ x: 7, y: 900 }]);
  });

  test('when the server dies, the same phone resumes by dialling directly (scrcpy 721)', async () => {
    const server = await realServer();
    await server.connect(virtual.address);
    const { phones, devices } = open({ env: { ADB_SERVER_SOCKET: server.socket } });
    const video = watchVideo(await phones.get());
    await expect.poll(video.keyframes).toBe(1);
    await server.stop();
    await expect.poll(devices).toMatchObject([{ state: 'ready', transport: 'tcp' }]);
    await expect.poll(video.keyframes).toBeGreaterThan(1);
  });

  test('a command too long for an Android 6 phone is refused before the server sees it', async () => {
    await virtual.setFault('no-shell-v2', true);
    const server = await realServer();
    await server.connect(virtual.address);
    const { adb } = await open({ env: { ADB_SERVER_SOCKET: server.socket } }).phones.get();
    await expect(adb.run(['echo', 'x'.repeat(5000)])).rejects.toThrow('longer than the 4095 bytes');
    expect((await adb.run(['echo', 'short'])).stdout).toBe('short\n');
  });

  test('pairing says when the server is missing, or too old', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    await expect(pair(open().directory.server, address, '123456')).rejects.toMatchObject({
      code: 'not-installed',
    });
    const server = await realServer();
    const canPair = (await server.adb('help')).stdout.includes('pair HOST');
    const { directory } = open({ env: { ADB_SERVER_SOCKET: server.socket } });
    await expect(pair(directory.server, address, '123456')).rejects.toMatchObject({
      code: canPair ? 'failed' : 'unsupported',
    });
  });
});

describe('pairing', () => {
  const PAIRED = 'Successfully paired to 127.0.0.1:37001 [guid=adb-R5-x]';
  const SERVICES = [
    'adb-R5-x\t_adb-tls-pairing._tcp.\t127.0.0.1:37001',
    'adb-other\t_adb-tls-connect._tcp.\t127.0.0.2:40000',
    'adb-R5-x\t_adb-tls-connect._tcp.\t127.0.0.1:41999',
  ].join('\n');

  async function pairWith(answers: Record<string, string | undefined>) {
    const { requests, env } = await scriptedServer('', (request) => answers[request.split(':')[1] ?? '']);
    const { server } = open({ env }).directory;
    await server.attach();
    return {
      requests,
      outcome: await pair(server, '127.0.0.1:37001', '123456', { stageMs: 700 }).catch((error) => error),
    };
  }

  test('after pairing we connect on the advertised port (escrcpy 536)', async () => {
    const { requests, outcome } = await pairWith({
      pair: PAIRED,
      mdns: SERVICES,
      connect: 'connected to 127.0.0.1:41999',
    });
    expect(outcome).toBe('127.0.0.1:41999');
    expect(requests.slice(1)).toEqual([
      'host:pair:123456:127.0.0.1:37001',
      'host:mdns:services',
      'host:connect:127.0.0.1:41999',
    ]);
  });

  test.for([
    [{}, /Stalled while pairing/],
    [{ pair: 'Failed: Wrong password or connection was dropped.' }, /Wrong password/],
    [{ pair: 'FAILFailed: Unable to start pairing client.' }, /failed: Failed: Unable to start/],
    [{ pair: PAIRED, mdns: '' }, /stalled while looking for the port/],
    [{ pair: PAIRED, mdns: SERVICES }, /Connecting to 127.0.0.1:41999 stalled/],
  ] as const)('a stall or a failure names its stage: %j', async ([answers, message]) => {
    expect((await pairWith(answers)).outcome.message).toMatch(message);
  });
});

test('every state of the server is listed with its cure, and several devices need a choice', async () => {
  const { env } = await scriptedServer(
    [
      'A   device usb:1-1 product:shiba model:Pixel_8 device:shiba transport_id:1',
      'B   unauthorized usb:1-2 transport_id:2',
      'C   no permissions (user in plugdev group; are your udev rules wrong?); see [http://developer.android.com/tools/device.html] usb:1-3 transport_id:3',
      'D (2)._adb-tls-connect._tcp offline transport_id:4',
      'E   device transport_id:5',
    ].join('\n'),
    () => undefined,
  );
  const { phones, directory } = open({ env });
  const { devices } = await directory.list();
  expect(devices.map(({ serial, state, model, problem }) => [serial, state, model, !!problem?.cure])).toEqual(
    [
      ['A', 'ready', 'Pixel 8', false],
      ['B', 'unauthorised', null, true],
      ['C', 'no-permission', null, true],
      ['D (2)._adb-tls-connect._tcp', 'offline', null, true],
      ['E', 'ready', null, false],
    ],
  );
  await expect(phones.get()).rejects.toMatchObject({ code: 'several-devices' });
  await expect(phones.get('B')).rejects.toMatchObject({ code: 'unauthorised' });
});
