import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { dropFiles, openConsole, picture, type OpenConsole } from '../support/console';
import { temporaryFolder } from '../support/environment';
import { jankyTrace, scriptPerfetto } from '../support/perfetto';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const shop = 'com.example.shop';
let phone: VirtualPhone;
let desk: OpenConsole;

const button = (name: string) => desk.page.getByRole('button', { name, exact: true });
const pane = () => desk.page.getByRole('tabpanel');
const stage = () => desk.page.getByRole('main', { name: 'Stage' });
const lines = () => desk.page.getByRole('listbox', { name: 'Log lines' }).getByRole('option');
const showTab = (name: string) => desk.page.getByRole('tab', { name }).click();

/** Whether there is a row at both the top and the bottom of the list. */
const isListFilled = () =>
  desk.page.getByRole('listbox', { name: 'Log lines' }).evaluate((list) => {
    const { left, top } = list.getBoundingClientRect();
    return [top + 4, top + list.clientHeight - 4].every((y) =>
      document.elementFromPoint(left + 20, y)?.closest('[role=option]'),
    );
  });

async function showTool(name: string) {
  await showTab('Tools');
  await pane().getByRole('button', { name, exact: true }).click();
}

function file(name: string, content: string | Uint8Array = '') {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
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

test('a crash shows on the stage with its stack, and the package filter follows the restart', async () => {
  await phone.log([{ message: 'first life', package: shop }, { message: 'somebody else' }]);
  await phone.crash(shop);
  await expect(stage().getByRole('alert')).toContainText(`Java crash in ${shop}`);
  await button('Show stack').click();
  await expect(desk.page.getByRole('dialog')).toContainText('AccountActivity.showOrders');
  await desk.page.keyboard.press('Escape');
  await button('Dismiss the incident').click();

  await showTab('Logs');
  await expect.poll(isListFilled).toBe(true);
  await pane().getByLabel('Package').fill(shop);
  await phone.log([{ message: 'second life token=abc123', package: shop }]);
  await expect(lines().last()).toContainText('second life token=[redacted]');
  await expect(lines().filter({ hasText: 'somebody else' })).toHaveCount(0);
  await pane().getByLabel('Text').fill('LIFE');
  await expect(lines()).toHaveText([/first life/, /second life/]);

  const out = file('export.txt');
  await desk.answerDialogs(out);
  await button('Export the lines shown').click();
  await expect.poll(() => readFileSync(out, 'utf8')).toMatch(/^.*first life\n.*second life.*\n$/);
  await pane().getByLabel('Lowest level').selectOption('E');
  await button('Clear the filters').click();
});

test('a long log stays bounded and at its end, and stands still while paused', async () => {
  await showTab('Logs');
  for (let burst = 0; burst < 11; burst += 1) {
    await phone.log(Array.from({ length: 5000 }, (_, index) => `line ${burst}.${index}`));
    await expect(lines().filter({ hasText: `line ${burst}.4999` })).toBeInViewport();
  }
  await expect(pane()).toContainText('50,000 lines');
  expect(await lines().count()).toBeLessThan(80);

  await showTab('Tools');
  await showTab('Logs');
  await expect.poll(isListFilled).toBe(true);

  await lines().last().hover();
  await desk.page.mouse.wheel(0, -2000);
  await expect(pane()).toContainText('Paused');
  await showTab('Tools');
  await showTab('Logs');
  await expect.poll(isListFilled).toBe(true);
  await phone.crash(shop, 'anr');
  await phone.log(['while paused']);
  await expect(pane().getByRole('list', { name: 'Incidents' })).toContainText('ANR');
  await expect(lines().filter({ hasText: 'while paused' })).toHaveCount(0);
  await button('Resume the log').click();
  await expect(lines().filter({ hasText: 'while paused' })).toBeInViewport();
  await button('Dismiss the incident').click();
});

test('a dropped log opens, and its markup stays text', async () => {
  await dropFiles(desk.page, file('saved.log', 'F/libc( 7): Fatal signal 6 <img src=x>\n'));
  await expect(lines()).toHaveText([/Fatal signal 6 <img src=x>/]);
  await expect(pane().getByRole('list', { name: 'Incidents' })).toContainText('Native crash');
  await button('Close the saved log').click();
  await expect(pane()).toContainText('Live');
});

test('dropped splits are installed, a refusal gives its reason, and uninstalling asks first', async () => {
  const apk = (name: string) =>
    file(name, zipSync({ 'AndroidManifest.xml': strToU8('package="com.example.new"') }));
  await showTool('Apps');
  await button('Launch Shop').click();
  await expect.poll(async () => (await phone.state()).package).toBe(shop);
  await pane().getByLabel('Deep link').fill('shop://deals');
  await button('Open').click();
  await expect.poll(async () => (await phone.state()).activity).toBe('DealsActivity');

  await phone.setFault('refuse-installs', true);
  await dropFiles(desk.page, apk('base.apk'));
  await expect(stage().getByRole('alert')).toContainText('INSTALL_FAILED_USER_RESTRICTED');
  await button('Dismiss Install base.apk').click();
  await phone.setFault('refuse-installs', false);
  await dropFiles(desk.page, apk('base.apk'), apk('split.apk'));
  await button('Uninstall new').click();
  expect((await phone.state()).packages).toContain('com.example.new');
  await desk.page
    .getByRole('button', { name: /^Approve/ })
    .first()
    .click();
  await expect(button('Uninstall new')).toHaveCount(0);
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
  await showTool('Trace');
  await button('Start a trace').click();
  await expect(pane().getByRole('alert')).toContainText('no Perfetto');
  await scriptPerfetto(phone, jankyTrace());
  await pane().getByLabel('Seconds').fill('1');
  await button('Start a trace').click();
  await expect(pane().getByLabel('Frame times: 3 frames, the slowest 45 ms')).toBeVisible();
  await expect(pane().getByRole('region', { name: 'Binder delays' })).toContainText('1 of 2');
  await pane().getByLabel('Threshold').fill('100');
  await button('Analyse again').click();
  await expect(pane().getByRole('region', { name: 'Binder delays' })).toContainText('0 of 2');
  const out = file('saved.perfetto-trace');
  await desk.answerDialogs(out);
  await button('Save the trace…').click();
  await expect.poll(() => readFileSync(out).equals(jankyTrace())).toBe(true);
});

test('a recording with a rotation plays to its end in Chromium', async () => {
  await button('Record a video').click();
  await expect(stage()).toContainText('REC 00:01');
  await phone.rotate(1);
  await expect
    .poll(
      async () =>
        await picture(desk.page)
          .boundingBox()
          .then((box) => box && box.width > box.height),
    )
    .toBe(true);
  await expect.poll(async () => /REC 00:0[01]/.test(await stage().innerText())).toBe(false);
  await button('Finish the video').click();
  await expect(stage()).toContainText('Recorded');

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
