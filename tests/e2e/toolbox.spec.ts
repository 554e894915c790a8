import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import sharp from 'sharp';
import {
  axeViolations,
  dropFiles,
  dropFilesAt,
  more,
  openConsole,
  pagePoint,
  phoneMenu,
  picture,
  showDock,
  type OpenConsole,
} from '../support/console';
import { file } from '../support/files';
import { jankyTrace, scriptPerfetto } from '../support/perfetto';
import { faultyScreen } from '../support/variant-screens';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const shop = 'com.example.shop';
let phone: VirtualPhone;
let desk: OpenConsole;

const button = (name: string) => desk.page.getByRole('button', { name, exact: true });
const pane = () => desk.page.getByRole('tabpanel', { name: 'Device' });
const notices = () => desk.page.getByRole('region', { name: 'Notices' });
const titleBar = () => desk.page.getByRole('banner');
const showTab = (name: string) => desk.page.getByRole('tab', { name }).click();

async function showTool(name: string) {
  await showTab('Device');
  await pane().getByRole('button', { name, exact: true }).click();
}

test.beforeAll(async () => {
  phone = await startVirtualPhone();
  desk = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
});
test.afterEach(() => expect(desk.problems).toEqual([]));
test.afterAll(async () => {
  await desk.close();
  await phone.stop();
});

test('dropped splits are installed, a refusal gives its reason, and uninstalling asks first', async () => {
  const apk = (name: string) =>
    file(name, zipSync({ 'AndroidManifest.xml': strToU8('package="com.example.new"') }));
  await showTool('Apps');
  await button('Open Shop').click();
  await expect.poll(async () => (await phone.state()).package).toBe(shop);
  await pane().getByLabel('Deep link').fill('shop://deals');
  await button('Open').click();
  await expect.poll(async () => (await phone.state()).activity).toBe('DealsActivity');

  await phone.setFault('refuse-installs', true);
  await dropFiles(desk.page, apk('base.apk'));
  await expect(notices().getByRole('alert')).toContainText('INSTALL_FAILED_USER_RESTRICTED');
  await button('Dismiss Install base.apk').click();
  await phone.setFault('refuse-installs', false);
  await dropFiles(desk.page, apk('base.apk'), apk('split.apk'));
  await more(desk.page, 'new', 'Uninstall');
  expect((await phone.state()).packages).toContain('com.example.new');
  await desk.page
    .getByRole('button', { name: /^Approve/ })
    .first()
    .click();
  await expect(button('More for new')).toHaveCount(0);
  expect((await phone.state()).packages).not.toContain('com.example.new');
});

test('a file is pushed, replaced only when asked, and pulled', async () => {
  await phone.putFile('/sdcard/Download/notes.txt', 'old');
  await showTool('Files');
  await button('Open Download').click();
  await desk.answerDialogs(file('notes.txt', 'new'));
  await button('Push…').click();
  await button('Replace').click();
  await expect
    .poll(async () => Buffer.from((await phone.readFile('/sdcard/Download/notes.txt')) ?? []).toString())
    .toBe('new');
  const out = file('pulled.txt');
  await desk.answerDialogs(out);
  await button('Pull notes.txt').click();
  await expect.poll(() => readFileSync(out, 'utf8')).toBe('new');
});

test("a folder is made and deleted after a question, and a debug build's data opens", async () => {
  await showTool('Files');
  await pane().getByLabel('Folder on the device').fill('/sdcard/Pictures');
  await desk.page.keyboard.press('Enter');
  await button('New folder').click();
  await desk.page.getByRole('dialog').getByLabel('Name').fill('Trip 1');
  await button('Create').click();
  await button('Delete Trip 1').click();
  await expect(desk.page.getByText('Delete /sdcard/Pictures/Trip 1 from the phone').first()).toBeVisible();
  expect((await phone.shell('ls /sdcard/Pictures')).stdout).toBe('Trip 1\n');
  await desk.page
    .getByRole('button', { name: /^Approve/ })
    .first()
    .click();
  await expect(pane()).toContainText('This folder is empty');
  await showTool('Apps');
  await more(desk.page, 'Shop', 'Files and preferences');
  await button('Open shared_prefs').click();
  await button('Open shop.xml').click();
  await expect(desk.page.getByRole('dialog').getByRole('row').last()).toHaveText('tour_seenbooleantrue');
  await desk.page.keyboard.press('Escape');
});

