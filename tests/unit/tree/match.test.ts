import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { point } from '@shared/geometry/spaces';
import { nodesAt, tapReceiverAt } from '@shared/tree/hit-test';
import { sameElement } from '@shared/tree/identity';
import { findNode } from '@shared/tree/match';
import { isShown, labelOf } from '@shared/tree/nodes';
import { parseTree } from '@shared/tree/parse';
import { bestSelector } from '@shared/tree/rank-selectors';
import { contains } from '@shared/geometry/bounds';
import { captures, hasCaptures } from '../../support/captures';
import { button, field, geometry, label, node, row, screenOf, xml } from './build';
import { requireNode } from '../../support/require-node';
import { hasText } from '../../support/has-text';

const find = (tree: any, text: string, more = {}) => findNode(tree, { text, ...more }, geometry);
const get = (tree: any, text: string, more = {}) => requireNode(tree, { text, ...more }, geometry);

describe('scores', () => {
  test('exact text, exact description, prefix and substring rank in that order', () => {
    const ranked = [
      { text: 'Cart' },
      { 'content-desc': 'Cart' },
      { 'content-desc': 'Cart, tab 2' },
      { text: 'Cart total' },
      { text: 'My Cart' },
      { 'content-desc': 'Open Cart' },
    ];
    const scores = ranked.map((_, from) => {
      const match = get(
        screenOf(
          ...ranked
            .slice(from)
            .map((each, at) => node('View', row(at), each))
            .reverse(),
        ),
        'Cart',
      );
      expect(match.node.bounds).toEqual(row(0));
      return match.score;
    });
    expect(scores).toEqual([120, 118, 112, 100, 92, 90]);
  });

  test('a clickable match beats a heading, and the asked kind beats another', () => {
    const tree = screenOf(
      label('Sign in', row(0)),
      button('Sign in', row(1)),
      node('Switch', row(2), { text: 'Sign in', checkable: true }),
    );
    expect(get(tree, 'Sign in', { kind: 'button' })).toMatchObject({
      score: 138,
      node: { index: 2 },
      warnings: [],
    });
    expect(get(tree, 'Sign in', { kind: 'toggle' }).node.index).toBe(3);
  });

  test('typography and case do not hide a label; a longer word or number is not it', () => {
    const tree = screenOf(
      label('Wi\u2011Fi', row(0)),
      label('DON’T\u00a0ALLOW', row(1)),
      label('Item 10', row(2)),
      label('Disconnected', row(3)),
    );
    expect([get(tree, 'Wi-Fi').node.index, get(tree, "Don't allow").node.index]).toEqual([1, 2]);
    expect([find(tree, 'Item 1').outcome, find(tree, 'Connected').outcome]).toEqual(['miss', 'miss']);
    expect(['connected', 'Item 1', 'item', ' '].map((text) => hasText(tree, text))).toEqual([
      false,
      false,
      true,
      false,
    ]);
  });
});

describe('refusals', () => {
  const twins = screenOf(button('Delete', row(0)), button('Delete', row(1)));

  test('equal candidates are listed, and nth chooses among them', () => {
    expect(find(twins, 'Delete')).toMatchObject({
      code: 'ambiguous',
      message: expect.stringMatching(/0: Button.*\[0,0].*1: Button.*\[0,200]/),
    });
    expect(get(twins, 'Delete', { nth: 1 }).node.bounds).toEqual(row(1));
    expect(find(twins, 'Delete', { nth: 2 }).outcome).toBe('miss');
  });

  test('a control and the same label inside it are one element', () => {
    expect(
      get(
        screenOf(node('View', row(0), { text: 'Go', clickable: true }, label('Go', [0, 0, 100, 100]))),
        'Go',
      ).point,
    ).toMatchObject({ x: 50, y: 50 });
  });

  test('a truncated, failed, empty or unlabelled tree is never a plain miss', () => {
    expect(find({ ...twins, status: 'truncated' }, 'Delete')).toMatchObject({
      code: 'tree-truncated',
      candidates: [{}, {}],
    });
    expect(find(parseTree('ERROR: x'), 'Delete')).toMatchObject({ code: 'tree-failed' });
    expect(find(parseTree(xml()), 'Delete')).toMatchObject({ code: 'tree-empty' });
    expect(find(screenOf(), 'Delete')).toMatchObject({ code: 'no-labels' });
    expect(find(screenOf(button('Far', [0, 2500, 100, 2600])), 'Far')).toMatchObject({ code: 'off-screen' });
  });

  test('a covered exact match is not traded for a partial one', () => {
    const tree = screenOf(button('Save', row(0)), button('Save as', row(0)));
    expect(find(tree, 'Save')).toMatchObject({
      code: 'covered',
      message: expect.stringContaining('Save as'),
    });
  });
});

