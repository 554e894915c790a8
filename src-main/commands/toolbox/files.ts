import { createReadStream, existsSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { appData } from '@main/device/apps/app-data';
import { deletePath, listFolder, makeFolder, pullFile, pushFile, statPath } from '@main/device/apps/files';
import { alreadyThere, pullFolder, pushFolder } from '@main/device/apps/folders';
import { writeOutput } from '@main/support/write-output';
import * as specs from '@shared/commands/files';
import { TapscopeError } from '@shared/errors';
import { implement, onPhone, type Command } from '../command';
import { isFolder, requireFile, requireFolderOf } from './host-files';
import { transferProgress } from './progress';

export const fileCommands: Command[] = [
  onPhone(specs.listFiles, ({ adb }, { path }, { signal }) => listFolder(adb, path, signal)),

  implement(specs.pushToDevice, async ({ file, to: target, replace }, context) => {
    const [signal, progress] = [context.signal, transferProgress(context)];
    const from = context.path(file);
    const bytes = isFolder(from) ? null : requireFile(from);
    const { adb } = await context.phone();
    const intoFolder = target.endsWith('/') || (await statPath(adb, target, signal))?.folder;
    const to = intoFolder ? posix.join(target, basename(from)) : target;
    const onProgress = (share: number): void => progress('Sending', share);
    if (bytes === null) return pushFolder(adb, from, to, { replace, signal, onProgress });
    if (!replace && (await statPath(adb, to, signal))) throw alreadyThere(to);
    await pushFile(adb, from, to, { signal, onProgress: (done) => onProgress(done / (bytes || 1)) });
    return { from, to, bytes };
  }),

  implement(specs.pullFromDevice, async ({ file: from, to: target, replace }, context) => {
    const [signal, progress] = [context.signal, transferProgress(context)];
    const place = context.path(target);
    // A name that Android allows may hold what Windows takes for a separator.
    const to = isFolder(place) ? join(place, basename(posix.basename(posix.normalize(from)))) : place;
    const { adb } = await context.phone();
    const found = await statPath(adb, from, signal);
    const onShare = (share?: number): void => progress('Receiving', share);
    if (found?.folder) return pullFolder(adb, from, to, { replace, signal, onProgress: onShare });
    requireFolderOf(to);
    if (!replace && existsSync(to)) throw alreadyThere(to);
    const onProgress = (done: number): void => onShare(found?.bytes ? done / found.bytes : undefined);
    return { from, to, bytes: await pullFile(adb, from, to, { signal, onProgress }) };
  }),

  onPhone(specs.readDeviceFile, async ({ adb }, { path }, { signal }) => {
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of appData(adb, path)?.pull({ signal }) ?? adb.pull(path, { signal })) {
      bytes += chunk.length;
      if (bytes > specs.maxPreviewBytes)
        throw new TapscopeError(
          'usage',
          `${path} is over ${specs.maxPreviewBytes / 2 ** 20} MiB, too large to show.`,
          { cure: 'Pull it instead.' },
        );
      chunks.push(chunk);
    }
    return new Uint8Array(Buffer.concat(chunks));
  }),

  onPhone(specs.createFolder, async ({ adb }, { path }, { signal }) => {
    await makeFolder(adb, path, signal);
    return { path };
  }),

  onPhone(specs.deleteFile, async ({ adb }, { path }, { signal }) => {
    await deletePath(adb, path, signal);
    return { path };
  }),

  implement(specs.saveCopy, ({ file, to }, context) => {
    requireFile(context.path(file));
    return writeOutput(context.path(to), createReadStream(context.path(file)));
  }),
];
