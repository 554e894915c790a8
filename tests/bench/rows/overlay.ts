import { setTimeout as sleep } from 'node:timers/promises';
import { pagePoint } from '../../support/console';
import { type Figure, median, ms, now, quantile, sample } from '../figures';
import type { Rig } from '../rig';

const TARGET_MS = 400;
/** Longer than any scroll, and than the readings after it. */
const REST_MS = 2500;
const LONG_SCROLL_MS = 3000;

/** From the end of a scroll on the phone to the last time that the window drew boxes. */
export async function overlay(rig: Rig): Promise<Figure[]> {
  const { phone } = rig;
  await phone.setPace(rig.pace, { clock: false });
  const elements = Array.from({ length: 400 }, (_, row) => ({ text: `Row ${row}`, clickable: true }));
  await phone.stage({ elements: [{ id: 'rows', scrollable: true, children: elements }] });
  const window = await rig.console();
  const { page } = window;
  await window.showOverlay();
  await page.mouse.move(...(await pagePoint(page, 540, 20)));
  await page.evaluate(`{
    const { reset } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.reset = function () {
      if (this.canvas.dataset.testid === 'tree-boxes') (window.drawnAt ??= []).push(performance.timeOrigin + performance.now());
      reset.call(this);
    };
  }`);

  const results = await sample(rig.quick ? 3 : 10, async () => {
    await page.evaluate('window.drawnAt = []');
    await phone.finger(
      [
        { x: 540, y: 1800 },
        { x: 540, y: 1500 },
        { x: 540, y: 1200 },
      ],
      150,
    );
    let [offset, restedAt] = [-1, now()];
    for (const end = now() + REST_MS; now() < end; await sleep(15)) {
      const { rows } = (await phone.state()).scroll;
      if (rows !== offset) [offset, restedAt] = [rows!, now()];
    }
    const drawnAt: number[] = await page.evaluate('window.drawnAt');
    const [, label] = /text="(Row \d+)"/.exec(await phone.screenXml())!;
    await page
      .getByRole('treeitem')
      .filter({ hasText: new RegExp(`${label}(?!\\d)`) })
      .first()
      .waitFor({ timeout: 100 });
    return { lateMs: drawnAt.at(-1)! - restedAt, drawings: drawnAt.length };
  });
  await page.evaluate('window.drawnAt = []');
  const began = now();
  await phone.finger(
    Array.from({ length: 60 }, (_, step) => ({ x: 540, y: 2000 - step * 25 })),
    LONG_SCROLL_MS,
  );
  const times = [began, ...(await page.evaluate<number[]>('window.drawnAt')), now()];
  const gaps = times.slice(1).map((time, index) => time - times[index]!);
  const late = results.map(({ lateMs }) => lateMs);
  return [
    {
      work: 'The overlay is right, after a scroll has come to rest',
      ours: `${ms(median(late))}, at most ${ms(quantile(late, 1))}; drawn ${median(results.map(({ drawings }) => drawings))} times a swipe`,
      target: ms(TARGET_MS),
      met: median(late) <= TARGET_MS,
    },
    {
      work: `Between two drawings of the overlay, during a scroll of ${ms(times.at(-1)! - began)}`,
      ours: `${ms(median(gaps))}, at most ${ms(quantile(gaps, 1))}`,
    },
  ];
}
