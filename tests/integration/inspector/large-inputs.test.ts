import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('large repetitive input is parsed or refused within a 256 MB heap and the time allowed', async () => {
  const words = ['--max-old-space-size=256', '--import', 'tsx', join(import.meta.dirname, 'large-inputs.ts')];
  const { stdout } = await promisify(execFile)(process.execPath, words, { timeout: 100_000 });
  expect(stdout).toMatch(/^((ok|empty|truncated|failed)\n){60}$/);
});
