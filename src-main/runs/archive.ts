import { createReadStream, existsSync, writeFileSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { create, Parser, type ReadEntry } from 'tar';
import { describeError, TapscopeError } from '@shared/errors';
import type { AssetName, RunEvent } from '@shared/events';
import { assetNameSchema } from '@shared/runs/event-schema';
import type { RunSummary } from '@shared/runs/model';
import { assetPath, formatLog, parseLog, runFiles } from './run-folder';
import type { RunStore } from './run-store';

export interface ArchiveLimits {
  files: number;
  fileBytes: number;
  totalBytes: number;
}

const defaultLimits: ArchiveLimits = { files: 50_000, fileBytes: 128 * 2 ** 20, totalBytes: 2 * 2 ** 30 };

const stagingPrefix = '.import-';
const stagingMs = 3_600_000;

function isRunFile(path: string): boolean {
  const prefix = `${runFiles.assets}/`;
  if (path === runFiles.events) return true;
  return path.startsWith(prefix) && assetNameSchema.safeParse(path.slice(prefix.length)).success;
}

export async function exportRun(store: RunStore, runId: string, file: string): Promise<void> {
  await store.readEnded(runId);
  const cwd = store.folder(runId);
  const assets = (await readdir(join(cwd, runFiles.assets))).map((name) => `${runFiles.assets}/${name}`);
  try {
    await mkdir(dirname(file), { recursive: true });
    await create({ file, cwd, gzip: true, portable: true }, [runFiles.events, ...assets.filter(isRunFile)]);
  } catch (cause) {
    throw new TapscopeError('write-failed', `${file} could not be written: ${describeError(cause)}.`, {
      cure: 'Name a file in a folder that you can write to and that has room.',
      cause,
    });
  }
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

/** No name from the archive reaches the file system unless it is one that a run can hold. */
async function unpack(file: string, folder: string, limits: ArchiveLimits): Promise<void> {
  let files = 0;
  let bytes = 0;
  let failure: unknown;
  const accept = (entry: ReadEntry): void => {
    // `tar` adds the folder itself when a run is packed again by hand.
    const isAssetFolder = entry.type === 'Directory' && entry.path === `${runFiles.assets}/`;
    if (!isAssetFolder && (entry.type !== 'File' || !isRunFile(entry.path))) {
      throw new Error(`it holds ${JSON.stringify(entry.path.slice(0, 200))}, which is no part of a run`);
    }
    if (++files > limits.files) throw new Error(`it holds more than ${limits.files} files`);
    if (isAssetFolder) return entry.resume();
    if (entry.size > limits.fileBytes) throw new Error(`${entry.path} is over ${limits.fileBytes} bytes`);
    bytes += entry.size;
    if (bytes > limits.totalBytes) throw new Error(`it expands to over ${limits.totalBytes} bytes`);
    const chunks: Buffer[] = [];
    entry.on('end', () => attempt(() => writeFileSync(join(folder, entry.path), Buffer.concat(chunks))));
    entry.on('data', (chunk) => chunks.push(chunk));
  };
  const attempt = (work: () => void): void => {
    try {
      if (!failure) work();
    } catch (error) {
      failure = error;
    }
  };
  if ((await stat(file)).size > limits.totalBytes) throw new Error(`it is over ${limits.totalBytes} bytes`);
  const parser = new Parser({
    strict: true,
    brotli: false,
    zstd: false,
    onReadEntry: (entry): void => attempt(() => accept(entry)),
  });
  parser.on('error', (error) => (failure ??= error));
  parser.on('ignoredEntry', () => (failure ??= new Error('it holds something that is not a file')));
  // The parser works synchronously, so small chunks bound what is expanded before a limit is noticed.
  for await (const chunk of createReadStream(file, { highWaterMark: 16_384 })) {
    parser.write(chunk as Buffer);
    if (failure) throw failure;
  }
  parser.end();
  if (failure) throw failure;
}

/** What an import that was killed left behind. A young folder may be another process's. */
async function clearStaging(root: string): Promise<void> {
  for (const name of (await readdir(root)).filter((each) => each.startsWith(stagingPrefix))) {
    const changedAt = (await stat(join(root, name)).catch(() => null))?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > stagingMs) await rm(join(root, name), { recursive: true, force: true });
  }
}

/** The run gets a new id, and appears only once all of it has been checked. */
export async function importRun(store: RunStore, file: string, limits = defaultLimits): Promise<RunSummary> {
  await mkdir(store.root, { recursive: true, mode: 0o700 });
  await clearStaging(store.root);
  const staging = await mkdtemp(join(store.root, stagingPrefix));
  try {
    await mkdir(join(staging, runFiles.assets));
    await unpack(file, staging, limits);
    const log = join(staging, runFiles.events);
    const text = await readFile(log, 'utf8').catch(() => '');
    // An interrupted run may end in half a line.
    const { events, damage } = parseLog(text.slice(0, text.lastIndexOf('\n') + 1));
    if (damage) throw new Error(damage);
    if (events[0]?.type !== 'run-start') throw new Error('its log does not begin with the start of a run');
    const lost = events.flatMap(assetsOf).find((name) => !existsSync(assetPath(staging, name)));
    if (lost) throw new Error(`its log names ${runFiles.assets}/${lost}, which it does not hold`);
    const runId = store.newId();
    await writeFile(log, formatLog(events.map((event) => ({ ...event, runId }))));
    await writeFile(join(staging, runFiles.imported), '');
    await rename(staging, join(store.root, runId));
    store.changed(runId);
    await store.prune();
    return (await store.read(runId)).summary;
  } catch (cause) {
    if (cause instanceof TapscopeError && cause.code === 'format-too-new') throw cause;
    const reason = describeError(cause).replace(/\.$/, '');
    throw new TapscopeError('import-refused', `${file} cannot be opened as a run: ${reason}.`, {
      cure: 'Choose a file written by Export in the Runs pane, or by `tapscope runs export`.',
      cause,
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
