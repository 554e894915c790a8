import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import { describe, expect, test } from 'vitest';
import { formatBounds } from '@shared/geometry/bounds';
import { hasUsableLabels } from '@shared/tree/nodes';
import { parseTree } from '@shared/tree/parse';
import { parseTreeXml } from '@shared/tree/parse-xml';
import { capture, captures, hasCaptures } from '../../support/captures';
import { button, label, node, row, screenOf, screenXml, xml } from './build';

describe.skipIf(!hasCaptures)('real captures', () => {
  test.each(
    [...captures('screens', /\.xml$/), ...captures('trees', /\.xml$/)].map((path) => [basename(path), path]),
  )('%s gives the nodes that another XML parser sees', (_name, path) => {
    const text = readFileSync(path, 'utf8');
    const page = new DOMParser({ onError: () => {} }).parseFromString(text, 'text/xml');
    const expected = [...page.documentElement!.getElementsByTagName('*')].map((element) =>
      ['text', 'content-desc', 'resource-id', 'class', 'bounds'].map(
        (name) => element.getAttribute(name) ?? '',
      ),
    );
    const tree = parseTree(text);
    expect(tree.status).toBe('ok');
    expect(
      tree.nodes.map((each) => [each.text, each.desc, each.id, each.class, formatBounds(each.bounds)]),
    ).toEqual(expected);
  });

  test('every android layout list keeps its elements and centres', () => {
    for (const path of captures('layout')) {
      const text = readFileSync(path, 'utf8');
      const { nodes } = parseTree(text);
      expect(nodes.map(({ text }) => text)).toEqual(JSON.parse(text).map((each: any) => each.text ?? ''));
      expect(nodes.map(({ bounds: [l, t, r, b] }) => `[${(l + r) >> 1},${(t + b) >> 1}]`)).toEqual(
        JSON.parse(text).map((each: any) => each.center),
      );
    }
  });

  test("MIUI's stack trace is a failure alone, and harmless before a dump", () => {
    const noise = readFileSync(capture('trees', 'error_no_xml.txt'), 'utf8');
    expect(parseTree(noise)).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('theme_compatibility'),
    });
    expect(parseTree(noise + screenXml()).status).toBe('ok');
  });
});

test('text is kept exactly: spaces, markup, entities, glyphs and split surrogates', () => {
  const text = ` a > b &amp;lt; &#10;&#983360;&#x1F600; 007 'x' `;
  expect(parseTreeXml(xml(`<node text="${text}"/>`)).nodes[0]?.text).toBe(
    " a > b &lt; \n\u{F0140}😀 007 'x' ",
  );
  expect(parseTreeXml(xml('<node text="&#55357;&#56832;"/>')).nodes[0]?.text).toBe('😀');
  expect(screenOf(label('</hierarchy>', row(0))).nodes[1]?.text).toBe('</hierarchy>');
});

test('noise around the XML is ignored, and several roots keep their order and bounds', () => {
  const roots = xml(node('A', [0, 0, 0, 0]), node('B', [-5, 90, 10, 20], {}, node('C', row(0))));
  const { nodes } = parseTree(`[warn] <init>\r\n${roots}UI hierchary dumped to: /dev/tty\r\n`);
  expect(nodes.map(({ parent, depth, bounds }) => [parent, depth, bounds])).toEqual([
    [null, 0, [0, 0, 0, 0]],
    [null, 0, [-5, 90, 10, 20]],
    [1, 1, row(0)],
  ]);
});

test('failed, empty, truncated and "no usable labels" are four results', () => {
  expect(parseTree('ERROR: could not get idle state.')).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('idle'),
  });
  expect(parseTree('').status).toBe('failed');
  expect(parseTree(xml()).status).toBe('empty');
  expect(parseTree('<hierarchy rotation="0" />').status).toBe('empty');
  expect(parseTree('[]').status).toBe('empty');
  const whole = screenXml(button('One', row(0)), button('a > b', row(1)));
  const cut = parseTree(whole.slice(0, whole.indexOf('clickable', whole.indexOf('a &'))));
  expect([cut.status, cut.nodes.map(({ text }) => text)]).toEqual(['truncated', ['', 'One']]);
  const canvas = screenOf(
    label('\u{F0140}', row(1)),
    label('9:41', row(0), { package: 'com.android.systemui' }),
  );
  expect([canvas.status, hasUsableLabels(canvas)]).toEqual(['ok', false]);
});

test('the limits are met exactly and refused by name', () => {
  expect(parseTree(xml('<node/>'.repeat(20_000))).nodes).toHaveLength(20_000);
  expect(parseTree(xml('<node/>'.repeat(20_001))).reason).toContain('20,000 nodes');
  expect(parseTree(xml('<node/>'.repeat(2_000_000))).reason).toContain('20,000 nodes');
  expect(parseTree(xml(`<node text="${'x'.repeat(33 * 2 ** 20)}"/>`)).reason).toContain('32 MB');
  const nested = (depth: number) => parseTree(xml('<node>'.repeat(depth) + '</node>'.repeat(depth)));
  expect(nested(500).status).toBe('ok');
  for (const depth of [501, 15_000])
    expect(nested(depth)).toMatchObject({ overLimit: true, reason: expect.stringContaining('500 levels') });
});

test('a dump of all windows serves one display, and a plain dump serves no other (web-editor 129)', () => {
  const display = (id: number) =>
    `<display id="${id}"><window index="0"><hierarchy rotation="0">${label(`on ${id}`, row(0))}</hierarchy></window></display>`;
  const windows = `<displays>${display(0)}${display(3)}</displays>`;
  expect(parseTreeXml(windows, 3).nodes.map(({ text }) => text)).toEqual(['on 3']);
  expect(parseTreeXml(screenXml(), 3).reason).toContain('cannot serve display 3');
});

test('android layout is read under both spellings of its keys', () => {
  const list = [
    {
      contentDesc: 'Back',
      resourceId: 'up',
      center: '[5,6]',
      interactions: ['clickable'],
      state: ['focused'],
    },
  ];
  expect(parseTree(`A newer version exists.\n${JSON.stringify(list)}`).nodes).toMatchObject([
    { desc: 'Back', id: 'up', bounds: [5, 6, 6, 7], clickable: true, focused: true },
  ]);
  expect(parseTree('[{"name":"something else"}]').status).toBe('failed');
});
