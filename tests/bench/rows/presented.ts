import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { act, finish } from '../../support/agent-script';
import { lookSays, startModelEndpoint } from '../../support/model-endpoint';
import { type Figure, median, ms, now } from '../figures';
import type { Rig } from '../rig';

const MODEL_MS = 2000;
const tap = (text: string) => act('tap', { target: { text } });
const type = (field: string, text: string, submit = false) =>
  act('input', { target: { text: field }, text, mode: 'replace', submit });
const PURCHASE = [
  act('launch', { app: 'Shop' }),
  type('Email', 'ada@example.com'),
  type('Password', 'lovelace', true),
  ...['Add Alpine Lamp', 'Add Alpine Mug', 'Cart', 'Checkout'].map(tap),
  type('Address', '1 Main St'),
  act('key', { key: 'BACK' }),
  tap('Pay'),
  finish({ textPresent: 'Order placed' }),
];

/** From Enter to the ending on the screen, less the model's time and the operator's. */
export async function presented(rig: Rig): Promise<Figure[]> {
  const model = await startModelEndpoint();
  rig.own(() => model.close());
  const { page } = await rig.console(model.env());
  await page.getByRole('button', { name: 'Present', exact: true }).click();
  // The page notes its own times, and approves at once, so that no polling is counted.
  await page.evaluate(`
    addEventListener('keydown', () => (window.times = { enter: performance.now() }), true);
    new MutationObserver(() => {
      if (!window.times) return;
      if (document.querySelector('.presented-goal')) times.shown ??= performance.now();
      if (document.querySelector('.presented-ending')) times.ended ??= performance.now();
      const approve = document.querySelector('[aria-label=Approval] button:not([data-clicked])');
      if (approve?.textContent === 'Approve') (approve.dataset.clicked = ''), approve.click();
    }).observe(document.body, { childList: true, subtree: true });`);
  const [own, shown] = [[] as number[], [] as number[]];
  for (let count = 0; count < (rig.quick ? 1 : 3); count++) {
    await rig.phone.reset();
    await rig.phone.setPace(rig.pace);
    const gaps: number[] = [];
    let [modelMs, repliedAt] = [0, 0];
    const after = async (reply: string) => {
      const askedAt = now();
      gaps.push(askedAt - repliedAt);
      await sleep(MODEL_MS);
      modelMs += (repliedAt = now()) - askedAt;
      return reply;
    };
    model.play(
      (_, step) => after(PURCHASE[Math.min(step, PURCHASE.length - 1)]!),
      () => after(lookSays('yes')),
    );
    const box = page.getByRole('textbox', { name: 'Prompt' });
    await box.fill('Sign in as ada@example.com with password lovelace, and buy the Alpine lamp and mug');
    // As long as a short prompt takes to type.
    await sleep(3000);
    repliedAt = now();
    await box.press('Enter');
    await expect(page.getByRole('region', { name: 'Ending' })).toContainText('Passed', { timeout: 180_000 });
    expect((await rig.phone.state()).shop.orders).toHaveLength(1);
    const times = await page.evaluate(() => (window as any).times);
    own.push(times.ended - times.enter - modelMs);
    shown.push(times.shown - times.enter);
    console.error(`(from Enter and each reply to the next request: ${gaps.map(Math.round).join(', ')} ms)`);
    await page.getByRole('button', { name: 'New conversation' }).click();
  }
  return [
    {
      work: "A presented purchase of ten inputs: time that is not the model's",
      ours: ms(median(own)),
      target: '12 s',
      met: median(own) <= 12_000,
    },
    { work: 'From Enter until the room sees the goal', ours: ms(median(shown)) },
  ];
}
