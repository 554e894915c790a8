import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Page, type Route } from '@playwright/test';
import { hasAdb, startAdbServer } from '../support/adb-server';
import { capture, hasCaptures } from '../support/captures';
import { dropFiles, openConsole, pagePoint, picture, type OpenConsole } from '../support/console';
import { appiumLog, maestroHierarchy, maestroLog, w3cTap } from '../support/tap-records';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let window: OpenConsole;
let page: Page;

const button = (name: string) => page.getByRole('button', { name, exact: true });
const pane = () => page.getByRole('tabpanel', { name: 'Taps' });
const rows = () => pane().getByRole('list', { name: 'Touches' }).getByRole('button');
const answer = () => pane().getByRole('region', { name: 'Chosen touch' }).getByRole('status').first();
const drawn = (name: string) => page.getByTestId('taps-layer').locator(`[data-name="${name}"]`);

const click = async (x: number, y: number) => page.mouse.click(...(await pagePoint(page, x, y)));

function save(name: string, text: string) {
  writeFileSync(join(window.home, name), text);
  return join(window.home, name);
}

async function placeOf(name: string) {
  const [mark, whole] = [(await drawn(name).last().boundingBox())!, (await picture(page).boundingBox())!];
  return [
    ((mark.x + mark.width / 2 - whole.x) * 1080) / whole.width,
    ((mark.y + mark.height / 2 - whole.y) * 2400) / whole.height,
  ];
}

/** A tap that comes while the new screen's frames arrive is rightly explained by the movement. */
async function showAtRest(screen: Parameters<VirtualPhone['stage']>[0]) {
  const before = await picture(page).screenshot();
  await phone.stage(screen);
  let last = before;
  const rests = async () => {
    const earlier = last;
    last = await picture(page).screenshot();
    return !last.equals(before) && last.equals(earlier);
  };
  await expect.poll(rests, { intervals: [500] }).toBe(true);
}

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  phone = await startVirtualPhone();
  window = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
  page = window.page;
});

test.afterEach(() => expect(window.problems).toEqual([]));
test.afterAll(() => Promise.all([window?.close(), phone?.stop()]));

test('a dropped Appium log that names its elements gives the cause and the line in one click', async () => {
  const places = [
    [800, 770],
    [400, 2000],
    [40, 350],
  ] as const;
  const requests = places.flatMap(([x, y], index) => [
    ['POST', 'element', { using: 'id', value: `item${index}` }, { ELEMENT: `e${index}` }] as const,
    ['GET', `element/e${index}/rect`, {}, { x, y, width: 240, height: 90 }] as const,
    ['POST', 'actions', w3cTap(x + 120, y + 45 - 84)] as const,
  ]);
  await dropFiles(page, save('appium.log', appiumLog(requests)));
  await expect(rows()).toHaveCount(3);
  await button('It missed').click();
  await expect(answer()).toHaveText(
    /^Status bar or cutout shift: the taps land 84 px too high, .* also allow 8\d to 8\d px\.$/,
  );
  await expect(pane()).toContainText('Correction: send (x, y + 84)');
  await expect(pane()).toContainText('getSystemBars()');
  await expect(pane()).toContainText('line 11 of appium.log');
  await expect(pane().getByRole('figure')).toHaveText([/^Before/, /^After the correction/]);
  await expect(pane().getByText('Rotated by 90°')).toBeHidden();
});

test('a record that is dropped before the page has loaded is explained, with no phone at all', async () => {
  const alone = await openConsole();
  try {
    // The page's script is held back until the drop is over.
    let script: Route | undefined;
    await alone.page.getByRole('tablist').waitFor();
    await alone.page.route('**/index-*.js', (route) => void (script = route));
    await alone.page.reload({ waitUntil: 'commit' });
    await expect.poll(() => script !== undefined).toBe(true);
    await dropFiles(alone.page, join(window.home, 'appium.log'));
    await expect(alone.page.getByRole('tablist')).toHaveCount(0);
    await script!.continue();
    await alone.page.getByRole('button', { name: 'It missed' }).click();
    await expect(alone.page.getByRole('tabpanel', { name: 'Taps' })).toContainText(
      'Correction: send (x, y + 84)',
    );
    expect(alone.problems).toEqual([]);
  } finally {
    await alone.close();
  }
});

