import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { Phone } from '@main/device/phone';
import { UiAutomator2Source } from '@main/device/tree/uiautomator2-source';
import { compareTreeSources, readTree } from '@shared/commands/inspector';
import { point } from '@shared/geometry/spaces';
import { inspectorSettings } from '@shared/settings/inspector';
import { startHost, type TestHost } from '../../support/host';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';
import { requireNode } from '../../support/require-node';
import { hasText } from '../../support/has-text';

let virtual: VirtualPhone;
let host: TestHost;
let phone: Phone;

beforeAll(async () => {
  virtual = await startVirtualPhone({ profile: 'dual' });
  host = startHost({ device: virtual.address });
  phone = await host.phones.get(virtual.address);
});
afterAll(async () => {
  await host.close();
  await virtual.stop();
});
beforeEach(async () => {
  await host.settings.update(inspectorSettings, inspectorSettings.schema.parse({ source: 'dump' }));
  // A dump makes our own server let go, which a reset of the phone would not.
  await virtual.setFault('never-idle', false);
  await phone.trees.read();
  await virtual.reset();
});

const commands = async (pattern: RegExp) =>
  (await virtual.shellHistory()).filter((line) => pattern.test(line));
const leftFiles = async () => (await virtual.resources()).files.filter((path) => /\.(xml|apk)$/.test(path));
const running = async (pattern: RegExp) =>
  (await virtual.resources()).processes.some((line) => pattern.test(line));

describe('uiautomator dump', () => {
  test('reads the screen through noise, and leaves no file', async () => {
    await virtual.setFault('dump-noise', true);
    await virtual.open('SignInActivity');
    const tree = await host.call(readTree, {});
    expect(requireNode(tree, { text: 'Email', kind: 'input' }, null).node.id).toMatch(/email$/);
    expect(await leftFiles()).toEqual([]);
  });

  test.each([
    ['dump-error', /never came to rest.*idle state/],
    ['dump-unwritable', /wrote no file/],
  ] as const)(
    '%s is failed with its reason, never the earlier tree (AndroidViewClient 257)',
    async (fault, reason) => {
      expect((await phone.trees.read()).status).toBe('ok');
      await virtual.shell('uiautomator dump');
      await virtual.setFault(fault, true);
      expect(await phone.trees.read()).toMatchObject({
        status: 'failed',
        nodes: [],
        reason: expect.stringMatching(reason),
      });
      expect((await phone.screen.look()).tree?.status).toBe('failed');
    },
  );

  test("MIUI's dump is read though it exits 1 (agent-device 322)", async () => {
    await virtual.setFault('dump-exits-1', true);
    expect(hasText(await phone.trees.read(), 'Sketch')).toBe(true);
  });

  test('a landscape-only app leaves the rotation lock as it was', async () => {
    await virtual.setFault('dump-restores-rotation', true);
    await virtual.setFault('landscape-app', true);
    expect((await phone.trees.read()).status).toBe('ok');
    await phone.device.sources.release();
    await virtual.setFault('landscape-app', false);
    expect((await virtual.state()).rotation).toBe(0);
  });

  test('a transition is retried, and a lasting one is given up', async () => {
    let failures = 1;
    const stderr = 'ERROR: null root node returned by UiTestAutomationBridge.\n';
    await virtual.onShell('uiautomator', () => (failures-- > 0 ? { stderr } : undefined));
    expect((await phone.trees.read()).status).toBe('ok');
    failures = 1000;
    expect((await phone.trees.read()).reason).toContain('null root');
    expect(1000 - failures).toBeGreaterThan(1);
    expect(1000 - failures).toBeLessThanOrEqual(15);
  });

  test('a screen that never rests is bounded and cancellable, and input goes on (AppAgent 39)', async () => {
    await virtual.setFault('never-idle', true);
    await virtual.setIdleTimeout(600_000);
    const stop = new AbortController();
    const outcome = phone.trees.read({ signal: stop.signal }).catch((error: Error) => error.name);
    await expect.poll(() => running(/uiautomator/)).toBe(true);
    await phone.input.tap(point('input', 5, 1000));
    await expect.poll(() => virtual.taps()).toEqual([{ x: 5, y: 1000 }]);
    stop.abort();
    expect(await outcome).toBe('AbortError');
    await expect.poll(() => running(/uiautomator/)).toBe(false);
    await virtual.setIdleTimeout(100);
    expect((await phone.trees.read()).reason).toContain('never came to rest');
  });

  test('callers share a reading that has not begun, and never one that has', async () => {
    let release = () => {};
    const held = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
    await virtual.onShell('cat', () => held);
    const early = phone.trees.read();
    await expect.poll(() => running(/^cat/)).toBe(true);
    await virtual.open('SignInActivity');
    const stop = new AbortController();
    const leaver = phone.trees.read({ signal: stop.signal }).catch(() => 'left');
    const late = [phone.trees.read(), phone.trees.read()];
    stop.abort();
    release();
    expect(await leaver).toBe('left');
    expect((await Promise.all([early, ...late])).map((tree) => hasText(tree, 'Continue as guest'))).toEqual([
      false,
      true,
      true,
    ]);
    expect(await commands(/^uiautomator/)).toHaveLength(2);
  });

  test('a second display gives its own tree (web-editor 129)', async () => {
    await virtual.open('SignInActivity', 2);
    const trees = await Promise.all([host.call(readTree, {}), host.call(readTree, {}, { display: 2 })]);
    expect(trees.map((tree) => [tree.status, hasText(tree, 'Continue as guest')])).toEqual([
      ['ok', false],
      ['ok', true],
    ]);
  });

  test('a dump that names no displays is never passed off as the second one (web-editor 129)', async () => {
    await virtual.onShell('cat', '<hierarchy rotation="0"><node text="First display"/></hierarchy>');
    expect(await host.call(readTree, {}, { display: 2 })).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('cannot serve display 2'),
    });
  });
});

