import { afterEach, expect, test, vi } from 'vitest';
import { withoutSecrets } from '@main/device/web/messages';
import { Patience } from '@main/device/web/patience';
import { socketNames, socketsOf } from '@main/device/web/sockets';
import { evaluateCheck } from '@main/steps/checks';
import { hazardOfNodes } from '@main/steps/control/hazards';
import { plainGeometry } from '@shared/geometry/display';
import { point } from '@shared/geometry/spaces';
import { formatStageValue, traceNodePoint } from '@shared/geometry/trace';
import type { Observation } from '@shared/observation';
import { fileTree } from '@shared/tree/model';
import { button, geometry as screen, label, node, row, screenOf } from './tree/build';

afterEach(() => vi.useRealTimers());

test('what hangs is waited for less than a second, once, and again only after it has answered', async () => {
  vi.useFakeTimers();
  const answered = vi.fn();
  const patience = new Patience(answered);
  let answer = () => {};
  const hang = vi.fn(() => new Promise<void>((resolve) => (answer = resolve)));
  const first = patience.wait(hang);
  await vi.advanceTimersByTimeAsync(999);
  expect([await first, await patience.wait(hang), hang.mock.calls.length]).toEqual(['stalled', 'stalled', 1]);
  answer();
  await vi.advanceTimersByTimeAsync(0);
  expect([answered.mock.calls.length, await patience.wait(async () => 'page')]).toEqual([1, 'page']);
});

test('what is slow and shows signs of life is waited for, though not for ever', async () => {
  vi.useFakeTimers();
  const lively = (ms: number) => (progress: () => void) => {
    setInterval(progress, 700);
    return new Promise((resolve) => setTimeout(resolve, ms, 'page'));
  };
  const waits = [5000, 60_000].map((ms) => new Patience(() => {}).wait(lively(ms)));
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await Promise.all(waits)).toEqual(['page', 'stalled']);
});

test.each([
  ['stalled', true, null, true],
  ['unlisted', false, null, true],
  ['unlisted', true, true, false],
  ['no-debugging', false, null, false],
  ['no-debugging', true, true, false],
] as const)(
  'beside a page that is %s (words from accessibility: %s), an absence is %s and OK is guarded: %s',
  async (state, hasWords, passed, isGuarded) => {
    const view = node(
      'WebView',
      [0, 1000, 1080, 2000],
      {},
      ...(hasWords ? [label('Welcome', [0, 1000, 1080, 1100])] : []),
    );
    const parsed = screenOf(label('Account', row(0)), button('OK', row(1)), view);
    const nodes = parsed.nodes.map((each) =>
      each.class.endsWith('WebView') ? { ...each, page: { state } } : each,
    );
    const tree = fileTree({ ...parsed, nodes });
    const check = { textAbsent: 'Error', element: { text: 'Error' }, state: { absent: true } };
    const results = await evaluateCheck(check, null, { tree, geometry: screen } as Observation);
    expect(results.map((result) => result.passed)).toEqual([passed, passed]);
    expect(
      hazardOfNodes(
        tree,
        nodes.filter(({ text }) => text === 'OK'),
        [],
      ) !== null,
    ).toBe(isGuarded);
  },
);

test("an app gets the sockets of its own processes, and never another app's or the browser's", () => {
  const unix = [
    'webview_devtools_remote_41',
    'webview_devtools_remote_42',
    'webview_devtools_remote_410',
    'webview_devtools_remote_41',
    'chrome_devtools_remote',
    'stetho_shop_devtools_remote',
  ]
    .map((name) => `0000000000000000: 00000002 00000000 00010000 0001 01 48211 @${name}\r\n`)
    .join('');
  const names = socketNames(unix);
  const processes =
    '  PID NAME\r\n   41 shop\r\n   42 shop:web\r\n  410 shopping\r\n  900 com.android.chrome\r\n';
  expect(socketsOf('shop', names, processes).map(({ pid }) => pid)).toEqual([41, 42]);
  expect(socketsOf('com.android.chrome', names, processes)).toEqual([
    { name: 'chrome_devtools_remote', pid: 900 },
  ]);
  expect(socketsOf('bank', names, processes)).toEqual([]);
});

test.each([
  ['GET https://a.example/p?id=7&sig=s3cret failed', 'GET https://a.example/p?id=…&sig=… failed'],
  ['(https://ada:s3cret@a.example/#access_token=s3cret)', '(https://a.example/#access_token=…)'],
  ["fetch at 'https://a.example?s3cret' was blocked", "fetch at 'https://a.example?…' was blocked"],
  ['at pay (https://a.example/app.js?k=s3cret:12:5)', 'at pay (https://a.example/app.js?k=…:12:5)'],
  ['/api/cart?code=s3cret', '/api/cart?code=…'],
  ['Refused data:text/html;base64,czNjcmV0', 'Refused data:text/html;…'],
  ['POST cart?code=s3cret', 'POST cart?code=…'],
  ['Is it there? No #1', 'Is it there? No #1'],
])('%j is logged as %j', (text, logged) => expect(withoutSecrets(text)).toBe(logged));

test('a point in a frame of a scrolled, zoomed page is traced through each stage', () => {
  const page = {
    view: [30, 200, 1080, 2000],
    pixelRatio: 2.625,
    zoom: 2,
    scroll: [0, 500],
    pan: [10, 20],
  } as const;
  const space = { page, frames: [[1, 0, 40, 0, 1, 100] as const] };
  const geometry = plainGeometry({ width: 1080, height: 2400 });
  const { stages } = traceNodePoint([200, 700, 280, 750], point('input', 240, 725), geometry, space);
  expect(stages.slice(1, 7).map((stage) => `${stage.label} ${formatStageValue(stage)}`)).toEqual([
    ...['In frame 10,20', 'Frame 50,120', 'Page 50,620', 'Scroll 50,120', 'Zoom 80,200', 'Input 240,725'],
  ]);
  expect(stages[6]!.formula).toContain("× 2.625 pixel ratio + 30, 200, the WebView's origin");
});
