import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { tapShorthand } from '@shared/commands/action-shorthands';
import { typeText } from '@shared/commands/actions';
import { input, shell } from '@shared/commands/actions';
import { describeAgentRun, runAgent } from '@shared/commands/agent';
import { checkDevice, takeShot } from '@shared/commands/devices';
import { describeStep } from '@shared/steps';
import { startHost, type TestHost } from '../support/host';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let host: TestHost;

beforeAll(async () => {
  phone = await startVirtualPhone();
});
afterAll(() => phone.stop());
beforeEach(async () => {
  await phone.reset();
  await phone.setFault('common-commands-only', true);
  await phone.setFault('no-shell-v2', true);
  await phone.onShell('input keycombination', { stderr: 'Error: Unknown command: keycombination\n' });
  host = startHost({ device: phone.address });
});
afterEach(async () => {
  await host.close();
  await phone.plug();
});

test('with no chords, a field is replaced, added to and cleared, and a refused text erases nothing (Maestro 146)', async () => {
  await phone.open('NoteActivity');
  const title = async () => (await phone.state()).fields.title;
  const long = 'a title of well over thirty characters';
  await host.call(input, { target: { text: 'Title' }, text: 'old', mode: 'replace' });
  await phone.shell('input keyevent DPAD_LEFT');
  expect(await host.call(input, { text: long, mode: 'replace' })).toMatchObject({ verified: true });
  expect(await host.call(input, { text: '!', mode: 'append' })).toMatchObject({ verified: true });
  expect(await host.call(input, { text: 'a\nb', mode: 'replace' })).toMatchObject({
    sent: false,
    error: { code: 'text-refused', message: expect.stringContaining('line breaks') },
  });
  expect(await title()).toBe(`${long}!`);
  expect(await host.call(input, { text: '', mode: 'replace' })).toMatchObject({ status: 'done' });
  expect(await title()).toBe('');
});

test('a tap that the connection drops under is neither done nor "nothing sent"', async () => {
  await phone.onShell('input tap', async () => {
    await phone.unplug();
    return { hang: true };
  });
  const result = await host.call(tapShorthand, { x: 5, y: 900 });
  expect(result).toMatchObject({ status: 'failed', sent: true, error: { code: 'disconnected' } });
  expect(describeStep(result)).toContain('may have taken effect');
});

test('a shell line that runs out of time was sent', async () => {
  await phone.onShell('slow', { hang: true });
  expect(await host.call(shell, { line: 'slow', timeoutMs: 100 }, { yes: true })).toMatchObject({
    sent: true,
    error: { code: 'timeout' },
  });
});

test.each(['Killed', '/system/bin/sh: input: Permission denied', "cmd: Can't find service: input"])(
  'with no exit code, a tap that prints "%s" has failed',
  async (stderr) => {
    await phone.onShell('input tap', { stderr });
    expect(await host.call(tapShorthand, { x: 5, y: 900 })).toMatchObject({
      sent: false,
      error: { code: 'input-failed', message: expect.stringContaining(stderr) },
    });
  },
);

test('text that a failed tree cannot read back is unverified, for that reason', async () => {
  await phone.setFault('dump-error', true);
  expect(await host.call(typeText, { text: 'a' })).toMatchObject({
    status: 'done',
    verified: null,
    warnings: [expect.stringContaining('ERROR')],
  });
});

test('a device with only the CR LF shell gives its picture, and takes a tap by label', async () => {
  await phone.setFault('no-exec', true);
  expect(await host.call(takeShot, { out: 'a.png' })).toMatchObject({ source: 'screencap', blank: null });
  await host.call(tapShorthand, { text: 'Settings' });
  expect((await phone.state()).clicks).toMatchObject([{ label: 'Settings' }]);
});

test('a screenshot at panel size says which size taps use (AirtestIDE 325)', async () => {
  await phone.setSize({ width: 540, height: 1200 });
  await phone.setFault('screencap-panel-size', true);
  const shot = await host.call(takeShot, { out: 'a.png' });
  expect(shot).toMatchObject({ size: { width: 1080 }, input: { width: 540, height: 1200 } });
  expect(takeShot.cli?.text?.(shot)).toContain('taps and trees use 540×1200');
});

test('without video, a literal step confirms its target by one more tree, or by a picture', async () => {
  expect(await host.call(runAgent, { prompt: 'tap "Settings"' })).toMatchObject({ outcome: 'unverified' });
  const history = await phone.shellHistory();
  const tapAt = history.findIndex((line) => line.startsWith('input tap'));
  const readings = history
    .slice(0, tapAt)
    .flatMap((line) => /^(uiautomator|screencap)/.exec(line)?.[1] ?? []);
  expect(readings.slice(readings.indexOf('uiautomator')).join()).toMatch(
    /^uiautomator(,screencap|,uiautomator){1,3}$/,
  );
  expect(readings.filter((name) => name === 'uiautomator').length).toBeLessThanOrEqual(2);
});

test("a run's printed result keeps the warnings of its steps", async () => {
  expect(describeAgentRun(await host.call(runAgent, { prompt: 'tap "Sett"' }))).toMatch(
    /Warning: "Sett" is only a part of the label/,
  );
});

test('the doctor does not take an error for the name of the device', async () => {
  await phone.onShell('getprop', { stderr: '/system/bin/sh: getprop: not found\n' });
  const { checks, report } = await host.call(checkDevice, {});
  expect(checks.find(({ name }) => name === 'Android')?.status).toBe('unknown');
  expect(report).not.toContain('getprop');
});
