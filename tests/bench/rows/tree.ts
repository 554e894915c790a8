import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parseTree } from '@shared/tree/parse';
import { pagePoint } from '../../support/console';
import { temporaryFolder } from '../../support/environment';
import { type Figure, median, ms, round, sample, timed } from '../figures';
import { type BenchConsole, type Rig, SCREEN } from '../rig';

const SIZES = [500, 5000] as const;
const COLUMNS = 24;
/** An interval this long at 60 Hz means that a frame was left out. */
const DROPPED_MS = 25;

/** A root, and rows of labelled buttons that cover the screen. */
function dumpOf(count: number): string {
  const rows = Math.ceil((count - 1) / (COLUMNS + 1));
  const node = (index: number, type: string, text: string, [left, top, right, bottom]: number[]) =>
    `<node index="${index}" text="${text}" resource-id="org.bench:id/${type.toLowerCase()}" class="android.widget.${type}" ` +
    `package="org.bench" content-desc="" checkable="false" checked="false" clickable="${Boolean(text)}" enabled="true" ` +
    `focusable="false" focused="false" scrollable="false" long-clickable="false" password="false" selected="false" ` +
    `bounds="[${left},${top}][${right},${bottom}]">`;
  const x = (column: number) => Math.round((column * SCREEN.width) / COLUMNS);
  const y = (row: number) => Math.round((row * SCREEN.height) / rows);
  let xml = node(0, 'FrameLayout', '', [0, 0, SCREEN.width, SCREEN.height]);
  for (let row = 0, left = count - 1; left-- > 0; row++) {
    xml += node(row, 'LinearLayout', '', [0, y(row), SCREEN.width, y(row + 1)]);
    for (let column = 0; column < COLUMNS && left > 0; column++, left--) {
      xml += `${node(column, 'Button', `Item ${row}.${column}`, [x(column), y(row), x(column + 1), y(row + 1)])}</node>`;
    }
    xml += '</node>';
  }
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${xml}</node></hierarchy>`;
}

/** Sweeps the pointer over the picture, and returns the intervals between the page's frames meanwhile. */
async function hover({ page }: BenchConsole, moves: number): Promise<number[]> {
  const [from, to] = [await pagePoint(page, 30, 30), await pagePoint(page, 1050, 2370)];
  await page.mouse.move(...from);
  await page.mouse.move(...to, { steps: 30 });
  await page.evaluate(
    'window.frameTimes = []; requestAnimationFrame(function note(time) { if (window.frameTimes?.push(time)) requestAnimationFrame(note); })',
  );
  await page.mouse.move(...from, { steps: moves });
  const times: number[] = await page.evaluate('{ const times = frameTimes; frameTimes = null; times }');
  await expect(page.getByTestId('hovered-box')).toBeVisible();
  return times.slice(1).map((time, index) => time - times[index]!);
}

export async function tree(rig: Rig): Promise<Figure[]> {
  const repeats = rig.quick ? 4 : 20;
  const parsing = [];
  for (const size of SIZES) {
    const xml = dumpOf(size);
    if (parseTree(xml).nodes.length !== size) throw new Error(`The dump does not hold ${size} nodes.`);
    parsing.push(median(await sample(repeats * 2, () => timed(() => parseTree(xml)))));
  }

  const picture = await rig.screenshot();
  const file = join(temporaryFolder(), 'tree.xml');
  await rig.freeze();
  const window = await rig.console();
  const { page } = window;
  await window.showOverlay();
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!
      .value * 1000;
  const refresh = await page.getByRole('button', { name: 'Read the tree again' }).elementHandle();

  const drawing = [];
  for (const size of SIZES) {
    const times = await sample(repeats, async (index) => {
      // Each tree differs from the one before, so that its arrival shows.
      const count = size - ((index + 1) % 2);
      await writeFile(file, dumpOf(count));
      await rig.phone.replay(picture, file);
      const before = await busyMs();
      await refresh!.evaluate((button: HTMLElement) => button.click());
      await page.waitForFunction(
        (text) => document.querySelector('[data-testid=tree-status]')?.textContent?.includes(text),
        `${count.toLocaleString('en')} nodes`,
        { polling: 50 },
      );
      await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))');
      return (await busyMs()) - before;
    });
    drawing.push(median(times));
  }

  const intervals = await hover(window, rig.quick ? 120 : 600);
  const dropped = intervals.filter((interval) => interval > DROPPED_MS).length;
  const growth = (work: string, [small, large]: number[]): Figure => ({
    work: `${work}, 500 and 5,000 nodes`,
    ours: `${ms(small!)} and ${ms(large!)}`,
    ratio: `${round(large! / small!)}×`,
    target: 'at most 12×',
    met: large! <= 12 * small!,
  });
  return [
    growth('Parse', parsing),
    growth('Overlay and tree pane', drawing),
    {
      work: 'Hover over 5,000 nodes',
      ours: `${dropped} of ${intervals.length} frames late, longest ${ms(Math.max(...intervals))}`,
      target: 'none',
      met: dropped === 0,
    },
  ];
}
