import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { controlState, type OperatorRequest } from '@shared/commands/control';
import { manualKey, manualText, manualTouch } from '@shared/commands/manual';
import { driveAll, following, type Following } from '@shared/commands/together';
import { parseTreeXml } from '@shared/tree/parse-xml';
import type { Selector } from '@shared/tree/selector';
import { startHost } from './host';
import type { VirtualPhone } from './virtual-phone';
import { requireNode } from './require-node';

const patiently = { timeout: 60_000, intervals: [50] };

/** Drive all on these phones, with a person's hand that aims by what each phone itself says it shows. */
export async function driveTogether(phones: VirtualPhone[]) {
  const host = startHost({ device: phones[0]!.address, hasWindow: () => true });
  const on = ({ address }: VirtualPhone) => ({ surface: 'window', device: address }) as const;
  const state = { following: [] as Following[], requests: [] as OperatorRequest[], asked: new Set<string>() };
  host.bus.subscribe(following, (now) => (state.following = now));
  host.bus.subscribe(controlState, ({ requests }) => {
    state.requests = requests;
    for (const { id } of requests) state.asked.add(id);
  });
  const driving = host.call(
    driveAll,
    { serials: phones.map(({ address }) => address) },
    { surface: 'window' },
  );
  await expect.poll(() => state.following.length, patiently).toBe(phones.length);

  async function stroke(phone: VirtualPhone, ...points: Array<[number, number]>) {
    const { epoch } = await (await host.phones.get(phone.address)).geometry();
    const events = [['down', points[0]], ...points.slice(1).map((at) => ['move', at]), ['up', points.at(-1)]];
    await Promise.all(
      events.map(([phase, point]) =>
        host.call(manualTouch, { phase, point, finger: 0, epoch } as never, on(phone)),
      ),
    );
  }
  /** Each frame has a point for every finger. A hand does not wait for the phone. */
  async function gesture(phone: VirtualPhone, frameMs: number, ...frames: Array<Array<[number, number]>>) {
    const { epoch } = await (await host.phones.get(phone.address)).geometry();
    const sent: Array<Promise<void>> = [];
    const send = (phase: 'down' | 'move' | 'up', points: Array<[number, number]>) =>
      sent.push(
        ...points.map((point, finger) => host.call(manualTouch, { phase, point, finger, epoch }, on(phone))),
      );
    for (const [index, points] of frames.entries()) {
      send(index === 0 ? 'down' : 'move', points);
      await sleep(frameMs);
    }
    send('up', frames.at(-1)!);
    await Promise.all(sent);
  }
  async function find(phone: VirtualPhone, selector: Selector): Promise<[number, number]> {
    const device = await host.phones.get(phone.address);
    await device.settle();
    const { point } = requireNode(parseTreeXml(await phone.screenXml()), selector, await device.geometry());
    return [point.x, point.y];
  }
  /** A late banner moves the rows. A hand aims by the video, which shows that after the phone does. */
  async function seesBanner(phone: VirtualPhone) {
    const { screen } = await host.phones.get(phone.address);
    const isShown = async () => {
      const change = (await phone.state()).changes.at(-1);
      return change?.name === 'late content' && screen.changedSince(change.time);
    };
    await expect.poll(isShown, patiently).toBe(true);
  }
  return {
    host,
    state,
    on,
    stroke,
    gesture,
    find,
    seesBanner,
    tap: async (phone: VirtualPhone, selector: Selector) => stroke(phone, await find(phone, selector)),
    /** A key at a time, as the window sends them. */
    type: (phone: VirtualPhone, text: string) =>
      Promise.all(text.split('').map((each) => host.call(manualText, { text: each }, on(phone)))),
    press: (phone: VirtualPhone, keyCode: number) => host.call(manualKey, { keyCode }, on(phone)),
    /** Waits until every phone has made its moves or is out of step, and gives what each missed. */
    async rested() {
      await expect
        .poll(() => state.following.every(({ pending, missed }) => missed || !pending), patiently)
        .toBe(true);
      return state.following.map(({ missed }) => missed);
    },
    async question() {
      await expect.poll(() => state.requests.length, patiently).toBeGreaterThan(0);
      return state.requests[0]!;
    },
    async close() {
      await host.close();
      await driving;
    },
  };
}
