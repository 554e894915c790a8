import { describe, expect, test } from 'vitest';
import { describeScreen } from '@main/agent/screen-text';
import { parseWindowState } from '@main/device/displays/dumpsys-window';
import { evaluateCheck } from '@main/steps/checks';
import { point } from '@shared/geometry/spaces';
import { nodesAt, tapReceiverAt } from '@shared/tree/hit-test';
import { findNode } from '@shared/tree/match';
import { fileTree } from '@shared/tree/model';
import { parseTreeXml } from '@shared/tree/parse-xml';
import { button, field, geometry, label, node, row, screenOf, xml } from './build';

const whole = [0, 0, 1080, 2400];
const tap = (tree, text, screen = geometry) => findNode(tree, { text }, screen);
const seen = (tree, screen = geometry): any => ({ tree: fileTree(tree), geometry: screen, foreground: null });
const holds = async (tree, check, screen = geometry) =>
  (await evaluateCheck(check, null, seen(tree, screen)))[0]!.passed;
const maestro = (selector) => ({ where: { maestro: selector } });
const list = (...rows: string[]) => node('RecyclerView', whole, { scrollable: true }, ...rows);

describe('a bar', () => {
  const rows = list(button('Row 1', [0, 0, 1080, 160]), button('Row 2', [0, 160, 1080, 360]));

  // https://github.com/openatx/uiautomator2/issues/1093
  test.each([
    ['a toolbar with a title', node('ViewGroup', [0, 0, 1080, 290], {}, label('Inbox', [40, 150, 400, 250]))],
    ['an empty Toolbar', node('Toolbar', [0, 0, 1080, 290])],
    [
      'one in a wrapper',
      node('View', whole, {}, node('View', [0, 0, 1080, 290], {}, label('Inbox', [40, 150, 400, 250]))),
    ],
  ])('%s covers the rows under it, though it is not clickable', async (_, bar) => {
    const tree = screenOf(rows, bar);
    expect(tap(tree, 'Row 2')).toMatchObject({ point: { x: 540, y: 325 } });
    expect(tap(tree, 'Row 1')).toMatchObject({ code: 'covered' });
    expect(await holds(tree, { textPresent: 'Row 1' })).toBe(false);
    expect(await holds(tree, { textAbsent: 'Row 1' })).toBe(null);
  });

  test('a raised toolbar that comes before its list is avoided too', () => {
    expect(tap(screenOf(node('Toolbar', [0, 0, 1080, 290]), rows), 'Row 2')).toMatchObject({
      point: { y: 325 },
    });
  });

  test('a sticky header covers the row that slides under it', () => {
    const header = node('View', [0, 0, 1080, 120], {}, label('March', [40, 20, 300, 100]));
    expect(tap(screenOf(list(button('Row', row(0)), header)), 'Row')).toMatchObject({ point: { y: 160 } });
  });

  test("a strip that places a floating button is none, nor are a title's own buttons", () => {
    const strip = node('View', [0, 2200, 1080, 2400], {}, button('+', [880, 2220, 1040, 2380]));
    expect(tap(screenOf(list(button('Last', row(11))), strip), 'Last')).toMatchObject({
      point: { x: 540, y: 2300 },
    });
    const buttons = node(
      'View',
      row(0),
      {},
      button('Back', [0, 0, 200, 200]),
      button('More', [880, 0, 1080, 200]),
    );
    expect(tap(screenOf(label('Title', [400, 50, 680, 150]), buttons), 'Title').outcome).toBe('match');
  });

  test('three buttons take the tap, and the gesture bar lets it through', () => {
    const under = (tappable: string) => {
      const { systemAreas } = parseWindowState(
        `InsetsSource id=1 type=navigationBars frame=[0,2196][1080,2340] visible=true
         InsetsSource id=6 type=tappableElement frame=${tappable} visible=true`,
        0,
      );
      return tap(screenOf(list(label('Terms', [40, 2220, 400, 2280]))), 'Terms', {
        ...geometry,
        systemAreas,
      });
    };
    expect(under('[0,2196][1080,2340]')).toMatchObject({
      message: '"Terms" is covered by the navigation bar.',
    });
    expect(under('[0,0][0,0]')).toMatchObject({ point: { x: 220, y: 2250 } });
  });
});

