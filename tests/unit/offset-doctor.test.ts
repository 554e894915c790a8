import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { TapPair } from '@shared/geometry/offset/cause';
import { describeDiagnosis, diagnoseOffset } from '@shared/geometry/offset/doctor';
import { readPairs } from '@shared/geometry/offset/read-pairs';
import { point } from '@shared/geometry/spaces';
import { controlAt } from '@shared/taps/controls';
import { decodeText } from '@shared/text';
import { tapReceiverAt } from '@shared/tree/hit-test';
import { isShown } from '@shared/tree/nodes';
import { parseTree } from '@shared/tree/parse';
import { captures, hasCaptures } from '../support/captures';
import { faultNames, missedTaps, seededRandom } from '../support/missed-taps';
import { missedWebTaps, webFaultNames } from '../support/missed-web-taps';

const screen = { width: 1080, height: 2400 };
const diagnose = (pairs: string, facts = {}) => diagnoseOffset(readPairs(pairs), { screen, ...facts });
const tiedIds = ({ causes }: ReturnType<typeof diagnose>) =>
  causes.filter(({ tied }) => tied).map(({ id }) => id);

/** The doctor is scored on seeds that it was not tuned on. Whoever changes it works with TAPSCOPE_TUNING=1. */
const firstSeed = process.env.TAPSCOPE_TUNING ? 0 : 7_000_000;

function score(title: string, results: Array<[fault: string, result: ReturnType<typeof diagnose>]>) {
  const tally = { alone: 0, tied: 0, tiedCauses: 0, allClear: 0, missed: {} as Record<string, number> };
  for (const [fault, result] of results) {
    if (result.verdict === 'none') tally.allClear++;
    else if (result.verdict === 'cause' && result.causes[0]!.id === fault) tally.alone++;
    else if (tiedIds(result).includes(fault)) {
      tally.tied++;
      tally.tiedCauses += tiedIds(result).length;
    } else tally.missed[fault] = (tally.missed[fault] ?? 0) + 1;
  }
  console.info(
    `Offset doctor, ${results.length} cases from seed ${firstSeed}, ${title}:`,
    JSON.stringify(tally),
  );
  return tally;
}

describe('seeded misses in a WebView', () => {
  const total = 250;
  test.each([
    ['whose page was read', true, 0.7, 0.95],
    ['known by its bounds alone', false, 0.4, 0.85],
  ])('%s, the true cause is mostly first, with no all-clear', (how, isRead, alone, found) => {
    const results = Array.from({ length: total }, (_, index): Parameters<typeof score>[1][number] => {
      const fault = webFaultNames[index % webFaultNames.length]!;
      const { pairs, facts } = missedWebTaps(firstSeed + index, fault, isRead);
      return [fault, diagnoseOffset(pairs, facts)];
    });
    const tally = score(`a WebView ${how}`, results);
    expect(tally.allClear).toBe(0);
    expect((tally.alone + tally.tied) / total).toBeGreaterThanOrEqual(found);
    expect(tally.alone / total).toBeGreaterThan(alone);
  });

  test('a tool without a fault is not given one, and no web cause is offered without a WebView', () => {
    const cases = Array.from({ length: 50 }, (_, index) =>
      missedWebTaps(firstSeed + index, 'none', index % 2 === 0),
    );
    expect(new Set(cases.map(({ pairs, facts }) => diagnoseOffset(pairs, facts).verdict))).toEqual(
      new Set(['none']),
    );
    expect(diagnose('540,2000 -> 540,1758').causes.filter(({ id }) => id.startsWith('web-'))).toEqual([]);
  });
});

