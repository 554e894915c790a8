import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { openConsole } from '../support/console';
import { repository, temporaryFolder } from '../support/environment';

test("the console opens with 4da0d64's unsaved flow", async () => {
  const home = temporaryFolder();
  cpSync(join(repository, 'tests/fixtures/released-4da0d64/home/window'), join(home, 'window'), {
    recursive: true,
  });
  const { page, close } = await openConsole({ home });
  try {
    await expect(page.getByRole('textbox', { name: 'Flow', exact: true })).toContainText('Unsaved draft');
  } finally {
    await close();
  }
});
