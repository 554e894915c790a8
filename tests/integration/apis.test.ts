import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { loadSharp } from '@main/device/images';
import { hasAdb } from '../support/adb-server';
import { cli, cliPath, spawnCli } from '../support/cli';
import { isolatedEnv, temporaryFolder } from '../support/environment';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const token = 'test token!';
const home = temporaryFolder();
let phone: VirtualPhone;
let server: ReturnType<typeof spawnCli>;
let url: string;
let mcp: Client;

const authorised = { Authorization: `Bearer ${token}` };
const get = (path: string, signal?: AbortSignal) =>
  fetch(`${url}/api${path}`, { headers: authorised, signal });

async function post(path: string, body?: unknown) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const response = await fetch(`${url}/api${path}`, { method: 'POST', headers: authorised, body: text });
  return { code: response.status, ...((await response.json()) as any) };
}

/** fetch would not send a Host of our choosing. */
function statusWith(headers: Record<string, string>) {
  return new Promise((resolve, reject) =>
    httpRequest(`${url}/api/action`, { method: 'POST', headers }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end('{"action":"tap","at":[0.5,0.5]}'),
  );
}

async function tool(name: string, args: Record<string, unknown> = {}) {
  const { content, isError, structuredContent } = (await mcp.callTool({ name, arguments: args })) as any;
  const images = content.filter(({ type }) => type === 'image');
  return {
    isError,
    images,
    shown: content.at(-1).text,
    ...(structuredContent ?? JSON.parse(content[0].text)),
  };
}

async function sizeOf(bytes: Uint8Array) {
  const { format, width, height } = await (await loadSharp())(bytes).metadata();
  return [format, width, height];
}

beforeAll(async () => {
  phone = await startVirtualPhone();
  server = spawnCli(['serve', '--port', '0', '--json', '--device', phone.address], {
    home,
    env: { TAPSCOPE_TOKEN: token },
  });
  await Promise.race([
    once(server.child.stdout, 'data'),
    server.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  ({ url } = JSON.parse(server.output.stdout));
  mcp = new Client({ name: 'test', version: '1' });
  const args = [cliPath, 'mcp', '--device', phone.address];
  await mcp.connect(new StdioClientTransport({ command: process.execPath, args, env: isolatedEnv(home) }));
});

beforeEach(() => phone.reset());

afterAll(async () => {
  await mcp?.close();
  server?.child.kill();
  await server?.done;
  await phone?.stop();
});

describe('HTTP', () => {
  test("without --yes, a script's tap on a point is judged by what lies there now", async () => {
    await phone.open('AccountActivity');
    const { nodes } = (await cli(['tree', '--json', '--device', phone.address])).json();
    const [left, top] = nodes.find(({ text }: any) => text === 'Delete account').bounds;
    await phone.open('Launcher');
    expect(await post('/action', { action: 'tap', at: [0.5, 0.01] })).toMatchObject({ sent: true });
    await phone.open('AccountActivity');
    expect(await post('/action', { action: 'tap', at: [(left + 9) / 1080, (top + 9) / 2400] })).toMatchObject(
      {
        code: 403,
        sent: false,
        error: { code: 'needs-approval' },
      },
    );
    expect(await phone.taps()).toHaveLength(1);
  });

  test.runIf(hasAdb)('status names the adb program', async () => {
    const { adb } = (await (await get('/status')).json()) as any;
    expect(adb).toMatchObject({ running: false, version: expect.stringMatching(/^\d+\./) });
    expect(execFileSync(adb.path, ['version'], { encoding: 'utf8' })).toContain(adb.version);
  });

  test('a tap in unit coordinates lands on its pixel', async () => {
    expect(await post('/action', { action: 'tap', at: [0.5, 0.5] })).toMatchObject({
      code: 200,
      ok: true,
      sent: true,
      verified: null,
    });
    await post('/action', { action: 'tap', nx: 1, ny: 0.75, human: true });
    await expect
      .poll(() => phone.taps())
      .toEqual([
        { x: 540, y: 1200 },
        { x: 1079, y: 1800 },
      ]);
  });

  test('a long press holds the finger down', async () => {
    const pressed = post('/action', { action: 'long_press', at: [0.5, 0.7] });
    await expect
      .poll(async () => (await phone.inputs()).at(-1))
      .toMatchObject({ action: 'up', x: 540, y: 1680 });
    const inputs = await phone.inputs();
    expect(inputs[0]).toMatchObject({ action: 'down', x: 540, y: 1680 });
    expect((await pressed).durationMs).toBeGreaterThanOrEqual(590);
  });

  test('no token, a foreign Origin or Host, and bad bodies are refused, and nothing is sent', async () => {
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ Authorization: 'Bearer wrong' })).toBe(401);
    expect(await statusWith({ ...authorised, Origin: 'https://example.com' })).toBe(403);
    expect(await statusWith({ ...authorised, Origin: 'null' })).toBe(403);
    expect(await statusWith({ ...authorised, Host: `example.com:${new URL(url).port}` })).toBe(403);
    expect(await statusWith({ ...authorised, 'Content-Length': String(2 ** 21) })).toBe(413);
    for (const body of [
      '{"action":',
      '[]',
      { action: 'tap' },
      { action: 'fly' },
      { action: 'tap', at: [540, 1200] },
      { action: 'tap', at: [0.5, 0.5], label: 'Notes' },
      { action: 'tap', at: [0.5, 0.5], nx: 0.1, ny: 0.1 },
      { action: 'wheel', notches: 0 },
    ]) {
      expect(await post('/action', body)).toMatchObject({
        code: 400,
        ok: false,
        error: { message: expect.any(String) },
      });
    }
    expect(await post('/nowhere')).toMatchObject({ code: 404 });
    expect((await get('/action')).status).toBe(405);
    expect(await post('/commands/settings.update', {})).toMatchObject({ code: 400 });
    expect(await post('/commands/shell', { line: 'input tap 1 1' })).toMatchObject({
      code: 403,
      sent: false,
    });
    expect(await phone.inputs()).toEqual([]);
    expect(server.output.stdout + server.output.stderr).not.toContain(token);
  });

  test('a body needs no Content-Length: it may be absent, or come in chunks up to the limit', async () => {
    const { host, port } = new URL(url);
    const statusOf = async (path: string, rest: string) => {
      const socket = connect(Number(port), '127.0.0.1');
      socket.write(`POST /api${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${token}\r\n${rest}`);
      const [head] = await once(socket, 'data');
      socket.destroy();
      return String(head).split(' ')[1];
    };
    const chunked = (body: string) =>
      `Transfer-Encoding: chunked\r\n\r\n${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`;
    expect(await statusOf('/close', '\r\n')).toBe('200');
    expect(await statusOf('/action', chunked('{"action":"wait","ms":0}'))).toBe('200');
    expect(await statusOf('/close', chunked(' '.repeat(2 ** 20 + 1)))).toBe('413');
  });

  test('a client that has looked at the screen is gated by what lies under its point', async () => {
    await phone.open('AccountActivity');
    const [{ at }] = (await post('/inspect', { filter: 'Delete account' })).nodes;
    await phone.open('Launcher');
    await post('/inspect');
    await post('/action', { action: 'tap', at: [0.5, 0.7] });
    await phone.open('AccountActivity');
    await (await get('/snapshot?scale=0.1')).arrayBuffer();
    expect(await post('/action', { action: 'tap', at })).toMatchObject({
      code: 403,
      sent: false,
      error: { code: 'needs-approval' },
    });
    expect(await phone.taps()).toEqual([{ x: 540, y: 1680 }]);
  });

  test('status, session, owner and snapshot describe the phone', async () => {
    expect(await post('/session', { maxSize: 800 })).toMatchObject({
      session: { running: true, mode: 'live' },
    });
    expect(await (await get('/status')).json()).toMatchObject({
      device: { model: 'Virtual Phone', width: 1080, height: 2400, android: expect.stringMatching(/^\d/) },
      devices: [{ serial: phone.address }],
      session: { running: true },
      owner: 'ai',
    });
    expect(await post('/stream', { maxSize: 400 })).toMatchObject({ session: { size: { height: 400 } } });
    expect(await post('/stream', { maxSize: 3 })).toMatchObject({ code: 400 });
    expect(await post('/close')).toMatchObject({ session: { running: false } });
    expect(await post('/takeover', { owner: 'ai' })).toMatchObject({ owner: 'ai', driver: 'HTTP client' });
    const snapshot = await get('/snapshot?scale=0.5');
    expect(await sizeOf(new Uint8Array(await snapshot.arrayBuffer()))).toEqual(['png', 540, 1200]);
  });

  test('saved shots stay in the data folder', async () => {
    expect(await post('/settings', { shotsDir: '../elsewhere' })).toMatchObject({ code: 400 });
    expect(await post('/shot', { name: '../up' })).toMatchObject({ code: 400 });
    const { folder } = await post('/settings', { shotsDir: 'mine', cleanup: { maxFiles: 1 } });
    const [first] = (await post('/shot', { name: 'a' })).files;
    const [second] = (await post('/shot', { name: 'b' })).files;
    expect(folder.startsWith(home) && second.startsWith(folder)).toBe(true);
    expect(await post('/settings', { action: 'cleanup' })).toMatchObject({ removed: 1 });
    expect([existsSync(first), existsSync(second)]).toEqual([false, true]);
  });

  test('the video begins with a configuration and a keyframe in the framed format', async () => {
    const leave = new AbortController();
    const response = await get('/video?maxSize=800&maxFps=&bitRate=', leave.signal);
    expect([response.headers.get('x-video-width'), response.headers.get('x-video-height')]).toEqual([
      '360',
      '800',
    ]);
    const packets: Array<{ flag: number; start: number }> = [];
    let rest = Buffer.alloc(0);
    for await (const chunk of response.body!) {
      rest = Buffer.concat([rest, chunk]);
      while (rest.length >= 13 && rest.length >= 13 + rest.readUInt32BE(0)) {
        packets.push({ flag: rest[4]!, start: rest.readUInt32BE(13) });
        rest = rest.subarray(13 + rest.readUInt32BE(0));
      }
      if (packets.length >= 2) break;
    }
    leave.abort();
    expect(packets.slice(0, 2)).toEqual([
      { flag: 1, start: 1 },
      { flag: 2, start: 1 },
    ]);
  });

  test('OpenAPI describes every route from its schema', async () => {
    const { paths } = (await (await get('/openapi.json')).json()) as any;
    const names =
      'status video snapshot session owner takeover action open keyboard inspect shot longshot stream settings skills clipboard apps close commands/swipe';
    expect(Object.keys(paths)).toEqual(
      expect.arrayContaining(names.split(' ').map((name) => `/api/${name}`)),
    );
    expect(
      paths['/api/action'].post.requestBody.content['application/json'].schema.properties.action.enum,
    ).toContain('long_press');
  });
});

