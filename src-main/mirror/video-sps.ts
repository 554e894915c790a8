/**
 * A decoder holds back as many frames as the SPS says may be reordered, and with no `bitstream_restriction`
 * it must assume up to 16. A still screen then never shows its last frame. scrcpy sends no B-frames, so the
 * SPS is made to say so: https://github.com/w3c/webcodecs/issues/528. The syntax is H.264's 7.3.2.1.1 and E.1.1.
 */

import { logFailure } from '@main/support/debug-log';

const START_CODE = Buffer.of(0, 0, 1);
const SPS = 7;
const PROFILES_WITH_CHROMA_FORMAT = [44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244];
const EXTENDED_ASPECT_RATIO = 255;

/** An SPS is a few dozen bytes, so it is held as a string of binary digits. */
class BitReader {
  position = 0;
  readonly bits: string;

  constructor(bits: string) {
    this.bits = bits;
  }

  read(count = 1): number {
    if (this.position + count > this.bits.length) throw new RangeError('The SPS ends early.');
    return Number.parseInt(this.bits.slice(this.position, (this.position += count)), 2);
  }

  /** An Exp-Golomb number. A signed one takes the same bits. */
  golomb(): number {
    let zeros = 0;
    while (!this.read()) zeros++;
    this.position--;
    return this.read(zeros + 1) - 1;
  }

  skipGolombs(count: number): void {
    for (let index = 0; index < count; index++) this.golomb();
  }
}

function golomb(value: number): string {
  const digits = (value + 1).toString(2);
  return '0'.repeat(digits.length - 1) + digits;
}

function skipScalingList(reader: BitReader, size: number): void {
  for (let index = 0, scale = 8; index < size && scale !== 0; index++) {
    const code = reader.golomb();
    scale = (scale + (code % 2 ? (code + 1) / 2 : -code / 2) + 256) % 256;
  }
}

/** Reads up to `vui_parameters_present_flag`, and returns `max_num_ref_frames`. */
function readToVui(reader: BitReader): number {
  const profile = reader.read(8);
  reader.read(16); // constraints, level
  reader.golomb(); // id
  if (PROFILES_WITH_CHROMA_FORMAT.includes(profile)) {
    const is444 = reader.golomb() === 3;
    if (is444) reader.read();
    reader.skipGolombs(2); // bit depths
    reader.read();
    const lists = reader.read() ? (is444 ? 12 : 8) : 0;
    for (let list = 0; list < lists; list++) if (reader.read()) skipScalingList(reader, list < 6 ? 16 : 64);
  }
  reader.golomb(); // log2_max_frame_num
  const orderType = reader.golomb();
  if (orderType === 0) reader.golomb();
  if (orderType === 1) {
    reader.read();
    reader.skipGolombs(2);
    reader.skipGolombs(reader.golomb());
  }
  const referenceFrames = reader.golomb();
  reader.read();
  reader.skipGolombs(2); // width, height
  if (!reader.read()) reader.read(); // interlacing
  reader.read();
  if (reader.read()) reader.skipGolombs(4); // cropping
  return referenceFrames;
}

/** Returns whether there were any. */
function skipHrdParameters(reader: BitReader): boolean {
  if (!reader.read()) return false;
  const count = reader.golomb() + 1;
  reader.read(8);
  for (let index = 0; index < count; index++) {
    reader.skipGolombs(2);
    reader.read();
  }
  reader.read(20);
  return true;
}

/** Reads the VUI up to `bitstream_restriction_flag`. */
function readToRestriction(reader: BitReader): void {
  if (reader.read() && reader.read(8) === EXTENDED_ASPECT_RATIO) reader.read(32);
  if (reader.read()) reader.read(); // overscan
  if (reader.read()) {
    reader.read(4); // format, range
    if (reader.read()) reader.read(24); // colours
  }
  if (reader.read()) reader.skipGolombs(2); // chroma location
  if (reader.read()) reader.read(65); // timing
  if ([skipHrdParameters(reader), skipHrdParameters(reader)].includes(true)) reader.read();
  reader.read(); // pic_struct_present_flag
}

/** The limits that the standard infers where none are stated. */
const NO_LIMITS = `1${[2, 1, 15, 15].map(golomb).join('')}`;

function withoutReordering(bits: string): string {
  const reader = new BitReader(bits);
  const frames = golomb(0) + golomb(readToVui(reader));
  const readSoFar = (back = 0): string => bits.slice(0, reader.position - back);
  const withNewVui = `${readSoFar()}1${'0'.repeat(8)}1${NO_LIMITS}${frames}`;
  if (!reader.read()) return withNewVui;
  try {
    readToRestriction(reader);
    if (!reader.read()) return `${readSoFar(1)}1${NO_LIMITS}${frames}`;
    reader.read();
    reader.skipGolombs(4);
    return readSoFar() + frames;
  } catch (error) {
    // A VUI that is cut short only describes the picture, and decoding does without it.
    logFailure('read the VUI', error);
    return withNewVui;
  }
}

/** `payload` follows the NAL unit's header byte. */
function rewrite(payload: Buffer): Buffer {
  const raw = Buffer.from(payload.toString('latin1').replaceAll('\0\0\x03', '\0\0'), 'latin1');
  const bits = `${withoutReordering([...raw].map((byte) => byte.toString(2).padStart(8, '0')).join(''))}1`;
  const bytes: number[] = [];
  for (let at = 0; at < bits.length; at += 8) {
    const byte = Number.parseInt(bits.slice(at, at + 8).padEnd(8, '0'), 2);
    // The escape that keeps data from looking like a start code.
    if (byte <= 3 && bytes.at(-1) === 0 && bytes.at(-2) === 0) bytes.push(3);
    bytes.push(byte);
  }
  return Buffer.from(bytes);
}

/** Rewrites each SPS in front of the first slice of some Annex B data. One that cannot be read stays as it is. */
export function declareNoReordering(data: Uint8Array): Uint8Array {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const parts: Buffer[] = [];
  let copied = 0;
  for (let start = bytes.indexOf(START_CODE); start >= 0;) {
    const type = (bytes[start + 3] ?? 0) & 0x1f;
    if (type >= 1 && type <= 5) break;
    const payloadAt = start + 4;
    start = bytes.indexOf(START_CODE, payloadAt);
    if (type !== SPS) continue;
    let end = start < 0 ? bytes.length : start;
    while (bytes[end - 1] === 0) end--;
    try {
      parts.push(bytes.subarray(copied, payloadAt), rewrite(bytes.subarray(payloadAt, end)));
      copied = end;
    } catch (error) {
      // The decoder reports it.
      logFailure('rewrite the SPS', error);
    }
  }
  return copied === 0 ? data : new Uint8Array(Buffer.concat([...parts, bytes.subarray(copied)]));
}
