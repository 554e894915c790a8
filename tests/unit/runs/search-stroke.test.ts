import { expect, test } from 'vitest';
import { searchStroke } from '@main/steps/actions/search-stroke';
import { button, geometry, label, node, row, screenOf } from '../tree/build';

const whole = [0, 0, 1080, 2400];
const view = (bounds: number[], more = {}) => node('View', bounds, { class: 'android.view.View', ...more });
const rows = (...places: number[]) => places.map((place) => label(`Row ${place}`, row(place)));
const list = (...children: string[]) => node('ScrollView', whole, { scrollable: true }, ...children);
const strokeOn = (children: string[], direction: 'up' | 'down' = 'down', aside = false) =>
  searchStroke({ tree: screenOf(...children), geometry }, direction, 0.7, aside)?.map(({ y }) => y);

test.each([
  ['a bare canvas', [view(whole)]],
  ['a canvas that the tree leaves out', [label('Sketch', row(0)), button('Clear', row(11))]],
  [
    'a hint on such a canvas',
    [...rows(0, 1), label('Sign here', [400, 1500, 700, 1600]), button('Clear', row(11))],
  ],
  ['a list with nothing but such a canvas', [list()]],
  ['labels over a canvas', [view(whole), ...rows(5, 6, 7, 8)]],
  ['sliders', [4, 6, 8].map((place) => node('SeekBar', row(place), { 'content-desc': `Volume ${place}` }))],
  [
    'a card that takes a tap wherever it ends',
    [node('FrameLayout', whole, { clickable: true }, ...rows(5, 6, 7))],
  ],
])('a search makes no stroke on %s', (_, children) => {
  expect([strokeOn(children), strokeOn(children, 'up'), strokeOn(children, 'down', true)]).toEqual(
    Array(3).fill(undefined),
  );
});

test('a list that is not marked scrollable is stroked from a row, each way and from elsewhere', () => {
  const all = rows(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
  expect(strokeOn(all)).toEqual([2100, 420]);
  expect(strokeOn(all, 'up')).toEqual([300, 1980]);
  expect(strokeOn(all, 'down', true)![0]).toBeLessThan(1400);
});

test.each([
  ['a signature pad', view([0, 1600, 1080, 2200], { 'content-desc': 'Signature' })],
  ['a canvas that the tree leaves out', ''],
  ['a slider', node('SeekBar', [0, 1600, 1080, 2200])],
])('in a list, the stroke begins beside %s', (_, hazard) => {
  expect(strokeOn([list(...rows(6, 7, 8, 9, 10))])![0]).toBeGreaterThan(1600);
  expect(strokeOn([list(...rows(6, 7), hazard)])![0]).toBe(1500);
});

test('a backdrop behind a list does not keep it from being searched', () => {
  expect(strokeOn([view(whole), list(...rows(6, 7))])).toBeDefined();
});
