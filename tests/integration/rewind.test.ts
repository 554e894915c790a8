import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { previewBugLog, readBugFacts } from '@shared/commands/bugs';
import { manualText } from '@shared/commands/manual';
import { holdClip, keepRewind, loadFrames, releaseClip } from '@shared/commands/rewind';
import { point } from '@shared/geometry/spaces';
import { logBatches } from '@shared/logs';
import { foreignTouches, frameIndexAt, rewindMarks } from '@shared/rewind';
import { startHost, type TestHost } from '../support/host';
import { watchVideo } from '../support/phones';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let host: TestHost;

beforeAll(async () => void (phone = await startVirtualPhone({ profile: 'dual' })));
afterAll(() => phone.stop());
beforeEach(async () => {
  await phone.reset();
  host = startHost({ device: phone.address });
});
afterEach(() => host.close());

const hold = (display = 0) => host.call(holdClip, {}, { display });

/** Resolves, once video has come, to what takes the display off the stage. */
async function stage(display = 0) {
  const leaving = new AbortController();
  const kept = host.call(keepRewind, { quality: 'light' }, { display, signal: leaving.signal });
  await expect.poll(async () => frameIndexAt(await hold(display), Date.now() - 50)).toBeGreaterThanOrEqual(0);
  return () => (leaving.abort(), kept);
}

test("the timeline has a command's tap and another tool's, and keeping it reads no tree", async () => {
  await phone.open('CatalogActivity');
  await stage();
  expect(await phone.treeReads()).toEqual([]);
  await host.table.callByName('tap', { target: { text: 'Deals' } }, host.caller());
  const touch = { id: 'x', tool: 'Appium', at: Date.now(), durationMs: 0, points: [point('input', 5, 6)] };
  host.bus.publish(foreignTouches, { serial: phone.address, displayId: 0, touch });

  const { marks } = await hold();
  const [down] = await phone.inputs();
  const steps = marks.filter((mark) => mark.kind === 'step');
  expect(steps).toMatchObject([
    { caption: expect.stringContaining('Deals'), points: await phone.taps() },
    { caption: 'Tap at 5,6 (by Appium)', points: [{ x: 5, y: 6 }] },
  ]);
  expect(marks[0]!.kind).toBe('tree');
  // The phone's clock has fractions and an origin of its own.
  expect(steps[0]!.at).toBeLessThan(down!.time + 20);
});

test('what a person types is kept for a report, and is in no mark', async () => {
  await stage();
  const published: unknown[] = [];
  host.bus.subscribe(rewindMarks, (marks) => published.push(marks));
  await host.call(manualText, { text: 'hunter2' }, { surface: 'window' });
  expect(Object.values((await hold()).typed)).toEqual(['hunter2']);
  expect(JSON.stringify(published)).toMatch(/"action":"input"/);
  expect(JSON.stringify(published)).not.toContain('hunter2');
});

test('a report masks the password of a run that it covers, though that is an ordinary word', async () => {
  await stage();
  const run = host.runs.start({ kind: 'flow', title: 'Sign in', serial: phone.address, planner: null });
  run.secret('sunshine');
  await host.table.callByName('tap', { target: { point: [5, 900] } }, host.caller({ events: run }));
  run.end('unverified', '');
  const entry = { time: null, pid: 1, tid: null, level: 'I', tag: 'App', message: 'got sunshine' };
  host.bus.publish(logBatches, {
    serial: phone.address,
    entries: JSON.stringify([entry]),
    incidents: [],
  } as any);
  const { id: clipId, from, to } = await hold();
  const empty = { title: '', notes: '', facts: {}, steps: [], secrets: [], covered: [], screenTreeId: null };
  const report = { clipId, from, to, ...empty, parts: { video: false, log: true, screen: false } };
  expect(await host.call(previewBugLog, { report })).toMatch(/got ••••••\n$/);
});

test('each display keeps its own video while another is on the stage, with a gap for that time', async () => {
  const other = (await phone.state()).displays[1]!;
  const leave = await stage();
  await leave();
  const leftAt = Date.now();
  await stage(other.id);
  const [first, second] = [await hold(), await hold(other.id)];
  expect(frameIndexAt(first, first.frameTimes[0]!)).toBeGreaterThanOrEqual(0);
  expect(frameIndexAt(first, leftAt + 1)).toBe(-1);
  const isWide = async (clipId: string) => {
    const { size } = (await host.call(loadFrames, { clipId, index: 0 })).config;
    return size.width > size.height;
  };
  expect([await isWide(first.id), await isWide(second.id)]).toEqual([false, other.width > other.height]);
  await host.call(releaseClip, { clipId: first.id });
  await expect(isWide(first.id)).rejects.toThrow(/not kept any more/);
});

test('a version that cannot be read is called unknown, with the reason', async () => {
  await phone.open('CatalogActivity');
  await stage();
  await expect.poll(async () => (await hold()).foregrounds).not.toEqual([]);
  await phone.onShell('dumpsys package', "Can't find service: package");
  expect(await host.call(readBugFacts, { clipId: (await hold()).id })).toMatchObject({
    App: 'com.example.shop',
    'App version': expect.stringMatching(/^unknown \(.*package/),
    Android: expect.stringMatching(/^\d+ \(API \d+\)$/),
  });
});

// https://github.com/Genymobile/scrcpy/pull/6670
test('the encoder is asked for low latency, and one that refuses that is started without', async () => {
  const refusal = `[server] ERROR: Capture/encoding error: android.media.MediaCodec$CodecException: Error 0xfffffff4\n`;
  await phone.onShell(/scrcpy\.Server.*latency=1/, refusal);
  const video = watchVideo(await host.phones.get(phone.address));
  await expect.poll(video.keyframes).toBeGreaterThan(0);
  const starts = (await phone.shellHistory()).filter((line) => line.includes('max_size='));
  expect(starts.map((line) => line.includes('priority=0,latency=1'))).toEqual([true, false]);
  expect(video.states.map(({ mode }) => mode)).not.toContain('fallback');
});