// https://github.com/callstack/agent-device/pull/675, and https://github.com/callstack/agent-device/issues/1806
describe('a later page', () => {
  const home = [label('Home', [40, 200, 600, 300]), button('Open', [100, 1000, 980, 1140])];
  const earlier = node('ViewGroup', whole, {}, ...home);
  const title = label('Details', [40, 200, 600, 300]);
  const details = [label('Details', [40, 400, 600, 500]), button('Share', [100, 1500, 980, 1640])];

  test.each([
    ['drawn later', [earlier, node('ViewGroup', whole, {}, ...details)]],
    ['with only a heading', [earlier, node('ViewGroup', whole, {}, title)]],
    ['that is clickable', [earlier, node('ViewGroup', whole, { clickable: true }, ...details)]],
    ['that scrolls', [earlier, node('ViewGroup', whole, {}, list(...details))]],
    ['over loose nodes', [...home, node('View', whole, {}, title, details[1]!)]],
    [
      'first in the tree and last in the drawing order',
      [
        node('View', whole, { 'drawing-order': 2 }, ...details),
        node('View', whole, { 'drawing-order': 1 }, ...home),
      ],
    ],
  ])('%s takes the earlier one off the screen', async (_, pages) => {
    const tree = screenOf(...pages);
    expect(tap(tree, 'Open')).toMatchObject({
      outcome: 'miss',
      message: expect.stringContaining('earlier screen'),
    });
    expect(findNode(tree, maestro({ text: 'Open' }), geometry).outcome).toBe('miss');
    expect(await holds(tree, { textPresent: 'Home' })).toBe(false);
    expect(await holds(tree, { textAbsent: 'Home' })).toBe(true);
    expect(await holds(tree, { textPresent: 'Details' })).toBe(true);
    expect(describeScreen(seen(tree))).not.toMatch(/Home|Open/);
    expect(nodesAt(tree, point('input', 540, 1070))[0]!.text).toBe('');
  });

  test.each([
    ['nothing', []],
    ['one floating icon', [button('Debug', [0, 1300, 190, 1490])]],
    ['buttons in two corners', [button('Menu', [0, 0, 190, 190]), button('Add', [880, 2200, 1080, 2400])]],
    ['a snackbar', [label('Saved', [40, 2200, 700, 2300]), button('Undo', [800, 2200, 1040, 2300])]],
    ['a toast in the middle', [label('Saved', [400, 1250, 700, 1350])]],
    ['a banner', [node('View', [60, 120, 1020, 320], {}, label('New mail', [80, 200, 600, 300]))]],
  ])('an overlay that holds %s is none', async (_, held) => {
    const tree = screenOf(earlier, node('FrameLayout', whole, {}, ...held));
    expect(tap(tree, 'Open')).toMatchObject({ point: { x: 540, y: 1070 } });
    expect(await holds(tree, { textPresent: 'Open' })).toBe(true);
  });

  test('a full-size column leaves the top bar before it, and a top bar leaves the column', () => {
    const bar = node('View', [0, 0, 1080, 290], {}, button('Back', [0, 100, 190, 290]));
    const column = node('View', whole, {}, ...details);
    for (const tree of [screenOf(bar, column), screenOf(column, bar)])
      expect([tap(tree, 'Back').outcome, tap(tree, 'Share').outcome]).toEqual(['match', 'match']);
  });

  test('the same label on both pages is not ambiguous', () => {
    const tree = screenOf(earlier, node('View', whole, {}, title, button('Open', row(7))));
    expect(tap(tree, 'Open')).toMatchObject({ point: { y: 1500 } });
  });
});

