import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';
import { inPage } from '../../support/web-pages';
import { dump, tap } from './screen';

let phone: VirtualPhone;
const output = async (line: string) => (await phone.shell(line)).stdout;
const fields = async () => (await phone.state()).fields;

beforeAll(async () => {
  phone = await startVirtualPhone({ profile: 'tablet' });
});
beforeEach(() => phone.reset());
afterAll(() => phone.stop());

describe('sleep and lock', () => {
  test('the lock screen has the focus and the tree, while the app stays the focused one', async () => {
    await phone.lock('pin');
    await phone.shell('am start -n com.example.notes/.NoteActivity; input tap 500 300; wm dismiss-keyguard');
    expect(await output('dumpsys window displays')).toMatch(
      /mCurrentFocus=.*NotificationShade[^]*mFocusedApp=.*NoteActivity[^]*isKeyguardShowing=true/,
    );
    expect(await dump(phone)).not.toContain('com.example.notes');
    expect(await phone.state()).toMatchObject({ locked: true, clicks: [] });
    await phone.lock('swipe');
    await phone.shell('input swipe 500 900 500 300 20');
    expect(await phone.state()).toMatchObject({ locked: false, clicks: [] });
  });

  test('the screen times out, and staying awake helps only while plugged in', async () => {
    await phone.shell(
      'settings put global stay_on_while_plugged_in 7; settings put system screen_off_timeout 1; sleep 0.05',
    );
    expect((await phone.state()).screenOn).toBe(true);
    await phone.setFault('on-battery', true);
    await expect.poll(async () => (await phone.state()).screenOn).toBe(false);
  });
});

describe('a dump', () => {
  test('undoes a rotation that was made while it ran', async () => {
    await phone.setFault('dump-restores-rotation', true);
    await phone.setFault('never-idle', true);
    const dumping = dump(phone);
    await expect.poll(async () => (await phone.state()).uiAutomationHeld).toBe(true);
    await phone.shell('wm user-rotation lock 1');
    await phone.setFault('never-idle', false);
    expect(await dumping).toContain('rotation="1"');
    expect((await phone.state()).rotation).toBe(0);
  });

  test("crashes in the log when mobile-mcp's server holds UiAutomation", async () => {
    await phone.setFault('mobile-mcp', true);
    expect((await phone.shell('uiautomator dump')).exitCode).toBe(137);
    expect(await output('logcat -d -b crash')).toMatch(
      /FATAL EXCEPTION[^]*already registered[^]*com.android.commands.uiautomator/,
    );
    expect(await output('ps -A -o ARGS')).toContain('mobilecli.DeviceServer');
  });
});

test('with a Secure Folder, packages are listed only for a named user', async () => {
  await phone.setFault('secure-folder', true);
  expect((await phone.shell('pm list packages')).stderr).toContain('permission to access user 150');
  expect(await output('pm list packages --user $(am get-current-user)')).toContain('com.example.shop');
});

describe('typing', () => {
  test('a field formats its digits, and code boxes pass the focus on', async () => {
    const boxes = ['a', 'b', 'c'].map((id) => ({ id, hint: id, maxLength: 1 }));
    await phone.stage({
      elements: [
        { id: 'expiry', hint: 'Expiry', format: '##/##' },
        { row: true, children: boxes },
      ],
    });
    await tap(phone, 'Expiry');
    await phone.shell('input text 0121');
    await tap(phone, 'a');
    await phone.shell('input text 4829');
    expect(await fields()).toEqual({ expiry: '01/21', a: '4', b: '8', c: '2' });
  });

  test('a Pinyin keyboard composes keys, and leaves a paste alone', async () => {
    await phone.setFault('pinyin-keyboard', true);
    await phone.open('Settings');
    await tap(phone, 'Search');
    await phone.shell('input text nihao%sma');
    expect((await fields()).search_src_text).toBe('你好');
    await phone.setClipboard('nihao');
    await phone.shell('input keyevent PASTE');
    expect((await fields()).search_src_text).toBe('你好nihao');
  });

  test('the clipboard overlay shows the text until system dialogs are closed', async () => {
    await phone.setFault('clipboard-overlay', true);
    await phone.setClipboard('hunter2');
    const windows = () => output('uiautomator dump --windows; cat /sdcard/window_dump.xml');
    expect(await windows()).toContain('text="hunter2"');
    await phone.shell('am broadcast -a android.intent.action.CLOSE_SYSTEM_DIALOGS');
    expect(await windows()).not.toContain('hunter2');
  });
});

test("getevent shows a real finger in the panel's units, and no injected tap", async () => {
  await phone.rotate(1);
  const events = output('getevent -lt | grep -m 2 POSITION');
  await expect.poll(async () => (await phone.resources()).processes).toContain('getevent -lt');
  await phone.shell('input tap 5 5');
  await phone.finger([{ x: 300, y: 960 }]);
  expect(await events).toMatch(
    /^\[ +\d+\.\d{6}\] \/dev\/input\/event2: EV_ABS +ABS_MT_POSITION_X +00000800 *\n.*POSITION_Y +00000400/,
  );
});

test("somebody else's Appium session finds, clicks and gestures, and logs positions only for gestures", async () => {
  await phone.open('Settings');
  await phone.startAppiumSession();
  const find = async (strategy: string, selector: string) =>
    (await phone.appium('POST', '/element', { strategy, selector })).value as Record<string, string>;
  const row = await find('-android uiautomator', 'new UiSelector().textContains("Blue")');
  await phone.appium('POST', `/element/${row.ELEMENT}/click`);
  expect(await output('logcat -d -s appium')).not.toContain('MotionEvent');
  const move = { type: 'pointerMove', origin: await find('id', 'dark_theme'), x: 10, y: 0 };
  const actions = [{ type: 'pointer', actions: [move, { type: 'pointerDown' }, { type: 'pointerUp' }] }];
  await phone.appium('POST', '/actions', { actions });
  expect((await phone.state()).toggles).toMatchObject({ bluetooth: true, dark_theme: true });
  expect(await output('logcat -d -s appium')).toMatch(
    /Synthesized: MotionEvent \{ action=ACTION_DOWN.* x\[0\]=970\.0,/,
  );
  expect(await find('accessibility id', 'No "such" thing')).toMatchObject({ error: 'no such element' });
  expect((await phone.shell('uiautomator dump')).exitCode).toBe(137);
});

test('an intent is recorded with its extras, and clearing an app takes its permissions', async () => {
  await phone.shell(
    'am start -a android.intent.action.VIEW --es to "a b" --ez new true -d https://shop.example/cart',
  );
  expect(await phone.state()).toMatchObject({
    activity: 'CartActivity',
    intents: [{ extras: { to: 'a b', new: true } }],
  });
  await phone.shell('pm grant com.example.shop android.permission.CAMERA');
  expect(await output('dumpsys package com.example.shop')).toContain('CAMERA: granted=true');
  await phone.shell('pm clear com.example.shop');
  expect(await output('dumpsys package com.example.shop')).toContain('CAMERA: granted=false');
});

test("in a WebView, a tap is a click after a flick against the page's end", async () => {
  const url = 'https://site.example/';
  await phone.servePages({
    [url]: `<!doctype html><meta name="viewport" content="width=device-width"><script>clicks = 0</script>
      <div style="height: 101vh" onclick="clicks++"></div>`,
  });
  await phone.stage({ elements: [{ url }] });
  await inPage(phone, url, 'new Promise(requestAnimationFrame)');
  await phone.shell('input swipe 900 1000 900 200 60; input tap 900 600');
  await expect.poll(() => inPage(phone, url, 'clicks')).toBe(1);
});
