import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { isOwnShellLine } from '@main/adb/own-lines';
import { listApps } from '@main/device/apps/app-index';
import { clearApp } from '@main/device/apps/lifecycle';
import { diagnose } from '@shared/commands/diagnostics';
import { launch, stopApp } from '@shared/commands/actions';
import {
  connectDevice,
  disconnectDevice,
  checkDevice,
  chooseTreeSource,
  listChanges,
  releaseUiAutomation,
  removeUiAutomator2,
  restoreChanges,
  selectDevice,
  wakeDevice,
} from '@shared/commands/devices';
import { readTree } from '@shared/commands/inspector';
import { deviceSettings } from '@shared/settings/devices';
import { temporaryFolder } from '../support/environment';
import { startHost } from '../support/host';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const SHOP = 'com.example.shop';

let virtual: VirtualPhone;

beforeAll(async () => void (virtual = await startVirtualPhone()));
afterAll(() => virtual.stop());
beforeEach(() => virtual.reset());

async function open(home = temporaryFolder()) {
  const host = startHost({ device: virtual.address, home });
  onTestFinished(() => host.close());
  const phone = await host.phones.get(virtual.address);
  return { host, phone, device: host.phones.device(virtual.address), home };
}

const setting = async (key: string) => (await virtual.shell(`settings get ${key}`)).stdout.trim();
const endedPid = () => spawnSync(process.execPath, ['-e', '0']).pid;

/** A data folder with the records of `home`, as if the process that wrote them had been killed. */
function afterKill(home: string, changes = {}) {
  const copy = temporaryFolder();
  const folder = join(copy, 'changed-settings');
  cpSync(join(home, 'changed-settings'), folder, { recursive: true });
  for (const name of readdirSync(folder)) {
    const record = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    writeFileSync(join(folder, name), JSON.stringify({ ...record, pid: endedPid(), ...changes }));
  }
  return copy;
}

describe('settings that we changed', () => {
  test('are listed with their first value, and restored on exit unless they are to be kept', async () => {
    await virtual.shell('settings put system show_touches 0');
    const { host, device, home } = await open();
    await device.changes.put('system', 'show_touches', '1', 'Show taps');
    await device.changes.put('system', 'show_touches', '2', 'Show taps');
    await device.changes.put('system', 'absent_before', '1', 'New');
    await device.changes.put('system', 'kept', '1', 'Kept', { keep: true });
    expect((await host.call(listChanges, {}))[0]).toMatchObject({
      label: 'Show taps',
      before: '0',
      value: '2',
    });
    await host.close();
    const keys = ['system show_touches', 'system absent_before', 'system kept'];
    expect(await Promise.all(keys.map(setting))).toEqual(['0', 'null', '1']);

    const next = await open(home);
    await expect(next.host.call(restoreChanges, { id: 'system/other' })).rejects.toMatchObject({
      code: 'usage',
    });
    expect(await next.host.call(restoreChanges, {})).toMatchObject([{ id: 'system/kept' }]);
    expect([await setting('system kept'), await next.host.call(listChanges, {})]).toEqual(['null', []]);
  });

  test("are restored at the next connection after a kill, but not over the user's own change", async () => {
    const { device, home } = await open();
    await device.changes.put('system', 'ours', '1', 'Ours');
    await device.changes.put('system', 'theirs', '1', 'Theirs');
    await virtual.shell('settings put system theirs 5');
    const { host } = await open(afterKill(home));
    expect(await host.call(listChanges, {})).toEqual([]);
    expect([await setting('system ours'), await setting('system theirs')]).toEqual(['null', '5']);
  });

  test('are left alone while their process lives, and on another phone at the same address', async () => {
    await virtual.shell('settings put secure android_id 0123456789abcdef');
    const { device, home } = await open();
    await device.changes.put('system', 'ours', '1', 'Ours');
    for (const changes of [{ pid: process.ppid }, { androidId: 'fedcba9876543210' }]) {
      await (await open(afterKill(home, changes))).host.close();
      expect(await setting('system ours')).toBe('1');
    }
  });

  test('a refusal is named, and is not listed as a change', async () => {
    const { device } = await open();
    const stderr = 'Exception occurred:\njava.lang.SecurityException: Permission denial: writing to settings';
    await virtual.onShell('settings put', { stderr, exitCode: 255 });
    await expect(device.changes.put('global', 'x', '1', 'X')).rejects.toThrow(/"X".*Permission denial/);
    expect(device.changes.list()).toEqual([]);
  });
});