describe('MCP, through the host that is already running', () => {
  test('it offers the twelve tools, the diagnostics and a prompt', async () => {
    const names = (await mcp.listTools()).tools.map(({ name }) => name);
    const twelve =
      'status apps open screenshot longshot inspect action keyboard clipboard stream preset takeover';
    expect(names.slice(0, 12).sort()).toEqual(
      twelve
        .split(' ')
        .map((name) => `phone_${name}`)
        .sort(),
    );
    expect(names).toEqual(expect.arrayContaining(['agent_run', 'logs_query']));
  });

  test('an agent opens an app, reads it, taps a node and types', async () => {
    expect((await tool('phone_apps', { filter: 'notes', launchable: true })).apps).toHaveLength(1);
    expect(await tool('phone_open', { package: 'Notes' })).toMatchObject({ isError: false, verified: true });
    const [title] = (await tool('phone_inspect', { filter: 'title' })).nodes.filter(
      (node: any) => node.clickable,
    );
    expect(await tool('phone_action', { action: 'tap', node: title.node })).toMatchObject({
      targets: [{ by: 'tree', at: title.at }],
    });
    expect(await tool('phone_keyboard', { text: '你好 MCP' })).toMatchObject({ verified: true });
    expect((await phone.state()).fields.title).toBe('你好 MCP');
    await tool('phone_clipboard', { text: 'from MCP' });
    expect((await phone.state()).clipboard).toBe('from MCP');
    expect(await post('/owner')).toMatchObject({ driver: 'MCP agent' });
  });

  test('a step answers with what changed and the new list, whose numbers the next step takes', async () => {
    await phone.open('SignInActivity');
    const numberOf = (list: string, line: string) => Number(new RegExp(`\\[(\\d+)] ${line}`).exec(list)![1]);
    const { shown } = await tool('phone_inspect');
    const typed = await tool('phone_keyboard', { text: 'ada@example.com', node: numberOf(shown, 'field') });
    expect(typed).toMatchObject({
      verified: true,
      shown: expect.stringMatching(/^Now: .*"ada@example.com"/),
    });
    const home = await tool('phone_action', { action: 'key', key: 'HOME' });
    expect(home.shown).toMatch(/^This is another screen/);
    const opened = await tool('phone_action', {
      action: 'tap',
      node: numberOf(home.shown, 'button "Settings"'),
    });
    expect(opened.shown).toContain('"Bluetooth"');
  });

  test('several actions go in one call, are all checked first, and end at a failure', async () => {
    const back = { action: 'key', key: 'BACK' };
    const wrong = await tool('phone_action', { actions: [back, { action: 'drag', from: [0, 0] }] });
    expect([wrong.error.code, await phone.keys()]).toEqual(['usage', []]);
    const fails = { action: 'key', key: 'HOME', check: { textPresent: 'Nowhere', timeoutMs: 0 } };
    const result = await tool('phone_action', { actions: [back, fails, back] });
    expect(result).toMatchObject({
      isError: true,
      sent: true,
      notBegun: 1,
      steps: [{ ok: true }, { ok: false }],
    });
    expect(await phone.keys()).toEqual([4, 3]);
  });

  test('its schemas keep to what every provider takes', async () => {
    const schemas = JSON.stringify((await mcp.listTools()).tools.map(({ inputSchema }) => inputSchema));
    expect(schemas).not.toMatch(
      /\\p\{|"(\$ref|\$defs|oneOf|allOf|const|propertyNames|exclusiveM\w+|prefixItems)":/,
    );
  });

  test('a picture is image content, and a blank one is named instead (scrcpy 2747)', async () => {
    const { images } = await tool('phone_screenshot', { scale: 0.25 });
    expect(await sizeOf(Buffer.from(images[0].data, 'base64'))).toEqual(['png', 270, 600]);
    await phone.open('VaultActivity');
    expect(await tool('phone_screenshot')).toMatchObject({
      isError: true,
      images: [],
      error: { message: expect.stringContaining('secure-window') },
    });
  });

  test('it runs a prompt and a preset', async () => {
    const run = await tool('agent_run', { prompt: 'open Settings, expect "Bluetooth"' });
    expect(run).toMatchObject({ isError: false, outcome: 'passed' });
    expect((await phone.state()).package).toBe('com.android.settings');
    const { folder } = await tool('phone_preset');
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, 'demo.json'),
      JSON.stringify({ actions: { middle: { type: 'tap', at: [0.5, 0.05] } } }),
    );
    expect(await tool('phone_preset', { name: 'middle' })).toMatchObject({ isError: false });
    expect(await phone.taps()).toEqual([{ x: 540, y: 120 }]);
  });

  test('`tapscope stop` ends a forwarded call', async () => {
    const call = tool('phone_action', { action: 'long_press', at: [0.5, 0.7], ms: 60_000 });
    await expect.poll(() => phone.pointersDown()).toHaveLength(1);
    expect((await cli(['stop'], { home })).stdout).toBe('Stopped.\n');
    expect(await call).toMatchObject({ isError: true, status: 'stopped' });
    await expect.poll(() => phone.pointersDown()).toEqual([]);
  });

  test('a cancelled call lifts its finger', async () => {
    const cancel = new AbortController();
    const args = { action: 'long_press', at: [0.5, 0.7], ms: 60_000 };
    const call = mcp.callTool({ name: 'phone_action', arguments: args }, undefined, {
      signal: cancel.signal,
    });
    await expect.poll(() => phone.pointersDown()).toHaveLength(1);
    cancel.abort();
    await expect(call).rejects.toThrow(/abort/i);
    await expect.poll(() => phone.pointersDown()).toEqual([]);
  });
});

test('the command line taps and types in a process of its own', async () => {
  const call = (...args: string[]) => cli([...args, '--json', '--device', phone.address]);
  // The server has another data folder, so it would be another tool that holds UiAutomation.
  server.child.kill('SIGINT');
  await server.done;
  await phone.open('NoteActivity');
  const tapped = await call('tap', '--text', 'Title');
  expect(tapped.json()).toMatchObject({ by: 'tree', sent: true });
  expect((await phone.taps()).map(({ x, y }) => [x, y])).toEqual([tapped.json().point]);
  expect((await call('type', '100%s $x')).json()).toMatchObject({ verified: true });
  expect((await phone.state()).fields.title).toBe('100%s $x');

  await phone.open('CanvasActivity');
  const blind = await call('type', 'abc');
  expect([blind.code, blind.json().verified]).toEqual([0, null]);
  expect((await call('tap', '12')).code).toBe(2);
});
