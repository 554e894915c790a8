import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import protobuf from 'protobufjs';
import { describe, expect, test } from 'vitest';
import { analyzeTraceBytes, analyzeTraceFile } from '@main/diagnostics/trace/analyze';
import { captures, hasCaptures } from '../../support/captures';
import { temporaryFolder } from '../../support/environment';
import {
  bundle,
  jankyTrace,
  message,
  ns,
  processes,
  slice,
  switchTo,
  trace,
  waking,
} from '../../support/perfetto';

const limits = { thresholdMs: 50, frameBudgetMs: 16.667 };
const analyze = (bytes: Uint8Array, options = {}) =>
  analyzeTraceBytes(bytes, 'test', { ...limits, ...options });
const values = async (bytes: Uint8Array, options = {}) =>
  Object.fromEntries(
    (await analyze(bytes, options)).checks.map(({ id, examples }) => [
      id,
      examples.map(({ value }) => value),
    ]),
  );

test('each kind of fault is measured, and sleep, stuffed buffers and nested slices are not', async () => {
  expect(await values(jankyTrace())).toEqual({
    'main-thread': [80],
    'render-thread': [70],
    'do-frame': [40],
    'frame-timeline': [45],
    binder: [60],
    'wake-ups': [150],
  });
  const { verdict, missing, chart } = await analyze(jankyTrace());
  expect({ verdict, missing }).toEqual({ verdict: 'found', missing: [] });
  expect(chart?.points.map(({ durationMs, slow }) => [durationMs, slow])).toEqual([
    [45, true],
    [12, false],
    [30, false],
  ]);
});

test('the threshold, the budget and the package decide what is reported', async () => {
  const options = { thresholdMs: 75, frameBudgetMs: 8, package: 'com.example.shop' };
  expect(await values(jankyTrace(), options)).toMatchObject({
    'main-thread': [80],
    'render-thread': [],
    'do-frame': [40, 10],
    binder: [],
    'wake-ups': [],
  });
});

test('a package that is not in the trace has no data', async () => {
  const { verdict, missing, summary } = await analyze(jankyTrace(), { package: 'com.absent' });
  expect(summary).toContain('no process of com.absent');
  expect({ verdict, missing }).toEqual({ verdict: 'no-data', missing: ['a process of com.absent'] });
});

test('a quick frame alone is incomplete, not healthy', async () => {
  const { verdict, missing } = await analyze(trace(bundle(0, slice(0, 2, 100, 'Choreographer#doFrame'))));
  expect(verdict).toBe('incomplete');
  expect(missing).toContain('scheduling (sched_switch)');
});

test('no wait is measured across lost events', async () => {
  const lossy = trace(processes, bundle(0, [waking(0, 100)]), bundle(0, [switchTo(900, 0, 0, 100)], true));
  const { checks, unsupported } = await analyze(lossy);
  expect(checks[0]?.status).toBe('no-data');
  expect(unsupported.join()).toContain('lost');
});

test('compact scheduling and deflated packets are read', async () => {
  const packed = (...numbers: number[]) =>
    numbers.reduce((writer, each) => writer.uint64(each), protobuf.Writer.create()).finish();
  const compact = message([1, packed(ns(0), 5e6, 90e6)], [2, packed(0, 0, 1)], [3, packed(100, 7, 100)]);
  const inner = trace(processes, message([1, message([1, 0], [4, compact])]));
  expect(await values(trace(message([50, deflateSync(inner)])))).toMatchObject({ 'main-thread': [90] });
});

test.each([
  ['empty', new Uint8Array()],
  ['text', Buffer.from('# tracer: nop\n')],
  ['cut short', jankyTrace().subarray(0, 500)],
  ['a decompression bomb', trace(message([50, deflateSync(Buffer.alloc(20 << 20))]))],
])('a file that is %s is refused', async (_, bytes) => {
  await expect(analyze(bytes)).rejects.toMatchObject({ code: 'unreadable-file' });
});

test('a file over 64 MiB is refused', async () => {
  const file = join(temporaryFolder(), 'large');
  writeFileSync(file, '');
  truncateSync(file, 64 * 1024 * 1024 + 1);
  await expect(analyzeTraceFile(file, limits)).rejects.toMatchObject({ code: 'too-large' });
});

test('a trace with changed bytes is analysed or refused as damaged', async () => {
  const whole = jankyTrace();
  const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(changes, async (pairs) => {
      const bytes = Uint8Array.from(whole);
      for (const [index, value] of pairs) bytes[index] = value;
      const outcome = await analyze(bytes).then(
        ({ durationMs }) => Number.isFinite(durationMs),
        ({ code }) => code,
      );
      expect([true, 'unreadable-file']).toContain(outcome);
    }),
    { seed: 6, numRuns: 400 },
  );
});

describe.skipIf(!hasCaptures)('real traces', () => {
  const real = (name: RegExp) => analyze(readFileSync(captures('traces', name)[0] ?? ''));

  test('scheduling and Binder of a Galaxy J5', async () => {
    const { counts, verdict, checks } = await real(/galaxy/);
    expect(counts).toMatchObject({
      sched_switch: 27960,
      binder_transaction: 1507,
      print: 102,
      process_tree: 44,
    });
    expect(checks.find(({ id }) => id === 'binder')?.measured).toBe(1507);
    expect(verdict).toBe('incomplete');
  });

  test('the frame timeline of a Pixel 7 Pro', async () => {
    const { counts, checks, chart } = await real(/pixel/);
    expect(counts).toMatchObject({ frame_timeline: 7475, print: 6246, sched_switch: 0 });
    expect(checks.find(({ id }) => id === 'frame-timeline')).toMatchObject({ found: 17, measured: 1067 });
    expect(Math.max(...(chart?.points.map(({ durationMs }) => durationMs) ?? []))).toBeGreaterThanOrEqual(
      75.37,
    );
  });

  test('a trace without events has no data', async () => {
    expect(await real(/tiny/)).toMatchObject({ verdict: 'no-data', chart: null, counts: { packets: 12 } });
  });
});
