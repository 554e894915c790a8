/** Where a saved log comes from. Each source streams, and can be read more than once. */
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { Entry } from 'yauzl';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { LogEntry } from '@shared/logs';
import { type LogReader, TextLogReader } from './parse';

export interface ReadOptions {
  signal?: AbortSignal;
  /** Awaited after each piece, so that whoever takes the entries sets the pace. */
  afterPiece?: () => Promise<void>;
}

export interface LogSource {
  name: string;
  /** Gives every entry in order, and returns the number of lines that were none. */
  read(emit: (entry: LogEntry) => void, options?: ReadOptions): Promise<number>;
}

const pieceLength = 64 * 1024;

async function readPieces(
  name: string,
  pieces: AsyncIterable<string>,
  emit: (entry: LogEntry) => void,
  { signal, afterPiece }: ReadOptions = {},
): Promise<number> {
  const { isStudioJson, StudioJsonReader } = await import('./studio-json');
  let reader: LogReader | null = null;
  for await (const piece of pieces) {
    signal?.throwIfAborted();
    reader ??= isStudioJson(piece) ? new StudioJsonReader(name, emit) : new TextLogReader(emit);
    reader.write(piece);
    await afterPiece?.();
  }
  return reader?.end() ?? 0;
}

/** Not strict, unlike other files: logcat cuts a long message in the middle of a character. */
async function* decode(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | null = null;
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

/** A bug report's main text, which holds the log, or else every file that is named like a log. */
async function* logsInZip(path: string): AsyncGenerator<Readable> {
  const zip = await (await import('yauzl')).openPromise(path, { autoClose: false });
  try {
    const logs: Entry[] = [];
    for await (const entry of zip.eachEntry())
      if (/^(?!__MACOSX\/).*\.(txt|log|logcat)$/i.test(entry.fileName)) logs.push(entry);
    const main = logs.filter(({ fileName }) => /^(bugreport|dumpstate-)[^/]*\.txt$/i.test(fileName));
    if (logs.length === 0) throw new Error('it holds no .txt, .log or .logcat file');
    for (const entry of main.length > 0 ? main : logs) yield await zip.openReadStreamPromise(entry);
  } finally {
    zip.close();
  }
}

async function* logsInFile(path: string): AsyncGenerator<Readable> {
  const file = await open(path);
  const { buffer: start } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
  if (start.toString('latin1') === 'PK\x03\x04') yield* logsInZip(path);
  // An error destroys the last stream too, and so reaches its reader.
  else if (start.readUInt16BE() === 0x1f8b) yield pipeline(createReadStream(path), createGunzip(), () => {});
  else yield createReadStream(path);
}

/** A log as text or as Android Studio's JSON, plain, gzipped or in a zip. */
export function fileSource(path: string): LogSource {
  return {
    name: path,
    async read(emit, options) {
      let [unparsed, isEmpty] = [0, true];
      const counted = (entry: LogEntry): void => {
        isEmpty = false;
        emit(entry);
      };
      try {
        for await (const log of logsInFile(path))
          unparsed += await readPieces(path, decode(log), counted, options);
      } catch (cause) {
        if (cause instanceof TapscopeError || options?.signal?.aborted) throw cause;
        throw new TapscopeError('unknown-format', `${path} cannot be read: ${toErrorInfo(cause).message}.`, {
          cure: 'Copy it again, or unpack it and open the log itself.',
          cause,
        });
      }
      if (!isEmpty || unparsed > 0) return unparsed;
      throw new TapscopeError(
        'unknown-format',
        `${path} is empty, so it cannot show whether anything crashed.`,
        {
          cure: 'Check that the phone was connected when the log was saved, and save it again.',
        },
      );
    },
  };
}

export function textSource(name: string, text: string): LogSource {
  async function* pieces(): AsyncGenerator<string> {
    for (let at = 0; at < text.length; at += pieceLength)
      yield await nextTurn(text.slice(at, at + pieceLength));
  }
  return { name, read: (emit, options) => readPieces(name, pieces(), emit, options) };
}
