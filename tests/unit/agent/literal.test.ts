import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parsePrompt } from '@main/agent/literal/parse';
import { actionSpecs } from '@shared/commands/actions';
import { agentSpecs } from '@shared/commands/agent';

const specs = new Map([...actionSpecs, ...agentSpecs].map((spec) => [spec.name, spec]));

test('reads a prompt of several steps', () => {
  expect(
    parsePrompt(
      'open Settings, tap "Wi-Fi", type "hello" into "Name", scroll to "About", press back, expect "Connected"',
    ),
  ).toEqual([
    { action: 'launch', args: { app: 'Settings' } },
    { action: 'tap', args: { target: { text: 'Wi-Fi' } } },
    { action: 'input', args: { text: 'hello', mode: 'replace', target: { text: 'Name' } } },
    { action: 'scroll-until', args: { text: 'About', direction: 'down' } },
    { action: 'key', args: { key: 'BACK' } },
    { action: 'assert', args: { textPresent: 'Connected' } },
  ]);
});

test.each([
  'Open Shop and then tap Sign in.',
  '1. open Shop\n2. tap "Sign in"\n',
  'open the Shop app; please tap on “Sign in”',
  'open "Shop", and tap \'Sign in\'',
])('separates the steps of %j', (prompt) => {
  expect(parsePrompt(prompt).map(({ args }) => args)).toEqual([
    { app: 'Shop' },
    { target: { text: 'Sign in' } },
  ]);
});

test.each([
  ['tap 100, 200', 'tap', { target: { point: [100, 200] } }],
  ['tap 7', 'tap', { target: { text: '7' } }],
  ['tap id "email"', 'tap', { target: { id: 'email' } }],
  ['tap the second "Add" button', 'tap', { target: { text: 'Add', nth: 1, kind: 'button' } }],
  ['press "Back"', 'tap', { target: { text: 'Back' } }],
  ['press and hold "Photo"', 'long-press', { target: { text: 'Photo' } }],
  ['double tap Photo', 'double-tap', { target: { text: 'Photo' } }],
  ['open com.example.shop', 'launch', { app: 'com.example.shop' }],
  ['type ada@example.com', 'input', { text: 'ada@example.com', mode: 'append' }],
  ['append "!" to "Name"', 'input', { text: '!', mode: 'append', target: { text: 'Name' } }],
  ['clear "Name"', 'input', { text: '', mode: 'replace', target: { text: 'Name' } }],
  ['scroll to the top', 'scroll-until', { direction: 'up' }],
  ['scroll to "top"', 'scroll-until', { text: 'top', direction: 'down' }],
  ['drag "A" to "B"', 'drag', { from: { text: 'A' }, to: { text: 'B' } }],
  ['swipe left', 'swipe', { direction: 'left' }],
  ['zoom out', 'pinch', { scale: 0.5 }],
  ['wait 1.5 s', 'wait', { ms: 1500 }],
  ['wait for "Loading" to disappear within 30 s', 'wait-for', { textAbsent: 'Loading', timeoutMs: 30_000 }],
  ['expect no "Error"', 'assert', { textAbsent: 'Error' }],
  [
    'expect "Wi-Fi" is off',
    'assert',
    { element: { text: 'Wi-Fi', kind: 'toggle' }, state: { checked: false } },
  ],
  ['expect "Error" is not shown', 'assert', { textAbsent: 'Error' }],
  ['expect Cart is visible', 'assert', { textPresent: 'Cart' }],
  ['watch for "Saved"', 'watch', { text: 'Saved' }],
])('%s', (prompt, action, args) => {
  expect(parsePrompt(prompt)).toEqual([{ action, args }]);
  expect(specs.get(action)?.args.safeParse(args).error).toBeUndefined();
});

describe('what is quoted stays text', () => {
  test.each([
    'a, b; and then tap c. ',
    `O'Neil "x" #1 $a ~ 100%s é 你好 😀`,
    'say "hi", then press back',
    '"quoted"',
    '{"a": 1}',
    '5"x7',
    'C:\\new\nline',
    'put it into the box',
  ])('%j', (text) => {
    expect(parsePrompt(`type "${text}" into "Name, first", press enter`).map(({ args }) => args)).toEqual([
      { text, mode: 'replace', target: { text: 'Name, first' } },
      { key: 'ENTER' },
    ]);
  });

  test('any text, once its quotes and backslashes are escaped', () => {
    const unit = fc.constantFrom(...Array.from('"\'\\,;. \n“”a0你'), ' and tap ', ' into ');
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        const steps = parsePrompt(`type "${text.replace(/["\\]/g, '\\$&')}" into "Name", press back`);
        expect(steps.map(({ args }) => args.text ?? args.key)).toEqual([text, 'BACK']);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

test.each([
  ['buy me something nice', '‹buy me something nice›'],
  ['tap "A", frobnicate "B"', '‹frobnicate "B"›'],
  ['open Settings and make it dark', '‹open Settings and make it dark›'],
  ['tap "Delete" if it is old', 'if it is old'],
  ['do not tap "Delete"', 'do not tap'],
  ['tap OK twice', 'twice'],
  ['type hello, world', '‹world›'],
  ['type my password', '‹type my password›'],
  ['type a poem into "Note"', 'type a poem'],
  ['tap it', '‹tap it›'],
  ['check that the total is correct', 'the total is correct'],
  ['verify Error is not visible', 'Error is not visible'],
  ['tap ""', 'tap ""'],
  ['tap "Wi-Fi', 'never closed'],
  [' , . ', 'the prompt'],
])('does not guess at %j', (prompt, named) => {
  expect(() => parsePrompt(prompt)).toThrow(named);
});

test('any string gives valid steps or is refused as not understood', () => {
  const words =
    'tap type into open scroll to expect no wait for the and then , . " \' “ ” \\ "A" "" 12 s back \n';
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...words.split(' ')), fc.string())), (parts) => {
      let steps;
      try {
        steps = parsePrompt(parts.join(' '));
      } catch (error) {
        expect(error).toMatchObject({ code: 'not-understood' });
        return;
      }
      for (const { action, args } of steps)
        expect(specs.get(action)?.args.safeParse(args).success).toBe(true);
    }),
    { seed: 2, numRuns: 3000 },
  );
});
