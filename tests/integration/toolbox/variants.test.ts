import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { setControl } from '@shared/commands/controls';
import { listChanges, restoreChanges } from '@shared/commands/devices';
import { captureVariants, type VariantsResult } from '@shared/commands/variants';
import { cli, spawnCli } from '../../support/cli';
import { temporaryFolder } from '../../support/environment';
import { startHost, type TestHost } from '../../support/host';
import { afterFirstUse } from '../../support/live-reader';
import { resourceTable } from '../../support/resource-table';
import { faultyScreen, soundScreen } from '../../support/variant-screens';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';

let phone: VirtualPhone;
let host: TestHost;
const settings = async () =>
  (
    await phone.shell(
      'settings list system; wm size; wm density; cmd uimode night; cmd locale get-app-locales com.example.staged',
    )
  ).stdout;
const marksOf = ({ rows }: VariantsResult) =>
  Object.fromEntries(
    rows[0]!.shots
      .slice(1)
      .map(({ title, status, marks }) => [
        title,
        status === 'marked' ? marks.map(({ kind, message }) => `${kind} ${message.split('"')[1]}`) : status,
      ]),
  );

beforeAll(async () => {
  phone = await startVirtualPhone();
  host = startHost({ device: phone.address });
});
beforeEach(() => phone.reset());
afterAll(async () => {
  await host.close();
  await phone.stop();
});

test('what a killed command had changed is put back at the next connection', async () => {
  await phone.stage(soundScreen);
  const [before, home] = [await settings(), afterFirstUse(temporaryFolder())];
  const { child, done } = spawnCli(['variants', '--with', 'dark+font=2', '--device', phone.address], {
    home,
  });
  await phone.onShell('settings put system font_scale 2', () => void child.kill('SIGKILL'));
  await done;
  expect(await settings()).toContain('Night mode: yes');
  await cli(['controls', 'read', '--device', phone.address], { home });
  expect(await settings()).toBe(before);
});

test('each planted fault is marked, in the sheet and in JUnit, and every setting is put back', async () => {
  await phone.stage(faultyScreen);
  const before = await settings();
  await phone.onShell(/^unzip -p \S+\.apk resources\.arsc$/, { stdout: resourceTable(9, { fr: 8 }) });
  const result = await host.call(captureVariants, {
    with: ['dark', 'font=2', 'language=all', 'landscape'],
    junit: 'junit.xml',
  });
  expect(marksOf(result)).toEqual({
    Dark: ['gone Help'],
    'Font 200%': ['cut Shipping today', 'not-grown Small print'],
    'Language fr': ['not-translated Gift wrapping', 'overlapped Offer'],
    Landscape: ['cut Total', 'off-screen Send', 'off-screen Offer'],
  });
  expect(await settings()).toBe(before);
  expect(await host.call(listChanges, {})).toEqual([]);
  expect(readFileSync(result.junit!, 'utf8')).toContain('tests="4" failures="4" errors="0"');
  expect(readFileSync(result.file!, 'utf8').match(/data:image\/jpeg/g)).toHaveLength(5);
});

test('a sound screen has no mark at a flow’s capture, and the flow goes on', async () => {
  await phone.stage(soundScreen);
  const flow = join(temporaryFolder(), 'order.yaml');
  writeFileSync(flow, 'steps:\n  - capture: Order\n  - tap: Back\n');
  const result = await host.call(captureVariants, {
    flow,
    with: ['font=2+language=fr', 'size=720x1600+display=0.85+dark', 'rtl+landscape'],
  });
  expect(Object.values(marksOf(result))).toEqual(['sound', 'sound', 'sound']);
  expect(result).toMatchObject({ rows: [{ screen: 'Order' }], problems: [] });
  expect(await phone.taps()).toHaveLength(1);
});

test('a Stop keeps what was captured, and brings back a value that the user had set through Tapscope', async () => {
  await phone.stage(soundScreen);
  await host.call(setControl, { control: 'font-scale', value: 1.15 });
  const [before, stop] = [await settings(), new AbortController()];
  await phone.onShell('settings put system font_scale 2', () => {
    stop.abort();
    return undefined;
  });
  const result = await host.call(captureVariants, { with: ['font=2', 'dark'] }, { signal: stop.signal });
  expect(result).toMatchObject({
    rows: [{ shots: [{ status: 'first' }] }],
    problems: [{ message: 'Stopped.' }],
  });
  expect(await settings()).toBe(before);
  expect(await host.call(listChanges, {})).toMatchObject([{ id: 'font-scale', value: '1.15', keep: true }]);
  await host.call(restoreChanges, {});
});

test('an app that restarts is compared once it is back, and one that stays away is another screen', async () => {
  const restartsAs = (text: string, returns: boolean) => async () => {
    await phone.stage({ elements: [{ text }] });
    if (returns) await phone.stage(soundScreen, { afterMs: 1000 });
    return undefined;
  };
  await phone.stage(soundScreen);
  await phone.onShell('cmd uimode night yes', restartsAs('Loading', true));
  await phone.onShell('settings put system font_scale 2', restartsAs('Welcome', false));
  const before = await settings();
  const result = await host.call(captureVariants, { with: ['dark', 'font=2', 'display=1.3'] });
  expect(marksOf(result)).toEqual({ Dark: 'sound', 'Font 200%': 'changed', 'Display 130%': 'failed' });
  expect(result.rows[0]!.shots[3]!.notes.join()).toContain('left this screen under Font 200%');
  expect(await settings()).toBe(before);
});

test('a flow’s secret is on no picture and in no word of the sheet, wherever a variant moves it', async () => {
  const field = { id: 'token', editable: true, colour: '#ff00ff' };
  const echo = { text: 'Saved: k3y-of-ada', id: 'echo', under: { dark: null } };
  await phone.stage({ elements: [{ text: 'Your order' }, { text: 'Keys' }, field, echo] });
  const flow = join(temporaryFolder(), 'keys.yaml');
  writeFileSync(
    flow,
    'secrets: [CODE]\nsteps:\n  - capture: Empty\n  - input: { text: "${CODE}", target: { id: token } }\n  - capture: Typed\n',
  );
  const args = { flow, env: ['CODE=k3y-of-ada'], with: ['dark+display=1.3'], junit: 'junit.xml' };
  const result = await host.call(captureVariants, args);
  expect(result).toMatchObject({ rows: [{ screen: 'Empty' }, { screen: 'Typed' }], problems: [] });
  const [html, junit] = [result.file, result.junit].map((file) => readFileSync(file!, 'utf8'));
  expect(html).toContain('Saved: ');
  expect(JSON.stringify(result) + html + junit).not.toContain('k3y-of');
  const showsField = async ([, jpeg]: string[]) => {
    const pixels = await sharp(Buffer.from(jpeg!, 'base64')).resize(100).raw().toBuffer();
    return pixels.some(
      (red, at) => at % 3 === 0 && red > 200 && pixels[at + 1]! < 60 && pixels[at + 2]! > 200,
    );
  };
  const pictures = Array.from(html!.matchAll(/data:image\/jpeg;base64,([^"]+)/g), showsField);
  expect(await Promise.all(pictures)).toEqual([true, true, false, false]);
});
