import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { loadSharp } from '@main/device/images';
import { tilesOf } from '@main/device/longshot/tiles';
import { cli, spawnCli } from '../support/cli';
import { temporaryFolder } from '../support/environment';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const home = temporaryFolder();
let phone: VirtualPhone;
let server: ReturnType<typeof spawnCli>;
let mcp: Client;

/** Starts the server as a desktop host would: from the printed entry, with no PATH and in another folder. */
async function connect() {
  const { stdout } = await cli(['mcp-config', 'cursor', '--device', phone.address], { home });
  const { command, args, env } = JSON.parse(stdout).mcpServers.tapscope;
  const client = new Client({ name: 'Test host', version: '1' });
  const bare = { ...env, PATH: '', HOME: home, TAPSCOPE_USB: '0' };
  await client.connect(new StdioClientTransport({ command, args, env: bare, cwd: temporaryFolder() }));
  return client;
}

async function tool(name: string, args: Record<string, unknown> = {}, client = mcp) {
  const { content, isError, structuredContent } = (await client.callTool({ name, arguments: args })) as any;
  const images = content.filter(({ type }) => type === 'image');
  return {
    isError,
    images,
    shown: content.at(-1).text,
    ...(structuredContent ?? JSON.parse(content[0].text)),
  };
}

async function post(path: string, body: object = {}, session = 'script') {
  const response = await fetch(`${JSON.parse(server.output.stdout).url}/api${path}`, {
    method: 'POST',
    headers: { Authorization: 'Bearer token', 'X-Tapscope-Session': session },
    body: JSON.stringify(body),
  });
  return (await response.json()) as any;
}

function saveFlow(name: string, text: string) {
  mkdirSync(join(home, 'flows'), { recursive: true });
  writeFileSync(join(home, 'flows', name), text);
}

beforeAll(async () => {
  phone = await startVirtualPhone();
  const words = ['serve', '--port', '0', '--yes', '--json', '--device', phone.address];
  server = spawnCli(words, { home, env: { TAPSCOPE_TOKEN: 'token' } });
  await once(server.child.stdout, 'data');
  mcp = await connect();
});

beforeEach(async () => {
  await tool('session_end');
  await phone.reset();
});

afterAll(async () => {
  await mcp?.close();
  server?.child.kill();
  await server?.done;
  await phone?.stop();
});

test("a host's entry has absolute paths and no key, and offers fifteen tools", async () => {
  expect((await mcp.listTools()).tools).toHaveLength(15);
  await expect(tool('shell', { line: 'true' })).rejects.toThrow('no tool "shell"');
  const env = { TAPSCOPE_MODEL_API_KEY: 'sk-0123456789', TAPSCOPE_FLOWS: 'my flows' };
  const { command, args, text } = (await cli(['mcp-config', 'codex', '--json'], { home, env })).json();
  expect([command, args[0]].map(isAbsolute)).toEqual([true, true]);
  expect(text).toContain(`[mcp_servers.tapscope]\ncommand = ${JSON.stringify(command)}`);
  expect(text).toContain(`TAPSCOPE_FLOWS = ${JSON.stringify(join(home, 'my flows'))}`);
  expect(text).not.toContain('sk-');
});