// https://github.com/appium/appium/issues/11020
test("a sliver on a WebView's edge is to be scrolled to", async () => {
  const links = [button('Prices', [0, 2100, 1080, 2274]), button('Imprint', [300, 2272, 780, 2274])];
  const tree = screenOf(node('WebView', [0, 200, 1080, 2274], {}, ...links));
  expect(tap(tree, 'Imprint')).toMatchObject({ code: 'off-screen' });
  expect(await holds(tree, { textPresent: 'Imprint' })).toBe(false);
  expect(tap(tree, 'Prices').outcome).toBe('match');
});

describe('windows', () => {
  const windows = (...all: Array<[string, number[], ...string[]]>) => {
    const tree = parseTreeXml(
      xml(
        ...all.map(([kind, bounds, ...held]) =>
          node('FrameLayout', kind === 'keyboard' ? whole : bounds, {}, ...held),
        ),
      ),
    );
    for (const [at, root] of tree.nodes.filter(({ parent }) => parent === null).entries())
      root.window = { kind: all[at]![0], title: '', bounds: all[at]![1] } as any;
    return tree;
  };
  const app: any = [
    'app',
    whole,
    button('Save', [100, 600, 980, 740]),
    button('Home', row(5)),
    button('Send', row(9)),
  ];
  const keyboard: any = [
    'keyboard',
    [0, 1500, 1080, 2260],
    button('Next', [900, 2100, 1080, 2260], { 'resource-id': 'enter' }),
  ];
  const bar: any = [
    'system-bar',
    [0, 2260, 1080, 2400],
    button('Home', [400, 2260, 680, 2400]),
    button('Back', [0, 2260, 300, 2400]),
  ];

  test('a pop-up and the keyboard cover what is under them, and only that', () => {
    const tree = windows(app, ['popup', [100, 540, 980, 900]], keyboard);
    expect(tap(tree, 'Save')).toMatchObject({ message: '"Save" is covered by a pop-up.' });
    expect(tap(tree, 'Send')).toMatchObject({ message: '"Send" is covered by the keyboard.' });
    expect(tap(tree, 'Home').outcome).toBe('match');
    expect(tapReceiverAt(tree, point('input', 540, 670))).toBeNull();
    expect(nodesAt(tree, point('input', 540, 670))[0]!.window?.kind).toBe('popup');
  });

  test("a pop-up's item wins over the field that shows the same value", () => {
    const tree = windows(app, [
      'popup',
      [100, 750, 980, 950],
      label('Save', [100, 750, 980, 950], { clickable: true }),
    ]);
    expect(tap(tree, 'Save')).toMatchObject({ point: { y: 850 } });
  });

  test('the keyboard and the bars answer to no label, and are not listed', async () => {
    const tree = windows(app, keyboard, bar);
    expect(tap(tree, 'Home')).toMatchObject({ point: { y: 1100 } });
    expect(findNode(tree, maestro({ text: 'Home' }), geometry)).toMatchObject({ point: { y: 1100 } });
    expect([tap(tree, 'Next').outcome, tap(tree, 'Back').outcome]).toEqual(['miss', 'miss']);
    expect(findNode(tree, { id: 'enter' }, geometry).outcome).toBe('match');
    expect(await holds(tree, { textAbsent: 'Back' })).toBe(true);
    expect(describeScreen(seen(tree))).not.toMatch(/Next|Back/);
    expect(tap(windows(['app', whole], keyboard, bar), 'Play')).toMatchObject({ code: 'no-labels' });
  });

  test("a notification is listed and tapped, and makes no label of the app's ambiguous", () => {
    const tree = windows(app, [
      'system',
      row(1),
      button('Home', [0, 200, 500, 400]),
      button('Reply', [500, 200, 1080, 400]),
    ]);
    expect(tap(tree, 'Home')).toMatchObject({ point: { y: 1100 } });
    expect(tap(tree, 'Reply').outcome).toBe('match');
    expect(describeScreen(seen(tree))).toContain('Reply');
  });
});

