import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { listFolder, pullFile, pushFile, statPath } from '@main/device/apps/files';
import { listFiles, pullFromDevice, pushToDevice, saveCopy } from '@shared/commands/files';
import { TapscopeError } from '@shared/errors';
import { type Command, implement } from '../command';
import { isFolder, requireFile, requireFolderOf } from './host-files';
import { transferProgress } from './progress';

function alreadyThere(path: string): TapscopeError {
  return new TapscopeError('file-exists', `${path} already exists.`, {
    cure: 'Choose another name, or pass --replace.',
  });
}

export const fileCommands: Command[] = [
  implement(listFiles, async ({ path }, context) =>
    listFolder((await context.phone()).adb, path, context.signal),
  ),

  implement(pushToDevice, async ({ file, to: target, replace }, context) => {
    const [signal, progress] = [context.signal, transferProgress(context)];
    const from = context.path(file);
    const bytes = requireFile(from);
    const { adb } = await context.phone();
    const intoFolder = target.endsWith('/') || (await statPath(adb, target, signal))?.folder;
    const to = intoFolder ? posix.join(target, basename(from)) : target;
    if (!replace && (await statPath(adb, to, signal))) throw alreadyThere(to);
    await pushFile(adb, from, to, {
      signal,
      onProgress: (done) => progress('Sending', done / (bytes || 1)),
    });
    return { from, to, bytes };
  }),

  implement(pullFromDevice, async ({ file: from, to: target, replace }, context) => {
    const [signal, progress] = [context.signal, transferProgress(context)];
    const place = context.path(target);
    // A name that Android allows may hold what Windows takes for a separator.
    const to = isFolder(place) ? join(place, basename(posix.basename(from))) : place;
    const { adb } = await context.phone();
    const found = await statPath(adb, from, signal);
    if (found?.folder) {
      throw new TapscopeError('usage', `${from} is a folder.`, {
        cure: 'Name a file in it; `tapscope files list` shows them.',
      });
    }
    requireFolderOf(to);
    if (!replace && existsSync(to)) throw alreadyThere(to);
    const onProgress = (done: number): void =>
      progress('Receiving', found?.bytes ? done / found.bytes : undefined);
    return { from, to, bytes: await pullFile(adb, from, to, { signal, onProgress }) };
  }),

  implement(saveCopy, ({ file, to }, context) => copyFile(context.path(file), context.path(to))),
];
