import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { describeScreen } from '@main/agent/screen-text';
import { Patience } from '@main/device/web/patience';
import { assert, input, key, scrollUntil, tap } from '@shared/commands/actions';
import { previewBugLog } from '@shared/commands/bugs';
import { recorderState, startRecording, stopRecording } from '@shared/commands/flows-pane';
import { queryLog } from '@shared/commands/logs';
import { manualText } from '@shared/commands/manual';
import { holdClip, keepRewind } from '@shared/commands/rewind';
import { diagnosePairs } from '@shared/commands/taps';
import type { StepResult } from '@shared/steps';
import { exportSelectors } from '@shared/tree/export-selectors';
import { formatTree } from '@shared/tree/format';
import { findNode } from '@shared/tree/match';
import type { UiTree } from '@shared/tree/model';
import { bestSelector } from '@shared/tree/rank-selectors';
import { searchTree } from '@shared/tree/search';
import { decodeSnapshot, encodeSnapshot } from '@shared/tree/snapshot';
import { isElement } from '@shared/tree/web/elements';
import { touchByHand } from '../support/by-hand';
import { MARK, markedPixels } from '../support/marked';
import { followPageLog, pageLines } from '../support/page-log';
import { HIT } from '../support/seeded-pages';
import type { StagedElement } from '../support/virtual-phone';
import { inPage, trySeededPage } from '../support/web-pages';
import { filesIn } from './agent/support';
import { byMcp, stepRig } from './steps/support';
import { requireNode } from '../support/require-node';

const rig = stepRig();
const TICKETS = 'https://tickets.example/';
const HEAD = `<!doctype html><meta name="viewport" content="width=device-width"><script>
  clicks = []; addEventListener('click', (event) => clicks.push(event.composedPath()[0].id));</script>`;
let served = 0;

// On a busy machine a sound page can be silent for a second. Only the tests of hanging take that for a hang.
beforeEach(() => void vi.spyOn(Patience.prototype, 'wait').mockImplementation((start) => start(() => {})));
const noticeHangs = () => vi.restoreAllMocks();

const look = async () => (await rig.device()).screen.look({ fresh: true });
const errorOf = async (step: Promise<StepResult>) => (await step).error;
const does = async (step: Promise<StepResult>) => expect(await errorOf(step)).toBeNull();
const statesIn = (tree: UiTree | null) => tree?.nodes.flatMap(({ page }) => page?.state ?? []);

async function whenRead(pages = 1) {
  await expect.poll(async () => statesIn((await look()).tree)).toEqual(Array(pages).fill('read'));
  const seen = await look();
  return { ...seen, tree: seen.tree! };
}

async function serve(html: string) {
  const url = `https://site.example/${served++}`;
  await rig.phone.servePages({ [url]: HEAD + html });
  return url;
}

async function show(html: string, more: StagedElement = {}) {
  const url = await serve(html);
  await rig.phone.stage({ elements: [{ url, ...more }] });
  const run = (script: string) => inPage(rig.phone, url, script);
  await run('0');
  return { run, ...(await whenRead()) };
}

async function openTickets() {
  await rig.phone.open('TicketsActivity');
  await inPage(rig.phone, TICKETS, '0');
  return whenRead();
}

