import { setTimeout as sleep } from 'node:timers/promises';
import { WebPages } from '@main/device/web/web-pages';
import type { ParsedTree } from '@shared/tree/model';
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
  const reading = async (least: number, read: () => Promise<ParsedTree> = () => trees.read()) => {
    const times = await sample(repeats, async () => {
      let count = 0;
      const time = await timed(async () => (count = (await read()).nodes.length));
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
  const [totals, alone] = [[], []] as [number[], number[]];
  const pages = new WebPages({
    adb: phone.adb,
    onRecovered() {},
    appInFront: async () => undefined,
    changedSince: () => false,
  });
  rig.own(async () => pages.close());
  for (const size of [2000, 20_000]) {
    const url = `https://bench.example/${size}`;
    await rig.phone.servePages({ [url]: pageOf(size) });
    await rig.phone.stage({ elements: [{ url }] });
    await inPage(rig.phone, url, 'new Promise(requestAnimationFrame)');
    for (let tries = 0; tries < 100 && (await trees.read()).nodes.length < size * 0.99; tries++);
    totals.push(await reading(size * 0.99));
    // The native reading hides most of a small page's time, so only the page's own time shows how that grows.
    const tree = await trees.read();
    const host = { ...tree.nodes.find(({ page }) => page)!, index: 0, parent: null, depth: 0 };
    const native = async () => ({ ...tree, nodes: [host] });
    alone.push(await reading(size * 0.99, () => pages.around(native, true, new AbortController().signal)));
  }
  pages.close();
  await inPage(rig.phone, 'https://bench.example/20000', 'void setTimeout(() => { for (;;); })');
  await sleep(200);
  const [hung, stillHung] = [await timed(() => trees.read()), await reading(1)];
  await rig.phone.webView('https://bench.example/20000', 'Runtime.terminateExecution', {});
  // The quicker of two, since a slow reading without a page would flatter the rest.
  await rig.phone.stage({ elements: [{ text: 'No page' }] });
  const native = Math.min(before, await reading(1));
  const [small = 0, large = 0] = totals.map((total) => total - native);
  const [smallAlone = 0, largeAlone = 0] = alone;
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
      target: 'at most 1,000 ms',
      met: large <= 1000,
    },
    {
      work: `That page read alone, beside the ${ms(smallAlone)} of the small one`,
      ours: ms(largeAlone),
      ratio: `${round(largeAlone / smallAlone)}×`,
      target: 'at most 10×',
      met: largeAlone <= 10 * smallAlone,
    },
    {
      work: 'A page that hangs, added to the first reading and to each later one',
      ours: `${ms(hung - native)}, ${ms(Math.max(0, stillHung - native))}`,
      target: 'at most 1,000 ms, once',
      met: hung - native <= 1000 && stillHung - native <= 100,
    },
  ];
}
