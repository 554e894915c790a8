/** Wrong taps, typing and scrolling that other tools' users have reported, each rebuilt on a tree of our own. */
import { describe, expect, test } from 'vitest';
import type { Typing } from '@main/device/input/read-back';
import { typeAndReadBack } from '@main/device/input/typing-ladder';
import type { TextOptions } from '@main/device/input/typist';
import type { DeviceInput } from '@main/device/input/device-input';
import { scrollArea } from '@main/steps/actions/scrolling';
import { TapscopeError } from '@shared/errors';
import { point, type DisplayGeometry } from '@shared/geometry/spaces';
import { findNode } from '@shared/tree/match';
import type { UiTree } from '@shared/tree/model';
import { focusedField } from '@shared/tree/nodes';
import type { Selector } from '@shared/tree/selector';
import { button, field, geometry, label, node, row, screenOf } from './tree/build';

const withKeyboard: DisplayGeometry = {
  ...geometry,
  systemAreas: [{ kind: 'keyboard', bounds: [0, 1500, 1080, 2400] }],
};

describe('typing', () => {
  const oneField = (text: string) => [field(row(2), { text, focused: true, 'resource-id': 'a:id/f' })];

  /** Replaces the text of a field in which each route leaves what `leaves` says, or else the text itself. */
  async function type(text: string, leaves: Record<string, string>, { old = '', draw = oneField } = {}) {
    let held = old;
    const tree = () => screenOf(...draw(held)) as UiTree;
    const keyboard = {
      text: async (sent: string, { skip = [] }: TextOptions) => {
        const route = ['keys', 'paste', 'uiautomator2'][skip.length];
        if (!route) throw new TapscopeError('text-refused', 'No route is left.');
        held = leaves[route] ?? sent;
        return route;
      },
      returnClipboard: async () => {},
      typist: { learn: async () => {}, composes: async () => false },
    } as unknown as DeviceInput;
    const before = tree();
    const typing: Typing = { text, mode: 'replace', secret: false, before, field: focusedField(before) };
    const { signal } = new AbortController();
    const { check, routes } = await typeAndReadBack(keyboard, typing, {
      send: (work) => work(),
      read: async () => tree(),
      signal,
    });
    return { passed: check.passed, tries: routes.length, held };
  }
  const always = (left: string) => ({ keys: left, paste: left, uiautomator2: left });

  test.each([
    // https://github.com/mobile-dev-inc/Maestro/issues/167
    ['two letters change places', '', 'Norway', 'Nroway'],
    // https://github.com/mobile-dev-inc/Maestro/issues/1435
    ['a decimal point arrives early', '', '43.21', '4.321'],
    // https://github.com/mobile-dev-inc/Maestro/issues/395
    ['a busy app loses letters', '', 'ada@example.com', 'aa@exmple.com'],
    // https://github.com/appium/appium/issues/9839
    ["a card's mask moves the cursor", '', '4012 8888 1881', '4021 8888 1881'],
    // https://github.com/appium/appium/issues/5331
    ['digits of an address turn into letters', '', 'https://a.test:8004/b.json', 'https://a.test:W00d/b.'],
    // https://github.com/openatx/uiautomator2/issues/534
    ['the end of the old text stays', '789', '12', '129'],
    // https://github.com/appium/appium/issues/8219
    ['the old text comes back in front', 'Oslo', 'Bergen', 'OsloBergen'],
    // https://github.com/appium/appium/issues/5268
    ['the text arrives twice', '', 'lamp', 'lamplamp'],
  ])('the text is mended when %s', async (_, old, text, keys) => {
    expect(await type(text, { keys }, { old })).toEqual({ passed: true, tries: 2, held: text });
  });

  test.each([
    // https://github.com/callstack/agent-device/issues/1698
    ['a mask drops the last digit', '0241112223', '02 411 1222'],
    // https://github.com/appium/appium-uiautomator2-server/issues/136
    ['a test goes over the limit on purpose', 'abcdefgh', 'abcde'],
  ])('the text is sent once when %s', async (_, text, held) => {
    expect(await type(text, always(held))).toEqual({ passed: false, tries: 1, held });
  });

  // https://github.com/callstack/agent-device/issues/140
  test('the start of an address is never taken for all of it', async () => {
    const { passed, held } = await type('grace+qa@example.com', { keys: 'grac' });
    expect(passed).toBe(held === 'grace+qa@example.com');
  });

  // https://github.com/appium/appium-desktop/issues/1409
  test('letters that a number field refuses are not forced into it', async () => {
    expect(await type('ab12', { keys: '12', paste: '12' })).toMatchObject({ passed: false, held: '12' });
  });

  // https://github.com/appium/appium/issues/13552
  test('an amount that stays at its default is not verified', async () => {
    expect(await type('25', always('0.00'), { old: '0.00' })).toMatchObject({ passed: null, tries: 1 });
  });

  // https://github.com/callstack/agent-device/issues/530
  test("text that the keyboard's own field catches is not verified, nor sent again", async () => {
    const draw = (text: string) => [
      field(row(2), { focused: true }),
      text && field(row(9), { text, focused: true, package: 'com.google.android.inputmethod.latin' }),
    ];
    expect(await type('lunch', {}, { draw })).toMatchObject({ passed: null, tries: 1 });
  });

  // https://github.com/appium/appium/issues/6342
  test("a digit in a PIN's second box is read from there, though the focus has gone on", async () => {
    const draw = (text: string) => [
      field([0, 400, 200, 600], { text: '7' }),
      field([200, 400, 400, 600], { text, focused: !text }),
      field([400, 400, 600, 600], { focused: !!text }),
    ];
    expect(await type('3', {}, { draw })).toMatchObject({ passed: true, tries: 1 });
  });

  // https://github.com/appium/appium/issues/5449
  test('a password that ends up in the name field of the same id is an error', async () => {
    const id = { 'resource-id': 'a:id/edit' };
    const draw = (text: string) => [
      field(row(2), { ...id, text: `ada${text}`, focused: !!text }),
      field(row(3), { ...id, password: true, focused: !text }),
    ];
    expect(await type('sesame', {}, { draw })).toMatchObject({ passed: false, tries: 1 });
  });

  // https://github.com/appium/appium/issues/4177
  test('a hint is not taken for text that is still to be cleared', async () => {
    const draw = (text: string) => [field(row(2), { text: text || 'User', hint: 'User', focused: true })];
    expect(await type('', {}, { draw })).toMatchObject({ passed: true, tries: 1 });
  });
});

