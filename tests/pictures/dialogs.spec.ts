/** Pictures every dialog and preview, and several phones, to be looked at, and fails where axe objects. */
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { chooseItem, more, openPicker, runCommand, showDock, writeFlow } from '../support/console';
import { jankyTrace, scriptPerfetto } from '../support/perfetto';
import { startVirtualPhone } from '../support/virtual-phone';
import { type Desk, openDesk } from './desk';
import { lookAt } from './look';

let desk: Desk;

test.beforeEach(async () => {
  test.setTimeout(600_000);
  desk = await openDesk();
});
test.afterEach(async () => {
  await desk.close();
  expect(desk.problems).toEqual([]);
});

async function look(name: string) {
  await expect(desk.page.locator('.spinner:visible')).toHaveCount(0, { timeout: 90_000 });
  await lookAt(desk, name);
}

async function lookAtDialog(name: string) {
  await expect(desk.page.getByRole('dialog')).toBeVisible();
  await look(name);
  await desk.page.keyboard.press('Escape');
  await expect(desk.page.getByRole('dialog')).toBeHidden();
}

test('the dialogs of the phone and its tools', async () => {
  const { page, pane, phone, button, showTab } = desk;
  const commands = [
    'Connect by address',
    'Pair by code',
    'Check device',
    'Phone clipboard',
    'Ready to present',
    'Long screenshot',
  ];
  for (const command of commands) {
    await runCommand(page, command);
    await lookAtDialog(command);
  }
  await button('Clear data').click();
  await lookAtDialog('Confirm');
  await pane.getByLabel('Tree source').selectOption('uiautomator2');
  await lookAtDialog('Consent');

  await showTab('Device');
  await button('Controls').click();
  await pane.getByRole('switch', { name: 'Wi-Fi' }).click();
  await lookAtDialog('Wi-Fi');
  await phone.shell('cd /sdcard; screencap -p /sdcard/shot.png; getprop > /sdcard/facts.txt');
  await button('Files').click();
  for (const file of ['shot.png', 'facts.txt']) {
    await button(`Open ${file}`).click();
    await lookAtDialog(`Preview of ${file}`);
  }
  await button('New folder').click();
  await lookAtDialog('New folder');
  await pane.getByLabel('Folder on the device').fill('/data/data/com.example.shop/shared_prefs');
  await page.keyboard.press('Enter');
  await pane
    .getByRole('button', { name: /^Open .*\.xml$/ })
    .first()
    .click();
  await lookAtDialog('Preferences');
  await scriptPerfetto(phone, jankyTrace());
  await button('Performance').click();
  await pane.getByLabel('Seconds').fill('1');
  await button('Record performance').click();
  await expect(pane.getByRole('region', { name: 'Binder delays' })).toBeVisible();
  await look('Performance');
});

test('the dialogs of taps, flows, runs, logs and reports', async () => {
  const { page, pane, phone, button, showTab } = desk;
  await showTab('Taps');
  const { x, y } = await desk.placeOf('Account');
  await desk.clickAt(x, y);
  await expect(button('Show its screen')).toBeVisible();
  await look('Tap by hand');
  await button('Enlarge the drawing').click();
  await lookAtDialog('Drawing');
  await button('It missed').click();
  await look('It missed');
  await button('Cancel').click();
  await button('Back to live').click();
  await button('Measure').click();
  await look('Measure');
  await button('Drive').click();

  await showTab('Flows');
  await button('Write one').click();
  await writeFlow(page, 'steps: [{ tap: Deal of the day }]');
  await pane.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(button('Open the run')).toBeVisible();
  await look('Failed flow');
  await more(page, 'the flow', 'Export the flow…');
  await lookAtDialog('Export');
  await more(page, 'the flow', 'New flow');
  await lookAtDialog('Discard');
  await button('Open the run').click();
  await look('Failed run');
  await more(page, 'the run', 'Delete the run');
  await lookAtDialog('Delete');
  await button('Drive').click();

  await phone.crash('com.example.shop');
  await button('Show stack').click();
  await lookAtDialog('Stack');
  await (await showDock(page, 'Logs')).getByLabel('Log query').fill('level:error');
  await button('Filters').click();
  await chooseItem(page, 'Save this filter…');
  await lookAtDialog('Filter');
  await page.getByRole('alert').getByRole('button', { name: 'Report a bug' }).click();
  await button('Ticket').click();
  await button('Video').click();
  await expect(page.getByRole('dialog').locator('video')).toBeVisible({ timeout: 120_000 });
  await look('Report video');
  await desk.answerDialogs(join(desk.home, 'bug.zip'));
  await button('Save the zip…').click();
  await button('Open as a run').click({ timeout: 120_000 });
  await button('Report').click();
  await look('Report as a run');
});

test('variants, and phones side by side', async () => {
  const { page, button } = desk;
  await runCommand(page, 'Variants of this screen');
  await look('Variants');
  await button('Capture').click();
  await expect(button('Save as HTML…')).toBeEnabled({ timeout: 180_000 });
  await lookAtDialog('Sheet');
  const tablet = await startVirtualPhone({ profile: 'tablet' });
  try {
    const connect = { id: -1, name: 'devices.connect', args: { address: tablet.address } };
    await page.evaluate((call) => (window as any).tapscope.call(call), connect);
    await (await openPicker(page)).getByRole('button', { name: 'Side by side' }).click();
    await page.getByRole('switch', { name: 'Drive all' }).check();
    await look('Side by side');
    await button('Run on all…').click();
    await lookAtDialog('Run on all');
  } finally {
    await tablet.stop();
  }
});
