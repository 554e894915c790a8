import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { reportMarkdown } from '@main/diagnostics/rewind/markdown';
import { Rewind } from '@main/diagnostics/rewind/rewind';
import { spanToCompare, stillHolding } from '@main/device/screen/past';
import { veilsOf } from '@main/diagnostics/rewind/veils';
import { VideoBuffer } from '@main/diagnostics/rewind/video-buffer';
import { monotonicNow } from '@shared/clock';
import { plainGeometry } from '@shared/geometry/display';
import { point } from '@shared/geometry/spaces';
import { areasAt, frameIndexAt, rewindMs, type StepMark } from '@shared/rewind';
import { joinSteps, stepWords } from '@shared/rewind-steps';
import { parseTree } from '@shared/tree/parse';

const config = { type: 'config', data: new Uint8Array(1), size: { width: 8, height: 8 }, codec: '' } as const;
const frame = (keyframe: boolean, bytes = 10) =>
  ({ type: 'frame', data: new Uint8Array(bytes), keyframe, pts: 0 }) as const;
const incident = {
  kind: 'java-crash',
  package: 'a.b',
  pid: 1,
  time: null,
  summary: 'x',
  stack: ['x'],
} as const;

function step(at: number, action: string, args = {}, ...places: [number, number][]): StepMark {
  const points = places.map(([x, y]) => point('input', x, y));
  return { kind: 'step', id: `${at}`, at, durationMs: 0, tool: null, action, args, caption: '', points };
}

describe('the video buffer', () => {
  /** Ten frames a second, and a keyframe every five seconds. */
  function fill(buffer: VideoBuffer, from: number, to: number) {
    buffer.add(config, from);
    for (let at = from; at < to; at += 100) buffer.add(frame((at - from) % 5000 === 0), at);
  }

  test('keeps two minutes, from the keyframe that they need', () => {
    const buffer = new VideoBuffer();
    fill(buffer, 0, 302_000);
    buffer.expire(302_000);
    const { frameTimes, groups } = buffer.copy(302_000);
    expect([frameTimes[0], frameTimes.at(-1)]).toEqual([180_000, 301_900]);
    expect(groups.map(({ first }) => frameTimes[first]! % 5000)).toEqual(Array(25).fill(0));
  });

  test('stays within its bytes, at the cost of the oldest video', () => {
    const buffer = new VideoBuffer(2000);
    fill(buffer, 0, 60_000);
    expect(buffer.bytes).toBe(2000);
    expect(buffer.copy(60_000).frameTimes[0]).toBe(40_000);
  });

  test('asks once for a keyframe when an encoder sends none, and keeps no frame without one', () => {
    const buffer = new VideoBuffer(100);
    buffer.add(config, 0);
    const kept = Array.from({ length: 30 }, (_, index) => buffer.add(frame(index === 0), index));
    expect(kept.filter((each) => !each)).toHaveLength(1);
    expect([buffer.bytes, buffer.copy(30).frameTimes]).toEqual([0, []]);
  });

  test("knows a still screen's picture however old it is, and none while the video was away", () => {
    const buffer = new VideoBuffer();
    fill(buffer, 0, 1000);
    buffer.expire(3_600_000);
    expect(frameIndexAt(buffer.copy(3_600_000), 3_599_000)).toBe(9);
    buffer.interrupt(3_600_000);
    expect(frameIndexAt(buffer.copy(3_605_000), 3_605_000)).toBe(-1);
    fill(buffer, 3_610_000, 3_611_000);
    const copy = buffer.copy(3_611_000);
    expect([3_599_999, 3_605_000, 3_610_000].map((at) => frameIndexAt(copy, at))).toEqual([9, -1, 10]);
    buffer.interrupt(3_611_000);
    buffer.expire(3_611_000 + rewindMs);
    expect(buffer.bytes).toBe(0);
  });

  test('gives a copy that later packets leave alone', () => {
    const buffer = new VideoBuffer();
    fill(buffer, 0, 1000);
    const copy = buffer.copy(1000);
    buffer.add(frame(false), 1000);
    expect([copy.frameTimes.length, copy.groups[0]!.frames.length]).toEqual([10, 10]);
  });
});

