import { readFile } from 'node:fs/promises';
import type { AdbLink } from '@main/adb/link';
import { temporaryPath } from '@main/adb/temporary-files';
import { TapscopeError } from '@shared/errors';
import { parseSurfaceIds } from '../displays/dumpsys-display';
import { type DisplayReading, printed } from '../displays/read-display';
import { extractPng } from './pixels';

const CAPTURE_MS = 15_000;
const MAX_BYTES = 64 * 1024 * 1024;

export interface SourceRequest {
  adb: AdbLink;
  /** Absent before the display has been read, when only the default one can be meant. */
  reading?: Pick<DisplayReading, 'display' | 'displays'>;
  signal?: AbortSignal;
}

function cannotServe(displayId: number): TapscopeError {
  return new TapscopeError('unsupported', `it cannot capture display ${displayId}`);
}

/** With several panels, `screencap` without an id picks any of them. */
async function displayFlag({ adb, reading }: SourceRequest): Promise<string[]> {
  if (!reading) return [];
  const { display, displays } = reading;
  const alone = display.id === 0 && displays.filter(({ physicalId }) => physicalId).length <= 1;
  if (alone) return [];
  if (display.physicalId) return ['-d', display.physicalId];
  const surfaces = parseSurfaceIds(await printed(adb, 'dumpsys', 'SurfaceFlinger', '--display-id'));
  const [surface, twin] = surfaces.filter(({ name }) => name === display.name);
  if (!surface || twin) throw cannotServe(display.id);
  return ['-d', surface.id];
}

async function throughFile(
  { adb, signal }: SourceRequest,
  command: (path: string) => string[],
): Promise<Uint8Array> {
  const path = temporaryPath('png');
  try {
    await adb.run(command(path), { timeoutMs: CAPTURE_MS, signal });
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of adb.pull(path, { signal })) {
      chunks.push(chunk);
      if ((length += chunk.length) > MAX_BYTES) break;
    }
    return extractPng(Buffer.concat(chunks));
  } finally {
    await adb.discard(path);
  }
}

export async function screencap(request: SourceRequest): Promise<Uint8Array> {
  const words = ['screencap', '-p', ...(await displayFlag(request))];
  const { bytes, stderr } = await request.adb.run(words, { timeoutMs: CAPTURE_MS, signal: request.signal });
  return extractPng(bytes.length > 0 ? bytes : Buffer.from(stderr));
}

export async function screencapFile(request: SourceRequest): Promise<Uint8Array> {
  const flag = await displayFlag(request);
  return throughFile(request, (path) => ['screencap', '-p', ...flag, path]);
}

export async function yadb(request: SourceRequest, localPath: string): Promise<Uint8Array> {
  const { adb, reading, signal } = request;
  if (reading?.display.id) throw cannotServe(reading.display.id);
  const tool = temporaryPath('dex');
  const content = await readFile(localPath);
  try {
    await adb.push(tool, content, { signal });
    const main = ['app_process', `-Djava.class.path=${tool}`, '/data/local/tmp', 'com.ysbing.yadb.Main'];
    return await throughFile(request, (path) => [...main, '-screenshot', path]);
  } finally {
    await adb.discard(tool);
  }
}
