import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { runEvents } from '@shared/events';
import { openConsole, type OpenConsole } from '../support/console';
import { startModelEndpoint } from '../support/model-endpoint';
import { crossOf, envOf, planted, promptFor, safetyRig, type World } from '../support/safe-by-default';
import { openTransports } from '../support/transports';
import { startVirtualPhone } from '../support/virtual-phone';

describe('with no window', () => {
  for (const { name, run } of safetyRig().cases) test(name, { timeout: 180_000 }, run);
});

describe('with the console as the host', () => {
  let world: World;
  let desk: OpenConsole;
  let events: Array<{ type: string }> = [];
  const call = (name: string, args: object = {}) =>
    desk.page.evaluate((sent) => (window as any).tapscope.call(sent), {
      id: -1,
      name,
      args,
      device: world.phone.address,
    });

  beforeAll(async () => {
    const [phone, model] = await Promise.all([startVirtualPhone(), startModelEndpoint()]);
    desk = await openConsole({ device: phone.address, env: envOf(model) });
    const outside = await openTransports(desk.home, phone.address, envOf(model));
    world = { phone, model, outside, home: desk.home, settle: () => outside.http('phone.inspect') };
    for (const name of ['SHOP_LOGIN', 'LENT'] as const)
      await call('secrets.set', { name, value: planted[name] });
    await outside.cli('secrets', 'share', 'LENT');
    await desk.page.exposeFunction('onRunEvent', (event: { type: string }) => events.push(event));
    await desk.page.evaluate((topic) => {
      const { tapscope, onRunEvent } = window as any;
      tapscope.listen(({ name, value }: any) => name === topic && onRunEvent(value));
    }, runEvents.name);
  });
  beforeEach(async () => {
    await Promise.all([
      world.phone.reset(),
      world.outside.mcp('session.end'),
      world.outside.http('session.end'),
    ]);
  });
  afterAll(async () => {
    await world.outside.close();
    await desk.close();
    await Promise.all([world.phone.stop(), world.model.close()]);
  });

  const { cases } = crossOf(() => world, {
    // The operator types the prompt, and skips every approval.
    async 'the window'(move) {
      const { page } = desk;
      const skip = page.getByRole('region', { name: 'Approval' }).getByRole('button', { name: 'Skip' });
      await page.getByRole('textbox', { name: 'Prompt' }).fill(promptFor(world.model, move));
      events = [];
      await page.keyboard.press('Enter');
      await expect
        .poll(async () => {
          if (await skip.isVisible()) await skip.click({ timeout: 5000 }).catch(() => {});
          return events.map(({ type }) => type).join();
        })
        .toMatch(/run-start.*run-end/);
      return [events, await page.getByRole('region', { name: 'Agent', exact: true }).innerHTML()];
    },
  });
  for (const { name, run } of cases) test(name, { timeout: 180_000 }, run);
});
