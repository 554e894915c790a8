import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { Phones } from '@main/device/phones';
import { ControlChannel } from '@main/mirror/control-channel';
import { point } from '@shared/geometry/spaces';
import { KEY } from '@shared/keys';
import { NOTHING_LEFT, openPhones, watchVideo } from '../support/phones';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const AWKWARD = `O'Neil "x" #1 $a ~ 100%s é 你好 😀`;
const at = (x: number, y: number) => point('input', x, y);

let virtual: VirtualPhone;
let phones: Phones;
let files: string[];

beforeAll(async () => {
  virtual = await startVirtualPhone();
  ({ files } = await virtual.resources());
});
afterAll(() => virtual.stop());
beforeEach(async () => {
  await virtual.reset();
  ({ phones } = openPhones());
});
afterEach(async () => {
  await phones.close();
  await expect.poll(() => virtual.resources()).toEqual({ ...NOTHING_LEFT, files });
});

async function warmPhone() {
  const phone = await phones.get(virtual.address);
  await phone.warm();
  return phone;
}

async function focusNote() {
  await virtual.open('NoteActivity');
  await virtual.shell('input tap 540 1000');
  await expect.poll(async () => (await virtual.state()).focused).not.toBeNull();
  await virtual.clearInputs();
  return async () => {
    const { fields, focused } = await virtual.state();
    return fields[focused!] ?? '';
  };
}

describe.each([
  ['scrcpy', []],
  ['input', ['common-commands-only', 'no-shell-v2']],
] as const)('through %s', (source, faults) => {
  beforeEach(async () => {
    for (const fault of faults) await virtual.setFault(fault, true);
  });

  test('the four corners in all four rotations are hit on their pixel (appium 14462)', async () => {
    await virtual.open('CanvasActivity');
    const phone = await warmPhone();
    for (const rotation of [0, 2, 1, 3]) {
      await virtual.rotate(rotation);
      await expect.poll(async () => (await phone.geometry()).rotation).toBe(rotation);
      const [right, bottom] = rotation % 2 ? [2399, 1079] : [1079, 2399];
      const corners = [at(0, 0), at(right, 0), at(0, bottom), at(right, bottom)];
      await virtual.clearInputs();
      for (const corner of corners) await phone.input.tap(corner);
      await expect.poll(() => virtual.taps()).toEqual(corners.map(({ x, y }) => ({ x, y })));
      expect((await virtual.inputs())[0]?.source).toBe(source);
      await expect(phone.input.tap(at(right + 1, 0))).rejects.toMatchObject({ code: 'out-of-range' });
    }
  });

  test('ASCII that a shell or `input` would rewrite arrives as it is, at any length (Maestro 146)', async () => {
    const phone = await warmPhone();
    const typed = await focusNote();
    const short = `O'Neil "x" #1 $a ~ 100%s 5% s; \`id\` \\ &|<>*`;
    const long = 'ab c%s'.repeat(334).slice(0, 2000);
    await phone.input.text(short);
    await phone.input.text(long);
    await expect.poll(typed).toBe(short + long);
  });

  test('a phone that refuses input is named with its setting, and works once it allows it (the FAQ of scrcpy)', async () => {
    await virtual.setFault('inject-denied', true);
    const phone = await warmPhone();
    const refusal = {
      code: 'input-denied',
      cure: expect.stringContaining('USB debugging (Security settings)'),
    };
    await expect(phone.input.tap(at(5, 900)).then(() => phone.settle())).rejects.toMatchObject(refusal);
    await expect(phone.input.key(KEY.BACK)).rejects.toMatchObject(refusal);
    await virtual.setFault('inject-denied', false);
    await phone.input.tap(at(5, 901));
    await expect.poll(() => virtual.taps()).toEqual([{ x: 5, y: 901 }]);
  });

  test('a finger that a person drags scrolls the list, and settling waits for it', async () => {
    await virtual.open('CatalogActivity');
    const phone = await warmPhone();
    await phone.input.touch('down', 0, at(500, 1800));
    for (const y of [1700, 1400, 1000]) await phone.input.touch('move', 0, at(500, y));
    await phone.input.touch('up', 0, at(500, 1000));
    expect((await phone.settle({ timeoutMs: 30_000 })).settled).toBe(true);
    expect(Math.max(...Object.values((await virtual.state()).scroll))).toBeGreaterThan(300);
  });
});

test('Unicode arrives exactly, and neither it nor a secret is left on the clipboard (Maestro 146)', async () => {
  const phone = await warmPhone();
  const typed = await focusNote();
  await phone.input.writeClipboard('mine');
  await phone.input.text(AWKWARD);
  await expect.poll(typed).toBe(AWKWARD);
  await expect.poll(async () => (await virtual.state()).clipboard).toBe('mine');
  await phone.input.text('pässwörd', { secret: true });
  await expect.poll(typed).toBe(`${AWKWARD}pässwörd`);
  expect(await phone.input.readClipboard()).toBe('mine');
});

test('without scrcpy, Unicode is refused before anything is typed (Maestro 146)', async () => {
  await virtual.setFault('no-scrcpy', true);
  await focusNote();
  const phone = await phones.get(virtual.address);
  for (const text of [AWKWARD, 'half \ud83d', 'x'.repeat(300_000)]) {
    await expect(phone.input.text(text)).rejects.toMatchObject({ code: 'text-refused' });
  }
  expect(await virtual.inputs()).toEqual([]);
});

