import { showDock } from '../../support/console';
import { makeClip } from '../clip';
import { type Figure, median, now, round } from '../figures';
import type { Rig } from '../rig';
import { removeLinkDelay, watch } from './video';

/** The video with a quiet log and with a flood, in turns, while the Logs pane is open. */
export async function logs(rig: Rig): Promise<Figure[]> {
  await removeLinkDelay(rig);
  await rig.phone.playClip(await makeClip(rig));
  const window = await rig.console();
  await showDock(window.page, 'Logs');
  const box = await window.pictureBox();
  const received = async () => {
    const status = await window.page.getByText(/^[\d,]+ lines/).innerText();
    return [...status.replaceAll(',', '').matchAll(/\d+/g)].reduce((sum, [count]) => sum + Number(count), 0);
  };

  const turns: { flood: boolean; fps: number; cpu: number; rate: number }[] = [];
  for (const flood of [false, true, true, false, false, true]) {
    await rig.phone.setFault('logcat-flood', flood);
    const [before, start] = [await received(), now()];
    const { fps, cpu } = await watch(rig, box, window.pid);
    turns.push({ flood, fps, cpu, rate: ((await received()) - before) / ((now() - start) / 1000) });
  }
  const of = (flood: boolean, name: 'fps' | 'cpu' | 'rate') =>
    median(turns.filter((turn) => turn.flood === flood).map((turn) => turn[name]));
  const describe = (flood: boolean) =>
    `${round(of(flood, 'fps'))} fps, ${Math.round(of(flood, 'cpu') * 100)}% of a core`;
  return [
    {
      work: `Frames shown while the Logs pane takes ${Math.round(of(true, 'rate'))} lines a second`,
      ours: describe(true),
      peer: `quiet log: ${describe(false)}`,
      ratio: round(of(true, 'fps') / of(false, 'fps')),
      target: '0.9 of the quiet rate, at 5,000 lines',
      met: of(true, 'fps') >= 0.9 * of(false, 'fps') && of(true, 'rate') >= 4750,
    },
  ];
}
