import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import { captures, hasCaptures } from '../support/captures';
import { dropFiles, openConsole, pagePoint, phoneMenu, picture, type OpenConsole } from '../support/console';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let app: OpenConsole;
let page: Page;

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  phone = await startVirtualPhone();
  app = await openConsole({ device: phone.address, size: { width: 1400, height: 860 } });
  ({ page } = app);
  await button('Inspect').click();
});
test.afterEach(() => expect(app.problems).toEqual([]));
test.afterAll(async () => {
  await app.close();
  await phone.stop();
});

const button = (name: string) => page.getByRole('button', { name, exact: true });
const search = () => page.getByRole('searchbox', { name: 'Search the tree' });
const row = (text: string) => page.getByRole('treeitem').filter({ hasText: text });
const details = () => page.getByRole('region', { name: 'Selected node' });
const status = () => page.getByTestId('tree-status');

/** Opens a screen and waits until the pane has its tree. */
async function show(activity: string, label: string) {
  await phone.open(activity);
  await search().fill(label);
  await expect(row(label).first()).toBeVisible();
  await expect(status()).toHaveText(/^[\d,]+ nodes$/);
  await search().fill('');
}

/** Read on the phone's side, so that it owes nothing to our parser. */
async function boundsOnPhone(attribute: string) {
  const pattern = new RegExp(`${attribute}[^>]*bounds="\\[(\\d+),(\\d+)]\\[(\\d+),(\\d+)]"`);
  return pattern
    .exec(await phone.screenXml())!
    .slice(1)
    .map(Number);
}
const middle = ([l, t, r, b]: number[]) => pagePoint(page, (l + r) / 2, (t + b) / 2);

/** The selection, and the line drawn on the canvas, both lie on these bounds. */
async function expectBoxOn([l, t, r, b]: number[]) {
  await expect(async () => {
    const box = (await page.getByTestId('selected-box').boundingBox())!;
    const wanted = [...(await pagePoint(page, l, t)), ...(await pagePoint(page, r, b))];
    const found = [box.x, box.y, box.x + box.width, box.y + box.height];
    expect(Math.max(...found.map((value, side) => Math.abs(value - wanted[side])))).toBeLessThan(1);
    const drawn = await page.getByTestId('tree-boxes').evaluate((canvas: HTMLCanvasElement, [left, top]) => {
      const shown = canvas.getBoundingClientRect();
      const scale = canvas.width / shown.width;
      const { data } = canvas
        .getContext('2d')!
        .getImageData((left - shown.left) * scale - 1, (top - shown.top) * scale - 1, 4, 4);
      return Math.max(...data) > 0 && scale > devicePixelRatio * 0.98;
    }, wanted);
    expect(drawn).toBe(true);
  }).toPass();
}

test('hover and selection are linked both ways, and a selector is copied', async () => {
  await show('DealsActivity', 'Sold out');
  const bounds = await boundsOnPhone('text="Sold out"');
  await page.mouse.move(...(await middle(bounds)));
  await expect(row('Sold out')).toHaveAttribute('data-hovered', 'true');
  await page.mouse.click(...(await middle(bounds)));
  await expect(row('Sold out')).toHaveAttribute('aria-selected', 'true');
  await expect(details()).toContainText(`[${bounds[0]},${bounds[1]}][${bounds[2]},${bounds[3]}]`);
  await expect(details()).toContainText('disabled');
  await button('Appium').click();
  await expect(details()).toContainText('AppiumBy');
  await button('Copy the selector').first().click();
  await expect.poll(() => app.clipboardText()).toBe('AppiumBy.id("com.example.shop:id/sold_out")');

  await row('Mystery box').hover();
  await expect(page.locator('.node-tag')).toContainText('Mystery box');
  await row('Mystery box').click();
  await expectBoxOn(await boundsOnPhone('text="Mystery box"'));
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await expect(row('Mystery box')).toHaveCount(0);
  await page.keyboard.press('ArrowDown');
  await expect(row('Sold out')).toHaveAttribute('aria-selected', 'true');
  expect(await phone.taps()).toEqual([]);
});

test('an element under another is stepped to, and said to be covered (aya 22)', async () => {
  const at = await middle(await boundsOnPhone('text="Hidden offer"'));
  await page.mouse.click(...at);
  await expect(details().getByRole('heading')).toContainText('Spin to win');
  await expect(async () => {
    await page.mouse.click(...at);
    await expect(details().getByRole('heading')).toContainText('Hidden offer', { timeout: 500 });
  }).toPass();
  await expect(details()).toContainText(/covered by Button "Spin to win"/);
  await button('Previous node at this point').click();
  await expect(details().getByRole('heading')).not.toContainText('Hidden offer');
});

