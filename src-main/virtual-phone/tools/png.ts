import { promisify } from 'node:util';
import { crc32, deflate } from 'node:zlib';
import { bigEndian, join } from '../bytes';
import type { Size } from '../profiles';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const EIGHT_BIT_RGBA = Buffer.of(8, 6, 0, 0, 0);

function chunk(type: string, data: Buffer): Buffer {
  const body = join(type, data);
  return join(bigEndian(data.length), body, bigEndian(crc32(body)));
}

/** Electron's own encoder blocks the process, and with it the input and the trees that a phone serves meanwhile. */
export async function toPng(rgba: Buffer, { width, height }: Size): Promise<Buffer> {
  const stride = width * 4;
  const rows = Buffer.alloc((stride + 1) * height);
  for (let y = 0; y < height; y++) rgba.copy(rows, y * (stride + 1) + 1, y * stride, (y + 1) * stride);
  const data = await promisify(deflate)(rows, { level: 2, chunkSize: 1024 * 1024 });
  const header = join(bigEndian(width, height), EIGHT_BIT_RGBA);
  return join(SIGNATURE, chunk('IHDR', header), chunk('IDAT', data), chunk('IEND', join()));
}
