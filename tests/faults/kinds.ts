/** Each kind injects one fault, checks that the console names it where it must, and takes the fault away. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { hasAdb, startAdbServer } from '../support/adb-server';
import type { Fault } from '../support/virtual-phone';
import { eventually, type Rig } from './rig';

type Kind = (rig: Rig, random: () => number) => Promise<void>;

function pick<Item>(items: Item[], random: () => number) {
  return items[Math.floor(random() * items.length)]!;
}

async function whileUnplugged({ phone, shownText }: Rig, body: () => Promise<unknown>) {
  await phone.unplug();
  await eventually(shownText).toContain('Offline');
  await body();
  await phone.plug();
  await eventually(shownText).not.toContain('Offline');
}

/** Starts a run whose model answers only when told to. */
async function runUntilModelCall(rig: Rig) {
  let answer = (_reply: string) => {};
  const reply = new Promise<string>((resolve) => (answer = resolve));
  rig.model.play(() => reply);
  const result = rig.call('agent.run', {
    prompt: 'Draw on the canvas',
    planner: 'model',
    cache: false,
    maxSteps: 2,
  });
  rig.runs++;
  await eventually(() => rig.model.requests.length, 'the model to be called').toBe(1);
  return {
    result,
    answer: () => answer(JSON.stringify({ thought: 'Open the menu.', action: 'key', args: { key: 'menu' } })),
  };
}

/** Keeps the picture changing, since a still screen sends no packets to damage. */
async function whileMoving({ phone }: Rig, body: () => Promise<unknown>) {
  await phone.open('TrackingActivity');
  await body();
  await phone.open('CanvasActivity');
}

function videoFault(fault: Fault, cause: RegExp): Kind {
  return (rig) =>
    whileMoving(rig, async () => {
      await rig.phone.setFault(fault, true);
      await eventually(rig.shownText).toMatch(cause);
      await rig.phone.setFault(fault, false);
    });
}

/** A real full disk needs a mount, and so root. This makes the console's own writes fail as they then would. */
function setDiskFull({ console: { app }, home }: Rig, full: boolean) {
  return app.evaluate(
    (_, [folder, isFull]) => {
      const fs = process.getBuiltinModule('fs') as any;
      const state = ((globalThis as any).disk ??= {});
      state.full = isFull;
      if (state.patched) return;
      state.patched = true;
      const error = () =>
        Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
      const hits = (target: unknown) =>
        state.full && (typeof target === 'number' ? target > 2 : String(target).startsWith(folder));
      for (const name of ['writeSync', 'writeFileSync', 'appendFileSync', 'mkdirSync']) {
        const real = fs[name];
        fs[name] = (target: unknown, ...rest: unknown[]) => {
          if (hits(target)) throw error();
          return real(target, ...rest);
        };
      }
      for (const name of ['writeFile', 'appendFile', 'mkdir']) {
        const real = fs.promises[name];
        fs.promises[name] = (target: unknown, ...rest: unknown[]) =>
          hits(target) ? Promise.reject(error()) : real(target, ...rest);
      }
      process.getBuiltinModule('module').syncBuiltinESMExports();
    },
    [home, full] as const,
  );
}

