/** Takes each walk-through of the manual in the real app, and writes its pictures to docs/images. */
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import sharp from 'sharp';
import { more, pagePoint, showDock } from '../support/console';
import { repository } from '../support/environment';
import { type Desk, openDesk } from './desk';

let desk: Desk;

test.beforeEach(async () => {
  desk = await openDesk();
  await desk.configure('appearance', { theme: 'light' });
});
test.afterEach(async () => {
  await desk.close();
  expect(desk.problems).toEqual([]);
});

async function keep(name: string, pointer?: [x: number, y: number]) {
  await desk.atRest();
  if (pointer) await desk.page.mouse.move(...(await pagePoint(desk.page, ...pointer)), { steps: 5 });
  await sharp(await desk.page.screenshot())
    .png({ palette: true, dither: 0, effort: 10 })
    .toFile(join(repository, 'docs/images', `${name}.png`));
}

async function clickOn(label: string, activity?: string) {
  await desk.atRest();
  const { x, y } = await desk.placeOf(label);
  await desk.clickAt(x, y);
  if (activity) await expect.poll(async () => (await desk.phone.state()).activity).toBe(activity);
}

test('drive and inspect', async () => {
  const { page, pane, button, showTab } = desk;
  await page.mouse.move(...(await pagePoint(page, 945, 1000)));
  await expect(pane.getByRole('treeitem').first()).toBeVisible();
  await showTab('Taps');
  await clickOn('Add Alpine Mug');
  await pane.getByText('How the point was worked out').click();
  await expect(pane.getByRole('list', { name: 'Conversions' })).toBeVisible();
  await keep('drive');

  await showTab('Inspector');
  await button('Inspect').click();
  await expect(pane.getByRole('treeitem').first()).toBeVisible();
  await clickOn('Add Alpine Lamp');
  await button('Appium').click();
  await keep('inspector', [945, 1200]);

  await button('Drive').click();
  await page.getByRole('textbox', { name: 'Prompt' }).fill('tap "Cart", tap "Catalog", expect "Alpine Mug"');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Passed', { exact: true })).toBeVisible({ timeout: 90_000 });
  await button('Inspect').click();
  await pane
    .getByRole('treeitem', { name: /Alpine Mug/ })
    .first()
    .click();
  await keep('console');

  await showTab('Runs');
  await pane.getByText('tap "Cart"').click();
  await pane
    .getByText('Tap “Cart”', { exact: true })
    .or(pane.getByText('Tap "Cart"', { exact: true }))
    .first()
    .click();
  await expect(button('Back to live')).toBeVisible();
  await keep('runs');
});

test('the workbench and the doctor', async () => {
  const { page, pane, button, showTab } = desk;
  await showTab('Taps');
  await more(page, 'taps', /^Workbench/);
  await page.getByLabel('The model’s answer').fill('{"bbox_2d": [789, 400, 961, 453]}');
  await pane.getByRole('combobox', { name: 'Family' }).selectOption('qwen3-vl');
  await pane.getByText('How the point was worked out').click();
  await expect(pane.getByRole('list', { name: 'Conversions' })).toBeVisible();
  await keep('coordinates-trace');

  await button('Back to the taps').click();
  await more(page, 'taps', 'Type or paste taps that missed');
  await page
    .getByLabel('Pairs of points')
    .fill('945,604 -> 945,520\n135,2200 -> 135,2116\n540,1444 -> 540,1360');
  await expect(pane).toContainText('Correction');
  await keep('offset-doctor');
});

test('report a bug', async () => {
  const { page, button } = desk;
  const pane = await showDock(page, 'Logs');
  await clickOn('Deals', 'DealsActivity');
  await clickOn('Account', 'AccountActivity');
  await button('Inspect').click();
  await expect(page.getByText('Tree up to date')).toBeVisible();
  await button('Drive').click();
  await clickOn('Crash the app');
  const notice = page.getByRole('region', { name: 'Notices' }).getByRole('alert');
  await notice.getByRole('button', { name: 'Show in log' }).click();
  await keep('crash');

  await button('Maximise the dock').click();
  await button('Select no line').click();
  await pane.getByLabel('Log query').fill('package:com.example.shop -tag:chatty');
  await keep('logs');
  await button('Restore the dock').click();

  await notice.getByRole('button', { name: 'Report a bug' }).click();
  const dialog = page.getByRole('dialog', { name: 'Report a bug' });
  await dialog.getByLabel('Description').fill('The order history should open.');
  await expect(button('Save the zip…')).toBeEnabled();
  await keep('bug-report');
});

test('give a demo', async () => {
  const { page, model, button } = desk;
  const because = (thought: string, target: string) =>
    JSON.stringify({ thought, action: 'tap', args: { target } });
  await desk.useModel();
  model.play([
    because('The lamp is on this page, so I add it to the cart.', 'Add Alpine Lamp'),
    because('The cart shows what it will cost.', 'Cart'),
    because('The account page is where the warning is.', 'Account'),
    because('The goal asks what deleting warns of, so I open that question.', 'Delete account'),
    JSON.stringify({
      thought: 'The warning is on the screen, and I stop before deleting anything.',
      action: 'finish',
      args: {
        success: true,
        message:
          'The lamp is in the cart. Deleting the account warns that orders and favourites will be lost.',
        check: { textPresent: 'Delete your account?' },
      },
    }),
  ]);
  await button('Present').click();
  const captions = page.getByRole('complementary', { name: 'Captions' });
  await captions
    .getByRole('textbox', { name: 'Prompt' })
    .fill('Put the Alpine Lamp in the cart, then tell me what deleting the account warns of');
  await page.keyboard.press('Enter');
  const approval = captions.getByRole('region', { name: 'Approval' });
  await expect(approval).toBeVisible({ timeout: 90_000 });
  await keep('presenting');
  await approval.getByRole('button', { name: 'Approve' }).click();
  await expect(captions.getByRole('region', { name: 'Ending' })).toContainText('Passed', { timeout: 90_000 });
  await keep('presenting-ending');
});

test('inside a WebView', async () => {
  const { pane, button, showTab } = desk;
  await desk.phone.open('TicketsActivity');
  await showTab('Inspector');
  await button('Inspect').click();
  await expect(pane.getByRole('treeitem').filter({ hasText: 'Star Hall' })).toBeVisible();
  await desk.clickAt(540, 1340);
  await button('Appium').click();
  await keep('webview', [540, 1580]);
});
