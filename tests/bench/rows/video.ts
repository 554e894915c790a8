import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isolatedEnv, temporaryFolder } from '../../support/environment';
import { scrcpyServerPath } from '../../support/virtual-phone';
import { makeClip, readFrameNumber } from '../clip';
import { type Figure, median, ms, now, round } from '../figures';
import { cpuSeconds } from '../processes';
import type { Rig } from '../rig';

type Box = { x: number; y: number; width: number; height: number };

const scrcpy = process.env.TAPSCOPE_SCRCPY ?? 'scrcpy';
const WARM_UP_MS = 4000;
/** One frame at 60 fps. */
const GROWTH_ALLOWED_MS = 17;

/** Reads the number of the frame in `box` off the X server's own pixels, about every millisecond. */
export async function watch(rig: Rig, box: Box, pid: number) {
  const display = await rig.display();
  const read = () => readFrameNumber(display.row(box.x, box.y + (box.height >> 1), box.width));
  for (const deadline = now() + 30_000; read() === undefined; await sleep(50)) {
    if (now() > deadline) throw new Error('The stream did not appear on the screen.');
  }
  await rig.phone.takeSentFrames();
  await sleep(WARM_UP_MS);

  const seconds = rig.quick ? 5 : 30;
  const cpuBefore = cpuSeconds(pid);
  const shown: { index: number; time: number }[] = [];
  let last = read();
  for (const end = now() + seconds * 1000; now() < end; await sleep(1)) {
    const index = read();
    if (index === undefined || index === last) continue;
    shown.push({ index, time: now() });
    last = index;
  }
  const cpu = (cpuSeconds(pid) - cpuBefore) / seconds;
  const sent = await rig.phone.takeSentFrames();
  const delays = shown.flatMap(({ index, time }) => {
    const source = sent.findLast((frame) => frame.index === index && frame.time < time);
    return source ? [time - source.time] : [];
  });
  const third = Math.ceil(delays.length / 3);
  const growth = median(delays.slice(-third)) - median(delays.slice(0, third));
  return { fps: shown.length / seconds, delay: median(delays), growth, cpu };
}

async function watchScrcpy(rig: Rig, box: Box, driver: string) {
  const place = Object.entries(box).map(([name, value]) => `--window-${name}=${value}`);
  const client = spawn(scrcpy, ['--no-audio', '--window-borderless', `--render-driver=${driver}`, ...place], {
    stdio: 'ignore',
    env: isolatedEnv(temporaryFolder(), {
      ...rig.server.env,
      DISPLAY: (await rig.display()).name,
      SCRCPY_SERVER_PATH: scrcpyServerPath,
    }),
  });
  const exited = once(client, 'exit');
  try {
    return { driver, ...(await watch(rig, box, client.pid!)) };
  } finally {
    client.kill();
    await exited;
  }
}

export async function video(rig: Rig): Promise<Figure[]> {
  // At exactly the window's 60 Hz, every frame would wait as long for it as the first happened to.
  await rig.phone.playClip({ ...(await makeClip(rig)), fps: 59.5 });
  const window = await rig.console();
  await window.showOverlay();
  const box = await window.pictureBox();
  const ours = await watch(rig, box, window.pid);
  await window.close();

  // Without a GPU, either of SDL's renderers may be the quicker. scrcpy gets its best figure of each kind.
  const tries = [];
  for (const driver of spawnSync(scrcpy, ['--version']).error ? [] : ['software', 'opengl']) {
    tries.push(await watchScrcpy(rig, box, driver));
  }
  const smoothest = tries.toSorted((a, b) => b.fps - a.fps)[0];
  const soonest = tries.toSorted((a, b) => a.delay - b.delay)[0];
  const rate = ({ fps, cpu }: typeof ours) => `${round(fps)} fps, ${Math.round(cpu * 100)}% of a core`;
  return [
    {
      work: `Frames shown of 1080×2400 at 60 fps, at ${box.width}×${box.height}, overlay on`,
      ours: rate(ours),
      peer: smoothest ? `scrcpy (${smoothest.driver}) ${rate(smoothest)}` : 'scrcpy: not installed',
      target: '0.9 of its rate',
      ...(smoothest && { ratio: round(ours.fps / smoothest.fps), met: ours.fps >= 0.9 * smoothest.fps }),
    },
    {
      work: 'Packet sent until pixels on the screen',
      ours: ms(ours.delay),
      peer: soonest ? `scrcpy (${soonest.driver}) ${ms(soonest.delay)}` : 'scrcpy: not installed',
      target: '1.5× its delay',
      ...(soonest && {
        ratio: `${round(ours.delay / soonest.delay)}×`,
        met: ours.delay <= 1.5 * soonest.delay,
      }),
    },
    {
      work: 'Growth of that delay, first third to last',
      ours: ms(ours.growth),
      peer: soonest && `scrcpy ${ms(soonest.growth)}`,
      target: 'under one frame',
      met: ours.growth < GROWTH_ALLOWED_MS,
    },
  ];
}