describe("a display's rewind", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
  const batch = (incidents: object[]) => ({ entries: '[]', incidents }) as any;

  test('forgets steps with what they typed, but keeps the minutes up to a crash for later', () => {
    const rewind = new Rewind({ serial: 'A', displayId: 0 }, () => {});
    rewind.addStep(step(monotonicNow(), 'input'));
    rewind.addTyped(`${monotonicNow()}`, 'hunter2');
    rewind.addLog(batch([{ ...incident, past: true }]));
    rewind.addLog(batch([{ ...incident, past: false }]));
    vi.advanceTimersByTime(600_000);
    expect(rewind.hold()).toMatchObject({ clip: { marks: [] }, log: [] });
    expect(rewind.hold().clip.typed).toEqual({});
    expect(rewind.lastIncident!.clip.marks.map(({ kind }) => kind)).toEqual(['step', 'incident']);
  });

  test('takes a touch that comes again with more detail as the same one', () => {
    const rewind = new Rewind({ serial: 'A', displayId: 0 }, () => {});
    rewind.addStep(step(monotonicNow(), 'tap'));
    rewind.addStep(step(monotonicNow(), 'tap', {}, [5, 6]));
    expect(rewind.hold().clip.marks).toMatchObject([{ points: [{ x: 5, y: 6 }] }]);
  });
});

describe('steps for a ticket', () => {
  const keyboard = [{ kind: 'keyboard', bounds: [0, 100, 100, 200] } as const];
  const geometry = { ...plainGeometry({ width: 100, height: 200 }), systemAreas: keyboard };
  const join = (marks: StepMark[], typed = {}) =>
    joinSteps({ marks, typed, geometries: [{ at: 0, geometry }] });

  test('keystrokes are one step, less what Backspace took', () => {
    const marks = [step(1, 'input'), step(2, 'input'), step(3, 'key', { key: 'DEL' }), step(4, 'input')];
    const joined = join([...marks, step(5, 'key', { key: 'ENTER' })], { 1: 'mu', 2: '😀', 4: 'g' });
    expect(joined).toMatchObject([{ typed: 'mug', at: 1, durationMs: 3 }, { action: 'key' }]);
  });

  test("taps on the phone's keyboard do not spell what was typed", () => {
    const joined = join([
      step(1, 'tap', {}, [50, 50]),
      step(2, 'tap', {}, [10, 150]),
      step(3, 'tap', {}, [20, 150]),
    ]);
    expect(joined).toMatchObject([{ action: 'tap' }, { action: 'input', typed: null, points: [], args: {} }]);
  });

  test('turns of the wheel add up while they go one way', () => {
    const joined = join([2, 3, -1].map((notches, at) => step(at, 'wheel', { notches })));
    expect(joined.map((each) => [stepWords(each), each.args.notches])).toEqual([
      ['Scroll down', 5],
      ['Scroll up', -1],
    ]);
  });

  test.each([
    [step(0, 'drag', {}, [50, 90], [60, 10]), 'Swipe up'],
    [step(0, 'long-press', {}, [5, 9]), 'Long-press at 5,9'],
    [step(0, 'key', { key: 'APP_SWITCH' }), 'Press Recents'],
    [step(0, 'key', { key: 'ctrl+VOLUME_UP' }), 'Press Ctrl+Volume up'],
  ])('a gesture has words: %#', (mark, words) => expect(stepWords(mark)).toBe(words));
});

test("a phone's words stay words in the Markdown", () => {
  const text = '![x](http://a.example) <img> @all\n# big ```';
  const markdown = reportMarkdown({
    ...{ title: text, notes: '', facts: { Device: text }, from: 0, to: 65_000, hasTree: false, logLines: 0 },
    parts: { video: true, log: false, screen: false },
    steps: [{ at: 61_000, caption: text, needsPicture: false }],
    incidents: [{ at: 0, incident: { ...incident, summary: text, stack: ['```', '# still the stack'] } }],
  });
  const escaped = '\\!\\[x\\](http\\://a.example) \\<img\\> \\@all \\# big \\`\\`\\`';
  expect(markdown.split(escaped)).toHaveLength(5);
  expect(markdown).toContain(`1. ${escaped} (1:01 in the video)`);
  expect(markdown).toContain('````\n```\n# still the stack\n````');
});

