import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { judgeTimeline } from '@main/device/doctor/pace-checks';
import type { DoctorReport } from '@shared/doctor';
import { cli, spawnCli } from '../support/cli';
import { NOTHING_LEFT } from '../support/phones';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';
import { timelineOf } from '../support/report-timeline';

let phone: VirtualPhone;
let files: string[];

beforeAll(async () => {
  phone = await startVirtualPhone({ profile: 'override' });
  ({ files } = await phone.resources());
});
afterAll(() => phone.stop());
beforeEach(() => phone.reset());
afterEach(() => expect.poll(() => phone.resources()).toEqual({ ...NOTHING_LEFT, files }));

const run = (...args: string[]) => cli([...args, '--device', phone.address, '--json']);
const statuses = ({ checks }: DoctorReport) =>
  Object.fromEntries(checks.map(({ name, status }) => [name, status]));

test('devices and shot work on a device with only the common commands', async () => {
  await phone.setFault('common-commands-only', true);
  await phone.setFault('no-shell-v2', true);
  const [listed, shot] = await Promise.all([run('devices'), run('shot', '--out', 'new/a.jpg')]);
  expect(listed.json().devices).toMatchObject([{ serial: phone.address, state: 'ready', transport: 'tcp' }]);
  expect(shot.json()).toMatchObject({
    size: { width: 1080, height: 1920 },
    source: 'screencap',
    blank: null,
  });
  expect(await sharp(join(shot.home, 'new/a.jpg')).metadata()).toMatchObject({ format: 'jpeg', width: 1080 });
});

test('the self-test passes under a size override, times each check, and leaves the phone as it was', async () => {
  await phone.setClipboard('mine');
  const { toggles } = await phone.state();
  const result = await run('doctor', '--self-test', '--tree-source', 'uiautomator2');
  const report: DoctorReport = result.json();
  expect(report.checks.filter(({ status }) => status !== 'ok')).toMatchObject([
    { name: 'Frame', status: 'unknown' },
    { name: 'Tree: layout' },
  ]);
  expect(statuses(report)).toMatchObject({
    Video: 'ok',
    Taps: 'ok',
    Rotation: 'ok',
    'Typing: Unicode': 'ok',
  });
  expect(result.code).toBe(0);
  const file = readFileSync(report.file!, 'utf8');
  expect(file).toMatch(/panel 1440×3120, override 1080×1920  \[\d+\.\d s\]/);
  expect(file).toMatch(/\$ dumpsys display\n[^$]*real 1920 x 1080/);
  expect(file).toMatch(/<node [^>]*text="xx-xx"/);
  for (const command of ['screencap -p', 'input tap'])
    expect(file).toMatch(new RegExp(`Command times .*${command} \\d+ ms`));
  expect(file).toContain(judgeTimeline(timelineOf(file)!)[1]);
  expect(file).not.toMatch(new RegExp(`${phone.address}|Home network|com.example.shop`));
  expect(await phone.state()).toMatchObject({ rotation: 0, toggles, clipboard: 'mine' });
});

test('after kill -9 in the middle of a rotation, the next command puts the phone back as it was', async () => {
  const settings = async () => (await phone.shell('settings list system; settings list global')).stdout;
  const before = await settings();
  const { child, done, home } = spawnCli(['doctor', '--self-test', '--device', phone.address]);
  await expect.poll(async () => (await phone.state()).rotation, { timeout: 90_000 }).not.toBe(0);
  child.kill('SIGKILL');
  await done;
  await phone.putFile(`/data/local/tmp/tapscope-${child.pid}-0a1b2c3d.jar`, 'as if killed before it started');
  expect(await settings()).toMatch(/stay_on_while_plugged_in=15/);
  expect((await cli(['displays', '--device', phone.address], { home })).code).toBe(0);
  expect(await settings()).toBe(before);
});

test('the doctor names each broken link and exits 1', async () => {
  for (const fault of [
    'inject-denied',
    'dump-error',
    'reader-crashes',
    'no-scrcpy',
    'screencap-panel-size',
  ] as const)
    await phone.setFault(fault, true);
  const result = await run('doctor');
  expect(result.code).toBe(1);
  expect(statuses(result.json())).toMatchObject({
    'Input permission': 'failed',
    Tree: 'failed',
    Video: 'warning',
    'Size: screencap': 'warning',
    Capture: 'ok',
  });
  expect(result.json().report).toContain('USB debugging (Security settings)');
});
