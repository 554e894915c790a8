/** A moving stream made by ffmpeg, in which every frame shows its own number. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Clip } from '../support/virtual-phone';
import { type Rig, SCREEN } from './rig';

export const FRAMES = 256;
/** Eight cells for the bits, and eight for their opposites, so that a torn or covered frame reads as none. */
const CELLS = 16;
const BAND = { top: 0.4, height: 0.2 };
const DELIMITER = Buffer.of(0, 0, 0, 1, 9);

const cache = new Map<string, Clip>();

function band(): string[] {
  const cell = (index: number, colour: string, count = 1) =>
    `drawbox=x=iw*${index / CELLS}:y=ih*${BAND.top}:w=iw*${count / CELLS}:h=ih*${BAND.height}:c=${colour}:t=fill`;
  const bits = Array.from(
    { length: CELLS },
    (_, index) =>
      `${cell(index, 'white')}:enable='eq(mod(floor(n/${2 ** (index % 8)}),2),${index < 8 ? 1 : 0})'`,
  );
  return [cell(0, 'black', CELLS), ...bits];
}

/** The shop's catalogue, scrolling without end, as a phone's encoder would send it: one slice, no B-frames. */
export async function makeClip(rig: Rig, fps = 60, keyframeInterval = FRAMES, count = FRAMES): Promise<Clip> {
  const key = [fps, keyframeInterval, count].join();
  if (cache.has(key)) return cache.get(key)!;
  const filters = ['format=yuv420p', `loop=${count}:1`, `scroll=v=${1 / count}`, ...band()];
  const encoding = `-c:v libx264 -preset veryfast -profile:v baseline -b:v 8M -x264-params aud=1:keyint=${keyframeInterval}:scenecut=0:ref=1`;
  const args = ['-v', 'error', '-r', `${fps}`, '-i', await rig.screenshot(), '-vf', filters.join()];
  const { stdout } = await promisify(execFile)(
    'ffmpeg',
    [...args, '-frames:v', `${count}`, ...encoding.split(' '), '-f', 'h264', '-'],
    { encoding: 'buffer', maxBuffer: 2 ** 28 },
  );

  const units = [];
  for (let at = 0; at >= 0;) {
    const next = stdout.indexOf(DELIMITER, at + 1);
    units.push(stdout.subarray(at + DELIMITER.length + 1, next < 0 ? undefined : next));
    at = next;
  }
  const startOf = (unit: Buffer, header: number) => unit.indexOf(Buffer.of(0, 0, 1, header));
  const frames = units.map((unit, index) =>
    index % keyframeInterval ? unit : Buffer.concat([Buffer.of(0), unit.subarray(startOf(unit, 0x65))]),
  );
  // x264 puts a message of its own between the parameter sets and the first slice.
  const config = units[0]!.subarray(0, startOf(units[0]!, 0x06));
  cache.set(key, { ...SCREEN, fps, keyframeInterval, config, frames });
  return cache.get(key)!;
}

/** The number of the frame in a row of BGRX pixels through the middle of the picture. */
export function readFrameNumber(row: Buffer): number | undefined {
  const isLit = (cell: number) => row[Math.floor(((cell + 0.5) * row.length) / 4 / CELLS) * 4 + 1]! > 128;
  let number = 0;
  for (let bit = 0; bit < 8; bit++) {
    if (isLit(bit) === isLit(bit + 8)) return undefined;
    if (isLit(bit)) number |= 1 << bit;
  }
  return number;
}
