import { startHost } from '../../support/host';
import { inPage } from '../../support/web-pages';
import { type Figure, median, ms, round, sample, timed } from '../figures';
import type { Rig } from '../rig';

/** A shop's list: rows of five elements each, three of them with text. */
function pageOf(elements: number): string {
  const row = (_: unknown, index: number) =>
    `<li class="row"><h3>Item ${index}</h3><div class="offer"><span class="price">${index % 97}.50</span><button data-sku="${index}">Add</button></div></li>`;
  return `<!doctype html><meta name="viewport" content="width=device-width"><style>.offer { display: flex; gap: 8px }</style>
    <ul>${Array.from({ length: elements / 5 }, row).join('')}</ul>`;
}

export async function web(rig: Rig): Promise<Figure[]> {
  const host = startHost({ device: rig.phone.address });
  rig.own(() => host.close());
  const phone = await host.phones.get(rig.phone.address);
  const { trees } = phone;
  await phone.warm();
  const repeats = rig.quick ? 5 : 20;
  const reading = async (least: number) => {
    const times = await sample(repeats, async () => {
      let count = 0;
      const time = await timed(async () => (count = (await trees.read()).nodes.length));
      return { time, count };
    });
    if (times.some(({ count }) => count < least)) throw new Error('A reading lacks its page.');
    return median(times.map(({ time }) => time));
  };

  await rig.phone.stage({ elements: [{ text: 'No page' }] });
  // The dump stands in until the live reader has started.
  trees.warm();
  for (let tries = 0; tries < 20 && (await trees.read()).source !== 'live'; tries++);
  const before = await reading(1);
  const totals = [];
  for (const size of [2000, 20_000]) {
    const url = `https://bench.example/${size}`;
    await rig.phone.servePages({ [url]: pageOf(size) });
    await rig.phone.stage({ elements: [{ url }] });
    await inPage(rig.phone, url, 'new Promise(requestAnimationFrame)');
    for (let tries = 0; tries < 100 && (await trees.read()).nodes.length < size * 0.99; tries++);
    totals.push(await reading(size * 0.99));
  }
  // The quicker of two, since a slow reading without a page would flatter the rest.
  await rig.phone.stage({ elements: [{ text: 'No page' }] });
  const native = Math.min(before, await reading(1));
  const [small = 0, large = 0] = totals.map((total) => total - native);
  return [
    {
      work: `A page of 2,000 elements, added to a reading of ${ms(native)}`,
      ours: ms(small),
      target: 'at most 100 ms',
      met: small <= 100,
    },
    {
      work: 'A page of 20,000 elements',
      ours: ms(large),
      ratio: `${round(large / small)}×`,
      target: 'at most 1,000 ms',
      met: large <= 1000,
    },
  ];
}
