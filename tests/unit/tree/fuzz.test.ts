import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TapscopeError } from '@shared/errors';
import { auditScreen } from '@shared/accessibility/audit';
import { diffTrees } from '@shared/tree/diff';
import { exportSelectors } from '@shared/tree/export-selectors';
import { findNode } from '@shared/tree/match';
import { fileTree } from '@shared/tree/model';
import { parseTree } from '@shared/tree/parse';
import { searchTree } from '@shared/tree/search';
import { decodeSnapshot, encodeSnapshot } from '@shared/tree/snapshot';
import { selectByXPath } from '@shared/tree/xpath';
import { button, field, geometry, label, node, row, screenOf, screenXml, xml } from './build';

const runs = { seed: 20_000, numRuns: Number(process.env.TAPSCOPE_FUZZ_RUNS ?? 600) };
const sample = screenXml(
  node('ListView', row(0), { scrollable: true }, label('a & b', row(0)), field(row(1))),
  button('OK', row(2)),
);
const layout = JSON.stringify([
  { text: 'OK', center: '[5,6]', interactions: ['clickable'] },
  { bounds: '[0,0][9,9]', state: [] },
]);
const piece = fc.oneof(
  fc.constantFrom(...'<>"\'&/=[]{},\0'.split('')),
  fc.constantFrom(
    '<node ',
    '</node>',
    '<!--',
    '<![CDATA[',
    '<?x',
    '<!DOCTYPE a [<!ENTITY a "&a;">]>',
    '&a;',
    '&#x110000;',
    '&#0;',
  ),
  fc.constantFrom(
    ' __proto__="x" ',
    '<constructor/>',
    '<hierarchy>',
    '</hierarchy>',
    '99999999999999999999',
    '-',
    'null',
    '<:@/>',
    '<1/>',
  ),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const damaged = (text: string) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(20), piece), { minLength: 1, maxLength: 6 })
    .map((edits) =>
      edits.reduce(
        (each, [at, length, insert]) => each.slice(0, at) + insert + each.slice(at + length),
        text,
      ),
    );

test('damaged XML and layout lists give a sound tree or a reason, and everything downstream copes', () => {
  fc.assert(
    fc.property(fc.oneof(damaged(sample), damaged(layout)), (text) => {
      const tree = fileTree(parseTree(text));
      expect(tree.reason === null).toBe(tree.status === 'ok');
      // The snapshot's schema checks the shape of every node.
      const observation = { id: '', serial: '', at: 0, geometry, picture: null, tree, foreground: null };
      expect(decodeSnapshot(encodeSnapshot(observation)).tree?.nodes).toHaveLength(tree.nodes.length);
      expect(diffTrees(tree, tree).differences).toEqual([]);
      findNode(tree, { text: 'OK', kind: 'input' }, geometry);
      auditScreen(fileTree(tree), geometry);
      for (const each of tree.nodes.slice(-1)) exportSelectors(tree, each, 'tapscope', geometry);
    }),
    runs,
  );
});

test('a dump that is cut anywhere is never ok, and keeps only whole nodes', () => {
  const whole = parseTree(sample).nodes;
  for (let length = 0; length < sample.length; length++) {
    const { status, nodes } = parseTree(sample.slice(0, length));
    expect(status).toBe(nodes.length > 0 ? 'truncated' : 'failed');
    expect(nodes).toEqual(whole.slice(0, nodes.length));
  }
});

test('any label is read back and found by its own selectors', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 12 }), (text) => {
      const tree = screenOf(button(text, row(0)));
      expect(tree.nodes[1]?.text).toBe(text);
      for (const { code } of exportSelectors(tree, tree.nodes[1]!, 'appium', geometry)) {
        expect(searchTree(tree, JSON.parse(code.slice('AppiumBy.xpath('.length, -1)))).toEqual([
          tree.nodes[1],
        ]);
      }
    }),
    runs,
  );
});

test('a damaged snapshot or XPath gives our own error', () => {
  const tree = fileTree(parseTree(sample));
  const file = encodeSnapshot({ id: '', serial: '', at: 0, geometry, picture: null, tree, foreground: null });
  const thrown = (work: () => unknown) => {
    try {
      work();
      return true;
    } catch (error) {
      return error instanceof TapscopeError;
    }
  };
  fc.assert(
    fc.property(fc.nat(file.length - 1), fc.nat(255), (at, byte) =>
      thrown(() => decodeSnapshot(file.with(at, byte))),
    ),
    runs,
  );
  fc.assert(
    fc.property(damaged('//node[@text="OK" and position()=1]/..'), (query) =>
      thrown(() => searchTree(tree, query)),
    ),
    runs,
  );
});

test('a simple path finds what the XPath library finds', () => {
  const tree = parseTree(
    xml(
      node(
        'View',
        row(0),
        {},
        label('a', row(0)),
        node('View', row(1), {}, label('a', row(1)), label('b', row(1))),
      ),
      label('b', row(2)),
    ),
  );
  const step = fc.oneof(
    fc.constant('/..'),
    fc
      .tuple(
        fc.constantFrom('/', '//'),
        fc.constantFrom('*', 'hierarchy', 'node', 'android.widget.View', 'android.widget.TextView'),
        fc.constantFrom(
          '',
          '[1]',
          '[2]',
          '[@text="a"]',
          "[@text='']",
          '[@text="b" and @class="android.widget.TextView"]',
        ),
      )
      .map((parts) => parts.join('')),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 3 }), fc.nat(3), (steps, nth) => {
      const path = nth > 0 ? `(${steps.join('')})[${nth}]` : steps.join('');
      expect(selectByXPath(tree, path)).toEqual(selectByXPath(tree, `(${path})[true()]`));
    }),
    runs,
  );
});
