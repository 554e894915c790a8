import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { filesOf, importRun } from '@main/runs/archive';
import { temporaryFolder } from '../../support/environment';
import { startHost, type TestHost } from '../../support/host';

let host: TestHost;
beforeEach(() => void (host = startHost()));
afterEach(() => host.close());

async function pinnedRun() {
  const run = host.runs.start({ kind: 'flow', title: 'Checkout', serial: 'A', planner: null });
  run.emit({ type: 'logcat', asset: run.attach('one line\n', 'txt'), lines: 1 });
  run.end('passed', '');
  await host.runs.pin(run.runId, true);
  return run.folder;
}

async function expectImported(file: string) {
  const summary = await importRun(host.runs, file);
  expect(summary).toMatchObject({ title: 'Checkout', status: 'passed', pinned: false });
  expect(await host.runs.logcat(summary.id)).toBe('one line\n');
  expect(readdirSync(host.runs.folder(summary.id)).sort()).toEqual(['assets', 'events.jsonl', 'imported']);
}

async function zipOf(folder: string, rename: (path: string) => string, more = {}) {
  const files = (await filesOf(folder)).map((path) => [rename(path), readFileSync(join(folder, path))]);
  const file = join(temporaryFolder(), 'run.zip');
  writeFileSync(file, zipSync({ ...Object.fromEntries(files), ...more }, { level: 0 }));
  return file;
}

test("`tar -czf run.tapscope .` in a run's folder imports, with what a Mac leaves there", async () => {
  const cwd = await pinnedRun();
  for (const name of ['.DS_Store', '._events.jsonl', 'run.tapscope']) writeFileSync(join(cwd, name), '');
  execFileSync('tar', ['-czf', 'run.tapscope', '.'], { cwd, stdio: 'ignore' });
  await expectImported(join(cwd, 'run.tapscope'));
});

test('a tar of the folder itself imports, compressed or not, and one of two runs is refused', async () => {
  const [folder, other] = [await pinnedRun(), await pinnedRun()];
  const file = join(temporaryFolder(), 'run.tapscope');
  for (const mode of ['-czf', '-cf']) {
    execFileSync('tar', [mode, file, basename(folder)], { cwd: dirname(folder) });
    await expectImported(file);
  }
  execFileSync('tar', ['-czf', file, basename(folder), basename(other)], { cwd: dirname(folder) });
  await expect(importRun(host.runs, file)).rejects.toThrow(/more than one run/);
});

test('a zip imports as Finder and PowerShell make it', async () => {
  const folder = await pinnedRun();
  const fork = { '__MACOSX/My bug/._events.jsonl': new Uint8Array(4) };
  await expectImported(await zipOf(folder, (path) => `My bug/${path}`, fork));
  await expectImported(await zipOf(folder, (path) => path, { '__MACOSX/._events.jsonl': new Uint8Array(4) }));
  await expectImported(await zipOf(folder, (path) => path.replace('/', '\\')));
});

test('a zip is refused when it is damaged, too large, or holds anything else', async () => {
  const folder = await pinnedRun();
  const same = (path: string) => path;
  const stranger = await zipOf(folder, same, { '../report.md': new Uint8Array(1) });
  await expect(importRun(host.runs, stranger)).rejects.toThrow(/invalid relative path/);
  const file = await zipOf(folder, same);
  await expect(importRun(host.runs, file, { files: 9, fileBytes: 50, totalBytes: 1e6 })).rejects.toThrow(
    /over 50/,
  );
  writeFileSync(file, readFileSync(file, 'latin1').replace('one line', 'One line'), 'latin1');
  await expect(importRun(host.runs, file)).rejects.toThrow(/txt is damaged/);
});