describe('staying awake', () => {
  const STAY_ON = 'global stay_on_while_plugged_in';

  test('lasts while the phone is on the stage or in a run, unless it is switched off', async () => {
    const { host } = await open();
    const before = await setting(STAY_ON);
    const isAwake = () => expect.poll(() => setting(STAY_ON)).toBe('15');
    const isRestored = () => expect.poll(() => setting(STAY_ON)).toBe(before);
    const serial = virtual.address;
    await host.call(selectDevice, { serial });
    await isAwake();
    await host.call(selectDevice, { serial: null });
    await isRestored();
    const lease = host.control.acquire({ ...host.caller(), serial, title: 'A run', runId: 'run' });
    await isAwake();
    await host.settings.update(deviceSettings, { keepAwake: false });
    await isRestored();
    lease.release();
  });

  test('on its battery a phone gets a longer time-out, which a pulled cable does not make permanent', async () => {
    await virtual.onShell('dumpsys battery', '  AC powered: false\n  USB powered: false\n');
    await virtual.shell('settings put system screen_off_timeout 15000');
    const { host, phone } = await open();
    await host.call(selectDevice, { serial: virtual.address });
    await expect.poll(() => setting('system screen_off_timeout')).toBe('1800000');
    await virtual.unplug();
    await expect.poll(() => phone.adb.connected).toBe(false);
    await host.call(selectDevice, { serial: null });
    await virtual.plug();
    await expect.poll(() => setting('system screen_off_timeout')).toBe('15000');
  });
});

test('the next connection removes the files of a killed process, and no others', async () => {
  const path = (name: string) => `/data/local/tmp/${name}`;
  const left = [
    `tapscope-${endedPid()}-0a1b2c3d.jar`,
    `tapscope-${endedPid()}-0a1b2c3d.apk`,
    'tapscope-5e6f7a8b.jar',
  ];
  const others = [`tapscope-${process.ppid}-0a1b2c3d.jar`, 'tapscope-demo.apk', 'scrcpy-server.jar'];
  for (const name of [...left, ...others]) await virtual.putFile(path(name), 'x');
  await open();
  await expect.poll(async () => (await virtual.resources()).files.sort()).toEqual(others.map(path).sort());
});

test("our own shell lines are known in adbd's log, and a line that quotes the mark is not", () => {
  const logged = (service: string) => isOwnShellLine(`adbd service requested '${service}'`);
  expect(logged('shell,v2,TERM=tapscope,raw:dumpsys display')).toBe(true);
  expect(logged('shell,v2,TERM=xterm,raw:input tap 1 2')).toBe(false);
  expect(logged("shell,v2,raw:echo 'shell,v2,TERM=tapscope,raw:'")).toBe(false);
});

test.each(['secure-folder', 'work-profile'] as const)(
  'with a %s, apps are listed, opened, stopped and cleared for the current user (appium-mcp 166)',
  async (fault) => {
    await virtual.setFault(fault, true);
    const { host, phone } = await open();
    expect((await listApps(phone.adb)).apps.map((app) => app.package)).toContain(SHOP);
    expect(await host.call(launch, { app: SHOP })).toMatchObject({ verified: true });
    expect(await host.call(stopApp, { app: SHOP })).toMatchObject({ status: 'done' });
    await clearApp(phone.adb, SHOP);
    await virtual.onShell('dumpsys netstats', 'Active interfaces:\n');
    await host.call(diagnose, { topic: 'network' });
    expect(await virtual.shellHistory()).toEqual(
      expect.arrayContaining([
        'pm list packages -U --user 0',
        `am force-stop --user 0 ${SHOP}`,
        `pm clear --user 0 ${SHOP}`,
      ]),
    );
  },
);

test('a locked phone is "Locked" in steps and in the doctor, and Wake dismisses what has no PIN', async () => {
  const { host } = await open();
  await host.call(launch, { app: SHOP });
  await virtual.lock('swipe');
  const locked = { status: 'failed', error: { code: 'locked', message: expect.stringContaining('Locked') } };
  expect(await host.call(launch, { app: SHOP })).toMatchObject(locked);
  for (const [name, args] of [
    ['assert', { package: SHOP }],
    ['assert', { textAbsent: 'Error' }],
    ['tap', { target: { text: 'Deals' } }],
  ] as const)
    expect(await host.table.callByName(name, args, host.caller())).toMatchObject(locked);
  const { passed, report } = await host.call(checkDevice, {});
  expect([passed, report]).toEqual([false, expect.stringMatching(/FAIL +Lock screen +Locked/)]);

  expect(await host.call(wakeDevice, {})).toEqual({ lock: null });
  expect(await host.call(launch, { app: SHOP })).toMatchObject({ verified: true });
  await virtual.lock('pin');
  expect(await host.call(wakeDevice, {})).toEqual({ lock: 'locked' });
});

