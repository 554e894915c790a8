import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from '@playwright/test';
import { cliPath, spawnCli } from '../support/cli';
import { openConsole, pagePoint, phoneMenu, type OpenConsole } from '../support/console';
import { isolatedEnv } from '../support/environment';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let window: OpenConsole;
let mcp: Client;

async function tool(name: string, args: Record<string, unknown>) {
  const { content } = (await mcp.callTool({ name, arguments: args })) as any;
  return JSON.parse(content[0].text);
}

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  phone = await startVirtualPhone();
  window = await openConsole({
    device: phone.address,
    size: { width: 1280, height: 720 },
    env: { TAPSCOPE_TOKEN: 'e2e' },
  });
  mcp = new Client({ name: 'test', version: '1' });
  await mcp.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cliPath, 'mcp'],
      env: isolatedEnv(window.home),
    }),
  );
});

test.afterAll(async () => {
  await mcp?.close();
  await window?.close();
  await phone?.stop();
});

test.afterEach(() => expect(window.problems).toEqual([]));

test("an outside agent's tap on Pay waits for the operator, who skips one and moves the next", async () => {
  const { page } = window;
  await phone.open('CheckoutActivity');
  const card = page.getByRole('region', { name: 'Approval' });

  let step = tool('phone_action', { action: 'tap', label: 'Pay' });
  await expect(card).toContainText('it touches "Pay');
  await expect(page.getByLabel('Owner')).toHaveText('MCP agent driving');
  await page.screenshot({ path: test.info().outputPath('approval.png') });
  await card.getByRole('button', { name: 'Skip' }).click();
  expect(await step).toMatchObject({ status: 'skipped', sent: false });

  step = tool('phone_action', { action: 'tap', label: 'Pay' });
  await expect(card).toBeVisible();
  const marker = page.getByRole('button', { name: /^Planned touch/ });
  const planned = await marker.getAttribute('aria-label');
  await marker.hover();
  await page.mouse.down();
  await page.mouse.move(...(await pagePoint(page, 300, 1500)));
  await page.mouse.up();
  await expect(marker).not.toHaveAttribute('aria-label', planned!);
  expect(await phone.inputs()).toEqual([]);
  await card.getByRole('button', { name: 'Approve' }).click();
  const [{ by, point }] = (await step).targets;
  expect(by).toBe('operator');
  expect(Math.hypot(point[0] - 300, point[1] - 1500)).toBeLessThan(10);
  expect(await phone.taps()).toEqual([{ x: point[0], y: point[1] }]);
  expect((await phone.state()).shop.orders).toEqual([]);
});

test('touching the stage takes control from MCP and HTTP until it is handed back', async () => {
  const { page } = window;
  await page.getByRole('button', { name: 'Settings', exact: true }).first().click();
  await page.getByText('Control and APIs').click();
  await page.getByLabel('Port', { exact: true }).fill('0');
  await page.getByRole('switch', { name: 'Serve the HTTP API' }).click();
  const url = await page.getByText(/^http:\/\/127\.0\.0\.1:\d+\/api$/).textContent();
  await page.screenshot({ path: test.info().outputPath('settings.png') });
  await page.keyboard.press('Escape');
  const post = (path: string, body: object) =>
    fetch(`${url}${path}`, {
      method: 'POST',
      headers: { Authorization: 'Bearer e2e' },
      body: JSON.stringify(body),
    });

  await tool('phone_takeover', { owner: 'ai' });
  await page.mouse.click(...(await pagePoint(page, 300, 1500)));
  await expect(page.getByLabel('Owner')).toHaveText('You have control');
  await expect.poll(async () => (await phone.inputs()).length).toBe(4);
  await phone.clearInputs();
  const refused = { error: { code: 'taken-over' } };
  const home = { action: 'key', key: 'HOME', human: true };
  expect(await tool('phone_takeover', { owner: 'ai' })).toMatchObject(refused);
  expect(await tool('phone_action', home)).toMatchObject(refused);
  expect((await post('/action', home)).status).toBe(409);
  expect(await (await post('/owner', {})).json()).toMatchObject({ owner: 'human' });
  expect(await phone.inputs()).toEqual([]);

  await page.getByRole('button', { name: 'Hand back' }).click();
  await expect(page.getByText('You have control')).toBeHidden();
  expect((await post('/action', home)).status).toBe(200);
  await expect.poll(async () => (await phone.state()).activity).toBe('Launcher');
});