test('an MCP session is a run, which becomes a flow that repeats it', async () => {
  expect((await tool('flows_run')).flows).toEqual([]);
  await tool('phone_open', { package: 'Settings' });
  await tool('phone_action', { action: 'tap', label: 'Wi-Fi' });
  await tool('phone_action', { action: 'tap', label: 'Name' });
  expect((await tool('phone_keyboard', { text: '${HOME}' })).error.cure).toContain('secrets share HOME');
  await tool('phone_keyboard', { text: 'at ${$}{HOME}', mode: 'replace' });
  await tool('wait_for', { textPresent: 'Connected' });
  const { runs, flow } = await tool('session_end', { saveAs: 'network/rename' });
  expect(runs).toMatchObject([{ status: 'passed' }]);
  expect(readFileSync(flow.file, 'utf8')).toBe(flow.text);
  const [listed] = (await tool('runs_recent', { limit: 1 })).runs;
  expect(listed).toMatchObject({ id: runs[0].runId, title: 'MCP session of Test host', steps: 5 });
  expect((await tool('flows_run')).flows).toMatchObject([{ name: 'network/rename', variables: [] }]);
  expect((await tool('session_end', { saveAs: 'network/rename' })).error.code).toBe('file-exists');

  await phone.reset();
  const played = await tool('flows_run', { name: 'network/rename' });
  expect(played).toMatchObject({ isError: false, outcome: 'passed' });
  expect((await tool('phone_inspect', { filter: '${' })).nodes).toMatchObject([{ text: 'at ${HOME}' }]);
  expect((await post('/commands/runs.steps', { runId: played.runId })).steps.at(-1)).toMatchObject({
    verified: true,
  });
});

