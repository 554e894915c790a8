import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { implement, type CommandContext } from '@main/commands/command';
import { withRun } from '@main/steps/run-scope';
import { createActionSpace } from '@main/steps/action-space';
import { loadSharp } from '@main/device/images';
import { tapShorthand } from '@shared/commands/action-shorthands';
import { typeText } from '@shared/commands/actions';
import * as act from '@shared/commands/actions';
import { readClipboard, writeClipboard } from '@shared/commands/clipboard';
import {
  answerRequest,
  controlState,
  handBack,
  moveTarget,
  pauseControl,
  stopControl,
  type ControlState,
} from '@shared/commands/control';
import { takeLongshot } from '@shared/commands/longshot';
import { manualText, manualTouch } from '@shared/commands/manual';
import { defineCommand } from '@shared/commands/spec';
import { runEvents, type RunEvent } from '@shared/events';
import { centre } from '@shared/geometry/bounds';
import type { ActionSpace } from '@shared/ports';
import { controlSettings } from '@shared/settings/control';
import { startHost, type TestHost } from '../support/host';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';
import { requireNode } from '../support/require-node';

let phone: VirtualPhone;
let host: TestHost;
let windowOpen = false;
let control: ControlState;
let events: RunEvent[] = [];
const inWindow = { surface: 'window', actor: 'person' } as const;
const byAgent = { surface: 'mcp', actor: 'outside-agent' } as const;

const device = () => host.phones.get(phone.address);
const clicked = async () => (await phone.state()).clicks.map(({ label }) => label);

async function open(activity: string) {
  await phone.open(activity);
  const connected = await device();
  connected.noteInput();
  await connected.settle();
}

async function pointOn(text: string): Promise<[number, number]> {
  const { x, y } = centre(requireNode(await (await device()).trees.read(), { text }, null).node.bounds);
  return [x, y];
}

async function request() {
  await expect.poll(() => control.requests.length).toBe(1);
  return control.requests[0]!;
}

/** Drives the action space as a model inside a real run. */
async function inRun<T>(body: (space: ActionSpace, context: CommandContext) => Promise<T>, changes = {}) {
  const spec = defineCommand<unknown>()(`test.${Math.random()}`, { description: '', risk: 'input' });
  let value!: T;
  host.table.add([
    implement(spec, (_, outer) =>
      withRun(host, outer, { kind: 'agent', title: 'Test run', planner: null }, async (context) => {
        value = await body(createActionSpace(host, { ...context, actor: 'model' }), context);
        return { outcome: 'done', summary: '' };
      }),
    ),
  ]);
  const run = (await host.call(spec, {}, changes)) as { folder: string; error: { message: string } | null };
  if (run.error) throw new Error(run.error.message);
  return { value, folder: run.folder };
}

beforeAll(async () => {
  phone = await startVirtualPhone();
  host = startHost({ device: phone.address, hasWindow: () => windowOpen });
  host.bus.subscribe(controlState, (state) => (control = state));
  host.bus.subscribe(runEvents, (event) => events.push(event));
  await (await device()).warm();
});

beforeEach(async () => {
  windowOpen = false;
  host.control.stop();
  host.control.handBack(phone.address);
  host.control.claim(phone.address, host.caller(), false);
  await host.settings.update(controlSettings, { mode: 'guarded', previewMs: 0 });
  await phone.reset();
  (await device()).noteInput();
  events = [];
});

afterAll(async () => {
  await host?.close();
  await phone?.stop();
});

