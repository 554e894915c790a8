/** Follows a log that another tool is writing on this computer. */
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { pause } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { describeError } from '@shared/errors';
import type { SourceStatus } from '@shared/taps/model';
import { withoutColours } from '../logcat/parse';
import { logKindOf, type LogKind } from './log-kinds';
import { logsIn } from './record-folders';
import type { Findings, LineReader } from './touch';

const pollMs = 100;
const searchEveryMs = 1000;
const maxLineLength = 100_000;

type Status = Pick<SourceStatus, 'state' | 'detail'>;

/** One file from its start, until it is replaced or emptied. */
class GrowingFile {
  readonly path: string;
  readonly inode: number;
  position = 0;
  kind: LogKind | null = null;
  /** What is there when watching begins is read only for the screen's size and the elements' names. */
  quiet = false;
  readonly #findings: Findings;
  #decoder: TextDecoder | null = null;
  #reader: LineReader | null = null;
  #partial = '';
  #lines = 0;

  constructor(path: string, inode: number, findings: Findings) {
    this.path = path;
    this.inode = inode;
    this.#findings = {
      touch: (found) => {
        if (!this.quiet) findings.touch({ source: basename(path), ...found });
      },
      note: (text) => {
        if (!this.quiet) findings.note(text);
      },
    };
  }

  async readTo(size: number, writtenAfter: number): Promise<void> {
    if (size <= this.position) return;
    for await (const chunk of createReadStream(this.path, {
      start: this.position,
      end: size - 1,
    }) as AsyncIterable<Buffer>) {
      this.position += chunk.length;
      this.#decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
      const lines = (this.#partial + this.#decoder.decode(chunk, { stream: true })).split('\n');
      this.#partial = lines.pop()?.slice(0, maxLineLength) ?? '';
      for (const line of lines.map((each) => withoutColours(each).trimEnd())) {
        this.kind ??= logKindOf(line);
        this.#reader ??= this.kind?.reader(this.#findings, Date.now) ?? null;
        this.#lines++;
        this.#reader?.read(line, this.#lines, writtenAfter);
      }
    }
  }
}

function statusOf(file: GrowingFile | null): Status {
  if (!file)
    return { state: 'unknown', detail: 'There is no log there yet. It is read as soon as there is.' };
  if (file.kind) return { state: 'working', detail: `Following the ${file.kind.name} ${file.path}.` };
  return { state: 'unknown', detail: 'Nothing in it is yet a line of Appium, Maestro or Midscene.' };
}

/** In a folder, it follows the newest log, since Maestro starts a new one for each run. */
export async function followLogFile(
  path: string,
  findings: Findings,
  report: (status: Status) => void,
  signal: AbortSignal,
): Promise<void> {
  let file: GrowingFile | null = null;
  let newest = { path, at: 0 };
  for (let first = true, polled = Date.now(); !signal.aborted; first = false) {
    const writtenAfter = polled;
    polled = Date.now();
    try {
      if (monotonicNow() - newest.at >= searchEveryMs && (await stat(path)).isDirectory()) {
        newest = { path: (await logsIn(path))[0] ?? path, at: monotonicNow() };
      }
      const stats = await stat(newest.path);
      if (stats.isFile()) {
        if (file?.path !== newest.path || file.inode !== stats.ino || stats.size < file.position) {
          file = new GrowingFile(newest.path, stats.ino, findings);
        }
        file.quiet = first;
        await file.readTo(stats.size, writtenAfter);
      }
      report(statusOf(file));
    } catch (error) {
      const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      if (missing) file = null;
      report(missing ? statusOf(null) : { state: 'unavailable', detail: describeError(error) });
    }
    await pause(pollMs, signal);
  }
}
