/** The file transfer service, in both versions. */
import { ByteReader, join, littleEndian, pieces } from '../bytes';
import { type Entry, FileError, type Files } from '../system/files';
import type { AdbStream } from './stream';

const CHUNK_BYTES = 64 * 1024;
const LONGEST_PATH = 1024;
const ENOENT = 2;
const SHELL_UID = 2000;

const seconds = (entry?: Entry): number => Math.floor((entry?.modified ?? 0) / 1000);
const sizeOf = (entry?: Entry): number => (entry ? (entry.content?.length ?? 4096) : 0);
const shortStat = (entry?: Entry): Buffer => littleEndian(entry?.mode ?? 0, sizeOf(entry), seconds(entry));

/** Error, device, inode, mode, links, user, group, size and three times; the wide ones take two words. */
function longStat(entry?: Entry): Buffer {
  const time = [seconds(entry), 0];
  const owner = [SHELL_UID, SHELL_UID];
  const head = [entry ? 0 : ENOENT, 1, 0, 1, 0, entry?.mode ?? 0, 1];
  return littleEndian(...head, ...owner, sizeOf(entry), 0, ...time, ...time, ...time);
}

/** The requests before the first of the kind `last`. */
async function* requests(reader: ByteReader, last: string): AsyncGenerator<[id: string, length: number]> {
  for (;;) {
    const header = await reader.read(8);
    const id = header.toString('latin1', 0, 4);
    if (id === last) return;
    yield [id, header.readUInt32LE(4)];
  }
}

async function receiveFile(reader: ByteReader, files: Files, path: string, mode: number): Promise<Buffer> {
  const chunks = [];
  for await (const [id, length] of requests(reader, 'DONE')) {
    if (id !== 'DATA' || length > CHUNK_BYTES) throw new FileError('oversize data message');
    chunks.push(await reader.read(length));
  }
  files.checkWritable(path);
  files.write(path, Buffer.concat(chunks), { makeFolders: true, mode });
  return join('OKAY', littleEndian(0));
}

function sendFile(content: Buffer): Buffer {
  const parts = Array.from(pieces(content, CHUNK_BYTES), (part) =>
    join('DATA', littleEndian(part.length), part),
  );
  return join(Buffer.concat(parts), 'DONE', littleEndian(0));
}

function listing(files: Files, path: string, id: string, stat: (entry?: Entry) => Buffer): Buffer {
  const entries = files
    .list(path)
    .map(([name, entry]) => join(id, stat(entry), littleEndian(Buffer.byteLength(name)), name));
  return join(...entries, 'DONE', Buffer.alloc(stat().length + 4));
}

async function answer(id: string, path: string, reader: ByteReader, files: Files): Promise<Buffer> {
  switch (id) {
    case 'STAT':
      return join(id, shortStat(files.stat(path)));
    case 'STA2':
    case 'LST2':
      return join(id, longStat(files.stat(path)));
    case 'LIST':
      return listing(files, path, 'DENT', shortStat);
    case 'LIS2':
      return listing(files, path, 'DNT2', longStat);
    case 'SEND': {
      const comma = path.lastIndexOf(',');
      return receiveFile(reader, files, path.slice(0, comma), Number(path.slice(comma + 1)));
    }
    case 'SND2':
      return receiveFile(reader, files, path, (await reader.read(12)).readUInt32LE(4));
    case 'RCV2':
      await reader.read(8);
      return sendFile(files.read(path));
    case 'RECV':
      return sendFile(files.read(path));
    default:
      throw new FileError(`unknown command ${id}`);
  }
}

export async function serveSync(stream: AdbStream, files: Files): Promise<void> {
  const reader = new ByteReader(stream.input);
  for await (const [id, length] of requests(reader, 'QUIT')) {
    try {
      if (length > LONGEST_PATH) throw new FileError('path too long');
      await stream.write(await answer(id, String(await reader.read(length)), reader, files));
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      const message = `${id.startsWith('R') ? 'open failed' : "couldn't create file"}: ${error.message}`;
      await stream.write(join('FAIL', littleEndian(message.length), message));
      break;
    }
  }
  await stream.end();
}
