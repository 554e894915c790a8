import { setImmediate as nextTurn } from 'node:timers/promises';
import { AdbShellProtocolId, AdbShellProtocolPacket, escapeArg } from '@yume-chan/adb';
import { BufferedReadableStream } from '@yume-chan/stream-extra';
import { logFailure, logged } from '@main/support/debug-log';
import { TapscopeError } from '@shared/errors';
import type { OpenSocket } from './device-socket';
import type { ShellOptions, ShellResult } from './link';

const DEFAULT_MAX_BYTES = 64 * 1024 * 1024;
const MAX_FRAME_BYTES = 64 * 1024 * 1024;
const STDIN_CHUNK = 32 * 1024;

/** The one place where words become a shell line. Tango joins them as they are. */
export function shellLine(words: string[]): string {
  if (words.some((word) => word.includes('\0'))) {
    throw new TapscopeError('usage', 'A shell command cannot hold a NUL character.');
  }
  // Before the command, a bare word with "=" would set a variable.
  const isPlain = (word: string, index: number): boolean =>
    /^[\w@%+:,./=-]+$/.test(word) && (index > 0 || !word.includes('='));
  return words.map((word, index) => (isPlain(word, index) ? word : escapeArg(word))).join(' ');
}

/** A running command. Without `shell_v2` it has one output and no exit code. */
export interface Shell {
  socket: OpenSocket;
  framed: boolean;
  lost?: AbortSignal;
  /** What to throw when the stream ends before the exit code. */
  broken(): Error;
}

export type Output = { stdout: Uint8Array } | { stderr: Uint8Array } | { exitCode: number };

export async function* readOutput(shell: Shell): AsyncGenerator<Output> {
  if (!shell.framed) {
    for await (const stdout of shell.socket.readable) yield { stdout };
    // With no exit code a lost connection looks like the end, and Tango ends its sockets before it says so.
    await nextTurn();
    return shell.lost?.throwIfAborted();
  }
  const reader = new BufferedReadableStream(shell.socket.readable);
  for (;;) {
    let id: number;
    let data: Uint8Array;
    try {
      const header = Buffer.from(await reader.readExactly(5));
      const length = header.readUInt32LE(1);
      if (length > MAX_FRAME_BYTES) throw new RangeError('The frame is too long.');
      id = header.readUInt8(0);
      data = length > 0 ? await reader.readExactly(length) : new Uint8Array();
    } catch (error) {
      if (error instanceof RangeError) logFailure('read a shell frame', error);
      throw shell.broken();
    }
    if (id === AdbShellProtocolId.Stdout) yield { stdout: data };
    else if (id === AdbShellProtocolId.Stderr) yield { stderr: data };
    else if (id === AdbShellProtocolId.Exit) return yield { exitCode: data[0] ?? 0 };
  }
}

export async function feed(
  { socket, framed }: Shell,
  stdin: NonNullable<ShellOptions['stdin']>,
): Promise<void> {
  // A command may stop reading. Its output then says why, so a failed write is not the error to report.
  const send = (id: AdbShellProtocolId, data: Uint8Array): Promise<boolean> =>
    socket
      .write(framed ? AdbShellProtocolPacket.serialize({ id, data }) : data)
      .then(() => true, logged('write to a shell', false));
  for await (const chunk of stdin instanceof Uint8Array ? [stdin] : stdin) {
    for (let start = 0; start < chunk.length; start += STDIN_CHUNK) {
      if (!(await send(AdbShellProtocolId.Stdin, chunk.subarray(start, start + STDIN_CHUNK)))) return;
    }
  }
  if (framed) await send(AdbShellProtocolId.CloseStdin, new Uint8Array());
}

async function collect(shell: Shell, maxBytes: number): Promise<ShellResult> {
  const stdout: Uint8Array[] = [];
  const stderr: Uint8Array[] = [];
  let exitCode: number | null = null;
  let room = maxBytes;
  for await (const output of readOutput(shell)) {
    if ('exitCode' in output) {
      ({ exitCode } = output);
      continue;
    }
    const [chunks, chunk] = 'stdout' in output ? [stdout, output.stdout] : [stderr, output.stderr];
    chunks.push(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) break;
  }
  const bytes = Buffer.concat(stdout);
  return {
    bytes,
    get stdout() {
      return bytes.toString();
    },
    stderr: Buffer.concat(stderr).toString(),
    exitCode,
    cut: room < 0,
  };
}

export function finish(shell: Shell, { stdin, maxBytes }: ShellOptions): Promise<ShellResult> {
  const result = collect(shell, maxBytes ?? DEFAULT_MAX_BYTES);
  return stdin ? Promise.race([result, feed(shell, stdin).then(() => result)]) : result;
}
