/** What differs on users' machines, each imitated by its cause. */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { zipSync } from 'fflate';
import { fetch } from 'undici';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import {
  electronPackageFolder,
  findElectron,
  requireElectron,
  sandboxSwitches,
} from '@main/setup/electron-process';
import { reasonOf } from '@main/setup/run-program';
import { download } from '@main/setup/phone-programs';
import { createDispatcher } from '@main/support/network';
import { cli, spawnCli } from '../support/cli';
import { outsideHost, startCompanyProxy } from '../support/company-network';
import { isolatedEnv, repository, temporaryFolder } from '../support/environment';
import { startModelEndpoint } from '../support/model-endpoint';

afterEach(() => void vi.unstubAllEnvs());

function put(path: string, content: string) {
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, content, { mode: 0o755 });
  return path;
}

/** The variables that put a shell script in Electron's place. It notes its arguments in `arguments`. */
function standIn(script: string) {
  const folder = temporaryFolder();
  put(join(folder, 'electron'), `#!/bin/sh\nprintf '%s\\n' "$@" > "$TAPSCOPE_HOME/arguments"\n${script}\n`);
  return { ELECTRON_OVERRIDE_DIST_PATH: folder, DISPLAY: process.env.DISPLAY ?? ':0' };
}

test("the runtime is found in conda-forge's place, and before that in Electron's own", () => {
  vi.stubEnv('ELECTRON_OVERRIDE_DIST_PATH', '');
  const places = { npm: temporaryFolder(), conda: temporaryFolder() };
  expect(findElectron(places)).toBeNull();
  expect(put(join(places.conda, 'electron'), '')).toBe(findElectron(places)?.path);
  put(join(places.npm, 'path.txt'), 'Electron.app/Contents/MacOS/Electron');
  const own = put(join(places.npm, 'dist/Electron.app/Contents/MacOS/Electron'), '');
  expect(findElectron(places)?.path).toBe(own);
});

describe('as on Windows', () => {
  const likeWindows = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(repository, 'tests/support/like-windows.cjs'))}`,
  };

  test('the virtual phone lives, the app serves MCP for it, and no profile is left', async () => {
    const temporary = temporaryFolder();
    const env = { ...likeWindows, TMPDIR: temporary, TEMP: temporary };
    const { child, output, done, home } = spawnCli(['virtual', '--json'], { env });
    const mcp = new Client({ name: 'test', version: '1' });
    try {
      await expect.poll(() => output.stdout, { timeout: 90_000 }).toContain('\n');
      expect(existsSync(join(home, 'imitated'))).toBe(true);
      const device = `localhost:${JSON.parse(output.stdout).port}`;
      const args = [repository, ...sandboxSwitches(), '--', '--device', device, 'mcp'];
      const transport = { command: requireElectron(), args, env: isolatedEnv(home, likeWindows) };
      await mcp.connect(new StdioClientTransport({ ...transport, stderr: 'ignore' }));
      const { content } = (await mcp.callTool({ name: 'displays', arguments: {} })) as any;
      expect(JSON.parse(content[0].text)[0].size).toEqual({ width: 1080, height: 2400 });
    } finally {
      await mcp.close();
      child.kill();
    }
    await done;
    if (process.platform === 'win32') return; // There a signal ends the launcher before it can tidy up.
    expect(child.exitCode).toBe(0);
    expect(readdirSync(temporary).filter((name) => name.startsWith('tapscope-phone'))).toEqual([]);
  });

  test.runIf(process.platform === 'linux')('no word of ours reaches Electron before --', async () => {
    const { home } = await cli(['virtual', '--replay', 'file:a.png', 'b.xml'], { env: standIn('exit 1') });
    const words = readFileSync(join(home, 'arguments'), 'utf8').split('\n');
    expect(words.indexOf('--')).toBeGreaterThan(0);
    expect(words.indexOf('file:a.png')).toBeGreaterThan(words.indexOf('--'));
    expect(readFileSync(join(repository, 'resources/windows/tapscope.cmd'), 'utf8')).toContain('.exe" -- %*');
  });
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  const ubuntu = standIn(
    `echo '[7:0101/000000.000000:FATAL:sandbox/linux/suid/client/setuid_sandbox_host.cc:166] The SUID sandbox helper binary was found, but is not configured correctly.' >&2; kill -TRAP $$`,
  );

  test.each([['setup'], ['virtual'], ['--device=a']])(
    '`%s` gives the cure for a sandbox that cannot start',
    async (word) => {
      const { code, stdout, stderr } = await cli([word], { env: ubuntu });
      expect([code, stdout]).toEqual([1, '']);
      expect(stderr).toContain(`sudo chmod 4755 '${ubuntu.ELECTRON_OVERRIDE_DIST_PATH}/chrome-sandbox'`);
    },
  );

  test('--no-sandbox is handed on, and is not added for a user who did not ask', () => {
    const user = vi.spyOn(process, 'getuid').mockReturnValue(1000);
    expect(sandboxSwitches()).toEqual([]);
    process.argv.push('--no-sandbox');
    expect(sandboxSwitches()).toEqual([process.argv.pop()]);
    user.mockRestore();
  });

  test("the console's terminal shows our messages, and not Chromium's", async () => {
    const env = standIn(`cat >&2 <<END