test("each HTTP client has a run of its own, and a script's taps read no screen", async () => {
  for (const session of ['one', 'two', 'one'])
    await post('/action', { action: 'tap', at: [0.5, 0.01] }, session);
  const { runs, flow } = await post('/commands/session.end', { saveAs: 'taps' }, 'one');
  expect(runs).toMatchObject([{ status: 'unverified', summary: '2 steps taken.' }]);
  expect(readFileSync(join(home, 'runs', runs[0].runId, 'events.jsonl'), 'utf8')).not.toContain(
    '"observation"',
  );
  expect(flow.text.match(/unit: \[ ?0\.5/g)).toHaveLength(2);
  expect((await post('/commands/session.end', {}, 'two')).runs).toHaveLength(1);
});

test.each([
  ['MCP', tool],
  [
    'HTTP',
    (name: string, args = {}) =>
      post(`/commands/${name.replace('wait_', 'wait-').replace('_', '.')}`, args, 'checker'),
  ],
])('a failed check over %s is not forgotten when a later one holds', async (_, call) => {
  await phone.open('CatalogActivity');
  await call('phone_action', { action: 'tap', label: 'Deals' });
  expect(await call('wait_for', { textPresent: 'Order placed', timeoutMs: 1 })).toMatchObject({ ok: false });
  expect(await call('wait_for', { textPresent: 'Deals' })).toMatchObject({ ok: true });
  const { runs } = await call('session_end');
  expect(runs).toMatchObject([{ status: 'failed', summary: expect.stringContaining('Order placed') }]);
});

test.each([
  ['is unreadable', () => phone.onShell('logcat', { stderr: 'Unable to open log device', exitCode: 1 })],
  ['is silent', () => phone.onShell('logcat', '')],
  ['begins late', () => phone.onShell('date', () => sleep(2000, undefined))],
  ['is 4 s behind', () => phone.onShell('logcat', () => sleep(4000, undefined))],
])('a crash is found while the log %s', async (_, breakLog) => {
  await breakLog();
  await phone.open('CatalogActivity');
  await tool('wait_for', { textPresent: 'Deals' });
  await phone.crash('com.example.shop');
  const { runs } = await tool('session_end');
  expect(runs).toMatchObject([{ status: 'failed', summary: expect.stringContaining('order history') }]);
});

test('without a log, a run passes only if the drop box shows that nothing crashed', async () => {
  const check = async () => (await tool('wait_for', { textPresent: 'Shop' }), await tool('session_end')).runs;
  await phone.onShell('logcat', '');
  expect(await check()).toMatchObject([{ status: 'passed' }]);
  await phone.onShell('dumpsys dropbox', "Can't find service: dropbox");
  expect(await check()).toMatchObject([
    { status: 'unverified', summary: expect.stringContaining('Logger buffer') },
  ]);
});

test('a session keeps nobody out, and notes a run that came between its steps', async () => {
  await tool('wait_for', { textPresent: 'Notes' });
  expect((await cli(['run', 'press home', '--device', phone.address], { home })).code).toBe(0);
  const [run] = (await tool('session_end')).runs;
  expect(run).toMatchObject({
    status: 'unverified',
    summary: expect.stringContaining('The run "press home"'),
  });
});

test('a flow is named, never a path, and approves nothing for an outside agent', async () => {
  saveFlow('type.yaml', 'steps:\n  - assert: ${LABEL}\n');
  expect((await tool('flows_run', { name: 'type', variables: { LABEL: 'Notes' } })).outcome).toBe('passed');
  const literal = await tool('flows_run', { name: 'type', variables: { LABEL: '${TAPSCOPE_HOME}' } });
  expect(literal.summary).toContain('"${TAPSCOPE_HOME}"');
  for (const args of [
    { name: '../flows/type' },
    { name: join(home, 'flows/type.yaml') },
    { name: 'type', variables: { LABLE: 'a' } },
  ])
    expect((await tool('flows_run', args)).error.code).toBe('usage');

  await phone.open('AccountActivity');
  // The search for the missing label has stroked the screen.
  await phone.clearInputs();
  saveFlow('delete.yaml', 'version: 2\nsteps:\n  - tap: Delete account\n    approve: true\n');
  expect((await tool('flows_run', { name: 'delete' })).error.code).toBe('needs-approval');
  expect(await phone.taps()).toEqual([]);
});

test('a job is polled to its end, can be cancelled, and ends when its client leaves', async () => {
  saveFlow('quick.yaml', 'steps:\n  - key: HOME\n  - assert: Notes\n');
  saveFlow('slow.yaml', 'steps:\n  - key: HOME\n  - wait: 50000\n');
  const start = (name: string, client = mcp) =>
    tool('jobs_start', { tool: 'flows_run', arguments: { name } }, client);
  const begun = (job: string) =>
    expect
      .poll(async () => (await tool('jobs_poll', { job, waitMs: 0 })).progress.join())
      .toContain('HOME: done');
  const { job, state } = await start('quick');
  expect(state).toBe('running');
  expect(await tool('jobs_poll', { job, waitMs: 50_000 })).toMatchObject({
    state: 'done',
    result: { outcome: 'passed' },
  });

  const slow = await start('slow');
  await begun(slow.job);
  expect(await tool('jobs_poll', { job: slow.job, cancel: true })).toMatchObject({
    isError: true,
    state: 'failed',
    result: { outcome: 'stopped' },
  });
  expect((await tool('jobs_start', { tool: 'wait', arguments: { ms: 'long' } })).error.code).toBe('usage');
  expect((await tool('jobs_start', { tool: 'runs_remove' })).error.code).toBe('usage');

  const leaving = await connect();
  const left = await start('slow', leaving);
  await begun(left.job);
  await leaving.close();
  expect((await tool('jobs_poll', { job: left.job })).result.outcome).toBe('stopped');
});

test('a long screenshot reaches an MCP host in tiles of at most 2,000 pixels a side', async () => {
  await phone.open('CatalogActivity');
  const { job } = await tool('jobs_start', {
    tool: 'phone_longshot',
    arguments: { maxSteps: 1, tileHeight: 9000 },
  });
  const { images, result } = await tool('jobs_poll', { job, waitMs: 50_000 });
  const sharp = await loadSharp();
  const sizes = await Promise.all(
    images.map(({ data }: any) => sharp(Buffer.from(data, 'base64')).metadata()),
  );
  expect(sizes.map(({ height }) => height)).toEqual([2000, result.height - 2000]);

  const tablet = { width: 2560, height: 2100, data: Buffer.alloc(2560 * 2100 * 3) };
  const tiles = await tilesOf(tablet, { maxSide: 2000 });
  expect(tiles.map(({ width, height }) => [width, height])).toEqual([
    [2000, 1563],
    [2000, 78],
  ]);
});
