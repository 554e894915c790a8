import { describe, expect, test } from 'vitest';
import { Frames } from '@main/device/screen/frames';
import { verdictOf, type JudgedStep, type VerdictOptions } from '@main/runs/verdict';
import type { Incident } from '@shared/events';
import { isSecretName } from '@shared/secrets';

const step = (caption: string, result: object, optional = false) =>
  ({
    caption,
    optional,
    result: { stepId: caption, status: 'done', sent: false, checks: [], apps: ['shop'], ...result },
  }) as unknown as JudgedStep;
const tap = step('Tap Next', { sent: true });
const check = step('Check', { checks: [{ passed: true }] });
const typed = step('Type', { sent: true, checks: [{ passed: true, own: true }] });
const failed = (optional = false) => step('Tap Gone', { status: 'failed' }, optional);
const refuted = step('Check Paid', { status: 'failed', checks: [{ passed: false }] });
const unknown = step('Check Paid', { status: 'failed', checks: [{ passed: null }] });
const skipped = step('Tap "Pay"', { status: 'skipped' });
const incident = (name: string, kind = 'java-crash') =>
  ({ kind, package: name, pid: 1, summary: 'Oops', stack: [], time: null }) as Incident;
const judge = (steps: JudgedStep[], incidents: Incident[] = [], options?: VerdictOptions) =>
  verdictOf({ outcome: 'done', summary: 'Done.' }, steps, incidents, options);

test.each<[string, JudgedStep[], Incident[], VerdictOptions, string]>([
  ['a check after the last input', [tap, check], [], {}, 'passed'],
  ['a check before it', [check, tap], [], {}, 'unverified'],
  ['only our own read-back', [typed], [], {}, 'unverified'],
  [
    'an unknown read-back, then a check',
    [step('Type', { sent: true, checks: [{ passed: null, own: true }] }), check],
    [],
    {},
    'passed',
  ],
  ['a step left failed', [check, failed()], [], {}, 'unverified'],
  ['an optional step that found nothing', [check, failed(true)], [], {}, 'passed'],
  ['a crash of the app', [tap, check], [incident('shop')], {}, 'failed'],
  ['a crash of its other process', [tap, check], [incident('shop:sync', 'native-crash')], {}, 'failed'],
  ['a hang of the app', [tap, check], [incident('shop', 'anr')], {}, 'failed'],
  ['a crash of another app', [tap, check], [incident('shop.other')], {}, 'passed'],
  ['an expected crash', [tap], [incident('shop')], { expectCrash: true }, 'passed'],
  ['an expected crash that did not come', [tap, check], [], { expectCrash: true }, 'failed'],
  ['a hang in place of an expected crash', [tap], [incident('shop', 'anr')], { expectCrash: true }, 'failed'],
  ['a log that was cut', [tap, check], [], { blind: 'No log.' }, 'unverified'],
  [
    'an expected crash that could not be seen',
    [tap],
    [],
    { expectCrash: true, blind: 'No log.' },
    'unverified',
  ],
  ['a failed check, and then a good one', [tap, refuted, check], [], {}, 'failed'],
  ['a failed check that holds later', [tap, { ...refuted, caption: 'Check' }, check], [], {}, 'failed'],
  ['a failed check that a retry covers', [tap, { ...refuted, recovered: true }, check], [], {}, 'passed'],
  ['an optional check that failed', [tap, { ...refuted, optional: true }, check], [], {}, 'passed'],
  ['a check that could not be made', [tap, unknown, check], [], {}, 'unverified'],
  ['a failed tap, and then a good check', [failed(), check], [], {}, 'unverified'],
  ['a failed tap that is made up for', [{ ...failed(), recovered: true }, tap, check], [], {}, 'passed'],
  ['a failed tap, and a namesake', [failed(), { ...tap, caption: 'Tap Gone' }, check], [], {}, 'unverified'],
  [
    'a tap whose check stayed unknown',
    [step('Tap', { sent: true, checks: [{ passed: null }] }), check],
    [],
    {},
    'unverified',
  ],
  [
    'an optional tap that the operator skipped',
    [{ ...skipped, optional: true }, check],
    [],
    {},
    'unverified',
  ],
  [
    'a crash of an app that it opened and never saw',
    [tap, check],
    [incident('maps')],
    { opened: ['maps'] },
    'failed',
  ],
  [
    'a crash of an app that it may have opened',
    [tap, check],
    [incident('maps')],
    { opened: null },
    'unverified',
  ],
  ['no crash, and no word of what it opened', [tap, check], [], { opened: null }, 'passed'],
])('a run with %s', (_, steps, incidents, options, outcome) => {
  expect(judge(steps, incidents, options).outcome).toBe(outcome);
});

test('a run in which the operator skipped Pay has not passed on another check, and says what was skipped', () => {
  expect(judge([skipped, check])).toEqual({
    outcome: 'unverified',
    summary: 'Done. The operator skipped: Tap "Pay".',
    doubt: { claim: 'Done.', kind: 'skipped', stepIds: ['Tap "Pay"'] },
  });
});

test('one rule says which names are secret', () => {
  const secret = [
    'card_cvv',
    'pin_input',
    'etPin',
    'a.b:id/txtPINCode',
    'DB_PASS',
    'API_KEY',
    'Your password',
    'otp1',
    '支付密码',
  ];
  const plain = [
    'shipping',
    'spinner',
    'Pinned',
    'Boarding pass',
    'passenger',
    'keyword',
    'com.pin.app:id/email',
  ];
  expect([...secret, ...plain].filter(isSecretName)).toEqual(secret);
});

describe('in the undecoded video', () => {
  const changes = (...frames: Array<[ms: number, bytes: number]>) => {
    const activity = new Frames(() => 1);
    for (const [ms, bytes] of frames)
      activity.add({ type: 'frame', pts: ms * 1000, data: new Uint8Array(bytes), keyframe: false }, false);
    return activity.changedBetween(1, Infinity, 'blinks');
  };

  test('small frames on a caret’s beat are no change', () => {
    expect(changes([0, 60], [510, 70], [1005, 55])).toBe(false);
  });

  test('a frame off the beat, a large one on it, or one alone is', () => {
    expect(changes([0, 60], [500, 70], [730, 60], [1000, 60])).toBe(true);
    expect(changes([0, 60], [500, 900], [1000, 60])).toBe(true);
    expect(changes([0, 60])).toBe(true);
    expect(changes([0, 4000], [500, 4200])).toBe(true);
  });
});
