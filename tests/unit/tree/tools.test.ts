import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { compareSources, diffTrees } from '@shared/tree/diff';
import { exportSelectors, type SelectorFormat } from '@shared/tree/export-selectors';
import { fileTree } from '@shared/tree/model';
import { parseTree } from '@shared/tree/parse';
import { searchTree } from '@shared/tree/search';
import { decodeSnapshot, encodeSnapshot } from '@shared/tree/snapshot';
import { button, geometry, label, node, row, screenOf } from './build';
import { requireNode } from '../../support/require-node';

describe('selector export', () => {
  const awkward = `O'Neil "x" \\ #1 \${a} (100%) [é] 你好 😀\nnext`;
  const tree = screenOf(
    button(awkward, row(0)),
    button('Add', row(1), { 'resource-id': 'app:id/add' }),
    button('Add', row(2), { 'resource-id': 'app:id/add' }),
    button('Pay', row(3), { 'resource-id': 'app:id/pay' }),
    button('Tagged', row(4), { 'resource-id': 'tag' }),
  );
  const codes = (index: number, format: SelectorFormat) =>
    exportSelectors(tree, tree.nodes[index]!, format, geometry);
  const argument = (code: string) => JSON.parse(code.slice(code.indexOf('("') + 1, -1));

  test('awkward text survives each format', () => {
    expect(argument(codes(1, 'uiselector')[0]!.code)).toBe(awkward);
    expect(searchTree(tree, argument(codes(1, 'appium')[0]!.code))).toEqual([tree.nodes[1]]);
    const { text } = parse(codes(1, 'maestro')[0]!.code)[0].tapOn;
    expect(new RegExp(`^${text}$`).test(awkward)).toBe(true);
    expect(text).not.toContain('${');
    expect(requireNode(tree, parse(codes(1, 'tapscope')[0]!.code)[0].tap, geometry).node.index).toBe(1);
  });

  test('a unique id comes first; a shared one is counted and ranked last', () => {
    expect(codes(4, 'appium')[0]).toEqual({
      code: 'AppiumBy.id("app:id/pay")',
      matches: 1,
      positional: false,
    });
    expect(codes(5, 'appium')[0]?.code).toBe('AppiumBy.xpath("//*[@resource-id=\\"tag\\"]")');
    const shared = codes(3, 'uiselector');
    expect(shared[0]).toEqual({
      code: 'new UiSelector().resourceId("app:id/add").instance(1)',
      matches: 1,
      positional: true,
    });
    expect(shared.at(-1)?.matches).toBe(2);
    for (const { code } of codes(3, 'appium').filter(({ matches }) => matches === 1)) {
      expect(searchTree(tree, argument(code))).toEqual([tree.nodes[3]]);
    }
  });

  test('search takes text, ids and XPath in either naming', () => {
    const found = (query: string) => searchTree(tree, query).map(({ index }) => index);
    expect([
      found('pay'),
      found('id/add'),
      found('//node[@text="Pay"]'),
      found('(//android.widget.Button)[last()]'),
    ]).toEqual([[4], [2, 3], [4], [5]]);
    expect(() => found('//*[@text=')).toThrow(/not valid XPath/);
  });
});

test('a diff tells added, removed, moved and changed', () => {
  const before = screenOf(
    label('A', row(0)),
    label('B', row(1)),
    node('Switch', row(5), { checked: false }),
    label('3 items', row(6)),
  );
  const after = screenOf(
    label('B', row(0)),
    node('Switch', row(5), { checked: true }),
    label('4 items', row(6)),
    button('New', row(7)),
  );
  const { same, differences } = diffTrees(before, after);
  expect(same).toBe(1);
  expect(
    differences.map((each) => [
      each.before?.text,
      each.after?.text,
      ...each.changes.map(({ field }) => field),
    ]),
  ).toEqual([
    ['B', 'B', 'bounds'],
    ['', '', 'checked'],
    ['3 items', '4 items', 'text'],
    [undefined, 'New'],
    ['A', undefined],
  ]);
});

test('a diff follows a row by the label inside it', () => {
  const list = (...names: string[]) =>
    screenOf(...names.map((name, at) => node('Row', row(at), {}, label(name, row(at)))));
  const [moved] = diffTrees(list('Ann', 'Bob'), list('Bob')).differences;
  expect(moved).toMatchObject({
    before: { class: 'android.widget.Row', bounds: row(1) },
    after: { bounds: row(0) },
  });
});

test('two sources are compared on what both report', () => {
  const dump = screenOf(
    button('OK', row(0), { 'resource-id': 'app:id/ok' }),
    button('Low', row(1)),
    button('Old', row(2)),
  );
  const layout = parseTree(
    JSON.stringify([
      { text: 'OK', 'resource-id': 'ok', center: '[540,100]' },
      { text: 'Low', center: '[540,363]' },
      { text: 'New', center: '[540,500]' },
    ]),
  );
  const { same, differences } = compareSources(dump, layout);
  expect(same).toBe(1);
  expect(differences.flatMap(({ changes }) => changes)).toEqual([
    { field: 'bounds', before: '[0,200][1080,400]', after: 'centre 540,363' },
    { field: 'text', before: 'Old', after: 'New' },
  ]);
});

describe('snapshots', () => {
  const picture = {
    bytes: new Uint8Array([1, 2, 3]),
    mime: 'image/png',
    size: geometry.input,
    source: 'screencap',
    capturedAt: 1,
    blank: null,
  } as const;
  const observation = {
    id: 'a',
    serial: 's',
    at: 1,
    geometry,
    picture,
    tree: fileTree(screenOf(button('OK', row(0)))),
    foreground: null,
  };
  const edited = (change: (manifest: any) => void) => {
    const entries = unzipSync(encodeSnapshot(observation));
    const manifest = JSON.parse(Buffer.from(entries['snapshot.json']!).toString());
    change(manifest);
    return zipSync({ ...entries, 'snapshot.json': strToU8(JSON.stringify(manifest)) });
  };

  test('everything comes back', () =>
    expect(decodeSnapshot(encodeSnapshot(observation))).toEqual(observation));

  test('a newer version, a cut file and a looped tree are refused', () => {
    expect(() => decodeSnapshot(edited((manifest) => (manifest.version = 2)))).toThrow(/version 2/);
    expect(() => decodeSnapshot(encodeSnapshot(observation).subarray(0, 200))).toThrow(/not a whole/);
    expect(() => decodeSnapshot(edited((manifest) => (manifest.tree.nodes[0].parent = 1)))).toThrow(
      /do not form a tree/,
    );
  });
});
