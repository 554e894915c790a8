import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import {
  readAppSettings,
  readControls,
  setAppLanguage,
  setAppPermissions,
  setControl,
} from '@shared/commands/controls';
import { listChanges, restoreChanges } from '@shared/commands/devices';
import { cli } from '../../support/cli';
import { temporaryFolder } from '../../support/environment';
import { startHost, type TestHost } from '../../support/host';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';

const shop = 'com.example.shop';
let phone: VirtualPhone;
let host: TestHost;
const output = async (line: string) => (await phone.shell(line)).stdout.trim();
const values = async () =>
  Object.fromEntries((await host.call(readControls, {})).map((it) => [it.control, it.value]));

beforeAll(async () => {
  phone = await startVirtualPhone();
  host = startHost({ device: phone.address });
});
beforeEach(async () => {
  await phone.reset();
  await host.call(restoreChanges, {});
});
afterAll(async () => {
  await host.close();
  await phone.stop();
});

describe('device controls', () => {
  test('each changes the phone, is listed, and is put back exactly', async () => {
    const settings = () => output('settings list system; settings list global; wm size; wm density');
    const [before, settingsBefore] = [await values(), await settings()];
    const wanted = {
      'dark-mode': 'on',
      'font-scale': '1.3',
      size: '720x1600',
      density: '320',
      animations: 'off',
      wifi: 'off',
      'airplane-mode': 'on',
      shade: 'on',
      location: '-33.8568,151.2153',
      battery: '15',
    };
    for (const [control, value] of Object.entries(wanted))
      await host.call(setControl, { control: control as 'wifi', value, force: true });
    expect(await values()).toEqual(wanted);
    expect(await phone.state()).toMatchObject({
      width: 720,
      density: 320,
      shadeOpen: true,
      location: { latitude: -33.8568, longitude: 151.2153 },
      toggles: { dark_theme: true, wifi: false, airplane_mode: true },
    });
    expect(await output('dumpsys battery')).toMatch(/USB powered: false[^]*status: 3[^]*level: 15/);
    expect(await host.call(listChanges, {})).toHaveLength(9);

    await host.call(setControl, { control: 'shade', value: false });
    await host.call(setControl, { control: 'size', value: 'default' });
    expect(await host.call(listChanges, {})).toHaveLength(8);
    await host.call(restoreChanges, {});
    expect(await values()).toEqual(before);
    expect(await settings()).toBe(settingsBefore);
  });

  test('before Android 12 a location is refused before anything is changed', async () => {
    await phone.onShell('getprop ro.build.version.sdk', '30\n');
    await expect(host.call(setControl, { control: 'location', value: '1,2' })).rejects.toThrow(/Android 12/);
    expect(await host.call(listChanges, {})).toEqual([]);
  });

  test.each([
    ['location', '91,0'],
    ['location', '48,85 2,29'],
    ['location', 'Paris'],
    ['battery', '0'],
    ['battery', '101'],
  ] as const)('%s %s is refused, and nothing is sent', async (control, value) => {
    await expect(host.call(setControl, { control, value })).rejects.toMatchObject({ code: 'usage' });
    expect(await host.call(listChanges, {})).toEqual([]);
  });

  test.each([
    ['wifi', 'off'],
    ['airplane-mode', 'on'],
  ] as const)('%s %s is refused over a network link', async (control, value) => {
    await expect(host.call(setControl, { control, value })).rejects.toThrow(/may cut that connection/);
    expect((await phone.state()).toggles).toMatchObject({ wifi: true, airplane_mode: false });
  });

  test.each([
    ['font-scale', '1,5'],
    ['font-scale', ''],
    ['size', '720x1600; reboot'],
    ['density', '7'],
    ['wifi', 'maybe'],
  ] as const)('%s refuses "%s"', async (control, value) => {
    await expect(host.call(setControl, { control, value })).rejects.toMatchObject({ code: 'usage' });
  });

  test('a refusal is named and leaves nothing listed, and a missing service is unknown', async () => {
    await phone.setFault('settings-denied', true);
    await expect(host.call(setControl, { control: 'font-scale', value: 2 })).rejects.toThrow(
      /SecurityException/,
    );
    expect(await host.call(listChanges, {})).toEqual([]);
    await phone.setFault('common-commands-only', true);
    expect(await values()).toMatchObject({
      'dark-mode': null,
      animations: null,
      size: '1080x2400 (default)',
    });
  });

  test('a change from the command line outlasts its process, until it is restored', async () => {
    const options = { home: temporaryFolder() };
    const run = (...args: string[]) => cli(['--device', phone.address, ...args], options);
    expect((await run('controls', 'set', 'font-scale', '1.5')).stdout).toContain('1.5');
    await run('apps', 'permissions', shop, '{"CAMERA":"allow"}');
    expect(await output('settings get system font_scale')).toBe('1.5');
    expect((await run('restore')).stdout).toMatch(/Font scale[^]*CAMERA/);
    expect(await output('settings get system font_scale')).toBe('1.0');
  });
});

