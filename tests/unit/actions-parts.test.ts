import { Writable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Stitcher } from '@main/device/longshot/stitcher';
import { maxBacklogBytes, VideoFeed } from '@main/surfaces/http/video-feed';
import { contains, distance, wholeScreen } from '@shared/geometry/bounds';
import { strokeThrough } from '@shared/geometry/gestures';
import { point } from '@shared/geometry/spaces';

describe('stitching', () => {
  const width = 256;
  const [header, window, footer] = [60, 400, 40];

  /** Rows of a list that are all alike but for a short mark, as numbered items are. */
  function page(height: number) {
    const data = new Uint8Array(width * height * 3).fill(255);
    for (let y = 0; y < height; y++) {
      const [item, line] = [Math.floor(y / 50), y % 50];
      const ink = (from: number, to: number) => data.fill(0, (y * width + from) * 3, (y * width + to) * 3);
      if (line === 49) ink(0, width);
      if (line >= 10 && line < 30) ink(10 + line, 60 + ((line * 7) % 23));
      if (line >= 14 && line < 26) ink(100 + item * 3, 104 + item * 3 + (line % 4) * 2);
    }
    return data;
  }

  const band = (height: number, shade: number) =>
    new Uint8Array(width * height * 3).map((_, at) => (at * shade) % 251);
  const framed = (content: Uint8Array, clock: number) =>
    Buffer.concat([band(10, clock), band(header - 10, 3), content, band(footer, 5)]);
  const screen = (list: Uint8Array, offset: number, clock = 7) => ({
    data: framed(list.subarray(offset * width * 3, (offset + window) * width * 3), clock),
    width,
    height: header + window + footer,
  });

  test('uneven scrolls under a sticky header and a ticking clock give the page, byte for byte', () => {
    const shifts = fc.array(fc.integer({ min: 1, max: 260 }), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(shifts, (steps) => {
        const total = steps.reduce((sum, step) => sum + step);
        const list = page(window + total);
        const stitcher = new Stitcher(screen(list, 0));
        let offset = 0;
        for (const step of steps)
          expect(stitcher.add(screen(list, (offset += step), 11), 200)).toBe('scrolled');
        expect(stitcher.add(screen(list, offset, 13), 200)).toBe('still');
        expect(Buffer.compare(stitcher.join().data, framed(list, 7))).toBe(0);
      }),
      { seed: 1, numRuns: 12 },
    );
  });

  test.each([120, 200, 240, 280, 330, 390])('a button that floats at row %d is in the page once', (top) => {
    const withButton = (picture: ReturnType<typeof screen>) => {
      for (let y = top; y < top + 32; y++)
        picture.data.fill(90, (y * width + 200) * 3, (y * width + 232) * 3);
      return picture;
    };
    const list = page(window + 5 * 155);
    const stitcher = new Stitcher(withButton(screen(list, 0)));
    for (let step = 1; step <= 5; step++)
      expect(stitcher.add(withButton(screen(list, step * 155)), 160)).toBe('scrolled');
    const whole = framed(list, 7);
    const differing = stitcher.join().data.filter((shade, at) => shade !== whole[at]);
    expect(differing.length).toBeLessThanOrEqual(32 * 32 * 3);
  });

  test('another screen is not stitched on', () => {
    const stitcher = new Stitcher(screen(page(window), 0));
    expect(stitcher.add(screen(band(window, 17), 0), 200)).toBe('unrelated');
    expect(stitcher.screens).toBe(1);
  });
});

test('a scroll stays on the screen and is never short enough to be a tap', () => {
  const size = { width: 1080, height: 2400 };
  const place = fc.record({ x: fc.nat(1079), y: fc.nat(2399), reach: fc.integer({ min: 1, max: 2400 }) });
  fc.assert(
    fc.property(
      place,
      fc.constantFrom('up', 'down', 'left', 'right'),
      fc.double({ min: 1e-6, max: 1, noNaN: true }),
      ({ x, y, reach }, heading, share) => {
        const area = [x, y, Math.min(1080, x + reach), Math.min(2400, y + reach)] as const;
        const [from, to] = strokeThrough(point('input', x, y), heading, share, area, size);
        expect(contains(wholeScreen(size), from) && contains(wholeScreen(size), to)).toBe(true);
        expect(distance(from, to)).toBeGreaterThanOrEqual(42);
      },
    ),
    { seed: 1 },
  );
});

test('a slow video client skips to the next keyframe, with the newest configuration', () => {
  const flags: Array<[flag: number, mark: number]> = [];
  const waiting: Array<() => void> = [];
  const client = new Writable({
    write(chunk: Buffer, _, done) {
      flags.push([chunk[4]!, chunk[13]!]);
      waiting.push(done);
    },
  });
  let requests = 0;
  const feed = new VideoFeed(client, () => requests++);
  const config = (mark: number) =>
    feed.push({ type: 'config', data: Uint8Array.of(mark), size: { width: 8, height: 8 }, codec: '' });
  const frame = (mark: number, keyframe = false) =>
    feed.push({ type: 'frame', data: new Uint8Array(maxBacklogBytes * 0.6).fill(mark), keyframe, pts: mark });
  const read = () => {
    while (waiting.length > 0) waiting.shift()!();
  };

  config(1);
  frame(2, true);
  for (let mark = 3; mark < 100; mark++) frame(mark);
  config(100);
  frame(101, true);
  expect(client.writableLength).toBeLessThan(2 * maxBacklogBytes);
  read();
  expect(requests).toBe(1);
  frame(102);
  frame(103, true);
  frame(104);
  read();
  expect(flags).toEqual([
    [1, 1],
    [2, 2],
    [0, 3],
    [1, 100],
    [2, 103],
    [0, 104],
  ]);
});
