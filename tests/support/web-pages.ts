import { tap } from '@shared/commands/actions';
import type { TestHost } from './host';
import { magentaBox, seededPage, SHOW_TARGET, TOUCHES_SEEN, worstEdge } from './seeded-pages';
import type { VirtualPhone } from './virtual-phone';

/** Runs a script in a WebView's page, from the phone's side. */
export async function inPage(phone: VirtualPhone, url: string, expression: string) {
  const reply = (await phone.webView(url, 'Runtime.evaluate', {
    expression,
    awaitPromise: true,
    returnByValue: true,
  })) as any;
  if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
  return reply.result.value;
}

/** Shows a seeded page on the virtual phone, holds the target's box against a screenshot, and taps it by its label. */
export async function trySeededPage(seed: number, phone: VirtualPhone, host: TestHost) {
  const { url, pages, density, view, zoom, label, features } = seededPage(seed);
  await phone.servePages(pages);
  await phone.shell(`wm density ${density}`);
  await phone.stage({ elements: [{ url, bounds: view }] });
  await inPage(phone, url, 'drawn()');
  if (zoom) await phone.webView(url, 'Emulation.setPageScaleFactor', { pageScaleFactor: zoom });
  await inPage(phone, url, SHOW_TARGET);

  const device = await host.phones.get(phone.address);
  let [box, drawn]: Array<readonly number[] | undefined> = [];
  // The phone's picture follows the page's by a frame or two.
  for (let tries = 0; tries < 5 && !(box && drawn && worstEdge(box, drawn) <= 2); tries++) {
    await phone.shell('screencap -p /sdcard/page.png');
    drawn = await magentaBox((await phone.readFile('/sdcard/page.png'))!);
    box = (await device.screen.look({ fresh: true })).tree?.nodes.find(({ id }) => id === 'target')?.bounds;
  }
  const { error } = await host.call(tap, { target: { text: label } }, { device: phone.address });
  const touches = error ? [error.message] : await inPage(phone, url, TOUCHES_SEEN);
  return { seed, features, box, drawn, off: box ? worstEdge(box, drawn!) : Infinity, touches };
}