describe('actions', () => {
  test('a bare tap lands on its pixel and reads neither tree nor picture', async () => {
    const result = await host.call(tapShorthand, { x: 1079, y: 1201 });
    expect(result).toMatchObject({
      status: 'done',
      sent: true,
      verified: null,
      point: [1079, 1201],
      by: 'point',
    });
    await expect.poll(() => phone.taps()).toEqual([{ x: 1079, y: 1201 }]);
    expect((await phone.shellHistory()).join('\n')).not.toMatch(/uiautomator|screencap/);
  });

  test('a point off the screen or a missing label sends nothing, and wrong calls throw', async () => {
    expect(await host.call(tapShorthand, { x: 1080, y: 5 })).toMatchObject({
      status: 'failed',
      sent: false,
      error: { code: 'out-of-range' },
    });
    expect(await host.call(tapShorthand, { text: 'No such thing' })).toMatchObject({
      sent: false,
      point: null,
      error: { code: 'not-found' },
    });
    await expect(host.call(tapShorthand, { x: 5 })).rejects.toMatchObject({ code: 'usage' });
    await expect(host.call(act.tap, { target: {} })).rejects.toMatchObject({ code: 'usage' });
    await expect(host.call(act.key, { key: 'no-such-key' })).rejects.toMatchObject({ code: 'usage' });
    expect(await phone.inputs()).toEqual([]);
  });

  test('checks keep "sent" apart from "verified", and a failed one replays nothing', async () => {
    const check = {
      package: 'com.android.settings',
      textPresent: 'Bluetooth',
      textAbsent: 'Sketch',
      screenChanged: true,
    };
    const opened = await host.call(act.tap, { target: { text: 'Settings' }, check });
    expect(opened).toMatchObject({ status: 'done', sent: true, verified: true, targets: [{ by: 'tree' }] });
    expect(opened.checks).toHaveLength(4);

    const toggled = await host.call(act.tap, {
      target: { text: 'Airplane mode' },
      check: { textPresent: 'Nowhere', timeoutMs: 300 },
    });
    expect(toggled).toMatchObject({
      status: 'failed',
      sent: true,
      verified: false,
      error: { code: 'check-failed' },
    });
    expect(await phone.taps()).toHaveLength(2);
    expect(
      await host.call(act.assert, { element: { text: 'Airplane mode' }, state: { checked: true } }),
    ).toMatchObject({ verified: true, sent: false });
  });

  test('what the tree cannot tell is null, and such an assertion does not pass', async () => {
    await open('CanvasActivity');
    const tapped = await host.call(act.tap, {
      target: { unit: [0.5, 0.2] },
      check: { textAbsent: 'Green', timeoutMs: 0 },
    });
    expect(tapped).toMatchObject({ status: 'done', sent: true, verified: null });
    expect(await host.call(act.waitFor, { textAbsent: 'Green', timeoutMs: 0 })).toMatchObject({
      status: 'failed',
      verified: null,
      error: { code: 'check-unknown' },
    });
    await host.call(act.pinch, { scale: 2, ms: 100 });
    await expect.poll(async () => (await phone.state()).canvas.zoom).toBeCloseTo(2, 1);
    expect((await phone.state()).canvas.hits[0]).toMatch(/green/i);
  });

  test('gestures arrive as the touches that they name', async () => {
    await open('CanvasActivity');
    const touches = async (action: string) =>
      (await phone.inputs()).flatMap((input) =>
        input.kind === 'touch' && input.action === action ? [[input.x, input.y]] : [],
      );
    await host.call(act.doubleTap, { target: { point: [300, 900] } });
    await host.call(act.drag, { from: { point: [200, 1000] }, to: { point: [800, 1500] }, ms: 100 });
    await host.call(act.swipe, { direction: 'left', distance: 0.5, ms: 50 });
    await expect
      .poll(() => touches('up'))
      .toEqual([
        [300, 900],
        [300, 900],
        [800, 1500],
        [270, 1200],
      ]);
    expect(await touches('down')).toEqual([
      [300, 900],
      [300, 900],
      [200, 1000],
      [810, 1200],
    ]);
  });

  test('launch, scroll until, wheel, scroll and stop app work a real list', async () => {
    expect(await host.call(act.launch, { app: 'settings' })).toMatchObject({
      verified: true,
      value: 'com.android.settings',
    });
    expect(await host.call(act.scrollUntil, { text: 'About phone' })).toMatchObject({
      status: 'done',
      sent: true,
      verified: true,
    });
    expect(await host.call(act.scrollUntil, { text: 'Nowhere' })).toMatchObject({
      status: 'failed',
      checks: [{ detail: expect.stringContaining('does not scroll further') }],
    });
    const scrolled = async () => Math.max(...Object.values((await phone.state()).scroll));
    const bottom = await scrolled();
    await host.call(act.wheel, { notches: -1 });
    await expect.poll(scrolled).toBeLessThan(bottom);
    await host.call(act.scroll, { direction: 'up', pages: 1.4 });
    await expect.poll(scrolled).toBe(0);
    await host.call(act.stopApp, { app: 'com.android.settings' });
    expect((await phone.state()).package).not.toBe('com.android.settings');
  });

  test('replace, append and type give the exact text, and read it back (Maestro 146)', async () => {
    await open('NoteActivity');
    const text = `O'Neil "x" #1 $a ~ 100%s é 你好`;
    const title = async () => (await phone.state()).fields.title;
    expect(
      await host.call(act.input, { target: { text: 'Title' }, text: 'old', mode: 'replace' }),
    ).toMatchObject({ verified: true });
    expect(await host.call(act.input, { text, mode: 'replace' })).toMatchObject({ verified: true });
    expect(await host.call(act.input, { text: ' more', mode: 'append' })).toMatchObject({ verified: true });
    expect(await host.call(typeText, { text: '😀' })).toMatchObject({ status: 'done' });
    expect(await title()).toBe(`${text} more😀`);
    expect(await host.call(act.input, { text: '', mode: 'replace' })).toMatchObject({ status: 'done' });
    expect(await title()).toBe('');
  });

  test('text that the keyboard rewrote is shown beside what was meant (midscene 2056)', async () => {
    await open('NoteActivity');
    await phone.setFault('keyboard-rewrites', true);
    const result = await host.call(act.input, {
      target: { text: 'Title' },
      text: "it's",
      mode: 'replace',
      submit: true,
    });
    expect(result).toMatchObject({ status: 'failed', sent: true, verified: false });
    expect(result.error?.message).toMatch(/Intended: "it's"\nActual: +"It’s"/);
    expect((await phone.inputs()).filter((input) => input.kind === 'key' && input.keycode === 66)).toEqual(
      [],
    );
  });

  test('a password is in no event, no file and not on the clipboard', async () => {
    await open('SignInActivity');
    const password = 'hunter2-密码';
    const at = await pointOn('Password');
    const { value, folder } = await inRun((space) =>
      space.perform(
        'input',
        { target: { point: at }, text: password, mode: 'replace' },
        { caption: `Type ${password}` },
      ),
    );
    expect(value).toMatchObject({ status: 'done', verified: null });
    const state = await phone.state();
    expect(state.fields.password).toBe(password);
    expect(state.clipboard).not.toContain('hunter2');
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const stored = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
    expect(stored.join() + JSON.stringify(events)).not.toContain('hunter2');
    expect(events.find((event) => event.type === 'step-end')).toMatchObject({
      before: expect.any(String),
      after: expect.any(String),
    });
  });

  test('a visual target is held against the tree, and a stale one is refused', async () => {
    await open('Settings');
    const point = await pointOn('Bluetooth');
    const vision = [{ input: { space: 'input', x: point[0], y: point[1] } as const, stages: [] }];
    const { value } = await inRun(async (space) => {
      const observation = await (await device()).screen.look({ picture: true });
      const first = await space.perform(
        'tap',
        { target: { point, text: 'Airplane mode' } },
        { observation, vision },
      );
      await open('SignInActivity');
      return [first, await space.perform('tap', { target: { point } }, { observation, vision })];
    });
    expect(value[0]).toMatchObject({
      status: 'done',
      targets: [{ by: 'vision' }],
      warnings: [expect.stringContaining('disagree')],
    });
    expect(value[1]).toMatchObject({ sent: false, error: { code: 'target-changed' } });
    expect(await phone.taps()).toHaveLength(1);
  });

  test('the clipboard is written and read on the phone', async () => {
    expect(await host.call(writeClipboard, { text: 'copied 你好' })).toEqual({ sent: true, verified: true });
    expect((await phone.state()).clipboard).toBe('copied 你好');
    await phone.setClipboard('from the phone');
    expect(await host.call(readClipboard, {})).toEqual({ text: 'from the phone' });
  });

  test('a long screenshot is as tall as the screen plus what the phone scrolled', async () => {
    await open('Settings');
    const shot = await host.call(takeLongshot, { tileHeight: 2000 });
    const scrolled = Math.max(...Object.values((await phone.state()).scroll));
    expect(scrolled).toBeGreaterThan(0);
    expect(shot.ended).toBe('end');
    expect(Math.abs(shot.height - 2400 - scrolled)).toBeLessThanOrEqual(1);
    const sharp = await loadSharp();
    const heights = await Promise.all(
      shot.tiles.map(async ({ bytes }) => (await sharp(bytes).metadata()).height),
    );
    expect(heights).toEqual([2000, shot.height - 2000]);
  });
});

