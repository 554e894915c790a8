/** Pictures every pane in both themes and two sizes, to be looked at, and fails where a number is cut or axe objects. */
import { expect, test } from '@playwright/test';
import { more, openPicker, picture, showDock } from '../support/console';
import { openDesk } from './desk';
import { lookAt } from './look';

test('every pane', async () => {
  test.setTimeout(600_000);
  const desk = await openDesk();
  const { page, pane, phone, button, showTab } = desk;
  const look = async (name: string, open?: () => Promise<unknown>) => {
    await expect(page.locator('.spinner:visible')).toHaveCount(0);
    await lookAt(desk, name, open);
  };

  try {
    await phone.crash('com.example.shop');
    await page.getByRole('textbox', { name: 'Prompt' }).fill('open Settings, tap "Wi-Fi", expect "Name"');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('article').getByText(/^(Passed|Failed)$/)).toBeVisible({ timeout: 90_000 });
    await look('Agent');
    await button('Fold the Agent pane').click();
    await button('Inspect').click();
    await pane.getByRole('treeitem').last().click();

    for (const tab of await page.getByRole('tab').allInnerTexts()) {
      await showTab(tab);
      const views = await pane.locator('.toolbar .segmented').first().getByRole('button').all();
      if (views.length === 0) await look(tab);
      for (const view of views) {
        await view.click();
        await look(`${tab}-${(await view.getAttribute('aria-label')) ?? (await view.innerText())}`);
      }
    }
    await showTab('Runs');
    await pane.getByRole('list', { name: 'Runs' }).getByRole('button').first().click();
    await look('Run');
    await pane.getByRole('list', { name: 'Steps and incidents' }).getByRole('button').nth(1).click();
    await look('Step');
    await button('Back to live').click();
    await showTab('Flows');
    await button('Write one').click();
    await look('Flow');
    await showTab('Taps');
    await more(page, 'taps', 'Type or paste taps that missed');
    await page.getByLabel('Pairs of points').fill('945,1215 -> 945,1131');
    await look('Doctor');
    await more(page, 'taps', /^Workbench/);
    await button('Try an example').click();
    await look('Workbench');
    await button('Back to the taps').click();
    await button('Watch').click();
    await look('Watch');
    await button('Drive').click();
    await look('Menu', () => button('More for the phone').click());
    await page.keyboard.press('Escape');
    await page.getByRole('banner').getByRole('button', { name: 'Report a bug' }).click();
    await look('Bug report');
    await page.keyboard.press('Escape');
    await button('Present').click();
    await look('Presenting');
    await page.keyboard.press('Escape');
    await phone.rotate(1);
    await expect(picture(page)).toHaveAttribute('data-input-size', '2400x1080');
    await look('Landscape');
    await phone.rotate(0);

    await button('Settings').click();
    for (const link of await page
      .getByRole('navigation', { name: 'Settings pages' })
      .getByRole('button')
      .all()) {
      await link.click();
      await look(`Settings-${await link.innerText()}`);
    }
    await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await look('Shortcuts');
    await page.keyboard.press('Escape');

    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type('timeout');
    await look('Palette');
    await page.keyboard.press('Enter');
    await look('Setting found');
    await page.keyboard.press('Escape');
    await openPicker(page);
    await look('Devices');
    await page.keyboard.press('Escape');

    await showDock(page, 'Terminal');
    await look('Terminal');
    const log = await showDock(page, 'Logs');
    await look('Logs');
    await button('Drive').click();
    await phone.unplug();
    await expect(log).toContainText('Waiting for the device');
    await look('Unplugged');
    await page.emulateMedia({ forcedColors: 'active' });
    await page.screenshot({ path: test.info().outputPath('forced-colours.png') });
    await page.emulateMedia({ forcedColors: 'none' });
    await (await openPicker(page)).getByRole('button', { name: /^Disconnect/ }).click();
    await page.keyboard.press('Escape');
    await look('No phone');
    expect(desk.problems).toEqual([]);
  } finally {
    await desk.close();
  }
});
