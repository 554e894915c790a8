import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { more, openConsole, writeFlow } from '../support/console';
import { folderOf } from '../support/files';
import { startVirtualPhone } from '../support/virtual-phone';

test('a folder opens as a suite, and its editor completes and runs from a line', async () => {
  const folder = folderOf({
    'guest.yaml': 'version: 2\nname: Guest\nsteps:\n  - launch: Shop\n  - assert: Welcome back\n',
    'script.yaml': 'appId: com.example.shop\n---\n- assertTrue: ${1 + 1 === 3}\n',
  });
  const phone = await startVirtualPhone();
  const session = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
  try {
    const { page } = session;
    const pane = page.getByRole('tabpanel');
    const button = (name: string | RegExp) => pane.getByRole('button', { name });
    await page.getByRole('tab', { name: 'Flows' }).click();
    await session.answerDialogs(folder);
    await button('Open a folder').click();
    const rows = pane.getByRole('region', { name: 'Suite' }).getByRole('listitem');
    await expect(rows).toHaveText([/Guest.*Not run/, /script.*Not run/]);
    await button('Run all').click();
    await expect(rows).toHaveText([/Guest.*Passed/, /script.*Failed/], { timeout: 90_000 });
    await expect(button('Run all')).toBeEnabled();
    await expect
      .poll(
        () => readdirSync(join(session.home, 'runs'), { recursive: true }).join(),
        'its MP4 can have motion',
      )
      .toContain('video.bin');

    await button(/guest.yaml/).click();
    await pane.getByRole('textbox', { name: 'Flow' }).click();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type('  - ta');
    await pane.getByRole('option', { name: 'tap', exact: true }).click();
    await page.keyboard.type(': Cont');
    const offered = pane.getByRole('option', { name: /^Continue as guest/ });
    await expect(offered).toBeVisible({ timeout: 60_000 });
    await offered.click();
    await button('Run from here, line 6').click();
    await expect(pane.getByText('1 step done')).toBeVisible({ timeout: 60_000 });
    await expect(pane.locator('[data-mark=done]')).toHaveText(['  - tap: Continue as guest']);
    expect((await phone.state()).activity).toBe('CatalogActivity');

    await writeFlow(page, 'steps: [{ compare: catalog.png }]');
    await expect(pane.locator('[data-mark=done]')).toHaveCount(0);
    await more(page, 'the flow', 'Run, and store new pictures');
    await expect(pane).toContainText('catalog.png was stored', { timeout: 60_000 });
    expect(existsSync(join(folder, 'catalog.png'))).toBe(true);
    expect(session.problems).toEqual([]);
  } finally {
    await session.close();
    await phone.stop();
  }
});
