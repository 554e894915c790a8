import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { AdbLink, TransferOptions } from '@main/adb/link';
import type { DeviceFile, FolderListing } from '@shared/commands/files';
import { TapscopeError } from '@shared/errors';

const kinds: Record<string, DeviceFile['kind']> = { d: 'folder', '-': 'file', l: 'link' };

/** Old devices print no link count, and no size for a folder. */
const longForm = /^([-dlcbps])[-rwxsStT]{9}\S* .{0,120}?(?: (\d+))? (\d{4}-\d\d-\d\d \d\d:\d\d) (.+)$/;

export function parseListing(output: string): Pick<FolderListing, 'files' | 'unread'> {
  const files: DeviceFile[] = [];
  const unread: string[] = [];
  for (const line of output.split(/\r?\n/)) {
    const [, type, size, modified = '', rest = ''] = longForm.exec(line) ?? [];
    if (type === undefined) {
      if (line !== '' && !/^total \d/.test(line)) unread.push(line);
      continue;
    }
    const kind = kinds[type] ?? 'other';
    // Some versions of ls put a backslash before each space.
    const name = (kind === 'link' ? (rest.split(' -> ')[0] ?? rest) : rest).replaceAll('\\ ', ' ');
    if (name !== '.' && name !== '..')
      files.push({ name, kind, bytes: kind === 'file' ? Number(size) : null, modified });
  }
  files.sort(
    (a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder') || a.name.localeCompare(b.name),
  );
  return { files, unread };
}

export async function listFolder(adb: AdbLink, path: string, signal: AbortSignal): Promise<FolderListing> {
  // The slash makes ls follow a link, as /sdcard is.
  const words = ['ls', '-la', path.endsWith('/') ? path : `${path}/`];
  const { stdout, stderr, cut } = await adb.run(words, { signal, maxBytes: 4 * 1024 * 1024 });
  const { files, unread } = parseListing(
    `${cut ? stdout.slice(0, stdout.lastIndexOf('\n')) : stdout}\n${stderr}`,
  );
  const refusal = unread.find((line) => /: (No such file|Permission denied|Not a directory)/.test(line));
  if (files.length > 0 || !refusal) return { path, files, unread, cut };
  throw new TapscopeError(
    'no-such-folder',
    `The device cannot list ${path}: ${refusal.split(': ').at(-1)}.`,
    {
      cure: 'Without root, /sdcard and /data/local/tmp are open.',
    },
  );
}

/** Null when nothing is there, or the device cannot tell. */
export async function statPath(
  adb: AdbLink,
  path: string,
  signal?: AbortSignal,
): Promise<{ folder: boolean; bytes: number } | null> {
  const { stdout } = await adb.run(['stat', '-L', '-c', '%F %s', path], { signal });
  const [, kind, bytes] = /^([a-z ]+) (\d+)\s*$/.exec(stdout) ?? [];
  return kind ? { folder: kind === 'directory', bytes: Number(bytes) } : null;
}

export function pushFile(
  adb: AdbLink,
  local: string,
  remote: string,
  options: TransferOptions,
): Promise<void> {
  async function* content(): AsyncGenerator<Uint8Array> {
    yield* createReadStream(local);
  }
  return adb.push(remote, content(), options);
}

/** A transfer that fails leaves no part of a file, and spares the one that it would have replaced. */
export async function pullFile(
  adb: AdbLink,
  remote: string,
  local: string,
  options: TransferOptions,
): Promise<number> {
  const partial = `${local}.${randomUUID().slice(0, 8)}.part`;
  const file = createWriteStream(partial);
  try {
    await pipeline(adb.pull(remote, options), file);
    await rename(partial, local);
    return file.bytesWritten;
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}
