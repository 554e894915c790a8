import { describe, expect, test } from 'vitest';
import type { Difference } from '@main/device/screen-changes';
import {
  hasPausedAfterInput,
  isNewest,
  isStale,
  windowsNeededSince,
  judge,
  judgeRest,
  judgeRestByTrees,
  type Question,
} from '@main/device/screen/freshness';
import { Timeline } from '@main/device/screen/timeline';
import { plainGeometry } from '@shared/geometry/display';
import { point, type Bounds } from '@shared/geometry/spaces';
import type { Picture } from '@shared/observation';
import { parseTreeXml } from '@shared/tree/parse-xml';

const geometry = plainGeometry({ width: 1080, height: 2400 });
const row = (at: number): Bounds => [100, 300 + at * 200, 900, 440 + at * 200];
const NEXT = row(0);
const changeIn = (area: Bounds | null, share = 0.01): Difference => ({
  share: area ? share : 0,
  touches: ([, top, , bottom]) => !!area && area[1] < bottom && top < area[3],
  isWithin: () => false,
});

/** A phone on a fake clock. Labels lie in rows, and one that ends in a colon is a field with the focus. */
function fakePhone({ lagMs = 100, video = true }: { lagMs?: number | null; video?: boolean } = {}) {
  let [time, pts] = [1_000_000, 0];
  const timeline = new Timeline(() => time);
  const pass = (ms: number) => void (time += ms);
  const send = (at: number, bytes: number, keyframe = false, requested = false) =>
    timeline.frame({ type: 'frame', pts: (pts = at), data: new Uint8Array(bytes), keyframe }, requested);
  const frame = (bytes = 5000, lateMs = 0) => send((time - lateMs) * 1000 + 7, bytes);
  const rest = () => (pass(100), send(pts + 100_000, 20));
  const read = (source: 'live' | 'dump', labels: string[], picture: Partial<Picture> | null = null) => {
    const nodes = labels.map((text, at) => {
      const [left, top, right, bottom] = row(at);
      const kind = text.endsWith(':') ? 'class="android.widget.EditText" focused="true"' : 'class="Button"';
      return (
        text &&
        `<node text="${text}" ${kind} clickable="true" bounds="[${left},${top}][${right},${bottom}]"/>`
      );
    });
    const [capturedAt, durationMs] = [time, source === 'live' ? 190 : 2200];
    const xml = `<hierarchy><node bounds="[0,0][1080,2400]">${nodes.join('')}</node></hierarchy>`;
    const tree = { ...parseTreeXml(xml), source, capturedAt, durationMs, epoch: 0 };
    const shot = picture && ({ source: 'screencap', blank: null, capturedAt, ...picture } as Picture);
    pass(durationMs);
    const seen = { id: '', serial: '', at: capturedAt, geometry, foreground: null, tree, picture: shot };
    timeline.treeRead(seen, capturedAt + (shot?.source === 'video' ? 0 : 600));
  };
  /** A question that is put now, and again and again with more known. */
  const ask = (question: Partial<Question> = {}) => {
    const asked = { since: time, askedAt: time, readings: 0, patience: 'usual' as const, ...question };
    return (readings = 0) => judge(timeline, timeline.reading!.observation, { ...asked, readings });
  };
  if (video) {
    send(time * 1000, 20_000, true);
    rest();
  }
  if (video && lagMs !== null) {
    timeline.inputBegan();
    pass(lagMs);
    frame();
    rest();
  }
  pass(1000);
  return {
    ...{ timeline, pass, frame, rest, send, read, ask },
    now: () => time,
    touch: (question: Partial<Question> = {}) => ask({ touches: [NEXT], ...question }),
    compare: (difference: Difference | null) => timeline.pictureCompared(timeline.reading!, time, difference),
    tap: () => timeline.inputBegan(point('input', 500, 370)),
    /** A tap's highlight, which is no effect. */
    ripple: () => (pass(50), frame(), pass(30), frame(), rest()),
  };
}

