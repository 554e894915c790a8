import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import * as flows from '@shared/commands/flows';
import * as pane from '@shared/commands/flows-pane';
import { buildTimeline } from '@shared/runs/timeline';
import { runFlows } from '../../support/flows';
import { startHost, type TestHost } from '../../support/host';
import { startModelEndpoint } from '../../support/model-endpoint';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';
import { textsIn } from './support';

let phone: VirtualPhone;
let host: TestHost;

beforeAll(async () => {
  phone = await startVirtualPhone();
  host = startHost({ device: phone.address });
});
beforeEach(() => phone.reset());
afterAll(async () => {
  await host.close();
  await phone.stop();
});

const v2 = (steps: string, head = '') => `version: 2\n${head}steps:\n${steps}`;
const brief = 'timeoutMs: 0\n';
const clicked = async () => (await phone.state()).clicks.map(({ id, label }) => id || label);

describe('what a label proves', () => {
  test('text that the run typed fails a check unless it names the field, and warns in version 1', async () => {
    await phone.open('CatalogActivity');
    const steps = '  - input: Unicorn Saddle\n    target: { id: search }\n  - assert: Unicorn Saddle';
    expect(await runFlows(host, `${brief}scrollToFind: false\nsteps:\n${steps}`)).toMatchObject({
      outcome: 'failed',
      summary: expect.stringContaining('only in the field that the flow typed it into'),
    });
    const named = steps.replace(
      /assert: .*/,
      'assert: { element: { id: search }, state: { text: Unicorn Saddle } }',
    );
    expect((await runFlows(host, v2(named))).outcome).toBe('passed');
    expect(await runFlows(host, `version: 1\nsteps:\n${steps}`)).toMatchObject({
      outcome: 'passed',
      warnings: [expect.stringContaining('text that the flow typed')],
    });
  });

  test('"Devices added" is not "No Devices Added", with no version too, unless a part is asked for', async () => {
    await phone.stage({ elements: [{ text: 'No Devices Added' }] });
    expect(await runFlows(host, `${brief}steps:\n  - assert: Devices added`)).toMatchObject({
      outcome: 'failed',
      summary: expect.stringContaining('Found instead: "No Devices Added"'),
    });
    expect((await runFlows(host, v2('  - assert: Devices added\n    match: part'))).outcome).toBe('passed');
    expect(await runFlows(host, 'version: 1\nsteps:\n  - assert: Devices added')).toMatchObject({
      outcome: 'passed',
      warnings: [expect.stringContaining('a part of a label')],
    });
  });

  test('a failure names the message that the last input brought up', async () => {
    const signIn = { class: 'Button', text: 'Sign in' };
    const refused = { elements: [signIn, { text: 'Wrong password' }] };
    await phone.stage({ elements: [{ ...signIn, onClick: { show: refused } }] });
    const steps = '  - tap: Sign in\n  - wait-for: Wrong password\n  - assert: Catalog';
    const { summary } = await runFlows(host, v2(steps, `${brief}scrollToFind: false\n`));
    expect(summary).toContain('New on the screen: "Wrong password".');
  });

  test('Back is not pressed for a keyboard that has closed unseen by the video', async () => {
    await phone.stage({ elements: [{ id: 'name', editable: true }] });
    await runFlows(host, v2('  - input: Ada\n    target: { id: name }'));
    await phone.setFault('stalled-video', true);
    await phone.shell('input keyevent BACK');
    await expect.poll(async () => (await phone.state()).keyboard).toBeFalsy();
    await phone.clearInputs();
    expect((await runFlows(host, v2('  - assert: Absent', brief))).outcome).toBe('failed');
    expect((await phone.inputs()).filter(({ kind }) => kind !== 'touch')).toEqual([]);
  });

  test('a search in a long list ends at its time-out, with the nearest label of all that it saw', async () => {
    const rows = Array.from({ length: 400 }, (_, index) => ({ text: `Row ${index}`, height: 80 }));
    await phone.stage({
      elements: [{ id: 'list', scrollable: true, children: [{ text: 'Total $0.00' }, ...rows] }],
    });
    const result = await runFlows(host, v2('  - assert: Total $24.00', 'timeoutMs: 1000\n'));
    expect(result.summary).toContain('Found instead: "Total $0.00"');
    const { steps } = buildTimeline(await host.runs.events(result.runId));
    expect(steps.map(({ action }) => action)).toEqual(['scroll-until', 'assert']);
    // A stroke takes 440 ms, and only the first may begin after the time is up.
    const strokes = (await phone.inputs()).filter(
      (input) => input.kind === 'touch' && input.action === 'down',
    );
    expect([1, 2]).toContain(strokes.length);
    const report = readFileSync(result.report!, 'utf8');
    expect(report).toMatch(/Expected<\/h4>&#34;Total \$24.00&#34;.*Found<\/h4><p>&#34;Total \$0.00/);
    expect(report).toMatch(/<summary>\d+ steps? to find an element/);
  });
});

test('a flow shares a sub-flow, passes values on, and tears down without losing its pass', async () => {
  const files = {
    '.env': 'PASSWORD=tr0ub4dor',
    'sign-in.yaml': v2(
      `  - launch: { clearState: true, permissions: { camera: allow } }
  - input: \${EMAIL}
    target: Email
  - input: \${PASSWORD}
    target: Password
    submit: true`,
      'app: com.example.shop\n',
    ),
    'flow.yaml': `version: 2
setup:
  - run: sign-in.yaml
    with: { EMAIL: ada@example.com }
steps:
  - read: { text: '\\$.*', match: regex, below: Alpine Mug }
    saveAs: price
  - tap: Alpine Mug
  - tap: Never there
    when: { value: '\${price}', equals: free }
  - expect: \${price}
    matches: '\\$\\d+\\.\\d\\d'
  - assert: { element: { id: price }, state: { text: '\${price}' } }
teardown:
  - stop-app: com.example.shop`,
  };
  const result = await runFlows(host, files);
  expect(result).toMatchObject({ outcome: 'passed', values: { price: expect.stringMatching(/^\$\d/) } });
  expect(result.steps.map(({ line }) => line)).toEqual([3, 3, 3, 3, 3, 6, 8, 11, 13, 15]);
  expect(await phone.state()).toMatchObject({
    activity: 'Launcher',
    shop: { signedInAs: 'ada@example.com' },
  });
  expect((await phone.shell('dumpsys package com.example.shop')).stdout).toContain('CAMERA: granted=true');
  expect(textsIn(result.folder!)).not.toContain('tr0ub4dor');
  expect(readFileSync(result.report!, 'utf8')).toMatch(/Android \d+ · com\.example\.shop \d/);
});

test('only its own app is cleared unasked, and only the step that says so is approved', async () => {
  const other = await runFlows(host, v2('  - apps.clear: com.example.notes', 'app: com.example.shop\n'));
  expect(other.error?.code).toBe('needs-approval');
  await phone.stage({
    elements: [
      { class: 'Button', text: 'Pay' },
      { class: 'Button', text: 'Delete account' },
    ],
  });
  const result = await runFlows(host, v2('  - tap: Pay\n    approve: true\n  - tap: Delete account'));
  expect([result.error?.code, await clicked()]).toEqual(['needs-approval', ['Pay']]);
});

test('loops and retries are bounded, and a tear-down follows a failure', async () => {
  await phone.stage({ elements: ['Again', 'Leave'].map((text) => ({ class: 'Button', text })) });
  const flow = `version: 2
${brief}steps:
  - retry: 1
    steps:
      - repeat: 2
        while: Again
        steps: [tap: Again]
teardown: [tap: Leave]`;
  expect((await runFlows(host, flow)).summary).toMatch(/^Line 6 .*still holds after 2 rounds/);
  expect(await clicked()).toEqual(['Again', 'Again', 'Again', 'Again', 'Leave']);
});

test('a picture is accepted, compared without its ignored parts, and shown beside its difference', async () => {
  const stage = (colour: string, time: string) =>
    phone.stage({ elements: [{ id: 'card', colour, height: 200, children: [{ id: 'time', text: time }] }] });
  const flow = v2('  - compare: card.png\n    element: { id: card }\n    ignore: [{ id: time }]', brief);
  await stage('green', '10:00');
  const missing = await runFlows(host, flow);
  expect(missing.summary).toContain('There is no stored picture');
  const again = (args = {}) => runFlows(host, flow, args, { cwd: dirname(missing.path('flow.yaml')) });
  expect((await again({ acceptPictures: true })).outcome).toBe('unverified');
  await stage('green', 'A quite different time');
  expect((await again()).outcome).toBe('passed');
  await stage('red', '10:00');
  const failed = await again();
  expect([failed.outcome, existsSync(failed.path('card_diff.png'))]).toEqual(['failed', true]);
  expect(readFileSync(failed.report!, 'utf8')).toMatch(/>Expected<\/figcaption>.*>Found<.*>Difference</);
});

describe('Midscene scripts', () => {
  test("values of .env and of an earlier step are typed, after an activity's launch (midscene 266, 2555)", async () => {
    const script = `tasks:
  - flow:
      - launch: com.example.shop/.CatalogActivity
      - runAdbShell: printf Mug
        name: word
      - aiInput: Search
        value: \${BRAND} \${word}`;
    await runFlows(host, { '.env': 'BRAND=Alpine', 'flow.yaml': script }, {}, { yes: true });
    expect(await phone.state()).toMatchObject({
      activity: 'CatalogActivity',
      fields: { search: 'Alpine Mug' },
    });
  });

  test('only one exact match spares the model', async () => {
    await phone.stage({
      elements: [
        { class: 'Button', id: 'favourites', text: '我的收藏', bounds: [0, 400, 1080, 600] },
        { class: 'ImageButton', id: 'me', clickable: true, bounds: [440, 1100, 640, 1300] },
      ],
    });
    const model = await startModelEndpoint([
      '{"bbox_2d": [480, 480, 520, 520]}',
      '{"holds": true, "reason": "It is."}',
    ]);
    onTestFinished(() => model.close());
    const script = 'tasks:\n  - flow: [aiTap: 我的, aiTap: 我的收藏, aiAssert: It is open]';
    const { runId } = await runFlows(host, script, {}, { env: model.env('qwen3-vl') });
    expect([await clicked(), model.requests.length]).toEqual([['me', 'favourites'], 2]);
    // A flow made from the run keeps the model's check.
    expect((await host.call(flows.flowFromRun, { runId: runId! })).text).toMatch(/- judge:.*It is open/);
  });
});

test('a flow made from a prompt begins with a launch, keeps its checks, and replays at once', async () => {
  const prompt = 'tap "Shop", then tap "Continue as guest", then assert "Discov"';
  const { runId } = (await host.call(flows.run, { what: [prompt] })) as { runId: string };
  const { text } = await host.call(flows.flowFromRun, { runId });
  expect(text).toMatch(
    /steps:\n {2}- launch: com.example.shop\n {4}restart: true\n {2}- tap: Continue as guest\n/,
  );
  expect((await runFlows(host, text)).outcome).toBe('passed');
});

test("a Maestro workspace runs, and a script's request needs approval", async () => {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    response.end('{"name": "Lamp"}');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const files = {
    '.maestro/fetch.js': 'output.name = json(http.post(URL, { body: "{}" }).body).name',
    '.maestro/search.yaml': `appId: com.example.shop
---
- runScript: fetch.js
- launchApp
- tapOn: continue AS .*
- tapOn: { id: search }
- inputText: \${output.name}s
- eraseText: 1
- assertNotVisible: .*Mug`,
  };
  const args = {
    what: ['.maestro/'],
    env: [`URL=http://127.0.0.1:${(server.address() as AddressInfo).port}/a?key=hush`],
  };
  expect((await runFlows(host, files, args)).summary).toContain(
    'needs approval, because a script sends a request',
  );
  expect(requests).toEqual([]);
  const result = await runFlows(host, files, args, { yes: true });
  expect([result.outcome, requests, (await phone.state()).fields.search]).toEqual([
    'passed',
    ['POST /a?key=hush'],
    'Lamp',
  ]);
  expect(textsIn(result.folder!)).not.toContain('hush');
});

test('tags choose, a retried flow is flaky, shared devices leave JUnit names alone, and the pane lists it', async () => {
  await phone.stage({
    elements: [{ class: 'Button', text: 'Load', onClick: { show: { elements: [{ text: 'Loaded' }] } } }],
  });
  const files = {
    'a.yaml': `${v2('  - assert: Loaded', `${brief}tags: [smoke]\n`)}\nteardown:\n  - tap: Load\n    optional: true\n  - assert: Loaded\n    timeoutMs: 30000`,
    'b.yaml': v2('  - expect: a\n    equals: a', 'tags: [smoke]\n'),
    'c.yaml': v2('  - expect: a\n    equals: b'),
  };
  const args = { what: ['.'], tag: ['smoke'], retries: 1, share: true, devices: ['absent', phone.address] };
  const { batch, path } = await runFlows(host, files, args);
  expect(batch).toMatchObject({ summary: 'Passed: 2. Flaky: 1.', runs: [{ flaky: true }, { flaky: false }] });
  expect(readFileSync(batch.junit!, 'utf8')).toMatch(
    /<testcase name="a" classname="flows"[^]*<flakyFailure[^]*name="b"/,
  );
  expect(await host.call(pane.listSuite, { folder: path('.') })).toMatchObject([
    { file: 'a.yaml', last: { outcome: 'passed', flaky: true } },
    { file: 'b.yaml', last: { outcome: 'passed' } },
    { file: 'c.yaml', last: null },
  ]);
});
