import { expect, test } from '@playwright/test';
import sharp from 'sharp';
import { act, finish, script, tapNode } from '../support/agent-script';
import { openConsole, type OpenConsole } from '../support/console';
import { startModelEndpoint, type ModelEndpoint } from '../support/model-endpoint';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';
import { updateSettings } from '../../src-shared/commands/settings';

let phone: VirtualPhone;
let model: ModelEndpoint;
let opened: OpenConsole;

const pane = () => opened.page.getByRole('region', { name: 'Agent', exact: true });
const lastRun = () => pane().getByRole('article').last();

async function ask(prompt: string) {
  await pane().getByRole('textbox', { name: 'Prompt' }).fill(prompt);
  await pane().getByRole('button', { name: 'Run', exact: true }).click();
  await expect(lastRun().getByRole('heading')).toHaveText(prompt);
}

async function setUpModel() {
  const patch = { planner: { baseUrl: model.baseUrl, name: 'scripted', family: 'qwen3-vl' }, shrink: 2 };
  const message = { id: 1e9, name: updateSettings.name, args: { section: 'models', patch } };
  await opened.page.evaluate((call) => (window as any).tapscope.call(call), message);
  await expect(pane().getByRole('button', { name: 'scripted' })).toBeVisible();
}

test.beforeAll(async () => {
  [phone, model] = await Promise.all([startVirtualPhone(), startModelEndpoint()]);
  opened = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
});

test.beforeEach(() => phone.reset());
test.afterEach(() => expect(opened.problems).toEqual([]));

test.afterAll(async () => {
  await opened.close();
  await Promise.all([phone.stop(), model.close()]);
});

test('the first example runs with the literal planner, and the phone shows its result', async () => {
  await expect(pane().getByRole('button', { name: 'Literal planner' })).toBeVisible();
  await pane().getByRole('list', { name: 'Example prompts' }).getByRole('button').first().click();
  await opened.page.keyboard.press('Enter');
  await expect(lastRun().getByText('Passed', { exact: true })).toBeVisible({ timeout: 90_000 });
  await expect(lastRun().getByRole('button', { name: /Tap "Wi-Fi".*tree.*sent/ })).toBeVisible();
  await expect(lastRun()).toContainText('by tree 2, by vision 0');
  expect(await phone.state()).toMatchObject({ activity: 'Settings', fields: { name: 'hello' } });
});

test('a prompt that is not understood comes back to the box, and nothing is touched', async () => {
  await ask('open Settings, <b>dance</b>');
  await expect(lastRun()).toContainText('does not understand ‹<b>dance</b>›');
  await expect(pane().getByRole('textbox', { name: 'Prompt' })).toHaveValue('open Settings, <b>dance</b>');
  expect((await phone.state()).activity).toBe('Launcher');
});

test('a model’s run shows source, tokens, the raw reply and captions', async () => {
  const { page } = opened;
  await setUpModel();
  model.play(
    script(
      tapNode('Sketch'),
      act('tap', { target: { text: 'Green', bbox_2d: [480, 200, 520, 230] } }),
      finish(),
    ),
  );
  await ask('Pick green in Sketch');
  await expect(lastRun().getByText('Done, unverified')).toBeVisible({ timeout: 60_000 });
  expect((await phone.state()).canvas.hits).toEqual(['Green']);

  await lastRun()
    .getByRole('button', { name: /Tap "Green".*vision.*120 tok/ })
    .click();
  await lastRun()
    .getByRole('listitem')
    .filter({ hasText: 'Trace of' })
    .getByRole('button', { name: 'Raw reply' })
    .click();
  await expect(page.getByRole('dialog')).toContainText('"bbox_2d":[480,200,520,230]');
  await page.getByRole('dialog').getByRole('button', { name: 'Raw request' }).click();
  await expect(page.getByRole('dialog')).toContainText('Goal: Pick green in Sketch');
  await page.keyboard.press('Escape');

  await pane().getByRole('button', { name: 'Present' }).click();
  await expect(page.getByRole('complementary', { name: 'Captions' })).toContainText('Tap "Green"');
  await page.getByRole('button', { name: 'Leave presentation mode' }).click();
});

test('the model gets the video’s frame at its own size, and it shows what the phone shows', async () => {
  const pixels = (file: Uint8Array) =>
    sharp(file).resize(540, 1200, { fit: 'fill' }).removeAlpha().raw().toBuffer();
  const screencap = async () => {
    await phone.shell('screencap -p /sdcard/screen.png');
    return pixels((await phone.readFile('/sdcard/screen.png'))!);
  };
  const launcher = await screencap();
  await setUpModel();
  model.play(script(tapNode('Settings'), finish()));
  await ask('Open Settings');
  await expect(lastRun().getByText('Done, unverified')).toBeVisible({ timeout: 60_000 });

  const sent = model.requests[1]!.images[0]!;
  expect(await sharp(sent).metadata()).toMatchObject({ format: 'jpeg', width: 540, height: 1200 });
  const seen = await pixels(sent);
  const distance = (truth: Buffer) =>
    seen.reduce((sum, value, at) => sum + Math.abs(value - truth[at]!), 0) / truth.length;
  expect(distance(await screencap())).toBeLessThan(5);
  expect(distance(launcher)).toBeGreaterThan(40);
});

test('M5: reasoning streams in, and Stop ends the request before any input', async () => {
  await setUpModel();
  model.play([{ reasoning: 'Going back now', text: act('key', { key: 'BACK' }), unfinished: 'hang' }]);
  await ask('Go back');
  await expect(lastRun()).toContainText('Going back now');
  await pane().getByRole('button', { name: 'Stop' }).click();
  await expect(lastRun().getByText('Stopped', { exact: true })).toBeVisible();
  await expect.poll(() => model.requests[0]?.aborted).toBe(true);
  expect(await phone.inputs()).toEqual([]);
});
