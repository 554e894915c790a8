import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { checkAccessibility } from '@shared/commands/accessibility';
import * as flows from '@shared/commands/flows';
import * as pane from '@shared/commands/flows-pane';
import { manualKey, manualRotate, manualText } from '@shared/commands/manual';
import { exportRun, importRun } from '@shared/commands/runs';
import { KEY } from '@shared/keys';
import { buildTimeline } from '@shared/runs/timeline';
import type { Selector } from '@shared/tree/selector';
import { touchByHand } from '../../support/by-hand';
import { cli, cliPath, spawnCli } from '../../support/cli';
import { isolatedEnv, repository, temporaryFolder } from '../../support/environment';
import { startHost, type TestHost } from '../../support/host';
import { startModelEndpoint } from '../../support/model-endpoint';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';
import { textsIn } from './support';
import { requireNode } from '../../support/require-node';

let phone: VirtualPhone;
let host: TestHost;
let recorder: pane.RecorderState | null = null;
const byHand = { surface: 'window' } as const;

beforeAll(async () => {
  phone = await startVirtualPhone();
  host = startHost({ device: phone.address });
  host.bus.subscribe(pane.recorderState, (state) => (recorder = state));
});
beforeEach(() => phone.reset());
// A recording that a failed test left would keep the phone from all the others.
afterEach(() => host.call(pane.stopRecording, {}, byHand).catch(() => {}));
afterAll(async () => {
  await host.close();
  await phone.stop();
});

function write(folder: string, name: string, text: string) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
  return name;
}

async function play(text: string, env: Record<string, string> = {}) {
  const result = await host.call(
    flows.run,
    { what: [write(host.home, 'flow.yaml', text)] },
    { env, yes: true },
  );
  return { ...(result as flows.BatchResult), ...(result as flows.BatchResult).runs[0]! };
}

const ready = () => expect.poll(() => recorder?.recording && recorder.ready).toBe(true);

async function touch(...points: Array<[number, number]>) {
  const { epoch } = await (await host.phones.get(phone.address)).geometry();
  await touchByHand(host, epoch, ...points);
  recorder = null;
}

/** As a person does: looks at the screen and touches a pixel. */
async function tapByHand(selector: Selector) {
  await ready();
  const connected = await host.phones.get(phone.address);
  const { tree, geometry } = await connected.screen.look();
  const { x, y } = requireNode(tree!, selector, geometry).point;
  await touch([x, y]);
}

async function typeByHand(text: string) {
  for (const character of text) await host.call(manualText, { text: character }, byHand);
  recorder = null;
}

