import { expect, test } from 'vitest';
import type { HeldClip } from '@main/diagnostics/rewind/rewind';
import { RunFootage } from '@main/diagnostics/rewind/run-footage';
import { frameIndexAt } from '@shared/rewind';
import { plainly, plainlySoFar } from '@shared/runs/audience';

test.each([
  ['Type “${SHOP_PASSWORD}” into “Password”', 'Type the shop password into “Password”'],
  ['Sign in with password ${PASSWORD}, then pay', 'Sign in with password ••••••, then pay'],
  ['I enter the ${PIN}.', 'I enter the PIN.'],
  ['Open com.example.shop', 'Open Shop'],
  ['Shop (com.example.shop) is in front', 'Shop is in front'],
  ['com.android.settings/.SubSettings is open.', 'Settings is open.'],
  ['Open com.instagram.android and de.hafas.android', 'Open Instagram and Hafas'],
  ['"Pay" [40,2100][1040,2240] is covered.', '"Pay" is covered.'],
  ['The lamp at [336, 163, 717, 200] is cheapest', 'The lamp is cheapest'],
  ['I tap the circle at (151, 815), not at 405,2183.', 'I tap the circle, not.'],
  ['Add [12] is next to node 7', 'Add is next to the element'],
  ['I see com.example.shop:id/order_total', 'I see order total'],
  ['It ended with INSTALL_FAILED_OLDER_SDK', 'It ended with an error'],
])('a room reads %s plainly', (text, plain) => expect(plainly(text)).toBe(plain));

test.each([
  'Sign in as ada@example.com on shop.example.com',
  'Open de.wikipedia.org or https://com.example.org/a',
  'The sofa sells at 1,299 dollars, e.g. in Android 14.0.1',
  'Order #1001 costs $50.00 (2 items)',
])('a room reads %s as it is', (text) => expect(plainly(text)).toBe(text));

test('reasoning that is cut anywhere shows no part of a name or a box', () => {
  const text = 'In com.example.shop I type ${PASSWORD} at [10,20][30,40] now';
  for (let length = 0; length <= text.length; length++)
    expect(plainlySoFar(text.slice(0, length))).not.toMatch(/[$[]|com\.|PASS/);
});

function clipOf(groups: number[][], typedSecrets = []) {
  const frameTimes = groups.flat();
  return {
    clip: {
      from: 0,
      to: frameTimes.at(-1)! + 10,
      frameTimes,
      gaps: [],
      marks: [],
      typed: {},
      geometries: [],
    },
    groups: groups.map((times) => ({
      first: frameTimes.indexOf(times[0]!),
      frames: times.map((time) => Uint8Array.of(time)),
    })),
    trees: new Map(),
    changes: frameTimes,
    typedSecrets,
  } as unknown as HeldClip;
}

test('a run’s video joins its clips, and leaves out what came before the run', () => {
  const footage = new RunFootage(35);
  footage.add(clipOf([[10, 20], [30, 40], [50]]));
  footage.add(clipOf([[50, 60], [70]]));
  expect(footage.video(80)).toMatchObject({ frameTimes: [30, 40, 50, 60, 70], gaps: [{ from: 80 }] });
});

test('a run’s video holds no frame that may show a secret', () => {
  const footage = new RunFootage(0);
  const secret = { text: 'hunter2', field: null, from: 35, to: 45 };
  footage.add(clipOf([[10, 20], [30, 40], [50]], [secret] as never));
  const video = footage.video(60)!;
  expect(video.groups.flatMap(({ frames }) => frames.map(([time]) => time))).toEqual([10, 20, 30]);
  expect([35, 45, 55].map((at) => frameIndexAt(video, at))).toEqual([2, -1, -1]);
});