describe.skipIf(!hasCaptures)('seeded misses on the controls of real screens', () => {
  const screens = captures('screens', /\.xml$/)
    .concat(captures('trees', /^(compose|flutter|pixel|appium_class).*xml$/))
    .map((path) => {
      const tree = parseTree(decodeText(readFileSync(path), path));
      const [, , right, bottom] = tree.nodes[0]!.bounds;
      // A root can end above the navigation bar.
      const size: [number, number] = /motorease|appium/.test(path)
        ? [1080, 1920]
        : [right, Math.max(bottom, 2340)];
      const controls = tree.nodes
        .filter(
          (node) => node.clickable && isShown(node) && node.bounds[2] <= size[0] && node.bounds[3] <= size[1],
        )
        .map((node) => ({
          bounds: [...node.bounds] as [number, number, number, number],
          picks: (at: [number, number]) => tapReceiverAt(tree, point('input', ...at)) === node,
        }));
      return { tree, size, controls };
    })
    .filter(({ controls }) => controls.length >= 3);
  const faults = faultNames.filter((name) => name !== 'none');
  const total = 1024;
  let made: Array<{ fault: string } & NonNullable<ReturnType<typeof missedTaps<(typeof screens)[number]>>>>;
  const cases = () =>
    (made ??= Array.from({ length: total }, (_, seed) => {
      const fault = faults[seed % faults.length]!;
      return { fault, ...missedTaps(firstSeed + seed, fault, screens)! };
    }));

  test.each([
    ['snapped to the control', true, 0.5, 3.5],
    ['left as points', false, 0.2, 5],
  ])(
    'with clicks %s, the true cause is first or tied in 19 of 20, with no all-clear',
    (how, snaps, alone, crowd) => {
      const tally = score(
        `${screens.length} real screens, clicks ${how}`,
        cases().map(({ fault, taps, facts, screen: shown }) => {
          const pairs = taps.map(({ click, actual }) => ({
            intended: snaps ? controlAt(shown.tree, point('input', ...click))!.bounds : click,
            actual,
          }));
          return [fault, diagnoseOffset(pairs, facts)];
        }),
      );
      expect(tally.allClear).toBe(0);
      expect((tally.alone + tally.tied) / total).toBeGreaterThanOrEqual(0.95);
      // Calling everything a tie would pass the line above.
      expect(tally.alone / total).toBeGreaterThan(alone);
      expect(tally.tiedCauses / tally.tied).toBeLessThan(crowd);
    },
  );

  test('a tool without a fault is not given one', () => {
    const verdicts = Array.from({ length: 200 }, (_, seed) => {
      const { taps, facts, screen: shown } = missedTaps(firstSeed + seed, 'none', screens)!;
      const pairs = taps.map(({ click, actual }) => ({
        intended: controlAt(shown.tree, point('input', ...click))!.bounds,
        actual,
      }));
      return diagnoseOffset(pairs, facts).verdict;
    });
    expect(new Set(verdicts)).toEqual(new Set(['none']));
  });
});

describe('marks made by eye', () => {
  const marks = ['925,830 -> 942,730', '675,2226 -> 675,2096', '250,394 -> 540,310'];

  test.each([3, 2])(
    '%i marks on taps that are 84 px too high give a range that holds 84, and no all-clear',
    (count) => {
      const { verdict, summary, causes } = diagnose(marks.slice(0, count).join('; '));
      expect(verdict).not.toBe('none');
      expect(causes[0]).toMatchObject({ id: 'bar-shift', fits: true });
      const [low, high] = causes[0]!.amount!.range;
      expect([low < 84, high > 84]).toEqual([true, true]);
      expect(summary).toContain(`${low} to ${high} px too high`);
    },
  );

  test('one mark is answered first, by the phone’s own bar where that fits, and the doubt comes after', () => {
    const systemAreas = [{ kind: 'status-bar', bounds: [0, 0, 1080, 84] }];
    expect(diagnose('945,1215 -> 945,1131', { systemAreas }).summary).toMatch(
      /^[^.\d]* 84 px too high, the height of this phone’s status bar\b.*\. One mark also allows \d+ to \d+ px\./,
    );
    expect(diagnose('945,1215 -> 945,1131').summary).toMatch(/^It landed 84 px too high\. /);
  });

  test('the phone’s own status bar is the best guess, and still comes with the range', () => {
    const { causes } = diagnose(marks.slice(0, 2).join('; '), {
      systemAreas: [{ kind: 'status-bar', bounds: [0, 0, 1080, 126] }],
    });
    expect(causes[0]!.amount!.likeliest).toBe(126);
    expect(causes[0]!.amount!.range[0]).toBeLessThan(84);
  });

  test('scatter far beyond the stated noise is seldom given a cause', () => {
    const { between } = seededRandom(7);
    const verdicts = Array.from({ length: 200 }, () => {
      const pairs = Array.from({ length: 4 }, (): TapPair => {
        const [x, y] = [between(50, 1000), between(50, 2300)];
        return { intended: [x, y], actual: [x + between(-30, 30), y + between(-30, 30)] };
      });
      return diagnoseOffset(pairs, { screen }).verdict;
    });
    expect(verdicts).not.toContain('none');
    expect(verdicts.filter((verdict) => verdict === 'cause' || verdict === 'tie').length).toBeLessThan(4);
  });
});

test('2250 of 2400 is named, with its correction', () => {
  const result = diagnose('200,400 -> 200,375; 900,1200 -> 900,1125; 540,2240 -> 540,2100');
  expect(result.verdict).toBe('cause');
  expect(result.causes[0]).toMatchObject({ id: 'bar-left-out', correction: '(x, y × 1.067)' });
  expect(describeDiagnosis(result)).toContain('2250 of 2400');
});

