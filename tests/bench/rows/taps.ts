import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { ControlChannel } from '@main/mirror/control-channel';
import { tap as tapAction } from '@shared/commands/actions';
import { point } from '@shared/geometry/spaces';
import { startHost } from '../../support/host';
import { faster, type Figure, median, now, sample } from '../figures';
import { withMidscene } from '../midscene';
import { type Rig, SCREEN } from '../rig';

/** Lets the previous tap's work end before the next is timed. */
const PAUSE_MS = 50;

/** Spread over the screen, and the same in every run. */
const pointAt = (index: number) => ({ x: 20 + ((index * 397) % 1040), y: 20 + ((index * 911) % 2360) });

type Host = ReturnType<typeof startHost>;
type Tapper = (x: number, y: number) => Promise<unknown>;

/** A tapper may return when it began, if it knows better. */
function measure(rig: Rig, tapper: Tapper) {
  return sample(rig.quick ? 8 : 40, async (index) => {
    const { x, y } = pointAt(index);
    await rig.phone.clearInputs();
    await sleep(PAUSE_MS);
    const called = now();
    const began = await tapper(x, y);
    // Input is never acknowledged, so a call may return first. Asking now would compete with it for a core.
    await sleep(PAUSE_MS);
    await expect.poll(() => rig.phone.taps(), { message: `the tap at ${x},${y}` }).toHaveLength(1);
    const down = (await rig.phone.inputs()).find(
      (input) => input.kind === 'touch' && input.action === 'down',
    );
    if (down?.kind !== 'touch') throw new Error(`The tap at ${x},${y} did not arrive.`);
    return {
      delay: down.time - (typeof began === 'number' ? began : called),
      error: Math.max(Math.abs(down.x - x), Math.abs(down.y - y)),
    };
  });
}

const delays = async (rig: Rig, tapper: Tapper) => (await measure(rig, tapper)).map(({ delay }) => delay);

async function withTapscope<T>(rig: Rig, work: (tapper: Tapper, host: Host) => Promise<T>): Promise<T> {
  process.env.ADB_SERVER_SOCKET = rig.server.socket;
  const host = startHost({ device: rig.phone.address });
  try {
    return await work((x, y) => host.call(tapAction, { target: { point: [x, y] } }), host);
  } finally {
    await host.close();
  }
}

/** The floor: a touch written straight to scrcpy's socket, with no gate, geometry or log before it. */
async function bareDelays(rig: Rig, host: Host) {
  const { adb } = await host.phones.get(rig.phone.address);
  const channel = await ControlChannel.start(adb, 0, new AbortController().signal, () => {});
  const touches = (x: number, y: number) =>
    (['down', 'up'] as const).map((phase) => ({ phase, finger: 0, point: point('input', x, y) }));
  return delays(rig, (x, y) => channel.touch(touches(x, y), SCREEN)).finally(() => channel.close());
}

/** At the real pace a round trip hides our own share, so the floor is also measured with none. */
export async function tap(rig: Rig): Promise<Figure[]> {
  const real = await tapAt(rig, 'real');
  const [quick] = await tapAt(rig, 'quick');
  return [...real, { ...quick!, work: 'The tap call again, on a link with no delay' }];
}

async function tapAt(rig: Rig, pace: 'real' | 'quick'): Promise<Figure[]> {
  await rig.freeze();
  await rig.phone.setPace(pace);
  const { ours, bare } = await withTapscope(rig, async (tapper, host) => ({
    ours: await delays(rig, tapper),
    bare: await bareDelays(rig, host),
  }));
  const http = await rig.serve();
  const at = (x: number, y: number) => [x / (SCREEN.width - 1), y / (SCREEN.height - 1)];
  const served = await delays(rig, (x, y) => http.post('/action', { action: 'tap', at: at(x, y) }));
  await http.close();
  return [
    {
      ...faster('Tap call until the device has the touch', ours, 'A bare packet', bare),
      ratio: `${(median(ours) / median(bare)).toFixed(2)}× its time`,
      target: 'at most 1.3×',
      met: median(ours) <= 1.3 * median(bare),
    },
    {
      ...faster('The same through HTTP, with `--yes`', served, 'A bare packet', bare),
      ratio: `${(median(served) / median(bare)).toFixed(2)}× its time`,
    },
  ];
}

export async function pixels(rig: Rig): Promise<Figure[]> {
  await rig.freeze();
  const errors = async (tapper: Tapper) => (await measure(rig, tapper)).map(({ error }) => error);
  const describe = (all: number[]) =>
    `${all.filter((error) => error === 0).length} of ${all.length} exact, up to ${Math.max(...all)} px`;
  const ours = await withTapscope(rig, errors);
  const theirs = await withMidscene(rig, { video: false, waitAfterAction: 0 }, (peer) =>
    errors(peer.tapPixel),
  );
  const peer = `Midscene: ${theirs ? describe(theirs) : 'not installed'}`;
  return [
    {
      work: 'Error of a tap given in pixels',
      ours: describe(ours),
      peer,
      target: '0 px',
      met: Math.max(...ours) === 0,
    },
  ];
}
