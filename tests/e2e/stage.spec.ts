import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import sharp from 'sharp';
import { comparePictures } from '@main/device/screen-changes';
import { plainGeometry } from '@shared/geometry/display';
import { KEY } from '@shared/keys';
import type { Picture } from '@shared/observation';
import { capture, hasCaptures } from '../support/captures';
import { cli } from '../support/cli';
import { openConsole, openPicker, pagePoint, phoneMenu, picture, type OpenConsole } from '../support/console';
import { clickOnTile, tileOf } from '../support/tiles';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let app: OpenConsole;
let page: Page;

test.beforeAll(async () => {
  phone = await startVirtualPhone();
  app = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
  page = app.page;
});
test.afterAll(async () => {
  await app?.close();
  await phone?.stop();
});
test.beforeEach(async () => {
  await phone.reset();
  await expect(picture(page)).toHaveAttribute('data-input-size', '1080x2400');
});
test.afterEach(() => expect(app.problems.splice(0)).toEqual([]));

/** The picture as the window really shows it, small and grey. */
const small = (image: Buffer | string) =>
  sharp(image).resize(24, 48, { fit: 'fill' }).greyscale().removeAlpha().raw().toBuffer();
async function distanceFrom(reference: Buffer | string) {
  const [shown, wanted] = await Promise.all([small(await picture(page).screenshot()), small(reference)]);
  return shown.reduce((sum, value, index) => sum + Math.abs(value - wanted[index]!), 0) / shown.length;
}
async function expectStageToShowThePhone() {
  await expect
    .poll(async () => {
      await phone.shell('screencap -p /sdcard/now.png');
      return distanceFrom(Buffer.from((await phone.readFile('/sdcard/now.png'))!));
    })
    .toBeLessThan(6);
}

test('the page is sandboxed, cannot navigate, and main refuses what is not a call', async () => {
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
  const answers = await page.evaluate(async () => {
    const { call } = (window as any).tapscope;
    return [await call({ id: 'x' }), await call({ id: 1e6, name: 'manual.key', args: { keyCode: 'four' } })];
  });
  expect(answers.map(({ error }) => error.code)).toEqual(['usage', 'usage']);
  const violated = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener('securitypolicyviolation', (event) => resolve(event.violatedDirective), {
          once: true,
        });
        document.head.append(
          Object.assign(document.createElement('script'), { textContent: 'window.ran = 1' }),
        );
      }),
  );
  expect(violated).toContain('script-src');
  expect(await page.evaluate(() => window.open('about:blank'))).toBeNull();
  await expect
    .poll(() => app.problems.splice(0))
    .toEqual([expect.stringContaining('Content Security Policy')]);
});

test('a drag follows the pointer and scrolls the list', async () => {
  await phone.open('CatalogActivity');
  await expectStageToShowThePhone();
  await page.mouse.move(...(await pagePoint(page, 540, 1800)));
  await page.mouse.down();
  await page.mouse.move(...(await pagePoint(page, 540, 900)), { steps: 6 });
  // The button is still held.
  await expect
    .poll(async () => Math.max(0, ...Object.values((await phone.state()).scroll)))
    .toBeGreaterThan(600);
  expect(await phone.pointersDown()).toMatchObject([
    { x: expect.closeTo(540, -1), y: expect.closeTo(900, -1) },
  ]);
  await page.mouse.up();
  await expect.poll(() => phone.pointersDown()).toEqual([]);
  await expectStageToShowThePhone();
});

test('the wheel scrolls, and Alt+drag pinches', async () => {
  await phone.open('CatalogActivity');
  await page.mouse.move(...(await pagePoint(page, 540, 1200)));
  await page.mouse.wheel(0, 300);
  await expect
    .poll(async () => Math.max(0, ...Object.values((await phone.state()).scroll)))
    .toBeGreaterThan(0);

  await phone.open('CanvasActivity');
  await page.keyboard.down('Alt');
  await page.mouse.move(...(await pagePoint(page, 640, 1300)));
  await page.mouse.down();
  await page.mouse.move(...(await pagePoint(page, 840, 1500)), { steps: 4 });
  await expect.poll(() => phone.pointersDown()).toHaveLength(2);
  await page.mouse.up();
  await page.keyboard.up('Alt');
  await expect.poll(async () => (await phone.state()).canvas.zoom).toBeGreaterThan(2);
});

