import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isolatedEnv, temporaryFolder } from '../../support/environment';
import { scrcpyServerPath } from '../../support/virtual-phone';
import { makeClip, readFrameNumber } from '../clip';
import { type Figure, median, now } from '../figures';
import { cpuSeconds } from '../processes';
import type { Rig } from '../rig';
import { expectRewinding, inRounds, range } from '../rounds';

type Box = { x: number; y: number; width: number; height: number };

const scrcpy = process.env.TAPSCOPE_SCRCPY ?? 'scrcpy';
const WARM_UP_MS = 3000;
const ROUND_SECONDS = 8;
/** One frame at 60 fps. */
const GROWTH_ALLOWED_MS = 17;

/** Over a slow link the adb server gets frames in bursts, one for each round trip, so every player shows 25 a second. */
export const removeLinkDelay = (rig: Rig) => rig.phone.setPace('real', { slow: false });

/** Reads the number of the frame in `box` off the X server's own pixels, about every millisecond. */
export async function watch(rig: Rig, box: Box, pid: number, seconds = rig.quick ? 5 : 30) {
  const display = await rig.display();
  const read = () => readFrameNumber(display.row(box.x, box.y + (box.height >> 1), box.width));
  for (const deadline = now() + 30_000; read() === undefined; await sleep(50)) {
    if (now() > deadline) throw new Error('The stream did not appear on the screen.');
  }
  await rig.phone.takeSentFrames();
  await sleep(WARM_UP_MS);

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
    return await watch(rig, box, client.pid!, ROUND_SECONDS);
  } finally {
    client.kill();
    await exited;
  }
}

/**
 * Chromium waits for the display's next refresh, and scrcpy on a virtual display does not. These switches take
 * that wait away. They are not shipped, since one CSS spinner then takes two cores.
 */
const WITHOUT_REFRESH_WAIT = ['--disable-frame-rate-limit', '--disable-gpu-vsync'];

async function watchOurs(rig: Rig, switches: string[]) {
  const window = await rig.console({}, switches);
  await window.showOverlay();
  const box = await window.pictureBox();
  const ours = await watch(rig, box, window.pid, ROUND_SECONDS);
  await expectRewinding(rig, window);
  await window.close();
  return { box, ours };
}

async function oneRound(rig: Rig) {
  const { box, ours } = await watchOurs(rig, []);
  const { ours: unpaced } = await watchOurs(rig, WITHOUT_REFRESH_WAIT);

  // Without a GPU, either of SDL's renderers may be the quicker. scrcpy gets its best figure of each kind.
  const tries = [];
  for (const driver of spawnSync(scrcpy, ['--version']).error ? [] : ['software', 'opengl']) {
    tries.push(await watchScrcpy(rig, box, driver));
  }
  const [smoothest] = tries.toSorted((a, b) => b.fps - a.fps);
  const [soonest] = tries.toSorted((a, b) => a.delay - b.delay);
  return { box, ours, unpaced, smoothest, soonest };
}

export async function video(rig: Rig): Promise<Figure[]> {
  await removeLinkDelay(rig);
  // At exactly the window's 60 Hz, every frame would wait as long for it as the first happened to.
  await rig.phone.playClip({ ...(await makeClip(rig)), fps: 59.5 });
  const rounds = await inRounds(rig, () => oneRound(rig));
  const { width, height } = rounds[0]!.box;
  const ours = rounds.map((each) => each.ours);
  const smoothest = rounds.flatMap((each) => each.smoothest ?? []);
  const soonest = rounds.flatMap((each) => each.soonest ?? []);
  const rates = smoothest.map(({ fps }, index) => ours[index]!.fps / fps);
  const delays = soonest.map(({ delay }, index) => ours[index]!.delay / delay);
  const unpaced = rounds.map((each) => each.unpaced);
  const likeForLike = soonest.map(({ delay }, index) => unpaced[index]!.delay / delay);
  const hasPeer = soonest.length > 0;
  const rate = (all: typeof ours) =>
    `${range(all.map(({ fps }) => fps))} fps, ${range(all.map(({ cpu }) => cpu * 100))}% of a core`;
  const times = (all: typeof ours, key: 'delay' | 'growth') => `${range(all.map((each) => each[key]))} ms`;
  return [
    {
      work: `Frames shown of 1080×2400 at 60 fps, at ${width}×${height}, overlay and rewind on`,
      ours: rate(ours),
      peer: hasPeer ? `scrcpy ${rate(smoothest)}` : 'scrcpy: not installed',
      target: '0.95 of its rate',
      ...(hasPeer && { ratio: range(rates), met: Math.min(...rates) >= 0.95 }),
    },
    {
      work: 'Packet sent until pixels on the screen',
      ours: times(ours, 'delay'),
      peer: hasPeer ? `scrcpy ${times(soonest, 'delay')}` : 'scrcpy: not installed',
      ...(hasPeer && { ratio: `${range(delays)}×` }),
    },
    {
      work: 'The same without the wait for the next refresh, as scrcpy runs here',
      ours: times(unpaced, 'delay'),
      peer: hasPeer ? `scrcpy ${times(soonest, 'delay')}` : 'scrcpy: not installed',
      target: '1.1× its delay',
      ...(hasPeer && { ratio: `${range(likeForLike)}×`, met: Math.max(...likeForLike) <= 1.1 }),
    },
    {
      work: `Growth of that delay in ${ROUND_SECONDS} s, first third to last`,
      ours: times(ours, 'growth'),
      peer: hasPeer ? `scrcpy ${times(soonest, 'growth')}` : '',
      target: 'under one frame',
      met: ours.every(({ growth }) => growth < GROWTH_ALLOWED_MS),
    },
  ];
}