test('the wheel scrolls the phone, and the boxes follow the list', async () => {
  await show('CatalogActivity', 'Alpine Mug');
  const label = 'Alpine Mug';
  const before = await boundsOnPhone(`text="${label}"`);
  await search().fill(label);
  await row(label).first().click();
  await search().fill('');
  await page.mouse.move(...(await pagePoint(page, 540, 1400)));
  await page.mouse.wheel(0, 25);
  await expect.poll(() => boundsOnPhone(`text="${label}"`)).not.toEqual(before);
  await expectBoxOn(await boundsOnPhone(`text="${label}"`));
});

test('a screen with a spinner has its own boxes, and a click made at once picks none of the screen before', async () => {
  await button('Drive').click();
  await page.evaluate(() => window.dispatchEvent(new Event('blur')));
  await expect.poll(async () => (await phone.state()).uiAutomationHeld).toBe(false);
  let start = () => {};
  const starting = new Promise<undefined>((resolve) => (start = () => resolve(undefined)));
  await phone.onShell(/TreeReader/, () => starting);
  const bounds = [100, 600, 980, 740] as [number, number, number, number];
  await phone.stage({
    elements: [{ class: 'ProgressBar' }, { text: 'Cancel upload', clickable: true, bounds }],
  });
  await expect(status()).toContainText('out of date');
  await button('Inspect').click();
  await page.mouse.click(...(await middle(bounds)));
  await expect(page.getByTestId('tree-boxes')).toHaveCount(0);
  start();
  await expect(details().getByRole('heading')).toContainText('Cancel upload');
  await expectBoxOn(bounds);
  await show('DealsActivity', 'Sold out');
});

test('XPath and the filters narrow the list', async () => {
  await search().fill('//*[@text="Claim"]');
  await expect(page.getByRole('treeitem')).toHaveCount(2);
  await search().fill('//*[');
  await expect(page.getByText('That locator cannot be used')).toBeVisible();
  await search().fill('Mystery');
  await button('Only interactive nodes').click();
  await expect(page.getByText('No node matches')).toBeVisible();
  await button('Only interactive nodes').click();
  await search().fill('');
});

test('the accessibility view pictures each finding, and Accept is remembered', async () => {
  await phone.open('DealsActivity');
  await button('Accessibility').click();
  const small = page.getByRole('listitem').filter({ hasText: 'Small touch target' }).first();
  await expect(small.locator('image')).toHaveAttribute('href', /^data:image/);
  await small.getByRole('button', { name: 'Accept' }).click();
  await expect(small.getByRole('button', { name: 'Reopen' })).toBeVisible();
  await button('Check again').click();
  await expect(small.getByRole('button', { name: 'Reopen' })).toBeVisible();
  await button('Tree').click();
});

test('a bottom tab keeps its box under a short root, resizing, zoom and another monitor scale (appium 13685, appium-inspector 1680)', async () => {
  await page.getByLabel('Tree source').selectOption('dump');
  await phone.setFault('short-root', true);
  await show('CatalogActivity', 'Alpine Mug');
  const bounds = await boundsOnPhone('text="Account"');
  await page.mouse.click(...(await middle(bounds)));
  await expectBoxOn(bounds);
  await app.resize(1280, 720);
  await expectBoxOn(bounds);
  await phoneMenu(page, 'Zoom in');
  await expectBoxOn(bounds);
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setDeviceMetricsOverride', {
    width: 0,
    height: 0,
    deviceScaleFactor: 1.5,
    mobile: false,
  });
  await expect.poll(() => page.evaluate(() => devicePixelRatio)).toBe(1.5);
  await expectBoxOn(bounds);
  await session.send('Emulation.clearDeviceMetricsOverride');
  await page.getByTitle('Fit the picture').click();
  await app.resize(1400, 860);
  await phone.setFault('short-root', false);
});

