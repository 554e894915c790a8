/** Whatever a label or a message holds, it comes back whole or the input is refused. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJsonProposal } from '@main/agent/replies/json';
import { parseAutoGlm, parseUiTars } from '@main/agent/replies/native';
import { logKindOf } from '@main/diagnostics/taps/log-kinds';
import { findMidsceneDump } from '@main/diagnostics/taps/midscene-dump';
import { TapscopeError } from '@shared/errors';
import { exportSelectors } from '@shared/tree/export-selectors';
import { parseTree } from '@shared/tree/parse';
import { searchTree } from '@shared/tree/search';
import { parseLog } from '../support/saved-log';
import { appiumLog, maestroLog } from '../support/tap-records';
import { button, geometry, row, screenOf, screenXml } from './tree/build';

const runs = { seed: 20, numRuns: Number(process.env.TAPSCOPE_FUZZ_RUNS ?? 200) };

/** What means something to one of the formats. */
const syntax = [
  ...'"\'\\`{}[]()<>,:;=&#$%/.*+?|~ \t\n\r\u00A0\u0085\u2028\uFEFF'.split(''),
  ...[
    ', a=',
    ': ',
    '  ',
    '\\n',
    '\\"',
    '\\u0041',
    '&amp;',
    '&#10;',
    '&lt;',
    '${A}',
    '🍋',
    'שלום',
    "')",
    '")',
  ],
  ...[
    '</think>',
    '<think>',
    '<answer>',
    '</answer>',
    '```',
    'Action: ',
    'click(',
    'do(action=',
    '{"action":"tap"}',
  ],
  ...[
    '</hierarchy>',
    '<hierarchy>',
    '</script>',
    ' RUNNING',
    'Tapping at (1, 2)',
    '--> POST /session/a/element/b/click ',
  ],
  ...["', contextId: ", '--------- beginning of main', 'By.id("a")', ' E A: '],
];
const texts = (...barred: string[]) =>
  fc
    .array(
      fc.oneof(
        { weight: 3, arbitrary: fc.constantFrom(...syntax) },
        fc.string({ unit: 'grapheme', maxLength: 3 }),
      ),
      { minLength: 1, maxLength: 6 },
    )
    .map((parts) => parts.join(''))
    .filter((text) => text !== '' && !barred.some((each) => text.includes(each)));
const forAll = (given: fc.Arbitrary<string>, check: (text: string) => void) =>
  fc.assert(
    fc.property(given, (text) => {
      check(text);
    }),
    runs,
  );

function wholeOrRefused(read: () => unknown, expected: unknown) {
  let result: unknown;
  try {
    result = read();
  } catch (error) {
    return expect(error).toBeInstanceOf(TapscopeError);
  }
  expect(result).toEqual(expected);
}

describe('a message of a log', () => {
  const messages = texts('\n', '\r--').filter((text) => !text.endsWith('\r'));

  test.each([
    ['threadtime', '01-02 03:04:05.678    42    42 E Shop    : ', messages],
    ['time', '01-02 03:04:05.678 E/Shop(   42): ', messages],
    ['Unity', '2031/02/26 02:19:12.000 42 42 Error Shop ', texts('\n', '\r')],
    ['Android Studio', '2025-05-12 08:29:09.100  42-42  Shop  com.shop  E  ', texts('\n', '\r')],
    ['long', '[ 01-02 03:04:05.678    42:   42 E/Shop ]\n', texts('\n', '\r', '---')],
  ])('in %s', (_, head, given) =>
    forAll(given, (message) => {
      expect(parseLog(`${head}${message}\n\n`).entries).toMatchObject([{ pid: 42, tag: 'Shop', message }]);
    }),
  );
});

