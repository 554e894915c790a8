/** Commands and options of Maestro's that its own test flows leave out, and our export as Maestro would run it. */
import { once as event } from 'node:events';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { exportFlow } from '@main/flows/export/export-flow';
import { checkFlows, maestroTest } from '@shared/commands/flows';
import { phoneAction } from '@shared/commands/phone-tools';
import { cli } from '../../support/cli';
import { folderOf } from '../../support/files';
import { runFlows } from '../../support/flows';
import { startHost, type TestHost } from '../../support/host';
import { startModelEndpoint } from '../../support/model-endpoint';
import { startVirtualPhone, type StagedElement, type VirtualPhone } from '../../support/virtual-phone';
import { read } from '../../unit/runs/support';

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

const maestro = (commands: string, head = '') => `appId: com.example.shop\n${head}---\n${commands}`;
const clicked = async () => (await phone.state()).clicks.map(({ id, label }) => id || label);
const button = (text: string, more: StagedElement = {}) => ({ class: 'Button', text, ...more });

describe('scrolling to an element', () => {
  const rows = Array.from({ length: 14 }, (_, index) => button(`Row ${index}`, { height: 80 }));
  beforeEach(() => phone.stage({ elements: [{ id: 'list', scrollable: true, children: rows }] }));
  const touchOf = async (flow: string) => {
    const { summary, outcome } = await runFlows(host, flow);
    expect(outcome, summary).not.toBe('failed');
    const touches = await phone.taps();
    return { scrolls: touches.length - 1, y: touches.at(-1)!.y, label: (await clicked()).at(-1) };
  };
  const scrollTo = (label: string, options = '') =>
    touchOf(maestro(`- scrollUntilVisible: { element: ${label}, ${options} }\n- tapOn: ${label}`));

  test('scrollUntilVisible goes down to it, and up again', async () => {
    expect((await scrollTo('Row 12')).label).toBe('Row 12');
    expect((await scrollTo('Row 0', 'direction: UP')).label).toBe('Row 0');
  });

  test('centerElement brings one that already shows from the bottom to the middle', async () => {
    const plain = await scrollTo('Row 8');
    expect([plain.scrolls, plain.y > 0.7 * 2400]).toEqual([0, true]);
    const centred = await scrollTo('Row 8', 'centerElement: true');
    expect([centred.label, centred.y < 0.7 * 2400]).toEqual(['Row 8', true]);
  });

  test('centerElement settles for the last row where it is', async () => {
    expect((await scrollTo('Row 13', 'centerElement: true')).label).toBe('Row 13');
  });

  test('our scroll-until takes a whole label, and says where a list ends', async () => {
    const flow = (label: string) =>
      `version: 2\nscrollToFind: false\nsteps:\n  - scroll-until: ${label}\n  - tap: ${label}`;
    expect((await touchOf(flow('Row 12'))).label).toBe('Row 12');
    expect((await runFlows(host, flow('Row'))).summary).toContain('does not scroll further down');
  });

  test('a stroke that begins on a floating button is tried elsewhere, in a list that is not marked scrollable (android-test 408)', async () => {
    const floating = button('New', { bounds: [400, 1800, 680, 2200] });
    await phone.stage({ elements: [{ scrollable: 'unmarked', children: rows }, floating] });
    await runFlows(host, 'timeoutMs: 20000\nsteps:\n  - tap: Row 12');
    expect(await clicked()).toEqual(['Row 12']);
  });

  test("Midscene's distance is in dp: 200 at 420 dpi are 525 px", async () => {
    await runFlows(host, 'tasks:\n  - flow:\n      - aiScroll: { direction: down, distance: 200 }');
    const touches = (await phone.inputs()).flatMap((input) => ('y' in input ? input.y : []));
    expect(Math.abs(touches[0]! - touches.at(-1)! - 525)).toBeLessThanOrEqual(1);
  });

  test('the search for a missing element draws nothing on a canvas', async () => {
    const { error } = await runFlows(host, 'timeoutMs: 400\nsteps:\n  - launch: Sketch\n  - tap: Absent');
    expect(error?.message).toContain('Absent');
    expect(await phone.taps()).toEqual([]);
  });

  test('a last row under a sticky bar is found, and that is a check', async () => {
    const bar = button('Checkout', { bounds: [0, 1900, 1080, 2400] });
    await phone.stage({ elements: [{ scrollable: true, children: rows.slice(0, 11) }, bar] });
    const { outcome, summary } = await runFlows(host, maestro('- scrollUntilVisible: { element: Row 10 }'));
    expect(outcome, summary).toBe('passed');
  });

  test('a sliver on the edge of a list is scrolled to (appium 11020)', async () => {
    const list = (bottom: number) =>
      phone.stage({ elements: [{ scrollable: true, bounds: [0, 300, 1080, bottom], children: rows }] });
    const bounds = async () => {
      const { tree } = await (await host.phones.get(phone.address)).screen.look({ fresh: true });
      return tree!.nodes.find(({ text }) => text === 'Row 5')!.bounds;
    };
    await list(2100);
    await list((await bounds())[1] + 3);
    expect(await bounds().then(([, top, , bottom]) => bottom - top)).toBeLessThan(5);
    expect(await touchOf('steps:\n  - scroll-until: Row 5\n  - tap: Row 5')).toMatchObject({
      label: 'Row 5',
      scrolls: 1,
    });
  });
});