const by = (evidence: string) => ({ is: 'holds', by: evidence });
const needsTree = { is: 'needs-tree' };
const needsScreencap = { is: 'needs-picture', from: 'screencap' };

describe('the window for a wrong tap', () => {
  test('quick trees: a new tree that agrees with the one before it, however silent the video is', () => {
    const phone = fakePhone();
    phone.read('live', ['Next']);
    const verdict = phone.touch();
    expect(verdict()).toEqual(needsTree);
    phone.read('live', ['Next']);
    expect(verdict(1)).toEqual(by('tree'));
    expect(phone.touch({ since: 0 })()).toEqual(by('tree'));
    phone.pass(100);
    expect(phone.touch({ since: 0 })()).toEqual(needsTree);
    phone.pass(100);
    expect(verdict(1)).toEqual(needsTree);
  });

  test.each([
    [0, by('tree')],
    [60, needsTree],
  ])('quick trees: one that has just come, when the touch must wait %i ms for a picture', (ms, expected) => {
    const phone = fakePhone();
    phone.read('live', ['Next']);
    phone.read('live', ['Next']);
    phone.timeline.exposedAt = phone.now() + ms;
    expect(phone.touch({ since: 0 })()).toEqual(expected);
  });

  test('quick trees: a target that has only just come to its place is read again', () => {
    const phone = fakePhone();
    phone.read('live', ['', 'Next']);
    const verdict = phone.touch();
    phone.read('live', ['Next']);
    expect(verdict(1)).toEqual(needsTree);
    phone.read('live', ['Next']);
    expect(verdict(2)).toEqual(by('tree'));
  });

  test('a dump, and video that shows nothing but a caret: its silence, once its lag has been waited out', () => {
    const phone = fakePhone({ lagMs: 250 });
    phone.read('dump', ['Next', 'Name:'], {});
    for (let blinks = 0; blinks < 3; blinks++) {
      phone.pass(500);
      phone.frame(100);
    }
    const verdict = phone.touch();
    expect(verdict()).toEqual({ is: 'wait', until: phone.now() + 350 });
    phone.pass(350);
    expect(verdict()).toEqual(by('video'));
  });

  test('a dump, and something moved: a picture that is the same in the row of the target', () => {
    for (const [difference, expected] of [
      [changeIn(row(4)), by('picture')],
      [changeIn(row(0)), { is: 'changed' }],
      [changeIn(row(4), 0.3), { is: 'changed' }],
    ] as const) {
      const phone = fakePhone();
      phone.read('dump', ['Next'], {});
      phone.frame();
      const verdict = phone.touch();
      expect(verdict()).toEqual(needsScreencap);
      phone.compare(difference);
      expect(verdict()).toEqual(expected);
    }
  });

  test('in the console that picture is a frame, taken after the lag', () => {
    const phone = fakePhone();
    phone.read('dump', ['Next'], { source: 'video' });
    phone.frame();
    const verdict = phone.touch();
    expect(verdict()).toMatchObject({ is: 'wait' });
    phone.pass(200);
    expect(verdict()).toEqual({ is: 'needs-picture', from: 'video' });
  });

  test.each([
    ['no video', { video: false }],
    ['video whose lag is unknown', { lagMs: null }],
    ['video that is 1.2 s late', { lagMs: 1200 }],
  ])('a dump, and %s: a screencap after the tree', (_, options) => {
    const phone = fakePhone(options);
    phone.read('dump', ['Next'], {});
    const verdict = phone.touch();
    expect(verdict()).toEqual(needsScreencap);
    phone.compare(changeIn(null));
    expect(verdict()).toEqual(by('picture'));
  });

  test('a dump, and a secure window: a second dump that agrees', () => {
    const phone = fakePhone();
    const blank = { blank: { cause: 'secure-window' as const } };
    phone.read('dump', ['Next'], blank);
    const verdict = phone.touch();
    expect(verdict()).toEqual(needsTree);
    phone.read('dump', ['Next'], blank);
    expect(verdict(1)).toEqual(by('tree'));
  });

  test('the silence of a stream is believed for ten seconds, and not once its frames fall behind', () => {
    const stalled = fakePhone();
    stalled.read('dump', ['Next'], {});
    stalled.pass(10_000);
    expect(stalled.touch()()).toEqual(needsScreencap);
    const behind = fakePhone();
    behind.frame(5000, 850);
    behind.rest();
    behind.read('dump', ['Next'], {});
    expect(behind.touch()()).toEqual(needsScreencap);
  });

  test('the longer a phone takes to react, the more lag it is allowed', () => {
    const lags = [950, 1050, 2000].map((lagMs) => fakePhone({ lagMs }).timeline.lagMs);
    expect(lags).toEqual([1050, 1150, 2100]);
  });
});

