/** The real console, the phone on its stage, and a second connected phone that must never get any input. */
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import { freePort } from '../support/adb-server';
import { openConsole, pagePoint, picture } from '../support/console';
import { temporaryFolder } from '../support/environment';
import { startModelEndpoint } from '../support/model-endpoint';
import { startVirtualPhone } from '../support/virtual-phone';

export function eventually<Value>(read: () => Value | Promise<Value>, message?: string) {
  return expect.poll(read, { intervals: [50, 100, 200], message });
}

export async function startRig() {
  const [phone, bystander, model, serverPort] = await Promise.all([
    startVirtualPhone(),
    startVirtualPhone(),
    startModelEndpoint(),
    freePort(),
  ]);
  const [home, tmp] = [temporaryFolder(), temporaryFolder()];
  // The tree reader is held until it has been idle, and must be gone before what is left on the phone is counted.
  writeFileSync(
    join(home, 'settings.json'),
    JSON.stringify({ version: 1, inspector: { releaseAfterSeconds: 2 } }),
  );
  const env = {
    ...model.env(),
    ADB_SERVER_SOCKET: `tcp:127.0.0.1:${serverPort}`,
    TAPSCOPE_USB: '0',
    TMPDIR: tmp,
  };
  const { files } = await phone.resources();
  const open = () => openConsole({ device: phone.address, home, env, size: { width: 1280, height: 720 } });
  let nextId = -1;

  const rig = {
    phone,
    bystander,
    model,
    serverPort,
    home,
    console: await open(),
    /** How many runs have begun, each of which must still be there. */
    runs: 0,

    /** Calls a command as the window does, through the main process so that it outlives Playwright's page. */
    call: (
      name: string,
      args: object = {},
    ): Promise<{ value?: any; error?: { code: string; message: string } }> =>
      rig.inPage(`tapscope.call(${JSON.stringify({ id: nextId--, name, args, device: phone.address })})`),
    inPage: (script: string) =>
      rig.console.app.evaluate(
        ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0]!.webContents.executeJavaScript(code),
        script,
      ),
    shownText: (): Promise<string> => rig.inPage('document.body.innerText'),

    async connectBystander() {
      expect((await rig.call('devices.connect', { address: bystander.address })).value?.state).toBe('ready');
    },

    /** Closes the console, checks that it left nothing on either side, and after `meanwhile` opens it again. */
    async restart(meanwhile?: () => unknown) {
      await rig.closeConsole();
      await meanwhile?.();
      rig.console = await open();
    },
    async closeConsole() {
      const pids = await rig.console.app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
      expect(rig.console.output.stderr).not.toMatch(/Unhandled|Uncaught|MaxListeners/);
      await rig.console.close();
      const nothing = { connections: 0, processes: [], sockets: [], reverses: [], files, pointersDown: [] };
      for (const each of [phone, bystander]) await eventually(() => each.resources()).toEqual(nothing);
      await eventually(() => pids.filter(isRunning), 'processes of the console').toEqual([]);
      expect(readdirSync(tmp).filter((name) => /tapscope/i.test(name))).toEqual([]);
      expect(
        readdirSync(home, { recursive: true }).filter((name) => /\.tmp|\.sock$/.test(String(name))),
      ).toEqual([]);
    },

    /** Presses on the stage and moves, until the phone has a finger down. */
    async holdFinger() {
      const { page } = rig.console;
      const { width, height } = await phone.state();
      await page.mouse.move(...(await pagePoint(page, width / 2, height * 0.6)));
      await page.mouse.down();
      await page.mouse.move(...(await pagePoint(page, width / 3, height / 2)), { steps: 3 });
      await eventually(() => phone.pointersDown(), 'the finger to go down').toHaveLength(1);
    },
    async releaseFinger() {
      await rig.console.page.mouse.move(500, 380, { steps: 2 });
      await rig.console.page.mouse.up();
    },

    /** The console is whole again: by itself, or by the retry that it offers beside the cause. */
    async expectRecovered(random: () => number) {
      const { page } = rig.console;
      const { width, height } = await phone.state();
      await expect(picture(page)).toHaveAttribute('data-input-size', `${width}x${height}`);
      const retry = page.getByRole('button', { name: 'Retry video' });
      const showsCanvas = async () => {
        if (await retry.isVisible()) await retry.click({ timeout: 1000 }).catch(() => {});
        const [x, y] = await pagePoint(page, width * 0.9, height * 0.6);
        const pixel = await sharp(await page.screenshot({ clip: { x, y, width: 1, height: 1 } }))
          .raw()
          .toBuffer();
        return (await retry.isVisible()) ? 'screenshots' : pixel.subarray(0, 3).every((value) => value > 210);
      };
      await phone.open('Launcher');
      await eventually(showsCanvas, 'the video to show the launcher').toBe(false);
      await phone.open('CanvasActivity');
      await eventually(showsCanvas, 'the video to show the canvas').toBe(true);

      await eventually(() => phone.pointersDown(), 'no finger to stay down').toEqual([]);
      await phone.clearInputs();
      const [x, y] = [Math.floor(random() * width), Math.floor((0.3 + random() / 2) * height)];
      expect((await rig.call('tap', { target: { point: [x, y] } })).value).toMatchObject({ status: 'done' });
      await eventually(() => phone.inputs(), 'an exact tap').toMatchObject([
        { action: 'down', x, y, display: 0, source: 'scrcpy' },
        { action: 'up', x, y },
      ]);
      expect(await phone.droppedInputs()).toEqual([]);
      expect([...(await bystander.inputs()), ...(await bystander.droppedInputs())]).toEqual([]);

      // The log that incidents come from, and a server each for video and control, which have three sockets.
      const kept = async () => {
        const now = await phone.resources();
        return {
          connections: now.connections,
          processes: now.processes.map((line) => /scrcpy|logcat/.exec(line)?.[0] ?? line).sort(),
          sockets: now.sockets.length,
          files: now.files,
        };
      };
      await eventually(kept, 'nothing more on the phone').toEqual({
        connections: 1,
        processes: ['logcat', 'scrcpy', 'scrcpy'],
        sockets: 6,
        files,
      });
      const statuses = async () =>
        ((await rig.call('runs.list')).value as Array<{ status: string }>).map(({ status }) => status);
      await eventually(statuses, 'every run to be kept and ended').toEqual(
        Array.from({ length: rig.runs }, () => expect.not.stringMatching(/running|unreadable/)),
      );
    },

    async stop() {
      try {
        await rig.closeConsole();
      } finally {
        await Promise.allSettled([rig.console.close(), phone.stop(), bystander.stop(), model.close()]);
      }
    },
  };
  await rig.connectBystander();
  await phone.open('CanvasActivity');
  return rig;
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