describe('a label in a record of taps', () => {
  const touchesIn = (log: string) => {
    const touches: any[] = [];
    const reader = logKindOf(log)!.reader({ touch: (touch) => touches.push(touch), note: () => {} }, () => 0);
    for (const [index, line] of log.split('\n').entries()) reader.read(line, index + 1);
    reader.end?.();
    return touches;
  };
  const plain = (log: string) => log.replaceAll(new RegExp(`${'\u001b'}\\[\\d+m`, 'g'), '');

  test.each([{ ELEMENT: 'e' }, null])('of Appium, with the result %j', (result) =>
    forAll(texts(), (value) => {
      const log = plain(
        appiumLog([
          ['POST', 'element', { using: 'id', value }, result],
          ['POST', 'element/e/click', {}],
        ]),
      );
      const touches = touchesIn(result ? log : log.replace(/^.*\[debug].*\n/gm, ''));
      expect(touches).toMatchObject([{ element: { name: value } }]);
    }),
  );

  test('of Maestro', () =>
    forAll(texts(), (name) => {
      const [tap, ...others] = touchesIn(maestroLog.replace('Pay, now', () => name));
      expect(tap).toMatchObject({ point: [540, 955], element: { name, bounds: [48, 900, 1032, 1010] } });
      expect(others).toHaveLength(2);
    }));

  test('of the phone', () =>
    forAll(texts('\n', '-->', 'Tapping'), (name) => {
      const lines = [
        `method: 'id', selector: '${name}', contextId: ''`,
        'channel read: POST /session/a/element/b/click',
        'Synthesized: MotionEvent',
      ];
      const log = lines.map((line) => `01-02 03:04:05.678 1 1 I appium: ${line}\n`).join('');
      expect(touchesIn(log)).toMatchObject([{ element: { name } }]);
    }));

  test('of Midscene', () =>
    forAll(texts(), (param) => {
      const dump = JSON.stringify({ executions: [{ tasks: [{ param }] }] });
      const escaped = dump.replaceAll('<', '__midscene_lt__').replaceAll('>', '__midscene_gt__');
      for (const text of [dump, `<html><script type="midscene_web_dump">${escaped}</script>`])
        expect(findMidsceneDump(text)?.tasks).toEqual([{ param }]);
    }));
});

describe('a label', () => {
  test.each([
    ['a dump', (text: string) => screenXml(button(text, row(0)))],
    ['android layout', (text: string) => JSON.stringify([{ text, center: '[5,6]' }])],
    [
      'maestro hierarchy',
      (text: string) =>
        JSON.stringify({
          attributes: {},
          children: [{ attributes: { text, bounds: '[0,0][9,9]' }, children: [] }],
        }),
    ],
  ])('in %s', (_, write) =>
    forAll(texts(), (text) => expect(parseTree(write(text)).nodes.at(-1)?.text).toBe(text)),
  );

  test.each([
    ['appium', 'java'],
    ['appium', 'python'],
    ['appium', 'javascript'],
    ['uiselector', 'java'],
    ['maestro', 'java'],
  ] as const)('in a locator of %s (%s)', (format, language) =>
    forAll(texts(), (text) => {
      const tree = screenOf(button(text, row(0)), button(`${text}x`, row(1)));
      for (const { code, matches } of exportSelectors(tree, tree.nodes[1]!, format, geometry, language))
        if (matches === 1) wholeOrRefused(() => searchTree(tree, code, geometry), [tree.nodes[1]]);
    }),
  );
});

describe('the text that a model types', () => {
  const python = (text: string, quote: string) =>
    quote + text.replace(/[\\'"]/g, '\\$&').replaceAll('\n', '\\n') + quote;

  test.each([
    ['JSON', parseJsonProposal, (text: string) => JSON.stringify({ action: 'input', args: { text } })],
    [
      'JSON after reasoning',
      parseJsonProposal,
      (text: string) =>
        `<think>So.</think>\`\`\`json\n${JSON.stringify({ action: 'input', args: { text } })}\n\`\`\``,
    ],
    ['UI-TARS', parseUiTars, (text: string) => `Thought: So.\nAction: type(content=${python(text, "'")})`],
    [
      'AutoGLM',
      parseAutoGlm,
      (text: string) => `<think>So.</think><answer>do(action="Type", text=${python(text, '"')})</answer>`,
    ],
    [
      'AutoGLM without tags',
      parseAutoGlm,
      (text: string) => `So. do(action="Type", text=${python(text, '"')})`,
    ],
  ])('in %s', (_, parse, write) =>
    forAll(
      texts().filter((text) => !text.endsWith('\n')),
      (text) =>
        wholeOrRefused(() => [parse(write(text)).action, parse(write(text)).args.text], ['input', text]),
    ),
  );
});