// First, since the rewind buffer reads trees once a password has been typed.
test("a page's errors reach the log, the Logs pane and a bug report with no tree read, and without secrets", async () => {
  const failing = (name: string) =>
    serve(`<h1>${name}</h1><script>
      done = fetch('/${name}?token=s3cret', { method: 'POST', headers: { 'x-key': 's3cret' }, body: 's3cret' })
        .then((reply) => console.error('No ${name}', reply, { key: 's3cret' }));</script>`);
  const open = async (url: string) => {
    await rig.phone.stage({ elements: [{ url }] });
    await inPage(rig.phone, url, 'done');
  };
  const errorsOf = (name: string) =>
    new RegExp(
      `^(?=[^]*WebRequest.*404.*/${name}\\?token=)[^]*WebConsole.*No ${name} \\[Response\\] \\[Object\\]`,
    );
  const readBefore = await rig.dumps();
  await open(await failing('offers'));
  const queried = async () =>
    pageLines((await rig.host.call(queryLog, { package: 'com.example.staged' })).entries);
  await expect.poll(queried).toMatch(errorsOf('offers'));

  const keeping = new AbortController();
  onTestFinished(() => keeping.abort());
  rig.host.call(keepRewind, { quality: 'light' }, { signal: keeping.signal }).catch(() => {});
  await expect.poll(async () => (await rig.host.call(holdClip, {})).frameTimes).not.toEqual([]);
  const followed = followPageLog(rig.host);
  await open(await failing('prices'));
  await expect.poll(followed).toMatch(errorsOf('prices'));
  const { id: clipId, from, to } = await rig.host.call(holdClip, {});
  const empty = { title: '', notes: '', facts: {}, steps: [], secrets: [], covered: [], screenTreeId: null };
  const report = { clipId, from, to, ...empty, parts: { video: false, log: true, screen: false } };
  const reported = await rig.host.call(previewBugLog, { report });
  expect(reported).toMatch(errorsOf('prices'));
  expect(reported + followed() + (await queried())).not.toContain('s3cret');
  expect(await rig.dumps()).toBe(readBefore);
});

// tests/long has 200.
test.each([1, 6])('seeded page %i is boxed within 2 px, and tapped on its element', async (seed) => {
  const { off, touches } = await trySeededPage(seed, rig.phone, rig.host);
  expect(off).toBeLessThanOrEqual(2);
  expect(touches).toEqual(HIT);
});

