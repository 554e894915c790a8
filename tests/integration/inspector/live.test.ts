import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import * as act from '@shared/commands/actions';
import { chooseTreeSource } from '@shared/commands/devices';
import { run } from '@shared/commands/flows';
import { readTree } from '@shared/commands/inspector';
import { runEvents } from '@shared/events';
import { inspectorSettings } from '@shared/settings/inspector';
import { formatTree } from '@shared/tree/format';
import { windowsOf } from '@shared/tree/windows';
import { temporaryFolder } from '../../support/environment';
import { startHost } from '../../support/host';
import {
  type Fault,
  type StagedScreen,
  startVirtualPhone,
  type VirtualPhone,
} from '../../support/virtual-phone';
import { hasText } from '../../support/has-text';

let virtual: VirtualPhone;

beforeAll(async () => void (virtual = await startVirtualPhone({ profile: 'dual' })));
afterAll(() => virtual.stop());
beforeEach(() => virtual.reset());

function open(options: { home?: string; firstUse?: boolean } = {}) {
  const host = startHost({ device: virtual.address, ...options });
  onTestFinished(() => host.close());
  return host;
}
const sourcesRead = async () => (await virtual.treeReads()).map(({ source }) => source);
const starts = async () =>
  (await virtual.shellHistory()).filter((line) => line.includes('TreeReader')).length;
const isHeld = async () => (await virtual.state()).uiAutomationHeld;

describe('on first use with a build of Android', () => {
  /** One command of the command line. */
  async function readOnce(home: string) {
    const host = open({ home, firstUse: true });
    return host.call(readTree, {}).finally(() => host.close());
  }

  test('the live reader is compared with one dump, once, and leaves nothing behind', async () => {
    const home = temporaryFolder();
    for (const _ of [1, 2]) expect(await readOnce(home)).toMatchObject({ status: 'ok', source: 'live' });
    expect(await sourcesRead()).toEqual(['dump', 'live', 'live']);
    await expect.poll(() => virtual.resources()).toMatchObject({ files: [], processes: [] });
    expect((await virtual.shellHistory()).join()).not.toMatch(/install|instrument/);
  });

  test.each<[Fault, RegExp]>([
    ['reader-crashes', /NoSuchMethodError/],
    ['reader-shifted', /disagreed with the basic reader on \d+ of \d+ nodes/],
    ['common-commands-only', /app_process.*not found/],
  ])(
    'with %s the dump takes over, says why, and the next command does not try again',
    async (fault, reason) => {
      const home = temporaryFolder();
      await virtual.setFault(fault, true);
      for (const _ of [1, 2]) {
        const tree = await readOnce(home);
        expect([tree.source, hasText(tree, 'Sketch')]).toEqual(['dump', true]);
        expect(formatTree(tree)).toMatch(reason);
      }
      expect(await starts()).toBe(1);

      await virtual.setFault(fault, false);
      const host = open({ home });
      await host.call(readTree, {});
      await host.call(chooseTreeSource, { source: 'live' });
      expect(await host.call(readTree, {})).toMatchObject({ source: 'live' });
    },
  );

  test('a screen that changes between the two is no disagreement', async () => {
    await virtual.stage({ elements: [{ text: 'Loaded' }] }, { afterRead: true });
    const home = temporaryFolder();
    expect(hasText(await readOnce(home), 'Loaded')).toBe(true);
    expect(await readOnce(home)).toMatchObject({ source: 'live' });
  });

  test('a screen that never rests is read all the same, and no dump waits for it twice', async () => {
    await virtual.setPace('quick', { spinner: 'corner' });
    await virtual.setIdleTimeout(100);
    const home = temporaryFolder();
    for (const _ of [1, 2]) expect(await readOnce(home)).toMatchObject({ status: 'ok', source: 'live' });
    expect((await virtual.shellHistory()).filter((line) => line.startsWith('uiautomator'))).toHaveLength(1);
  });

  test("another tool's hold on UiAutomation is not held against the reader", async () => {
    const home = temporaryFolder();
    await virtual.setFault('mobile-mcp', true);
    expect((await readOnce(home)).reason).toContain('held by mobile-mcp');
    await virtual.setFault('mobile-mcp', false);
    expect(await readOnce(home)).toMatchObject({ status: 'ok', source: 'live' });
  });
});

describe('the live reader', () => {
  test('gives every window in its order, and each display its own', async () => {
    const host = open();
    await virtual.open('SignInActivity', 2);
    await virtual.stage({ elements: [{ id: 'note', hint: 'Note', editable: true }] });
    await host.call(act.tap, { target: { text: 'Note' } });
    const kinds = windowsOf(await host.call(readTree, {})).map(({ kind }) => kind);
    expect(kinds).toEqual(['app', 'keyboard', 'system-bar', 'system-bar']);
    const second = await host.call(readTree, {}, { display: 2 });
    expect([hasText(second, 'Continue as guest'), hasText(second, 'Note')]).toEqual([true, false]);
  });

  test('never passes the bars off as the screen', async () => {
    await virtual.setFault('null-root', true);
    expect(await open().call(readTree, {})).toMatchObject({ status: 'failed', source: 'live' });
  });

  test('is started again after it was killed or the cable was pulled, and falls back when it keeps failing', async () => {
    const host = open();
    await host.call(readTree, {});
    await virtual.shell('pkill -f TreeReader');
    expect(await host.call(readTree, {})).toMatchObject({ status: 'ok', source: 'live' });
    const { adb } = await host.phones.get(virtual.address);
    await virtual.unplug();
    await expect.poll(() => adb.connected).toBe(false);
    await virtual.plug();
    await adb.whenConnected();
    expect(await host.call(readTree, {})).toMatchObject({ status: 'ok', source: 'live' });
    await virtual.setFault('reader-crashes', true);
    expect(await host.call(readTree, {})).toMatchObject({ status: 'ok', source: 'dump' });
  });

  test("lets go when idle and for another tool, and keeps the jar's lines out of the log", async () => {
    const host = open();
    const { sources } = host.phones.device(virtual.address);
    await virtual.setFault('idle-uiautomator-app', true);
    await host.call(readTree, {});
    const { signal } = new AbortController();
    expect([await sources.isFree(signal), await isHeld()]).toEqual([true, true]);
    await virtual.setFault('mobile-mcp', true);
    expect(await sources.isFree(signal)).toBe(false);
    await virtual.setFault('mobile-mcp', false);
    expect(await isHeld()).toBe(false);

    await host.settings.update(inspectorSettings, { releaseAfterSeconds: 1 });
    expect((await host.call(readTree, {})).source).toBe('live');
    await expect.poll(isHeld).toBe(false);
    expect((await virtual.shell('logcat -d')).stdout).not.toContain('AccessibilityNodeInfoDumper');
    await expect
      .poll(async () => (await virtual.shell('getprop log.tag.AccessibilityNodeInfoDumper')).stdout)
      .toBe('\n');
  });
});