test('typed keys and IME compositions arrive as exact text (Maestro 146, mobile-mcp 447)', async () => {
  await phone.open('NoteActivity');
  await page.mouse.click(...(await pagePoint(page, 540, 900)));
  await expect.poll(async () => (await phone.state()).focused).not.toBeNull();
  const text = async () => {
    const { fields, focused } = await phone.state();
    return fields[focused!];
  };
  await page.keyboard.type(`O'N "x" $a%sz`);
  await page.keyboard.press('Backspace');
  const session = await page.context().newCDPSession(page);
  await session.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
  await session.send('Input.insertText', { text: '你好' });
  await page.keyboard.insertText(' é😀');
  await expect.poll(text).toBe(`O'N "x" $a%s你好 é😀`);
});

test("the rail, the shortcuts and the palette press the phone's keys", async () => {
  for (const name of ['Back', 'Home']) {
    await page
      .getByRole('group', { name: 'Phone buttons' })
      .getByRole('button', { name, exact: true })
      .click();
  }
  await phoneMenu(page, 'Volume up');
  await phoneMenu(page, 'D-pad');
  await page.getByRole('button', { name: 'D-pad down' }).click();
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+e');
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByLabel('Search commands').and(page.locator('input')).fill('volume down');
  await page.keyboard.press('Enter');
  await expect
    .poll(phone.keys)
    .toEqual([KEY.BACK, KEY.HOME, KEY.VOLUME_UP, KEY.DPAD_DOWN, KEY.APP_SWITCH, KEY.VOLUME_DOWN]);

  await app.app.evaluate(({ Menu }) => {
    const device = Menu.getApplicationMenu()?.items.find(({ label }) => label === 'Device');
    device?.submenu?.items.find(({ label }) => label === 'Back')?.click({ triggeredByAccelerator: false });
  });
  await expect.poll(async () => (await phone.keys()).slice(6)).toEqual([KEY.BACK]);
});

test('a rotation ends the drag, and the next tap uses the new geometry (midscene 1362, scrcpy 4152)', async () => {
  await page.mouse.move(...(await pagePoint(page, 300, 1200)));
  await page.mouse.down();
  await expect.poll(() => phone.pointersDown()).toHaveLength(1);
  await phone.rotate(1);
  await expect(picture(page)).toHaveAttribute('data-input-size', '2400x1080');
  await expect.poll(() => phone.pointersDown()).toEqual([]);
  await page.mouse.up();
  await phone.clearInputs();
  await page.mouse.click(...(await pagePoint(page, 2000, 300)));
  await expect
    .poll(() => phone.taps())
    .toEqual([{ x: expect.closeTo(2000, -1), y: expect.closeTo(300, -1) }]);
});

test('with the console open, the command line goes through it', async () => {
  // No --device: only the console knows which phone is meant.
  const tapped = await cli(['tap', '1079', '1201', '--json'], { home: app.home });
  expect(tapped.code, tapped.stderr).toBe(0);
  await expect.poll(() => phone.taps()).toEqual([{ x: 1079, y: 1201 }]);
  expect((await phone.resources()).connections).toBe(1);

  const shot = await cli(['shot', '--out', 'shot.jpg', '--json'], { home: app.home });
  expect(await sharp(join(app.home, 'shot.jpg')).metadata()).toMatchObject({
    ...shot.json().size,
    format: 'jpeg',
  });
  expect(app.output.stderr).not.toMatch(/GLib|assertion/);
});

test('a screenshot goes to a file and to the clipboard', async () => {
  const file = join(app.home, 'saved.png');
  await app.answerDialogs(file);
  await page.getByRole('button', { name: 'Save a screenshot' }).click();
  await expect(page.getByText(`Saved ${file}`)).toBeVisible();
  expect(await sharp(file).metadata()).toMatchObject({ width: 1080, height: 2400 });
  await phoneMenu(page, 'Copy a screenshot');
  await expect(page.getByText('Copied a screenshot')).toBeVisible();
});