test.each(['dump', 'uiautomator2'] as const)(
  "a rotation made while %s holds UiAutomation stays, and the user's setting is back on exit",
  async (source) => {
    await virtual.setFault('dump-restores-rotation', true);
    await virtual.open('Settings');
    const { host, phone } = await open();
    await host.call(chooseTreeSource, { source });
    await phone.trees.read();
    await virtual.setFault('never-idle', true);
    await virtual.setIdleTimeout(source === 'dump' ? 1000 : 1);
    const reading = phone.trees.read();
    await expect.poll(async () => (await virtual.state()).uiAutomationHeld).toBe(true);
    await phone.input.rotate();
    await reading;
    await virtual.setFault('never-idle', false);
    await phone.trees.read();
    expect((await virtual.state()).rotation).toBe(1);
    await host.close();
    expect([await setting('system accelerometer_rotation'), await setting('system user_rotation')]).toEqual([
      '0',
      '0',
    ]);
    expect((await virtual.state()).rotation).toBe(0);
  },
);

test('a call of the window that comes after Disconnect does not bring the phone back', async () => {
  const { host } = await open();
  await host.call(disconnectDevice, { serial: virtual.address });
  const late = () =>
    host.call(listChanges, {}, { surface: 'window', actor: 'person', device: virtual.address });
  await expect(late()).rejects.toMatchObject({ code: 'disconnected' });
  expect(host.phones.directory.has(virtual.address)).toBe(false);
  await host.call(connectDevice, { address: virtual.address });
  expect(await late()).toEqual([]);
});

describe('where the phone refuses to change settings, a rotation is undone', () => {
  beforeEach(async () => {
    await virtual.open('Settings');
    await virtual.setFault('settings-denied', true);
  });
  const rotation = async () => (await virtual.state()).rotation;

  test('on exit, with auto-rotate on again', async () => {
    await virtual.shell('wm user-rotation free');
    const { host, phone } = await open();
    await phone.input.rotate();
    expect(await rotation()).toBe(1);
    expect(listChanges.cli?.text?.(await host.call(listChanges, {}))).toContain(
      'Rotation: 90°, was automatic',
    );
    await host.close();
    expect([await rotation(), await setting('system accelerometer_rotation')]).toEqual([0, '1']);
  });

  test('at the next connection after a kill', async () => {
    const { phone, home } = await open();
    await phone.input.rotate();
    expect(await rotation()).toBe(1);
    await open(afterKill(home));
    await expect.poll(rotation).toBe(0);
  });

  test('at the next connection after a kill, also when scrcpy made it', async () => {
    await virtual.onShell('wm user-rotation', 'Unknown command: user-rotation\n');
    const { phone, home } = await open();
    await phone.input.rotate();
    await expect.poll(rotation).toBe(1);
    const copy = temporaryFolder();
    const stored = readFileSync(join(home, 'settings.json'), 'utf8');
    writeFileSync(
      join(copy, 'settings.json'),
      stored.replace(`"pid": ${process.pid}`, `"pid": ${endedPid()}`),
    );
    await open(copy);
    await expect.poll(rotation).toBe(0);
  });

  test.each([1, 2, 3])(
    'on exit after %i turns by scrcpy, on an Android with no command for it',
    async (turns) => {
      await virtual.onShell('wm user-rotation', 'Unknown command: user-rotation\n');
      const { host, phone } = await open();
      await phone.warm();
      for (let turn = 1; turn <= turns; turn++) {
        await phone.input.rotate();
        await expect.poll(async () => (await phone.geometry()).rotation).toBe(turn % 2);
      }
      await host.close();
      await expect.poll(rotation).toBe(0);
    },
  );
});

test.each([
  ['global/stay_on_while_plugged_in', '15', '0', 'on, was off'],
  ['global/stay_on_while_plugged_in', '15', '3', 'on, was only on mains or USB'],
  ['system/screen_off_timeout', '1800000', '15000', '30 min, was 15 s'],
  ['system/user_rotation', '3', '0', '270°, was 0°'],
  ['system/accelerometer_rotation', '0', '1', 'off, was on'],
  ['system/show_touches', '1', 'null', 'on, was not set'],
])("%s at %s is listed in a tester's words", (id, value, before, words) => {
  const text = listChanges.cli?.text?.([{ id, label: 'It', before, value, keep: false }]);
  expect(text).toBe(`It: ${words} (${id})`);
});