test('a Maestro log shows that the element was disabled', async () => {
  await dropFiles(page, save('maestro.log', maestroLog));
  await rows().filter({ hasText: 'Pay, now' }).click();
  await pane().getByText('How the point was worked out').click();
  await expect(pane().getByRole('list', { name: 'Conversions' })).toContainText('540,955');
  await button('It missed').click();
  await expect(answer()).toHaveText('The tap hit “Pay, now”, but it was disabled.');
  await expect(pane()).toContainText('enabled: true');
});

test('a real Midscene dump shows its 15 taps on their pictures, and a dragged box names the element', async () => {
  test.skip(!hasCaptures);
  await dropFiles(page, capture('tap-records/midscene_1.0.3_dump.json'));
  await expect(page.getByTestId('taps-title')).toContainText('Midscene dump, 15 taps');
  await rows().filter({ hasText: 'Search button' }).click();
  await expect(page.getByAltText(/Search button/)).toBeVisible();
  await expect(pane().getByRole('list', { name: 'Conversions' })).toContainText('Midscene’s dp195,296');
  expect(await placeOf('point')).toEqual([expect.closeTo(536, -1), expect.closeTo(814, -1)]);
  await button('It missed').click();
  await expect(page.getByText('Drag a box around the element')).toBeVisible();
  await page.mouse.move(...(await pagePoint(page, 100, 880)));
  await page.mouse.down();
  await page.mouse.move(...(await pagePoint(page, 980, 980)));
  await page.mouse.up();
  await expect(answer()).toContainText(/too high/);
});

test('maestro hierarchy opens as a tree, and a pasted locator is tried on it', async () => {
  await dropFiles(page, save('hierarchy.json', maestroHierarchy));
  const inspector = page.getByRole('tabpanel', { name: 'Inspector' });
  await page.getByLabel('Search the tree').fill('AppiumBy.accessibilityId("Pay")');
  await expect(inspector).toContainText('1 found');
  await page.getByLabel('Search the tree').fill("driver.find_element(AppiumBy.ACCESSIBILITY_ID, 'pay')");
  const nearest = inspector.getByRole('region', { name: 'Nearest elements' });
  await expect(nearest).toContainText('differs in letter case');
  await button('Copy the locator that works').click();
  await expect.poll(window.clipboardText).toBe('driver.find_element(AppiumBy.ID, "shop:id/pay")');
  await nearest.getByRole('button').first().click();
  await button('Appium').click();
  await page.getByLabel('Language').selectOption('JavaScript');
  await expect(inspector.getByRole('region', { name: 'Selectors' })).toContainText('$("id=shop:id/pay")');
  await page.getByLabel('Search the tree').fill('');
  expect(await phone.inputs(), 'nothing so far has reached the phone').toEqual([]);
});

test('a logged point beyond a size override is drawn outside the screen, and fits the panel', async () => {
  await button('Drive').click();
  await phone.setSize({ width: 720, height: 1600 });
  await expect(picture(page)).toHaveAttribute('data-input-size', '720x1600');
  await page.getByRole('tab', { name: 'Taps' }).click();
  await page.getByLabel('A point to explain').fill('675,2070');
  await page.keyboard.press('Enter');
  const coordinates = page.getByRole('tabpanel', { name: 'Taps' });
  await expect(coordinates).toContainText('this fits the panel');
  const box = async (selector: string) =>
    (await coordinates.getByRole('figure').locator(selector).boundingBox())!;
  const [screen, point, whole] = [
    await box('[data-name="content"]'),
    await box('[data-name="point"]'),
    await box('svg'),
  ];
  expect(point.y).toBeGreaterThan(screen.y + screen.height);
  expect(point.y + point.height).toBeLessThan(whole.y + whole.height);
  await phone.setSize(null);
  await expect(picture(page)).toHaveAttribute('data-input-size', '1080x2400');
});

