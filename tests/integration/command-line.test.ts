import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { loadSpecs } from '@main/surfaces/cli/specs';
import { serveHttp } from '@shared/commands/api';
import { cli, spawnCli } from '../support/cli';
import { temporaryFolder } from '../support/environment';
import { startHost } from '../support/host';

test('every command offered to the command line is on it, and has a handler', async () => {
  const host = startHost();
  const names = (specs: Array<{ name: string }>) => specs.map(({ name }) => name).sort();
  // `tapscope serve` is written by hand, since it outlives its host.
  expect(names([...(await loadSpecs()), serveHttp])).toEqual(names(host.table.specs('cli')));
  await host.close();
});

test.each([
  [['devise'], /unknown command 'devise'.*devices/],
  [['shot'], /--out/],
  [['shot', '--out', 'a.webp'], /PNG or a JPEG/],
  [[], /--json needs a command/],
  [['devices', '--force'], /unknown option '--force'/],
  [['tap', '--text', ''], /Wrong arguments for tap\./],
  [['tap', 'ten', '20'], /Give a number/],
  [['devices', '--device', 'a', '--device', 'b'], /one device/],
  [['virtual', '--profile', 'watch'], /no profile "watch".*tablet/],
])('a wrong call exits 2 with one JSON value: %j', async (words, message) => {
  const result = await cli([...words, '--json']);
  expect(result.code).toBe(2);
  expect(result.json().error).toMatchObject({ code: 'usage', message: expect.stringMatching(message) });
});

test('a failed action exits 1 and names the cure', async () => {
  const result = await cli(['tap', '1', '2']);
  expect(result.code).toBe(1);
  expect(result.stdout + result.stderr).toMatch(/No device is connected\..*tapscope virtual/s);
});

/** The TCP ports on which the children of a process listen. */
function listeningPorts(parent: number) {
  const held = readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8')
    .trim()
    .split(' ')
    .map((pid) => spawnSync('ls', ['-l', `/proc/${pid}/fd`], { encoding: 'utf8' }).stdout)
    .join();
  return readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((row) => row[3] === '0A' && held.includes(`socket:[${row[9]}]`))
    .map((row) => parseInt(row[1]!.split(':')[1]!, 16));
}

test('`virtual` runs a phone that the other commands drive, until it is ended', async () => {
  const { child, output, done } = spawnCli(['virtual', '--profile', 'tablet', '--json']);
  try {
    await expect.poll(() => output.stdout, { timeout: 90_000 }).toContain('\n');
    const shot = await cli([
      'shot',
      '--out',
      'a.png',
      '--json',
      '--device',
      JSON.parse(output.stdout).address,
    ]);
    expect(shot.json().size.width).toBeGreaterThan(shot.json().size.height);
    // A control port would tell any local process all that was typed.
    if (process.platform === 'linux')
      expect(listeningPorts(child.pid!)).toEqual([JSON.parse(output.stdout).port]);
  } finally {
    child.kill('SIGTERM');
  }
  // On Windows a signal ends a process outright.
  expect((await done).code).toBe(process.platform === 'win32' ? null : 0);
});

// What a call loads decides how long it takes to start. `npm run bench -- start-up` times it.
test('`convert`, and a tap that a host serves, load under 600 kB of code', async () => {
  const host = spawnCli(['serve', '--port', '0']);
  try {
    await once(host.child.stdout, 'data');
    for (const call of ['convert --family gpt-5 --screen 1080x2400 --answer [1,2,3,4]', 'tap 1 2']) {
      const folder = temporaryFolder();
      await cli(call.split(' '), { home: host.home, env: { NODE_V8_COVERAGE: folder } });
      const { result } = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]!), 'utf8'));
      const files = result.flatMap(({ url }: { url: string }) =>
        url.startsWith('file:') ? fileURLToPath(url) : [],
      );
      const bytes = files.reduce((sum: number, file: string) => sum + statSync(file).size, 0);
      expect(bytes, files.join('\n')).toBeGreaterThan(100_000);
      expect(bytes, files.join('\n')).toBeLessThan(600_000);
    }
  } finally {
    host.child.kill();
    await host.done;
  }
});
