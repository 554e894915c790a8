import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { setControl } from '@shared/commands/controls';
import { listChanges, restoreChanges } from '@shared/commands/devices';
import { captureVariants, type VariantsResult } from '@shared/commands/variants';
import { cli, spawnCli } from '../../support/cli';
import { temporaryFolder } from '../../support/environment';
import { startHost, type TestHost } from '../../support/host';
import { afterFirstUse } from '../../support/live-reader';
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
  const result = await host.call(captureVariants, {
    with: ['dark', 'font=2', 'language=fr', 'landscape'],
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
    with: ['font=2+language=fr', 'display=1.3+dark', 'rtl+landscape'],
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
