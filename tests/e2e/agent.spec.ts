import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { ALL_FORMATS, BufferSource, EncodedPacketSink, Input } from 'mediabunny';
import sharp from 'sharp';
import { act, finish, script, tapNode } from '../support/agent-script';
import { axeViolations, openConsole, runCommand, type OpenConsole } from '../support/console';
import {
  lookSays,
  startModelEndpoint,
  type ModelEndpoint,
  type SeenRequest,
} from '../support/model-endpoint';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';
import { readTree } from '../../src-shared/commands/inspector';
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

async function setUpModel({ name = 'scripted', family = 'qwen3-vl' } = {}) {
  const patch = { planner: { baseUrl: model.baseUrl, name, family }, shrink: 2 };
  const message = { id: 1e9, name: updateSettings.name, args: { section: 'models', patch } };
  await opened.page.evaluate((call) => (window as any).tapscope.call(call), message);
  const unfold = pane().getByRole('button', { name: 'Unfold the Agent pane' });
  if (await unfold.isVisible()) await unfold.click();
  await expect(pane().getByRole('button', { name })).toBeVisible();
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

test('the idle pane is one line, and offers only examples that this phone can run', async () => {
  const examples = pane().getByRole('list', { name: 'Example prompts' }).getByRole('button');
  const unfold = () => pane().getByRole('button', { name: 'Unfold the Agent pane' }).click();
  expect((await pane().boundingBox())!.height).toBeLessThan(60);
  await unfold();
  await examples.filter({ hasText: 'open Notes' }).click();
  await opened.page.keyboard.press('Enter');
  await expect(lastRun().getByText('Passed', { exact: true })).toBeVisible({ timeout: 90_000 });
  await phone.shell('pm uninstall com.example.notes');
  // An example does not depend on where its app was left.
  await phone.open('SubSettings');
  await pane().getByRole('button', { name: 'Clear, and start a new conversation' }).click();
  await unfold();
  await expect(examples).toHaveText([/open Settings/]);
  await expect(pane().getByRole('button', { name: 'No model' })).toBeVisible();

  await examples.click();
  await opened.page.keyboard.press('Enter');
  await expect(lastRun().getByText('Passed', { exact: true })).toBeVisible({ timeout: 90_000 });
  await expect(lastRun().getByRole('button', { name: /Tap “About phone”.*sent/ })).toBeVisible();
  await expect(lastRun().getByText('by tree 1, by vision 0')).toBeHidden();
  await lastRun().getByText('Details').click();
  await expect(lastRun().getByText('by tree 1, by vision 0')).toBeVisible();
  expect((await phone.state()).activity).toBe('SubSettings');
});

test('a prompt that is not understood comes back to the box, and nothing is touched', async () => {
  await ask('open Settings, <b>dance</b>');
  await expect(lastRun()).toContainText('does not understand ‹<b>dance</b>›');
  await expect(pane().getByRole('textbox', { name: 'Prompt' })).toHaveValue('open Settings, <b>dance</b>');
  expect((await phone.state()).activity).toBe('Launcher');
});

test('a model’s run leads with reasons, and keeps source, tokens and the raw reply in details', async () => {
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

  await expect(lastRun().getByText('I will tap.').first()).toBeVisible();
  await lastRun()
    .getByRole('button', { name: /Tap “Green”/ })
    .click();
  await expect(lastRun().getByText(/By vision.*120 tokens/)).toBeVisible();
  await lastRun()
    .getByRole('listitem')
    .filter({ hasText: /Explain \d/ })
    .getByRole('button', { name: 'Raw reply' })
    .click();
  await expect(page.getByRole('dialog')).toContainText('"bbox_2d":[480,200,520,230]');
  await page.getByRole('dialog').getByRole('button', { name: 'Raw request' }).click();
  await expect(page.getByRole('dialog')).toContainText('Goal: Pick green in Sketch');
  await page.keyboard.press('Escape');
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
  expect(await sharp(sent).metadata()).toMatchObject({ format: 'jpeg', width: 346, height: 768 });
  const seen = await pixels(sent);
  const distance = (truth: Buffer) =>
    seen.reduce((sum, value, at) => sum + Math.abs(value - truth[at]!), 0) / truth.length;
  expect(distance(await screencap())).toBeLessThan(5);
  expect(distance(launcher)).toBeGreaterThan(40);
});

test('reasoning streams in, and Stop ends the request before any input (AutoGLM-GUI 172)', async () => {
  await setUpModel();
  model.play([{ reasoning: 'Going back now', unfinished: 'hang' }]);
  await ask('Go back');
  await expect(lastRun()).toContainText('Going back now');
  await pane().getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(lastRun().getByText('Stopped', { exact: true })).toBeVisible();
  await expect.poll(() => model.requests[0]?.aborted).toBe(true);
  expect(await phone.inputs()).toEqual([]);
});

test('the answer box has the focus when the model asks a question', async () => {
  const { page } = opened;
  await setUpModel();
  model.play([act('ask', { question: 'Which size?' }), finish()]);
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Order a mug');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Your answer')).toBeFocused();
  await page.keyboard.type('Large\n');
  await expect(lastRun().getByRole('button', { name: 'Open run' })).toBeVisible();
  expect(JSON.stringify(model.requests.at(-1))).toContain('Large');
  await lastRun()
    .getByRole('button', { name: /Which size/ })
    .click({ button: 'right' });
  await expect(page.getByRole('menu', { name: 'Step' })).toContainText('Before and after');
  await page.keyboard.press('Escape');
});

