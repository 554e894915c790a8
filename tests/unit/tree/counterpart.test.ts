import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { counterpartOf, describeScreen } from '@shared/tree/counterpart';
import type { UiNode } from '@shared/tree/model';
import { isShown, takesTaps } from '@shared/tree/nodes';
import { parseTreeXml } from '@shared/tree/parse-xml';
import { captures, hasCaptures } from '../../support/captures';
import { button, field, geometry, label, node, row, screenOf, xml } from './build';

const seen = (tree: object) => ({ tree, geometry }) as any;
const page = (...children: string[]) => seen(screenOf(label('Basket', row(0)), ...children));
const dialog = (...children: string[]) =>
  seen(parseTreeXml(xml(node('FrameLayout', [0, 200, 1080, 900], {}, ...children))));
const list = (...children: string[]) =>
  node('ListView', [0, 200, 1080, 2400], { scrollable: true }, ...children);
const item = (name: string, at: number) =>
  node(
    'LinearLayout',
    row(at),
    {},
    label(name, [0, at * 200, 500, at * 200 + 200]),
    button('Delete', [600, at * 200, 1080, at * 200 + 200]),
  );
const id = (name: string) => ({ 'resource-id': name.includes(':') ? name : `app:id/${name}` });

/** The row of the screen in which the other phone would be touched. */
function rowFor(lead: any, touched: string | ((node: UiNode) => boolean), other: any) {
  const found = lead.tree.nodes.findLast(
    typeof touched === 'string' ? ({ text }: UiNode) => text === touched : touched,
  );
  const same = counterpartOf({ ...lead, node: found }, other);
  return same ? same.node.bounds[1] / 200 : null;
}

test('an element is found wherever the other screen has it', () => {
  expect(
    rowFor(page(button('Next', row(1))), 'Next', page(button('Back', row(1)), button('NEXT', row(5)))),
  ).toBe(5);
});

test("a row's button is that of the same row, or none", () => {
  const lead = page(list(item('Mug', 1), item('Lamp', 2)));
  expect(rowFor(lead, 'Delete', page(list(item('Lamp', 1), item('Vase', 2))))).toBe(1);
  expect(rowFor(lead, 'Delete', page(list(item('Mug', 1), item('Vase', 2))))).toBeNull();
  expect(rowFor(page(list(item('Lamp', 1))), 'Delete', page(list(item('Mug', 1))))).toBeNull();
  const onlyMugs = page(list(label('Lamp', row(1)), item('Mug', 2)));
  expect(rowFor(page(list(item('Lamp', 1))), 'Delete', onlyMugs)).toBeNull();
});

test('a form is the same however much of it a screen shows', () => {
  const form = (bottom: number, ...labels: string[]) =>
    page(
      list(
        node(
          'LinearLayout',
          [0, 200, 1080, bottom],
          {},
          ...labels.map((text, at) => label(text, row(at + 1))),
          button('Sign in', row(4)),
        ),
      ),
    );
  expect(rowFor(form(1000, 'Welcome', 'Email'), 'Sign in', form(2400, 'Welcome', 'Email'))).toBe(4);
  expect(rowFor(form(1000, 'Welcome', 'Email'), 'Sign in', form(2400, 'Email'))).toBe(4);
});

test('the same button on another page, or in another dialog, is not the same', () => {
  const ok = button('OK', row(3), id('android:id/button1'));
  const asking = (question: string) => dialog(label(question, row(1)), ok);
  expect(rowFor(asking('Save?'), 'OK', asking('Save?'))).toBe(3);
  expect(rowFor(asking('Save?'), 'OK', asking('Erase all?'))).toBeNull();
  expect(rowFor(page(ok), 'OK', asking('Basket is empty'))).toBeNull();
  expect(rowFor(page(ok), 'OK', seen(screenOf(label('Account', row(0)), ok)))).toBeNull();
  expect(describeScreen(asking('Erase all?'))).toBe('a pop-up: "Erase all?", "OK"');
});

test('ids carry a tap into another language, and not onto a button that has changed its meaning', () => {
  const named = (...words: string[]) =>
    seen(screenOf(...words.map((text, at) => button(text, row(at), id(`part${at}`)))));
  const lead = named('Profile', 'Message', 'Follow');
  expect(rowFor(lead, 'Follow', named('Profil', 'Nachricht', 'Folgen'))).toBe(2);
  expect(rowFor(lead, 'Follow', named('Profile', 'Message', 'Unfollow'))).toBeNull();
});

test('a field is known by its id, its label or its place in a row, and never by what it holds', () => {
  const isLastField = (each: UiNode) => each.class.endsWith('EditText');
  const form = (at: number, text: string) => [
    label('Name', row(at)),
    field(row(at + 1)),
    label('City', row(at + 2)),
    field(row(at + 3), { text }),
  ];
  expect(rowFor(page(...form(1, 'Rome')), isLastField, page(...form(3, '')))).toBe(6);
  expect(
    rowFor(page(field(row(1), { ...id('pin'), hint: 'PIN' })), isLastField, page(field(row(2), id('pin')))),
  ).toBe(2);
  const boxes = (count: number) => page(...Array.from({ length: count }, (_, at) => field(row(at + 1))));
  expect(rowFor(boxes(4), isLastField, boxes(4))).toBe(4);
  expect(rowFor(boxes(4), isLastField, boxes(6))).toBeNull();
  expect(describeScreen(page(field(row(1), { text: 'hunter2' })))).toBe('"Basket"');
});

test('a tree that is not whole has no counterpart', () => {
  const lead = page(button('Next', row(1)));
  expect(rowFor(lead, 'Next', seen({ ...lead.tree, status: 'truncated' }))).toBeNull();
});

test.skipIf(!hasCaptures)(
  'on a second copy of a real screen a control is found, and never taken for another',
  () => {
    const found = captures('screens', /\.xml$/).flatMap((file) => {
      const [lead, other] = [0, 1].map(() => seen(parseTreeXml(readFileSync(file, 'utf8'))));
      const controls: UiNode[] = lead.tree.nodes.filter((each: UiNode) => takesTaps(each) && isShown(each));
      return controls.map((each) => [each.index, counterpartOf({ ...lead, node: each }, other)?.node.index]);
    });
    expect(found.filter(([ours, theirs]) => theirs !== undefined && theirs !== ours)).toEqual([]);
    expect(found.filter(([ours, theirs]) => theirs === ours).length / found.length).toBeGreaterThan(0.95);
  },
);
