import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Locator, type Page } from '@playwright/test';
import sharp from 'sharp';
import { KEY } from '@shared/keys';
import {
  axeViolations,
  chooseItem,
  openConsole,
  openPicker,
  pagePoint,
  phoneMenu,
  picture,
  runCommand,
  showDock,
  type OpenConsole,
} from '../support/console';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const size = { width: 1280, height: 720 };
let phone: VirtualPhone;
let app: OpenConsole;
let page: Page;

test.beforeAll(async () => {
  phone = await startVirtualPhone();
  app = await openConsole({ device: phone.address, size });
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

const button = (name: string) => page.getByRole('button', { name, exact: true });
const tab = (name: string) => page.getByRole('tab', { name, exact: true });
const boxOf = async (locator: Locator) => (await locator.boundingBox())!;

async function expectApart(first: Locator, second: Locator) {
  const [a, b] = [await boxOf(first), await boxOf(second)];
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  expect(Math.min(across, down)).toBeLessThanOrEqual(0);
}

test('at 1280×720 the phone, 15 rows of the tree and the prompt box show at once, beside eight icons', async () => {
  await phone.open('CatalogActivity');
  await tab('Runs').click();
  await button('Inspect').click();
  await expect(tab('Inspector'), 'a mode brings up its tab').toHaveAttribute('aria-selected', 'true');
  await page.getByRole('treeitem', { name: /Discover/ }).click();
  for (const part of [
    picture(page),
    page.getByRole('treeitem').nth(14),
    page.getByLabel('Prompt', { exact: true }),
  ])
    await expect(part).toBeInViewport({ ratio: 1 });
  expect((await boxOf(picture(page))).width).toBeGreaterThan(265);
  await expect(page.getByRole('group', { name: 'Phone buttons' }).getByRole('button')).toHaveCount(8);
  await expect(page.getByLabel('Owner')).toBeHidden();

  await page.getByRole('treeitem', { name: /Discover/ }).click({ button: 'right' });
  await expect(page.getByRole('menuitem', { name: 'Assert this' })).toBeVisible();
  await chooseItem(page, 'Copy the text');
  await expect.poll(app.clipboardText).toBe('Discover');
});

test('a click takes the button that shows, not the node hidden under it, and reads the exact colour', async () => {
  await phone.stage({
    elements: [
      { class: 'TextView', text: 'Hidden', bounds: [300, 1020, 500, 1080] },
      { class: 'Button', text: 'Pay', bounds: [240, 1000, 840, 1110], clickable: true },
    ],
  });
  await button('Inspect').click();
  await expect(page.getByRole('treeitem', { name: /Hidden/ })).toBeVisible();
  await page.mouse.move(...(await pagePoint(page, 320, 1050)));
  const colour = page.locator('[data-space=colour]');
  await expect(colour).toContainText('in video');
  await page.mouse.down();
  await page.mouse.up();
  await expect(page.getByRole('region', { name: 'Selected node' }).getByRole('heading')).toContainText('Pay');

  await phone.shell('screencap -p /sdcard/now.png');
  const pixel = await sharp((await phone.readFile('/sdcard/now.png')) ?? '')
    .extract({ left: 320, top: 1050, width: 1, height: 1 })
    .removeAlpha()
    .raw()
    .toBuffer();
  await expect(colour).toHaveText(`#${pixel.toString('hex').toUpperCase()}`, { useInnerText: true });
  await page.locator('[data-space=panel]').hover();
  await expect(page.getByText('Pixels of the physical glass')).toBeVisible();
  await button('Drive').click();
});

test('what fails unseen in the video’s worker, the page or a call is in the debug log, without its message', async () => {
  const file = join(app.home, 'debug.log');
  const log = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const player = page.workers().at(-1)!;
  await player.evaluate(() => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const read = Reflect.get(prototype, 'getImageData');
    prototype.getImageData = function (...area) {
      // Only the pointer's sample is one pixel wide.
      if (area[2] !== 1) return read.apply(this, area);
      prototype.getImageData = read;
      throw new DOMException('hunter2', 'InvalidStateError');
    };
  });
  await page.mouse.move(...(await pagePoint(page, 540, 300)));
  await expect.poll(log).toMatch(/Z sample the video: DOMException InvalidStateError/);

  await page.evaluate(async () => {
    const reason = new RangeError('hunter2');
    dispatchEvent(new PromiseRejectionEvent('unhandledrejection', { promise: Promise.resolve(), reason }));
    await (window as any).tapscope.call({ id: -1, name: 'hunter2', args: {} });
  });
  await expect.poll(log).toMatch(/Z work of the window: RangeError/);
  expect(log()).toMatch(/Z a call from the window: TapscopeError usage/);
  expect(log()).not.toContain('hunter2');
});

test('Tab passes the phone until it is used, F6 goes from pane to pane, and Ctrl+C copies from the phone', async () => {
  const keyboard = page.getByLabel('Phone keyboard');
  await phone.open('NoteActivity');
  await tab('Inspector').click();
  await button('Watch').focus();
  await page.keyboard.press('Tab');
  await expect(keyboard).toBeFocused();
  await expect(page.getByText('Keys go to the phone. F6 leaves.')).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(button('Back')).toBeFocused();
  expect(await phone.keys()).toEqual([]);

  await page.mouse.click(...(await pagePoint(page, 540, 900)));
  await expect.poll(async () => (await phone.state()).focused).not.toBeNull();
  await page.keyboard.type('order 42');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+c');
  await expect.poll(app.clipboardText).toContain('order 42');

  await page.keyboard.press('F6');
  await expect(page.getByRole('region', { name: 'Tabs' }).locator(':focus')).toHaveCount(1);
  await page.keyboard.press('Shift+F6');
  await expect(keyboard).toBeFocused();
});

test('the app bar names the app in front, and the palette restarts it and turns dark mode on at once', async () => {
  const bar = page.getByRole('group', { name: 'App', exact: true });
  await phone.open('CartActivity');
  await expect(bar).toContainText('Shop 1.0 · CartActivity');
  await runCommand(page, 'restart shop');
  await expect(page.getByText('Restarted Shop')).toBeVisible();
  expect((await phone.shellHistory()).join()).toMatch(/force-stop.*com.example.shop.*am start/);
  await runCommand(page, 'dark');
  await expect.poll(async () => (await phone.state()).toggles.dark_theme).toBe(true);
  await runCommand(page, 'location 48.8584, 2.2945');
  await expect
    .poll(async () => (await phone.state()).location)
    .toEqual({ latitude: 48.8584, longitude: 2.2945 });

  await phone.crash('com.example.shop');
  await expect(bar).toContainText('not in front');
  await bar.getByRole('button', { name: 'Log' }).click();
  await expect(page.getByLabel('Log query')).toHaveValue(/^package=?:com.example.shop$/);
  await page
    .getByRole('option', { name: /FATAL EXCEPTION/ })
    .last()
    .click({ button: 'right' });
  await chooseItem(page, 'Copy the message alone');
  await expect.poll(app.clipboardText).toBe('FATAL EXCEPTION: main');
  await page.getByLabel('Log query').clear();
  await button('Resume the log').click();
});

test('axe finds nothing wrong in any tab, the dock, the list of phones or the palette', async () => {
  await showDock(page, 'Logs');
  for (const name of ['Inspector', 'Taps', 'Runs', 'Flows', 'Device']) {
    await tab(name).click();
    if (name === 'Device') await openPicker(page);
    expect(await axeViolations(page), name).toEqual([]);
  }
  await page.keyboard.press('ControlOrMeta+k');
  expect(await axeViolations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await button('Close the dock').click();
  for (const dismiss of await button('Dismiss the incident').all()) await dismiss.click();
});

test('a distance measured on the picture is handed to the doctor, which answers before it doubts', async () => {
  await button('Measure').click();
  await page.mouse.move(...(await pagePoint(page, 945, 1215)));
  await page.mouse.down();
  await page.mouse.move(...(await pagePoint(page, 945, 1131)));
  await page.mouse.up();
  await button('A tap missed by this').click();
  await expect(page.getByLabel('Pairs of points')).toHaveValue('945,1215 -> 945,1131');
  await expect(page.getByRole('tabpanel', { name: 'Taps' }).getByRole('status')).toHaveText(
    /^[^.\d]* 84 px too high, the height of this phone’s status bar.*One mark also allows/,
  );
  await button('Drive').click();
});

for (const [shape, rotation, inputSize] of [
  ['portrait', 0, '1080x2400'],
  ['landscape', 1, '2400x1080'],
] as const) {
  test(`a notice between two clicks on one spot does not move a ${shape} picture`, async () => {
    await phone.open('CanvasActivity');
    await phone.rotate(rotation);
    await expect(picture(page)).toHaveAttribute('data-input-size', inputSize);
    await picture(page).hover();
    const [before, spot] = [await boxOf(picture(page)), await pagePoint(page, 900, 500)];
    await page.mouse.click(...spot);
    await expect.poll(() => phone.taps()).toHaveLength(1);

    await phone.crash('com.example.shop');
    const notice = page.getByRole('region', { name: 'Notices' }).getByRole('alert');
    await expect(notice).toBeVisible();
    await page.mouse.click(...spot);
    await expect.poll(() => phone.taps()).toHaveLength(2);
    const [first, second] = await phone.taps();
    expect(second).toEqual(first);
    expect(await boxOf(picture(page))).toEqual(before);
    await expectApart(notice, picture(page));
    await button('Dismiss the incident').click();
    expect(await boxOf(picture(page))).toEqual(before);
  });
}

test('keys do not drive a phone that is hidden or watched, and the message covers nothing', async () => {
  const file = join(app.home, 'screen.tapsnap');
  await app.answerDialogs(file);
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByText('Saved screen.tapsnap')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+o');
  await expect(button('Back to live')).toBeVisible();
  await expect(page.getByTestId('picture-state')).toHaveText('Stored');
  for (const key of ['h', 'r', 'b']) await page.keyboard.press(`ControlOrMeta+${key}`);
  const message = page.getByRole('status').filter({ hasText: 'a stored picture is shown' });
  for (const other of [picture(page), page.getByRole('tabpanel'), page.getByRole('contentinfo')]) {
    await expectApart(message, other);
  }

  await button('Watch').click();
  await expect(button('Back to live')).toBeHidden();
  await expect(button('Home')).toBeDisabled();
  await picture(page).click();
  await page.keyboard.press('ControlOrMeta+b');
  await expect(page.getByText('Watch mode leaves the phone alone')).toBeVisible();
  await phoneMenu(page, 'Long screenshot…');
  await expect(page.getByRole('dialog')).toBeHidden();

  await button('Drive').click();
  await button('Maximise the open tab').click();
  await page.keyboard.press('ControlOrMeta+b');
  await expect(page.getByText('its picture is out of sight')).toBeVisible();
  await button('Restore the open tab').click();

  await page.keyboard.press('ControlOrMeta+e');
  await expect.poll(phone.keys).toEqual([KEY.APP_SWITCH]);
  expect(await phone.taps()).toEqual([]);
  await expect(picture(page)).toHaveAttribute('data-input-size', '1080x2400');
});

test('the palette finds commands and settings by the words that people use', async () => {
  const wanted = {
    offset: /missed|offset/i,
    logcat: /log/i,
    apk: /install/i,
    crash: /crash|bug/i,
    dark: /dark mode/i,
    'dark theme': /dark mode|appearance/i,
    wifi: /wi-fi/i,
    uninstall: /app/i,
    selector: /tree|selector|inspector/i,
    'api key': /model/i,
    'Take the screenshots': /screenshot/i,
    landscape: /rotate/i,
    retention: /runs/i,
  };
  await page.keyboard.press('ControlOrMeta+k');
  const palette = page.getByRole('dialog', { name: 'Commands' });
  for (const [words, title] of Object.entries(wanted)) {
    await palette.getByRole('combobox').fill(words);
    const firstThree = async () => (await palette.getByRole('option').allInnerTexts()).slice(0, 3).join();
    await expect.poll(firstThree, words).toMatch(title);
  }
  await palette.getByRole('combobox').fill('theme setting');
  await page.keyboard.press('Enter');
  await expect(button('As the system')).toBeFocused();
  await page.keyboard.press('Escape');
});

test('the palette has every field of every settings page, and leads to it', async () => {
  const settings = page.getByRole('dialog', { name: 'Settings' });
  const fields = settings.locator(':is(.field, .toggle) > label > span');
  const wanted: string[] = [];
  await button('Settings').click();
  await expect(fields.first()).toBeVisible();
  for (const link of await settings.getByRole('navigation').getByRole('button').all()) {
    await link.click();
    const title = await link.innerText();
    wanted.push(...(await fields.allTextContents()).map((label) => `${title} › ${label}`));
  }
  await page.keyboard.press('Escape');

  const search = page.getByRole('combobox', { name: 'Search commands' });
  await page.keyboard.press('ControlOrMeta+k');
  const offered = await page.locator('.palette-list .grow').allTextContents();
  expect(wanted.length).toBeGreaterThan(30);
  expect(offered).toEqual(expect.arrayContaining(wanted));
  await page.keyboard.press('Escape');

  for (const [words, field] of [
    ['rate limit', 'Retries'],
    ['max steps', 'Steps'],
    ['passwords', 'Name of the secret'],
  ] as const) {
    await page.keyboard.press('ControlOrMeta+k');
    await search.fill(words);
    await page.keyboard.press('Enter');
    await expect(settings.getByLabel(field, { exact: true })).toBeFocused();
    await expect(settings.getByLabel(field, { exact: true })).toBeInViewport();
    await page.keyboard.press('Escape');
  }
});

test('each pane can fill the window, and goes back to where it was', async () => {
  // Notices take their room from the open tab, and those of earlier tests may still be there.
  await page.reload();
  await expect(picture(page)).toHaveAttribute('data-input-size', '1080x2400');
  await showDock(page, 'Logs');
  const panes = {
    'the dock': page.getByRole('region', { name: 'Dock' }),
    'the phone': page.getByRole('region', { name: 'Screen' }),
    'the open tab': page.getByRole('region', { name: 'Tabs' }),
    'the Agent pane': page.getByRole('region', { name: 'Agent', exact: true }),
  };
  for (const [name, pane] of Object.entries(panes)) {
    const before = await boxOf(pane);
    const toggle = () => runCommand(page, `maximize ${name}`);
    await toggle();
    await expect.poll(async () => (await boxOf(pane)).width).toBeGreaterThan(1250);
    expect((await boxOf(pane)).height).toBeGreaterThan(600);
    for (const other of Object.values(panes)) if (other !== pane) await expect(other).toBeHidden();
    await toggle();
    await expect.poll(() => boxOf(pane)).toEqual(before);
  }
  await button('Close the dock').click();
});

test('a lost connection is told once, and nothing says that the picture is live', async () => {
  await expect(page.getByTestId('picture-state')).toHaveText('Live');
  await phone.unplug();
  await expect(picture(page)).toHaveAttribute('data-interrupted', 'true');
  await expect(page.getByRole('region', { name: 'Notices' })).toContainText('is offline');
  await expect(page.getByText(`${phone.address} is offline`).filter({ visible: true })).toHaveCount(1);
  await expect(page.getByTestId('picture-state')).toHaveText('Offline');
  await expect(page.getByTestId('device-picker')).toContainText('Offline');
  await phone.plug();
  await expect(page.getByTestId('picture-state')).toHaveText('Live');
});

test("a restart keeps the tab, the dock, the sizes of the panes, a saved filter and the phone's name", async () => {
  const stageWidth = async () =>
    Math.round((await boxOf(page.getByRole('region', { name: 'Screen' }))).width);
  const fitted = await stageWidth();
  await tab('Runs').click();
  await showDock(page, 'Logs');
  await page.getByLabel('Lowest level').selectOption('Errors and up');
  await button('Filters').click();
  await chooseItem(page, 'Save this filter…');
  await page.keyboard.type('Only errors\n');
  await (await openPicker(page)).getByRole('button', { name: 'Rename Virtual Phone' }).click();
  await page.keyboard.type('Desk phone\n');
  await page.keyboard.press('Escape');
  await expect(page.getByTestId('device-picker')).toHaveText(/^Desk phoneVirtual1080×2400 · Android \d+$/);
  await page.getByRole('separator', { name: 'Resize the phone' }).press('ArrowRight');
  await expect.poll(stageWidth).toBeGreaterThan(fitted + 20);
  const chosen = await stageWidth();

  await app.close();
  app = await openConsole({ device: phone.address, home: app.home, size });
  page = app.page;
  await expect(tab('Runs')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByTestId('device-picker')).toContainText('Desk phone');
  await expect.poll(stageWidth).toBe(chosen);
  await button('Filters').click();
  await chooseItem(page, 'Only errors');
  await expect(page.getByLabel('Log query')).toHaveValue('level:error');
  await expect(page.getByLabel('Lowest level')).toHaveValue('error');
});

test('a window that was left on the Logs or the Coordinates tab opens on what has replaced it', async () => {
  for (const [old, shown] of [
    ['coordinates', 'Taps'],
    ['logs', 'Logs'],
  ] as const) {
    const stored = JSON.stringify({ version: 1, state: { tab: old, devicesFolded: true } });
    await page.evaluate((text) => localStorage.setItem('workspace', text), stored);
    await page.reload();
    await expect(page.getByRole('tabpanel', { name: shown })).toBeVisible();
  }
});
