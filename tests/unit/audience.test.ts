import { expect, test } from 'vitest';
import { describeConversation } from '@main/agent/conversation';
import { Masker } from '@main/runs/masker';
import type { HeldClip } from '@main/diagnostics/rewind/rewind';
import { RunFootage } from '@main/diagnostics/rewind/run-footage';
import type { RunEvent } from '@shared/events';
import { frameIndexAt } from '@shared/rewind';
import { plainly, plainlySoFar, present } from '@shared/runs/audience';
import { narrate } from '@shared/runs/narration';
import { plainWordingWith } from '@shared/runs/speech';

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

const started = (action: string, args: object, more = {}) => ({
  ...{ type: 'step-start', stepId: action, actor: 'model', action, args },
  ...{ caption: 'Exact words at 540,1200', titled: false, modelCallIds: [], ...more },
});
const ended = (outcome: string, more: object) => ({ type: 'run-end', outcome, error: null, ...more });
const runOf = (...events: object[]) => events as RunEvent[];

test('a room’s filter is given what others wrote, and none of our own words', () => {
  const events = runOf(
    started('launch', { app: 'com.example.shop' }),
    started('input', { text: '${SHOP_PASSWORD}', mode: 'replace', target: { text: 'Password' } }),
    started('judge', { statement: 'node 7 is red' }),
    started('flow.kill-app', { app: 'com.example.notes' }),
    started('flow.stroke', { from: { point: [5, 9] }, to: { point: [5, 900] }, ms: 400 }),
    started('tap', { target: { id: 'pay' } }, { titled: true, caption: 'Pay in com.example.shop' }),
    { type: 'closing-look', answer: 'unknown', earned: ['x'], clauses: [{ package: 'com.example.shop' }] },
    ended('passed', { summary: 'It is at [1,2][3,4].' }),
  );
  const { lines, ending } = present(events);
  expect([...lines.map(({ caption }) => caption), ending?.answer, ending?.basis]).toEqual([
    'Open Shop',
    'Type the shop password into “Password”',
    'Check that the element is red',
    'End Notes if it is in the background',
    'Swipe from a spot on the screen to a spot on the screen',
    'Pay in Shop',
    'It is.',
    'Checked on the phone: Shop is in front.',
  ]);
  const given: string[] = [];
  narrate(
    events,
    plainWordingWith((text) => (given.push(text), text)),
  );
  expect(given).toEqual([
    ...['com.example.shop', '“Password”', '“${SHOP_PASSWORD}”', 'node 7 is red', 'com.example.notes'],
    ...['Pay in com.example.shop', 'com.example.shop'],
  ]);
});

test('an ending is worded from its facts, so neither a room nor a follow-up’s model gets input pixels', async () => {
  const doubted = runOf(
    started('tap', { target: { point: [540, 1200] } }),
    ended('unverified', {
      summary: 'Sent. The operator skipped: Tap at 540,1200.',
      doubt: { claim: 'Sent.', kind: 'skipped', stepIds: ['tap'] },
    }),
  );
  const message = 'Nothing is at 540,1200.';
  const phrase = ['Nothing is at ', { point: [540, 1200], answered: [500, 500] }, '.'];
  const failed = runOf(ended('failed', { summary: message, error: { code: 'failed', message, phrase } }));
  expect(present(doubted).ending?.answer).toBe('Sent. The operator skipped: Tap a spot on the screen.');
  expect(present(failed).ending?.answer).toBe('That did not work.');
  const told = await describeConversation(['a', 'b'], async (id) => (id === 'a' ? doubted : failed));
  expect(told).toMatch(/unverified\. Sent\.\n.*Failed\. Nothing is at 500,500\.$/s);
});

test('the facts of an ending keep their step ids, and lose a secret wherever it stands', () => {
  const facts = { stepIds: ['a-4829-b'], clauses: [{ package: '4829', element: { id: '4829' } }] };
  expect(new Masker(['4829']).value(facts)).toEqual({
    stepIds: facts.stepIds,
    clauses: [{ package: '••••••', element: { id: '••••••' } }],
  });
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