describe('the verdict and the gate', () => {
  beforeEach(() =>
    phone.stage({ elements: [button('Next'), button('Reset password'), button('Twin'), button('Twin')] }),
  );
  const outcomeOf = async (flow: string | Record<string, string>, caller = {}) => {
    const { outcome, error } = await runFlows(host, flow, {}, caller);
    return error?.code ?? outcome;
  };

  test('a Maestro flow passes when it ends with a tap, Back and stopApp', async () => {
    expect(await outcomeOf(maestro('- assertVisible: Next\n- tapOn: Next\n- back\n- stopApp'))).toBe(
      'passed',
    );
  });

  test('optional forgives only what is absent', async () => {
    const optional = (step: string) =>
      `timeoutMs: 0\nsteps:\n  - ${step}\n    optional: true\n  - assert: Next`;
    expect(await outcomeOf(optional('tap: Absent'))).toBe('passed');
    expect(await outcomeOf(optional('tap: Reset password'))).toBe('needs-approval');
    expect(await outcomeOf(optional('steps: [tap: Twin]'))).toBe('ambiguous');
    const script = {
      'flow.yaml': maestro('- runScript: { file: a.js, optional: true }'),
      'a.js': 'throw new Error("No")',
    };
    expect(await outcomeOf(script)).toBe('script-failed');
    expect(await clicked()).toEqual([]);
  });

  test("a Maestro label is its author's approval, but a pattern is not, and neither is an outside agent's label", async () => {
    expect(await outcomeOf(maestro('- tapOn: .*password'))).toBe('needs-approval');
    expect(
      await outcomeOf(maestro('- tapOn: Reset password'), { surface: 'mcp', actor: 'outside-agent' }),
    ).toBe('needs-approval');
    expect(await clicked()).toEqual([]);
    await runFlows(host, maestro('- tapOn: Reset password'));
    expect(await clicked()).toEqual(['Reset password']);
  });

  test('flows check names the steps that will ask', async () => {
    const cwd = folderOf({
      'a.yaml':
        'app: a.b\nsteps:\n  - tap: Pay\n  - tap: Pay\n    approve: true\n  - apps.clear: a.b\n  - run: b.yaml\n  - tap: Next',
      'b.yaml': 'steps: [shell: id]',
    });
    expect((await host.call(checkFlows, { paths: ['a.yaml'] }, { cwd }))[0]!.warnings).toEqual([
      expect.stringMatching(/^Line 3 \(tap Pay\) will ask/),
      expect.stringMatching(/^Line 7 \(shell id\) will ask/),
    ]);
  });

  test('phone_action takes the nth that its error advises', async () => {
    const tap = (more = {}) => host.call(phoneAction, { action: 'tap', label: 'Twin', ...more });
    expect(await tap()).toMatchObject({ error: { code: 'ambiguous', cure: expect.stringContaining('nth') } });
    expect(await tap({ nth: 1 })).toMatchObject({ ok: true });
    await expect.poll(clicked).toEqual(['Twin']);
  });
});

