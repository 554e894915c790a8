import { setTimeout as sleep } from 'node:timers/promises';
import { showDock } from '../../support/console';
import { makeClip } from '../clip';
import { type Figure, median, now, round } from '../figures';
import { cpuSeconds, megabytes } from '../processes';
import type { Rig } from '../rig';

const SAMPLES = 120;
/** Garbage collection moves the total by about this share. */
const GROWTH_ALLOWED = 0.05;

export async function still(rig: Rig): Promise<Figure[]> {
  // The status bar's clock would make a frame, and so a reading, each minute.
  await rig.phone.setPace(rig.pace, { clock: false });
  await rig.phone.open('Settings');
  const window = await rig.console();
  await window.showOverlay();
  await sleep(rig.quick ? 4000 : 15_000);
  const seconds = rig.quick ? 5 : 30;
  const [before, read] = [cpuSeconds(window.pid), (await rig.phone.treeReads()).length];
  await sleep(seconds * 1000);
  const percent = (100 * (cpuSeconds(window.pid) - before)) / seconds;
  const readings = (await rig.phone.treeReads()).length - read;
  return [
    {
      work: 'Still screen, overlay on',
      ours: `${percent.toFixed(1)}% of a core, ${readings} readings`,
      target: 'under 3%, and none',
      met: percent < 3 && readings === 0,
    },
  ];
}

export async function memory(rig: Rig): Promise<Figure[]> {
  const { phone } = rig;
  const minutes = rig.quick ? 1 : rig.minutes;
  await phone.playClip(await makeClip(rig));
  const window = await rig.console();
  await window.showOverlay();
  await showDock(window.page, 'Logs');
  await phone.setFault('logcat-flood', true);

  const samples: { pss: number; rss: number }[] = [];
  const start = now();
  for (let index = 0; index < SAMPLES; index++) {
    // A moving picture never settles, so the tree is asked for.
    await phone.open(index % 2 ? 'CatalogActivity' : 'Settings');
    await window.call('tree', {}, phone.address);
    await phone.takeSentFrames();
    await sleep(Math.max(0, start + ((index + 1) * minutes * 60_000) / SAMPLES - now()));
    samples.push({ pss: megabytes(window.pid, 'Pss'), rss: megabytes(window.pid, 'Rss') });
  }
  if (!(await phone.resources()).processes.some((line) => line.startsWith('logcat'))) {
    throw new Error('The console was not following the log.');
  }

  const quarters = [0, 1, 2, 3].map((quarter) =>
    samples.slice((quarter * SAMPLES) / 4, ((quarter + 1) * SAMPLES) / 4),
  );
  const medians = quarters.map((quarter) => median(quarter.map(({ pss }) => pss)));
  const peak = Math.max(...samples.map(({ pss }) => pss));
  return [
    {
      work: `Memory over ${minutes} min of video, tree and logs, at its highest`,
      ours: `${round(peak)} MB (${round(Math.max(...samples.map(({ rss }) => rss)))} MB as summed RSS)`,
      target: 'under 700 MB',
      met: peak < 700,
    },
    {
      work: 'Its median in each quarter',
      ours: `${medians.map(round).join(', ')} MB`,
      target: 'within 5% from the second to the last',
      met: medians[3]! <= medians[1]! * (1 + GROWTH_ALLOWED),
    },
  ];
}
