import { setTimeout as sleep } from 'node:timers/promises';
import { driveTogether } from '../../support/together';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';
import { type Figure, median, ms, quantile, sample } from '../figures';
import type { Rig } from '../rig';

/** A person looks at the new screen before the next tap. */
const PAUSE_MS = 1200;
const TARGET_MS = 500;

const screen = (name: string, next: string) => ({
  name,
  elements: [{ text: name }, { text: 'Next', clickable: true, onClick: { show: next } }],
});

async function liftedAt(phone: VirtualPhone) {
  const up = (await phone.inputs()).find((input) => input.kind === 'touch' && input.action === 'up');
  if (!up) throw new Error(`The tap did not reach ${phone.address}.`);
  return up.time;
}

/** From the finger leaving the driven phone to its leaving the last of three others, on the phones' clocks. */
export async function together(rig: Rig): Promise<Figure[]> {
  const others = await Promise.all(
    (['short', 'override', 'tablet'] as const).map((profile) =>
      startVirtualPhone({ profile, pace: rig.pace }),
    ),
  );
  rig.own(() => Promise.all(others.map((phone) => phone.stop())));
  const phones = [rig.phone, ...others];
  await Promise.all(phones.map((phone) => phone.stage([screen('One', 'Two'), screen('Two', 'One')])));
  const hand = await driveTogether(phones);
  rig.own(() => hand.close());
  const delays = await sample(rig.quick ? 8 : 30, async () => {
    const at = await hand.find(rig.phone, { text: 'Next' });
    await Promise.all(phones.map((phone) => phone.clearInputs()));
    await sleep(PAUSE_MS);
    await hand.stroke(rig.phone, at);
    await hand.rested();
    await sleep(100);
    const [first, ...rest] = await Promise.all(phones.map(liftedAt));
    return Math.max(...rest) - first!;
  });
  return [
    {
      work: 'Drive all: a tap reaches the last of three other phones',
      ours: `${ms(median(delays))}, at worst ${ms(quantile(delays, 1))}`,
      target: ms(TARGET_MS),
      met: median(delays) <= TARGET_MS,
    },
  ];
}
