import { describe, expect, test } from 'vitest';
import { isFormatted, readBack } from '@main/device/input/read-back';
import { wholeText } from '@main/device/input/typing-ladder';
import type { UiNode, UiTree } from '@shared/tree/model';
import { parseTreeXml } from '@shared/tree/parse-xml';
import * as built from './tree/build';

/** Fields with one id; the one that starts with ">" has the focus. */
function fields(...texts: string[]) {
  const nodes = texts.map(
    (text) =>
      `<node class="android.widget.EditText" resource-id="a:id/f" hint="Name" bounds="[0,0][9,9]" focused="${text.startsWith('>')}" text="${text.replace('>', '')}"/>`,
  );
  return parseTreeXml(`<hierarchy><node bounds="[0,0][9,9]">${nodes.join('')}</node></hierarchy>`) as UiTree;
}
const field = (text: string, hint = '') => ({ text, hint, password: false }) as UiNode;

describe("a field's own formatting (appium 10307)", () => {
  test.each([
    ['0121', '01/21'],
    ['4111111111111111', '4111 1111 1111 1111'],
    ['555-123-4567', '(555) 123-4567'],
    ['1200', '$1,200'],
    ['DE89370400', 'DE89 3704 00'],
  ])('%s may show as %s', (typed, shown) => expect(isFormatted(shown, typed)).toBe(true));

  test.each([
    ['0121', '01/2'],
    ['0121', '01/12'],
    ['0121', '01/211'],
    ['1.50', '150'],
    ['-5', '5'],
    ['ab12', 'AB 12'],
    ['a.b1@c', 'ab1@c'],
    ['nihao', 'ni hao'],
  ])('%s may not show as %s', (typed, shown) => expect(isFormatted(shown, typed)).toBe(false));
});

test.each([
  ['replace', 'old', 'new', 'new', true],
  ['replace', 'old', 'new', 'oldnew', false],
  ['append', 'ab', 'c', 'abc', true],
  ['append', 'ab', 'c', 'c', false],
  ['append', 'Name', 'c', 'c', true],
  ['cursor', 'ac', 'b', 'abc', true],
  ['cursor', 'ac', 'hello', 'ahelloXc', false],
  ['cursor', 'hi', 'hi', 'hi', null],
  ['replace', 'x', 'a😀', 'a..', null],
] as const)(
  '%s on %j of %j, giving %j, reads back as %s (midscene 2056)',
  (mode, old, text, after, passed) => {
    const before = fields(`>${old}`);
    const typing = { text, mode, secret: false, before, field: before.nodes[1] };
    expect(readBack(typing, fields(`>${after}`)).passed).toBe(passed);
  },
);

test('a code is read across its boxes, and a digit that is lost there is an error', () => {
  const before = fields('>', '', '');
  const typing = { text: '123', mode: 'replace', secret: false, before, field: before.nodes[1] } as const;
  expect(readBack(typing, fields('1', '2', '>3')).passed).toBe(true);
  expect(readBack(typing, fields('1', '3', '>'))).toMatchObject({ passed: false, field: null });
});

test.each([
  ['replace', field('old'), '的', 'new'],
  ['append', field('old '), 'old 的', 'old new'],
  ['cursor', field('ab'), 'a的b', 'anewb'],
  ['cursor', field('Search', 'Search'), '的', 'new'],
  // A dump does not say that "Search" was a hint.
  ['append', field('Search'), '的', 'new'],
  // What the keyboard did to the old text, or what two dots stand for, cannot be known.
  ['append', field('teh'), 'the new', null],
  ['append', field('hi ..'), 'hi ..的', null],
] as const)('a second try at %s into %j that left %j writes %j', (mode, before, left, whole) => {
  expect(wholeText({ text: 'new', mode }, before, field(left))).toBe(whole);
});

describe('the field that has the focus afterwards', () => {
  const page = (caption: string, text: string, more = {}, ...inner: string[]) =>
    built.screenOf(
      built.label(caption, built.row(1)),
      built.node('EditText', built.row(2), { text, focused: true, ...more }, ...inner),
    ) as UiTree;
  const after = (before: UiTree, now: UiTree) =>
    readBack({ text: '4829', mode: 'replace', secret: false, before, field: before.nodes[2] }, now);
  const inner = (text: string) => built.label(text, built.row(2));
  const [id, pin] = [{ 'resource-id': 'a:id/input' }, { password: true }];

  test.each([
    ['another caption', page('Code', ''), page('Phone', '9284')],
    ['another caption over the same id', page('Code', '', id), page('Phone', '9284', id)],
    ['another hint', page('', '', { hint: 'Code' }), page('', '9284', { hint: 'Phone' })],
    ['another label inside', page('', '', {}, inner('Code')), page('', '9284', {}, inner('Phone'))],
    ['unrelated text and no name', page('', ''), page('', 'Ada Byron')],
    ['a request to repeat the PIN', page('Choose a PIN', '', pin), page('Repeat it', '', pin)],
  ])('is not written to again with %s', (_, before, now) => {
    expect(after(before, now)).toMatchObject({ passed: null, field: null, mishap: 'gone' });
  });

  test('may be that of a search page which the tap opened', () => {
    expect(after(page('Shop', '', id), page('Search', '4829')).passed).toBe(true);
  });

  test('is the same under a countdown, and without its placeholder', () => {
    const [before, now] = [
      page('59 s', '', { hint: 'Code\nFour digits' }),
      page('58 s', '4289', { hint: 'Code' }),
    ];
    expect(after(before, now)).toMatchObject({ passed: false, mishap: 'garbled' });
  });
});