describe('UiAutomator2', () => {
  const source = 'uiautomator2';
  const allow = (more = {}) => host.settings.update(inspectorSettings, { allowUiAutomator2: true, ...more });

  test('installs nothing until it is allowed, and names a refused install', async () => {
    expect((await phone.trees.read({ source })).reason).toContain('Choose uiautomator2');
    expect(await commands(/install|instrument/)).toEqual([]);
    await allow();
    await virtual.setFault('refuse-installs', true);
    expect((await phone.trees.read({ source })).reason).toContain('INSTALL_FAILED_USER_RESTRICTED');
    expect(await leftFiles()).toEqual([]);
  });

  test('it reads a busy screen and any display, agrees with the dump, and lets go when idle (uiautomator2 329)', async () => {
    await allow();
    await virtual.open('SignInActivity', 2);
    await virtual.setFault('never-idle', true);
    expect(hasText(await phone.trees.read({ source }), 'Sketch')).toBe(true);
    expect(hasText(await host.call(readTree, { source }, { display: 2 }), 'Continue as guest')).toBe(true);
    expect(await commands(/instrument/)).toHaveLength(1);
    await virtual.setFault('never-idle', false);
    const { same, differences } = await host.call(compareTreeSources, { first: source, second: 'dump' });
    expect([same > 5, differences]).toEqual([true, []]);

    await allow({ releaseAfterSeconds: 1 });
    expect((await phone.trees.read({ source })).status).toBe('ok');
    await expect.poll(() => running(/instrument/)).toBe(false);
    expect((await virtual.shell('uiautomator dump')).stdout).toContain('dumped to');
    expect(await commands(/pm install/)).toHaveLength(2);
  });

  test("the user's own Appium server is named and left alone (uiautomator2 329)", async () => {
    await allow();
    await virtual.setFault('uiautomation-held', true);
    for (const each of ['dump', source] as const) {
      expect((await phone.trees.read({ source: each })).reason).toMatch(
        /held by Appium's UiAutomator2 server \(process \d+\)/,
      );
    }
    expect(await commands(/kill|force-stop|install|instrument/)).toEqual([]);
  });

  test('a command that only asks about the server is not taken for the server', async () => {
    const asking = new AbortController();
    const line = 'logcat -s io.appium.uiautomator2.server';
    const asked = phone.adb.runLine(line, { signal: asking.signal }).catch(() => {});
    await expect.poll(async () => (await virtual.shell('ps -A -o PID,ARGS')).stdout).toContain('io.appium');
    await allow();
    expect((await phone.trees.read({ source })).status).toBe('ok');
    asking.abort();
    await asked;
  });

  test("a display that the server does not know is never given another's tree", async () => {
    const server = new UiAutomator2Source(phone.adb, phone.device.sources.toasts);
    const { signal } = new AbortController();
    const [unknown, main] = [await server.read(7, signal), await server.read(0, signal)];
    await server.release();
    expect(unknown).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('cannot serve display 7'),
    });
    expect(main.status).toBe('ok');
  });

  test('comes back after the cable was pulled', async () => {
    await allow();
    expect((await phone.trees.read({ source })).status).toBe('ok');
    await virtual.unplug();
    await expect.poll(() => phone.adb.connected).toBe(false);
    expect((await phone.trees.read({ source })).status).toBe('failed');
    await virtual.plug();
    await phone.adb.whenConnected();
    expect((await phone.trees.read({ source })).reason).toBeNull();
  });
});

test.skipIf(process.platform === 'win32')(
  'android layout is run for this device, and its absence is named',
  async () => {
    const androidCli = join(host.home, 'android');
    await host.settings.update(inspectorSettings, { androidCli });
    expect((await phone.trees.read({ source: 'layout' })).reason).toContain('was not found');
    writeFileSync(androidCli, `#!/bin/sh\necho "[{\\"text\\": \\"$*\\", \\"center\\": \\"[1,2]\\"}]"\n`, {
      mode: 0o755,
    });
    expect((await phone.trees.read({ source: 'layout' })).nodes).toMatchObject([
      { text: `layout --device ${phone.serial} --pretty` },
    ]);
    expect((await host.call(readTree, { source: 'layout' }, { display: 2 })).reason).toContain(
      'cannot serve display 2',
    );
  },
);
