import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { clearAppData } from '@shared/commands/apps';
import { answerRequest } from '@shared/commands/control';
import { readControls, setControl } from '@shared/commands/controls';
import { rejoin } from '@shared/commands/together';
import { driveTogether } from '../support/together';
import { startVirtualPhone, type StagedElement, type VirtualPhone } from '../support/virtual-phone';

let lead: VirtualPhone, other: VirtualPhone;
let hand: Awaited<ReturnType<typeof driveTogether>>;

beforeAll(async () => {
  [lead, other] = await Promise.all([startVirtualPhone(), startVirtualPhone({ profile: 'tablet' })]);
  hand = await driveTogether([lead, other]);
});
afterAll(async () => {
  await hand.close();
  await Promise.all([lead.stop(), other.stop()]);
});
beforeEach(() => hand.host.call(rejoin, { serial: other.address, catchUp: false }));

async function stage(...elements: StagedElement[]) {
  for (const phone of [lead, other]) {
    const device = await hand.host.phones.get(phone.address);
    device.noteInput();
    await phone.stage({ elements: [{ text: 'Basket' }, ...elements] });
    await device.settle();
    await phone.clearInputs();
  }
}
const lastClick = async (phone: VirtualPhone) => (await phone.state()).clicks.at(-1)?.label;
const answer = async (decision: 'approve' | 'skip') =>
  hand.host.call(answerRequest, { id: (await hand.question()).id, decision });

test('a tap and text reach the same elements, also one that the other screen has further down', async () => {
  const rows = Array.from({ length: 14 }, (_, row) => ({ text: `Row ${row}`, clickable: true, height: 56 }));
  await other.shell('wm density 400');
  await stage({ id: 'name', editable: true }, { scrollable: true, children: rows });
  await hand.tap(lead, { text: 'Row 10' });
  await hand.tap(lead, { id: 'name' });
  await hand.type(lead, 'Ada L');
  expect(await hand.rested()).toEqual([null, null]);
  const { clicks, fields } = await other.state();
  expect(clicks.map(({ label }) => label).filter((label) => label.startsWith('Row'))).toEqual(['Row 10']);
  expect(fields.name).toBe('Ada L');
  await other.shell('wm density reset');
});

test('a phone with a pop-up in the way gets nothing, says what it shows, and catches up', async () => {
  await stage({ text: 'Not now', clickable: true }, { text: 'Next', clickable: true });
  await other.popUp();
  await hand.tap(lead, { text: 'Not now' });
  await hand.tap(lead, { text: 'Next' });
  expect(await hand.rested()).toEqual([
    null,
    { move: 'Tap "Not now"', reason: expect.stringMatching(/^It shows a pop-up: "/) },
  ]);
  expect(await other.inputs()).toEqual([]);

  await lead.clearInputs();
  await hand.tap(other, { text: 'Not now' });
  await hand.host.call(rejoin, { serial: other.address, catchUp: true });
  expect(await hand.rested()).toEqual([null, null]);
  expect(await lastClick(other)).toBe('Next');
  expect(await lead.inputs()).toEqual([]);
});

test('a pop-up that is dismissed at once holds its phone up, and that tap goes to no other', async () => {
  await stage({ text: 'Not now', clickable: true }, { text: 'Go on', clickable: true });
  await other.popUp();
  const notNow = await hand.find(other, { text: 'Not now' });
  await hand.tap(lead, { text: 'Go on' });
  await hand.stroke(other, notNow);
  // On a busy machine it has been marked by then.
  await hand.rested();
  await hand.host.call(rejoin, { serial: other.address, catchUp: true });
  expect(await hand.rested()).toEqual([null, null]);
  expect([await lastClick(lead), await lastClick(other)]).toEqual(['Go on', 'Go on']);
});

test('a place on a view with no label is not copied', async () => {
  await stage({
    clickable: true,
    bounds: [0, 300, 1000, 1000],
    onClick: { show: { elements: [{ text: 'Seven' }] } },
  });
  await hand.stroke(lead, [100, 400]);
  const [, missed] = await hand.rested();
  expect(await other.inputs()).toEqual([]);
  expect(missed?.reason).toContain('a position is never copied');
});

test('a guarded control is repeated only once it is approved', async () => {
  await stage({ text: 'Pay now', clickable: true });
  await hand.tap(lead, { text: 'Pay now' });
  await answer('skip');
  expect((await hand.rested())[1]?.move).toBe('Tap "Pay now"');
  expect(await other.inputs()).toEqual([]);
  await hand.host.call(rejoin, { serial: other.address, catchUp: true });
  await answer('approve');
  expect(await hand.rested()).toEqual([null, null]);
  expect(await lastClick(other)).toBe('Pay now');
});

test('device controls follow, and clearing an app is asked about once', async () => {
  await hand.host.call(setControl, { control: 'dark-mode', value: 'on' }, hand.on(lead));
  hand.state.asked.clear();
  await Promise.all([
    hand.host.call(clearAppData, { package: 'com.example.shop' }, hand.on(lead)),
    answer('approve'),
  ]);
  expect(await hand.rested()).toEqual([null, null]);
  expect(hand.state.asked.size).toBe(1);
  expect((await other.shellHistory()).join('\n')).toMatch(/pm clear.*com\.example\.shop/);
  expect(await hand.host.call(readControls, {}, hand.on(other))).toContainEqual({
    control: 'dark-mode',
    value: 'on',
  });
});