test('a secure window is named beside the picture (scrcpy 2747, 7021)', async () => {
  await phone.open('VaultActivity');
  const notice = page.getByText('A secure window is in front');
  await expect(notice).toBeVisible();
  const [words, shown] = [await notice.boundingBox(), await picture(page).boundingBox()];
  expect(words!.x).toBeGreaterThan(shown!.x + shown!.width);
  await phone.open('CatalogActivity');
  await expect(notice).toBeHidden();
});

test("a real phone's H.264 stream decodes to the picture that ffmpeg gets", async () => {
  test.skip(!hasCaptures, 'The real captures are absent.');
  const file = capture('video', 'screenrecord_annexb.h264');
  const stream = readFileSync(file);
  const probe = execFileSync('ffprobe', [
    '-v',
    'error',
    '-of',
    'json',
    '-show_entries',
    'stream=width,height:packet=pos,size',
    file,
  ]);
  const { streams, packets } = JSON.parse(probe.toString());
  const units: Buffer[] = packets.map(({ pos, size }: any) => stream.subarray(+pos, +pos + +size));
  const keyframeAt = units[0]!.indexOf(Buffer.from([0, 0, 1, 0x65]));
  const frames = [units[0]!.subarray(keyframeAt), ...units.slice(1, 10)];
  const reference = execFileSync('ffmpeg', [
    '-v',
    'error',
    '-i',
    file,
    '-vf',
    'select=eq(n\\,9),scale=240:-1',
    '-frames:v',
    '1',
    '-f',
    'apng',
    '-',
  ]);

  expect(await distanceFrom(reference)).toBeGreaterThan(15);
  await phone.playClip({
    ...streams[0],
    fps: 10,
    keyframeInterval: frames.length,
    config: units[0]!.subarray(0, keyframeAt),
    frames,
  });
  await expect.poll(() => distanceFrom(reference)).toBeLessThan(6);
  await phone.playClip(null);
});

test('without scrcpy it shows screenshots, says why, and recovers on retry', async () => {
  await phone.setFault('no-scrcpy', true);
  await phone.unplug();
  await phone.plug();
  await expect(page.getByText('Showing screenshots instead of video.')).toBeVisible();
  await phone.open('CatalogActivity');
  await expectStageToShowThePhone();
  await page.mouse.click(...(await pagePoint(page, 300, 1200)));
  await expect
    .poll(() => phone.inputs())
    .toContainEqual(expect.objectContaining({ kind: 'touch', source: 'input' }));

  await phone.setFault('no-scrcpy', false);
  await page.getByRole('button', { name: 'Retry video' }).click();
  await expect(page.getByText('Showing screenshots instead of video.')).toBeHidden();
  await phone.open('CanvasActivity');
  await expectStageToShowThePhone();
});

test('a frame of a letterboxed video is the same picture as a screenshot', async () => {
  // The video is passed over after input that drew nothing or was slow to show, so this phone gets no input.
  const untouched = await startVirtualPhone();
  let own: OpenConsole | undefined;
  try {
    own = await openConsole({ device: untouched.address });
    const { home } = own;
    await expect(picture(own.page)).toHaveAttribute('data-input-size', '1080x2400');
    const input = { width: 1080, height: 2340 };
    await untouched.setSize(input);
    await expect(picture(own.page)).toHaveAttribute('data-input-size', '1080x2340');
    writeFileSync(join(home, 'look.yaml'), 'steps:\n  - assert: Sound');
    const pictureOf = (bytes: Uint8Array) => ({ bytes, blank: null }) as Picture;
    await expect(async () => {
      // A screen that has not changed would keep the picture of the last attempt.
      await untouched.open('CatalogActivity');
      await untouched.open('Settings');
      const { folder } = (await cli(['run', 'look.yaml', '--json'], { home })).json().runs[0];
      const events = readFileSync(join(folder, 'events.jsonl'), 'utf8').trim().split('\n');
      const frame = events.map((line) => JSON.parse(line).observation?.picture).findLast(Boolean);
      expect(frame).toMatchObject({ source: 'video', size: { width: 736, height: 1595 } });
      await untouched.shell('screencap -p /sdcard/now.png');
      const difference = await comparePictures(
        pictureOf(readFileSync(join(folder, 'assets', frame.asset))),
        pictureOf((await untouched.readFile('/sdcard/now.png'))!),
        plainGeometry(input),
      );
      expect(difference!.share).toBeLessThan(0.0006);
    }).toPass({ timeout: 30_000 });
    expect(own.problems).toEqual([]);
  } finally {
    await own?.close();
    await untouched.stop();
  }
});