test('a tree goes stale, is dropped by a rotation, fails with its reason, and comes back (AndroidViewClient 257, AppAgent 39, midscene 1362)', async () => {
  await phone.setFault('never-idle', true);
  await phone.setIdleTimeout(600_000);
  await phone.open('SignInActivity');
  await expect(status()).toContainText(/out of date.*s old/);
  await phone.rotate(1);
  await expect(picture(page)).toHaveAttribute('data-input-size', '2400x1080');
  await expect(page.getByTestId('tree-boxes')).toHaveCount(0);
  await expect(page.getByRole('treeitem')).toHaveCount(0);

  await phone.setIdleTimeout(50);
  await button('Read the tree again').click();
  await expect(status()).toContainText('failed');
  await expect(page.getByText(/never came to rest/)).toBeVisible();
  await phone.setFault('never-idle', false);
  await button('Read the tree again').click();
  await show('SignInActivity', 'Email');
  const bounds = await boundsOnPhone('id/email"');
  await page.mouse.click(...(await middle(bounds)));
  await expectBoxOn(bounds);
  await phone.rotate(0);
  await page.getByLabel('Tree source').selectOption('live');
  await phone.open('CanvasActivity');
  await expect(status()).toContainText('no usable labels');
});

test('the focused node is followed, and a diff lists what changed', async () => {
  await show('Settings', 'Bluetooth');
  await button('Diff').click();
  await button('Keep this tree').click();
  await expect(page.getByText(/No differences/)).toBeVisible();
  await phone.shell('input keyevent KEYCODE_DPAD_DOWN');
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText('focused false → true');
  await button('Tree').click();
  await button('Follow the focused node').click();
  await expect(page.getByRole('treeitem', { selected: true })).toContainText('focused');
  const first = await details().getByLabel('Attributes').textContent();
  await phone.shell('input keyevent KEYCODE_DPAD_DOWN');
  await expect(details().getByLabel('Attributes')).not.toHaveText(first!);
  await button('Follow the focused node').click();
});

test('at 1280×720 it shows 15 rows beside a node’s details, and keeps the selection across tabs', async () => {
  await app.resize(1280, 720);
  await show('CatalogActivity', 'Alpine Mug');
  await page.getByRole('treeitem').nth(3).click();
  const chosen = await details().getByRole('heading').innerText();
  await expect(
    details().getByRole('region', { name: 'Selectors' }).getByRole('button').first(),
  ).toBeInViewport();
  const [list, first] = [
    (await page.getByRole('tree').boundingBox())!,
    (await page.getByRole('treeitem').first().boundingBox())!,
  ];
  expect(list.height / first.height).toBeGreaterThanOrEqual(15);

  await button('Drive').click();
  await page.getByRole('tab', { name: 'Runs' }).click();
  await page.getByRole('tab', { name: 'Inspector' }).click();
  await expect(details().getByRole('heading')).toHaveText(chosen, { useInnerText: true });
  await button('Inspect').click();
  await app.resize(1400, 860);
  await show('Settings', 'Bluetooth');
});

test('UiAutomator2 is installed only once it is agreed to', async () => {
  await page.getByLabel('Tree source').selectOption('uiautomator2');
  await expect(page.getByRole('dialog')).toContainText('installs two APKs');
  expect((await phone.state()).packages.join()).not.toContain('appium');
  await button('Install and use').click();
  await expect.poll(async () => (await phone.treeReads()).at(-1)?.source).toBe('uiautomator2');
  await page.getByLabel('Tree source').selectOption('live');
});

test('a snapshot is saved, and opens after the phone has moved on', async () => {
  const file = join(app.home, 'settings.tapsnap');
  await app.answerDialogs(file);
  await button('Save a snapshot').click();
  await expect(page.getByText('Saved settings.tapsnap')).toBeVisible();
  const bounds = await boundsOnPhone('text="Airplane mode"');
  await phone.unplug();
  await button('Open a snapshot').first().click();
  await expect(page.getByAltText('settings.tapsnap')).toBeVisible();
  await page.mouse.click(...(await middle(bounds)));
  await expect(details()).toContainText(/Airplane mode.* dp/);
  await expectBoxOn(bounds);
});

test('real screens, dropped with an XML saved by PowerShell, have their boxes on their elements', async () => {
  test.skip(!hasCaptures);
  for (const image of captures('screens', /_(001|010|014|021)_.*\.(png|jpg)$/)) {
    const xml = readFileSync(image.replace(/\.\w+$/, '.xml'), 'utf8');
    const saved = join(app.home, 'dump.xml');
    writeFileSync(saved, `\ufeff${xml}\r\nUI hierchary dumped to: /dev/tty\r\n`, 'utf16le');
    await dropFiles(page, image, saved);
    await expect(page.getByAltText(basename(image))).toBeVisible();
    const [, text, ...bounds] = / text="([^"&]+)"[^>]*bounds="\[(\d+),(\d+)]\[(\d+),([1-9]\d+)]"/.exec(xml)!;
    await search().fill(`//*[@text="${text}"]`);
    await row(text).first().click();
    await search().fill('');
    await expectBoxOn(bounds.map(Number));
  }
});
