import { h264ParseConfiguration } from '@yume-chan/scrcpy';
import type { BufferedReadableStream } from '@yume-chan/stream-extra';
import { TapscopeError } from '@shared/errors';
import type { VideoPacket } from '@shared/video';
import { declareNoReordering } from './video-sps';

/** A keyframe of a 4K screen is under 2 MB. */
export const MAX_PACKET_BYTES = 16 * 1024 * 1024;
const MAX_CONFIG_BYTES = 4096;
const MAX_SIDE = 16_384;
const CONFIG_FLAG = 1n << 63n;
const KEYFRAME_FLAG = 1n << 62n;

function damaged(what: string): TapscopeError {
  return new TapscopeError('bad-picture', `The video stream is damaged: ${what}.`);
}

function configOf(data: Uint8Array): VideoPacket {
  let parsed;
  try {
    parsed = h264ParseConfiguration(data);
  } catch {
    throw damaged('its configuration cannot be read');
  }
  const size = { width: parsed.croppedWidth, height: parsed.croppedHeight };
  if (!Object.values(size).every((side) => side > 0 && side <= MAX_SIDE))
    throw damaged('its size is impossible');
  const profile = Buffer.from([parsed.profileIndex, parsed.constraintSet, parsed.levelIndex]).toString('hex');
  return { type: 'config', data, size, codec: `avc1.${profile}` };
}

export async function* readPackets(reader: BufferedReadableStream): AsyncGenerator<VideoPacket> {
  // The size in the codec header is stale after a rotation or an encoder fallback. Only the SPS is believed.
  const codec = Buffer.from(await reader.readExactly(12)).toString('latin1', 0, 4);
  if (codec !== 'h264') throw damaged('it is not H.264');
  for (;;) {
    const header = Buffer.from(await reader.readExactly(12));
    const flags = header.readBigUInt64BE(0);
    const length = header.readUInt32BE(8);
    const limit = flags & CONFIG_FLAG ? MAX_CONFIG_BYTES : MAX_PACKET_BYTES;
    if (length === 0 || length > limit)
      throw damaged(`it announced a packet of ${length} bytes (limit ${limit})`);
    // A copy, since a view would take the whole buffer behind it across a message port.
    const data = new Uint8Array(await reader.readExactly(length));
    const pts = Number(flags & ~KEYFRAME_FLAG);
    if (flags & CONFIG_FLAG) yield configOf(declareNoReordering(data));
    // Some encoders repeat the SPS in each keyframe.
    else if (flags & KEYFRAME_FLAG)
      yield { type: 'frame', data: declareNoReordering(data), keyframe: true, pts };
    else yield { type: 'frame', data, keyframe: false, pts };
  }
}
