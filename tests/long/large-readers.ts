/** Run with a small heap: gives each reader seeded repetitive input, and prints how its time grows at four times the size. */
import fc from 'fast-check';
import { parseJsonProposal, thoughtIn } from '@main/agent/replies/json';
import { parseAutoGlm, parseUiTars } from '@main/agent/replies/native';
import { logKindOf } from '@main/diagnostics/taps/log-kinds';
import { findMidsceneDump } from '@main/diagnostics/taps/midscene-dump';
import { TapscopeError } from '@shared/errors';
import { parseTree } from '@shared/tree/parse';
import { searchTree } from '@shared/tree/search';
import { parseLog } from '../support/saved-log';
import { button, row, screenOf } from '../unit/tree/build';

const tree = screenOf(button('a', row(0)));
const common = ' \n\r\t"\'\\{}[]()<>,:=/.`a1'.split('');
const line = '01-02 03:04:05.678 1 1 I ';

function readRecord(text: string) {
  findMidsceneDump(text);
  const reader = logKindOf(text)?.reader({ touch: () => {}, note: () => {} }, () => 0);
  for (const [index, each] of text.split('\n').entries()) reader?.read(each, index + 1);
  reader?.end?.();
}

const readers: Record<string, [read: (text: string) => unknown, starts: string[], pieces: string[]]> = {
  log: [
    parseLog,
    ['', `${line}A: `, '[ 01-02 03:04:05.678 1:1 I/A ]\na\n', 'E/A', 'E(1) '],
    [
      `${line}A: a\n`,
      '[ 01-02 03:04:05.678 1:1 I/A ]\n',
      'E/A: a\n',
      '\u00A0',
      '\u001b[',
      '  (',
      '12:00:00 ',
    ],
  ],
  record: [
    readRecord,
    [
      '--> POST /session/a/element ',
      'Calling AppiumDriver.click() with args: ',
      '] maestro.a: Tapping on element: ',
      `${line}appium: Synthesized: MotionEvent `,
      `${line}appium: Synthesized: MotionEvent\n${line}appium: method: '`,
      'midscene:android:device adb shell ',
      '<html>',
      '{"executions":',
    ],
    [
      '--> POST /',
      '/session/',
      '\n--> POST /session/a/element/b/click\n',
      'input ',
      ', text=',
      "', selector: '",
      'x[1]=1, y[1]=1 ',
      '<script type="midscene_web_dump"',
      '<script type="midscene-image" data-id="a">data:',
      'Screen orientation',
    ],
  ],
  tree: [
    parseTree,
    ['<hierarchy><node ', '[{', '{"attributes":'],
    ['<node>', '{"children":[', '&#55357;', '[\n'],
  ],
  locator: [
    (text) => searchTree(tree, text),
    ['//', 'new UiSelector()', 'By.id(', '$(', 'tapOn: ', 'tapOn: "', 'find_element('],
    ['.text("a")', '.childSelector(new UiSelector()', '"a"+', '/a', '[@text="a"]', '  id: ', '*|'],
  ],
  reply: [
    (text) => {
      thoughtIn(text);
      for (const parse of [parseJsonProposal, parseUiTars, parseAutoGlm]) attempt(parse, text);
    },
    [
      '',
      '{"action":"',
      '{"a":',
      '<think>',
      "Action: type(content='",
      'do(action="Type", text="',
      'finish(message=',
    ],
    ['</think>', '<answer>', '"a":', 'Action:', 'finish(message=', 'a=1,', '```'],
  ],
};

function attempt(read: (text: string) => unknown, text: string) {
  try {
    read(text);
  } catch (error) {
    if (!(error instanceof TapscopeError))
      console.log(`crash ${JSON.stringify(text.slice(0, 90))} ${String(error)}`);
  }
}

function cpuMs(work: () => void) {
  const before = process.cpuUsage();
  work();
  return process.cpuUsage(before).user / 1000;
}

for (const [name, [read, starts, pieces]] of Object.entries(readers)) {
  if (process.argv[2] && process.argv[2] !== name) continue;
  const piece = fc.oneof(fc.constantFrom(...common), fc.constantFrom(...pieces));
  const shapes = fc.tuple(
    fc.constantFrom(...starts),
    fc.array(piece, { minLength: 1, maxLength: 2 }),
    fc.constantFrom('', 'a', '")', '}', '</think>'),
  );
  for (const [start, parts, end] of fc.sample(shapes, { seed: 20, numRuns: 300 })) {
    const unit = parts.join('');
    const timeAt = (size: number) =>
      cpuMs(() => attempt(read, start + unit.repeat(size / unit.length) + end));
    const [small, large] = [timeAt(50_000), timeAt(200_000)];
    if (large > 500 && large > 8 * small)
      console.log(`slow ${name} ${JSON.stringify([start, unit, end])} ${Math.round(large)} ms`);
  }
}
console.log('done');
