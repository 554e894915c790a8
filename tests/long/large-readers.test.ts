import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('no reader crashes or slows down on large repetitive input, within a 256 MB heap', async () => {
  const words = [
    '--max-old-space-size=256',
    '--import',
    'tsx',
    join(import.meta.dirname, 'large-readers.ts'),
  ];
  const env = { ...process.env, TSX_TSCONFIG_PATH: 'tests/tsconfig.json' };
  const { stdout } = await promisify(execFile)(process.execPath, words, { env, timeout: 600_000 });
  expect(stdout).toBe('done\n');
});