test('a flow fills a form across a shadow root and a cross-origin frame, and its run has the errors and no secret', async () => {
  await openTickets();
  // So that a request fails during the run.
  await inPage(rig.phone, TICKETS, `addEventListener('submit', () => weather.click())`);
  const run = await rig.flow(`
steps:
  - tap: Add a seat
  - assert: 2 seats
  - { input: ada@example.com, target: { css: "form > #email" } }
  - { input: analytical-1843, target: Password }
  - { input: "4242", target: Card number }
  - tap: { css: button.reserve }
    approve: true
  - assert: Reserved for ada@example.com
  - assert: No forecast today
`);
  expect(run).toMatchObject({ outcome: 'passed', error: null });
  expect(await inPage(rig.phone, TICKETS, '[email.value, password.value]')).toEqual([
    'ada@example.com',
    'analytical-1843',
  ]);

  // The flow's own file has the password.
  rmSync(join(rig.host.home, 'flow.yaml'));
  const stored = filesIn(rig.host.home);
  expect(stored).toMatch(/404.*\(https:\/\/tickets\.example\/forecast\?token=\S+/);
  for (const secret of ['tok-4471', 'analytical-1843'])
    expect(stored + JSON.stringify((await look()).tree)).not.toContain(secret);
});

test('what a person does on a page is recorded by its names, without the password, and plays again', async () => {
  const byHand = { surface: 'window' } as const;
  await openTickets();
  let isReady = false;
  onTestFinished(
    rig.host.bus.subscribe(recorderState, (state) => (isReady = Boolean(state?.recording && state.ready))),
  );
  await rig.host.call(startRecording, { text: 'steps:\n  - assert: 1 seat\n' }, byHand);
  onTestFinished(() =>
    rig.host.call(stopRecording, {}, byHand).then(
      () => {},
      () => {},
    ),
  );
  for (const [selector, typed = ''] of [
    [{ text: 'Add a seat' }],
    [{ id: 'password' }, 'hunter22'],
    [{ id: 'card' }, '42'],
  ] as const) {
    await expect.poll(() => isReady).toBe(true);
    const { tree, geometry } = await (await rig.device()).screen.look();
    const { x, y } = requireNode(tree!, selector, geometry).point;
    await touchByHand(rig.host, geometry.epoch, [x, y]);
    isReady = false;
    for (const text of typed) await rig.host.call(manualText, { text }, byHand);
  }
  await expect.poll(() => isReady).toBe(true);
  const recorded = await rig.host.call(stopRecording, {}, byHand);
  expect(recorded).toBe(`steps:
  - assert: 1 seat
  - tap: Add a seat
  - input: \${PASSWORD}
    target: { id: password }
    secret: true
  - input: "42"
    target: { id: card }
`);

  await rig.phone.reset();
  await openTickets();
  const run = await rig.flow(`${recorded}  - assert: 2 seats\n`, { env: { PASSWORD: 'hunter22' } });
  expect(run).toMatchObject({ outcome: 'passed', error: null });
  expect(await inPage(rig.phone, TICKETS, 'password.value')).toBe('hunter22');
});

test('the offset doctor reads the page of --device, and makes do with the bounds of --webview', async () => {
  const { tree, run } = await show(
    ['60px', '200px', '380px']
      .map((at) => `<button style="position: absolute; left: calc(${at} / 2); top: ${at}">Go</button>`)
      .join(''),
    { bounds: [0, 300, 1080, 2000] },
  );
  // The tool that misses multiplies by the pixel ratio, and leaves out where the WebView is.
  const sent: number[][] =
    await run(`[...document.querySelectorAll('button')].map((each) => each.getBoundingClientRect())
    .map(({ x, y, width, height }) => [x + width / 2, y + height / 2].map((css) => Math.round(css * devicePixelRatio)))`);
  const pairs = tree.nodes
    .filter(({ web }) => web?.tag === 'button')
    .map(
      ({ bounds: [left, top, right, bottom] }, index) =>
        `[${left},${top}][${right},${bottom}] -> ${sent[index]!.join()}`,
    )
    .join('; ');
  const diagnose = async (more: object) =>
    (await rig.host.call(diagnosePairs, { pairs, ...more }, { device: rig.phone.address })).causes[0];
  const named = { id: 'web-origin', fits: true, detail: 'the WebView begins at 0,300' };
  expect(await diagnose({})).toMatchObject(named);
  expect(await diagnose({ webview: '[0,300][1080,2000]', screen: '1080x2400' })).toMatchObject(named);
});

test("Maestro's androidWebViewHierarchy and css work", async () => {
  await openTickets();
  const run = await rig.flow(`
appId: com.example.tickets
androidWebViewHierarchy: devtools
---
- tapOn: { css: seat-count button }
- assertVisible: 2 seats
- assertNotVisible: Check the weather
`);
  expect(run).toMatchObject({ outcome: 'passed', error: null });
});

test('reading leaves the page as it was, and a snapshot keeps it whole', async () => {
  const { run } = await show(`<input id="name" autofocus><p style="height: 200vh">Long</p>`);
  const state =
    'JSON.stringify([Object.getOwnPropertyNames(window), document.activeElement.id, scrollY, changes, clicks])';
  await run(
    `changes = []; new MutationObserver((all) => changes.push(...all)).observe(document, { subtree: true, attributes: true, childList: true })`,
  );
  const before = await run(state);
  // A new connection, as well as a new reading.
  await rig.phone.unplug();
  await rig.phone.plug();
  const seen = await whenRead();
  expect(await run(state)).toBe(before);
  expect(decodeSnapshot(encodeSnapshot(seen)).tree?.nodes).toEqual(
    JSON.parse(JSON.stringify(seen.tree.nodes)),
  );
});

describe('what is on top', () => {
  test('a fixed header, a clear overlay and a modal dialog keep taps from what lies under them', async () => {
    const { tree, geometry, run } = await show(`
      <header style="position: fixed; z-index: 1; inset: 0 0 auto; height: 100px; background: navy"></header>
      <button style="position: absolute; top: 20px">Under the header</button>
      <button id="half" style="position: absolute; top: 70px; height: 50px">Half under</button>
      <div style="position: absolute; top: 200px"><button>Under glass</button><div style="position: absolute; inset: 0"></div></div>
      <div style="position: absolute; top: 250px"><button id="veiled">Under a veil</button><div style="position: absolute; inset: 0; pointer-events: none"></div></div>
      <button id="ripple" style="position: absolute; top: 300px"><b>With</b> a ripple<i id="ripple" style="position: absolute; inset: 0"></i></button>
      <p style="position: absolute; top: 350px; width: 200px; font: 16px monospace">Please do read <a id="terms" href="#">our terms</a> before anything</p>
      <dialog><button>In the dialog</button></dialog>`);
    const outcome = (within: UiTree, text: string) => {
      const found = findNode(within, { text }, geometry);
      return found.outcome === 'match' ? 'match' : found.code;
    };
    expect(['Under the header', 'Under glass'].map((text) => outcome(tree, text))).toEqual([
      'covered',
      'covered',
    ]);
    for (const text of ['Half under', 'Under a veil', 'With a ripple', 'our terms'])
      await does(rig.host.call(tap, { target: { text } }));
    await expect.poll(() => run('clicks')).toEqual(['half', 'veiled', 'ripple', 'terms']);

    await run(`document.querySelector('dialog').showModal()`);
    const modal = (await whenRead()).tree;
    expect(['Under a veil', 'In the dialog'].map((text) => outcome(modal, text))).toEqual([
      'covered',
      'match',
    ]);
  });

  test('what is hidden or below the fold is not seen, until it is scrolled to', async () => {
    const { tree, geometry, run, ...seen } = await show(`
      <p hidden>Gone</p><p style="visibility: hidden">Gone</p><p style="opacity: 0">Gone</p>
      <div style="height: 0; overflow: hidden">Gone</div><p>Total: <b>12</b> euros</p>
      <div style="height: 130vh"></div><button id="far">Far down</button><div style="height: 50vh"></div>`);
    expect(describeScreen({ ...seen, tree, geometry })).not.toMatch(/Gone|Far down/);
    await does(rig.host.call(assert, { textPresent: 'Total: 12 euros', textAbsent: 'Gone' }));
    expect(findNode(tree, { text: 'Far down' }, geometry)).toMatchObject({ code: 'off-screen' });
    await does(rig.host.call(scrollUntil, { text: 'Far down', direction: 'down' }));
    await does(rig.host.call(tap, { target: { text: 'Far down' } }));
    await expect.poll(() => run('clicks')).toEqual(['far']);
  });
});

test('each of several WebViews gets its own page, a hidden one none, and nothing is listed twice', async () => {
  const [hidden, upper, lower] = await Promise.all(
    ['Hidden', 'Upper', 'Lower'].map((name) => serve(`<button id="${name}">${name}</button>`)),
  );
  const known = { text: 'Upper', clickable: true, bounds: [20, 220, 200, 280] } satisfies StagedElement;
  await rig.phone.stage({
    elements: [
      { url: hidden, hidden: true, bounds: [0, 200, 1080, 900] },
      { url: upper, bounds: [0, 200, 1080, 900], children: [{ ...known, only: 'tree' }] },
      { url: lower, bounds: [100, 1000, 900, 1800] },
    ],
  });
  for (const url of [hidden, upper, lower]) await inPage(rig.phone, url!, '0');
  const { tree } = await whenRead(2);
  expect(tree.nodes.flatMap(({ text }) => text.match(/^(Hidden|Upper|Lower)$/)?.[0] ?? [])).toEqual([
    'Upper',
    'Lower',
  ]);
  await does(rig.host.call(tap, { target: { text: 'Lower' } }));
  await expect.poll(() => inPage(rig.phone, lower!, 'clicks')).toEqual(['Lower']);
});

// A Custom Tab is a window of its browser, with the same package and socket.
test("of a browser's tabs only the one in front is read, and only while the browser is", async () => {
  const behind = await serve(
    `<p>Private mail</p><script>Object.defineProperty(document, 'visibilityState', { value: 'hidden' }); console.error('From behind')</script>`,
  );
  const front = await serve(`<button id="in" onclick="console.error('From the front')">Sign in</button>`);
  const messages: string[] = [];
  const stop = (await rig.device()).trees.onPageMessage(({ text }) => messages.push(text));
  await rig.phone.stage({
    package: 'com.android.chrome',
    elements: [
      { url: behind, hidden: true, bounds: [0, 200, 1080, 2000] },
      { url: front, bounds: [0, 200, 1080, 2000] },
    ],
  });
  for (const url of [behind, front]) await inPage(rig.phone, url, '0');
  const listed = formatTree((await whenRead()).tree);
  expect([listed.includes('Sign in'), listed.includes('Private mail')]).toEqual([true, false]);
  await does(rig.host.call(tap, { target: { text: 'Sign in' } }));
  await expect.poll(() => messages.join()).toContain('From the front');

  await rig.phone.open('NoteActivity');
  await look();
  await expect
    .poll(async () => (await rig.phone.resources()).sockets.filter((name) => name.includes('devtools')))
    .toEqual([]);
  stop();
  expect(messages.join()).not.toContain('From behind');
});

test('two tabs that show side by side are told apart by their titles, and never guessed', async () => {
  const names = ['Left', 'Right'];
  const urls = await Promise.all(names.map((name) => serve(`<title>${name} tab</title><p>${name} page</p>`)));
  async function stage(isTitled: boolean) {
    const elements = [1, 0].map((at): StagedElement => ({
      url: urls[at],
      desc: isTitled ? `${names[at]} tab` : '',
      bounds: [540 * at, 200, 540 * at + 540, 2000],
    }));
    await rig.phone.stage({ package: 'com.android.chrome', elements });
    for (const url of urls) await inPage(rig.phone, url, '0');
  }
  const pagesRead = async () =>
    (await look()).tree!.nodes.flatMap(({ text, bounds }) =>
      text.endsWith(' page') ? `${text} at ${bounds[0] < 540 ? 0 : 540}` : [],
    );
  await stage(true);
  await expect.poll(pagesRead).toEqual(['Right page at 540', 'Left page at 0']);
  await stage(false);
  expect(await pagesRead()).toEqual([]);
});

test('the gate guards a control of a page, and a field in a closed shadow root is typed into', async () => {
  const { run } = await show(`<button id="pay">Pay now</button><div id="host"></div><script>
    root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<label>Town <input></label>'</script>`);
  expect(await errorOf(rig.host.call(tap, { target: { css: '#pay' } }, byMcp))).toMatchObject({
    code: 'needs-approval',
  });
  expect(await run('clicks')).toEqual([]);
  const result = await rig.host.call(input, { text: 'Leeds', mode: 'replace', target: { text: 'Town' } });
  expect([result.verified, await run(`root.querySelector('input').value`)]).toEqual([true, 'Leeds']);
});

test('Chromium finds each element, and no other, by the CSS selector and the XPath that are offered', async () => {
  const { tree, geometry, run } = await show(`<body n="0">
    <nav hidden n="1"><a class="login" href="/in" n="2">Log in</a></nav><nav n="3"><a class="login" href="/in" n="4">Log in</a></nav>
    <ul n="5"><li n="6"><button n="7">Add</button></li><li n="8"><button n="9">Add</button></li></ul>
    <input n="10" name='say "hi"\\'><p id="1:a" n="11">One</p><p id="twice" n="12">Two</p><p id="twice" n="13">Three</p>
    <svg n="14"><g n="15"></g><g n="16"></g></svg>
    <my-card id="card" n="17"><template shadowrootmode="open"><div n="18"><div n="19"><slot n="20"></slot></div></div></template><b n="21">Slotted</b></my-card>`);
  const elements = tree.nodes.filter((node) => isElement(node) && node.web?.attributes.n);
  expect(elements).toHaveLength(22);
  for (const node of elements) {
    const n = node.web!.attributes.n!;
    const isInShadow = ['18', '19', '20'].includes(n);
    const [css, xpath] = (['css', 'xpath'] as const).map(
      (format) => exportSelectors(tree, node, format, geometry)[0]?.code,
    );
    const found = `[...${isInShadow ? 'card.shadowRoot' : 'document'}.querySelectorAll(${JSON.stringify(css)})]`;
    expect(await run(`${found}.map((each) => each.getAttribute('n'))`), css).toEqual([n]);
    if (isInShadow) continue;
    const path = JSON.stringify(`concat(count(${xpath}), " ", ${xpath}/@n)`);
    expect(await run(`document.evaluate(${path}, document).stringValue`), xpath).toBe(`1 ${n}`);
    expect(searchTree(tree, xpath!), xpath).toEqual([node]);
    expect(searchTree(tree, `driver.findElement(By.cssSelector(${JSON.stringify(css)}))`), css).toContain(
      node,
    );
  }
  const second = elements[9]!;
  expect(searchTree(tree, 'li:nth-child(2) > button')).toEqual([second]);
  expect(findNode(tree, bestSelector(tree, second, geometry)!, geometry)).toMatchObject({ node: second });
  expect(exportSelectors(tree, elements[19]!, 'appium', geometry, 'python')[0]!.code).toBe(
    'driver.switch_to.context("WEBVIEW_com.example.staged")\n' +
      'driver.find_element(By.CSS_SELECTOR, "#card").shadow_root.find_element(By.CSS_SELECTOR, "div > div")',
  );
});

test('a WebView that does not allow debugging says what its developer must add', async () => {
  await rig.phone.setFault('webview-no-debugging', true);
  await rig.phone.stage({
    package: 'com.example.release',
    elements: [{ url: await serve('<p>Unseen</p>'), children: [{ text: 'From accessibility' }] }],
  });
  const { tree } = await look();
  expect(formatTree(tree!)).toMatch(/From accessibility[^]*WebView\.setWebContentsDebuggingEnabled\(true\)/);
  expect((await errorOf(rig.host.call(tap, { target: { css: 'p' } })))?.message).toContain(
    'does not allow debugging',
  );
});

describe('a page that does not answer', () => {
  const FORM = `<button id="pay" style="height: 80px">Pay</button><p>Still here</p>
    <input id="secret" type="password" style="background: ${MARK}" oninput="if (value.length == 11) type = 'text'">`;
  const native = {
    text: 'Payment help',
    clickable: true,
    bounds: [100, 1500, 900, 1640],
  } satisfies StagedElement;

  async function showForm() {
    const url = await serve(FORM);
    const known = {
      text: 'From accessibility',
      only: 'tree',
      bounds: [0, 800, 1080, 900],
    } satisfies StagedElement;
    await rig.phone.stage({ elements: [{ url, bounds: [0, 200, 1080, 1000], children: [known] }, native] });
    await inPage(rig.phone, url, '0');
    return { url, ...(await whenRead()) };
  }

  async function hang(url: string) {
    noticeHangs();
    await inPage(rig.phone, url, 'void setTimeout(() => { for (;;); })');
    await expect.poll(async () => statesIn((await look()).tree)).toEqual(['stalled']);
    return () => rig.phone.webView(url, 'Runtime.terminateExecution', {});
  }

  async function stall() {
    noticeHangs();
    await rig.phone.setFault('devtools-stalls', true);
    return () => rig.phone.setFault('devtools-stalls', false);
  }

  test.each([
    ['hangs', hang],
    ['has a socket that stalls', stall],
  ])('while it %s, the native tree serves, proves no absence and opens no gate', async (_, silence) => {
    const { url, tree: whole, geometry } = await showForm();
    const { x, y } = requireNode(whole, { text: 'Pay' }, geometry).point;
    const mend = await silence(url);
    const { tree } = await look();
    expect([statesIn(tree), formatTree(tree!).includes('From accessibility')]).toEqual([['stalled'], true]);
    const errors = [
      await errorOf(rig.host.call(assert, { textAbsent: 'Still here' })),
      await errorOf(rig.host.call(tap, { target: { point: [x, y] } }, byMcp)),
      await errorOf(rig.host.call(key, { key: 'ENTER' }, byMcp)),
      // A part of the native button's label, and the whole of the page's.
      await errorOf(rig.host.call(tap, { target: { text: 'Pay' } })),
    ];
    expect(errors.map((error) => error?.code)).toEqual([
      'check-unknown',
      'needs-approval',
      'needs-approval',
      'no-labels',
    ]);
    await does(rig.host.call(tap, { target: { text: 'Payment help' } }));
    await expect.poll(rig.clicked).toEqual(['Payment help']);
    await mend();
    await expect.poll(async () => formatTree((await look()).tree!)).toContain('Still here');
    expect(await inPage(rig.phone, url, 'clicks')).toEqual([]);
  });

  test('a password that the page reveals is covered in pictures, also once the page is silent', async () => {
    const { url } = await showForm();
    const marked = async (uncovered = false) =>
      markedPixels((await (await rig.device()).capture({ uncovered })).bytes);
    await does(rig.host.call(input, { text: 'orchid-7731', mode: 'replace', target: { css: '#secret' } }));
    await expect.poll(() => inPage(rig.phone, url, 'secret.type')).toBe('text');
    await expect.poll(() => marked(true)).toBeGreaterThan(5000);
    expect(await marked()).toBe(0);
    await stall();
    await look();
    expect(await marked()).toBe(0);
  });
});
