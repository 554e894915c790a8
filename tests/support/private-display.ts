import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

export type PrivateDisplay = Awaited<ReturnType<typeof startPrivateDisplay>>;

/** An X server of its own, whose pointer can be moved and whose pixels can be read. */
export async function startPrivateDisplay(width = 1280, height = 1024) {
  const folder = mkdtempSync(join(tmpdir(), 'tapscope-x-'));
  const args = [
    '-displayfd',
    '3',
    '-nolisten',
    'tcp',
    '-fbdir',
    folder,
    '-screen',
    '0',
    `${width}x${height}x24`,
  ];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  const [number] = await Promise.race([
    once(server.stdio[3] as Readable, 'data'),
    exited.then(() => Promise.reject(new Error('Xvfb did not start.'))),
  ]);

  // The frame buffer is an XWD file: a header, a colour table, then rows of BGRX.
  const file = openSync(join(folder, 'Xvfb_screen0'), 'r');
  const read = (position: number, length: number) => {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, position);
    return bytes;
  };
  const header = read(0, 100);
  const pixelsAt = header.readUInt32BE(0) + header.readUInt32BE(76) * 12;
  const row = (x: number, y: number, length: number) => read(pixelsAt + (y * width + x) * 4, length * 4);

  return {
    name: `:${String(number).trim()}`,
    /** `length` pixels as BGRX, from a point rightwards. */
    row,
    pixel: (x: number, y: number) => [...row(x, y, 1).subarray(0, 3)].reverse() as [number, number, number],
    async stop() {
      closeSync(file);
      server.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