test('one point ties a shift with a scale, and the point asked for breaks the tie', () => {
  const first = diagnose('540,2000 -> 540,1875');
  expect(tiedIds(first)).toEqual(expect.arrayContaining(['bar-left-out', 'bar-shift']));
  const [x, y] = first.nextPoint!.at;
  expect(first.nextStep).toContain(
    `have the tool that missed tap a harmless element, such as a heading, near ${x},${y}`,
  );
  const winner = (landed: number) => {
    const { verdict, causes } = diagnose(`540,2000 -> 540,1875; ${x},${y} -> ${x},${Math.round(landed)}`);
    return [verdict, causes[0]!.id];
  };
  expect(winner((y * 1875) / 2000)).toEqual(['cause', 'bar-left-out']);
  expect(winner(y - 125)).toEqual(['cause', 'bar-shift']);
});

test('a tie asks for a safe element, and says which tool must tap it', () => {
  const landmarks = [
    { label: 'Home', bounds: [440, 2274, 640, 2400] },
    { label: 'Above Delete', bounds: [40, 400, 400, 460] },
    { label: 'Your basket', bounds: [40, 700, 400, 760] },
  ];
  const avoid = [[0, 250, 1080, 380]];
  for (const pair of ['540,400 -> 540,316', '540,2000 -> 540,1875']) {
    const { at } = diagnose(pair).nextPoint!;
    expect([at[1] > 150, at[1] < 2150], pair).toEqual([true, true]);
  }
  const { nextStep } = diagnose('540,2000 -> 540,1875', { landmarks, avoid, tool: 'midscene' });
  expect(nextStep).toContain('have Midscene tap “Your basket” at 220,730');
});

test('bounds give the shift, the cure in the tool’s terms, and taps that hit once corrected', () => {
  const result = diagnose(
    '[800,770][1040,860] -> 920,731; [540,2130][810,2230] -> 675,2096; [0,350][1080,438] -> 540,310',
    { tool: 'appium' },
  );
  expect(result.summary).toMatch(/^Status bar or cutout shift: the taps land 8\d to 8\d px too high\.$/);
  expect(result.causes[0]).toMatchObject({
    correction: '(x, y + 84)',
    corrected: [
      [920, 815],
      [675, 2180],
      [540, 394],
    ],
  });
  expect(result.causes[0]!.cure).toContain('getSystemBars');
  expect(describeDiagnosis(result), 'distant runners-up are left out').not.toContain('Rotated');
});

test('one tap on known bounds gives all that the bounds allow', () => {
  const shift = diagnose('[0,350][1080,438] -> 540,310').causes.find(({ id }) => id === 'bar-shift')!;
  expect(shift.amount!.range).toEqual([expect.closeTo(38, -1.2), expect.closeTo(130, -1.2)]);
});

test('taps on their elements are an all-clear, and one pixel outside is not', () => {
  const hit = '[0,350][1080,438] -> 300,360; [540,2130][810,2230] -> 675,2180; [40,900][400,990] -> 220,945';
  expect(diagnose(hit).summary).toMatch(/^No systematic offset/);
  expect(diagnose(`${hit}; [40,1200][400,1290] -> 220,1290`).verdict).not.toBe('none');
});

test('a tap beyond the screen is diagnosed from where it was sent', () => {
  const facts = { screen: { width: 720, height: 1600 }, panel: screen, density: 280 };
  const result = diagnose('[400,1340][500,1420] -> 675,2070; [20,200][220,280] -> 180,360', facts);
  expect(result.causes.filter(({ fits }) => fits).map(({ id }) => id)).toContain('override');
});

test('causes that no point can separate say so', () => {
  const result = diagnose('200,400 -> 100,200; 900,1200 -> 450,600; 540,2240 -> 270,1120', {
    density: 320,
    panel: screen,
  });
  expect(tiedIds(result)).toEqual(expect.arrayContaining(['dp', 'shrink']));
  expect(result.nextPoint).toBeNull();
  expect(result.nextStep).toContain('No point can');
});

test('two causes at once are not passed off as one, and still get a correction', () => {
  const result = diagnose('200,400 -> 100,290; 900,1200 -> 450,690; 540,2240 -> 270,1210');
  expect(result.verdict).toBe('unexplained');
  expect(result.causes[0]).toMatchObject({ id: 'other', correction: '(x × 2, y × 2 − 180)' });
});

test('a single large miss is never called scatter', () => {
  expect(diagnose('200,400 -> 777,333').verdict).toBe('unexplained');
});

