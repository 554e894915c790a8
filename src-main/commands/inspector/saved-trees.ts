import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { isLargeFile, runJob } from '@main/support/jobs';
import type { OpenedSnapshot } from '@shared/commands/inspector';
import { describeError, TapscopeError, toErrorInfo } from '@shared/errors';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { decodeText } from '@shared/text';
import { OVER_LIMIT } from '@shared/tree/limits';
import { failedTree, fileTree, type UiTree } from '@shared/tree/model';
import { parseTree } from '@shared/tree/parse';
import { decodeSnapshot, SNAPSHOT_MAX_BYTES } from '@shared/tree/snapshot';

type Saved = { snapshot: OpenedSnapshot['observation'] } | { tree: UiTree };

export interface LoadedTree {
  tree: UiTree;
  geometry: DisplayGeometry | null;
}

export async function readWhole(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= SNAPSHOT_MAX_BYTES) return await readFile(path);
  } catch (cause) {
    throw new TapscopeError('unreadable-file', `${path} cannot be read (${describeError(cause)}).`, {
      cure: 'Check the path.',
      cause,
    });
  }
  throw new TapscopeError('too-large', `${basename(path)} is over 128 MB. ${OVER_LIMIT.bytes}`);
}

export const readSavedJob = {
  name: 'read a saved tree',
  async run(path: string): Promise<Saved> {
    const bytes = await readWhole(path);
    if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') return { snapshot: decodeSnapshot(bytes) };
    return { tree: fileTree(parseTree(decodeText(bytes, basename(path)))) };
  },
};

/** An XML, a layout list or a snapshot. */
export async function readSaved(path: string, signal?: AbortSignal): Promise<Saved> {
  return runJob(readSavedJob, path, { isLarge: await isLargeFile(path), signal });
}

/** A file that cannot be read gives a failed tree. */
export async function treeOf(reading: Promise<Saved>): Promise<LoadedTree> {
  try {
    const saved = await reading;
    if ('tree' in saved) return { tree: saved.tree, geometry: null };
    const { tree, geometry } = saved.snapshot;
    return { tree: tree ?? fileTree(failedTree('The snapshot was saved without a tree.')), geometry };
  } catch (error) {
    if (toErrorInfo(error).code === 'stopped') throw error;
    return { tree: fileTree(failedTree(describeError(error))), geometry: null };
  }
}
