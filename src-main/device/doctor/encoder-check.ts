import { annexBSplitNalu, NaluSodbBitReader } from '@yume-chan/scrcpy';
import type { BufferedReadableStream } from '@yume-chan/stream-extra';
import { MAX_PACKET_BYTES } from '@main/mirror/packets';
import { startServer } from '@main/mirror/server';
import { declareNoReordering } from '@main/mirror/video-sps';
import { unless, within } from '@main/support/waiting';
import { TapscopeError } from '@shared/errors';
import { qualityPresets } from '@shared/video';
import type { Phone } from '../phone';
import { noticed, type Verdict } from './checks';

const FIRST_FRAME_MS = 8000;
const NAL = { slice: 1, keySlice: 5, sps: 7 };
/** Baseline, Main and Extended, whose SPS names no chroma format. */
const PLAIN_PROFILES = [66, 77, 88];
/** I and SI, modulo 5: H.264's table 7-6. */
const INTRA_SLICES = [2, 4];

const unitOf = (data: Uint8Array, ...types: number[]): Uint8Array | undefined =>
  [...annexBSplitNalu(data)].find((unit) => types.includes((unit[0] ?? 0) & 0x1f));

function bitsOf(unit: Uint8Array): string {
  const reader = new NaluSodbBitReader(unit);
  let bits = '';
  while (!reader.ended) bits += reader.next();
  return bits;
}

/** `max_num_ref_frames`, by H.264's 7.3.2.1.1. Null behind scaling lists or an order cycle, which are rare. */
function referenceFrames(sps: Uint8Array): number | null {
  const reader = new NaluSodbBitReader(sps);
  const number = (): number => reader.decodeExponentialGolombNumber();
  reader.read(32);
  number(); // id
  if (!PLAIN_PROFILES.includes(sps[1] ?? 0)) {
    if (number() === 3) reader.read(1); // 4:4:4
    number(); // luma depth
    number(); // chroma depth
    if (reader.read(2) & 1) return null;
  }
  number(); // log2_max_frame_num
  const orderType = number();
  if (orderType === 0) number();
  return orderType === 1 ? null : number();
}

/** How many frames the encoder says that it may reorder. */
export function declaredReordering(config: Uint8Array): number | 'unlimited' | 'unknown' {
  const [own, rewritten] = [config, declareNoReordering(config)].map((data) => unitOf(data, NAL.sps));
  if (!own || !rewritten) throw new TapscopeError('bad-picture', 'The video stream begins without an SPS.');
  // The rewritten SPS ends with two Exp-Golomb numbers, 0 and the reference frames. An SPS that agrees with it
  // up to there has its own count in the place of the 0.
  const references = referenceFrames(own);
  if (references === null) return 'unknown';
  const head = bitsOf(rewritten).slice(0, -2 * (references + 1).toString(2).length);
  if (!bitsOf(own).startsWith(head)) return 'unlimited';
  const reader = new NaluSodbBitReader(own);
  for (let bit = 0; bit < head.length; bit++) reader.next();
  return reader.decodeExponentialGolombNumber();
}

/** Whether it begins as every keyframe does: with an intra slice at the first macroblock. */
export function beginsAsKeyframe(frame: Uint8Array): boolean {
  try {
    const reader = new NaluSodbBitReader(unitOf(frame, NAL.slice, NAL.keySlice) ?? new Uint8Array());
    // Tango's `skip` loses its place when it ends on a byte's edge.
    reader.read(8);
    const [macroblock, type] = [
      reader.decodeExponentialGolombNumber(),
      reader.decodeExponentialGolombNumber(),
    ];
    return macroblock === 0 && type < 10 && INTRA_SLICES.includes(type % 5);
  } catch {
    return false;
  }
}

/** The configuration and the first keyframe, as the encoder made them. */
async function firstPackets(reader: BufferedReadableStream): Promise<[Uint8Array, Uint8Array]> {
  const next = async (): Promise<Uint8Array> => {
    const length = Buffer.from(await reader.readExactly(12)).readUInt32BE(8);
    if (length > MAX_PACKET_BYTES)
      throw new TapscopeError('bad-picture', `A packet announces ${length} bytes.`);
    return new Uint8Array(await reader.readExactly(length));
  };
  await reader.readExactly(12);
  return [await next(), await next()];
}

/** Runs a stream of its own, since the shared one has been mended by the time that anybody sees it. */
export async function encoder({ adb, displayId }: Phone, signal: AbortSignal): Promise<Verdict> {
  const { maxSize, maxFps, bitRate: videoBitRate } = qualityPresets.light;
  let lowerSize: string | undefined;
  const server = await startServer(adb, {
    init: { displayId, maxSize, maxFps, videoBitRate },
    signal,
    onLog: (text) => (lowerSize = /Retrying with -m(\d+)/.exec(text)?.[1] ?? lowerSize),
  });
  const reader = server.channels[0]?.reader as BufferedReadableStream;
  const [config, frame] = await within(FIRST_FRAME_MS, unless(firstPackets(reader), signal), () => null)
    .finally(() => server.stop())
    .then((packets) => packets ?? []);
  if (!config || !frame) return ['unknown', 'a second stream gave no picture'];
  if (!beginsAsKeyframe(frame))
    return [
      'warning',
      'its frames are damaged: a keyframe has no valid slice. The window will show screenshots.',
    ];
  const reordered = declaredReordering(config);
  return noticed('its SPS and the start of a keyframe are valid', [
    lowerSize && `it failed at ${maxSize} pixels and fell back to ${lowerSize}`,
    reordered === 'unknown' && 'its SPS is of a rare form, so its reordering was not read',
    reordered === 'unlimited' && 'its SPS sets no limit on reordering, so Tapscope adds one',
    typeof reordered === 'number' &&
      reordered > 0 &&
      `its SPS allows reordering by ${reordered}, which Tapscope takes out`,
  ]);
}
