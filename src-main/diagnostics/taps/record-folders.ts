/** Where the tools keep their records. */
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { logFailure } from '@main/support/debug-log';

const maxFolders = 200;

/** Most places that are looked at do not exist, which is no failure. */
function nothing(error: NodeJS.ErrnoException): null {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') logFailure('look for a tool’s records', error);
  return null;
}

/** The last by name, which for Maestro's runs are the newest. */
export async function foldersIn(folder: string): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(nothing)) ?? [];
  return entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))
    .sort()
    .slice(-maxFolders);
}

/** Those of the paths that are files, the newest first. */
export async function existing(paths: string[]): Promise<string[]> {
  const found = await Promise.all(
    paths.map(async (path) => ({ path, stats: await stat(path).catch(nothing) })),
  );
  return found
    .filter(({ stats }) => stats?.isFile())
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
    .map(({ path }) => path);
}

/** In a Maestro debug folder, a folder of those, or `midscene_run`. The newest first. */
export async function logsIn(folder: string): Promise<string[]> {
  const own = await existing([join(folder, 'maestro.log')]);
  if (own.length > 0) return own;
  const runs = await Promise.all(
    ['.', 'tests', '.maestro/tests'].map((inner) => foldersIn(join(folder, inner))),
  );
  const names = ['maestro.log', 'logs/maestro.log', 'android-device.log'];
  return existing([
    ...new Set([folder, ...runs.flat()].flatMap((run) => names.map((name) => join(run, name)))),
  ]);
}

/** Midscene's reports where there are any, since they have the pictures; otherwise the logs. */
export async function recordsIn(folder: string): Promise<string[]> {
  const names = (await readdir(join(folder, 'report')).catch(nothing)) ?? [];
  const reports = await existing([
    join(folder, 'index.html'),
    ...names.map((name) => join(folder, 'report', name, name.endsWith('.html') ? '' : 'index.html')),
  ]);
  return reports.length > 0 ? reports : logsIn(folder);
}
