import { once } from 'node:events';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import sharp from 'sharp';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { spawnVirtualPhone, startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';
import { centreOf, dump, tap } from './screen';

let phone: VirtualPhone;
const output = async (line: string) => (await phone.shell(line)).stdout;
const picture = async (options = '') => {
  await phone.shell(`screencap ${options} /sdcard/s.png`);
  return sharp((await phone.readFile('/sdcard/s.png'))!);
};

beforeAll(async () => {
  phone = await startVirtualPhone({ profile: 'dual' });
});
beforeEach(() => phone.reset());
afterAll(() => phone.stop());

describe('the shell', () => {
  test.each([
    [`echo 'a  b' "c  $HOME" d\\ e`, 'a  b c  / d e\n'],
    [`echo 'O'\\''Neil' $unset #1`, "O'Neil\n"],
    ['echo a b;c 2>/dev/null || echo $?', 'a b\n127\n'],
    ['false && echo no; true && echo yes', 'yes\n'],
    ['echo "$(echo "a)b")" `echo c`', 'a)b c\n'],
    ['getprop | grep -E "sdk|release]" | head -1', '[ro.build.version.release]: [14]\n'],
    [
      'echo 1 >/sdcard/a; echo 2 >>/sdcard/a; cat /sdcard/a; rm /sdcard/a*; ls /sdcard/a 2>&1',
      '1\n2\nls: /sdcard/a: No such file or directory\n',
    ],
    ['for c in wm nope; do if command -v $c >/dev/null; then echo $c; else echo -; fi; done', 'wm\n-\n'],
    [`A=1 sh -c 'echo $A $1' sh two; echo "[$A]"`, '1 two\n[]\n'],
    ['logcat | head -n 1', '--------- beginning of main\n'],
  ])('%s', async (line, expected) => {
    expect(await output(line)).toBe(expected);
  });

  test('runs nothing of a line with an open quote', async () => {
    expect(await phone.shell("input tap 1 1; input text O'Neil")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('no closing quote'),
    });
    expect(await phone.inputs()).toEqual([]);
  });

  test('lets a test script one command of a line', async () => {
    await phone.onShell('perfetto', (argv) => ({ stdout: `${argv[1]}\nrest\n`, exitCode: 2 }));
    expect(await output(`'perfetto' 'a b' | head -1; perfetto >/dev/null; echo $?`)).toBe('a b\n2\n');
  });
});

describe('the apps', () => {
  test('Settings takes a name, scrolls to About and goes back', async () => {
    await tap(phone, 'Settings', 'Wi-Fi', 'Name');
    await phone.shell('input text hello%sx; input keyevent DEL DEL');
    expect(await dump(phone)).not.toContain('"About"');
    await phone.shell('for i in 1 2 3; do input swipe 500 1500 500 300 50; done');
    expect(await dump(phone)).toContain('"About"');
    await phone.shell('input keyevent KEYCODE_BACK');
    expect(await dump(phone)).toContain('"Connected"');
    expect(await phone.state()).toMatchObject({ activity: 'Settings', fields: { name: 'hello' } });
  });

  test('the shop signs in, hides the password and takes an order', async () => {
    await tap(phone, 'Shop', 'Email');
    await phone.shell('input text ann@example.com; input keyevent TAB; input text secret');
    expect(await dump(phone)).not.toContain('secret');
    await tap(phone, 'Sign in', 'Add Alpine Mug', 'Cart', 'Checkout', 'Pay');
    expect(await phone.state()).toMatchObject({
      shop: { signedInAs: 'ann@example.com', cart: [], orders: [['Alpine Mug']] },
      toasts: ['Added to cart'],
    });
  });

  test('a tap reaches what lies on top, and nothing when that is disabled', async () => {
    await phone.open('DealsActivity');
    await tap(phone, 'Hidden offer', 'Free shipping', 'Sold out');
    expect((await phone.state()).clicks.map((click) => click.id)).toEqual(['banner', 'chat']);
  });

  test('the D-pad moves focus and clicks', async () => {
    await phone.shell(
      'am start -n com.android.settings/.Settings; input keyevent DPAD_DOWN DPAD_DOWN DPAD_CENTER',
    );
    expect(await dump(phone)).toMatch(/id\/bluetooth"[^>]* focused="true"/);
    expect((await phone.state()).toggles.bluetooth).toBe(true);
  });

  test('a crash is logged under the pid of the app, which is then gone', async () => {
    await phone.open('AccountActivity');
    const pid = Number(await output('pidof com.example.shop'));
    await tap(phone, 'Crash the app');
    await expect.poll(() => output('pidof com.example.shop')).toBe('');
    expect(await output(`logcat -d --pid=${pid} -v brief '*:E'`)).toContain(
      `E/AndroidRuntime( ${pid}): FATAL EXCEPTION: main`,
    );
    expect(await output('dumpsys dropbox --print data_app_crash')).toContain('IllegalStateException');
    expect((await phone.state()).activity).toBe('Launcher');
  });

  test('the canvas has no labels, yet its buttons work', async () => {
    await phone.shell('monkey -p com.example.sketch 1; input tap 540 520');
    expect(await dump(phone)).not.toMatch(/ (text|content-desc)="[^"]/);
    expect((await phone.state()).canvas.hits).toEqual(['Green']);
  });

  test('the secure screen is black and flagged, and still has a tree', async () => {
    await phone.open('VaultActivity');
    const middle = await (
      await picture()
    )
      .extract({ left: 0, top: 200, width: 1080, height: 2000 })
      .removeAlpha()
      .raw()
      .toBuffer();
    expect(middle.some(Boolean)).toBe(false);
    expect(await output('dumpsys window windows')).toMatch(/fl=.* SECURE /);
    expect(await dump(phone)).toContain('Vault is locked');
  });

  test('a spinner fails a dump with exit 0 and leaves the old file', async () => {
    await dump(phone);
    await phone.open('TrackingActivity');
    await phone.setIdleTimeout(100);
    expect(await phone.shell('uiautomator dump')).toEqual({
      stdout: '',
      stderr: 'ERROR: could not get idle state.\n',
      exitCode: 0,
    });
    expect(await output('cat /sdcard/window_dump.xml')).toContain('com.android.launcher3');
  });

  test('input text types nothing when one character has no key', async () => {
    await tap(phone, 'Notes', 'Title');
    expect((await phone.shell('input text a你')).stderr).toContain('NullPointerException');
    expect((await phone.state()).fields).toEqual({});
  });
});

