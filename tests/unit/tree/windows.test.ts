import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { disagreement } from '@main/device/tree/disagreement';
import { explains, parseWindowList, placeInWindows } from '@main/device/tree/window-list';
import { point } from '@shared/geometry/spaces';
import { parseTree } from '@shared/tree/parse';
import { nameOf, touchedNode } from '@shared/tree/touched';
import { windowOf, windowsOf } from '@shared/tree/windows';
import { captures, hasCaptures } from '../../support/captures';

const node = (packageName: string, bounds: string, inner = '', more = '') =>
  `<node package="${packageName}" bounds="${bounds}" ${more}>${inner}</node>`;
const nodesOf = (...roots: string[]) => parseTree(`<hierarchy>${roots.join('')}</hierarchy>`).nodes;
const listed = (title: string, packageName: string, type: string, frame: string, more = '') =>
  `  Window #0 Window{1 u0 ${title}}:\n    mDisplayId=0\n    mOwnerUid=1 package=${packageName}\n    mAttrs={ ty=${type}\n      fl=${more}}\n    Frames: frame=${frame}\n    isVisible=true\n`;

describe('windows that come in no order', () => {
  const list = parseWindowList(
    listed('StatusBar', 'com.android.systemui', 'STATUS_BAR', '[0,0][1080,100]') +
      listed(
        'InputMethod',
        'ime',
        'INPUT_METHOD',
        '[0,100][1080,2400]',
        '\n mGivenContentInsets=[0,1400][0,0]',
      ) +
      listed('PopupWindow:2', 'shop', 'APPLICATION_PANEL', '[0,300][500,400]', 'NOT_TOUCHABLE') +
      listed('PopupWindow:1', 'shop', 'APPLICATION_PANEL', '[100,540][980,1100]') +
      listed('shop/Main', 'shop', 'BASE_APPLICATION', '[0,0][1080,2400]'),
    0,
  );
  const app = node(
    'shop',
    '[0,0][1080,2400]',
    node('shop', '[0,200][1080,300]', '', 'text="Pay" clickable="true"'),
  );
  const keyboard = node(
    'ime',
    '[0,100][1080,2400]',
    node('ime', '[0,1500][100,1600]', '', 'text="q" clickable="true"'),
  );
  const popUp = node('shop', '[100,540][980,1100]');
  const nodes = placeInWindows(
    nodesOf(popUp, node('com.android.systemui', '[0,0][1080,100]'), keyboard, app),
    list,
  );

  test('are put in order with their kinds, and each node reaches its own', () => {
    expect(windowsOf({ nodes }).map(({ kind }) => kind)).toEqual(['app', 'popup', 'keyboard', 'system-bar']);
    const key = nodes.find(({ text }) => text === 'q')!;
    expect(windowOf({ nodes }, key)).toMatchObject({ kind: 'keyboard', bounds: [0, 1500, 1080, 2400] });
  });

  test('need no new list when one closes, and do when a dialog or another app opens', () => {
    const others = [app, node('shop', '[90,1200][990,1700]'), node('mail', '[0,0][1080,2400]')];
    expect(others.map((root) => explains(list, nodesOf(root)))).toEqual([true, false, false]);
  });

  test('a dump of one window gains the pop-ups over it that take touches', () => {
    expect(windowsOf({ nodes: placeInWindows(nodesOf(app), list, true) })).toMatchObject([
      { kind: 'app' },
      { title: 'PopupWindow:1', unread: true },
    ]);
    expect(placeInWindows(nodesOf(popUp), list, true)).toHaveLength(1);
  });

  test('a touch is named, unless it is on a key of the keyboard or of a PIN pad', () => {
    expect(nameOf({ nodes }, touchedNode({ nodes }, point('input', 50, 250))!)).toBe('Pay');
    expect(touchedNode({ nodes }, point('input', 50, 1550))).toBeUndefined();
    const pad =
      node('bank', '[0,0][9,9]', '', 'password="true"') +
      node('bank', '[0,10][9,19]', '', 'text="2 ABC" clickable="true"');
    expect(
      touchedNode({ nodes: nodesOf(node('bank', '[0,0][99,99]', pad)) }, point('input', 5, 15)),
    ).toBeUndefined();
  });
});

describe.skipIf(!hasCaptures)('real captures', () => {
  test("an emulator's window list has its app and bars, and its gesture bar takes no taps", () => {
    const [file] = captures('dumpsys', /window_windows_emulator/);
    const windows = parseWindowList(readFileSync(file!, 'utf8'), 0).map(({ window }) => window);
    // The two on top draw the screen's round corners.
    expect(windows.map(({ kind }) => kind)).toEqual(['app', 'system-bar', 'system-bar', 'system', 'system']);
    const [, top, , bottom] = windows.find(({ title }) => title === 'Taskbar')!.bounds;
    expect(bottom - top).toBe(0);
  });

  test("each screen agrees with itself after the jar's losses, and with no other", () => {
    const texts = captures('trees', /compose|flutter|launcher|dialog/).map((file) =>
      readFileSync(file, 'utf8'),
    );
    for (const [index, xml] of texts.entries()) {
      const dotted = xml.replace(/&#\d{6};|[\u{10000}-\u{10ffff}]/gu, '..');
      expect(disagreement(parseTree(xml), parseTree(dotted))).toBeNull();
      expect(disagreement(parseTree(xml), parseTree(texts.at(index - 1)!))).toMatch(/disagreed/);
    }
  });
});

test('every node of a nested android layout is read (android/skills 199)', () => {
  const button = { text: 'Pay', center: '[5,5]', interactions: ['CLICKABLE', 'LONG_CLICKABLE'] };
  const tree = parseTree(
    JSON.stringify([{ children: [{ center: '[1,1]', children: [button] }] }, { center: '[9,9]' }]),
  );
  expect(tree.nodes.map(({ parent }) => parent)).toEqual([null, 0, 1, null]);
  expect(tree.nodes[2]).toMatchObject({ text: 'Pay', clickable: true, longClickable: true });
});
