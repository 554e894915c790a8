import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { logged } from '@main/support/debug-log';
import { writeOutput } from '@main/support/write-output';
import { describeError, TapscopeError } from '@shared/errors';
import type { AssetName, EventBody, RunEvent } from '@shared/events';
import type { RunSummary } from '@shared/runs/model';
import { assetPath, formatLog, parseLog, runFiles } from './run-folder';
import type { RunStore } from './run-store';
import { type ArchiveLimits, isRunFile, unpack } from './unpack';

const defaultLimits: ArchiveLimits = { files: 50_000, fileBytes: 128 * 2 ** 20, totalBytes: 2 * 2 ** 30 };

const stagingPrefix = '.import-';
const stagingMs = 3_600_000;

/** The files of a run that another Tapscope needs, with the log first. */
export async function filesOf(folder: string): Promise<string[]> {
  const assets = (await readdir(join(folder, runFiles.assets))).map((name) => `${runFiles.assets}/${name}`);
  return [...new Set([runFiles.events, ...(await readdir(folder)), ...assets])].filter(isRunFile);
}

export async function exportRun(store: RunStore, runId: string, file: string): Promise<void> {
  await store.readEnded(runId);
  const cwd = store.folder(runId);
  const { create } = await import('tar');
  async function* pack(): AsyncIterable<Uint8Array> {
    // It goes on reading files after a failed write, when its errors are nobody's.
    yield* create({ cwd, gzip: true, portable: true }, await filesOf(cwd)).on('error', () => {});
  }
  await writeOutput(file, pack());
}

function assetsOf(event: RunEvent): AssetName[] {
  switch (event.type) {
    case 'observation':
      return [event.observation.picture?.asset, event.observation.tree].flatMap((name) => name ?? []);
    case 'model-call':
      return [...event.call.images.map(({ asset }) => asset), event.call.request];
    case 'logcat':
      return [event.asset];
    default:
      return [];
  }
}

/** What an import that was killed left behind. A young folder may be another process's. */
async function clearStaging(root: string): Promise<void> {
  for (const name of (await readdir(root)).filter((each) => each.startsWith(stagingPrefix))) {
    const changedAt = (await stat(join(root, name)).catch(() => null))?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > stagingMs) await rm(join(root, name), { recursive: true, force: true });
  }
}

/** The run gets a new id, and appears only once `fill` has written its files and given its events. */
async function stage(
  store: RunStore,
  fill: (folder: string) => Promise<Array<EventBody & { at: number; sequence?: number }>>,
): Promise<RunSummary> {
  await mkdir(store.root, { recursive: true, mode: 0o700 });
  await clearStaging(store.root);
  const staging = await mkdtemp(join(store.root, stagingPrefix));
  try {
    await mkdir(join(staging, runFiles.assets));
    const events = await fill(staging);
    const runId = store.newId();
    const log = formatLog(
      events.map((event, index) => ({ ...event, runId, sequence: event.sequence ?? index })),
    );
    await writeFile(join(staging, runFiles.events), log);
    await rename(staging, join(store.root, runId));
    store.changed(runId);
    await store.tidy();
    return (await store.read(runId)).summary;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** Stores what has happened already. `files` are by their paths in the run's folder. */
export function addRun(
  store: RunStore,
  events: Array<EventBody & { at: number }>,
  files: Map<string, Uint8Array | string>,
): Promise<RunSummary> {
  return stage(store, async (folder) => {
    for (const [path, content] of files) await writeFile(join(folder, path), content);
    return events;
  });
}

export async function importRun(
  store: RunStore,
  file: string,
  limits = defaultLimits,
  signal?: AbortSignal,
): Promise<RunSummary> {
  try {
    return await stage(store, async (folder) => {
      await unpack(file, folder, limits, signal);
      const text = await readFile(join(folder, runFiles.events), 'utf8').catch(
        logged('read the log of an archive', ''),
      );
      // An interrupted run may end in half a line.
      const { events, damage } = parseLog(text.slice(0, text.lastIndexOf('\n') + 1));
      if (damage) throw new Error(damage);
      if (events[0]?.type !== 'run-start') throw new Error('its log does not begin with the start of a run');
      const lost = events.flatMap(assetsOf).find((name) => !existsSync(assetPath(folder, name)));
      if (lost) throw new Error(`its log names ${runFiles.assets}/${lost}, which it does not hold`);
      await writeFile(join(folder, runFiles.imported), '');
      return events;
    });
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof TapscopeError && cause.code === 'newer-format') throw cause;
    const reason = describeError(cause).replace(/\.$/, '');
    throw new TapscopeError('unreadable-file', `${file} cannot be opened as a run: ${reason}.`, {
      cure: 'Choose a bug report, or a file written by Export in the Runs pane or by `tapscope runs export`.',
      windowCure: 'Choose a bug report, or a file written by Export in the Runs pane.',
      cause,
    });
  }
}