test.each([false, true])(
  'the virtual phone outlives a command that stops reading early (old shell: %s)',
  async (old) => {
    await phone.setFault('no-shell-v2', old);
    const other = startHost({ device: phone.address });
    const { adb } = await other.phones.get(phone.address);
    expect((await adb.runLine('echo "$(head -n 1)"', { stdin: Buffer.from('abc\nd') })).stdout).toBe('abc\n');
    await other.close();
    expect(await output('echo alive')).toBe('alive');
  },
);

describe("an app's settings", () => {
  test('its language and permissions change and come back', async () => {
    const before = await host.call(readAppSettings, { package: shop });
    await host.call(setAppLanguage, { package: shop, language: 'pt_br' });
    await host.call(setAppPermissions, { package: shop, permissions: { camera: 'allow', all: 'deny' } });
    expect(await output(`cmd locale get-app-locales ${shop}`)).toContain('[pt-BR]');
    expect(await output(`dumpsys package ${shop}`)).toMatch(
      /CAMERA: granted=true[^]*NOTIFICATIONS: granted=false/,
    );
    await host.call(restoreChanges, {});
    expect(await host.call(readAppSettings, { package: shop })).toEqual(before);
  });

  test('one wrong name changes nothing, and an uninstalled app leaves nothing to put back', async () => {
    const set = (permissions: Record<string, 'allow'>) =>
      host.call(setAppPermissions, { package: shop, permissions });
    await expect(set({ CAMERA: 'allow', CAMRA: 'allow' })).rejects.toThrow(
      /no runtime permission named CAMRA/,
    );
    await expect(host.call(setAppLanguage, { package: shop, language: 'French' })).rejects.toThrow(
      /not a language tag/,
    );
    expect(await host.call(listChanges, {})).toEqual([]);
    await set({ CAMERA: 'allow' });
    await phone.shell(`pm uninstall ${shop}`);
    await host.call(restoreChanges, {});
    expect(await host.call(listChanges, {})).toEqual([]);
  });
});

test('a flow sets controls, a language and permissions, and its process puts them back', async () => {
  const home = temporaryFolder();
  const steps = [
    { 'controls.set': { control: 'font-scale', value: 1.3 } },
    { 'apps.language': { package: shop, language: 'fr' } },
    { 'apps.permissions': { package: shop, permissions: { CAMERA: 'allow' } } },
  ];
  writeFileSync(join(home, 'flow.yaml'), JSON.stringify({ version: 2, name: 'Controls', steps }));
  const { code, stdout, stderr } = await cli(['--device', phone.address, 'run', 'flow.yaml'], { home });
  expect(code, stdout + stderr).toBe(0);
  expect((await phone.shellHistory()).join('\n')).toMatch(/font_scale 1\.3[^]*--locales fr[^]*pm grant/);
  expect(await output(`settings get system font_scale; cmd locale get-app-locales ${shop}`)).toMatch(
    /^1\.0\n.*\[\]$/,
  );
});