test('a person’s own confirmation is a plain question beside its button, not in the Agent pane', async () => {
  const { page } = opened;
  await phone.open('CatalogActivity');
  const clear = page
    .getByRole('button', { name: 'Clear data' })
    .and(page.getByTitle('Clear the data of Shop'));
  await clear.click();
  const question = page.getByRole('dialog', { name: 'Confirm' });
  await expect(question).toHaveText('Clear all data of com.example.shop?CancelApprove');
  await expect(pane().getByRole('region', { name: 'Approval' })).toHaveCount(0);
  expect(Math.abs((await question.boundingBox())!.y - (await clear.boundingBox())!.y)).toBeLessThan(150);
  await page.screenshot({ path: test.info().outputPath('confirm.png') });
  await page.keyboard.press('Escape');
  await expect(question).toBeHidden();
  expect((await phone.shellHistory()).join()).not.toContain('pm clear');
});

test('a model of no known family is offered calibration, and may tap without it', async () => {
  await setUpModel({ name: 'unheard-of', family: '' });
  const touch = act('tap', { target: { text: 'Green', point: [100, 200] } });
  model.play(script(act('launch', { app: 'Sketch' }), touch, finish()));
  await ask('Touch the green shape');
  const card = pane().getByRole('region', { name: 'Question' });
  await expect(card.getByRole('button')).toHaveText(['Calibrate first', 'Tap without it']);
  expect(await phone.taps()).toEqual([]);
  await opened.page.screenshot({ path: test.info().outputPath('calibrate.png') });
  await card.getByRole('button', { name: 'Tap without it' }).click();
  await expect(lastRun().getByRole('button', { name: 'Open run' })).toBeVisible();
  expect(await phone.taps()).toHaveLength(1);
});

test('calibration is also offered when such a model’s first point lies outside the picture', async () => {
  await setUpModel({ name: 'unheard-of', family: '' });
  await phone.open('CanvasActivity');
  model.play(script(act('tap', { target: { text: 'Green', point: [900, 200] } })));
  await ask('Touch the green one');
  await pane().getByRole('button', { name: 'Tap without it' }).click();
  await expect(lastRun()).toContainText('lies outside');
  expect(await phone.taps()).toEqual([]);
});

test('after a tap that changes only its row, the model plans while the slow tree is read', async () => {
  await setUpModel();
  await phone.open('Settings');
  const choose = (source: string) =>
    opened.page.evaluate((call) => (window as any).tapscope.call(call), {
      id: 1e9,
      name: 'devices.treeSource',
      args: { source },
    });
  await choose('dump');
  await phone.setPace('real');
  const asked: string[] = [];
  const noting = (reply: (request: SeenRequest) => string) => (request: SeenRequest) => {
    asked.push(request.text);
    return reply(request);
  };
  const last = noting(() => finish({ textPresent: 'Bluetooth' }));
  const rows = ['Bluetooth', 'Airplane mode', 'Bluetooth'];
  model.play(script(...rows.map((row) => noting(tapNode(row))), last), [lookSays('yes')]);
  // Only a tree that has proved slow is planned around.
  const read = { id: 1e9, name: readTree.name, args: {} };
  await opened.page.evaluate((call) => (window as any).tapscope.call(call), read);
  await ask('Switch both');
  await expect(lastRun().getByText('Passed', { exact: true })).toBeVisible({ timeout: 90_000 });
  await phone.setPace('quick');
  await choose('live');
  const { clicks } = await phone.state();
  expect(clicks.map(({ id }) => id)).toEqual(['bluetooth', 'airplane_mode', 'bluetooth']);
  // Where the video was late, the model has rightly waited for the tree.
  const marked = asked.map((text) => text.match(/^.*toggle.*\(before your last action\)$/gm) ?? []);
  expect(marked.flat()).not.toEqual([]);
  for (const [index, lines] of marked.entries())
    for (const line of lines) expect(line).toContain(rows[index - 1]);
  expect(asked[3]).toMatch(/Now: .*toggle o\w+ .*"Airplane mode"/);
});

