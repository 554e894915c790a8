import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, type Page } from '@playwright/test';
import { dropFiles, more, openConsole, pagePoint, picture, type OpenConsole } from '../support/console';
import { temporaryFolder } from '../support/environment';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

test.describe.configure({ mode: 'serial' });

const files = temporaryFolder();
const size = { width: 1280, height: 720 };
let phone: VirtualPhone;
let session: OpenConsole;
let page: Page;

const pane = () => page.getByRole('tabpanel');
const button = (name: string) => pane().getByRole('button', { name, exact: true });
const editor = () => pane().getByRole('textbox', { name: 'Flow', exact: true });
const flowText = async () => (await editor().locator('.cm-line').allTextContents()).join('\n');
const showTab = (name: string) => page.getByRole('tab', { name }).click();
const recorderReady = () => expect(page.getByText('Recorder ready')).toBeVisible();

/** Clicks the middle of a node, which is found on the phone's side. */
async function click(id: string) {
  const stdout = await phone.screenXml();
  const bounds = new RegExp(`:id/${id}"[^>]*bounds="\\[(\\d+),(\\d+)\\]\\[(\\d+),(\\d+)\\]`).exec(stdout)!;
  const [left, top, right, bottom] = bounds.slice(1).map(Number) as [number, number, number, number];
  await page.mouse.click(...(await pagePoint(page, (left + right) / 2, (top + bottom) / 2)));
}

test.beforeAll(async () => {
  phone = await startVirtualPhone();
  session = await openConsole({ device: phone.address, size });
  page = session.page;
});
test.afterEach(() => expect(session.problems).toEqual([]));
test.afterAll(async () => {
  await session.close();
  await phone.stop();
});

test('driving the stage records a flow, and the inspector adds its check', async () => {
  await phone.open('SignInActivity');
  await showTab('Flows');
  await button('Record').click();
  for (const [id, text] of [
    ['email', 'ada@example.com'],
    ['password', 'tr0ub4dor'],
  ] as const) {
    await recorderReady();
    await click(id);
    await expect.poll(async () => (await phone.state()).focused).toBe(id);
    await page.keyboard.type(text);
    await expect.poll(async () => (await phone.state()).fields[id]).toBe(text);
  }
  await recorderReady();
  await click('sign_in');
  await expect.poll(flowText).toMatch(/tap: Sign in/);
  await recorderReady();
  await showTab('Inspector');
  await pane().getByRole('searchbox').fill('Alpine Mug');
  await pane()
    .getByRole('treeitem', { name: /TextView.*Alpine Mug/ })
    .click();
  await button('Assert this').click();
  await showTab('Flows');
  await button('Finish').click();
  await expect(button('Record')).toBeVisible();
  await expect
    .poll(flowText)
    .toMatch(
      /launch: com.example.shop[^]*input: ada@example.com[^]*input: \$\{PASSWORD\}[^]*assert: .*Alpine Mug/,
    );
});

test('the recorded sign-in replays at once, step by step, and is exported', async () => {
  await pane().getByLabel('PASSWORD').fill('tr0ub4dor');
  await button('Step').click();
  await expect(pane().getByText('Waiting at line 4')).toBeVisible();
  expect((await phone.state()).shop.signedInAs).toBe('ada@example.com');
  await button('Step').click();
  await expect(pane().getByText('Waiting at line 6')).toBeVisible();
  await expect(pane().locator('[data-mark=current]')).toHaveText(/input: ada/);
  expect(await phone.state()).toMatchObject({ activity: 'SignInActivity', fields: {} });
  await button('Run').click();
  await expect(pane().getByText('Passed.')).toBeVisible({ timeout: 90_000 });
  expect((await phone.state()).shop.signedInAs).toBe('ada@example.com');

  await session.answerDialogs(join(files, 'maestro.yaml'));
  await more(page, 'the flow', 'Export the flow…');
  await button('Maestro YAML').click();
  await expect(page.getByText(/Saved .*maestro.yaml/)).toBeVisible();
  expect(readFileSync(join(files, 'maestro.yaml'), 'utf8')).toContain('inputText: ${PASSWORD}');
});

