import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { SKIP_MS } from '@main/device/capture/strikes';
import { point } from '@shared/geometry/spaces';
import { deviceSettings } from '@shared/settings/devices';
import { NOTHING_LEFT, openPhones, watchVideo } from '../support/phones';
import { type Fault, startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const SCREEN = { width: 1080, height: 2400 };

let virtual: VirtualPhone;
let layer: ReturnType<typeof openPhones>;
let files: string[];

beforeAll(async () => {
  virtual = await startVirtualPhone({ profile: 'dual' });
  ({ files } = await virtual.resources());
});
afterAll(() => virtual.stop());
beforeEach(async () => {
  await virtual.reset();
  layer = openPhones();
});
afterEach(async () => {
  vi.useRealTimers();
  await layer.phones.close();
  await expect.poll(() => virtual.resources()).toEqual({ ...NOTHING_LEFT, files });
});

async function phoneWith(...faults: Fault[]) {
  for (const fault of faults) await virtual.setFault(fault, true);
  return layer.phones.get(virtual.address);
}

function plain(background: string, size = SCREEN) {
  return sharp({ create: { ...size, channels: 3, background } });
}

async function colourAt(bytes: Uint8Array, left: number, top: number) {
  return [...(await sharp(bytes).extract({ left, top, width: 1, height: 1 }).removeAlpha().raw().toBuffer())];
}

test('text before the PNG bytes, with or without shell_v2 (agent-device 184)', async () => {
  const { bytes, ...picture } = await (await phoneWith('screencap-warning', 'no-shell-v2')).capture();
  expect(picture).toMatchObject({ size: SCREEN, source: 'screencap', blank: null });
  expect(await sharp(bytes).metadata()).toMatchObject({ format: 'png', ...SCREEN });
});

test.each([
  ['secure-window', 'VaultActivity', []],
  ['secure-window', 'VaultActivity', ['secure-zero-bytes']],
  ['screen-off', 'CatalogActivity', ['screen-off']],
] as const)('%s is named on %s with %j (scrcpy 2747)', async (cause, activity, faults) => {
  await virtual.open(activity);
  const phone = await phoneWith(...faults);
  expect((await phone.capture()).blank).toEqual({ cause });
  expect(await phone.blankCause()).toBe(cause);
});

test('a failed capture names each path, and a cut or damaged picture is no picture (scrcpy 2747)', async () => {
  const phone = await phoneWith('screencap-empty');
  await expect(phone.capture()).rejects.toMatchObject({
    code: 'failed',
    message: expect.stringMatching(/screencap: .*zero bytes.*screencap-file:/),
  });
  const png = await plain('red').png().toBuffer();
  for (const stdout of [png.subarray(0, 500), Buffer.from(png).fill(7, 100, 400)]) {
    await virtual.onShell('screencap', { stdout });
    await expect(phone.capture()).rejects.toMatchObject({ code: 'failed' });
  }
});

test('a dark app is not blank, and a flat picture with no cause is unknown', async () => {
  const phone = await phoneWith();
  const mark = await plain('#181818', { width: 30, height: 3 }).png().toBuffer();
  const dark = await plain('black')
    .composite([{ input: mark, left: 700, top: 2000 }])
    .png()
    .toBuffer();
  await virtual.onShell('screencap', { stdout: dark });
  expect((await phone.capture()).blank).toBeNull();
  await virtual.onShell('screencap', { stdout: await plain('black').png().toBuffer() });
  expect((await phone.capture()).blank).toEqual({ cause: 'unknown' });
  await virtual.onShell('screencap', {
    stdout: await plain('red', { width: 1280, height: 720 }).png().toBuffer(),
  });
  expect((await phone.capture()).blank).toEqual({ cause: 'wrong-display' });
});

test('a path that fails three times is skipped for a while', async () => {
  const phone = await phoneWith('screencap-file-only');
  const direct = async () =>
    (await virtual.shellHistory()).filter((line) => /^screencap(?!.*\.png)/.test(line)).length;
  for (let shot = 0; shot < 4; shot++) expect((await phone.capture()).source).toBe('screencap-file');
  expect(await direct()).toBe(3);
  await virtual.setFault('screencap-file-only', false);
  const real = performance.now.bind(performance);
  const later = vi.spyOn(performance, 'now').mockImplementation(() => real() + SKIP_MS);
  onTestFinished(() => later.mockRestore());
  expect((await phone.capture()).source).toBe('screencap');
});

test('yadb is the last path, where the user has supplied it', async () => {
  const yadbPath = join(layer.home, 'yadb');
  writeFileSync(yadbPath, 'a stand-in');
  await layer.settings.update(deviceSettings, { yadbPath });
  const { stdout: _, ...made } = await virtual.shell('screencap -p /sdcard/for-yadb.png');
  expect(made.exitCode).toBe(0);
  await virtual.onShell(/yadb\.Main -screenshot/, async (words) =>
    virtual.shell(`mv /sdcard/for-yadb.png ${words.at(-1)}`),
  );
  expect(await (await phoneWith('screencap-empty')).capture()).toMatchObject({
    source: 'yadb',
    size: SCREEN,
  });
});

test('under an override of another shape, a screencap at panel size is cut to the input space (AirtestIDE 325)', async () => {
  const override = { width: 900, height: 1200 };
  await virtual.setSize(override);
  await virtual.open('CanvasActivity');
  const phone = await phoneWith();
  expect(await phone.geometry()).toMatchObject({ input: override, override, panel: SCREEN });
  await virtual.setFault('screencap-panel-size', true);
  expect(await phone.capture()).toMatchObject({ size: override, blank: null });
  // The red circle is a fifth of the way across and down. Uncut, that spot would be a black bar or white.
  await expect.poll(async () => colourAt((await phone.capture()).bytes, 180, 240)).toEqual([229, 72, 77]);
  const { bytes } = await phone.capture();
  expect(await colourAt(bytes, 450, 960)).toEqual([60, 65, 80]);
  // The canvas is transparent, so the ground of the screen shows.
  expect(await colourAt(bytes, 450, 600)).toEqual([238, 242, 250]);
});

test('video, capture and input use the chosen display, and one that is absent is refused (web-editor 129)', async () => {
  const size = { width: 1280, height: 720 };
  const second = await layer.phones.get(virtual.address, 2);
  await second.input.tap(point('input', 1279, 300));
  const video = watchVideo(second);
  await second.input.tap(point('input', 1278, 300));
  await expect.poll(video.sizes).toContainEqual({ width: 400, height: 224 });
  expect(await second.capture()).toMatchObject({ size, blank: null });
  const downs = async () =>
    (await virtual.inputs()).flatMap((it) =>
      'pointer' in it && it.action === 'down' ? [[it.source, it.display]] : [],
    );
  await expect.poll(downs).toEqual([
    ['input', 2],
    ['scrcpy', 2],
  ]);
  const tree = await second.trees.read();
  if (tree.status === 'ok') expect(tree.nodes[0]?.bounds).toEqual([0, 0, 1280, 720]);
  else expect(tree.reason).toMatch(/display/);
  await expect(layer.phones.get(virtual.address, 7)).rejects.toMatchObject({
    code: 'no-display',
    cure: 'Use one of 0, 2.',
  });
});

test('a device with no dumpsys still has its size and turn found', async () => {
  await virtual.onShell('dumpsys', { stderr: 'dumpsys: not found', exitCode: 127 });
  await virtual.rotate(1);
  const phone = await phoneWith('common-commands-only');
  expect(await phone.geometry()).toMatchObject({
    input: { width: 2400, height: 1080 },
    density: 420,
    systemAreas: null,
  });
  expect(await phone.screen.look({ picture: true })).toMatchObject({
    foreground: null,
    picture: { blank: null },
    tree: { status: 'ok' },
  });
});

test('the decoder serves a picture only when it is newer than the last input, and a flat one is checked', async () => {
  const phone = await phoneWith();
  const video = watchVideo(phone);
  const frame = { bytes: await plain('grey').png().toBuffer(), size: SCREEN, videoSize: SCREEN, spread: 200 };
  layer.phones.frameSource = { frame: async () => frame };
  await expect.poll(async () => (await phone.capture()).source).toBe('video');
  frame.spread = 0;
  expect(await phone.capture()).toMatchObject({ source: 'screencap', blank: null });
  expect(await phone.blankCause()).toBe('stalled-stream');
  frame.spread = 200;
  await expect.poll(video.keyframes).toBeGreaterThan(1);
  await virtual.setFault('stalled-video', true);
  await phone.input.tap(point('input', 5, 900));
  expect((await phone.capture()).source).toBe('screencap');
});

test('a picture from the video is had again at another size only while the screen is unchanged', async () => {
  const phone = await phoneWith();
  watchVideo(phone);
  layer.phones.frameSource = {
    frame: async (_serial, _display, { size = SCREEN }) => ({
      bytes: Uint8Array.of(size.width / 10),
      size,
      videoSize: SCREEN,
      spread: 200,
    }),
  };
  const retaken = async (taken: typeof picture) => taken.retake?.({ width: 540, height: 1200 });
  let picture = await phone.capture();
  await expect.poll(async () => retaken((picture = await phone.capture()))).toEqual(Uint8Array.of(54));
  await virtual.open('Settings');
  await expect.poll(() => phone.screen.changedSince(picture.capturedAt)).toBe(true);
  expect(await retaken(picture)).toBeNull();
});

test('a minute without a packet leaves the stream live, and a late watcher gets a picture (scrcpy 6899)', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true });
  const phone = await phoneWith();
  const first = watchVideo(phone);
  await phone.warm();
  await phone.settle();
  await phone.screen.look({ tree: false });
  await vi.advanceTimersByTimeAsync(60_000);
  const late = watchVideo(phone);
  await expect.poll(late.keyframes).toBe(1);
  expect(late.packets.slice(0, 2)).toMatchObject([
    { type: 'config', codec: expect.stringMatching(/^avc1\./) },
    { keyframe: true },
  ]);
  expect(first.states.map(({ mode }) => mode)).toEqual(['starting', 'live']);
});

test.each([
  ['no-scrcpy', /Aborted/],
  ['encoder-fails', /CodecException: Error 0xfffffff4/],
  ['oversized-packet', /announced a packet/],
] as const)('%s: the video falls back, says why, and a retry brings it back', async (fault, reason) => {
  const phone = await phoneWith(fault);
  const video = watchVideo(phone);
  await expect
    .poll(() => phone.video.state)
    .toEqual({ mode: 'fallback', reason: expect.stringMatching(reason) });
  expect((await phone.capture()).source).toBe('screencap');
  await virtual.setFault(fault, false);
  phone.video.retry();
  await expect.poll(video.keyframes).toBeGreaterThan(0);
});

test('an encoder that refuses the small tracking stream is tried again at the size that a watcher wants', async () => {
  const phone = await phoneWith('encoder-fallback');
  await phone.warm();
  await expect.poll(() => phone.video.state.mode).toBe('fallback');
  const video = watchVideo(phone, { maxSize: 1024, maxFps: 10, bitRate: 500_000 });
  await expect.poll(video.keyframes).toBeGreaterThan(0);
});
