import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { auditScreen } from '@shared/accessibility/audit';
import { contrastRatio } from '@shared/accessibility/ink';
import { plainGeometry } from '@shared/geometry/display';
import { fileTree } from '@shared/tree/model';
import { parseTree } from '@shared/tree/parse';
import { captures, hasCaptures } from '../support/captures';
import { button, field, geometry, label, node, row, screenOf } from './tree/build';

const found = (children: string[], pixels = null, at = geometry) =>
  auditScreen(fileTree(screenOf(...children)), at, pixels).findings.map(
    (each) => `${each.rule} ${each.bounds.join()}`,
  );
const icon = (bounds, more = {}) => node('ImageButton', bounds, { clickable: true, ...more });

describe('controls', () => {
  test('a target under 48 dp is small, or under 32 dp at the edge of the screen', () => {
    expect(
      found([
        button('Exact', [100, 100, 244, 244]),
        button('Low', [100, 300, 400, 440]),
        button('Edge', [984, 500, 1080, 644]),
        button('Thin edge', [1000, 700, 1080, 844]),
        button('Off', [100, 900, 150, 950], { enabled: false }),
      ]),
    ).toEqual(['small-target 100,300,400,440', 'small-target 1000,700,1080,844']);
  });

  test('a row that its list has cut, a divider and a covered control are not judged', () => {
    const list = node(
      'ListView',
      [0, 1000, 1080, 2000],
      { scrollable: true },
      button('Row', [0, 1950, 1080, 2000]),
    );
    const divider = node('ViewGroup', [40, 400, 1040, 401], { clickable: true });
    expect(found([list, divider, icon([100, 100, 150, 150]), button('Sheet', [0, 0, 1080, 300])])).toEqual(
      [],
    );
  });

  test('a line of a web page is no small target, though the WebView calls it clickable', () => {
    const line = node('View', [100, 300, 900, 350], {
      clickable: true,
      focusable: true,
      'content-desc': 'Notes',
    });
    const close = button('Close', [100, 500, 160, 560]);
    expect(found([node('WebView', [0, 0, 1080, 2400], {}, line, close)])).toEqual([
      'small-target 100,500,160,560',
    ]);
  });

  test('a label counts on the control, inside it or over it, and an icon font’s glyph does not', () => {
    expect(
      found([
        icon(row(0), { 'content-desc': 'Back' }),
        node('View', row(1), { clickable: true }, label('Inside', row(1))),
        icon(row(2)),
        label('Over', row(2)),
        icon(row(3), { text: '\ue5c4' }),
      ]),
    ).toEqual([`no-label ${row(3).join()}`]);
  });

  test('a field needs a hint or a label, and is unknown where the tree cannot show hints', () => {
    const fields = [
      field(row(0), { hint: 'Email' }),
      label('Name', [0, 350, 300, 400]),
      field(row(2)),
      field(row(5)),
    ];
    expect(found(fields)).toEqual([`field-without-label ${row(5).join()}`]);
    const { findings, unknown } = auditScreen(
      fileTree(screenOf(field(row(5), { text: 'Search' }))),
      geometry,
    );
    expect(findings).toEqual([]);
    expect(unknown.map(({ rule }) => rule)).toContain('field-without-label');
  });

  test('controls that are read out alike, and controls in one place, are found', () => {
    const nested = node('View', row(4), { clickable: true }, button('Pay', row(4)));
    expect(found([button('Add', row(0)), button('add', row(1)), label('Add', row(2)), nested])).toEqual([
      `duplicate-label ${row(0).join()}`,
      `duplicate-label ${row(1).join()}`,
      `shared-bounds ${row(4).join()}`,
    ]);
  });

  test('a key is the same on a screen of another size, and holds nothing that was typed', () => {
    const keys = (bounds) =>
      auditScreen(fileTree(screenOf(field(bounds, { text: 'hunter2', hint: 'Code' }))), geometry).findings;
    const [one, other] = [keys([100, 100, 500, 200]), keys([50, 700, 300, 790])];
    expect(one.map(({ key }) => key)).toEqual(['small-target app EditText "Code"']);
    expect(other[0].key).toBe(one[0].key);
    expect(JSON.stringify(one)).not.toContain('hunter2');
  });

  test('without a density or a picture, those rules say that they did not run', () => {
    const audit = auditScreen(
      fileTree(screenOf(button('Low', [100, 300, 400, 340]))),
      plainGeometry(geometry.input),
    );
    expect(audit.findings).toEqual([]);
    expect(audit.unknown.map(({ rule }) => rule)).toEqual(['contrast', 'small-target']);
  });
});

