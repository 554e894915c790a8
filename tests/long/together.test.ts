import { expect, onTestFinished, test } from 'vitest';
import { launch } from '@shared/commands/actions';
import { answerRequest } from '@shared/commands/control';
import { manualWheel } from '@shared/commands/manual';
import { KEY } from '@shared/keys';
import { driveTogether } from '../support/together';
import { startVirtualPhone } from '../support/virtual-phone';

test(
  'a sign-in and a purchase on one phone arrive on three of other sizes',
  { timeout: 600_000 },
  async () => {
    const profiles = ['phone', 'short', 'override', 'tablet'] as const;
    const phones = await Promise.all(profiles.map((profile) => startVirtualPhone({ profile, pace: 'real' })));
    for (const phone of phones) onTestFinished(() => phone.stop());
    const hand = await driveTogether(phones);
    onTestFinished(() => hand.close());
    const lead = phones[0]!;
    const shows = (text: string, phone = lead) =>
      expect.poll(() => phone.screenXml(), { timeout: 60_000 }).toContain(text);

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
    for (const phone of phones)
      expect(Object.values((await phone.state()).fields)).toContain('12 Analytical Row');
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
        const { clicks, shop } = await phone.state();
        return { clicks: clicks.map(({ label }) => label), shop };
      }),
    );
    expect(outcomes[0]!.shop).toMatchObject({
      signedInAs: 'ada@example.com',
      orders: [[expect.stringMatching(/mug/i)]],
    });
    for (const outcome of outcomes.slice(1)) expect(outcome).toEqual(outcomes[0]);
  },
);

test('scrolls, switches, Back and an icon follow by what they mean', { timeout: 600_000 }, async () => {
  const phones = await Promise.all([startVirtualPhone(), startVirtualPhone({ profile: 'override' })]);
  for (const phone of phones) onTestFinished(() => phone.stop());
  const [lead, other] = phones;
  const hand = await driveTogether(phones);
  onTestFinished(() => hand.close());
  const followed = async () => {
    expect(await hand.rested()).toEqual([null, null]);
    return other.state();
  };
  const poll = <Value>(read: (state: Awaited<ReturnType<typeof followed>>) => Value) =>
    expect.poll(async () => read(await followed()), { timeout: 30_000 });

  await hand.tap(lead, { text: 'Settings' });
  await poll((state) => state.package).toBe('com.android.settings');
  await hand.press(lead, KEY.BACK);
  await poll((state) => state.package).not.toBe('com.android.settings');

  const rows = Array.from({ length: 80 }, (_, row) => ({ text: `Row ${row}`, height: 56 }));
  const screen = (checked: boolean) => ({
    elements: [
      { text: 'Options' },
      { id: 'sound', text: 'Sound', checkable: true, checked },
      { id: 'rows', scrollable: true, children: rows },
    ],
  });
  await Promise.all([lead.stage(screen(false)), other.stage(screen(true))]);
  await expect
    .poll(
      async () =>
        (await hand.host.phones.get(lead.address)).screen.latest?.tree.nodes.some(
          ({ text }) => text === 'Sound',
        ),
      { timeout: 30_000 },
    )
    .toBe(true);
  await other.clearInputs();
  await hand.tap(lead, { text: 'Sound' });
  await followed();
  expect(await other.inputs()).toEqual([]);
  await hand.tap(lead, { text: 'Sound' });
  await poll((state) => state.toggles.sound).toBe(false);

  await hand.stroke(lead, [500, 1600], [500, 1400], [500, 1000]);
  await poll((state) => state.scroll.rows).toBeGreaterThan(0);
  const device = await hand.host.phones.get(other.address);
  await device.settle();
  const scrolled = (await other.state()).scroll.rows!;
  const { epoch } = await (await hand.host.phones.get(lead.address)).geometry();
  await hand.host.call(
    manualWheel,
    { point: [500, 1200], epoch, horizontal: 0, vertical: -2 },
    hand.on(lead),
  );
  await poll((state) => state.scroll.rows).toBeLessThan(scrolled);
});