describe('as in Maestro', () => {
  /** The commands of this kind that the phone is sent from now on. */
  async function heard(pattern: RegExp, reply?: (line: string) => string | undefined) {
    const lines: string[] = [];
    await phone.onShell(pattern, (argv) => {
      lines.push(argv.join(' '));
      const stderr = reply?.(argv.join(' '));
      return stderr === undefined ? undefined : { stderr, exitCode: stderr ? 255 : 0 };
    });
    return lines;
  }
  const finished = async (commands: string, caller = {}) => {
    const result = await runFlows(host, maestro(commands), {}, caller);
    expect(result.error).toBeNull();
    return result.warnings.join('\n');
  };

  test.each([
    ['a refused pm grant', /^pm grant/, /refused to change .*CAMERA/],
    ['a failing dumpsys package', /^dumpsys package/, /cannot be listed/],
  ])('launchApp warns of %s, and launches', async (_, command, warning) => {
    await heard(command, () => 'java.lang.SecurityException: No');
    expect(await finished('- launchApp')).toMatch(warning);
    expect((await phone.shell('dumpsys window displays')).stdout).toMatch(/mCurrentFocus.*example.shop/);
  });
  test('all files are granted as an app op, and a decimal argument is a Double where Android takes one', async () => {
    const listing = 'Packages:\n  requested permissions:\n    android.permission.MANAGE_EXTERNAL_STORAGE\n';
    await phone.onShell('dumpsys package', listing);
    const lines = await heard(/^(appops|am start)/, (line) =>
      line.includes('--ed') ? 'java.lang.IllegalArgumentException: Unknown option: --ed' : undefined,
    );
    expect(await finished('- launchApp: { arguments: { rate: 1.5, whole: 2.0, count: 2 } }')).toContain(
      'Float',
    );
    expect(lines).toEqual([
      expect.stringMatching(/^appops set .*--uid com.example.shop MANAGE_EXTERNAL_STORAGE allow$/),
      expect.stringContaining('--ed rate 1.5 --ed whole 2 --ei count 2'),
      expect.stringContaining('--ef rate 1.5 --ef whole 2 --ei count 2'),
    ]);
  });
  test('a long time-out, openBrowser, and stopApp or clearState of an absent app are no errors', async () => {
    await phone.stage({ elements: [button('Next')] });
    const opened = await heard(/^am start/, () => '');
    const commands = `- extendedWaitUntil: { visible: Next, timeout: 900000 }
- scrollUntilVisible: { element: Next, timeout: 900000 }
- waitForAnimationToEnd: { timeout: 900000 }
- openBrowser: https://shop.test
- retry: { maxRetries: "\${UNSET}", commands: [stopApp: not.installed] }
- clearState: not.installed`;
    await finished(commands, { yes: true });
    expect(opened).toEqual([expect.stringContaining('VIEW -d https://shop.test')]);
  });
  test('retryTapIfNoChange taps again only while the tree stays as it was', async () => {
    const next = button('Next', { onClick: { show: { elements: [button('Next'), button('Done')] } } });
    await phone.stage({ elements: [next] });
    await finished(
      ['Next', 'Done'].map((text) => `- tapOn: { text: ${text}, retryTapIfNoChange: true }`).join('\n'),
    );
    expect(await clicked()).toEqual(['Next', 'Done', 'Done']);
  });
  test('a location is said again for an app that listens later, until the flow ends', async () => {
    const said = await heard(/set-test-provider-location gps/);
    const wait = '${const end = Date.now() + 2500; while (Date.now() < end);}';
    await finished(`- setLocation: { latitude: 1, longitude: 2 }\n- evalScript: ${wait}`);
    expect(said.length).toBeGreaterThan(1);
    expect((await phone.state()).location).toBeNull();
  });
  test("a script's request follows a redirect to another server, as a step of its own", async () => {
    const addresses: string[] = [];
    for (const place of [0, 1]) {
      const server = createServer((_, response) =>
        response.writeHead(place ? 200 : 302, { location: addresses[1]! }).end('there'),
      ).listen(0, '127.0.0.1');
      await event(server, 'listening');
      onTestFinished(() => void server.close());
      addresses.push(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    }
    const flow = maestro(`- assertTrue: \${http.get('${addresses[0]}').body === 'there'}`);
    const { error, path } = await runFlows(host, flow);
    expect(error?.message).toContain('approv');
    expect((await host.call(checkFlows, { paths: [path('flow.yaml')] }))[0]!.warnings[0]).toContain(
      'will ask',
    );
    expect((await runFlows(host, flow, {}, { yes: true })).outcome).toBe('passed');
  });
});

describe('tapscope test', () => {
  const files = {
    '.maestro/a.yaml': maestro(
      '- launchApp',
      'name: Opens\ntags: [smoke, quick]\nproperties: { junitId: T-1, owner: qa }\n',
    ),
    '.maestro/b.yaml': maestro(
      '- assertTrue: ${WHO === "bob"}',
      'tags: [smoke]\nproperties: { junitClassname: shop.B }\n',
    ),
    '.maestro/c.yaml': maestro('- back', 'tags: [smoke, slow]\n'),
  };

  test("takes the line of maestro test, writes Maestro's JUnit, and revokes nothing at its end", async () => {
    const cwd = folderOf(files);
    const line = `--udid ${phone.address} test .maestro --include-tags smoke,other --exclude-tags=slow -e WHO=ada --format JUNIT --output r.xml --debug-output debug --flatten-debug-output --no-ansi --no-reinstall-driver -p android --shard-split 1`;
    const { code, stderr } = await cli([...line.split(' '), '--tree-source', 'dump'], { cwd });
    expect(code, stderr).toBe(1);
    const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' });
    const suite = parser.parse(readFileSync(join(cwd, 'r.xml'))).testsuites.testsuite;
    expect(suite).toMatchObject({
      name: 'Test Suite',
      device: phone.address,
      tests: '2',
      failures: '1',
      skipped: '0',
    });
    expect(Date.parse(suite.timestamp)).toBeLessThanOrEqual(Date.parse(suite.testcase[1].timestamp));
    const property = [
      { name: 'owner', value: 'qa' },
      { name: 'tags', value: 'smoke, quick' },
    ];
    expect(suite.testcase).toMatchObject([
      {
        id: 'T-1',
        name: 'Opens',
        classname: 'Opens',
        file: '.maestro/a.yaml',
        status: 'SUCCESS',
        properties: { property },
      },
      { id: 'b', name: 'b', classname: 'shop.B', status: 'ERROR', failure: {} },
    ]);
    expect(existsSync(join(cwd, 'debug/report.html'))).toBe(true);
    expect((await phone.shell('dumpsys package com.example.shop')).stdout).toContain('CAMERA: granted=true');
    expect((await phone.shell('dumpsys window displays')).stdout).toMatch(/mCurrentFocus.*example.shop/);
  });

  test.each([
    [{ shardAll: 2 }, '2 shards need as many devices, and there are 1'],
    [{ shardAll: 1, shards: 1 }, 'either'],
    [{ platform: 'ios' }, 'Android only'],
    [{ continuous: true }, 'not offered'],
  ])('refuses %j', async (args, message) => {
    const call = host.call(maestroTest, { what: ['.maestro'], ...args }, { cwd: folderOf(files) });
    await expect(call).rejects.toThrow(message);
  });
});

describe('openLink with autoVerify', () => {
  const once = button('Just once', { id: 'android:id/button_once' });
  const answered = async (name: string, elements: StagedElement[], autoVerify = true) => {
    await phone.onShell(/^am start .*VIEW/, async () => {
      await phone.stage({ package: name, elements });
      return { stdout: 'Starting: Intent' };
    });
    const flow = maestro(`- openLink: { link: "https://shop.test", autoVerify: ${autoVerify} }`);
    const { outcome, summary } = await runFlows(host, flow);
    expect(outcome, summary).toBe('unverified');
    return (await phone.state()).clicks.map(({ label }) => label);
  };

  test.each([
    ['chooses the app', [button('Chrome'), button('Shop'), once], ['Shop', 'Just once']],
    ['agrees to the app that was used last', [{ text: 'Open with Shop' }, once], ['Just once']],
    ['agrees to no other app', [{ text: 'Open with Chrome' }, once], []],
  ])('%s', async (_, elements, taps) => {
    expect(await answered('android', elements)).toEqual(taps);
  });

  test("passes Chrome's welcome, and touches nothing in the app or unasked", async () => {
    const chrome = 'com.android.chrome';
    const next = { package: chrome, elements: [button('No thanks', { id: `${chrome}:id/negative_button` })] };
    const welcome = [button('Continue', { id: `${chrome}:id/terms_accept`, onClick: { show: next } })];
    expect(await answered('com.example.staged', [button('Shop')])).toEqual([]);
    expect(await answered(chrome, welcome, false)).toEqual([]);
    expect(await answered(chrome, welcome)).toEqual(['Continue', 'No thanks']);
  });
});

test('assertScreenshot finds what takeScreenshot stored, and holds it to its threshold', async () => {
  const stage = (colour: string) => phone.stage({ elements: [{ id: 'card', colour, height: 20 }] });
  await stage('green');
  const take = '- takeScreenshot: whole\n- takeScreenshot: { path: card, cropOn: { id: card } }';
  const { path } = await runFlows(host, maestro(take));
  const compare = (given: string) =>
    runFlows(
      host,
      { 'flows/a.yaml': maestro(`- assertScreenshot: ${given}`), 'flows/config.yaml': 'testOutputDir: out' },
      { what: ['flows'], env: ['LIKE=99.9'] },
      { cwd: dirname(path('flow.yaml')) },
    );
  renameSync(path('card.png'), path('small.png'));
  const cropped = '{ path: small.png, cropOn: { id: card } }';
  expect((await compare(cropped)).outcome).toBe('passed');
  await stage('red');
  expect((await compare('whole')).outcome).toBe('passed');
  expect((await compare('{ path: whole, thresholdPercentage: "${LIKE}" }')).summary).toContain(
    '99.9% must be',
  );
  expect(existsSync(path('whole_diff.png'))).toBe(true);
  expect((await compare('small')).summary).toMatch(/stored picture is \d+×\d\d, and this one is 1080×2400/);
  expect((await compare('absent')).summary).toContain('There is no stored picture');
});

test('the AI commands ask the model, give their answer to scripts, and are optional unless they say not', async () => {
  const verdict = (holds: boolean) => JSON.stringify({ holds, reason: 'A label is cut off.' });
  const answer = '{"answer": "$24"}';
  const model = await startModelEndpoint([answer, answer, verdict(false), verdict(true), verdict(false)]);
  onTestFinished(() => model.close());
  const run = (commands: string, env = model.env('qwen3-vl')) =>
    runFlows(host, maestro(commands), {}, { env });
  const flow = `- extractTextWithAI: The total
- extractTextWithAI: { query: The price, outputVariable: price }
- assertNoDefectsWithAI
- assertWithAI: It shows \${price}
- assertTrue: \${aiOutput === price && price.endsWith("24")}`;
  expect(await run(flow)).toMatchObject({
    outcome: 'passed',
    warnings: [expect.stringMatching(/^Line 5 was passed over.*cut off/)],
  });
  expect(model.requests[3]).toMatchObject({ text: expect.stringContaining('It shows $24'), images: [{}] });
  const required = '- assertWithAI: { assertion: It is tidy, optional: false }';
  expect((await run(required)).summary).toMatch(/^Line 3 .*cut off/);
  expect((await run(required, {})).outcome).toBe('failed');
  expect(await run('- assertWithAI: It is tidy', {})).toMatchObject({
    outcome: 'unverified',
    warnings: [expect.stringMatching(/^Line 3 was passed over.*model/)],
  });
});

describe('a workspace', () => {
  const files = {
    'w/a.yaml': maestro('- assertTrue: ${true}', 'tags: [smoke]\n'),
    'w/b.yaml': maestro('- assertTrue: ${false}'),
    'w/c.yaml': maestro('- assertTrue: ${true}'),
    'w/config.yaml': 'executionOrder: { flowsOrder: [b, c] }',
    'w/strict.yaml': 'executionOrder: { continueOnFailure: false, flowsOrder: [b, c] }',
    'smoke.yaml': 'includeTags: [smoke]',
  };
  const outcomes = async (config?: string, what = 'w') =>
    (await runFlows(host, files, { what: [what], config })).runs.map(
      ({ name, outcome }) => `${name} ${outcome}`,
    );

  test('continueOnFailure: false ends the ordered flows, and the others still run', async () => {
    expect(await outcomes()).toEqual(['b failed', 'c passed', 'a passed']);
    expect(await outcomes('w/strict.yaml')).toEqual(['b failed', 'c stopped', 'a passed']);
  });

  test('--config replaces config.yaml, chooses nothing for a single flow, and must be a configuration', async () => {
    expect(await outcomes('smoke.yaml')).toEqual(['a passed']);
    expect(await outcomes('smoke.yaml', 'w/c.yaml')).toEqual(['c passed']);
    await expect(outcomes('absent.yaml')).rejects.toThrow('absent.yaml');
    await expect(outcomes('w/a.yaml')).rejects.toThrow('a.yaml');
    const ours = { ...files, 'ours.yaml': 'steps: [tap: A]' };
    await expect(runFlows(host, ours, { what: ['w'], config: 'ours.yaml' })).rejects.toThrow(
      'not the configuration',
    );
  });
});

test('below Android 12, a location is named with its line before anything is sent', async () => {
  await phone.onShell('getprop ro.build.version.sdk', '30\n');
  const files = {
    'flow.yaml': maestro('- pressKey: Home\n- runFlow: go.yaml'),
    'go.yaml': maestro('- back\n- setLocation: { latitude: 1, longitude: 2 }'),
  };
  expect(await runFlows(host, files)).toMatchObject({
    error: { code: 'unsupported', message: expect.stringMatching(/line 4 of go.yaml.*API 30/) },
  });
  expect(await phone.inputs()).toEqual([]);
});

test('JUnit keeps the names of release 0.1.0, unless the address was not given and can change', async () => {
  const flow = 'name: Home ${LOCALE}\nsteps: [wait: 0]';
  const junit = async (device?: string) =>
    readFileSync((await runFlows(host, flow, { env: ['LOCALE=de'] }, { device })).junit!, 'utf8');
  const xml = await junit(phone.address);
  expect(xml).toContain(`<testsuite name="${phone.address}"`);
  expect(xml).toContain(`<testcase name="Home de" classname="${phone.address}"`);
  expect(await junit()).toContain('classname="flows"');
});

describe('the export of an element in a row', () => {
  const cells = (name: string, top: number): StagedElement[] => [
    button('Pick', { id: `${name}-left`, bounds: [0, top, 200, top + 150] }),
    { text: name, bounds: [300, top + 40, 600, top + 110] },
    button('Pick', { id: `${name}-right`, bounds: [650, top, 850, top + 150] }),
    button('Add', { id: `${name}-add`, bounds: [870, top, 1070, top + 150] }),
  ];
  const rows = ['Mug', 'Lamp', 'Tent'].map((name, place): StagedElement => {
    const top = 400 + place * 200;
    return { bounds: [0, top, 1080, top + 200], children: cells(name, top) };
  });
  const flow = `version: 2
steps:
  - tap: { text: Add, beside: Lamp }
  - tap: { text: Pick, leftOf: Tent }
  - tap: { text: Pick, rightOf: Lamp }`;
  const exported = (source: string) => exportFlow(read(source), 'flow', 'maestro').text;

  test('touches what the flow itself touches', async () => {
    await phone.stage({ elements: rows });
    await runFlows(host, flow);
    await runFlows(host, exported(flow), { env: ['APP_ID=a.b'] });
    const meant = ['Lamp-add', 'Tent-left', 'Lamp-right'];
    expect(await clicked()).toEqual([...meant, ...meant]);
  });

  test('touches nothing where the rows are not grouped', async () => {
    await phone.stage({ elements: rows.flatMap(({ children }) => children!) });
    // Spares the 17 s that Maestro's assertion waits.
    const brief = exported(flow).replace(
      /- assertNotVisible:\n/,
      '- extendedWaitUntil:\n   timeout: 0\n   notVisible:\n',
    );
    expect((await runFlows(host, brief, { env: ['APP_ID=a.b'] })).error?.code).toBe('check-failed');
    expect(await clicked()).toEqual([]);
  });

  test.each([
    'assert: { element: { text: Add, beside: Mug } }',
    'scroll-until: { element: { text: Add, beside: Mug } }',
    'tap: { text: Add, beside: Mug, nth: 1 }',
    'tap: { text: Add, beside: { text: Mug, below: Sale } }',
  ])('is refused for %s', (step) => {
    expect(() => exported(`version: 2\nsteps:\n  - ${step}`)).toThrow(/line 3: .*row.* has no counterpart/);
  });
});