test('an install and a removal that another user blocks are tried again for the current one', async () => {
  const denied = 'java.lang.SecurityException: Shell does not have permission to access user 150\n';
  await virtual.onShell(/^pm (un)?install/, (words) =>
    words.includes('--user') || /-(write|commit)$/.test(words[1]!)
      ? undefined
      : { stderr: denied, exitCode: 255 },
  );
  const { host, phone } = await open();
  const servers = async () => (await virtual.state()).packages.filter((name) => name.startsWith('io.appium'));
  await host.call(chooseTreeSource, { source: 'uiautomator2' });
  expect(await phone.trees.read()).toMatchObject({ status: 'ok', source: 'uiautomator2' });
  expect(await servers()).toHaveLength(2);
  await host.call(removeUiAutomator2, {});
  expect(await servers()).toEqual([]);
  const tries = (await virtual.shellHistory()).flatMap(
    (line) => /^pm uninstall( --user \d+)?/.exec(line)?.[0] ?? [],
  );
  expect(tries.slice(-2)).toEqual(['pm uninstall', 'pm uninstall --user 0']);
});

describe('UiAutomation', () => {
  const { signal } = new AbortController();
  const dumps = async () =>
    (await virtual.shellHistory()).filter((line) => line.startsWith('uiautomator')).length;

  test.each([
    ['live', 0],
    ['dump', 1],
  ] as const)('a holder is named, and %s is not thrown at it again', async (source, refusedDumps) => {
    await virtual.setFault('mobile-mcp', true);
    const { phone, device } = await open();
    device.sources.chooseForNow(source);
    for (let reading = 0; reading < 3; reading++)
      expect((await phone.trees.read()).reason).toContain('held by mobile-mcp');
    expect([await dumps(), await device.sources.isFree(signal)]).toEqual([refusedDumps, false]);
    await virtual.setFault('mobile-mcp', false);
    expect([(await phone.trees.read()).status, await device.sources.isFree(signal)]).toEqual(['ok', true]);
  });

  test("another tool's taps keep the Inspector away, and our own do not", async () => {
    await virtual.setFault('adbd-logs', true);
    const { phone, device } = await open();
    await phone.adb.run(['input', 'keyevent', '0']);
    expect(await device.sources.isFree(signal)).toBe(true);
    await virtual.log([
      { tag: 'adbd', message: "adbd service requested 'shell,v2,TERM=xterm,raw:input tap 5 5'" },
    ]);
    expect(await device.sources.isFree(signal)).toBe(false);
    expect(device.sources.access.avoided).toBe('Another tool is driving this phone.');
  });

  test('the choice of UiAutomator2 is per device, the switch releases it, and it can be removed', async () => {
    const { host, phone } = await open();
    await host.call(chooseTreeSource, { source: 'uiautomator2' });
    expect(await phone.trees.read()).toMatchObject({ status: 'ok', source: 'uiautomator2' });
    expect(host.phones.device('another').sources.access).toMatchObject({
      source: 'live',
      allowsServer: false,
    });

    await host.call(releaseUiAutomation, { released: true });
    expect((await phone.trees.read()).reason).toContain('left to other tools');
    expect((await virtual.state()).uiAutomationHeld).toBe(false);
    await host.call(releaseUiAutomation, { released: false });
    expect((await phone.trees.read()).status).toBe('ok');

    expect((await host.call(removeUiAutomator2, {})).removed).toHaveLength(2);
    expect((await virtual.state()).packages.join()).not.toContain('appium');
    expect(await phone.trees.read()).toMatchObject({ status: 'ok', source: 'live' });
  });

  test("a caller's variable chooses the source without saving it, and a wrong one is refused", async () => {
    const { host } = await open();
    const read = (TAPSCOPE_TREE_SOURCE: string) => host.call(readTree, {}, { env: { TAPSCOPE_TREE_SOURCE } });
    await expect(read('appium')).rejects.toMatchObject({ code: 'usage' });
    expect(await read('uiautomator2')).toMatchObject({ status: 'ok', source: 'uiautomator2' });
    expect(host.settings.get(deviceSettings).known).toEqual([]);
  });

  test("a server that outlived a killed process is ended, and somebody else's is not", async () => {
    const stops = async () => (await virtual.shellHistory()).filter((line) => line.includes('force-stop'));
    await virtual.onShell('pidof', '4321\n');
    for (const [pid, ended] of [
      [1234, 0],
      [4321, 1],
    ]) {
      await virtual.putFile(`/data/local/tmp/tapscope-${endedPid()}-0a1b2c3d.server${pid}`, '');
      await (await open()).host.close();
      await expect.poll(stops).toHaveLength(ended);
    }
  });
});