describe('the tap point', () => {
  test("lies in the label, not at its clickable ancestor's centre", () => {
    const tree = screenOf(
      node('LinearLayout', row(1), { clickable: true }, label('About', [40, 240, 240, 300])),
    );
    expect(get(tree, 'About')).toMatchObject({ point: { x: 140, y: 270 }, warnings: [] });
  });

  test('a tab below a short root is hit at its centre (appium 13685)', () => {
    const tree = parseTree(
      xml(node('FrameLayout', [0, 0, 1080, 2274], {}, button('Me', [800, 2250, 1080, 2400]))),
    );
    expect(get(tree, 'Me').point).toMatchObject({ x: 940, y: 2325 });
  });

  test('only controls and the keyboard cover', () => {
    const tree = screenOf(button('Send', row(7)), node('View', [0, 0, 1080, 2400]));
    const withKeyboard = (top: number) =>
      findNode(
        tree,
        { text: 'Send' },
        { ...geometry, systemAreas: [{ kind: 'keyboard', bounds: [0, top, 1080, 2400] }] },
      );
    expect(get(tree, 'Send').point).toMatchObject({ x: 540, y: 1500 });
    expect(withKeyboard(1440)).toMatchObject({ point: { x: 540, y: 1420 } });
    expect(withKeyboard(1300)).toMatchObject({
      code: 'covered',
      message: expect.stringContaining('keyboard'),
    });
  });

  test('the drawing order decides what lies on top', () => {
    const tree = screenOf(
      button('Bar', row(0), { 'drawing-order': 2 }),
      button('Row', row(0), { 'drawing-order': 1 }),
    );
    expect([find(tree, 'Bar').outcome, find(tree, 'Row').outcome]).toEqual(['match', 'refused']);
  });

  test("a bare clickable sibling is the label's control, and a scrim is a cover", () => {
    const under = (bounds: number[]) =>
      find(screenOf(label('Go', [40, 40, 200, 100]), node('View', bounds, { clickable: true })), 'Go');
    expect(under(row(0))).toMatchObject({ outcome: 'match', point: { x: 120, y: 70 } });
    expect(under([0, 0, 1080, 2400])).toMatchObject({ code: 'covered' });
  });

  test('a disabled or non-clickable match is tapped with a warning', () => {
    const tree = screenOf(button('Pay', row(0), { enabled: false }), label('Total', row(1)));
    expect(get(tree, 'Pay').warnings).toEqual([expect.stringContaining('disabled')]);
    expect(get(tree, 'Total').warnings).toEqual([expect.stringContaining('not clickable')]);
  });

  test('is found whenever more than a sliver is free, and is never under a cover', () => {
    const side = fc.tuple(fc.nat(11), fc.integer({ min: 1, max: 8 }));
    const box = fc
      .tuple(side, side)
      .map(([[x, width], [y, height]]) => [x, y, x + width, y + height].map((each) => each * 10));
    fc.assert(
      fc.property(box, fc.array(box, { maxLength: 6 }), (target, covers) => {
        const tree = screenOf(button('Target', target), ...covers.map((cover) => button('Cover', cover)));
        const result = find(tree, 'Target');
        const reaches = (x: number, y: number) =>
          tapReceiverAt(tree, point('input', x, y))?.text === 'Target';
        if (result.outcome === 'match') return reaches(result.point.x, result.point.y);
        return Array.from({ length: 400 }, (_, at) =>
          reaches((at % 20) * 10, Math.floor(at / 20) * 10),
        ).every((free) => !free);
      }),
      { seed: 7, numRuns: 400 },
    );
  });
});

