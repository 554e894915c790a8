import { describe, expect, test } from 'vitest';
import type { TapPair } from '@shared/geometry/offset/cause';
import { describeDiagnosis, diagnoseOffset } from '@shared/geometry/offset/doctor';
import { readPairs } from '@shared/geometry/offset/read-pairs';
import { faultNames, missedTaps, seededRandom } from '../support/missed-taps';

const screen = { width: 1080, height: 2400 };
const diagnose = (pairs: string, facts = {}) => diagnoseOffset(readPairs(pairs), { screen, ...facts });
const tiedIds = ({ causes }: ReturnType<typeof diagnose>) =>
  causes.filter(({ tied }) => tied).map(({ id }) => id);

describe('seeded cases', () => {
  test.each([true, false])(
    'the true cause is first or tied in 19 cases of 20 (device facts known: %s)',
    (informed) => {
      const faults = faultNames.filter((name) => name !== 'none');
      const total = 1600;
      const tally = { alone: 0, tied: 0, tiedCauses: 0, missed: {} as Record<string, number> };
      for (let seed = 0; seed < total; seed++) {
        const fault = faults[seed % faults.length]!;
        const { pairs, facts } = missedTaps(seed, fault, informed);
        const result = diagnoseOffset(pairs, facts);
        if (result.verdict === 'cause' && result.causes[0]!.id === fault) tally.alone++;
        else if (result.verdict === 'tie' && tiedIds(result).includes(fault)) {
          tally.tied++;
          tally.tiedCauses += tiedIds(result).length;
        } else tally.missed[fault] = (tally.missed[fault] ?? 0) + 1;
      }
      console.info(
        `Offset doctor, ${total} cases, facts ${informed ? 'known' : 'unknown'}:`,
        JSON.stringify(tally),
      );
      expect((tally.alone + tally.tied) / total).toBeGreaterThanOrEqual(0.95);
      // Calling everything a tie would pass the line above.
      expect(tally.alone / total).toBeGreaterThan(0.7);
      expect(tally.tiedCauses / tally.tied).toBeLessThan(3);
    },
  );

  test('pure noise is no systematic offset', () => {
    for (let seed = 0; seed < 200; seed++) {
      const { pairs, facts } = missedTaps(seed, 'none', seed % 2 === 0);
      expect(diagnoseOffset(pairs, facts).summary).toMatch(/^No systematic offset/);
    }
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
  expect(first.summary).toContain(`Tap ${x},${y}`);
  const winner = (landed: number) => {
    const { verdict, causes } = diagnose(`540,2000 -> 540,1875; ${x},${y} -> ${x},${Math.round(landed)}`);
    return [verdict, causes[0]!.id];
  };
  expect(winner((y * 1875) / 2000)).toEqual(['cause', 'bar-left-out']);
  expect(winner(y - 125)).toEqual(['cause', 'bar-shift']);
});

test('causes that no point can separate say so', () => {
  const result = diagnose('200,400 -> 100,200; 900,1200 -> 450,600; 540,2240 -> 270,1120', {
    density: 320,
    panel: screen,
  });
  expect(tiedIds(result)).toEqual(expect.arrayContaining(['dp', 'shrink']));
  expect(result.nextPoint).toBeNull();
  expect(result.summary).toContain('No point can');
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
    JSON.stringify(expected, null, 2),
    '[[[1,2],[3,4]],[[5,6],null]]',
  ]) {
    expect(readPairs(text), text).toEqual(expected);
  }
  expect(() => readPairs('1,2 -> 3,4\n5,6 -> 7')).toThrow('Line 2 is not a pair');
  expect(() => diagnose('')).toThrow('1 to 1000 pairs');
  expect(() => diagnose('2000,100 -> 5,5')).toThrow('outside the 1080×2400 screen');
});