export const kinds: Record<string, Kind> = {
  async 'unplugging during a drag'(rig, random) {
    await rig.holdFinger();
    const releaseFirst = random() < 0.5;
    await whileUnplugged(rig, () => (releaseFirst ? rig.releaseFinger() : sleep(random() * 300)));
    await eventually(() => rig.phone.pointersDown()).toEqual([]);
    if (!releaseFirst) await rig.releaseFinger();
  },

  async 'unplugging during a dump'(rig) {
    await rig.phone.setFault('never-idle', true);
    const tree = rig.call('tree', { source: 'dump' });
    await eventually(async () => (await rig.phone.resources()).processes.join()).toContain('uiautomator');
    await whileUnplugged(rig, async () => expect(JSON.stringify(await tree)).toContain('disconnected'));
    await rig.phone.setFault('never-idle', false);
  },

  async 'unplugging during a model call'(rig) {
    const { result, answer } = await runUntilModelCall(rig);
    await whileUnplugged(rig, async () => {
      answer();
      expect((await result).value).toMatchObject({
        outcome: 'failed',
        summary: expect.stringContaining('disconnected'),
      });
    });
  },

  ...(hasAdb && {
    async 'the adb server dying'(rig: Rig, random: () => number) {
      const server = await startAdbServer({ port: rig.serverPort });
      const transport = async () =>
        (await rig.call('devices')).value.devices.find(
          ({ serial }: { serial: string }) => serial === rig.phone.address,
        ).transport;
      try {
        // The console moves to the server when it next connects.
        await rig.restart(() => server.connect(rig.phone.address));
        await rig.connectBystander();
        expect(await transport()).toBe('server');
        await rig.holdFinger();
        await sleep(random() * 200);
      } finally {
        await server.stop();
      }
      await rig.releaseFinger();
      await eventually(transport).toBe('tcp');
    },
  }),

  async 'scrcpy exiting once, during a drag'(rig) {
    await rig.holdFinger();
    await rig.phone.setFault('scrcpy-exits', true);
    await rig.phone.setFault('scrcpy-exits', false);
    await rig.releaseFinger();
  },

  'scrcpy exiting every time': videoFault('scrcpy-exits', /screenshots instead of video.*scrcpy server/),
  'oversized packets': videoFault('oversized-packet', /screenshots instead of video.*announced a packet/),

  'corrupt video packets': (rig, random) =>
    whileMoving(rig, async () => {
      await rig.phone.setFault('corrupt-packets', true);
      await sleep(200 + random() * 1500);
      await rig.phone.setFault('corrupt-packets', false);
    }),

  async 'corrupt ADB packets'(rig) {
    await rig.phone.setFault('corrupt-adb', true);
    expect((await rig.call('displays')).error?.code).toBe('disconnected');
    await rig.phone.setFault('corrupt-adb', false);
    await eventually(async () => (await rig.call('displays')).error).toBeUndefined();
  },

  'decoder errors': (rig, random) =>
    whileMoving(rig, async () => {
      const [worker] = rig.console.page.workers();
      await worker!.evaluate(
        (count) =>
          new Promise<void>((resolve) => {
            const { prototype } = VideoDecoder;
            const real = Object.getOwnPropertyDescriptor(prototype, 'decode')!;
            prototype.decode = () => {
              if (--count === 0) resolve(void Object.defineProperty(prototype, 'decode', real));
              throw new DOMException('Injected', 'EncodingError');
            };
          }),
        pick([1, 2, 3], random),
      );
    }),

  async 'a rotation storm'(rig, random) {
    await rig.holdFinger();
    let { rotation } = await rig.phone.state();
    for (let turns = 5 + random() * 15; turns > 0; turns--) {
      await rig.phone.rotate((rotation = (rotation + pick([1, 2, 3], random)) % 4));
      await sleep(random() * 80);
    }
    await rig.releaseFinger();
  },

  async 'a device that never answers'(rig) {
    await rig.phone.setFault('never-answers', true);
    expect((await rig.call('displays')).error?.message).toContain('did not answer');
    await eventually(rig.shownText).toContain('Offline');
    await rig.phone.setFault('never-answers', false);
    await eventually(rig.shownText).not.toContain('Offline');
  },

  async 'a renderer crash'(rig, random) {
    const duringRun = random() < 0.5;
    if (duringRun) (await runUntilModelCall(rig)).result.catch(() => {});
    else await rig.holdFinger();
    await rig.console.app.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      const loaded = new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()));
      webContents.forcefullyCrashRenderer();
      return loaded;
    });
    await eventually(rig.shownText).toContain('was restarted');
    await eventually(() => rig.phone.pointersDown()).toEqual([]);
    await eventually(() =>
      rig.inPage(`document.querySelector('[data-testid=picture]')?.dataset.showing`),
    ).toBe('true');
    if (duringRun) await eventually(() => rig.model.requests[0]?.aborted).toBe(true);
    // Playwright cannot drive a page again once it has crashed.
    await rig.restart();
    await rig.connectBystander();
  },

  async 'a full disk'(rig, random) {
    const run = random() < 0.7 ? await runUntilModelCall(rig) : null;
    await setDiskFull(rig, true);
    run?.answer();
    const outcome = await (run?.result ??
      rig.call('agent.run', { prompt: 'press menu', planner: 'literal' }));
    await setDiskFull(rig, false);
    expect(JSON.stringify(outcome)).toMatch(/ENOSPC|disk/);
  },

  async 'a damaged settings file'(rig, random) {
    const path = join(rig.home, 'settings.json');
    const damage = (text: string) => [
      text.slice(0, random() * (text.length - 3)),
      '\0'.repeat(99),
      '[]',
      '{"version":1,"devices":7}',
    ];
    const sound = readFileSync(path, 'utf8');
    const damaged = pick(damage(sound), random);
    await rig.restart(() => writeFileSync(path, damaged));
    await eventually(rig.shownText).toContain('settings.json cannot be read');
    await rig.restart(() => writeFileSync(path, sound));
  },
};