[9:1226/105302.882667:ERROR:dbus/bus.cc:405] Failed to connect to the bus

(electron:9): Gtk-WARNING **: 10:53:02.000: Theme parsing error
libva error: vaGetDriverNameByIndex() failed
A message of ours
END`);
    expect(await cli([], { env })).toMatchObject({ code: 0, stderr: 'A message of ours\n' });
  });
});

describe("behind a company's proxy and certificate", () => {
  const zip = zipSync({ electron: Uint8Array.of(1), version: Uint8Array.of(1) });
  const files = createServer(({ url }, response) =>
    url!.includes('absent') ? response.writeHead(404).end() : response.end(zip),
  );
  let proxy: Awaited<ReturnType<typeof startCompanyProxy>>;
  const noOtherProxy = {
    https_proxy: '',
    http_proxy: '',
    no_proxy: '',
    NO_PROXY: '',
    npm_config_noproxy: '',
  };

  beforeAll(async () => {
    await once(files.listen(0, '127.0.0.1'), 'listening');
    proxy = await startCompanyProxy((files.address() as AddressInfo).port);
  });
  afterAll(() => [files, proxy].forEach((server) => server.close()));

  test('a download works, and one that fails says why', async () => {
    for (const [name, value] of Object.entries({ ...noOtherProxy, HTTPS_PROXY: proxy.url }))
      vi.stubEnv(name, value);
    const outcome = (path: string) => download(`https://${outsideHost}/${path}`).catch(reasonOf);
    expect(await outcome('file')).toMatch(/self.signed certificate/);
    vi.stubEnv('TAPSCOPE_CA_FILE', proxy.certificate);
    expect(await outcome('file')).toEqual(zip);
    expect(await outcome('absent')).toBe('the server answered 404');
  });

  test("Electron's own installer uses npm's proxy, and its failure says why", async () => {
    const folder = temporaryFolder();
    for (const name of ['install.js', 'package.json'])
      cpSync(join(electronPackageFolder(), name), join(folder, name));
    symlinkSync(join(repository, 'node_modules'), join(folder, 'node_modules'), 'junction');
    const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const hash = createHash('sha256').update(zip).digest('hex');
    put(
      join(folder, 'checksums.json'),
      JSON.stringify({ [`electron-v${version}-${process.platform}-${process.arch}.zip`]: hash }),
    );
    // In another process, because the installer is waited for without an event loop, which the proxy here needs.
    const script = `import('@main/setup/electron-runtime').then((it) => it.downloadElectron(process.argv[1]))`;
    const install = (env: object) =>
      promisify(execFile)(
        process.execPath,
        ['--import', 'tsx', '--input-type=module', '-e', script, folder],
        {
          cwd: repository,
          env: isolatedEnv(folder, {
            ...noOtherProxy,
            HTTPS_PROXY: '',
            npm_config_https_proxy: proxy.url,
            ELECTRON_MIRROR: `https://${outsideHost}/`,
            electron_config_cache: join(folder, 'cache'),
            ...env,
          }),
        },
      );
    await expect(install({})).rejects.toThrow(/self.signed certificate/);
    await install({ npm_config_cafile: proxy.certificate });
    expect(existsSync(join(folder, 'dist/electron'))).toBe(true);
  });

  test("the system's proxy is used when no variable names one", async () => {
    const url = `https://${outsideHost}/file`;
    const systemProxy = async (asked: string) => (asked === url ? `PROXY ${proxy.host};DIRECT` : 'DIRECT');
    const dispatcher = await createDispatcher(url, {
      env: { TAPSCOPE_CA_FILE: proxy.certificate },
      systemProxy,
    });
    expect((await fetch(url, { dispatcher })).status).toBe(200);
    await dispatcher.destroy();
  });

  test('a model is reached from inside Electron, with no NODE_EXTRA_CA_CERTS', async () => {
    const model = await startModelEndpoint();
    const toModel = await startCompanyProxy(Number(new URL(model.baseUrl).port));
    const env = isolatedEnv(temporaryFolder(), {
      ...model.env(),
      ...noOtherProxy,
      TAPSCOPE_MODEL_BASE_URL: `https://${outsideHost}/v1`,
      HTTPS_PROXY: toModel.url,
      TAPSCOPE_CA_FILE: toModel.certificate,
    });
    delete env.NODE_EXTRA_CA_CERTS;
    await promisify(execFile)(requireElectron(), [repository, ...sandboxSwitches(), '--', 'models', 'test'], {
      env,
    }).catch(() => {});
    toModel.close();
    await model.close();
    expect(toModel.tunnels[0]).toBe(`${outsideHost}:443`);
    expect(model.requests[0]?.headers.host).toBe(outsideHost);
  });
});
