import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { TapscopeError } from '@shared/errors';

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The size of a file that the caller named. */
export function requireFile(path: string): number {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) return found.size;
  throw new TapscopeError('no-such-file', found ? `${path} is a folder.` : `There is no file ${path}.`, {
    cure: 'Give the path of a file.',
  });
}

export function requireFolderOf(path: string): void {
  if (isFolder(path))
    throw new TapscopeError('usage', `${path} is a folder.`, { cure: 'Add the name of a file.' });
  if (isFolder(dirname(path))) return;
  throw new TapscopeError('no-such-file', `There is no folder ${dirname(path)}.`, {
    cure: 'Create it first.',
  });
}