describe('an input that the screen has not answered', () => {
  const tapped = (labels: string[]) => {
    const phone = fakePhone();
    phone.read('live', labels);
    phone.tap();
    phone.ripple();
    phone.read('live', labels);
    return phone;
  };

  test('proves no absence for 3 s, though its highlight has shown', () => {
    const phone = tapped(['Save']);
    const verdict = phone.ask({ patience: 'full' });
    expect(verdict(1)).toEqual({ is: 'wait', until: phone.timeline.inputAt + 3000 });
    phone.pass(3000);
    expect(verdict(1)).toEqual(needsTree);
    phone.read('live', ['Save']);
    expect(verdict(2)).toEqual(by('tree'));
  });

  test('is waited for no longer once a tree shows its effect', () => {
    const phone = tapped(['Save']);
    const verdict = phone.ask({ patience: 'full' });
    phone.pass(1100);
    phone.frame();
    expect(verdict(1)).toEqual(needsTree);
    phone.read('live', ['Save', 'Error']);
    expect(verdict(2)).toEqual(by('tree'));
  });

  test('holds up a second touch on its place for 3 s, and any other as long as this phone usually takes', () => {
    const phone = tapped(['Next', 'Help']);
    phone.pass(500);
    phone.read('live', ['Next', 'Help']);
    expect(phone.touch()(1)).toMatchObject({ is: 'wait' });
    expect(phone.touch({ touches: [row(1)] })(1)).toEqual(by('tree'));
  });

  test('is not answered by a label that ticks by itself', () => {
    const phone = fakePhone();
    phone.read('live', ['Save', '0:01']);
    phone.read('live', ['Save', '0:02']);
    phone.tap();
    phone.read('live', ['Save', '0:03']);
    expect(phone.timeline.input!.answered).toBe(false);
    phone.read('live', ['Saved', '0:03']);
    expect(phone.timeline.input!.answered).toBe(true);
  });

  test('is not answered by frames alone where a tree can tell, so a late list is not taken for ended', () => {
    const phone = fakePhone();
    phone.read('live', ['Row 1']);
    phone.timeline.inputBegan();
    phone.ripple();
    phone.read('live', ['Row 1']);
    expect(phone.ask()(1)).toEqual({ is: 'wait', until: phone.timeline.inputAt + 500 });
  });

  test('teaches how long a slow app takes', () => {
    const phone = tapped(['Next']);
    expect(phone.timeline.pace.answerMs).toBe(500);
    phone.pass(800);
    phone.frame();
    phone.read('live', ['Done']);
    expect(phone.timeline.pace.answerMs).toBe(2340);
    expect(fakePhone({ lagMs: null }).timeline.pace.answerMs).toBe(3000);
  });
});