test('a problem is named with its line, and unsaved work is not replaced unasked', async () => {
  await editor().press('ControlOrMeta+a');
  await page.keyboard.insertText('steps:\n  - tap: A\n  - key: bak\n');
  await expect(pane().getByRole('alert')).toContainText('Line 3: There is no key "bak"');
  await expect(pane().locator('.cm-lintRange-error').first()).toBeVisible();
  await expect(button('Run')).toBeDisabled();
  const flow = `name: Crash <b>on purpose</b>
timeoutMs: 2000
steps:
  - tap: Account
  - tap: Crash the app
    check: { textAbsent: Profile, timeoutMs: 60000 }
  - assert: Profile`;
  writeFileSync(join(files, 'crash.yaml'), flow);
  await dropFiles(page, join(files, 'crash.yaml'));
  await expect.poll(flowText).toMatch(/bak/);
  await button('Discard').click();
  await expect.poll(flowText).toBe(flow);
});

test('a crash during a run shows in the timeline, and in the report in a browser', async () => {
  await button('Run').click();
  await button('Open the run').click({ timeout: 90_000 });
  await expect(pane().getByRole('heading', { name: 'Crash <b>on purpose</b>' })).toBeVisible();
  await pane()
    .getByText(/^Java crash in com.example.shop/)
    .click();
  await expect(pane().getByText(/at com\.example\.shop/)).toBeVisible();
  await button('Logcat').click();
  await pane().getByLabel('Log query').fill('fatal');
  await expect(pane().getByRole('listbox').getByRole('option')).toHaveText([/FATAL EXCEPTION/]);
  await showTab('Runs');

  for (const [action, name] of [
    ['Export the run', 'bug.tapscope'],
    ['Save an HTML report', 'report.html'],
  ] as const) {
    await session.answerDialogs(join(files, name));
    await more(page, 'the run', action);
    await expect(page.getByText(new RegExp(`Saved .*${name}`))).toBeVisible();
  }
  const opened = session.app.waitForEvent('window');
  await session.app.evaluate(
    ({ BrowserWindow }, url) =>
      new BrowserWindow({ width: 1100, height: 800, webPreferences: { partition: 'report' } }).loadURL(url),
    pathToFileURL(join(files, 'report.html')).href,
  );
  const report = await opened;
  await expect(report.getByRole('heading', { level: 2 })).toHaveText('Crash <b>on purpose</b> Failed');
  await expect(report.getByRole('heading', { name: 'Java crash in com.example.shop' })).toBeVisible();
  await expect(report.locator('circle.mark')).toHaveCount(2);
  await report.close();
});

test('runs are searched and pinned', async () => {
  await button('All runs').click();
  const rows = pane().getByRole('list', { name: 'Runs' }).getByRole('listitem');
  await expect(rows).toHaveCount(3);
  await pane().getByRole('searchbox').fill('java-crash');
  await expect(rows).toHaveCount(1);
  await rows.getByRole('button', { name: /^Pin/ }).click();
  await rows.getByRole('button', { name: /on purpose/ }).click();
  await button('More for the run').click();
  await expect(page.getByRole('menuitem', { name: 'Delete the run' })).toBeDisabled();
  await page.keyboard.press('Escape');
});

test('another console with no device opens the exported failure, with inspector, trace and doctor', async () => {
  await session.close();
  session = await openConsole({ size });
  page = session.page;
  await showTab('Runs');
  await expect(pane().getByText('No runs yet')).toBeVisible();
  await dropFiles(page, join(files, 'bug.tapscope'));
  await expect(pane().getByText('Step 4 of 4, before')).toBeVisible();
  await expect(picture(page)).toHaveAttribute('data-input-size', '1080x2400');

  await pane().getByRole('slider', { name: 'Timeline' }).fill('2');
  await expect(page.locator('.runs-marks circle')).toHaveCount(1);
  await button('Inspect').click();
  await expect(pane().getByRole('treeitem', { name: /Crash the app/ })).toBeVisible();
  await showTab('Runs');
  const [, tapped] = /At (\d+,\d+) by tree/.exec(await pane().innerText())!;
  await button('Explain').click();
  await expect(pane()).toContainText('Step 2: Tap "Crash the app"');
  await showTab('Runs');
  await button('It missed').click();
  await expect(page.getByText(/the element that was meant/)).toBeVisible();
  await page.mouse.click(...(await pagePoint(page, 540, 1800)));
  await expect(page.getByLabel('Pairs of points')).toHaveValue(new RegExp(` -> ${tapped}$`));

  const settings = join(session.home, 'settings.json');
  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await page.getByRole('dialog').getByText('Runs', { exact: true }).click();
  await page.getByRole('combobox', { name: 'Disk space for runs' }).selectOption('256 MiB');
  await expect
    .poll(() => (existsSync(settings) ? readFileSync(settings, 'utf8') : ''))
    .toMatch(/"maxMegabytes": ?256/);
});
