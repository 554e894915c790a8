import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { chromium, expect, test } from '@playwright/test';
import { outsideHost, startCompanyProxy } from '../support/company-network';
import { pagePoint, picture } from '../support/console';
import { isolatedEnv, repository, temporaryFolder } from '../support/environment';
import { startModelEndpoint } from '../support/model-endpoint';
import { startVirtualPhone } from '../support/virtual-phone';

const run = promisify(execFile);
const npm = (cwd: string, ...args: string[]) => run('npm', args, { cwd, maxBuffer: 1e8 });

/** The commands and MCP with no display, then the console, all from a folder that is not the project's. */
async function smokeTest(command: string) {
  const home = temporaryFolder();
  const env = isolatedEnv(home);
  const { DISPLAY: _, ...noDisplay } = env;
  const root = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const json = async (...args: string[]) =>
    JSON.parse((await run(command, [...root, ...args, '--json'], { cwd: home, env: noDisplay })).stdout);
  const phone = await startVirtualPhone();
  const device = ['--device', phone.address];
  try {
    expect(await json('shot', '--out', 'a.jpg', ...device)).toMatchObject({
      size: { width: 1080, height: 2400 },
    });
    expect(await json('run', 'open Settings, tap "Wi-Fi", expect "Name"', ...device)).toMatchObject({
      outcome: 'passed',
    });
    expect((await phone.state()).activity).toBe('WifiActivity');
    await expect(json('tap', 'ten', '1')).rejects.toMatchObject({ code: 2 });

    // Maestro's JavaScript runs in a worker, which loads its own file and QuickJS from the package.
    writeFileSync(join(home, 'name.js'), 'output.name = "net-" + [1, 2, 3].map((n) => n * 2).join("");');
    writeFileSync(
      join(home, 'script.yaml'),
      'appId: com.android.settings\n---\n- runScript: name.js\n- tapOn: Name\n- inputText: ${output.name.toUpperCase()}\n- assertVisible: NET-246\n',
    );
    expect(await json('run', 'script.yaml', ...device)).toMatchObject({ outcome: 'passed' });
    expect(Object.values((await phone.state()).fields)).toContain('NET-246');

    const model = await startModelEndpoint();
    const proxy = await startCompanyProxy(Number(new URL(model.baseUrl).port));
    const company = {
      ...model.env(),
      TAPSCOPE_MODEL_BASE_URL: `https://${outsideHost}/v1`,
      https_proxy: proxy.url,
      TAPSCOPE_CA_FILE: proxy.certificate,
    };
    // The scripted reply does not pass the test, and it is enough that it was asked for.
    await run(command, [...root, 'models', 'test'], { env: { ...noDisplay, ...company } }).catch(() => {});
    proxy.close();
    await model.close();
    expect(model.requests[0]?.headers.host).toBe(outsideHost);

    await phone.reset();
    const client = new Client({ name: 'smoke-test', version: '1' });
    const { command: server, args } = await json('mcp-config', ...device);
    await client.connect(new StdioClientTransport({ command: server, args, cwd: home, env: noDisplay }));
    const shot = await client.callTool({ name: 'phone_screenshot', arguments: {} });
    expect(shot.content).toContainEqual(expect.objectContaining({ type: 'image' }));
    await client.callTool({ name: 'phone_action', arguments: { action: 'tap', at: [0.5, 0.5] } });
    await expect.poll(() => phone.taps()).toEqual([{ x: 540, y: 1200 }]);
    await client.close();

    await phone.reset();
    const app = spawn(command, [...root, '--remote-debugging-port=0', ...device], {
      cwd: home,
      env,
      stdio: 'ignore',
    });
    const closed = once(app, 'exit');
    try {
      const port = () => readFileSync(join(home, 'window/DevToolsActivePort'), 'utf8').split('\n')[0];
      await expect(() => port()).toPass();
      const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port()}`);
      await expect.poll(() => browser.contexts()[0]?.pages()).toHaveLength(1);
      const page = browser.contexts()[0]!.pages()[0]!;
      await expect(picture(page)).toHaveAttribute('data-showing', 'true');
      await expect(page.getByText('Showing screenshots instead of video.')).toBeHidden();
      await page.mouse.click(...(await pagePoint(page, 540, 600)));
      await expect
        .poll(async () => (await phone.inputs())[0])
        .toMatchObject({ kind: 'touch', source: 'scrcpy' });

      await page.keyboard.press('ControlOrMeta+k');
      await page.keyboard.type('virtual phone');
      await page.keyboard.press('Enter');
      await expect.poll(async () => (await json('devices')).devices).toHaveLength(2);
    } finally {
      app.kill();
      await closed;
    }
    await expect.poll(async () => (await phone.resources()).connections).toBe(0);
  } finally {
    await phone.stop();
  }
}

async function install(what: string) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'package.json'), '{}');
  await npm(folder, 'install', '--no-audit', '--no-fund', what);
  return join(folder, 'node_modules/.bin/tapscope');
}

test('the Linux directory build', async () => {
  test.skip(process.platform !== 'linux', 'The other systems have their own builds.');
  await npm(repository, 'run', 'dist', '--', '--dir');
  const folder = temporaryFolder();
  cpSync(join(repository, 'dist/linux-unpacked'), folder, { recursive: true, verbatimSymlinks: true });
  expect(readdirSync(join(folder, 'resources/licenses'))).toEqual(
    expect.arrayContaining(['LGPL-3.0-or-later.txt', expect.stringMatching(/^sharp-libvips/)]),
  );
  await smokeTest(join(folder, 'tapscope'));
});

test("npm pack's tarball", async () => {
  const folder = temporaryFolder();
  const { stdout } = await npm(repository, 'pack', '--silent', '--pack-destination', folder);
  await smokeTest(await install(join(folder, stdout.trim().split('\n').at(-1)!)));
});

test('a git URL', async () => {
  const folder = temporaryFolder();
  await run('git', ['clone', '--quiet', repository, folder]);
  await smokeTest(await install(`git+${pathToFileURL(folder).href}`));
});
