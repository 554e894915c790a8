import { expect, test } from 'vitest';
import { endOf, scopeOf } from '@shared/report-scope';

/** One happening a second: a tap, a launch, a crash, or an app seen in front. */
function clipOf(story: string): any {
  const all = story.split(' ').map((word, index) => ({ word, at: (index + 1) * 1000 }));
  const apps = {
    home: 'com.miui.home',
    shop: 'com.example.shop',
    dialog: 'com.android.permissioncontroller',
  };
  return {
    to: 99_000,
    marks: all
      .filter(({ word }) => !(word in apps))
      .map(({ word, at }) =>
        word === 'crash' ? { kind: 'incident', at } : { kind: 'step', action: word, at },
      ),
    foregrounds: all
      .filter(({ word }) => word in apps)
      .map(({ word, at }) => ({ at, app: { package: apps[word] } })),
  };
}

test.each([
  ['shop tap tap', 'done', -Infinity, null],
  ['shop tap home tap shop tap', 'done', 4000, null],
  ['home tap shop tap dialog tap shop tap', 'done', 2000, null],
  ['home tap shop tap launch tap', 'done', 5000, null],
  ['home tap shop tap home crash', 'open', 2000, 6000],
  ['home tap shop tap crash crash home', 'asked', 2000, 6000],
  ['home tap shop tap crash home', 'done', 5001, null],
  ['home tap shop tap crash home tap shop tap', 'open', 7000, null],
  ['home tap shop tap crash home tap shop', 'asked', 2000, 5000],
  ['shop tap crash tap tap crash', 'asked', 3001, 6000],
] as const)('after "%s", with the incident %s, a report begins at %d', (story, incident, from, crashAt) => {
  const scope = scopeOf(clipOf(story), incident);
  expect([scope.from, scope.failure?.at ?? null]).toEqual([from, crashAt]);
});

test.each([
  ['shop tap crash', 6000],
  ['shop tap crash home tap', 4999],
])('after "%s", the report of the crash ends at %d', (story, to) => {
  const clip = clipOf(story);
  clip.marks.find(({ kind }: any) => kind === 'incident').incident = { kind: 'java-crash' };
  expect(endOf(clip, scopeOf(clip, 'asked'))).toBe(to);
});