describe('coming to rest', () => {
  test('the repeats of a still frame mean rest, and a keyframe that we asked for means nothing', () => {
    const { timeline, pass, frame, rest, send, now } = fakePhone();
    timeline.inputBegan();
    rest();
    send(now() * 1000, 20_000, true, true);
    expect([timeline.frames.moving, timeline.input!.shown]).toEqual([false, false]);
    pass(50);
    frame();
    expect(judgeRest(timeline, now(), true)).toMatchObject({ is: 'wait' });
    rest();
    expect(judgeRest(timeline, now(), true)).toEqual({ is: 'rests' });
  });

  test('under a spinner, two trees that agree say so', () => {
    const { timeline, frame, read, tap, now } = fakePhone();
    const readSpinning = (label: string) => (read('live', [label]), frame());
    readSpinning('Next');
    tap();
    const verdicts = ['Page', 'Page 2', 'Page 2'].map((label) => {
      readSpinning(label);
      return judgeRestByTrees(timeline, now()).is;
    });
    expect(verdicts).toEqual(['needs-tree', 'needs-tree', 'rests']);
  });
});

test('a tick of the status bar’s clock makes no tree stale, and in the console costs no reading', () => {
  const phone = fakePhone();
  phone.read('live', ['Next'], { source: 'video' });
  phone.frame(150);
  phone.rest();
  expect(isStale(phone.timeline)).toBe(false);
  const verdict = phone.ask({ since: 0, forShow: true });
  expect(verdict()).toEqual({ is: 'needs-picture', from: 'video' });
  phone.pass(20);
  phone.compare(changeIn(null));
  expect(verdict()).toEqual(by('video'));
  phone.pass(5000);
  expect(isStale(phone.timeline)).toBe(false);
  phone.frame();
  expect(isStale(phone.timeline)).toBe(true);
});

describe('what a step need not fetch again', () => {
  test('a tree stands for the result only just after it came, and once the input has been answered', () => {
    const phone = fakePhone();
    phone.read('live', ['Next']);
    phone.tap();
    phone.read('live', ['Next']);
    expect(isNewest(phone.timeline)).toBe(false);
    phone.read('live', ['Welcome']);
    expect(isNewest(phone.timeline)).toBe(true);
    phone.frame();
    expect(isNewest(phone.timeline)).toBe(false);
    phone.pass(1);
    phone.read('live', ['Welcome']);
    phone.pass(200);
    expect(isNewest(phone.timeline)).toBe(false);
  });

  test('windows that were listed late in a transition are those of its end, unlike those of a highlight', () => {
    const phone = fakePhone();
    phone.tap();
    phone.pass(50);
    phone.frame();
    expect(windowsNeededSince(phone.timeline)).toBe(phone.now());
    for (let frames = 0; frames < 10; frames++) {
      phone.pass(30);
      phone.frame();
    }
    const endedAt = phone.now();
    phone.pass(60);
    expect(windowsNeededSince(phone.timeline)).toBe(endedAt - 250);
    phone.pass(500);
    expect(windowsNeededSince(phone.timeline)).toBe(phone.now());
  });
});

describe('the picture after an input is begun with its last tree', () => {
  test('on a screen that was at rest: once the video has shown the effect and paused', () => {
    const phone = fakePhone();
    phone.tap();
    expect(hasPausedAfterInput(phone.timeline)).toBe(false);
    phone.pass(50);
    phone.frame();
    expect(hasPausedAfterInput(phone.timeline)).toBe(false);
    phone.rest();
    expect(hasPausedAfterInput(phone.timeline)).toBe(true);
  });

  test('on one that was moving: once a tree has shown the effect, and for one picture only', () => {
    const phone = fakePhone();
    phone.read('live', ['Next']);
    phone.frame();
    phone.tap();
    expect(hasPausedAfterInput(phone.timeline)).toBe(false);
    phone.read('live', ['Done']);
    expect(hasPausedAfterInput(phone.timeline)).toBe(true);
    phone.read('live', ['', 'Done']);
    expect(hasPausedAfterInput(phone.timeline)).toBe(false);
  });
});