describe('contrast', () => {
  /** Twelve upright strokes stand for a word, whose capitals are `height` pixels tall. */
  function screenWith(ink: number, paper: (x: number, y: number) => number, height = 30, exact = true) {
    const data = new Uint8Array(1080 * 2400 * 3);
    for (let y = 0; y < 200; y++) {
      for (let x = 0; x < 1080; x++) {
        const isStroke = y >= 50 && y < 50 + height && x >= 100 && x < 340 && x % 20 < 4;
        const colour = isStroke ? ink : paper(x, y);
        data.set([colour >> 16, (colour >> 8) & 255, colour & 255], (y * 1080 + x) * 3);
      }
    }
    return { ...geometry.input, data, exact };
  }
  const judge = (pixels, more = {}) => {
    const { findings, unknown } = auditScreen(
      fileTree(screenOf(label('TOTAL', row(0), more))),
      geometry,
      pixels,
    );
    return findings[0]?.measured ?? (unknown.length > 0 ? 'unknown' : 'fine');
  };
  const white = () => 0xffffff;

  test('the ratio is WCAG’s', () => {
    expect(contrastRatio(0, 0xffffff)).toBeCloseTo(21);
    expect(contrastRatio(0x767676, 0xffffff)).toBeCloseTo(4.54, 2);
  });

  test('#777 on white fails and #767676 passes; large or disabled text may be lighter', () => {
    expect(judge(screenWith(0x777777, white))).toBe('4.47:1');
    expect(judge(screenWith(0x767676, white))).toBe('fine');
    expect(judge(screenWith(0x777777, white, 54))).toBe('fine');
    expect(judge(screenWith(0xbbbbbb, white, 54))).toBe('1.91:1');
    expect(judge(screenWith(0xbbbbbb, white), { enabled: false })).toBe('fine');
  });

  test('a button’s dark margin does not hide its faint text', () => {
    const face = (x: number, y: number) => (x < 20 || x > 1060 || y < 20 || y > 180 ? 0 : 0xffffff);
    expect(judge(screenWith(0xbbbbbb, face))).toBe('1.91:1');
  });

  test('text over a photograph, and a near miss in a compressed picture, are unknown', () => {
    expect(judge(screenWith(0x999999, (x, y) => Math.imul(x * 7919 + y, 2654435761) >>> 8))).toBe('unknown');
    expect(judge(screenWith(0x777777, white, 30, false))).toBe('unknown');
  });
});

test.skipIf(!hasCaptures)('real screens give the findings that their pictures show', async () => {
  const byScreen = {};
  for (const file of captures('screens', /motorease.*\.png$/)) {
    const tree = fileTree(parseTree(readFileSync(file.replace(/png$/, 'xml'), 'utf8')));
    const { data, info } = await sharp(file).removeAlpha().raw().toBuffer({ resolveWithObject: true });
    const { findings } = auditScreen(tree, plainGeometry(info, 420), { ...info, data, exact: true });
    byScreen[basename(file).split('_')[1]] = findings.map(({ rule, measured }) => `${rule} ${measured}`);
  }
  expect(byScreen).toMatchObject({
    // Fifteen lines of a page, and a grey menu icon.
    '011': ['contrast 2.09:1'],
    '012': [],
    '015': ['no-label no text or description'],
    '019': ['contrast 2.82:1', 'contrast 2.82:1'],
  });
});