const offers = {
  name: 'offers',
  elements: [
    { class: 'TextView', text: 'Today’s offers', bounds: [40, 700, 600, 780] },
    { class: 'Button', text: 'Continue', desc: 'Continue', bounds: [240, 2000, 840, 2110], clickable: true },
    { class: 'Button', text: 'Filter', bounds: [760, 400, 1040, 500], clickable: true },
  ],
} as any;

test('live taps of another program are drawn as they happen, and lead to the cause', async () => {
  test.skip(!hasAdb);
  const adb = await startAdbServer();
  try {
    await phone.setFault('adbd-logs', true);
    await showAtRest(offers);
    await adb.connect(phone.address);
    await button('Watch').click();
    await expect(pane().getByRole('list', { name: 'Sources' })).toContainText(/workingAdb’s lines/);
    await expect(pane().locator('.taps-sources').getByRole('button').first()).toHaveText('Follow a log…');
    await expect(pane().getByRole('switch', { name: 'Show taps (fingers only)' })).toBeVisible();
    const reads = (await phone.treeReads()).length;
    await click(540, 2050);
    await adb.adb('shell', 'input tap 540 1971');
    await expect(rows()).toHaveText([/adb input: tap at 540,1971.*phone’s log/]);
    expect(await placeOf('point')).toEqual([expect.closeTo(540, -1), expect.closeTo(1971, -1)]);
    await adb.adb('shell', 'input tap 900 366');
    await expect(rows()).toHaveCount(2);
    expect(await phone.treeReads(), 'watching takes no tree').toHaveLength(reads);
  } finally {
    await adb.stop();
  }

  for (const [index, [x, y]] of [
    [260, 2090],
    [1020, 420],
  ].entries()) {
    await rows().nth(index).click();
    await button('It missed').click();
    await expect(page.getByText('Click the element that was meant.')).toBeVisible();
    await click(x!, y!);
    await expect(answer()).toContainText('too high');
  }
  await expect(answer()).toContainText('Status bar or cutout shift');
  await expect(pane()).toContainText('Correction: send (x, y + 84)');
  expect(await phone.taps(), 'only the other program has tapped').toHaveLength(2);
});
test('under Appium the tree comes through its session, and an element that moved is named on the frame from before', async () => {
  await button('Back to live').first().click();
  await phone.installAppium();
  await phone.startAppiumSession();
  const reads = async () =>
    (await phone.treeReads()).filter(({ source }) => source === 'uiautomator2').length;
  const showAndWait = async (top: number) => {
    const before = await reads();
    await phone.stage({
      elements: [
        { class: 'Button', text: 'Pay', id: 'pay', bounds: [240, top, 840, top + 110], clickable: true },
      ],
    });
    await expect.poll(reads).toBeGreaterThan(before);
  };
  await showAndWait(1000);
  await showAndWait(1300);
  await phone.appium('POST', '/actions', w3cTap(540, 1055));
  await expect(rows().last()).toContainText('Appium: tap at 540,1055');
  await phone.open('CatalogActivity');

  await page
    .getByRole('group', { name: 'Rewind' })
    .getByRole('button', { name: /Appium/ })
    .last()
    .click();
  await expect(rows().last()).toHaveAttribute('aria-current', 'true');
  await button('It missed').click();
  await expect(page.getByText('Click the element that was meant.')).toBeVisible();
  await click(300, 1380);
  await expect(answer()).toHaveText(
    '“Pay” moved 300 px down after it was read, and the tap went where it had been.',
  );
  await expect(pane()).toContainText(/The element: .*pay/);
  expect((await phone.appium('GET', '/source')).status, 'the session goes on').toBe(200);
});
