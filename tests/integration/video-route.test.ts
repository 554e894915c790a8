import { once } from 'node:events';
import { createServer, get, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import type { Phone } from '@main/device/phone';
import { streamVideo } from '@main/surfaces/http/video';
import { qualityPresets, type VideoPacket, type VideoWatcher } from '@shared/video';

/** Together far more than a loopback socket's buffers hold. */
const frameBytes = 256 * 1024;
const frameCount = 200;

/** Reads from now on. Each packet is noted as its flag and time. */
function packetsOf(response: IncomingMessage): Array<[flag: number, time: number]> {
  const packets: Array<[number, number]> = [];
  let rest = Buffer.alloc(0);
  response.on('data', (chunk: Buffer) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= 13 && rest.length >= 13 + rest.readUInt32BE(0)) {
      packets.push([rest[4]!, Number(rest.readBigUInt64BE(5))]);
      rest = rest.subarray(13 + rest.readUInt32BE(0));
    }
  });
  return packets;
}

test('a client that stops reading its socket holds nobody up, and resumes at a keyframe', async () => {
  const watchers = new Set<VideoWatcher>();
  let keyframeRequests = 0;
  const video = {
    state: { mode: 'live' },
    requestKeyframe: () => keyframeRequests++,
    watch: (watcher: VideoWatcher) => (watchers.add(watcher), () => watchers.delete(watcher)),
  };
  const send = (packet: VideoPacket) => watchers.forEach((watcher) => watcher.packet(packet));
  const config = () =>
    send({ type: 'config', data: Uint8Array.of(0), size: { width: 8, height: 8 }, codec: '' });
  const frame = (pts: number, keyframe = false) =>
    send({ type: 'frame', data: new Uint8Array(frameBytes), keyframe, pts });

  const server = createServer((_, response) => {
    const phone = { video, secrets: { areas: [], isAlert: false, typings: new Set() } } as unknown as Phone;
    void streamVideo(phone, qualityPresets.balanced, response, new AbortController().signal);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const open = async (): Promise<IncomingMessage> =>
    (await once(get(`http://127.0.0.1:${(server.address() as AddressInfo).port}`), 'response'))[0];
  const opening = Promise.all([open(), open()]);
  await expect.poll(() => watchers.size).toBe(2);
  config();
  frame(1, true);
  const [quick, slow] = await opening;

  const quickPackets = packetsOf(quick);
  for (let pts = 2; pts <= frameCount; pts++) {
    frame(pts);
    while (quickPackets.at(-1)?.[1] !== pts) await once(quick, 'data');
  }
  expect([quickPackets.length, keyframeRequests]).toEqual([frameCount + 1, 0]);

  const slowPackets = packetsOf(slow);
  await expect.poll(() => keyframeRequests).toBe(1);
  frame(frameCount + 1);
  config();
  frame(frameCount + 2, true);
  await expect.poll(() => slowPackets.at(-1)).toEqual([2, frameCount + 2]);
  const unbroken = slowPackets.slice(0, -2);
  expect(unbroken.length).toBeLessThan(frameCount);
  expect(unbroken).toEqual(quickPackets.slice(0, unbroken.length));
  expect(slowPackets.at(-2)).toEqual([1, 0]);

  slow.destroy();
  quick.destroy();
  await expect.poll(() => watchers.size).toBe(0);
});