describe('tapping', () => {
  const find = (selector: Selector, nodes: string[], screen = geometry) =>
    findNode(screenOf(...nodes), selector, screen);
  const described = (desc: string, bounds: number[], clickable = true, ...inner: string[]) =>
    node('View', bounds, { 'content-desc': desc, clickable }, ...inner);

  // https://github.com/mobile-dev-inc/Maestro/issues/1479
  test('a dialling code finds its own country', () => {
    const rows = ['+354 Iceland', '+35 Nowhere', '+358 Finland'].map((text, at) => button(text, row(at + 2)));
    for (const selector of [{ text: '+35' }, { where: { maestro: { text: '\\+35 .*' } } }])
      expect(find(selector, rows)).toMatchObject({ node: { text: '+35 Nowhere' } });
  });

  // https://github.com/mobile-dev-inc/Maestro/issues/1168
  test("a row is tapped, and not the list that joins its rows' labels", () => {
    const names = ['Fund A Open', 'Fund A Closed', 'Fund B Closed'];
    const rows = names.map((name, at) => described(name, row(at + 2)));
    const list = described(names.join(' - '), [0, 400, 1080, 1000], false, ...rows);
    expect(find({ where: { maestro: { text: 'Fund A Open.*', index: 0 } } }, [list])).toMatchObject({
      point: { y: 500 },
    });
  });

  // https://github.com/mobile-dev-inc/Maestro/issues/1069
  test('a Flutter tab is found by its name, without the position that is merged into it', () => {
    const nodes = [
      described('Orders this week', row(2)),
      described('Orders\nTab 2 of 3', [360, 2200, 720, 2400]),
    ];
    for (const where of [{}, { match: 'whole' }] as const)
      expect(find({ text: 'Orders', where }, nodes)).toMatchObject({ point: { y: 2300 }, warnings: [] });
  });

  // https://github.com/mobile-dev-inc/Maestro/issues/1691
  test('a button that Flutter has merged into its card is tapped with a warning', () => {
    expect(find({ text: 'Start' }, [described('Welcome aboard\nStart', [0, 400, 1080, 1000])])).toMatchObject(
      {
        warnings: [expect.stringContaining('only a part')],
      },
    );
  });

  // https://github.com/callstack/agent-device/issues/1037
  test('a map pin that takes no taps is not tapped in silence', () => {
    const nodes = [
      described('Town Hall', [500, 900, 580, 980], false),
      button('Town Hall, 1 High St', row(9)),
    ];
    expect(find({ text: 'Town Hall' }, nodes)).toMatchObject({
      warnings: [expect.stringContaining('not clickable')],
    });
  });

  // https://github.com/callstack/agent-device/issues/1625
  test('a class that fits several rows is as ambiguous as a label', () => {
    const nodes = [button('One', row(2)), button('Two', row(3))];
    expect(find({ class: 'Button' }, nodes)).toMatchObject({ code: 'ambiguous' });
  });

  // https://github.com/appium/appium/issues/6879
  test('a button under the keyboard is refused by its id', () => {
    const nodes = [button('Go', row(9), { 'resource-id': 'a:id/go' })];
    expect(find({ id: 'go' }, nodes, withKeyboard)).toMatchObject({ code: 'covered' });
  });

  // https://github.com/callstack/agent-device/issues/2589
  test('a tab under the keyboard is refused, and not traded for a row that begins like it', () => {
    const nodes = [button('More from Ada', row(3)), described('More', [810, 2200, 1080, 2400])];
    expect(find({ text: 'More' }, nodes, withKeyboard)).toMatchObject({ code: 'covered' });
  });

  // https://github.com/appium/appium/issues/11238
  test('a field whose middle is under the keyboard is tapped above it', () => {
    const nodes = [field([0, 1460, 1080, 1660], { hint: 'City' })];
    expect(find({ text: 'City' }, nodes, withKeyboard)).toMatchObject({ point: { y: 1480 } });
  });

  // https://github.com/mobile-dev-inc/Maestro/issues/1275
  test('a size beyond the end of its picker is not there, though its place is on the screen', () => {
    const picker = node('ScrollView', [0, 400, 1080, 1000], { scrollable: true }, button('XL', row(6)));
    for (const selector of [{ text: 'XL' }, { where: { maestro: { text: 'XL' } } }])
      expect(find(selector, [picker])).toMatchObject({ outcome: 'miss' });
  });
});

