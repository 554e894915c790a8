import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { languagesIn } from '@main/device/apps/languages';
import { Subject } from '@shared/accessibility/subject';
import { fileTree } from '@shared/tree/model';
import { parseTreeXml } from '@shared/tree/parse-xml';
import { compareVariant, type Expected } from '@shared/variants/compare';
import { parseVariant } from '@shared/variants/conditions';
import { captures, hasCaptures } from '../support/captures';
import { resourceTable } from '../support/resource-table';
import { button, geometry, label, node, row, screenOf } from './tree/build';

const screen = (children: string[], activity = 'Main') => ({
  subject: new Subject(fileTree(screenOf(...children)), geometry, null),
  foreground: { package: 'app', activity },
  findings: [],
});
function compare(first: string[], variant: string[], expected?: Expected) {
  const { status, marks } = compareVariant(screen(first), screen(variant), expected);
  return status === 'marked' ? marks.map(({ kind, message }) => `${kind} ${message.split('"')[1]}`) : status;
}
const rows = (...texts: string[]) => texts.map((text, index) => label(text, row(index + 1)));
const list = (scrollable: boolean, ...children: string[]) => [
  node('ScrollView', [0, 0, 1080, 2400], { scrollable }, ...children),
];

describe('the comparison', () => {
  test('an element with room left for it is gone, and one without is off the screen', () => {
    expect(compare(rows('One', 'Two', 'Three'), rows('One', 'Two'))).toEqual(['gone Three']);
    const pushed = [label('One', row(1)), label('Two', [0, 400, 1080, 2400])];
    expect(compare(rows('One', 'Two', 'Three'), pushed)).toEqual(['off-screen Three']);
  });

  test('what a list has scrolled out is no fault, even if it did not scroll before, but a hole in it is', () => {
    const first = list(false, ...rows('One', 'Two', 'Three'));
    expect(compare(first, list(true, ...rows('One')))).toBe('sound');
    expect(compare(first, list(true, ...rows('One', 'Three')))).toEqual(['gone Two']);
  });

  test('a row and its label are one mark', () => {
    const help = node('LinearLayout', row(3), { clickable: true }, label('Help', row(3)));
    expect(compare([...rows('One', 'Two'), help], rows('One', 'Two'))).toEqual(['gone Help']);
  });

  test('only an overlap that is new is marked, and a floating button over a list is none', () => {
    const [name, price] = [
      (right: number) => label('Name', [40, 200, right, 300]),
      label('Price', [700, 200, 1000, 300]),
    ];
    expect(compare([name(600), price], [name(900), price])).toEqual(['overlapped Price']);
    expect(compare([name(850), price], [name(900), price])).toBe('sound');
    const add = button('Add', [700, 2000, 1000, 2200]);
    expect(
      compare([...list(true, label('Row', row(1))), add], [...list(true, label('Row', row(10))), add]),
    ).toBe('sound');
  });

  test('an element is cut by the side or bottom of the screen, or by an ellipsis', () => {
    const save = (bounds: number[], text = 'Save all') => [
      ...rows('One'),
      button(text, bounds, { 'resource-id': 'save' }),
    ];
    const first = save([700, 2000, 1000, 2200]);
    expect(compare(first, save([900, 2000, 1080, 2200]))).toEqual(['cut Save all']);
    expect(compare(first, save([700, 2340, 1000, 2400]))).toEqual(['cut Save all']);
    expect(compare(first, save([700, 2000, 1000, 2200], 'Sav…'))).toEqual(['cut Save all']);
    expect(compare(first, save([700, 2200, 1000, 2400]))).toBe('sound');
  });

  test('words that stay are not translated, but for numbers, addresses and what is ignored', () => {
    const same = ['12.50 kg', 'OK', 'ada@example.com', 'Acme', 'Settings'];
    const expected: Expected = { translation: 'must', ignore: ['Acme'] };
    expect(compare(rows('Hello', ...same), rows('Bonjour', ...same), expected)).toEqual([
      'not-translated Settings',
    ]);
  });

  test('a clock that has moved on is still there', () => {
    expect(compare(rows('One', '9:41'), [label('One', row(1)), label('9:42', row(4))])).toBe('sound');
  });

  test('another activity or other content is a changed screen, with no marks', () => {
    const first = rows('Shop', 'Basket', 'Pay', 'Home', 'Account');
    expect(compare(first, rows('Shop', 'Lamps', 'Chairs', 'Home', 'Account'))).toBe('changed');
    expect(compare(first, [])).toBe('changed');
    expect(compareVariant(screen(first), screen(first, 'Splash'))).toMatchObject({
      status: 'changed',
      marks: [],
    });
  });

  test('a screen with nothing to compare, or one that was not mirrored, is not called sound', () => {
    expect(compare([], [])).toBe('failed');
    const [left, right] = [[label('One', [40, 200, 300, 300])], [label('One', [780, 200, 1040, 300])]];
    expect(compare(left, left, { mirrored: true })).toBe('not-applied');
    expect(compare(left, right, { mirrored: true })).toBe('sound');
  });
});

test.skipIf(!hasCaptures)(
  'no real screen has a mark against itself, and another app’s is a changed screen',
  () => {
    const real = (file: string) => ({
      ...screen([]),
      subject: new Subject(fileTree(parseTreeXml(readFileSync(file, 'utf8'))), null, null),
    });
    const files = [...captures('screens', /xml$/), ...captures('trees', /^(compose|flutter|pixel).*xml$/)];
    const launcher = real(files.pop()!);
    for (const file of files) {
      expect(compareVariant(real(file), real(file), { translation: 'may' }), file).toMatchObject({
        status: 'sound',
      });
      for (const translation of [undefined, 'must'] as const)
        expect(compareVariant(real(file), launcher, { translation }).status, file).toBe('changed');
    }
  },
);

test('conditions are joined by a plus', () => {
  expect(parseVariant('Dark + font=1.5+language=pt_br')).toMatchObject({
    title: 'Dark, Font 150%, Language pt-BR',
    conditions: { dark: true, font: 1.5, language: 'pt-BR' },
  });
});

test.each([
  '',
  'night',
  'font=200',
  'font=1,5',
  'language=French',
  'dark+light',
  'rtl+language=he',
  'size=1x1',
])('"%s" is refused', (text) => expect(() => parseVariant(text)).toThrow(/not a condition|twice/));

test('an app’s languages are those of its own strings, and not those that its libraries bring', () => {
  const codes = 'bcd'
    .split('')
    .flatMap((first) => 'abcdefghijklmnopqrstuvwxyz'.split('').map((second) => first + second));
  const each = (count: number) => Object.fromEntries(codes.map((code) => [code, count]));
  expect(languagesIn([resourceTable(300, each(120))])).toEqual([]);
  expect(languagesIn([resourceTable(300, { ...each(120), de: 290, ptBR: 200, enXA: 300 })])).toEqual([
    'de',
    'pt-BR',
  ]);
  expect(languagesIn([resourceTable(900, each(880))])).toHaveLength(codes.length);
  expect(languagesIn([resourceTable(50, {}), resourceTable(50, { iw: 45 })])).toEqual(['he']);
});
