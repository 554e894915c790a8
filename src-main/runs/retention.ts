import { existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { runFiles } from './run-folder';

/** Synchronous, because every run is measured and a promise for each file adds up. */
export function folderBytes(folder: string): number {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    const entries = names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false }));
    return entries.reduce((sum, entry) => sum + (entry?.isFile() ? entry.size : 0), 0);
  } catch {
    // Another process has removed the run.
    return 0;
  }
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