test("an outside agent's session is ended in the window, and saved as a flow", async () => {
  const { page } = window;
  const feeds = page.getByRole('region', { name: 'Agent', exact: true }).getByRole('article');
  const end = feeds.getByRole('button', { name: 'End session' });
  await tool('session_end', {});
  await phone.open('CatalogActivity');
  expect(await tool('phone_action', { action: 'tap', label: 'Cart' })).toMatchObject({ sent: true });
  await end.last().click();
  // That of the HTTP client above goes on.
  await expect(end).toHaveCount(1);
  await expect(feeds.last()).toContainText('Done, unverified');
  await expect(page.getByLabel('Owner')).toBeHidden();
  await feeds.last().getByRole('button', { name: 'Make a flow' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Flows' })).toContainText(/tap:.*Cart/);
});

test('a secret from Settings is typed into the phone, stays out of the page, and can be forgotten', async () => {
  const { page } = window;
  const secrets = page.getByRole('region', { name: 'Secrets' });
  const openSecrets = async () => {
    await page.getByRole('button', { name: 'Agent settings' }).click();
    await secrets.scrollIntoViewIfNeeded();
  };
  await openSecrets();
  await secrets.getByLabel('Name of the secret').fill('my word');
  await expect(secrets).toContainText('A name is letters, digits and _');
  await secrets.getByLabel('Name of the secret').fill('WORD');
  await secrets.getByLabel('Value of the secret').fill('correct horse');
  await secrets.getByRole('button', { name: 'Save' }).click();
  await expect(secrets).toContainText('${WORD}');
  await page.keyboard.press('Escape');

  await phone.open('WifiActivity');
  await page.getByRole('textbox', { name: 'Prompt' }).fill('type "${WORD}" into "Name"');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article').last()).toContainText('1 of 1');
  expect(Object.values((await phone.state()).fields)).toContain('correct horse');
  expect(await page.content()).not.toContain('correct horse');

  await openSecrets();
  const sharing = secrets.getByLabel('Share WORD with outside agents');
  await expect(sharing).not.toBeChecked();
  await sharing.click();
  await expect(sharing).toBeChecked();
  await secrets.getByRole('button', { name: 'Forget WORD' }).click();
  await expect(secrets).not.toContainText('${WORD}');
  await page.keyboard.press('Escape');
});

test('the console takes a long screenshot and works the clipboard', async () => {
  const { page } = window;
  await phone.open('Settings');
  const file = join(window.home, 'long.png');
  await window.answerDialogs(file);
  await phoneMenu(page, 'Long screenshot…');
  await page.getByRole('button', { name: 'Capture…' }).click();
  await expect(page.getByRole('img', { name: 'The long screenshot' })).toBeVisible({ timeout: 60_000 });
  await page.screenshot({ path: test.info().outputPath('longshot.png') });
  const scrolled = Math.max(...Object.values((await phone.state()).scroll));
  expect(Math.abs(readFileSync(file).readUInt32BE(20) - 2400 - scrolled)).toBeLessThanOrEqual(1);
  await page.keyboard.press('Escape');

  await phoneMenu(page, 'Phone clipboard…');
  await page.getByLabel('Clipboard text').fill('to the phone');
  await page.getByRole('button', { name: 'Send to phone' }).click();
  await expect(page.getByText("It is on the phone's clipboard.")).toBeVisible();
  expect((await phone.state()).clipboard).toBe('to the phone');
  await phone.setClipboard('and back');
  await page.getByRole('button', { name: 'Read from phone' }).click();
  await expect(page.getByLabel('Clipboard text')).toHaveValue('and back');
});

test('`tapscope serve` moves into a console that opens later, and out again when it closes', async () => {
  const serve = spawnCli(['serve', '--port', '0', '--json', '--device', phone.address]);
  try {
    await once(serve.child.stdout, 'data');
    const { url, token } = JSON.parse(serve.output.stdout);
    const throughConsole = () =>
      fetch(`${url}/api/owner`, { method: 'POST', headers: { Authorization: `Bearer ${token}` } }).then(
        async (response) => ((await response.json()) as any).console,
        () => 'unreachable',
      );
    expect(await throughConsole()).toBe(false);
    const later = await openConsole({ home: serve.home });
    await expect.poll(throughConsole).toBe(true).finally(later.close);
    await expect.poll(throughConsole).toBe(false);
  } finally {
    serve.child.kill();
  }
  expect((await serve.done).code).toBe(0);
});