test('a recording replays on two other screens at once, breaks, and opens from the exported file', async () => {
  const others = Promise.all([
    startVirtualPhone({ profile: 'override' }),
    startVirtualPhone({ profile: 'tablet' }),
  ]);
  await host.call(pane.startRecording, { text: '' }, byHand);
  await tapByHand({ text: 'Shop' });
  await tapByHand({ id: 'email' });
  await typeByHand('ada@example.comm');
  await host.call(manualKey, { keyCode: KEY.DEL }, byHand);
  await tapByHand({ id: 'password' });
  await typeByHand('tr0ub4dor');
  await tapByHand({ text: 'Sign in' });
  await ready();
  // The last row that this screen shows is below the fold on the other two.
  const { tree } = await (await host.phones.get(phone.address)).screen.look();
  const last = tree!.nodes.filter(({ id }) => id.endsWith('/add')).at(-2)!.desc;
  await tapByHand({ desc: last });
  await tapByHand({ text: 'Cart' });
  await tapByHand({ text: 'Checkout' });
  await tapByHand({ id: 'address' });
  // "Added to cart" goes by itself, and would outdate the reading if it went just before the next touch.
  await expect.poll(async () => (await phone.state()).toast).toBeNull();
  await typeByHand('1 Main St');
  await tapByHand({ text: 'Pay' });
  await ready();
  await host.call(pane.addAssertion, { text: '', check: { textPresent: 'Order placed' } }, byHand);
  const recorded = await host.call(pane.stopRecording, {}, byHand);

  expect(recorded).toBe(`version: 2
name: New flow
steps:
  - launch: com.example.shop
    clearState: true
  - input: ada@example.com
    target: { id: com.example.shop:id/email }
  - input: \${PASSWORD}
    target: { id: com.example.shop:id/password }
    secret: true
  - tap: Sign in
  - tap: { desc: ${last} }
  - tap: Cart
  - tap: Checkout
  - input: 1 Main St
    target: { id: com.example.shop:id/address }
  - tap: Pay
    approve: true
  - assert: Order placed
`);
  const recording = buildTimeline(await host.runs.events(recorder!.runId));
  expect(recording.steps.filter(({ before, result }) => before?.tree && result)).toHaveLength(12);
  expect(textsIn(host.runs.root)).not.toContain('tr0ub4dor');

  const [small, tablet] = await others;
  try {
    const home = temporaryFolder();
    const options = { home, env: { PASSWORD: 'tr0ub4dor' } };
    write(home, 'flows/checkout.yaml', recorded);
    const devices = ['--device', small.address, '--device', tablet.address];
    const replay = await cli(['run', 'flows/', ...devices, '--json'], options);
    expect(replay.json()).toMatchObject({ outcome: 'passed', summary: 'Passed: 2.' });
    expect(replay.code).toBe(0);
    for (const other of [small, tablet]) {
      expect((await other.state()).shop).toMatchObject({
        signedInAs: 'ada@example.com',
        orders: [[last.slice(4)]],
      });
    }
    const reader = startHost({ home });
    const [second, first] = await reader.runs.list();
    await reader.close();
    expect(second!.startedAt).toBeLessThan(first!.startedAt + first!.durationMs);
    expect(readFileSync(replay.json().junit, 'utf8')).toMatch(/<testsuites [^>]*tests="2" failures="0"/);
    expect(readFileSync(replay.json().report, 'utf8')).toContain('to find desc');
    expect(textsIn(home) + replay.stdout + replay.stderr).not.toContain('tr0ub4dor');

    await tablet.reset();
    write(home, 'flows/checkout.yaml', `timeoutMs: 0\n${recorded.replace('Sign in', 'Log in')}`);
    const broken = await cli(
      ['run', 'flows', '--device', tablet.address, '--junit', 'out/junit.xml', '--json'],
      options,
    );
    expect([broken.code, broken.json().outcome]).toEqual([1, 'failed']);
    expect(readFileSync(join(home, 'out/junit.xml'), 'utf8')).toMatch(
      /<failure message="Line 12 \(tap Log in\)/,
    );
    await cli(['runs', 'export', broken.json().runs[0].runId, '--out', 'bug.tapscope'], options);

    const { id, status } = await host.call(importRun, { file: join(home, 'bug.tapscope') });
    const failed = buildTimeline(await host.runs.events(id)).steps.at(-1)!;
    expect([status, failed.result?.error?.code]).toEqual(['failed', 'not-found']);
    const screen = await host.runs.observation(id, failed.before!.id);
    expect(screen.picture?.size).toEqual({ width: 1920, height: 1200 });
    expect(screen.tree?.nodes.map(({ text }) => text)).toContain('Sign in');
  } finally {
    await Promise.all([small.stop(), tablet.stop()]);
  }
}, 280_000);