// https://github.com/mobile-dev-inc/Maestro/issues/2267
describe("a label has its control's state", () => {
  const text = label('Send', [40, 40, 300, 160]);

  test.each([
    ['enabled', false, node('View', row(0), { clickable: true, enabled: false }, text)],
    ['enabled', false, node('View', row(0), { focusable: true, enabled: false }, text)],
    ['enabled', false, text + node('View', row(0), { clickable: true, enabled: false })],
    ['enabled', true, node('SwipeRefreshLayout', whole, { enabled: false }, text)],
    ['checked', true, node('View', row(0), { checkable: true, checked: true }, text)],
    [
      'checked',
      true,
      node(
        'View',
        row(0),
        { clickable: true },
        text,
        node('Switch', [900, 40, 1040, 160], { checkable: true, checked: true }),
      ),
    ],
    ['selected', true, node('View', row(0), { focusable: true, selected: true }, text)],
    ['focused', true, node('View', row(0), { clickable: true, focused: true }, text)],
    ['focused', false, node('ListView', whole, { clickable: true, scrollable: true, focused: true }, text)],
  ])('%s is %s (%#)', async (state, value, control) => {
    const tree = screenOf(control);
    for (const asked of [true, false]) {
      const outcome = asked === value ? 'match' : 'miss';
      expect(findNode(tree, { text: 'Send', where: { [state]: asked } }, geometry).outcome).toBe(outcome);
      expect(findNode(tree, maestro({ text: 'Send', [state]: asked }), geometry).outcome).toBe(outcome);
      expect(await holds(tree, { element: { text: 'Send' }, state: { [state]: asked } })).toBe(
        asked === value,
      );
    }
  });

  test('and a model is told so', () => {
    const tree = screenOf(node('View', row(0), { clickable: true, enabled: false }, text));
    expect(describeScreen(seen(tree))).toContain('button "Send" disabled');
  });
});

// https://github.com/mobile-dev-inc/Maestro/issues/2480
test("an emoji that the tree has as dots is not absent, in Maestro's checks as in ours", async () => {
  const absent = (shown: string) =>
    holds(screenOf(label(shown, row(0))), {
      element: maestro({ text: 'Fruit 🍋' }),
      state: { absent: true },
    });
  expect(await Promise.all(['Fruit ..', 'Fruit 🍋', 'Fruit 🍎', 'Fruit 12'].map(absent))).toEqual([
    null,
    false,
    true,
    true,
  ]);
});

test('a click picks what shows before a smaller node under it', () => {
  const under = [
    label('Old', [400, 50, 600, 150]),
    label('Gone', [450, 80, 550, 120], { 'visible-to-user': false }),
  ];
  const tree = screenOf(...under, button('Pay', row(0)));
  expect(nodesAt(tree, point('input', 500, 100)).map(({ text }) => text)).toEqual(['Pay', '', 'Gone', 'Old']);
});

test('a miss names the nearest id', () => {
  const tree = screenOf(
    field(row(0), { 'resource-id': 'app:id/email_field' }),
    button('Go', row(1), { 'resource-id': 'app:id/go' }),
  );
  for (const selector of [{ id: 'app:id/email_input' }, maestro({ id: 'email' })])
    expect(findNode(tree, selector, geometry)).toMatchObject({
      message: expect.stringContaining('The nearest id is "email_field".'),
    });
});

test('a check of several elements names them without the bounds, which a model would read as its own pixels', async () => {
  const tree = screenOf(button('Add', [0, 300, 400, 400]), button('Add', [0, 600, 400, 700]));
  const clause = { element: { text: 'Add' }, state: { enabled: true } };
  const [result] = await evaluateCheck(clause, null, seen(tree));
  expect(result).toMatchObject({ passed: null, clause, detail: expect.stringContaining('1: Button "Add"') });
  expect(result!.detail).not.toMatch(/\[\d/);
});
