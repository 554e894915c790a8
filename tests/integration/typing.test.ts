import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { input, scrollUntil, tap, typeText } from '@shared/commands/actions';
import { chooseTreeSource } from '@shared/commands/devices';
import { run } from '@shared/commands/flows';
import { temporaryFolder } from '../support/environment';
import { startHost } from '../support/host';
import { watchVideo } from '../support/phones';
import { toolkitScreens } from '../support/toolkit-screens';
import { type Fault, startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let virtual: VirtualPhone;

beforeAll(async () => void (virtual = await startVirtualPhone()));
afterAll(() => virtual.stop());
beforeEach(() => virtual.reset());

/** A host of its own for each test, since a host remembers which routes fail. */
async function open(faults: Fault[], first = {}, home = temporaryFolder()) {
  for (const fault of faults) await virtual.setFault(fault, true);
  await virtual.stage({ elements: [{ id: 'f', hint: 'Field', editable: true, ...first }] });
  const host = startHost({ device: virtual.address, home });
  onTestFinished(() => host.close());
  const type = (text: string, more = {}) =>
    host.call(input, { text, mode: 'replace', target: { id: 'f' }, ...more });
  return { host, type, home };
}

const held = async () => (await virtual.state()).fields.f;
const sent = async () =>
  (await virtual.inputs()).map(({ kind }) => kind).filter((kind) => /text|paste/.test(kind));

test('under a Pinyin keyboard the text is pasted, once, and the next process starts with that', async () => {
  const { host, type, home } = await open(['pinyin-keyboard'], { text: 'Note: ' });
  expect(await type('buy milk, eggs', { mode: 'append' })).toMatchObject({ status: 'done', verified: true });
  expect([await held(), await sent()]).toEqual(['Note: buy milk, eggs', ['text', 'paste']]);
  await host.close();

  await virtual.clearInputs();
  expect(await (await open([], {}, home)).type('hello')).toMatchObject({ verified: true });
  expect([await held(), await sent()]).toEqual(['hello', ['paste']]);
});

test('letters that a keyboard holds back are typed by another route', async () => {
  const { type } = await open(['pinyin-keyboard']);
  expect(await type('hello')).toMatchObject({ verified: true });
  expect(await held()).toBe('hello');
});

test('a field that never shows its text gets it only once', async () => {
  const { host, type } = await open([]);
  await host.call(chooseTreeSource, { source: 'dump' });
  await type('');
  await virtual.onShell('cat', await virtual.screenXml());
  expect(await host.call(typeText, { text: 'ls' })).toMatchObject({ status: 'done', verified: null });
  expect(await held()).toBe('ls');
});

test('where the clipboard ends scrcpy, long ASCII goes as keys and the rest by UiAutomator2 (scrcpy 6224)', async () => {
  const { host, type } = await open(['clipboard-kills-control']);
  const long = 'a b.'.repeat(90).slice(0, 359);
  expect(await type(long)).toMatchObject({ verified: true });
  expect(await type('你好')).toMatchObject({ sent: true, error: { code: 'text-refused' } });
  expect(await held()).toBe(long);
  await host.call(chooseTreeSource, { source: 'uiautomator2' });
  expect(await type('你好')).toMatchObject({ verified: true });
  expect(await held()).toBe('你好');
  // The server would write it to logcat.
  expect(await type('密码一', { secret: true })).toMatchObject({ error: { code: 'text-refused' } });
});

test("a clipboard that cannot be read still pastes, and one that cannot be set never pastes the user's text", async () => {
  const { type } = await open(['clipboard-unreadable']);
  expect(await type('café')).toMatchObject({ verified: true });
  await virtual.setFault('clipboard-unreadable', false);
  await virtual.setClipboard('private');
  await virtual.setFault('clipboard-unwritable', true);
  expect(await type('thé')).toMatchObject({ error: { code: 'text-refused' } });
  expect(await held()).toBe('café');
});

test("a field's format is no error, and a character that it drops is one (appium 10307)", async () => {
  const { type } = await open([], { format: '##/##' });
  expect(await type('0121')).toMatchObject({ status: 'done', verified: true });
  expect(await held()).toBe('01/21');
  expect(await type('12345')).toMatchObject({ status: 'failed', verified: false });
  expect(await held()).toBe('12/34');
});

test('a code that is split over boxes is read back from them all', async () => {
  const { type } = await open([]);
  await virtual.stage({ elements: ['f', 'g', 'h'].map((id) => ({ id, editable: true, maxLength: 1 })) });
  expect(await type('482')).toMatchObject({ verified: true });
  expect((await virtual.state()).fields).toMatchObject({ f: '4', g: '8', h: '2' });
});

test('without scrcpy a secret is typed, and is in no shell line and no log', async () => {
  const { type } = await open(['no-scrcpy', 'adbd-logs'], { password: true });
  const secret = `Tr0ub4dor "$(x)" 'a' %s`;
  expect(await type(secret)).toMatchObject({ status: 'done' });
  expect(await held()).toBe(secret);
  const log = (await virtual.shell('logcat -d')).stdout;
  expect(log).toContain('TERM=tapscope,raw:input text');
  expect(log + (await virtual.shellHistory()).join()).not.toContain('Tr0ub4dor');
});

test('the clipboard overlay is dismissed, and no video is passed on while it shows a secret', async () => {
  const { host, type } = await open(['clipboard-overlay'], { password: true });
  await virtual.setClipboard('former');
  const video = watchVideo(await host.phones.get(virtual.address));
  await expect.poll(video.keyframes).toBe(1);
  const typing = type('pässwörd');
  const counts = new Set<number>();
  let done = false;
  void typing.finally(() => (done = true));
  while (!done) {
    const count = video.packets.length;
    if ((await virtual.state()).clipboardOverlay === 'pässwörd')
      counts.add(Math.max(count, video.packets.length));
  }
  expect(await typing).toMatchObject({ status: 'done', error: null });
  expect(counts.size).toBe(1);
  expect(await virtual.state()).toMatchObject({
    fields: { f: 'pässwörd' },
    clipboard: 'former',
    clipboardOverlay: null,
  });
  await expect.poll(video.keyframes).toBeGreaterThan(1);
});

test('a code that sends itself is typed once, and the next screen is left alone (FirebaseUI-Android 1558)', async () => {
  const { host } = await open([]);
  const next = { elements: [{ children: [{ editable: true, text: 'Ada Byron', focused: true }] }] };
  await virtual.stage({ elements: [{ maxLength: 6, focused: true, onFull: { show: next } }] });
  const result = await host.call(input, { text: '482913', mode: 'replace', submit: true });
  expect(result).toMatchObject({ status: 'done', verified: null });
  expect(Object.values((await virtual.state()).fields)).toEqual(
    expect.arrayContaining(['482913', 'Ada Byron']),
  );
  expect([await sent(), await virtual.keys()]).toEqual([['text'], expect.not.arrayContaining([66])]);
});

test("text beyond a field's limit is typed once, and Maestro's inputText only warns of it", async () => {
  const { host, type, home } = await open([], { maxLength: 4 });
  expect((await type('123456')).error?.message).toContain('may have a limit');
  expect(await sent()).toEqual(['text']);
  await virtual.clearInputs();
  const flow = join(home, 'limit.yaml');
  writeFileSync(
    flow,
    'appId: com.example.staged\n---\n- eraseText: 4\n- inputText: "654321"\n- assertVisible: "6543"',
  );
  expect(await host.call(run, { what: [flow] })).toMatchObject({
    runs: [{ outcome: 'passed', warnings: [expect.stringContaining('limit')] }],
  });
  expect([await held(), await sent()]).toEqual(['6543', ['text']]);
});

test('a field that capitalises teaches nothing about the phone', async () => {
  const { type } = await open([], { habit: 'capitalises' });
  expect(await type('hello')).toMatchObject({ verified: true });
  await type('World');
  expect(await sent()).toEqual(['text', 'paste', 'text']);
});

test('a tap that leaves the focus in another field types nothing', async () => {
  const { host } = await open([]);
  const name = { id: 'f', editable: true, text: 'Ada', focused: true };
  await virtual.stage({
    elements: [name, { id: 'date', text: 'Pick', clickable: true }, { editable: true }],
  });
  const result = await host.call(input, { text: '1815', mode: 'replace', target: { id: 'date' } });
  expect([result.error?.code, await sent()]).toEqual(['not-focused', []]);
});

test.each(Object.entries(toolkitScreens))(
  'a sign-in and a list search work in %s, and the clipboard is as it was',
  async (_, screen) => {
    const { host } = await open(['clipboard-overlay']);
    await virtual.stage(screen);
    await virtual.setClipboard('mine');
    const fill = (label: string, text: string, submit = false) =>
      host.call(input, { text, mode: 'replace', target: { text: label }, submit });
    expect(await fill('Email', 'søren@é.dk')).toMatchObject({
      verified: true,
      error: null,
      checks: [{ detail: null }],
    });
    expect(await fill('Password', 'hunter2', true)).toMatchObject({ status: 'done' });
    await host.call(tap, { target: { text: 'Sign in' } });
    expect(await host.call(scrollUntil, { text: 'City 14' })).toMatchObject({ status: 'done' });
    await host.call(tap, { target: { text: 'City 14' } });
    const { fields, toasts, clipboard, clipboardOverlay } = await virtual.state();
    expect(Object.values(fields)).toEqual(expect.arrayContaining(['søren@é.dk', 'hunter2']));
    expect([toasts, clipboard, clipboardOverlay]).toEqual([['Sign in', 'City 14'], 'mine', null]);
  },
);
