import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from '@playwright/test';
import { type OpenConsole, openConsole } from '../support/console';
import { temporaryFolder } from '../support/environment';

/** Opens a snapshot dialog that answers with `path`, and gives the folder in which it opened. */
async function dialogFolder({ app, page }: OpenConsole, path: string) {
  await app.evaluate(({ dialog }, answer) => {
    Object.assign(globalThis, { opened: null });
    dialog.showOpenDialog = async (_: unknown, options?: any) => {
      Object.assign(globalThis, { opened: options.defaultPath ?? 'anywhere' });
      return { canceled: false, filePaths: [answer] };
    };
  }, path);
  await page.getByRole('button', { name: 'Start a virtual phone' }).first().waitFor();
  await page.keyboard.press('ControlOrMeta+o');
  await expect.poll(() => app.evaluate(() => (globalThis as any).opened)).not.toBeNull();
  return app.evaluate(() => (globalThis as any).opened);
}

test("a dialog's folder and the window's size outlive a restart, and Settings gives a host's entry", async () => {
  const file = join(temporaryFolder(), 'absent.tapsnap');
  const first = await openConsole({ size: { width: 1100, height: 700 } });
  expect(await dialogFolder(first, file)).toBe('anywhere');
  await first.close();

  const second = await openConsole({ home: first.home });
  const { page } = second;
  try {
    expect(await dialogFolder(second, file)).toBe(dirname(file));
    expect(await page.evaluate(() => innerWidth)).toBe(1100);

    await page.keyboard.press('ControlOrMeta+,');
    await page.getByText('Control and APIs').click();
    await page.getByRole('combobox', { name: 'Host' }).selectOption('vscode');
    await page.getByRole('button', { name: 'Copy MCP entry' }).click();
    await expect.poll(second.clipboardText).toContain('"servers"');
    const { args, env } = JSON.parse(await second.clipboardText()).servers.tapscope;
    expect([args.slice(-3), env.TAPSCOPE_HOME]).toEqual([['mcp', '--tools', 'core'], first.home]);
  } finally {
    await second.close();
  }
});

test('as on macOS, Option with a digit and Command+H are left to the system', async () => {
  const { page, close } = await openConsole();
  try {
    await page.addInitScript(() => Object.defineProperty(navigator, 'userAgent', { value: 'Macintosh' }));
    await page.reload();
    await page.getByRole('button', { name: 'Start a virtual phone' }).first().waitFor();
    const isTaken = (press: KeyboardEventInit) =>
      page.evaluate(
        (init) =>
          !document.body.dispatchEvent(
            new KeyboardEvent('keydown', { ...init, bubbles: true, cancelable: true }),
          ),
        press,
      );
    await expect.poll(() => isTaken({ key: '@', code: 'Digit2', altKey: true, metaKey: true })).toBe(true);
    expect(await isTaken({ key: '@', code: 'Digit2', altKey: true })).toBe(false);
    expect(await isTaken({ key: 'h', code: 'KeyH', metaKey: true })).toBe(false);
  } finally {
    await close();
  }
});

test('the first screen offers the vision models of Ollama and LM Studio, and one click chooses one', async () => {
  const answers: Record<string, object> = {
    '/api/tags': { models: [{ name: 'llama3' }, { name: 'qwen3-vl:8b' }, { name: 'far', remote_host: 'x' }] },
    '/api/v0/models': {
      data: [
        { id: 'mai-ui-8b', type: 'vlm' },
        { id: 'embed', type: 'embeddings' },
      ],
    },
  };
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const shown = { capabilities: body.includes('llama3') ? ['completion'] : ['completion', 'vision'] };
      response.end(JSON.stringify(answers[request.url!] ?? shown));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const opened = await openConsole({ env: { TAPSCOPE_LOCAL_SERVERS: origin } });
  try {
    const offered = opened.page.getByRole('region', { name: 'Models on this computer' }).getByRole('button');
    await expect(offered).toHaveText(['Use qwen3-vl:8b (Ollama)', 'Use mai-ui-8b (LM Studio)']);
    await offered.last().click();
    await expect(offered).toHaveCount(0);
    const { models } = JSON.parse(readFileSync(join(opened.home, 'settings.json'), 'utf8'));
    expect(models.planner).toMatchObject({ name: 'mai-ui-8b', baseUrl: `${origin}/v1` });
  } finally {
    await opened.close();
    server.close();
  }
});