test('side by side, a click on either phone reaches the same element on both, and a prompt, a flow and variants run on all', async () => {
  const tablet = await startVirtualPhone({ profile: 'tablet' });
  try {
    const screen = {
      elements: [{ text: 'Basket' }, { text: 'Next', clickable: true }, { text: 'Pay now', clickable: true }],
    };
    await Promise.all([phone.stage(screen), tablet.stage(screen)]);
    const connect = { id: -1, name: 'devices.connect', args: { address: tablet.address } };
    await page.evaluate((call) => (window as any).tapscope.call(call), connect);
    await (await openPicker(page)).getByRole('button', { name: 'Side by side' }).click();
    await expect(tileOf(page, tablet)).toContainText(/1920×1200 · Android \d+/);
    await page.getByRole('switch', { name: 'Drive all' }).check();
    await expect(page.getByText('Nothing missed')).toHaveCount(2);
    const clicks = () =>
      Promise.all(
        [phone, tablet].map(async (each) => (await each.state()).clicks.map(({ label }) => label).join()),
      );
    await clickOnTile(page, tablet, 'Next');
    await expect.poll(clicks).toEqual(['Next', 'Next']);
    await clickOnTile(page, phone, 'Next');
    await expect.poll(clicks).toEqual(['Next,Next', 'Next,Next']);

    await page.getByRole('button', { name: 'Run on all…' }).click();
    await page.getByRole('dialog').getByLabel('Prompt').fill('tap "Next"');
    await page.keyboard.press('Enter');
    await expect(page.locator('.together-bar output')).toHaveText(/unverified: 2\./i, { timeout: 60_000 });
    expect(await clicks()).toEqual(['Next,Next,Next', 'Next,Next,Next']);

    const flow = join(app.home, 'pay.yaml');
    writeFileSync(flow, 'steps:\n  - tap: Pay now\n  - assert: Basket\n');
    await app.answerDialogs(flow);
    await page.getByRole('button', { name: 'Run on all…' }).click();
    await page.getByRole('button', { name: 'Run a flow…' }).click();
    await page.getByRole('button', { name: 'Approve on all 2' }).click();
    await expect(page.locator('.together-bar output')).toHaveText(/passed: 2\./i, { timeout: 60_000 });
    expect(await clicks()).toEqual(['Next,Next,Next,Pay now', 'Next,Next,Next,Pay now']);

    const fonts = () =>
      Promise.all(
        [phone, tablet].map(async (each) => (await each.shell('settings get system font_scale')).stdout),
      );
    const before = await fonts();
    const dialog = page.getByRole('dialog', { name: 'Variants' });
    let release = () => {};
    const stopped = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
    const reached = [phone, tablet].map(
      (each) =>
        new Promise<void>((resolve) => {
          void each.onShell('settings put system font_scale 1.3', () => (resolve(), stopped));
        }),
    );
    await page.getByRole('button', { name: 'Variants…' }).click();
    writeFileSync(flow, 'steps:\n  - capture: Basket\n');
    await dialog.getByText('A flow…').click();
    await expect(dialog).toContainText('pay.yaml');
    await dialog.getByRole('button', { name: 'Capture' }).click();
    await Promise.all(reached);
    await dialog.getByRole('button', { name: 'Stop' }).click();
    release();
    await expect(dialog.getByRole('article', { name: 'Dark' })).toHaveCount(2);
    await expect(dialog.getByText(/did not come to its end/)).toHaveCount(2);
    expect(await fonts()).toEqual(before);
    await dialog.getByRole('button', { name: 'Close' }).click();
    await tileOf(page, phone).getByRole('button', { name: 'Show this phone alone' }).click();
  } finally {
    const disconnect = { id: -1, name: 'devices.disconnect', args: { serial: tablet.address } };
    await page.evaluate((call) => (window as any).tapscope.call(call), disconnect);
    await tablet.stop();
  }
  await phone.open('CanvasActivity');
  await expectStageToShowThePhone();
});
