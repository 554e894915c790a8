import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { launch } from '@shared/commands/actions';
import { answerRequest } from '@shared/commands/control';
import { setControl } from '@shared/commands/controls';
import { chooseTreeSource } from '@shared/commands/devices';
import { manualRotate, manualWheel } from '@shared/commands/manual';
import { rejoin } from '@shared/commands/together';
import { KEY } from '@shared/keys';
import { parseTreeXml } from '@shared/tree/parse-xml';
import { driveTogether } from '../support/together';
import { startVirtualPhone, type StagedElement, type VirtualPhone } from '../support/virtual-phone';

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
    for (const phone of phones) await hand.seesBanner(phone);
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

describe.each(['live', 'dump'] as const)(
  'at the real pace, with the %s tree',
  { timeout: 300_000 },
  (source) => {
    let phones: VirtualPhone[], lead: VirtualPhone, other: VirtualPhone;
    let hand: Awaited<ReturnType<typeof driveTogether>>;

    beforeAll(async () => {
      [lead, other] = phones = await Promise.all([
        startVirtualPhone({ pace: 'real' }),
        startVirtualPhone({ pace: 'real', profile: 'override' }),
      ]);
      hand = await driveTogether(phones);
      for (const { address } of phones)
        await hand.host.call(chooseTreeSource, { source }, { device: address });
    });
    afterAll(async () => {
      await hand.close();
      await Promise.all(phones.map((phone) => phone.stop()));
    });
    beforeEach(() => hand.host.call(rejoin, { serial: other.address, catchUp: false }));

    const show = (present: (phone: VirtualPhone) => Promise<void>) =>
      Promise.all(
        phones.map(async (phone) => {
          const device = await hand.host.phones.get(phone.address);
          await device.asInput(() => present(phone));
          await device.settle();
          await phone.clearInputs();
        }),
      );
    const stage = (...elements: StagedElement[]) =>
      show((phone) => phone.stage({ elements: [{ text: 'Options' }, ...elements] }));
    const boundsOf = async (phone: VirtualPhone, id: string) =>
      parseTreeXml(await phone.screenXml()).nodes.find((node) => node.id.endsWith(`/${id}`))!.bounds;
    async function along(id: string, share: number): Promise<[number, number]> {
      const [left, top, right, bottom] = await boundsOf(lead, id);
      return [left + (right - left) * share, (top + bottom) / 2];
    }
    async function followed() {
      expect(await hand.rested()).toEqual([null, null]);
      for (const { address } of phones) await (await hand.host.phones.get(address)).settle();
      return Promise.all(phones.map((phone) => phone.state()));
    }
    const touches = async (phone: VirtualPhone) =>
      (await phone.inputs()).filter((input) => input.kind === 'touch');

    test('a rating and a slider end at the same share', async () => {
      await stage({ id: 'stars', stars: 5 }, { id: 'volume', class: 'SeekBar', desc: 'Volume', height: 48 });
      await hand.stroke(lead, await along('stars', 0.7));
      expect((await followed()).map(({ fields }) => fields.stars)).toEqual(['4', '4']);
      const path = await Promise.all([0.2, 0.5, 0.8].map(async (share) => [await along('volume', share)]));
      await hand.gesture(lead, 100, ...path);
      await followed();
      const [[left, , right], { x }] = [await boundsOf(other, 'volume'), (await touches(other)).at(-1)!];
      expect((x - left) / (right - left)).toBeCloseTo(0.8, 1);
    });

    test('a long press stays one on both, also when the screen has yet to be read', async () => {
      await show((phone) => phone.open('CatalogActivity'));
      for (const phone of phones) await hand.seesBanner(phone);
      await hand.gesture(lead, 900, [await hand.find(lead, { text: 'Alpine Mug' })]);
      for (const { clicks } of await followed())
        expect(clicks.at(-1)).toMatchObject({ label: 'Alpine Mug', long: true });
    });

    test('a pinch zooms both alike', async () => {
      await show((phone) => phone.open('CanvasActivity'));
      const apart = (by: number): Array<[number, number]> => [
        [540 - by, 1200],
        [540 + by, 1200],
      ];
      await hand.gesture(lead, 100, apart(100), apart(150), apart(200));
      for (const { canvas } of await followed()) expect(canvas.zoom).toBeCloseTo(2, 0);
    });

    test('a held drag and a sideways swipe begin on the same row', async () => {
      await stage(...['one', 'two', 'three'].map((id) => ({ id, text: id, height: 80, clickable: true })));
      const rowAt = async (y: number) => {
        for (const id of ['one', 'two', 'three']) if (y < (await boundsOf(other, id))[3]) return id;
        return null;
      };
      const ends = async () => {
        await followed();
        const path = await touches(other);
        await other.clearInputs();
        return [await rowAt(path[0]!.y), await rowAt(path.at(-1)!.y), Math.sign(path.at(-1)!.x - path[0]!.x)];
      };
      await hand.gesture(lead, 700, [await along('one', 0.5)], [await along('three', 0.5)]);
      expect(await ends()).toEqual(['one', 'three', 0]);
      await hand.gesture(lead, 50, [await along('two', 0.7)], [await along('two', 0.3)]);
      expect(await ends()).toEqual(['two', 'two', -1]);
    });

    test('a key of the phone’s own keyboard follows as its text, and the bar’s Home as the key', async () => {
      await stage({ id: 'city', editable: true, hint: 'City' });
      await hand.tap(lead, { id: 'city' });
      await followed();
      const { systemAreas } = await (await hand.host.phones.get(lead.address)).geometry();
      const at = (kind: string, share: number): [number, number] => {
        const [left, top, right, bottom] = systemAreas.find((area) => area.kind === kind)!.bounds;
        return [left + (right - left) * share, kind === 'keyboard' ? top + 80 : (top + bottom) / 2];
      };
      await hand.stroke(lead, at('keyboard', 0.06));
      expect((await followed()).map(({ fields }) => fields.city)).toEqual(['q', 'q']);
      await hand.stroke(lead, at('navigation-bar', 0.5));
      expect((await followed()).map(({ activity }) => activity)).toEqual(['Launcher', 'Launcher']);
    });

    test('a tap and text follow after a turn and a larger font', async () => {
      await stage({ id: 'name', editable: true, hint: 'Name' });
      await hand.host.call(manualRotate, {}, hand.on(lead));
      await hand.host.call(setControl, { control: 'font-scale', value: 1.3 }, hand.on(lead));
      await followed();
      await expect.poll(async () => (await followed()).map(({ rotation }) => rotation % 2)).toEqual([1, 1]);
      expect((await other.shell('settings get system font_scale')).stdout).toBe('1.3\n');
      await hand.tap(lead, { id: 'name' });
      await hand.type(lead, 'Ada');
      expect((await followed()).map(({ fields }) => fields.name)).toEqual(['Ada', 'Ada']);
    });
  },
);
