import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { runFiles } from './run-folder';

export async function folderBytes(folder: string): Promise<number> {
  // Another process may be removing the same run.
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const entries = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => null)));
  return entries.reduce((sum, entry) => sum + (entry?.isFile() ? entry.size : 0), 0);
}

export interface KeptRun {
  folder: string;
  bytes: number;
  /** Being written, or about to be read by whoever ran it. */
  inUse: boolean;
}

/** Removes runs, in the order given, until the rest fit. Returns the folders removed. */
export async function removeBeyond(maxBytes: number, runs: KeptRun[]): Promise<string[]> {
  let total = runs.reduce((sum, { bytes }) => sum + bytes, 0);
  const removed: string[] = [];
  for (const { folder, bytes, inUse } of runs) {
    if (total <= maxBytes) break;
    if (inUse || existsSync(join(folder, runFiles.pinned))) continue;
    await rm(folder, { recursive: true, force: true });
    total -= bytes;
    removed.push(folder);
  }
  return removed;
}
