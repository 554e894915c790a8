/** Unpacks a run from a tar or a zip, as Tapscope writes them and as people pack a run's folder by hand. */
import { createReadStream, writeFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import type { ReadEntry } from 'tar';
import { isReportFile } from '@shared/bug-report';
import { assetNameSchema } from '@shared/runs/event-schema';
import { runFiles } from './run-folder';

export interface ArchiveLimits {
  files: number;
  fileBytes: number;
  totalBytes: number;
}

const zipStart = 'PK\x03\x04';
/** What a file manager adds to a folder or an archive. */
const litter = /(^|\/)(__MACOSX\/|(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$)/;
/** These say how one data folder keeps the run. */
const markers: string[] = [runFiles.pinned, runFiles.imported, runFiles.writer];

export function isRunFile(path: string): boolean {
  const prefix = `${runFiles.assets}/`;
  if (path === runFiles.events || isReportFile(path)) return true;
  return path.startsWith(prefix) && assetNameSchema.safeParse(path.slice(prefix.length)).success;
}

/** Gives an entry's path within the run, or null for one that is passed over. */
type Admit = (name: string, type: 'file' | 'folder' | 'other', size: number) => string | null;

/** No name from the archive reaches the file system unless it is one that a run can hold. */
function admission({ files, fileBytes, totalBytes }: ArchiveLimits, signal?: AbortSignal): Admit {
  const seen: { files: number; bytes: number; top?: string } = { files: 0, bytes: 0 };
  return (name, type, size) => {
    signal?.throwIfAborted();
    if (++seen.files > files) throw new Error(`it holds more than ${files} files`);
    if (size > fileBytes) throw new Error(`${name} is over ${fileBytes} bytes`);
    if ((seen.bytes += size) > totalBytes) throw new Error(`it expands to over ${totalBytes} bytes`);
    // Windows PowerShell writes backslashes.
    const whole = name.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
    if (type === 'folder' || whole.endsWith('/') || litter.test(whole)) return null;
    const [, top = '', path = ''] = /^((?!assets\/)\w[^/]*\/)?(.*)$/s.exec(whole) ?? [];
    // An archive that is written into the folder being packed may hold the start of itself.
    if (type === 'file' && (markers.includes(path) || /^[^/]+\.(tapscope|tgz|tar\.gz|zip)$/.test(path)))
      return null;
    if (type !== 'file' || !isRunFile(path))
      throw new Error(`it holds ${JSON.stringify(name.slice(0, 200))}, which is no part of a run`);
    if ((seen.top ??= top) !== top) throw new Error('it holds more than one run');
    return path;
  };
}

async function unpackTar(file: string, folder: string, admit: Admit): Promise<void> {
  let failure: unknown;
  const attempt = (work: () => void): void => {
    try {
      if (!failure) work();
    } catch (error) {
      failure = error;
    }
  };
  const accept = (entry: ReadEntry): void => {
    const type = entry.type === 'File' ? 'file' : entry.type === 'Directory' ? 'folder' : 'other';
    const path = admit(entry.path, type, entry.size);
    if (path === null) return entry.resume();
    const chunks: Buffer[] = [];
    entry.on('end', () => attempt(() => writeFileSync(join(folder, path), Buffer.concat(chunks))));
    entry.on('data', (chunk) => chunks.push(chunk));
  };
  const { Parser } = await import('tar');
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

/** yauzl expands no entry beyond its stated size, and leaves checksums to its caller. */
async function unpackZip(file: string, folder: string, admit: Admit): Promise<void> {
  const zip = await (await import('yauzl')).openPromise(file);
  for await (const entry of zip.eachEntry()) {
    const path = admit(entry.fileName, 'file', entry.uncompressedSize);
    if (path === null) continue;
    const bytes = await buffer(await zip.openReadStreamPromise(entry));
    if (crc32(bytes) !== entry.crc32) throw new Error(`${basename(path)} is damaged`);
    writeFileSync(join(folder, path), bytes);
  }
}

export async function unpack(
  file: string,
  folder: string,
  limits: ArchiveLimits,
  signal?: AbortSignal,
): Promise<void> {
  if ((await stat(file)).size > limits.totalBytes) throw new Error(`it is over ${limits.totalBytes} bytes`);
  const start = await text(createReadStream(file, { end: zipStart.length - 1 }));
  await (start === zipStart ? unpackZip : unpackTar)(file, folder, admission(limits, signal));
}
