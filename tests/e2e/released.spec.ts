import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { openConsole } from '../support/console';
import { repository, temporaryFolder } from '../support/environment';

test("the console opens with 4da0d64's unsaved flow and saved secret", async () => {
  const home = temporaryFolder();
  for (const part of ['window', 'secrets.json'])
    cpSync(join(repository, 'tests/fixtures/released-4da0d64/home', part), join(home, part), {
      recursive: true,
    });
  const { app, page, close } = await openConsole({ home });
  try {
    await expect(page.getByRole('textbox', { name: 'Flow', exact: true })).toContainText('Unsaved draft');
    // The fixture is sealed with Chromium's fixed key, which only Linux has.
    if (process.platform !== 'linux') return;
    await app.evaluate(({ safeStorage }) => safeStorage.setUsePlainTextEncryption(true));
    const list = () =>
      page.evaluate(() => (window as any).tapscope.call({ id: -1, name: 'secrets.list', args: {} }));
    // To the console this is a keychain that was locked at its start, which it opens after the first miss.
    await expect.poll(async () => (await list()).value.names).toEqual(['SHOP_PASSWORD']);
  } finally {
    await close();
  }
});