test('a lost tap at the bottom is a gesture zone; lost everywhere is the wrong display', () => {
  expect(diagnose('540,2380 -> lost; 540,1200 -> 541,1199').causes[0]).toMatchObject({
    id: 'gesture-zone',
    correction: null,
  });
  expect(diagnose('300,300 -> lost; 540,1200 -> lost; 200,900 -> lost').causes[0]!.id).toBe('wrong-display');
});

test('0–1000 read as pixels of a shrunk picture is named when that picture is known', () => {
  const result = diagnose('540,1800 -> 765,1148; 200,600 -> 283,383', {
    modelImage: { width: 706, height: 1568 },
  });
  expect([result.verdict, result.causes[0]!.id]).toEqual(['cause', 'range-1000']);
});

test('what the device rules out is not offered', () => {
  const ids = diagnose('540,2000 -> 540,1875', { panel: screen, otherDisplays: [] }).causes.map(
    ({ id }) => id,
  );
  expect(ids).not.toContain('override');
  expect(ids).not.toContain('wrong-display');
});

test('pairs are read as people paste them', () => {
  const expected = [
    { intended: [1, 2], actual: [3, 4] },
    { intended: [5, 6], actual: null },
  ];
  for (const text of [
    '1,2 -> 3,4\r\n5,6 -> lost\r\n',
    '(1, 2) → (3, 4); (5, 6) → none',
    '1,2->3,4;5,6->lost',
    'x1\ty1\tx2\ty2\n1\t2\t3\t4\n5\t6\tlost',
    'x1;y1;x2;y2\n1;2;3;4\n5;6;lost;',
    '1;2;3;4\n5;6;lost',
    '1,2,3,4; 5,6,lost',
    '1 2 3 4\n5 6 lost',
    '```\nMissed taps\nstep,x1,y1,x2,y2\nGo to; Pay,１,2,3.0E+00,4\nBack,5,6,lost,\n```',
    '1. 1,2 -> 3,4\n2) 5,6 -> lost',
    'intended -> actual\nx=1, y=2 -> x=3, y=4\n5,6 -> lost',
    '#,step,intended x,actual x,intended y,actual y\n1,"Pay, step 2",1,3,2,4\n2,Back 7,5,lost,6,lost',
    'actualY\tactualX\texpectedY\texpectedX\n4\t3\t2\t1\nlost\tlost\t6\t5',
    '| Actual | Intended |\n|---|---|\n| 3,4 | 1,2 |\n| lost | (5, 6) |',
    'actual,intended\n"3,4","1,2"\nlost,"5,6"',
    JSON.stringify(expected, null, 2),
    '[{"actual":[3,4],"intended":[1,2]},{"actual":null,"intended":[5,6]}]',
    '{"pairs":[{"id":9,"actual":{"y":4,"x":3},"expected":{"y":2,"x":1}},{"actual":"lost","expected":"5,6"}]}',
    '[[[1,2],[3,4]],[[5,6],null]]',
  ]) {
    expect(readPairs(text), text).toEqual(expected);
  }
  for (const text of [
    '[1,2][3,4] -> 5,6',
    'bounds,actual x,actual y\n[1,2][3,4],5,6',
    '[{"actual":[5,6],"intended":[1,2,3,4]}]',
  ]) {
    expect(readPairs(text), text).toEqual([{ intended: [1, 2, 3, 4], actual: [5, 6] }]);
  }
  expect(() => diagnose('')).toThrow('1 to 1000 pairs');
  expect(() => diagnose('2000,100 -> 5,5')).toThrow('outside the 1080×2400 screen');
});

test.each([
  ['1,2 -> 3,4\n5,6 -> 7', 'Line 2'],
  ['x1,y1,x2,y2\n1,2,3,4\n5,6,#N/A,8', 'Line 3'],
  ['1\t2\t3\t4\n5\t6\t#DIV/0!\t8', 'Line 2'],
  ['x1,y1,x2,y2\n1,2,,4', 'Line 2'],
  ['step,x1,y1,x2,y2\na,1,2,3,4\nTotal,1,2,3,4', 'Line 3'],
  ['x1;y1;x2;y2\n900;1.200;900;1.125', 'Line 2'],
  ['x,x,y,y\n1,3,2,4', 'Line 2'],
  ['1\t540\t2000\t540\t1875', 'Line 1'],
  ['1,2 -> 3,4\n#REF!', 'Line 2'],
  ['actual -> intended\n1,2 -> 3,4', 'Line 1'],
  ['[5,5][5,9] -> 1,1', 'Line 1'],
  ['[{"a":[1,2],"b":[3,4]}]', 'Item 1'],
  ['[{"intended":[1,2]}]', 'Item 1'],
])('%j is refused with its place, not misread', (text, place) => {
  expect(() => readPairs(text)).toThrow(`${place} is not a pair`);
});
