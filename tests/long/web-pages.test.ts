import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { chromium } from '@playwright/test';
import { expect, test } from 'vitest';
import type { AdbLink } from '@main/adb/link';
import { WebPages } from '@main/device/web/web-pages';
import { findNode } from '@shared/tree/match';
import { parseTree } from '@shared/tree/parse';
import { startHost } from '../support/host';
import { HIT, magentaBox, seededPage, SHOW_TARGET, TOUCHES_SEEN, worstEdge } from '../support/seeded-pages';
import { startVirtualPhone } from '../support/virtual-phone';
import { trySeededPage } from '../support/web-pages';

/** Such as TAPSCOPE_SEEDS=7,31, to look at the pages that failed, or TAPSCOPE_FIRST_SEED=5000 for other pages. */
const seedsFrom = (first: number, count: number) =>
  process.env.TAPSCOPE_SEEDS?.split(',').map(Number) ??
  Array.from({ length: count }, (_, index) => Number(process.env.TAPSCOPE_FIRST_SEED ?? 0) + first + index);

type Result = Awaited<ReturnType<typeof trySeededPage>>;

const isHit = (touches: string[]) => touches.join() === HIT.join();

async function judge(peer: string, seeds: number[], attempt: (seed: number) => Promise<Result>) {
  const results: Result[] = [];
  const isWrong = ({ off, touches }: Result) => off > 2 || !isHit(touches);
  for (const seed of seeds) {
    results.push(await attempt(seed));
    if (results.length % 50 === 0) console.info(`${peer}: ${results.length} pages`);
    if (isWrong(results.at(-1)!)) console.info(peer, JSON.stringify(results.at(-1)));
  }
  const count = (keys: unknown[]) =>
    JSON.stringify(
      keys.reduce<any>((all, key) => ({ ...all, [String(key)]: (all[String(key)] ?? 0) + 1 }), {}),
    );
  console.info(
    `${peer}: pixels off ${count(results.map(({ off }) => off))}, of pages with ${count(results.flatMap(({ features }) => features))}`,
  );
  expect(results.filter(isWrong).map(({ seed }) => seed)).toEqual([]);
}

test.concurrent(
  "200 seeded pages in the virtual phone's WebView are boxed within 2 px, and tapped on their element",
  async ({ onTestFinished }) => {
    const phone = await startVirtualPhone();
    const host = startHost({ device: phone.address });
    onTestFinished(() => host.close().then(() => phone.stop()));
    await judge('WebView', seedsFrom(1, 200), (seed) => trySeededPage(seed, phone, host));
  },
);

const CHROMIUM = '/usr/bin/chromium';

/** Unlike the virtual phone's, this one has a true pixel ratio. Chrome has a process for each site, and a WebView one for all. */
async function startBrowser(ratio: number, sitePort: number, isolatesSites: boolean) {
  const free = createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address() as AddressInfo;
  free.close();
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: [
      `--remote-debugging-port=${port}`,
      `--force-device-scale-factor=${ratio}`,
      `--host-resolver-rules=MAP *.example 127.0.0.1:${sitePort}, MAP * ~NOTFOUND`,
      isolatesSites ? '--site-per-process' : '--disable-site-isolation-trials',
      ...['--no-proxy-server', '--window-size=600,1000'],
    ],
  });
  const page = await browser.newPage({ viewport: null });
  const adb = {
    run: async () => ({ stdout: '@chrome_devtools_remote' }),
    async open() {
      const socket = connect(port, '127.0.0.1').on('error', () => {});
      return {
        readable: socket,
        write: async (bytes: Uint8Array) => void socket.write(bytes),
        close: async () => void socket.destroy(),
      };
    },
  } as unknown as AdbLink;
  const tools = await page.context().newCDPSession(page);
  const pages = new WebPages({
    adb,
    onRecovered() {},
    appInFront: async () => undefined,
    changedSince: () => false,
  });
  const [width, height] = [400, 720];
  await tools.send('Emulation.setDeviceMetricsOverride', {
    width,
    height,
    deviceScaleFactor: 0,
    mobile: true,
  });
  const native = parseTree(
    `<hierarchy><node class="android.webkit.WebView" package="com.android.chrome" bounds="[0,0][${width * ratio},${height * ratio}]"/></hierarchy>`,
  );

  async function click(x: number, y: number) {
    await page.evaluate('seen.length = 0');
    // DevTools multiplies a position by the page's zoom.
    const scale = ratio * (await page.evaluate<number>('visualViewport.scale'));
    await page.mouse.click(x / scale, y / scale);
    return page.evaluate<string[]>(TOUCHES_SEEN);
  }

  async function attempt(seed: number): Promise<Result> {
    const { url, zoom, label, features } = seededPage(seed);
    await page.goto(url);
    if (zoom) await tools.send('Emulation.setPageScaleFactor', { pageScaleFactor: zoom });
    await page.evaluate(SHOW_TARGET);
    let [box, drawn]: Array<readonly number[] | undefined> = [];
    let tree = native;
    for (let tries = 0; tries < 5 && !(box && drawn && worstEdge(box, drawn) <= 2); tries++) {
      const { data } = await tools.send('Page.captureScreenshot', { optimizeForSpeed: true });
      drawn = await magentaBox(Buffer.from(data, 'base64'));
      tree = await pages.around(async () => native, false, new AbortController().signal);
      box = tree.nodes.find(({ id }) => id === 'target')?.bounds;
    }
    const result = { seed, features, box, drawn, off: box ? worstEdge(box, drawn!) : Infinity };
    const found = findNode(tree, { text: label }, null);
    return {
      ...result,
      touches: found.outcome === 'match' ? await click(found.point.x, found.point.y) : [found.message],
    };
  }

  return { attempt, click, close: () => (pages.close(), browser.close()) };
}

test.skipIf(!existsSync(CHROMIUM)).concurrent.for([
  [2.625, 1001],
  [2.75, 2001],
])(
  "100 seeded pages in a tab of the system's Chromium at a ratio of %f",
  async ([ratio = 0, first = 0], { onTestFinished }) => {
    let site: Record<string, string> = {};
    const server = createServer(({ headers, url }, response) =>
      response.setHeader('content-type', 'text/html').end(site[`http://${headers.host}${url}`] ?? ''),
    ).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const [isolated, single] = [
      await startBrowser(ratio, port, true),
      await startBrowser(ratio, port, false),
    ];
    onTestFinished(async () => {
      await Promise.all([isolated.close(), single.close()]);
      server.close();
    });

    await judge(`Chromium at ${ratio}`, seedsFrom(first, 100), async (seed) => {
      const { pages, features } = seededPage(seed);
      site = pages;
      const result = await isolated.attempt(seed);
      if (isHit(result.touches) || !features.includes('back on its own site')) return result;
      // Chromium applies the page's zoom and pan a second time to input for a frame that is in the page's own
      // process, inside one that is not. So nobody can tap there, which a click on the element's very pixels shows.
      const [left = 0, top = 0, right = 0, bottom = 0] = result.drawn!;
      if (isHit(await isolated.click((left + right) / 2, (top + bottom) / 2))) return result;
      console.info(
        `Chromium at ${ratio} misplaces any click on page ${seed}, so it is tapped in one process too.`,
      );
      const again = await single.attempt(seed);
      return { ...again, off: Math.max(result.off, again.off) };
    });
  },
);