test("a file dropped on the phone's picture is pushed, as in scrcpy, and Files shows text and pictures", async () => {
  const dot = await sharp({ create: { width: 30, height: 20, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
  const files = [
    file('todo.txt', '<b>你好</b>'),
    file('dot.png', dot),
    file('data.db', Buffer.from([0, 255, 1])),
  ];
  await dropFilesAt(desk.page, await pagePoint(desk.page, 540, 1200), ...files);
  await expect
    .poll(async () => (await phone.shell('ls /sdcard/Download')).stdout)
    .toMatch(/data.db[^]*dot.png[^]*todo.txt/);
  await expect(desk.page.getByRole('region', { name: 'Dock' }), 'no log was opened').toBeHidden();

  await showTool('Files');
  await pane().getByLabel('Folder on the device').fill('/sdcard/Download');
  await desk.page.keyboard.press('Enter');
  const dialog = desk.page.getByRole('dialog');
  await button('Open todo.txt').click();
  await expect(dialog.locator('pre')).toHaveText('<b>你好</b>');
  await desk.page.keyboard.press('Escape');
  await button('Open dot.png').click();
  await expect(dialog.getByRole('img', { name: 'dot.png' })).toHaveJSProperty('naturalWidth', 30);
  await desk.page.keyboard.press('Escape');
  await button('Open data.db').click();
  await expect(dialog).toContainText('neither UTF-8 text nor a picture');
  await desk.page.keyboard.press('Escape');
});

test('controls show what the phone has, warn before cutting the link, and are put back', async () => {
  await phone.shell('settings put system font_scale 1.15');
  await showTool('Controls');
  await expect(pane().getByLabel('Font scale')).toHaveValue('1.15');
  await pane().getByRole('switch', { name: 'Dark mode' }).click();
  await pane().getByLabel('Font scale').fill('1.4');
  await desk.page.keyboard.press('Enter');
  await pane().getByRole('switch', { name: 'Wi-Fi' }).click();
  await expect(desk.page.getByRole('dialog')).toContainText('may cut that connection');
  await button('Leave it').click();
  await pane().getByLabel('App', { exact: true }).selectOption('Shop');
  await pane().getByRole('switch', { name: 'Camera' }).click();
  const changed = pane().getByRole('region', { name: 'Changed by Tapscope' });
  await expect(changed).toContainText('Font scale: 1.4 (was 1.15)');
  await expect(changed).toContainText('Stay awake while charging: on (was off)');
  await expect(pane().getByRole('switch', { name: 'Camera' })).toBeChecked();
  expect((await phone.state()).toggles).toMatchObject({ dark_theme: true, wifi: true });
  await button('Put all back').click();
  await expect(changed).toContainText('Nothing is changed');
  await expect(pane().getByRole('switch', { name: 'Dark mode' })).not.toBeChecked();
  expect((await phone.shell('settings get system font_scale')).stdout).toBe('1.15\n');
});

test('the clipboard follows both ways while its switch is on', async () => {
  const here = () => desk.app.evaluate(({ clipboard }) => clipboard.readText());
  const copyHere = (text: string) => desk.app.evaluate(({ clipboard }, it) => clipboard.writeText(it), text);
  const there = async () => (await phone.state()).clipboard;
  await phone.setClipboard('old');
  await showTool('Controls');
  const share = pane().getByRole('switch', { name: 'Share the clipboard' });
  await share.click();
  // What both hold at the start stays, so a copy may be too early.
  let copies = 0;
  await expect.poll(() => copyHere(`你好 ${copies++}`).then(there)).toContain('你好');
  await expect.poll(there).toBe(await here());
  await phone.setClipboard('from the phone 😀');
  await expect.poll(here).toBe('from the phone 😀');
  await share.click();
  await expect(share).not.toBeChecked();
});

test('the terminal keeps its shell across panes, and takes Ctrl+C', async () => {
  const rows = desk.page.locator('.xterm-rows');
  const enter = (line: string) => desk.page.keyboard.type(`${line}\n`);
  await showDock(desk.page, 'Terminal');
  await expect(rows).toContainText('virtual:/ $');
  await enter('A=ty; stty size; sleep 600');
  await expect(rows).toContainText(/[1-9]\d* [1-9]\d+/);
  await expect.poll(async () => (await phone.resources()).processes).toContain('sleep 600');
  await desk.page.keyboard.press('Control+c');
  await expect.poll(async () => (await phone.resources()).processes).not.toContain('sleep 600');
  await showDock(desk.page, 'Logs');
  await showDock(desk.page, 'Terminal');
  await rows.click({ force: true });
  await enter('echo t${A}é; ls -l /sdcard');
  await expect(rows).toContainText('ttyé');
  await enter('exit');
  await expect(rows).toContainText('The shell has ended');
  await button('Close the dock').click();
});

test('diagnostics show facts, mark what they do not know, and refuse a form that writes', async () => {
  await phone.onShell('dumpsys thermalservice', 'Wärme: mäßig');
  await showTool('Diagnostics');
  await expect(pane().getByRole('region', { name: 'System' })).toContainText('Virtual Phone');
  await pane().getByLabel('Topic').selectOption('power');
  const thermal = pane().getByRole('region', { name: 'Thermal' });
  await expect(thermal).toContainText('Unknown format');
  await expect(thermal.getByText('Wärme: mäßig')).toBeVisible();
  await pane().getByLabel('Topic').selectOption('dumpsys');
  await pane().getByLabel('Query', { exact: true }).fill('battery unplug');
  await desk.page.keyboard.press('Enter');
  await expect(pane().getByRole('alert')).toContainText('not a reviewed read-only form');
});

test('a trace ends by itself, is analysed and charted, and can be saved', async () => {
  await showTool('Performance');
  await button('Record performance').click();
  await expect(pane().getByRole('alert')).toContainText('no Perfetto');
  await scriptPerfetto(phone, jankyTrace());
  await pane().getByLabel('Seconds').fill('1');
  await button('Record performance').click();
  await expect(pane().getByLabel('Frame times: 3 frames, the slowest 45 ms')).toBeVisible();
  await expect(pane().getByRole('region', { name: 'Binder delays' })).toContainText('1 of 2');
  await pane().getByLabel('Threshold').fill('100');
  await button('Analyse again').click();
  await expect(pane().getByRole('region', { name: 'Binder delays' })).toContainText('0 of 2');
  const out = file('saved.perfetto-trace');
  await desk.answerDialogs(out);
  await button('Save for Perfetto…').click();
  await expect.poll(() => readFileSync(out).equals(jankyTrace())).toBe(true);
});

test('a recording with a rotation plays to its end in Chromium', async () => {
  await button('Record a video').click();
  await expect(titleBar()).toContainText('REC 00:01');
  await phone.rotate(1);
  await expect
    .poll(
      async () =>
        await picture(desk.page)
          .boundingBox()
          .then((box) => box && box.width > box.height),
    )
    .toBe(true);
  await expect.poll(async () => /REC 00:0[01]/.test(await titleBar().innerText())).toBe(false);
  await button('Finish the video').click();
  await expect(notices()).toContainText('Recorded');

  const folder = join(desk.home, 'recordings');
  const url = pathToFileURL(join(folder, readdirSync(folder)[0] ?? '')).href;
  const page = file('player.html', `<video muted src="${url}"></video>`);
  const played = await desk.app.evaluate(async ({ BrowserWindow }, path) => {
    const window = new BrowserWindow({ webPreferences: { partition: 'player' } });
    await window.loadFile(path);
    const shapes = await window.webContents.executeJavaScript(`new Promise((resolve) => {
      const video = document.querySelector('video');
      const shape = () => (video.videoWidth > video.videoHeight ? 'wide' : 'tall');
      let first;
      video.onplaying = () => (first ??= shape());
      video.onended = () => resolve([first, shape()]);
      video.onerror = () => resolve(video.error.message);
      video.play().catch((error) => resolve(error.message));
    })`);
    window.destroy();
    return shapes;
  }, page);
  expect(played).toEqual(['tall', 'wide']);
});

test('variants are captured from the phone’s menu, marked, and saved as one file', async () => {
  await phone.reset();
  await phone.stage(faultyScreen);
  await phoneMenu(desk.page, 'Variants…');
  const dialog = desk.page.getByRole('dialog', { name: 'Variants' });
  for (const name of ['Font 130%', 'Display 85%', 'Display 130%', 'Landscape'])
    await dialog.getByRole('switch', { name }).uncheck();
  await button('Capture').click();
  await expect(dialog.getByRole('article', { name: 'Dark' })).toContainText('Gone: "Help"', {
    timeout: 60_000,
  });
  await expect(dialog.getByRole('article', { name: 'Font 200%' })).toContainText(
    'Did not grow: "Small print"',
  );
  expect((await phone.state()).toggles.dark_theme).toBeFalsy();
  expect(await axeViolations(desk.page)).toEqual([]);

  const out = join(desk.home, 'sheet.html');
  await desk.answerDialogs(out);
  await button('Save as HTML…').click();
  await expect(() => expect(readFileSync(out, 'utf8')).toContain('Small print')).toPass();
  await dialog.getByRole('button', { name: 'Close' }).click();
});
