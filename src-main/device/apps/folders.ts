/** Copies of whole folders. Everything is listed, and checked for clashes, before the first byte moves. */
import { existsSync } from 'node:fs';
import { mkdir, readdir, stat } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import type { AdbLink } from '@main/adb/link';
import type { Transfer } from '@shared/commands/files';
import { TapscopeError } from '@shared/errors';
import { listFolder, makeFolder, pullFile, pushFile, statPath } from './files';

const MAX_ENTRIES = 20_000;

export interface FolderOptions {
  replace?: boolean;
  signal: AbortSignal;
  onProgress(this: void, fraction: number): void;
}

interface Entry {
  name: string;
  kind: string;
  bytes: number | null;
}
/** With its path from the top folder, in which `/` separates. */
type Found = Entry & { path: string };

export function alreadyThere(path: string): TapscopeError {
  return new TapscopeError('file-exists', `${path} already exists.`, {
    cure: 'Choose another name, or pass --replace.',
    windowCure: 'Choose another name.',
  });
}

async function walk(top: string, list: (path: string) => Promise<Entry[]>): Promise<Found[]> {
  const found: Found[] = [{ name: '', path: '.', kind: 'folder', bytes: null }];
  for (const folder of found) {
    if (folder.kind !== 'folder') continue;
    for (const entry of await list(folder.path))
      found.push({ ...entry, path: posix.join(folder.path, entry.name) });
    if (found.length > MAX_ENTRIES)
      throw new TapscopeError('usage', `${top} holds more than ${MAX_ENTRIES} entries.`, {
        cure: 'Copy it in parts.',
      });
  }
  return found;
}

async function listWhole(adb: AdbLink, folder: string, signal: AbortSignal): Promise<Entry[]> {
  const { files, unread, cut } = await listFolder(adb, folder, signal);
  // A name that Android allows may hold what Windows takes for a separator.
  const odd = unread[0] ?? files.find(({ name }) => basename(name) !== name)?.name;
  if (!cut && odd === undefined) return files;
  throw new TapscopeError(
    'failed',
    `${folder} cannot be copied whole: ${odd ?? 'its listing is too long'}.`,
    {
      cure: 'Copy its files one by one.',
    },
  );
}

async function listHere(folder: string): Promise<Entry[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return Promise.all(
    entries.map(async (entry) => ({
      name: entry.name,
      kind: entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'other',
      bytes: entry.isFile() ? (await stat(join(folder, entry.name))).size : null,
    })),
  );
}

async function copyAll(
  found: Found[],
  { signal, onProgress }: FolderOptions,
  create: (path: string) => Promise<unknown>,
  copy: (path: string, onBytes: (bytes: number) => void) => Promise<unknown>,
): Promise<Omit<Transfer, 'from' | 'to'>> {
  const total = found.reduce((sum, { bytes }) => sum + (bytes ?? 0), 0);
  const result = { bytes: 0, files: 0, skipped: [] as string[] };
  for (const { path, kind, bytes } of found) {
    signal.throwIfAborted();
    if (kind === 'folder') await create(path);
    else if (kind !== 'file') result.skipped.push(path);
    else {
      await copy(path, (done) => onProgress((result.bytes + done) / (total || 1)));
      result.bytes += bytes ?? 0;
      result.files++;
    }
  }
  return result;
}

export async function pushFolder(
  adb: AdbLink,
  from: string,
  to: string,
  options: FolderOptions,
): Promise<Transfer> {
  const { signal } = options;
  const found = await walk(from, (path) => listHere(join(from, path)));
  if (!options.replace && (await statPath(adb, to, signal))) throw alreadyThere(to);
  const create = (path: string): Promise<void> => makeFolder(adb, posix.join(to, path), signal);
  const copied = await copyAll(found, options, create, (path, onProgress) =>
    pushFile(adb, join(from, path), posix.join(to, path), { signal, onProgress }),
  );
  return { from, to, ...copied };
}

export async function pullFolder(
  adb: AdbLink,
  from: string,
  to: string,
  options: FolderOptions,
): Promise<Transfer> {
  const { signal } = options;
  if (!options.replace && existsSync(to)) throw alreadyThere(to);
  const found = await walk(from, (path) => listWhole(adb, posix.join(from, path), signal));
  const create = (path: string): Promise<unknown> => mkdir(join(to, path), { recursive: true });
  const copied = await copyAll(found, options, create, (path, onProgress) =>
    pullFile(adb, posix.join(from, path), join(to, path), { signal, onProgress }),
  );
  return { from, to, ...copied };
}
