/** Decodes and draws off the page's thread, so that a busy pane cannot slow the video. */
import type { FeedMessage, FeedReply } from '@shared/bridge';
import { logged, sendFailuresTo } from '@shared/failures';
import { sameSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import type { Frame } from '@shared/ports';
import { Decoder } from './decoder';
import type { PlayerCommand, PlayerEvent } from './messages';
import { bitmapOf } from './painter';
import { Screen } from './screen';
import { encodeFrame, pixelsAround, spreadOf } from './stills';

const flatSpread = 8;
const statsIntervalMs = 1000;
/** Main needs to know only roughly how far the decoder is. */
const progressStride = 4;

let port: MessagePort | undefined;
let screen: Screen | undefined;
let showing: Size | undefined;
let reported = 0;
/** Counts packets, so that a screenshot that is slow to decode does not cover a newer frame. */
let packets = 0;
let tally: { frames: number; bytes: number; since: number } | null = null;

const tell = (event: PlayerEvent): void => postMessage(event);
const reply = (message: FeedReply): void => port?.postMessage(message);
sendFailuresTo((line) => tell({ type: 'swallowed', line }));

const decoder = new Decoder({
  frame: (frame) => screen?.show(frame),
  progress(frames) {
    if (frames - reported >= progressStride) reply({ type: 'decoded', frames: (reported = frames) });
  },
  error: (message) => reply({ type: 'decoder-error', message }),
});

function tellFlatness(): void {
  if (screen && showing) tell({ type: 'flat', flat: spreadOf(screen.canvas) <= flatSpread });
}

/** Reports once a second while anything arrives. A still screen leaves no timer running. */
function count(frames: number, bytes: number): void {
  if (!tally) {
    tally = { frames: 0, bytes: 0, since: performance.now() };
    setTimeout(report, statsIntervalMs);
  }
  tally.frames += frames;
  tally.bytes += bytes;
}

function report(): void {
  if (!tally) return;
  const { frames, bytes, since } = tally;
  const seconds = (performance.now() - since) / 1000;
  tell({ type: 'stats', fps: frames / seconds, bitsPerSecond: (8 * bytes) / seconds });
  tally = null;
  if (frames + bytes === 0) return;
  tellFlatness();
  count(0, 0);
}

async function answer({ id, ...request }: FeedMessage & { type: 'frame-request' }): Promise<void> {
  const encode = async (): Promise<Frame | null> => {
    const source = (await decoder.caughtUp()) ? screen?.source : null;
    return source
      ? encodeFrame(source, request, screen?.geometry).catch(logged('encode a frame', null))
      : null;
  };
  const frame = (await screen?.without(encode)) ?? null;
  reply({ type: 'frame', id, frame: frame as Extract<FeedReply, { type: 'frame' }>['frame'] });
}

async function sample({ id, x, y, radius }: PlayerCommand & { type: 'sample' }): Promise<void> {
  const pixels = screen?.source
    ? await pixelsAround(screen.source, x, y, radius).catch(logged('sample the video', null))
    : null;
  tell({ type: 'sample', id, pixels });
}

async function showScreenshot(bytes: Uint8Array): Promise<void> {
  count(0, bytes.length);
  const before = packets;
  const bitmap = await bitmapOf(bytes);
  if (packets !== before) return bitmap.close();
  showing = undefined;
  screen?.show(bitmap);
}

async function receive(message: FeedMessage): Promise<void> {
  switch (message.type) {
    case 'packet':
      packets++;
      count(0, message.packet.data.length);
      return decoder.push(message.packet);
    case 'picture':
      return showScreenshot(message.picture.bytes);
    case 'frame-request':
      return answer(message);
    case 'geometry':
      screen?.describe(message.geometry);
      return tell(message);
    case 'state':
    case 'settled':
    case 'failed':
      return tell(message);
  }
}

function start({ canvas, port: feed }: PlayerCommand & { type: 'start' }): void {
  screen = new Screen(canvas, (size) => {
    count(1, 0);
    if (!showing || !sameSize(size, showing)) tell({ type: 'showing', size: (showing = size) });
  });
  port = feed;
  port.onmessage = ({ data }: MessageEvent<FeedMessage>): void =>
    void receive(data).catch(logged('show the video'));
}

onmessage = ({ data: command }: MessageEvent<PlayerCommand>): void => {
  switch (command.type) {
    case 'start':
      return start(command);
    case 'resize':
      return screen?.resize(command.size);
    case 'sample':
      return void sample(command);
    case 'retry':
      return reply({ type: 'retry' });
    case 'close':
      decoder.close();
      screen?.source?.close();
      port?.close();
      return close();
  }
};
