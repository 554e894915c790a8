import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { type AdbServer, startAdbServer } from '../support/adb-server';
import { spawnCli } from '../support/cli';
import { openConsole, picture } from '../support/console';
import { temporaryFolder } from '../support/environment';
import { afterFirstUse } from '../support/live-reader';
import { type PrivateDisplay, startPrivateDisplay } from '../support/private-display';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

export const SCREEN = { width: 1080, height: 2400 };
const TOKEN = 'bench-0123456789abcdef';

/** One virtual phone behind one adb server, which Tapscope and its peers use in turn. */
export class Rig {
  phone!: VirtualPhone;
  server!: AdbServer;
  readonly quick: boolean;
  readonly minutes: number;
  readonly pace = 'real';
  readonly #stops: (() => Promise<unknown>)[] = [];
  #display: PrivateDisplay | undefined;

  constructor({ quick, minutes }: { quick: boolean; minutes: number }) {
    this.quick = quick;
    this.minutes = minutes;
  }

  async start() {
    this.phone = await startVirtualPhone({ pace: this.pace });
    this.own(() => this.phone.stop());
    this.server = await startAdbServer();
    this.own(() => this.server.stop());
    await this.server.connect(this.phone.address);
  }

  /** Stops it with the rig, unless the returned function has stopped it before. */
  own(stop: () => Promise<unknown>) {
    let stopped: Promise<unknown> | undefined;
    const stopOnce = () => (stopped ??= stop());
    this.#stops.unshift(stopOnce);
    return stopOnce;
  }

  async stop() {
    for (const stop of this.#stops) await stop().catch(console.error);
  }

  async display() {
    if (!this.#display) {
      const display = (this.#display = await startPrivateDisplay(1600, 1000));
      this.own(() => display.stop());
    }
    return this.#display;
  }

  /** A picture of the shop's catalogue, as a file. */
  async screenshot() {
    const file = join(temporaryFolder(), 'screen.png');
    await this.phone.open('CatalogActivity');
    await this.phone.shell('screencap /sdcard/screen.png');
    await writeFile(file, (await this.phone.readFile('/sdcard/screen.png'))!);
    return file;
  }

  /** Shows a screen that no touch changes. */
  async freeze(tree = '<hierarchy rotation="0"><node bounds="[0,0][1080,2400]"/></hierarchy>') {
    const file = join(temporaryFolder(), 'tree.xml');
    await writeFile(file, tree);
    await this.phone.replay(await this.screenshot(), file);
  }

  /** The built console at full video quality, on a display of its own. */
  async console(env: Record<string, string> = {}, args: string[] = []) {
    const home = afterFirstUse(temporaryFolder());
    await writeFile(join(home, 'settings.json'), JSON.stringify({ version: 1, stage: { quality: 'full' } }));
    const opened = await openConsole({
      home,
      args,
      device: this.phone.address,
      env: { ...env, DISPLAY: (await this.display()).name, ADB_SERVER_SOCKET: this.server.socket },
    });
    const { page, app } = opened;
    return {
      ...opened,
      pid: app.process().pid!,
      close: this.own(() => opened.close()),
      async call(name: string, args: object, device?: string) {
        const outcome = await page.evaluate((call) => (window as any).tapscope.call(call), {
          id: -1,
          name,
          args,
          device,
        });
        if ('error' in outcome) throw new Error(outcome.error.message);
        return outcome.value;
      },
      /** Switches to Inspect and waits for the boxes. */
      async showOverlay() {
        await page.getByRole('button', { name: 'Inspect', exact: true }).click();
        await expect(page.getByRole('treeitem').first()).toBeVisible({ timeout: 60_000 });
      },
      /** Where the phone's picture is on the display. */
      async pictureBox() {
        const origin = await app.evaluate(({ BrowserWindow }) =>
          BrowserWindow.getAllWindows()[0]!.getContentBounds(),
        );
        const box = (await picture(page).boundingBox())!;
        const [x, y, width, height] = [origin.x + box.x, origin.y + box.y, box.width, box.height].map(
          Math.round,
        );
        return { x: x!, y: y!, width: width!, height: height! };
      },
    };
  }

  /** `tapscope serve`, with no window. */
  async serve() {
    const home = afterFirstUse(temporaryFolder());
    const { child, output, done } = spawnCli(
      ['serve', '--port', '0', '--yes', '--json', '--device', this.phone.address],
      {
        home,
        env: { TAPSCOPE_TOKEN: TOKEN, ADB_SERVER_SOCKET: this.server.socket },
      },
    );
    const close = this.own(() => (child.kill('SIGINT'), done));
    await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain('}');
    const { url } = JSON.parse(output.stdout);
    const post = async (path: string, body: object) => {
      // `fetch` takes longer to send a request than the server does to act on it.
      const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
      const sent = request(`${url}/api${path}`, { method: 'POST', headers }).end(JSON.stringify(body));
      const [response] = await once(sent, 'response');
      const answer = await text(response);
      if (response.statusCode !== 200) throw new Error(`${path}: ${answer}`);
    };
    return { post, close, home };
  }
}

export type BenchConsole = Awaited<ReturnType<Rig['console']>>;
