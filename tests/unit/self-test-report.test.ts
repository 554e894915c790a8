import { readdirSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { parseDisplays } from '@main/device/displays/dumpsys-display';
import { parseWindowState } from '@main/device/displays/dumpsys-window';
import { judgeFrame, judgeTimeline } from '@main/device/doctor/pace-checks';
import { searchControl } from '@main/device/doctor/settings-app';
import { harmlessControl } from '@main/device/doctor/tap-checks';
import { TIMELINE, type TimelineRecord } from '@main/device/doctor/timeline-record';
import { Transcript, withoutPersonalData } from '@main/device/doctor/transcript';
import { formatWholeReport } from '@shared/doctor';
import type { Picture } from '@shared/observation';
import type { UiTree } from '@shared/tree/model';
import { parseTreeXml } from '@shared/tree/parse-xml';
import { captures, hasCaptures } from '../support/captures';
import { geometry, label, node, row, screenOf } from './tree/build';
import { timelineOf } from '../support/report-timeline';

describe.skipIf(!hasCaptures)('real output parses the same without its personal data', () => {
  const texts = (folder: string, names: RegExp) =>
    captures(folder, names).map((path) => readFileSync(path, 'utf8'));

  test('dumpsys display', () => {
    const facts = (text: string) => parseDisplays(text).map((display) => ({ ...display, name: '' }));
    for (const text of texts('dumpsys', /^display_/))
      expect(facts(withoutPersonalData('dumpsys display', text)!)).toEqual(facts(text));
  });

  test('dumpsys window', () => {
    const facts = (text: string) => {
      const { foreground, secureWindow, ...rest } = parseWindowState(text, 0);
      return { ...rest, foreground: foreground !== null, secureWindow: secureWindow !== null };
    };
    for (const text of texts('dumpsys', /^(window_|activity_activities)/)) {
      const kept = withoutPersonalData('dumpsys window displays', text)!;
      expect(facts(kept)).toEqual(facts(text));
      expect(kept).not.toMatch(/dtmilano|droidyard|nexuslauncher/);
    }
  });

  test('trees', () => {
    for (const text of texts('trees', /^(compose|appium)_/)) {
      const xml = text.replace(/package="[^"]*"/, 'package="com.android.settings"');
      const { nodes } = parseTreeXml(withoutPersonalData('uiautomator2 source', xml)!);
      expect(nodes.map(({ bounds }) => bounds)).toEqual(parseTreeXml(xml).nodes.map(({ bounds }) => bounds));
      expect(nodes.map(({ text, desc, hint }) => text + desc + hint).join('')).toMatch(/^[x\s.,:-]*$/);
    }
  });
});

test('a report holds no output that is not known to be harmless, and no name of an app, a window or a display', () => {
  const transcript = new Transcript();
  const add = (line: string, output: string) => transcript.add(line.split(' '), output);
  add('settings get secure android_id', 'ada0123456789abc');
  add('pm list packages --user 0', 'package:com.ada.dating\npackage:com.android.settings');
  add('logcat -d', 'I Mail: from ada@example.com');
  add('cat /data/local/tmp/tapscope-1-0a1b2c3d.xml', '<hierarchy><node package="com.ada.chat"/></hierarchy>');
  add(
    'dumpsys display',
    `mBaseDisplayInfo=DisplayInfo{"Ada's TV", real 1 x 1, uniqueId "wifi:ada", owner com.ada.cast}`,
  );
  add(
    'dumpsys window windows',
    '  Window #1 Window{1a u0 Chat with Ada}:\n  mCurrentFocus=Window{2b u0 com.ada.chat/com.ada.Main}',
  );
  expect(JSON.stringify(transcript.outputs)).not.toMatch(/ada/i);
  expect(transcript.outputs).toHaveLength(3);
});

describe("the self-test in makers' Settings", () => {
  const item = (text: string, at: number) =>
    node('LinearLayout', row(at), { clickable: true }, label(text, row(at)));
  const rows = [item('Ada Byron', 3), item('Verbindungen', 4)];

  test.each([
    [
      'Samsung',
      node('Button', [900, 200, 1040, 340], { 'content-desc': 'Search settings', clickable: true }),
    ],
    ['Xiaomi', node('FrameLayout', row(2), { 'resource-id': 'com.android.settings:id/header_view' })],
  ])('finds the search of %s', (_, search) => {
    const tree = screenOf(search, ...rows) as UiTree;
    expect(searchControl(tree)).toBe(tree.nodes[1]);
  });

  test('never taps the account row', () => {
    expect(harmlessControl(screenOf(...rows) as UiTree, geometry, 1)?.bounds).toEqual(row(4));
  });
});

test("a sleeping phone is not taken for awake because of scrcpy's mirror", () => {
  const display = (id: number, awake: boolean) => `  Display: mDisplayId=${id}\n    mAwake=${awake}\n`;
  expect(parseWindowState(display(7, true) + display(0, false), 0).asleep).toBe(true);
  expect(parseWindowState(display(7, true) + display(0, true), 0).asleep).toBe(false);
});

describe("a self-test's timeline", () => {
  /** A scroll at 1000 ms gives 20 frames, and then come `later` frames with this gap. */
  function record(gapMicroseconds: number, later: number): TimelineRecord {
    const scroll = Array.from({ length: 20 }, (_, index) => 1_080_000 + index * 16_000);
    const after = Array.from({ length: later }, (_, index) => 1_384_000 + (index + 1) * gapMicroseconds);
    const frames = [0, ...scroll, ...after].map((pts) => [Math.round(pts / 1000), pts, 900, pts === 0]);
    return { version: 1, inputAt: 1000, settledAt: 1000, endedAt: 5000, frames } as TimelineRecord;
  }

  test.each([
    ['repeats with exact stamps', 100_000, 10, 'ok', /80 ms after a scroll.* after 384 ms; 10 repeats/],
    ['no repeats', 0, 0, 'ok', /0 repeats/],
    ['repeats with stamps of their own', 101_300, 10, 'warning', /taken for motion/],
    ['frames that never end', 250_000, 14, 'warning', /not silent/],
  ])('tells an encoder with %s', (_, gap, later, status, detail) => {
    const raw = [{ command: TIMELINE, output: JSON.stringify(record(gap, later)) }];
    const read = timelineOf(formatWholeReport({ report: 'ok', raw }))!;
    expect(judgeTimeline(read)).toEqual([status, expect.stringMatching(detail)]);
  });

  const folder = new URL('../fixtures/self-tests/', import.meta.url);
  test.each(readdirSync(folder))('comes to rest and stays so in %s', (name) => {
    expect(judgeTimeline(timelineOf(readFileSync(new URL(name, folder), 'utf8'))!)[0]).toBe('ok');
  });
});

test('a scaled frame agrees with screencap, and one that is stale, shifted or washed out does not', async () => {
  const read = (name: string) => sharp(`tests/fixtures/frame-check/${name}.png`);
  const judge = async (frame: sharp.Sharp) => {
    const [one, other] = await Promise.all(
      [frame, read('screencap')].map(
        async (image) => ({ bytes: await image.png().toBuffer() }) as unknown as Picture,
      ),
    );
    return (await judgeFrame(one!, other!, geometry))[0];
  };
  const word = await read('frame').extract({ left: 150, top: 230, width: 100, height: 40 }).toBuffer();
  const verdicts = [
    read('frame'),
    read('frame').composite([{ input: word, left: 150, top: 360 }]),
    read('frame').affine([1, 0, 0, 1], { ody: 3, background: 'white' }),
    read('frame').linear(0.8, 10),
  ].map(judge);
  expect(await Promise.all(verdicts)).toEqual(['ok', 'warning', 'warning', 'warning']);
});
