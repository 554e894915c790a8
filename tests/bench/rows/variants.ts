import { captureVariants } from '@shared/commands/variants';
import { startHost } from '../../support/host';
import { soundScreen } from '../../support/variant-screens';
import { startVirtualPhone } from '../../support/virtual-phone';
import { type Figure, median, ms, round, timed } from '../figures';
import type { Rig } from '../rig';

export async function variants(rig: Rig): Promise<Figure[]> {
  const phones = [rig.phone];
  while (phones.length < 3) {
    const phone = await startVirtualPhone({ pace: rig.pace });
    rig.own(() => phone.stop());
    phones.push(phone);
  }
  const host = startHost({ device: rig.phone.address });
  rig.own(() => host.close());
  for (const phone of phones) await phone.stage(soundScreen);
  const sheet = (count: number, args = {}) =>
    timed(async () => {
      const devices = phones.slice(0, count).map(({ address }) => address);
      const { rows, problems } = await host.call(captureVariants, { devices, ...args });
      const wrong = rows
        .flatMap(({ shots }) => shots)
        .filter(({ status }) => !['first', 'sound'].includes(status));
      if (problems.length + wrong.length > 0) throw new Error(JSON.stringify([problems, wrong]));
    });

  await sheet(3, { with: ['dark'] });
  const [one, three]: number[][] = [[], []];
  for (let rounds = rig.quick ? 1 : 3; rounds > 0; rounds--) {
    one!.push(await sheet(1));
    three!.push(await sheet(3));
  }
  const ratio = median(three!) / median(one!);
  return [
    {
      work: 'Six variants on three phones',
      ours: ms(median(three!)),
      peer: `on one ${ms(median(one!))}`,
      ratio: `${round(ratio)}×`,
      target: 'at most 1.3×',
      met: ratio <= 1.3,
    },
  ];
}