describe('what a dump cannot see (Maestro 230, mobile-mcp 340)', () => {
  const screen: StagedScreen = { elements: [{ text: 'Save', onClick: { toast: 'Draft saved' } }] };

  test("a toast is in its step's result and on the timeline, and can be checked", async () => {
    const host = open();
    await virtual.stage(screen);
    const notes: string[] = [];
    host.bus.subscribe(runEvents, (event) => event.type === 'note' && notes.push(event.text));
    const step = await host.call(act.tap, {
      target: { text: 'Save' },
      check: { textPresent: 'Draft saved' },
    });
    expect(step).toMatchObject({ verified: true, toasts: ['Draft saved'] });
    writeFileSync(join(host.home, 'flow.yaml'), 'steps:\n  - tap: Save\n  - assert: Draft saved');
    expect(await host.call(run, { what: ['flow.yaml'] })).toMatchObject({ outcome: 'passed' });
    expect(notes).toContain('A toast said "Draft saved".');
  });

  test('with the dump, a miss says what could not have been seen, and a toast is not called absent', async () => {
    const host = open();
    await host.call(chooseTreeSource, { source: 'dump' });
    await virtual.stage(screen);
    const { error } = await host.call(act.assert, { textPresent: 'Draft saved' });
    expect(error?.message).toContain("cannot see toasts or a field's hint");
    expect(await host.call(act.assert, { textAbsent: 'Draft saved' })).toMatchObject({ verified: true });

    const step = await host.call(act.tap, { target: { text: 'Save' }, check: { textAbsent: 'Draft saved' } });
    expect(step.checks).toMatchObject([{ passed: null, detail: expect.stringContaining('A toast showed') }]);
  });
});

test('a step that names an emoji tells it from another, though the live reader writes both as dots', async () => {
  const host = open();
  await virtual.stage({ elements: ['Fruit 🍎', 'Fruit 🍋'].map((text) => ({ text, clickable: true })) });
  await host.call(readTree, {});
  expect(
    await host.call(act.tap, { target: { text: 'Fruit 🍋' }, check: { textPresent: 'Fruit 🍎' } }),
  ).toMatchObject({ verified: true });
  expect((await virtual.state()).clicks).toMatchObject([{ label: 'Fruit 🍋' }]);
  expect((await host.call(readTree, {})).source).toBe('live');
});

describe('pop-up windows', () => {
  const screen: StagedScreen = {
    elements: [{ text: 'Continue', clickable: true, bounds: [100, 600, 980, 740] }],
    popUp: {
      bounds: [100, 540, 980, 1100],
      elements: [{ text: 'Norway', clickable: true, bounds: [100, 900, 980, 1040] }],
    },
  };
  const clicks = async () => (await virtual.state()).clicks.map(({ label }) => label);

  test.each(['live', 'dump', 'uiautomator2'] as const)(
    'with %s an item is found and tapped, and a button under it is covered (maestro-runner 93, mobilerun-portal 155)',
    async (source) => {
      const host = open();
      await host.call(chooseTreeSource, { source });
      await virtual.stage(screen);
      expect(await host.call(act.tap, { target: { text: 'Continue' } })).toMatchObject({
        status: 'failed',
        sent: false,
        error: { message: expect.stringMatching(/covered/) },
      });
      expect(await host.call(act.assert, { textAbsent: 'Norway' })).toMatchObject({ status: 'failed' });
      expect(await host.call(act.tap, { target: { text: 'Norway' } })).toMatchObject({ status: 'done' });
      expect(await clicks()).toEqual(['Norway']);
    },
  );

  test('a dump of one window still knows of it, and proves no absence', async () => {
    const host = open();
    await virtual.setFault('dump-one-window', true);
    await host.call(chooseTreeSource, { source: 'dump' });
    await virtual.stage(screen);
    const failure = async (step: Promise<{ error: { message: string } | null }>) =>
      (await step).error?.message;
    expect(await failure(host.call(act.tap, { target: { text: 'Continue' } }))).toMatch(/covered/);
    const item = await host.call(act.tap, { target: { text: 'Norway' } });
    expect(item.error?.cure).toMatch(/cannot see into the pop-up/);
    expect(await host.call(act.assert, { textAbsent: 'Norway' })).toMatchObject({
      error: { code: 'check-unknown' },
    });
    const agent = { surface: 'mcp', actor: 'outside-agent' } as const;
    expect(await host.call(act.tap, { target: { point: [540, 970] } }, agent)).toMatchObject({
      error: { code: 'needs-approval' },
    });
    expect(await clicks()).toEqual([]);
  });
});
