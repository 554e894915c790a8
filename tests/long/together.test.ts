import { expect, onTestFinished, test } from 'vitest';
import { launch } from '@shared/commands/actions';
import { answerRequest } from '@shared/commands/control';
import { KEY } from '@shared/keys';
import { driveTogether } from '../support/together';
import { startVirtualPhone } from '../support/virtual-phone';

test('a sign-in and a purchase on one phone arrive on three of other sizes', { timeout: 600_000 }, async () => {
  const profiles = ['phone', 'short', 'override', 'tablet'] as const;
  const phones = await Promise.all(profiles.map((profile) => startVirtualPhone({ profile, pace: 'real' })));
  onTestFinished(async () => void (await Promise.all(phones.map((phone) => phone.stop()))));
  const hand = await driveTogether(phones);
  onTestFinished(() => hand.close());
  const lead = phones[0]!;
  const shows = (text: string, phone = lead) => expect.poll(() => phone.screenXml(), { timeout: 60_000 }).toContain(text);

  await hand.host.call(launch, { app: 'com.example.shop' }, hand.on(lead));
  await shows('Sign in');
  await hand.tap(lead, { id: 'email' });
  await hand.type(lead, 'ada@example.comm');
  await hand.press(lead, KEY.DEL);
  await hand.tap(lead, { id: 'password' });
  await hand.type(lead, 'lovelace1815');
  await hand.tap(lead, { text: 'Sign in', kind: 'button' });
  await shows('Alpine');
  await hand.tap(lead, { desc: 'Add Alpine Mug' });
  await hand.tap(lead, { text: 'Cart' });
  await shows('Checkout');
  await hand.tap(lead, { text: 'Checkout', kind: 'button' });
  await shows('Address');
  await hand.tap(lead, { text: 'Address', kind: 'input' });
  await hand.type(lead, '12 Analytical Row');
  expect(await hand.rested()).toEqual([null, null, null, null]);
  await hand.tap(lead, { text: 'Pay', kind: 'button' });

  const { id, text } = await hand.question();
  expect(text).toMatch(/^Tap "Pay.*" on the other phones too$/);
  for (const phone of phones.slice(1)) expect(await phone.screenXml()).not.toContain('Order placed');
  await hand.host.call(answerRequest, { id, decision: 'approve' }, hand.on(lead));
  expect(await hand.rested()).toEqual([null, null, null, null]);
  expect(hand.state.asked.size).toBe(1);

  for (const phone of phones) await shows('Order placed', phone);
  const outcomes = await Promise.all(
    phones.map(async (phone) => {
      const { clicks, fields } = await phone.state();
      return { clicks: clicks.map(({ label }) => label), fields };
    }),
  );
  expect(outcomes[0]!.clicks).toContain('Add Alpine Mug');
  expect(Object.values(outcomes[0]!.fields)).toContain('12 Analytical Row');
  for (const outcome of outcomes.slice(1)) expect(outcome).toEqual(outcomes[0]);
});