describe('control', () => {
  test('headless, Pay is refused by label and by point until --yes', async () => {
    await open('CheckoutActivity');
    const point = await pointOn('Pay');
    const refused = { sent: false, error: { code: 'needs-approval' } };
    expect(await host.call(act.tap, { target: { text: 'Pay' } })).toMatchObject(refused);
    expect(await host.call(act.tap, { target: { point } }, byAgent)).toMatchObject(refused);
    expect(await host.call(act.tap, { target: { point } }, { ...byAgent, surface: 'http' })).toMatchObject(
      refused,
    );
    expect(await host.call(act.drag, { from: { point }, to: { point } }, byAgent)).toMatchObject(refused);
    expect((await inRun((space) => space.perform('tap', { target: { point } }))).value).toMatchObject(
      refused,
    );
    expect(await phone.inputs()).toEqual([]);
    await host.call(act.tap, { target: { point } }, { ...byAgent, yes: true });
    await expect.poll(clicked).toEqual([expect.stringContaining('Pay')]);
  });

  test('--yes covers written shell, and never shell from a model or an outside agent', async () => {
    const args = { line: 'echo marker' };
    const refused = { sent: false, error: { code: 'needs-approval' } };
    await host.settings.update(controlSettings, { mode: 'automatic' });
    expect(await host.call(act.shell, args)).toMatchObject(refused);
    expect(await host.call(act.shell, args, { ...byAgent, yes: true })).toMatchObject(refused);
    expect((await inRun((space) => space.perform('shell', args), { yes: true })).value).toMatchObject(
      refused,
    );
    expect((await phone.shellHistory()).join()).not.toContain('marker');
    expect(await host.call(act.shell, args, { actor: 'flow', yes: true })).toMatchObject({
      status: 'done',
      value: 'marker\n',
    });
  });

  test("a user's destructive action passes the same gate, once", async () => {
    let calls = 0;
    const spec = defineCommand<number>()('purge', {
      description: 'Purge',
      risk: 'destructive',
      offeredTo: ['planner'],
    });
    host.table.add([implement(spec, () => ++calls)]);
    expect((await inRun((space) => space.perform('purge', {}))).value).toMatchObject({
      error: { code: 'needs-approval' },
    });
    windowOpen = true;
    const running = inRun((space) => space.perform('purge', {}));
    await host.call(answerRequest, { id: (await request()).id, decision: 'approve' }, inWindow);
    expect((await running).value).toMatchObject({ status: 'done', value: 1 });
  });

  test('the operator skips, moves and approves; after an approval the target is confirmed', async () => {
    await open('Settings');
    windowOpen = true;
    await host.settings.update(controlSettings, { mode: 'approve' });
    const elsewhere = await pointOn('Airplane mode');
    const tapBluetooth = () => host.call(act.tap, { target: { text: 'Bluetooth' } }, byAgent);

    let step = tapBluetooth();
    await host.call(answerRequest, { id: (await request()).id, decision: 'skip' }, inWindow);
    expect(await step).toMatchObject({ status: 'skipped', sent: false });

    step = tapBluetooth();
    const { id, stepId } = await request();
    await host.call(moveTarget, { stepId: stepId!, index: 0, point: elsewhere }, inWindow);
    await host.call(answerRequest, { id, decision: 'approve' }, inWindow);
    expect(await step).toMatchObject({ status: 'done', targets: [{ by: 'operator' }] });

    step = tapBluetooth();
    const waiting = await request();
    await phone.open('SignInActivity');
    await host.call(answerRequest, { id: waiting.id, decision: 'approve' }, inWindow);
    expect(await step).toMatchObject({ sent: false, error: { code: 'target-changed' } });
    expect(await phone.taps()).toEqual([{ x: elsewhere[0], y: elsewhere[1] }]);
  });

  test('a run in which the operator skips Pay has not passed on another check', async () => {
    await open('CheckoutActivity');
    windowOpen = true;
    const running = inRun(async (space) => {
      await space.perform('tap', { target: { text: 'Pay' } });
      return space.perform('assert', { textPresent: 'Pay' });
    });
    await host.call(answerRequest, { id: (await request()).id, decision: 'skip' }, inWindow);
    expect((await running).value.verified).toBe(true);
    expect(events.findLast(({ type }) => type === 'run-end')).toMatchObject({
      outcome: 'unverified',
      summary: 'The operator skipped: Tap "Pay".',
    });
    expect(await clicked()).toEqual([]);
  });

  test('Stop ends a gesture, lifts the finger, and keeps an outside agent out (AutoGLM-GUI 172)', async () => {
    windowOpen = true;
    const step = host.call(act.longPress, { target: { point: [500, 1800] }, ms: 60_000 }, byAgent);
    await expect.poll(() => phone.pointersDown()).toHaveLength(1);
    await host.call(stopControl, {}, inWindow);
    expect(await step).toMatchObject({ status: 'stopped', sent: true });
    await expect.poll(() => phone.pointersDown()).toEqual([]);
    await expect(host.call(act.key, { key: 'home' }, byAgent)).rejects.toMatchObject({ code: 'taken-over' });
    expect((await phone.inputs()).filter(({ kind }) => kind === 'key')).toEqual([]);
  });

  test('a run owns the device, waits through a pause and a take-over, and goes on after the hand-back', async () => {
    windowOpen = true;
    const { epoch } = await (await device()).geometry();
    const touch = (phase: 'down' | 'up') =>
      host.call(manualTouch, { phase, finger: 0, point: [500, 1900], epoch }, inWindow);
    const { value } = await inRun(async (space) => {
      await expect(host.call(act.key, { key: 'home' }, byAgent)).rejects.toMatchObject({ code: 'busy' });
      await host.call(pauseControl, { paused: true }, inWindow);
      const step = space.perform('key', { key: 'volume_up' });
      await Promise.all([touch('down'), touch('up'), host.call(manualText, { text: 'private' }, inWindow)]);
      expect(control.devices).toMatchObject([
        { takenOver: true, paused: true, driver: { title: 'Test run' } },
      ]);
      await host.call(handBack, {}, inWindow);
      return step;
    });
    expect(value.status).toBe('done');
    expect((await phone.inputs()).map(({ kind }) => kind)).toEqual(['touch', 'touch', 'text', 'key', 'key']);
    expect(events).toContainEqual(
      expect.objectContaining({ type: 'step-start', actor: 'person', caption: 'Tap at 500,1900' }),
    );
    expect(JSON.stringify(events)).not.toContain('private');
    expect(control.devices).toEqual([]);
  });

  test('a question gets the answer of the operator, and fails with nobody to ask', async () => {
    expect(await host.call(act.ask, { question: 'Which?' }, byAgent)).toMatchObject({
      error: { code: 'no-operator' },
    });
    windowOpen = true;
    const step = host.call(act.ask, { question: 'Which?' }, byAgent);
    await host.call(
      answerRequest,
      { id: (await request()).id, decision: 'approve', text: 'The blue one' },
      inWindow,
    );
    expect(await step).toMatchObject({ status: 'done', value: 'The blue one' });
  });
});
