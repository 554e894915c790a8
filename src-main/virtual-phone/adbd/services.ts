import { Readable } from 'node:stream';
import { ByteReader, EndOfStream, join, littleEndian, pieces } from '../bytes';
import { runLine } from '../shell/run';
import { runTerminal } from '../shell/terminal';
import type { Phone } from '../system/phone';
import { ADBD_PID } from '../system/processes';
import type { AdbStream } from './stream';
import { serveSync } from './sync';

export interface Host {
  features: string[];
  dial(service: string): Promise<AdbStream>;
}

type Service = (stream: AdbStream) => Promise<void> | void;

const FRAME = { stdin: 0, stdout: 1, stderr: 2, exit: 3, closeStdin: 4, windowSize: 5 };
const FRAME_BYTES = 64 * 1024;
const HISTORY_KEPT = 10_000;

async function* framedStdin(stream: AdbStream, onResize: (size: string) => void): AsyncGenerator<Buffer> {
  const reader = new ByteReader(stream.input);
  try {
    for (;;) {
      const header = await reader.read(5);
      const data = await reader.read(header.readUInt32LE(1));
      if (header[0] === FRAME.closeStdin) return;
      if (header[0] === FRAME.stdin) yield data;
      if (header[0] === FRAME.windowSize) onResize(String(data));
    }
  } catch (error) {
    // A command that stopped reading early may still have a read pending when the stream closes.
    if (!(error instanceof EndOfStream)) throw error;
  }
}

async function shellV2(phone: Phone, line: string, stream: AdbStream, isTerminal: boolean): Promise<void> {
  const channel = (id: number) => async (data: string | Uint8Array) => {
    for (const part of pieces(join(data), FRAME_BYTES))
      await stream.write(join(Buffer.of(id), littleEndian(part.length), part));
  };
  const io = {
    out: channel(FRAME.stdout),
    err: channel(FRAME.stderr),
    signal: stream.closed,
    hasTerminal: false,
  };
  const window = { rows: 0, columns: 0 };
  const stdin = framedStdin(
    stream,
    (size) => ([window.rows = 0, window.columns = 0] = size.match(/\d+/g)?.map(Number) ?? []),
  );
  const exitCode = await (isTerminal
    ? runTerminal(phone, { ...io, stdin, window })
    : runLine(phone, line, { ...io, stdin }));
  await channel(FRAME.exit)(Buffer.of(exitCode));
  await stream.end();
}

/** Without the shell protocol there is one channel and no exit code. */
async function rawShell(phone: Phone, line: string, stream: AdbStream, cooked: boolean): Promise<void> {
  const out = (data: string | Uint8Array): Promise<void> =>
    stream.write(
      cooked ? Buffer.from(join(data).toString('latin1').replaceAll('\n', '\r\n'), 'latin1') : data,
    );
  const stdin = Readable.from(stream.input);
  await runLine(phone, line, { out, err: out, stdin, signal: stream.closed, hasTerminal: true });
  await stream.end();
}

function reverse(phone: Phone, request: string, host: Host): string {
  const sized = (text: string): string => text.length.toString(16).padStart(4, '0') + text;
  const own = [...phone.reverses].filter(([, { owner }]) => owner === host);
  const [, remote = '', local] = /^forward:(?:norebind:)?(.+);(.+)$/.exec(request) ?? [];
  if (local) phone.reverses.set(remote, { local, owner: host, dial: () => host.dial(local) });
  else if (request === 'list-forward')
    return sized(own.map(([name, to]) => `host ${name} ${to.local}\n`).join(''));
  else if (request === 'killforward-all') for (const [name] of own) phone.reverses.delete(name);
  else if (!phone.reverses.delete(request.replace('killforward:', '')))
    return `FAIL${sized('listener not found')}`;
  return 'OKAY';
}

/** What serves a stream that a host opens. Sockets lead only to the phone's own listeners. */
export function findService(name: string, phone: Phone, host: Host): Service | undefined {
  const [, kind, options = '', rest = ''] = /^(\w+)(,[^:]*)?:(.*)$/s.exec(name) ?? [];
  const remember = (line: string): string => {
    if (phone.has('adbd-logs'))
      phone.log.write({ tag: 'adbd', pid: ADBD_PID, message: `adbd service requested '${name}'` });
    if (phone.shellHistory.push(line) > 2 * HISTORY_KEPT) phone.shellHistory.splice(0, HISTORY_KEPT);
    return line || 'sh';
  };
  switch (kind) {
    case 'shell': {
      const isModern = host.features.includes('shell_v2');
      if (!options.split(',').includes('v2'))
        return (stream) => rawShell(phone, remember(rest), stream, !isModern);
      return isModern
        ? (stream) => shellV2(phone, remember(rest), stream, !rest && options.includes('pty'))
        : undefined;
    }
    case 'exec':
      if (phone.has('no-exec')) return undefined;
      return (stream) => rawShell(phone, remember(rest), stream, false);
    case 'abb_exec': {
      const words = rest.split('\0').map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`);
      return (stream) => rawShell(phone, remember(`cmd ${words.join(' ')}`), stream, false);
    }
    case 'sync':
      return (stream) => serveSync(stream, phone.files);
    case 'reverse':
      return async (stream) => {
        await stream.write(reverse(phone, rest, host));
        await stream.end();
      };
    default:
      return phone.sockets.get(name);
  }
}