describe('scrolling', () => {
  const list = (bounds: number[], ...inner: string[]) =>
    node('RecyclerView', bounds, { scrollable: true }, ...inner);
  const cards = (top: number) =>
    list(
      [0, top, 1080, top + 200],
      ...[0, 540].map((left) => label('Card', [left, top, left + 540, top + 200])),
    );
  const rows = [label('One', row(2)), label('Two', row(3))];
  function areaOf(direction: 'down' | 'right', nodes: string[], screen = geometry, y?: number) {
    const at = y === undefined ? undefined : point('input', 100, y);
    return scrollArea(direction, screenOf(...nodes) as UiTree, screen, at);
  }

  // https://github.com/openatx/uiautomator2/issues/893
  test('a stroke does not begin on the footer that lies over a list', () => {
    const footer = node(
      'LinearLayout',
      [0, 1900, 1080, 2400],
      {},
      button('Pay', row(10)),
      label('Total', row(11)),
    );
    expect(areaOf('down', [list([0, 200, 1080, 2400], ...rows), footer])).toEqual([0, 200, 1080, 1900]);
  });

  // https://github.com/callstack/agent-device/issues/2500
  test('a stroke stays above the keyboard', () => {
    expect(areaOf('down', [list([0, 200, 1080, 2400], ...rows)], withKeyboard)).toEqual([0, 200, 1080, 1500]);
  });

  // https://github.com/mobile-dev-inc/Maestro/issues/1774
  test('a sideways search moves the carousel, and not the page that holds it', () => {
    expect(areaOf('right', [list([0, 200, 1080, 2400], ...rows, cards(1500))])).toEqual([
      0, 1500, 1080, 1700,
    ]);
  });

  // https://github.com/mobile-dev-inc/Maestro/issues/1651
  test('of several carousels, the one that holds the target moves', () => {
    const page = list([0, 200, 1080, 2400], cards(400), cards(1100));
    expect(areaOf('right', [page], geometry, 500)).toEqual([0, 400, 1080, 600]);
  });

  // https://github.com/appium/appium/issues/16690
  test('a sideways search moves a narrow strip of tabs', () => {
    const tabs = node('HorizontalScrollView', [0, 200, 1080, 340], { scrollable: true });
    expect(areaOf('right', [tabs, list([0, 340, 1080, 2400], ...rows)])).toEqual([0, 200, 1080, 340]);
  });
});