describe('the displays', () => {
  test('rotation and an override change the picture and the tree, and wm ignores rotation', async () => {
    await phone.shell('wm size 720x1280; settings put system user_rotation 1');
    expect(await output('wm size')).toBe('Physical size: 1080x2400\nOverride size: 720x1280\n');
    expect(await output('dumpsys display')).toMatch(/mOverrideDisplayInfo.*real 1280 x 720.*rotation 1/);
    expect(await dump(phone)).toMatch(/rotation="1"><node [^>]*bounds="\[0,0\]\[1280,720\]"/);
    expect(await (await picture()).metadata()).toMatchObject({ width: 1280, height: 720 });
    await phone.setFault('screencap-panel-size', true);
    expect(await (await picture()).metadata()).toMatchObject({ width: 2400, height: 1080 });
  });

  test('the second display has its own apps, picture and input', async () => {
    await phone.shell('am start --display 2 -n com.android.settings/.Settings; input -d 2 tap 600 150');
    expect((await phone.state()).displays.map((display) => display.activity)).toEqual([
      'Launcher',
      'WifiActivity',
    ]);
    expect(await output('uiautomator dump --windows; cat /sdcard/window_dump.xml')).toMatch(
      /<display id="2"><window .*text="Use Wi-Fi"/,
    );
    const id = /(\d+) \(HWC display 1/.exec(await output('dumpsys SurfaceFlinger --display-id'))![1];
    expect(await (await picture(`-d ${id}`)).metadata()).toMatchObject({ width: 1280, height: 720 });
  });

  test('a replay serves its picture pixel for pixel, and its tree byte for byte', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'tapscope-test-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const pixels = Buffer.from(Array.from({ length: 301 * 500 * 3 }, (_, at) => (at * 7) % 251));
    const tree =
      '<hierarchy rotation="0"><node text="Go" package="org.real" bounds="[10,20][30,40]"/></hierarchy>';
    await sharp(pixels, { raw: { width: 301, height: 500, channels: 3 } }).toFile(join(folder, 'screen.png'));
    await writeFile(join(folder, 'tree.xml'), tree);
    await phone.replay(join(folder, 'screen.png'), join(folder, 'tree.xml'));
    expect(await output('wm size')).toBe('Physical size: 301x500\n');
    expect(pixels.equals(await (await picture()).removeAlpha().raw().toBuffer())).toBe(true);
    expect(await dump(phone)).toBe(tree);
    expect(await centreOf(phone, 'Go')).toEqual({ x: 20, y: 30 });
  });
});

describe('the process', () => {
  test('hangs up on a client that does not speak ADB, and goes on', async () => {
    const socket = connect(phone.port, '127.0.0.1').resume();
    socket.write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n');
    await once(socket, 'close');
    expect(await output('echo alive')).toBe('alive\n');
  });

  test.each([
    [() => ['--profile', 'watch'], 2, /^There is no profile "watch". Choose from phone, short, tall/],
    [() => ['--replay', 'absent.png', 'absent.xml'], 2, /^Cannot read absent.png \(ENOENT\)/],
    [() => ['--port', String(phone.port)], 1, /^Cannot listen on port \d+ \(EADDRINUSE\). Choose another/],
  ])(
    'names what is wrong with its arguments in one line, and leaves no folder: %#',
    async (args, code, message) => {
      const folder = await mkdtemp(join(tmpdir(), 'tapscope-test-'));
      onTestFinished(() => rm(folder, { recursive: true }));
      vi.stubEnv('TMPDIR', folder);
      const child = spawnVirtualPhone(args());
      vi.unstubAllEnvs();
      const [stderr, [exitCode]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
      expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
      expect(exitCode).toBe(code);
      expect(await readdir(folder)).toEqual([]);
    },
  );
});
