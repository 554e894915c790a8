import { describe, expect, test } from 'vitest';
import { limitTime } from '@main/support/limit-time';
import { javaPattern, limitPatternsBy } from '@shared/tree/patterns';
import { z } from 'zod';
import { matchMaestro } from '@shared/tree/maestro-selector';
import { findNode } from '@shared/tree/match';
import { nearestLabels, shownLabels } from '@shared/tree/nearest-labels';
import { selectorSchema, type Selector } from '@shared/tree/selector';
import { button, field, geometry, label, node, row, screenOf } from './build';

const product = (name: string, position: number) =>
  node(
    'LinearLayout',
    row(position),
    { 'resource-id': `app:id/row_${name}` },
    label(name, [0, position * 200, 500, position * 200 + 200]),
    button('Add', [800, position * 200, 1000, position * 200 + 200]),
  );
const tree = screenOf(
  label('No Devices Added', row(0)),
  product('Mug', 1),
  product('Lamp', 2),
  field(row(3), { text: 'Unicorn Saddle', hint: 'Search' }),
  label('Total $0.00', row(4)),
);
const found = (selector: Selector) => {
  const result = findNode(tree, selectorSchema.parse(selector), geometry);
  return result.outcome === 'match' ? `${result.point.x},${result.point.y}` : result.code;
};

test.each<[Selector, string]>([
  [{ text: 'Devices added', where: { match: 'whole' } }, 'not-found'],
  [{ text: 'no devices added', where: { match: 'whole' } }, '540,100'],
  [{ text: 'Devices added', where: { match: 'part' } }, '540,100'],
  [{ text: 'Total \\$\\d+\\.\\d\\d', where: { match: 'regex' } }, '540,900'],
  [{ text: 'Total', where: { match: 'regex' } }, 'not-found'],
  [{ text: 'Unicorn Saddle', where: { outsideFields: true } }, 'not-found'],
  [{ text: 'Search', where: { outsideFields: true } }, '540,700'],
  [{ text: 'Add', where: { match: 'whole' } }, 'ambiguous'],
  [{ text: 'Add', where: { beside: { text: 'Lamp' } } }, '900,500'],
  [{ text: 'Add', where: { leftOf: { text: 'Lamp' } } }, 'not-found'],
  [{ text: 'Add', where: { below: { text: 'No Devices Added' } } }, '900,300'],
  [{ text: 'Add', where: { above: { text: 'Search' } } }, '900,500'],
  [{ text: 'Add', nth: 1, where: { below: { text: 'No Devices Added' } } }, '900,500'],
  [{ text: 'Add', where: { inside: { id: 'row_Lamp' } } }, '900,500'],
  [{ text: 'Add', where: { inside: { where: { contains: { text: 'Mug' } } } } }, '900,300'],
  [{ where: { leftOf: { text: 'Add' } } }, 'ambiguous'],
  [{ where: { rightOf: { text: 'Mug' } } }, '900,300'],
  [{ text: 'Add', where: { beside: { text: 'Chair' } } }, 'not-found'],
  [{ text: 'Mug', where: { enabled: false } }, 'not-found'],
  [{ id: 'row_Mug', where: { at: [0.9, 0.25] } }, '972,250'],
  [{ id: 'row_Mug', where: { at: [1, 1] } }, '1079,399'],
  [{ id: 'row_Mug', where: { offset: [10, 900] } }, 'off-screen'],
])('%j gives %s', (selector, result) => expect(found(selector)).toBe(result));

test('an offset outside an element that shows is not blamed on scrolling', () => {
  const result = JSON.stringify(findNode(tree, { id: 'row_Mug', where: { offset: [10, 900] } }, geometry));
  expect(result).toContain('outside the 1080 by 200 pixels');
  expect(result).not.toContain('Scroll');
});

test('a named point that another control covers is refused, and not moved', () => {
  const covered = screenOf(button('Bar', row(1)), button('Close', [900, 200, 1080, 400]));
  expect(findNode(covered, { text: 'Bar', where: { at: [0.95, 0.5] } }, geometry)).toMatchObject({
    code: 'covered',
  });
});

test('a pattern that would backtrack for ever ends', () => {
  const long = screenOf(label(`${'a'.repeat(5000)}!`, row(1)));
  expect(findNode(long, { text: '(a+)+b', where: { match: 'regex' } }, geometry).outcome).toBe('miss');
});

test('the rules are checked, and cost a model a few words', () => {
  expect(selectorSchema.safeParse({ where: { under: { text: 'A' } } }).success).toBe(false);
  const { where } = z.toJSONSchema(selectorSchema, { unrepresentable: 'any' }).properties!;
  expect(JSON.stringify(where).length).toBeLessThan(80);
});

test('the nearest labels are those that look like the text', () => {
  expect(nearestLabels(shownLabels(tree), 'Total $24.00')).toEqual(['Total $0.00']);
});

describe("Maestro's rules", () => {
  const tops = (selector: unknown) => matchMaestro(tree, selector, geometry).map(({ bounds }) => bounds[1]);

  test.each([
    ['devices added', []],
    ['.*devices added', [0]],
    ['Total $0.00', [800]],
    ['\\QTotal $\\E.*', [800]],
    ['(?!Mug)(Mug|Lamp)', [400]],
    ['Mug(', []],
    ['search', [600]],
    [{ text: 'Add' }, [200, 400]],
    [{ text: 'Add', index: -1 }, [400]],
    [{ text: 'Add', below: 'Mug' }, [400]],
    [{ text: 'Add', childOf: { id: 'row_L.*' } }, [400]],
    [{ containsChild: 'Mug' }, [200]],
    [{ id: 'row_.*', containsDescendants: ['Add', 'Lamp'] }, [400]],
  ])('%j', (selector, expected) => expect(tops(selector)).toEqual(expected));

  test('a look-around that backtracks without end is ended', () => {
    limitPatternsBy(limitTime);
    const fits = javaPattern('(?!b)(a+)+');
    expect([fits('aaa'), fits('baa')]).toEqual([true, false]);
    expect(() => fits(`${'a'.repeat(60)}!`)).toThrow('backtracks for too long');
  });

  test('an unknown key is a wrong call', () => expect(() => tops({ xpath: 'a' })).toThrow(/xpath/));
});
