import { expect, test, type Page } from '@playwright/test';
import { openConsole, picture, openPicker, type OpenConsole } from '../support/console';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let app: OpenConsole;
let page: Page;

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  phone = await startVirtualPhone();
  await phone.setPace('quick', { caret: true });
  await phone.stage({
    elements: [{ id: 'note', hint: 'Note', editable: true, bounds: [0, 300, 1000, 500] }],
  });
  await phone.shell('input tap 500 400');
  app = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
  ({ page } = app);
});
test.afterEach(() => expect(app.problems).toEqual([]));
test.afterAll(async () => {
  await app.close();
  await phone.stop();
});

const button = (name: string) => page.getByRole('button', { name, exact: true });
const status = () => page.getByTestId('tree-status');
const readings = async () => (await phone.treeReads()).length;

test('a locked phone says so on the stage and is woken there, and all the while the open tab reads no tree', async () => {
  await phone.lock('swipe');
  await expect(page.getByText('Locked.')).toBeVisible();
  await button('Wake').click();
  await expect(page.getByText('Locked.')).toBeHidden();
  expect(await phone.state()).toMatchObject({ locked: false, focused: 'note' });
  await expect(page.getByRole('tab', { name: 'Inspector' })).toHaveAttribute('aria-selected', 'true');
  expect(await readings()).toBe(0);
});

test('driving reads trees, but never under TalkBack, and lets go when the window loses the focus', async () => {
  const isHeld = async () => (await phone.state()).uiAutomationHeld;
  const asked = async () =>
    (await phone.shellHistory()).filter((line) => line.includes('accessibility_services')).length;
  await phone.shell(
    'settings put secure enabled_accessibility_services com.google.android.marvin.talkback/.TalkBackService',
  );
  await picture(page).hover();
  await expect.poll(asked).toBeGreaterThan(1);
  expect(await readings()).toBe(0);
  await phone.shell('settings delete secure enabled_accessibility_services');
  await expect.poll(async () => (await phone.treeReads()).at(-1)?.source).toBe('live');
  expect(await isHeld()).toBe(true);
  await page.evaluate(() => window.dispatchEvent(new Event('blur')));
  await expect.poll(isHeld).toBe(false);
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
});

test('a live reader that fails is named, with the offer of UiAutomator2, which one click accepts and one switch releases', async () => {
  await phone.setFault('reader-crashes', true);
  await phone.setIdleTimeout(300);
  await phone.stage({ elements: [{ text: 'Loading' }, { class: 'ProgressBar' }] });
  await button('Inspect').click();
  const offer = page.getByTestId('fast-tree-offer');
  await expect(offer).toContainText(
    /basic one, which is slower.*NoSuchMethodError.*two APKs.*ports 6790 and 7810.*To remove it/,
  );
  await expect(page.getByText('The screen never came to rest')).toBeVisible();
  await button('Use UiAutomator2').click();
  await expect.poll(async () => (await phone.treeReads()).at(-1)?.source).toBe('uiautomator2');
  await expect(status()).toHaveText(/^\d+ nodes$/);
  await expect(offer).toBeHidden();
  await phone.setPace('quick');

  await (await openPicker(page)).getByRole('switch', { name: 'Let Tapscope read' }).click();
  await expect(page.getByText('elements are left to other tools')).toBeVisible();
  await expect.poll(async () => (await phone.state()).uiAutomationHeld).toBe(false);
  await (await openPicker(page)).getByRole('switch', { name: 'Let Tapscope read' }).click();
  await page.keyboard.press('Escape');
  await phone.open('DealsActivity');
  await expect(page.getByRole('treeitem').filter({ hasText: 'Deals' }).first()).toBeVisible();
});

test('UiAutomator2 is removed where the offer said, and does not come back by itself', async () => {
  const servers = async () => (await phone.state()).packages.filter((name) => name.startsWith('io.appium'));
  expect(await servers()).toHaveLength(2);
  await phone.setFault('reader-crashes', false);
  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('dialog').getByText('Inspector', { exact: true }).click();
  await button('Remove it from this phone').click();
  await expect(page.getByText('UiAutomator2 was removed from the phone.')).toBeVisible();
  expect(await servers()).toEqual([]);
  await page.keyboard.press('Escape');

  await phone.open('WifiActivity');
  await expect(page.getByRole('treeitem').filter({ hasText: 'Use Wi-Fi' }).first()).toBeVisible();
  expect([(await phone.treeReads()).at(-1)?.source, await servers()]).toEqual(['live', []]);
});