test('a touch where the tree has nothing is recorded as a position, with a warning', async () => {
  await phone.open('CanvasActivity');
  await host.call(pane.startRecording, { text: 'steps:\n  - wait: 1\n' }, byHand);
  await ready();
  await touch([540, 480]);
  const text = await host.call(pane.stopRecording, {}, byHand);
  expect(text).toMatch(/# .*kept as a position.*\n {2}- tap: \{ unit: \[ ?0.5, 0.2 ?\] \}/);
  expect(recorder?.warnings).toHaveLength(1);
  expect((await play(text)).outcome).toBe('unverified');
  expect((await phone.state()).canvas.hits).toEqual(['Green', 'Green']);
});

test('a rotation is recorded', async () => {
  await host.call(pane.startRecording, { text: 'steps:\n  - wait: 1\n' }, byHand);
  await ready();
  for (const rotation of [1, 0]) {
    await host.call(manualRotate, {}, byHand);
    await expect
      .poll(() => recorder?.text)
      .toMatch(new RegExp(`- orientation: { rotation: ${rotation} }\n$`));
  }
  expect(recorder?.warnings).toEqual([]);
});

test('typing on the phone’s own keyboard is one step, and a drag of a list is a scroll', async () => {
  await phone.open('CatalogActivity');
  await host.call(pane.startRecording, { text: 'steps:\n  - wait: 1\n' }, byHand);
  await tapByHand({ kind: 'input' });
  const keyboard = async () =>
    (await (await host.phones.get(phone.address)).geometry()).systemAreas?.find(
      ({ kind }) => kind === 'keyboard',
    );
  await expect.poll(keyboard).toBeDefined();
  await ready();
  const [left, top, right, bottom] = (await keyboard())!.bounds;
  await touch([(left + right) / 2, top + (bottom - top) * 0.3]);
  await ready();
  const [typed] = Object.values((await phone.state()).fields);
  await host.call(manualKey, { keyCode: KEY.BACK }, byHand);
  recorder = null;
  await ready();
  await touch([540, 1800], [540, 1200], [540, 600]);
  const text = await host.call(pane.stopRecording, {}, byHand);
  expect(typed).toMatch(/^\w$/);
  expect(text).toMatch(
    new RegExp(
      `- input: ${typed}\n +target: .*search.*\n  - close-keyboard\n  - scroll: down\n +pages: 0.5\n$`,
    ),
  );
});

test('a model finds a Midscene target that the tree lacks, judges and reads', async () => {
  await phone.open('CanvasActivity');
  const model = await startModelEndpoint([
    '{"bbox_2d": [480, 190, 520, 210]}',
    '{"answer": 3}',
    '{"holds": false, "reason": "It is green."}',
  ]);
  const script = `tasks:
  - flow:
      - aiTap: the green circle
      - aiNumber: How many circles?
        name: circles
      - aiAssert: The circle is blue
        errorMessage: Wrong colour.`;
  const result = await play(script, model.env('qwen3-vl')).finally(() => model.close());
  expect((await phone.state()).canvas.hits).toEqual(['Green']);
  expect(result).toMatchObject({
    outcome: 'failed',
    values: { circles: 3 },
    summary: expect.stringMatching(/^Line 6 .*Wrong colour/),
  });
  const [tap] = buildTimeline(await host.runs.events(result.runId)).steps;
  expect(tap).toMatchObject({
    targets: [{ by: 'vision' }],
    modelCalls: [{ reply: expect.stringContaining('bbox_2d') }],
  });
  expect(textsIn(result.folder!)).not.toContain('sk-scripted');
});

test('a flow fails on an accessibility finding until it is accepted', async () => {
  await phone.open('DealsActivity');
  const flow = 'steps:\n  - accessible\n';
  expect(await play(flow)).toMatchObject({
    outcome: 'failed',
    summary: expect.stringContaining('Small touch target'),
  });
  await host.call(checkAccessibility, { accept: ['all'] });
  expect(await play(flow)).toMatchObject({ outcome: 'passed' });
});

test('Stop ends the flow and leaves the next one unplayed', async () => {
  const what = [
    write(host.home, 'wait.yaml', 'steps:\n  - wait: 600000'),
    write(host.home, 'next.yaml', 'steps:\n  - launch: Shop'),
  ];
  const playing = host.call(flows.run, { what });
  await expect.poll(() => host.runs.list('running')).toMatchObject([{ steps: 1 }]);
  host.control.stop();
  expect(await playing).toMatchObject({
    outcome: 'stopped',
    runs: [{ outcome: 'stopped' }, { runId: null }],
  });
  expect((await phone.state()).activity).toBe('Launcher');
});

test('a crash during a run is in the timeline, the report and the JUnit file', async () => {
  await phone.open('AccountActivity');
  const result = await play(
    'steps:\n  - tap: Crash the app\n    check: { textAbsent: Profile, timeoutMs: 60000 }',
  );
  const { entries } = buildTimeline(await host.runs.events(result.runId));
  expect(entries.filter(({ type }) => type !== 'step')).toMatchObject([
    { incident: { kind: 'java-crash', package: 'com.example.shop' } },
  ]);
  expect(await host.runs.logcat(result.runId!)).toContain('FATAL EXCEPTION');
  for (const file of [result.report, result.junit]) {
    expect(readFileSync(file!, 'utf8')).toMatch(/Java crash in com.example.shop[^]*at com.example.shop/);
  }
});

test('a Midscene script runs with no model, and goes on after a task that may fail', async () => {
  const example = readFileSync(join(repository, 'resources/flows/settings-midscene.yaml'), 'utf8');
  const more = `  - name: Optional
    continueOnError: true
    flow: [aiTap: the purple unicorn, AndroidHomeButton]
  - name: Read
    flow:
      - runAdbShell: echo \${WORDS}
        name: words
      - aiLocate: Wi-Fi
        name: place
config: { output: out/values.json }`;
  const result = await play(example + more, { WORDS: 'a; echo "b"' });
  expect(result.steps.map(({ status }) => status).join(' ')).toBe(
    'done done done done done failed done done',
  );
  expect(result).toMatchObject({ outcome: 'failed', summary: expect.stringContaining('purple unicorn') });
  const { place, ...values } = JSON.parse(readFileSync(join(host.home, 'out/values.json'), 'utf8'));
  expect(values).toEqual({ words: 'a; echo "b"\n' });
  const { left, top, width, height } = place.rect;
  expect(place.center).toEqual([Math.floor(left + width / 2), Math.floor(top + height / 2)]);
  expect(width).toBeGreaterThan(1);
  expect(await phone.state()).toMatchObject({
    activity: 'Settings',
    fields: { name: 'Analytical Engine' },
  });
});

test('a passed prompt becomes a flow that repeats it, with its password as a variable', async () => {
  await phone.open('SignInActivity');
  const prompt = 'type "a@b.c" into Email, then type "swordfish" into Password, then tap "Sign in"';
  const { runId } = (await host.call(flows.run, { what: [prompt] })) as { runId: string };
  expect(textsIn(host.runs.folder(runId))).not.toContain('swordfish');
  const { text } = await host.call(flows.flowFromRun, { runId });
  expect(text).toContain('steps:\n  - launch: com.example.shop\n    clearState: true\n');
  await expect(play(text)).rejects.toThrow(/line \d+: The variable PASSWORD is not set/);
  expect((await play(text, { PASSWORD: 'swordfish' })).outcome).toBe('unverified');
  expect((await phone.state()).shop.signedInAs).toBe('a@b.c');
});

test('presets in the data folder run by name', async () => {
  write(
    host.home,
    'actions/navigation.json',
    readFileSync(join(repository, 'resources/flows/navigation.json'), 'utf8'),
  );
  expect((await host.call(flows.listPresets, {})).presets).toMatchObject([
    { map: 'navigation', problem: null },
  ]);
  await host.call(flows.runPreset, { names: ['settings'] });
  expect((await phone.state()).package).toBe('com.android.settings');
});

test('a preset types a secret as it is, and for an outside agent only once it is shared', async () => {
  const env = { SHOP_TOKEN: 'p${ss}w%rd&1' };
  write(
    host.home,
    'actions/login.json',
    '[{ "name": "token", "type": "text", "text": "${SHOP_TOKEN}@b.c" }]',
  );
  await play('steps:\n  - launch: Shop\n  - tap: { id: email }');
  const run = () => host.call(flows.runPreset, { names: ['token'] }, { env, surface: 'mcp', actor: 'api' });
  await expect(run()).rejects.toThrow(/SHOP_TOKEN is not set/);
  await host.vault.share('SHOP_TOKEN', true);
  const { runId } = await run();
  const { tree } = await (await host.phones.get(phone.address)).screen.look({ tree: true });
  expect(tree?.nodes.map(({ text }) => text)).toContain(`${env.SHOP_TOKEN}@b.c`);
  expect(textsIn(host.runs.folder(runId!))).not.toContain('w%rd');
});

test('wrong calls exit 2 before the phone is touched, and an absent device is an error in JUnit', async () => {
  const home = temporaryFolder();
  write(home, 'flows/a.yaml', 'steps:\n  - launch: Shop');
  write(home, 'flows/b.yaml', 'tasks:\n  - flow:\n      - aiHover: Cart');
  const call = (...args: string[]) => cli(['run', ...args, '--device', phone.address, '--json'], { home });
  const [missing, unsupported] = await Promise.all([call('missing.yaml'), call('flows')]);
  expect([missing.code, unsupported.code]).toEqual([2, 2]);
  expect(missing.stdout).toContain('There is no flow file');
  expect(unsupported.stdout).toMatch(/b.yaml, line 3: \\"aiHover\\" is not supported/);
  expect((await phone.state()).activity).toBe('Launcher');

  const args = { what: [join(home, 'flows/a.yaml')], devices: ['absent'], junit: 'junit.xml' };
  expect(await host.call(flows.run, args)).toMatchObject({ outcome: 'failed', folder: null });
  expect(readFileSync(join(host.home, 'junit.xml'), 'utf8')).toContain('errors="1"');
});

test('after kill -9 the run opens as interrupted, and can be exported', async () => {
  const home = temporaryFolder();
  const file = write(home, 'slow.yaml', 'steps:\n  - launch: Shop\n  - wait: 600000');
  const { child, done } = spawnCli(['run', file, '--device', phone.address], { home });
  const reader = startHost({ home });
  await expect.poll(() => reader.runs.list()).toMatchObject([{ status: 'running', steps: 2 }]);
  await phone.log(['the last words']);
  await expect
    .poll(async () => reader.runs.logcat((await reader.runs.list())[0]!.id))
    .toContain('the last words');
  child.kill('SIGKILL');
  await done;
  const [{ id, status } = { id: '', status: '' }] = await reader.runs.list();
  const { steps } = buildTimeline(await reader.runs.events(id));
  expect([status, ...steps.map(({ result }) => result?.status)]).toEqual(['interrupted', 'done', undefined]);
  expect((await reader.runs.observation(id, steps[0]!.after!.id)).foreground?.package).toBe(
    'com.example.shop',
  );
  const { file: exported } = await reader.call(exportRun, { runId: id, out: 'cut.tapscope' });
  expect(await host.call(importRun, { file: exported })).toMatchObject({ status: 'interrupted' });
  await reader.close();
});

test.skipIf(process.platform === 'win32')(
  'when the disk takes no more, the flow goes on and says that its log stops',
  async () => {
    const home = temporaryFolder();
    const file = write(home, 'flow.yaml', 'steps:\n  - launch: Shop');
    // The system refuses every write beyond 4 KiB of a file, which cuts the first picture short.
    const args = [process.execPath, cliPath, 'run', file, '--device', phone.address, '--json'];
    const child = spawn('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', ...args], {
      cwd: home,
      env: isolatedEnv(home),
    });
    const [output] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
    expect(JSON.parse(output.join('')).runs[0].logError).toMatch(/log stops early.*Free some disk space/);
    expect((await phone.state()).package).toBe('com.example.shop');
    const reader = startHost({ home });
    const { summary, events } = await reader.runs.read(readdirSync(reader.runs.root)[0]!);
    const types = events.map(({ type }) => type).filter((type) => type !== 'logcat');
    expect([summary.status, ...types.slice(0, 2)]).toEqual(['interrupted', 'run-start', 'step-start']);
    expect(types).not.toContain('run-end');
    await reader.close();
  },
);