test('a label finds the field that it hints, holds, stands beside or stands above', () => {
  const tree = screenOf(
    label('Profile', [0, 0, 500, 60]),
    label('Name', [0, 60, 300, 120]),
    field([0, 130, 1080, 250], { 'resource-id': 'name' }),
    label('City', [0, 300, 200, 400]),
    field([220, 300, 1080, 400], { 'resource-id': 'city' }),
    field([0, 420, 1080, 520], { 'resource-id': 'email', hint: 'Email', text: 'a@b.c' }),
    node('EditText', row(4), { 'resource-id': 'phone' }, label('Phone', [20, 820, 200, 880])),
  );
  const ids = ['Name', 'City', 'Email', 'Phone', 'Profile'].map(
    (text) => get(tree, text, { kind: 'input' }).node.id,
  );
  expect(ids).toEqual(['name', 'city', 'email', 'phone', '']);
});

test('every node at a point is listed, the smallest first (aya 22)', () => {
  const tree = screenOf(button('Under', [0, 0, 100, 100]), node('View', row(0), { clickable: true }));
  expect(nodesAt(tree, point('input', 99, 99)).map(({ index }) => index)).toEqual([1, 2, 0]);
  expect(nodesAt(tree, point('input', 100, 99)).map(({ index }) => index)).toEqual([2, 0]);
});

test("an element is followed as its list scrolls, and never mistaken for its neighbour's", () => {
  const list = (...names: string[]) =>
    screenOf(
      ...names.map((name, at) =>
        node(
          'LinearLayout',
          row(at),
          {},
          label(name, [0, at * 200, 500, at * 200 + 200]),
          button('Delete', [600, at * 200, 1080, at * 200 + 200]),
        ),
      ),
    );
  const before = list('Ann', 'Bob');
  const deleteBob = before.nodes[6]!;
  expect(sameElement(before, deleteBob, list('Bob', 'Cy'))?.bounds).toEqual([600, 0, 1080, 200]);
  expect(sameElement(before, deleteBob, list('Ann', 'Cy'))).toBeNull();
  const typed = screenOf(field(row(0), { text: 'hello' }));
  const empty = screenOf(field(row(0)));
  expect(sameElement(empty, empty.nodes[1]!, typed)).toBe(typed.nodes[1]);
});

test.skipIf(!hasCaptures)(
  'on every real screen each label is hit inside its element, or its equals are listed',
  () => {
    let hits = 0;
    for (const path of [...captures('screens', /\.xml$/), ...captures('trees', /\.xml$/)]) {
      const tree = parseTree(readFileSync(path, 'utf8'));
      for (const each of tree.nodes.filter((one) => isShown(one) && labelOf(one))) {
        const result = findNode(tree, { text: labelOf(each) }, null);
        if (result.outcome !== 'match') {
          // Web pages have headings of two pixels, for screen readers alone.
          const isSpeck = each.bounds[2] - each.bounds[0] <= 3;
          expect(result.code, `${path}: ${result.message}`).toBe(isSpeck ? 'off-screen' : 'ambiguous');
          continue;
        }
        expect(contains(result.node.bounds, result.point)).toBe(true);
        const again = requireNode(tree, bestSelector(tree, result.node)!, null);
        expect(contains(result.node.bounds, again.point)).toBe(true);
        hits++;
      }
    }
    expect(hits).toBeGreaterThan(350);
  },
);