describe('a password that was typed by hand at 1 s', () => {
  const box = [0, 0, 500, 100];
  const field = (more: string) =>
    `<node class="EditText" resource-id="a:id/word" focused="true" bounds="[0,0][500,100]" ${more}/>`;
  const [dots, revealed, gone] = [field('password="true"'), field('text="hunter22"'), '<node text="Home"/>'];

  /** The screen changes at each tap. */
  function areas(
    taps: number[],
    screens: Record<number, string>,
    times: number[],
    { shown = [] as string[], covers = [] as any[], action = 'tap' } = {},
  ) {
    const trees = Object.entries(screens).map(([at, nodes]) => {
      const tree = parseTree(`<hierarchy><node bounds="[0,0][1000,2000]">${nodes}</node></hierarchy>`);
      return [at, { ...tree, capturedAt: Number(at), durationMs: 50 }] as const;
    });
    const clip = {
      ...{ to: 20_000, lagMs: 200, geometries: [], typed: { 1000: 'hunter22' } },
      marks: [step(1000, 'input'), ...taps.map((at) => step(at, action, {}, [1, 1]))],
      frameTimes: [0, ...[1000, ...taps].flatMap((at) => [at + 50, at + 200])],
    };
    const past = { changes: clip.frameTimes, typedSecrets: [] };
    const veils = veilsOf({ clip, ...past, trees: new Map(trees) } as any, shown, covers);
    return times.map((at) => areasAt(veils, at));
  }

  test('leaves out all that follows when there is no tree, unless the tester says that it is none', () => {
    expect(areas([5000], {}, [900, 1100, 19_000])).toEqual([[], null, null]);
    expect(areas([5000], {}, [1100, 19_000], { shown: ['1000'] })).toEqual([[], []]);
  });

  test('is covered while a tree shows it, as is its last character, and the changes are left out', () => {
    const screens = { 1500: dots, 5500: revealed, 9500: gone, 12_500: gone };
    const times = [2000, 4000, 5100, 7000, 9100, 10_000, 12_100, 19_000];
    expect(areas([5000, 9000, 12_000], screens, times)).toEqual([[box], [], null, [box], null, [], [], []]);
  });

  test('is all that is covered on a screen that follows its typing at once', () => {
    expect(areas([1300], { 1700: revealed }, [1700, 2400, 2600])).toEqual([[box], [box], [box]]);
  });

  test('is not taken to have gone from frames that are still on their way', () => {
    expect(areas([5000], { 1500: revealed, 5100: gone }, [5060, 5110])).toEqual([null, null]);
  });

  const row = (text: string, top: number) => `<node text="${text}" bounds="[0,${top}][500,${top + 100}]"/>`;

  test('may have scrolled past between two trees that have no row in common', () => {
    const during = (after: string) =>
      areas([5000], { 3000: row('A', 900), 6000: after }, [5100], { action: 'drag' });
    expect([during(row('A', 100)), during(row('Z', 900))]).toEqual([[[]], [null]]);
  });

  test('is followed by a cover, as is any text, through a scroll', () => {
    const screens = { 500: row('Ada', 900), 3000: row('Ada', 900), 6000: row('Ada', 0) };
    const options = { shown: ['1000'], covers: [{ bounds: box, at: 7000 }], action: 'drag' };
    expect(areas([5000], screens, [4000, 5100, 7000], options)).toEqual([[[0, 900, 500, 1000]], null, [box]]);
  });

  test.each(['drag', 'rotate'])(
    'is left out before a %s, if no tree names what a cover lies on',
    (action) => {
      const options = { shown: ['1000'], covers: [{ bounds: box, at: 15_000 }], action };
      expect(areas([5000], {}, [4000, 5100, 9000], options)).toEqual([null, null, []]);
    },
  );

  test('is not cleared by trees that came in quick succession just before it showed', () => {
    expect(areas([5000], { 4000: gone, 4900: gone, 4960: gone, 6000: revealed }, [5100])).toEqual([null]);
  });

  test('may have been revealed and hidden again between two trees', () => {
    expect(areas([5000, 7000], { 1500: dots, 8000: dots }, [6000, 9000])).toEqual([null, []]);
  });
});

test('a tree is held against the video until its lag is over, or until the next input or the end', () => {
  const until = (inputs: number[], end = 9000) =>
    spanToCompare({ at: 1000, durationMs: 100 }, { inputs: inputs.map((at) => ({ at })), lagMs: 300, end })
      .to;
  expect([until([500]), until([1200]), until([1050]), until([], 1250)]).toEqual([1400, 1200, 1100, 1250]);
});

test('what was seen before the buffer begins is kept only if it still held then', () => {
  const seen = [1, 2, 5].map((at) => ({ at }));
  expect([0, 3, 9].map((start) => stillHolding(seen, start).map(({ at }) => at))).toEqual([
    [1, 2, 5],
    [2, 5],
    [5],
  ]);
});