test('the name field offers the server’s own models', async () => {
  const { page } = opened;
  await setUpModel();
  model.play([{ status: 200, body: { data: [{ id: 'qwen3.7-plus' }] } }]);
  await pane().getByRole('button', { name: 'scripted' }).click();
  await page.getByLabel('Model name').focus();
  await expect(page.locator('datalist option')).toHaveAttribute('value', 'qwen3.7-plus');
  await page.screenshot({ path: test.info().outputPath('models.png') });
  await page.keyboard.press('Escape');
});

test('a checked and clean start, a dropped model and a task that cannot be done are told in plain words', async () => {
  const { page } = opened;
  const captions = page.getByRole('complementary', { name: 'Captions' });
  const popUps = async () =>
    (await phone.shell('settings get global heads_up_notifications_enabled')).stdout.trim();
  const before = await popUps();
  await setUpModel();
  await phone.open('CatalogActivity');
  await phone.shell('input keyevent KEYCODE_SLEEP');
  model.play([{ status: 401, body: { error: { message: 'Wrong key' } } }]);
  await runCommand(page, 'Ready to present');
  const dialog = page.getByRole('dialog', { name: 'Ready to present' });
  const row = (name: string) =>
    dialog.getByRole('listitem').filter({ has: page.getByText(name, { exact: true }) });
  await expect(row('Model')).toHaveAttribute('data-state', 'blocked');
  await expect(row('Lock')).toHaveAttribute('data-state', 'blocked');
  await expect(dialog.getByRole('button', { name: /^Start/ })).toBeDisabled();
  await page.screenshot({ path: test.info().outputPath('not-ready.png') });
  model.play(['OK']);
  await dialog.getByRole('button', { name: 'Wake' }).click();
  await expect(row('Tree')).toHaveAttribute('data-state', 'ready');
  await expect(row('Model')).toContainText('scripted answered');
  await dialog.getByRole('button', { name: 'Start clean' }).click();
  await expect(captions.getByRole('heading')).toHaveText('What should the phone do?');
  await expect.poll(async () => (await phone.state()).activity).toBe('Launcher');
  expect(await popUps()).toBe('0');

  model.play([{ status: 500, body: {} }]);
  await captions.getByRole('textbox', { name: 'Prompt' }).fill('Book a ride');
  await page.keyboard.press('Enter');
  await expect(captions.getByRole('heading')).toHaveText('Book a ride');
  const retry = captions.getByRole('button', { name: 'Retry' });
  await expect(retry).toBeVisible({ timeout: 60_000 });
  await page.screenshot({ path: test.info().outputPath('retry.png') });
  const thought = 'Nothing at [0,0][1080,2400] offers rides, so I open com.ubercab.';
  model.play([
    JSON.stringify({ thought, action: 'launch', args: { app: 'com.ubercab' } }),
    act('finish', { success: false, message: 'Uber (com.ubercab) is not installed.' }),
  ]);
  await retry.click();
  await expect(captions.getByRole('region', { name: 'Ending' })).toContainText(
    /cannot be done.*Uber is not installed/i,
  );
  await expect(captions).toContainText('That app is not installed.');
  await expect(captions).not.toContainText(/com\.|\[|500/);
  await page.screenshot({ path: test.info().outputPath('impossible.png') });
  await page.keyboard.press('Escape');
  await expect.poll(popUps).toBe(before);
});

test('a run is presented from its prompt to its proof, shows no password, and plays back with no phone', async () => {
  const { page } = opened;
  const captions = page.getByRole('complementary', { name: 'Captions' });
  const look = async (name: string) => {
    for (const [width, height] of [
      [1920, 1080],
      [1280, 720],
    ] as const) {
      await opened.resize(width, height);
      await page.screenshot({ path: test.info().outputPath(`${name}-${height}.png`) });
      expect(await captions.evaluate((aside) => aside.scrollHeight - aside.clientHeight)).toBe(0);
    }
  };
  const because = (thought: string, action: string, args: object) =>
    JSON.stringify({ thought, action, args });
  await setUpModel();
  await phone.open('SignInActivity');
  model.play([
    because('The form asks for the address first.', 'input', {
      target: 'Email',
      text: 'ada@example.com',
      mode: 'replace',
    }),
    because('Now the password.', 'input', {
      target: 'Password',
      text: 'Tr0ub4dor99',
      mode: 'replace',
      submit: true,
    }),
    because('The account page is where one signs out.', 'tap', { target: 'Account' }),
    because('The goal asks to see the warning, so I open it.', 'tap', { target: 'Delete account' }),
    act('finish', {
      success: true,
      message: 'It warns that orders and favourites will be lost.',
      check: { textPresent: 'Delete your account?' },
    }),
  ]);
  const clear = pane().getByRole('button', { name: 'Clear, and start a new conversation' });
  if (await clear.isEnabled()) await clear.click();
  await page.getByRole('button', { name: 'Present', exact: true }).click();
  const box = captions.getByRole('textbox', { name: 'Prompt' });
  await box.fill(
    'Sign in as ada@example.com with password Tr0ub4dor99, and tell me what deleting the account warns of',
  );
  await expect(captions.locator('mark')).toHaveText('Tr0ub4dor99');
  await look('prompt');
  await box.press('Enter');

  const card = captions.getByRole('region', { name: 'Approval' });
  await expect(card).toContainText('Tap “Delete account”', { timeout: 90_000 });
  await expect(card).toContainText('The goal asks to see the warning');
  await expect(captions.getByRole('heading')).toContainText('with password ••••••, and tell me');
  await expect(captions).toContainText('scripted');
  await expect(page.getByTestId('spotlight')).toHaveAttribute('data-fading', 'false');
  await expect(page.getByRole('button', { name: /Planned touch/ })).toHaveCSS('opacity', '0');
  await look('approval');
  await card.getByRole('button', { name: 'Approve' }).click();
  const ending = captions.getByRole('region', { name: 'Ending' });
  await expect(ending).toContainText(/Passed.*will be lost.*“Delete your account\?” is on the screen/, {
    timeout: 60_000,
  });
  await look('ending');
  expect((await phone.state()).shop.signedInAs).toBe('ada@example.com');
  await box.press('ArrowUp');
  await expect(box).toHaveValue(/password ••••••/);
  expect(await page.content()).not.toContain('Tr0ub4dor99');

  model.play([act('ask', { question: 'Which shop?' }), finish()]);
  await box.fill('And what else?');
  await box.press('Enter');
  const answer = captions.getByLabel('Your answer');
  await answer.fill('${SHOP');
  await expect(answer).toHaveAttribute('type', 'password');
  expect(await axeViolations(page)).toEqual([]);
  await answer.fill('This one');
  await answer.press('Enter');
  await expect(ending).toContainText('Done, unverified');
  expect(model.requests[0]?.text).toMatch(/Asked: Sign in.*will be lost.*Goal: And what else/s);

  const out = test.info().outputPath('run.mp4');
  await opened.answerDialogs(out);
  await captions.getByRole('button', { name: 'Save as MP4' }).click();
  await expect(page.getByText(/Saved .*run\.mp4/)).toBeVisible({ timeout: 120_000 });
  const input = new Input({ source: new BufferSource(readFileSync(out)), formats: ALL_FORMATS });
  const track = (await input.getPrimaryVideoTrack())!;
  expect([track.displayWidth, track.displayHeight]).toEqual([1920, 1080]);
  const times = [];
  for await (const { timestamp } of new EncodedPacketSink(track).packets()) times.push(timestamp);
  // The follow-up alone takes 6 s, and stills never come three in 0.3 s.
  expect(times.at(-1)).toBeGreaterThan(25);
  expect(times.filter((time, index) => times[index + 2]! - time < 0.3).length).toBeGreaterThan(2);

  await box.fill('My PIN is 482913 if it asks');
  await captions.getByRole('button', { name: 'Make it a variable' }).click();
  await expect(box).toHaveValue('My PIN is ${PIN} if it asks');
  await box.pressSequentially(', as ${SHOP_US');
  await expect(captions.locator('mark')).toHaveText(['${PIN}', '${SHOP_US']);
  await expect(captions.locator('mark').last()).toHaveAttribute('data-words', 'shop us');
  await look('variables');

  await phone.unplug();
  await page.keyboard.press('Escape');
  await page.screenshot({ path: test.info().outputPath('pane.png') });
  await pane().getByRole('button', { name: 'Replay' }).first().click();
  await expect(captions.getByText('Replay', { exact: true })).toBeVisible();
  await captions.getByRole('slider').fill('5');
  await expect(captions.locator('[aria-current]')).toHaveText(
    'The account page is where one signs out.Tap “Account”',
  );
  await expect(page.getByRole('main', { name: 'Stored screen' }).getByRole('img')).toBeVisible();
  await look('replay');
  await captions.getByRole('slider').fill('11');
  await captions.getByRole('button', { name: 'Play', exact: true }).click();
  await expect(ending).toContainText('Passed');
  await page.keyboard.press('Escape');
  await expect(pane()).toBeVisible();
  await phone.plug();
});
