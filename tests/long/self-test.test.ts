import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { checkDevice } from '@shared/commands/devices';
import { FAULTS } from '../../src-main/virtual-phone/faults';
import { startHost } from '../support/host';
import { type Fault, startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let virtual: VirtualPhone;

beforeAll(async () => void (virtual = await startVirtualPhone()));
afterAll(() => virtual.stop());
beforeEach(() => virtual.reset());

async function selfTest(env = {}) {
  const host = startHost({ device: virtual.address });
  onTestFinished(() => host.close());
  const { toggles } = await virtual.state();
  const result = await host.call(checkDevice, { selfTest: true }, { env });
  expect(await virtual.state()).toMatchObject({ toggles, rotation: 0, factoryResets: 0 });
  return result;
}

test.each(['live', 'dump', 'uiautomator2'])(
  'it passes at the real pace with %s',
  async (TAPSCOPE_TREE_SOURCE) => {
    await virtual.setPace('real');
    const { checks, report } = await selfTest({ TAPSCOPE_TREE_SOURCE });
    console.log(report);
    const unchecked = [
      'Frame',
      ...(TAPSCOPE_TREE_SOURCE !== 'uiautomator2' ? ['Tree: uiautomator2'] : []),
      'Tree: layout',
    ];
    expect(checks.filter(({ status }) => status !== 'ok').map(({ name }) => name)).toEqual(unchecked);
  },
);

test('it passes on a retail phone of a maker with habits of its own', async () => {
  const habits = [
    'retail-input-dump',
    'secure-folder',
    'hex-window-flags',
    'adbd-logs',
    'dump-noise',
    'dump-dots',
  ] as const;
  for (const habit of [...habits, 'clipboard-overlay', 'dump-restores-rotation', 'short-root'] as const)
    await virtual.setFault(habit, true);
  const { passed, report } = await selfTest();
  expect([passed, report]).toEqual([true, expect.stringMatching(/ok +Taps [^]*\? +Exact taps/)]);
});

/** Tapscope copes with these: each is named, and the self-test passes. */
const NOTICED = {
  auth: /ok +Connection .*Noticed: it asks for this computer's key/,
  'no-shell-v2': /ok +Android .*no shell_v2/,
  'no-exec': /ok +System .*Noticed: it refuses the exec service/,
  'encoder-fallback': /ok +Encoder .*Noticed: it failed at 1024 pixels and fell back to 800/,
  'sps-reorders': /ok +Encoder .*Noticed: its SPS allows reordering by 1/,
  'sps-unrestricted': /ok +Encoder .*Noticed: its SPS sets no limit/,
  'corrupt-packets': /WARN +Encoder .*frames are damaged/,
  'retail-input-dump': /\? +Exact taps .*does not report where touches arrive/,
  'clipboard-overlay': /ok +Clipboard .*Noticed: an overlay/,
  'dump-noise': /ok +Rotation in a dump .*Noticed: .*prints a stack trace/,
  'dump-dots': /\? +Typing: emoji .*cannot show emoji/,
  'dump-restores-rotation': /ok +Rotation in a dump .*Noticed: a dump undoes a rotation/,
  'secure-folder': /ok +System .*Noticed: it has a Secure Folder/,
  'work-profile': /ok +System .*Noticed: it has a work profile/,
  'hex-window-flags': /ok +System .*Noticed: window flags are bare hexadecimal/,
  'adbd-logs': /ok +Logs .*Noticed: adbd logs every shell line/,
  'on-battery': /ok +System .*Noticed: it is on its battery/,
  'short-root': /ok +Tree .*Noticed: the tree ends 126 px above/,
  'screencap-warning': /ok +Size: screencap .*Noticed: it prints text before the picture/,
  'screencap-panel-size': /WARN +Size: screencap +1080.2400: tools that tap/,
  'screencap-old-header': /ok +Raw screencap .*Noticed: it has the old header/,
  'secure-zero-bytes': /ok +First screen .*Noticed: a secure window .*no picture at all/,
  'logcat-flood': /ok +Logs .*Noticed: the log is flooded/,
};

const NAMED: Partial<Record<Fault, RegExp>> = {
  ...NOTICED,
  unauthorised: /FAIL +Connection .*has not allowed this computer/,
  'never-answers': /FAIL +Connection .*did not answer/,
  'corrupt-adb': /FAIL +Connection .*what it sends is not ADB/,
  'common-commands-only': /WARN +Video .*app_process.*not found[^]*\? +Settings permission .*cannot be read/,
  'refuse-installs': /FAIL +Tree: uiautomator2 .*USER_RESTRICTED/,
  'no-scrcpy': /WARN +Video .*exited/,
  'scrcpy-exits': /WARN +Video .*scrcpy/,
  'encoder-fails': /WARN +Video .*MediaCodec/,
  'stalled-video': /WARN +Video .*(stalled|No keyframe)/,
  'oversized-packet': /WARN +Video /,
  'inject-denied': /FAIL +Input permission .*Security settings[^]*Logs .*no secret was typed/,
  'shifted-touches': /FAIL +Taps .*taps miss/,
  'settings-denied': /WARN +Settings permission .*refuses to change settings/,
  'pinyin-keyboard': /WARN +Typing: ASCII .*composes/,
  'keyboard-rewrites': /(WARN|FAIL) +Typing: ASCII .*(rewrites|O’neil)/,
  'clipboard-unreadable': /WARN +Clipboard .*cannot be read/,
  'clipboard-unwritable': /WARN +Clipboard .*did not take/,
  'clipboard-kills-control': /WARN +Clipboard .*ends scrcpy/,
  'dump-error': /FAIL +Tree: dump .*idle state/,
  'never-idle': /FAIL +Tree: dump .*never came to rest/,
  'dump-unwritable': /FAIL +Tree: dump .*wrote no file/,
  'null-root': /FAIL +Tree .*No window was there/,
  'reader-crashes': /FAIL +Tree: live .*NoSuchMethodError/,
  'reader-hangs': /FAIL +Tree: live .*did not answer/,
  'reader-shifted': /FAIL +Tree: live .*disagreed/,
  'uiautomation-held': /(WARN|FAIL) .*held by Appium/,
  'mobile-mcp': /FAIL +Tree .*held by mobile-mcp/,
  'screen-off': /FAIL +Lock screen .*screen is off/,
  'screencap-empty': /FAIL +Capture /,
  'screencap-file-only': /WARN +Size: screencap /,
  'clock-skew': /WARN +Logs .*clock is off/,
};

/** What a fault needs in order to show at all. */
const SET_UP: Partial<Record<Fault, () => Promise<unknown>>> = {
  'screencap-panel-size': () => virtual.shell('wm size 720x1600'),
  'secure-zero-bytes': () => virtual.open('VaultActivity'),
};

test('it names no fault on a phone that has none', async () => {
  const { report } = await selfTest();
  console.log(report);
  expect(Object.entries(NAMED).filter(([, named]) => named.test(report))).toEqual([]);
  expect(report).not.toContain('Noticed');
});

/** These change nothing that a user would meet. */
const HARMLESS: Fault[] = ['dump-exits-1', 'dump-one-window', 'idle-uiautomator-app'];
/** The self-test stays in Settings. */
const OF_OTHER_APPS: Fault[] = ['landscape-app', 'webview-no-debugging', 'devtools-stalls'];
const faults = (Object.keys(FAULTS) as Fault[]).filter(
  (fault) => !HARMLESS.includes(fault) && !OF_OTHER_APPS.includes(fault),
);

test('it passes with habits that are harmless', async () => {
  for (const fault of HARMLESS) await virtual.setFault(fault, true);
  const { passed, report } = await selfTest();
  expect([passed, report]).toEqual([
    true,
    expect.stringMatching(/ok +Tree: live[^]*ok +Tree: dump[^]*ok +Clean-up/),
  ]);
});

test.each(faults)('it names the fault %s', async (fault) => {
  const named = NAMED[fault];
  if (!named) throw new Error('Make the self-test name this fault, and add its words to NAMED.');
  await virtual.setClipboard('before');
  await virtual.setIdleTimeout(500);
  await SET_UP[fault]?.();
  await virtual.setFault(fault, true);
  const TAPSCOPE_TREE_SOURCE =
    { 'refuse-installs': 'uiautomator2', 'short-root': 'dump' }[fault as string] ?? 'live';
  const { report, passed } = await selfTest({ TAPSCOPE_TREE_SOURCE });
  expect(report).toMatch(named);
  if (!/ok +Typing: secret/.test(report)) expect(report).not.toContain('the typed secret is not');
  if (fault in NOTICED) expect(passed, report).toBe(true);
});

test('it names a lock screen', async () => {
  await virtual.lock('pin');
  expect((await selfTest()).report).toMatch(/FAIL +Lock screen +Locked/);
});