test('a warm tap runs no shell command, and a cold one starts no server', async () => {
  const phone = await phones.get(virtual.address);
  await phone.input.tap(at(3, 1201));
  expect((await virtual.shellHistory()).join()).not.toContain('app_process');
  await phone.warm();
  await phone.screen.look({ tree: false });
  const before = (await virtual.shellHistory()).length;
  for (let x = 0; x < 20; x++) await phone.input.tap(at(x, 1201));
  await expect.poll(async () => (await virtual.taps()).length).toBe(21);
  // A reading of the windows follows the picture coming to rest, at most once a second.
  const since = (await virtual.shellHistory()).slice(before);
  expect(since.filter((line) => !line.startsWith('dumpsys window'))).toEqual([]);
});

test.each([
  ['a rotation', () => virtual.rotate(1), () => virtual.rotate(0), { width: 2400, height: 1080 }],
  ['a half turn', () => virtual.rotate(2), () => virtual.rotate(0), { width: 1080, height: 2400 }],
  [
    'wm size',
    () => virtual.setSize({ width: 540, height: 1200 }),
    () => virtual.setSize(null),
    { width: 540, height: 1200 },
  ],
])(
  '%s ends a drag, drops the tree and voids old points, and so does going back (midscene 1362)',
  async (_, change, undo, size) => {
    await virtual.open('CatalogActivity');
    const phone = await warmPhone();
    const { geometry } = await phone.screen.look();
    await phone.input.touch('down', 0, at(1000, 2000));
    await expect.poll(() => virtual.pointersDown()).toHaveLength(1);
    await change();
    await expect.poll(() => virtual.pointersDown()).toEqual([]);
    expect(phone.screen.latest).toBeNull();
    const changed = await phone.geometry();
    expect(changed.input).toEqual(size);
    await virtual.clearInputs();
    await phone.input.touch('move', 0, at(100, 100));
    await expect(phone.input.tap(at(1, 1), { epoch: geometry.epoch })).rejects.toMatchObject({
      code: 'stale-geometry',
    });
    await phone.input.tap(at(size.width - 1, 501), { epoch: changed.epoch });
    await expect.poll(() => virtual.taps()).toEqual([{ x: size.width - 1, y: 501 }]);
    await undo();
    await expect
      .poll(() => phone.geometry())
      .toMatchObject({ input: geometry.input, rotation: 0, override: null });
  },
);

test('after the encoder falls back to a smaller size, touches still arrive on their pixel (scrcpy 1645)', async () => {
  await virtual.setFault('encoder-fallback', true);
  const phone = await phones.get(virtual.address);
  const video = watchVideo(phone, { maxSize: 1024, maxFps: 10, bitRate: 500_000 });
  await expect.poll(video.keyframes).toBeGreaterThan(0);
  expect(video.sizes()[0]?.height).toBe(800);
  await phone.input.tap(at(1077, 1203));
  await expect.poll(() => virtual.taps()).toEqual([{ x: 1077, y: 1203 }]);
  expect(await virtual.droppedInputs()).toEqual([]);
});

test('before Android 10, no input server is started for a second display', async () => {
  const { adb } = await phones.get(virtual.address);
  await virtual.onShell('getprop', '28\n');
  await expect(ControlChannel.start(adb, 2, new AbortController().signal, () => {})).rejects.toThrow(
    'needs Android 10',
  );
});

test('a stopped gesture lifts both fingers', async () => {
  await virtual.open('CanvasActivity');
  const phone = await warmPhone();
  const stop = new AbortController();
  const path = (x: number) => [
    { point: at(x, 1000), at: 0 },
    { point: at(x, 1900), at: 60_000 },
  ];
  const gesture = phone.input.gesture([path(300), path(700)], { signal: stop.signal });
  await expect.poll(() => virtual.pointersDown()).toHaveLength(2);
  stop.abort();
  await expect(gesture).rejects.toMatchObject({ name: 'AbortError' });
  await expect.poll(() => virtual.pointersDown()).toEqual([]);
});

test('the wheel scrolls down for positive notches, and the keyboard is known once it opens', async () => {
  await virtual.open('CatalogActivity');
  const phone = await warmPhone();
  await phone.input.wheel(at(500, 1200), 0, 20);
  await expect
    .poll(async () => Math.max(...Object.values((await virtual.state()).scroll)))
    .toBeGreaterThan(0);
  await focusNote();
  const kinds = async () =>
    (await phone.screen.look({ tree: false })).geometry.systemAreas?.map(({ kind }) => kind);
  await expect.poll(kinds).toContain('keyboard');
});

test('a cable pulled during a drag: the same phone resumes, with its video, and the finger is lifted (scrcpy 6607)', async () => {
  const phone = await phones.get(virtual.address);
  const video = watchVideo(phone);
  await phone.input.touch('down', 0, at(500, 1500));
  await expect.poll(() => virtual.pointersDown()).toHaveLength(1);
  await virtual.unplug();
  await expect.poll(() => phone.video.state.mode).toBe('waiting');
  await expect(phone.input.tap(at(1, 1))).rejects.toMatchObject({ code: 'disconnected' });
  const keyframes = video.keyframes();
  await virtual.setFault('unauthorised', true);
  await virtual.plug();
  await expect.poll(() => phones.directory.snapshot.devices[0]?.state).toBe('unauthorised');
  await virtual.setFault('unauthorised', false);
  await expect.poll(video.keyframes).toBeGreaterThan(keyframes);
  await expect.poll(() => virtual.pointersDown()).toEqual([]);
  expect(await phones.get(virtual.address)).toBe(phone);
});
