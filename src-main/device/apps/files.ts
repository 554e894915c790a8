import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import type { AdbLink, ShellOptions, ShellResult, TransferOptions } from '@main/adb/link';
import { writeOutput } from '@main/support/write-output';
import type { DeviceFile, FolderListing } from '@shared/commands/files';
import { TapscopeError } from '@shared/errors';
import { appData } from './app-data';

const CHANGE_MS = 300_000;
const ROOTS =
  /^\/([^/]*|(storage|mnt|data)\/[^/]+|storage\/(emulated|self)\/[^/]+|data\/(local|data)\/[^/]+|data\/user(\/[^/]+){1,2})$/;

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

/** Runs a command on a path, as its app where the path is in an app's own data. */
function runOn(adb: AdbLink, words: string[], path: string, options: ShellOptions): Promise<ShellResult> {
  return appData(adb, path)?.run(words, options) ?? adb.run([...words, path], options);
}

async function change(
  adb: AdbLink,
  words: string[],
  path: string,
  verb: string,
  signal: AbortSignal,
): Promise<void> {
  const { stdout, stderr, exitCode } = await runOn(adb, words, path, { signal, timeoutMs: CHANGE_MS });
  // Both commands are silent when they succeed, and old devices give no exit code.
  const [complaint] = `${stderr}${stdout}`.trim().split('\n');
  if (!complaint && !exitCode) return;
  throw new TapscopeError(
    'refused',
    `The device could not ${verb} ${path}: ${complaint?.split(': ').at(-1) || `exit code ${exitCode}`}.`,
  );
}

export function makeFolder(adb: AdbLink, path: string, signal: AbortSignal): Promise<void> {
  return change(adb, ['mkdir', '-p'], path, 'create', signal);
}

function requireDeletable(path: string): void {
  if (!ROOTS.test(posix.resolve('/', path))) return;
  throw new TapscopeError('usage', `${path} is a whole storage, which is never deleted.`, {
    cure: "Name a file or folder in it. `tapscope apps clear` deletes all of an app's data.",
    windowCure: 'Name a file or folder in it.',
  });
}

/** Without a slash at its end, a link is deleted itself and not what it leads to. */
export function deletePath(adb: AdbLink, path: string, signal: AbortSignal): Promise<void> {
  requireDeletable(path);
  return change(adb, ['rm', '-r'], posix.resolve('/', path), 'delete', signal);
}

export async function listFolder(adb: AdbLink, path: string, signal: AbortSignal): Promise<FolderListing> {
  // The slash makes ls follow a link, as /sdcard is.
  const { stdout, stderr, cut } = await runOn(adb, ['ls', '-la'], path.endsWith('/') ? path : `${path}/`, {
    signal,
    maxBytes: 4 * 1024 * 1024,
  });
  const { files, unread } = parseListing(
    `${cut ? stdout.slice(0, stdout.lastIndexOf('\n')) : stdout}\n${stderr}`,
  );
  const refusal = unread.find((line) => /: (No such file|Permission denied|Not a directory)/.test(line));
  if (files.length > 0 || !refusal) return { path, files, unread, cut };
  throw new TapscopeError('no-such-file', `The device cannot list ${path}: ${refusal.split(': ').at(-1)}.`, {
    cure: "Without root, /sdcard, /data/local/tmp and a debuggable app's /data/data/PACKAGE are open.",
  });
}

/** Null when nothing is there, or the device cannot tell. */
export async function statPath(
  adb: AdbLink,
  path: string,
  signal?: AbortSignal,
): Promise<{ folder: boolean; bytes: number } | null> {
  const { stdout } = await runOn(adb, ['stat', '-L', '-c', '%F %s'], path, { signal });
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
  return appData(adb, remote)?.push(content(), options) ?? adb.push(remote, content(), options);
}

/** A transfer that fails leaves no part of a file, and spares the one that it would have replaced. */
export async function pullFile(
  adb: AdbLink,
  remote: string,
  local: string,
  options: TransferOptions,
): Promise<number> {
  let bytes = 0;
  async function* content(): AsyncGenerator<Uint8Array> {
    for await (const chunk of appData(adb, remote)?.pull(options) ?? adb.pull(remote, options)) {
      bytes += chunk.length;
      yield chunk;
    }
  }
  await writeOutput(local, content()).catch((error: unknown) => {
    options.signal?.throwIfAborted();
    throw error;
  });
  return bytes;
}
