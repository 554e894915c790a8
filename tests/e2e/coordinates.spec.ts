import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import sharp from 'sharp';
import { saveSnapshot } from '@shared/commands/inspector';
import { plainGeometry } from '@shared/geometry/display';
import { act, finish } from '../support/agent-script';
import { cli } from '../support/cli';
import { dropFiles, more, openConsole, pagePoint, picture, type OpenConsole } from '../support/console';
import { startHost } from '../support/host';
import { startModelEndpoint, type ModelEndpoint } from '../support/model-endpoint';
import { normalised, sightedModel } from '../support/sighted-model';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let window: OpenConsole;
let model: ModelEndpoint;
let page: Page;

const button = (name: string) => page.getByRole('button', { name, exact: true });
const pane = () => page.getByRole('tabpanel', { name: 'Taps' });
const stage = (label: string) =>
  pane()
    .getByRole('list', { name: 'Conversions' })
    .getByRole('button')
    .filter({ has: page.getByText(label, { exact: true }) });
const drawn = (name: string) => page.getByTestId('coordinates-layer').locator(`[data-name="${name}"]`);
const readout = (space: string) =>
  page.getByRole('region', { name: 'Readout' }).locator(`[data-space="${space}"]`);
const click = async (x: number, y: number) => page.mouse.click(...(await pagePoint(page, x, y)));

/** The middle of a mark on the stage, in input pixels of a screen of this width. */
async function placeOf(name: string, screenWidth = 1080) {
  const [mark, whole] = [(await drawn(name).boundingBox())!, (await picture(page).boundingBox())!];
  const scale = screenWidth / whole.width;
  return [(mark.x + mark.width / 2 - whole.x) * scale, (mark.y + mark.height / 2 - whole.y) * scale];
}
const near = (x: number, y: number) => [expect.closeTo(x, -1), expect.closeTo(y, -1)];

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  [phone, model] = await Promise.all([startVirtualPhone(), startModelEndpoint()]);
  await phone.open('SignInActivity');
  window = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
  page = window.page;
  await page.getByRole('tab', { name: 'Taps' }).click();
});

test.afterEach(() => expect(window.problems).toEqual([]));
test.afterAll(() => Promise.all([window?.close(), phone?.stop(), model?.close()]));

test('the readout, the trace and the phone agree on a tap by hand, and a click copies', async () => {
  await click(500, 1800);
  await expect.poll(() => phone.taps()).toHaveLength(1);
  const [{ x, y }] = (await phone.taps()) as [{ x: number; y: number }];
  await expect(pane()).toContainText(`It lands at ${x},${y}`);
  await expect(stage('Input'), 'the formulas wait to be asked for').toBeHidden();
  await pane().getByText('How the point was worked out').click();
  await expect(stage('Input').locator('code')).toHaveText(`${x},${y}`);
  await expect(stage('Video')).toContainText(/x × \d+ ÷ \d+/);
  await expect(readout('colour')).toContainText(/#F[0-9A-F]{5}/);
  await readout('input').click();
  await expect.poll(window.clipboardText).toBe(`${x},${y}`);
  await expect(button('Show its screen'), 'the video has the screen that was tapped').toBeVisible();
  await stage('dp').click();
  await expect(page.getByTestId('coordinates-layer')).toContainText(
    `dp ${Number(((x * 160) / 420).toFixed(1))},`,
  );
  await button('Back to live').click();
});

test('a node picked on the stage is traced from its bounds', async () => {
  await button('Inspect').click();
  await expect(async () => {
    await page.getByRole('tab', { name: 'Inspector' }).click();
    await click(540, 955);
    await page.getByRole('tab', { name: 'Taps' }).click();
    await expect(pane()).toContainText('Button "Sign in"', { timeout: 1000 });
    await expect(drawn('node')).toBeVisible({ timeout: 1000 });
  }).toPass();
  await expect(stage('Node bounds')).toBeVisible();
  expect(await placeOf('point')).toEqual(near(...((await placeOf('node')) as [number, number])));
  await button('Drive').click();
});

test('a typed point off the screen is said to be so', async () => {
  await page.getByLabel('A point to explain').fill('1080,5');
  await page.keyboard.press('Enter');
  await expect(pane().getByRole('status')).toContainText('outside the 1080×2400 screen');
  await page.getByLabel('A point to explain').fill('0.25, 0.5');
  await page.keyboard.press('Enter');
  await expect(stage('Input').locator('code')).toHaveText('270,1200');
});

test('the workbench places an answer, refuses one out of range, and shows every convention (Qwen3-VL 1855)', async () => {
  await more(page, 'taps', /^Workbench/);
  const family = pane().getByRole('combobox', { name: 'Family' });
  await page.getByLabel('The model’s answer').fill('{"bbox": [90, 300, 210, 420]}');
  await page.getByLabel('Shrink').fill('2');
  await family.selectOption('gpt-5');
  await expect(stage('Input').locator('code')).toHaveText('300,720');
  await expect(pane()).toContainText('rounds through dp lands on 299,719');
  expect(await placeOf('box')).toEqual(near(300, 720));

  await family.selectOption('qwen2.5-vl');
  await expect(pane().getByRole('figure')).toContainText('560×1204, padding in yellow');

  await page.getByLabel('The model’s answer').fill('[300, 1100]');
  await family.selectOption('qwen3-vl');
  await expect(pane().getByRole('alert')).toContainText('would fit pixels, x first');
  await expect(drawn('point')).toHaveCount(0);
  await button('Try every convention').click();
  await expect(pane().getByRole('button', { name: /gpt-5/ })).toContainText('600,2200');
  await expect(pane().getByRole('button', { name: /gemini/ })).toContainText('refused');
});

test('the doctor reports a tie on one mark, asks for a point, and then names the cause', async () => {
  await button('Back to the taps').click();
  await button('Mark a miss').click();
  await expect(page.getByText(/the element that was meant/)).toBeVisible();
  await click(540, 2000);
  await expect(page.getByText('Click where it went.')).toBeVisible();
  await click(540, 1875);
  const verdict = pane().getByRole('status');
  await expect(verdict).toContainText('alike');
  await expect(drawn('pair').locator('[data-name="arrow"]')).toHaveCount(1);
  const [x, y] = /(\d+),(\d+), and add/
    .exec(await page.getByTestId('next-step').innerText())!
    .slice(1)
    .map(Number) as [number, number];
  await button('Mark it').click();
  await expect(page.getByText('Click where it went.')).toBeVisible();
  await click(x, (y * 2250) / 2400);
  await expect(verdict).toContainText(/^System bar left out of the height/);
  await expect(pane()).toContainText(/Correction: send \(x, y × 1\.0\d+\)/);
  expect(await phone.taps(), 'no mark reaches the phone').toHaveLength(1);

  await page.getByLabel('Pairs of points').fill('100,200 -> 102,199\n900,2000 -> 899,2003');
  await expect(verdict).toContainText('No systematic offset');
  await button('Forget these taps').click();
});

test('a model’s step is traced on what the model saw, and goes to the doctor', async () => {
  // A model that answers in 0–1000, read as pixels: aimed at 540,1800.
  model.play([act('tap', { target: { point: [500, 750] } }), finish()]);
  const run = await cli(['run', 'tap the blank', '--policy', 'vision-only', '--device', phone.address], {
    home: window.home,
    env: { ...model.env('qwen2.5-vl'), TAPSCOPE_MODEL_SHRINK: '2' },
  });
  expect(run.code, run.stdout + run.stderr).toBe(0);
  await pane().getByRole('list', { name: 'Touches' }).getByRole('button').last().click();
  await expect(stage('Model answer').locator('code')).toHaveText('500,750');
  const sent = await sharp(model.requests[0]!.images[0]).metadata();
  await expect(pane().getByRole('figure')).toHaveText(
    `The model’s image, ${sent.width}×${sent.height}, padding in yellow`,
  );
  await expect(pane().getByRole('figure').locator('image')).toBeVisible();
  expect((await phone.taps()).at(-1)).toEqual({ x: 1000, y: 1500 });
  await expect(stage('Input').locator('code')).toHaveText('1000,1500');

  await expect(drawn('point'), 'a past step is not drawn on the live screen').toHaveCount(0);
  await stage('Input').click();
  await expect.poll(() => placeOf('point')).toEqual(near(1000, 1500));

  await button('Enlarge the drawing').click();
  await expect(page.getByRole('dialog').locator('[data-name="point"]')).toBeVisible();
  await page.keyboard.press('Escape');

  await button('It missed').click();
  await expect(page.getByText(/the element that was meant/)).toBeVisible();
  await click(540, 1800);
  await expect(page.getByLabel('Pairs of points')).toHaveValue(/^5[34]\d,1[78]\d\d -> 1000,1500$/);
  await expect(pane().getByRole('status')).toContainText('0–1000 against pixels');
});

test('Measure works on a snapshot of a turned screen with an override and a cutout (AirtestIDE 325)', async () => {
  const size = { width: 1600, height: 800 };
  const bytes = await sharp({ create: { ...size, channels: 3, background: '#1a73e8' } })
    .png()
    .toBuffer();
  const file = join(window.home, 'turned.tapsnap');
  const geometry = {
    ...plainGeometry(size, 320),
    rotation: 1,
    panel: { width: 1200, height: 2600 },
    override: { width: 800, height: 1600 },
    systemAreas: [
      { kind: 'status-bar', bounds: [0, 0, 1600, 48] },
      { kind: 'cutout', bounds: [0, 350, 80, 450] },
    ],
  };
  const shot = {
    bytes: new Uint8Array(bytes),
    mime: 'image/png',
    size,
    source: 'file',
    capturedAt: 1,
    blank: null,
  };
  const observation = {
    id: 'turned',
    serial: 'saved',
    at: 1,
    geometry,
    picture: shot,
    tree: null,
    foreground: null,
  };
  const host = startHost();
  await host.table.callByName(saveSnapshot.name, { out: file, observation }, host.caller());
  await host.close();
  await dropFiles(page, file);
  await expect(picture(page)).toHaveAttribute('data-input-size', '1600x800');

  await button('Measure').click();
  await expect(drawn('status-bar')).toBeAttached();
  expect(await placeOf('cutout', 1600)).toEqual(near(40, 400));
  await page.mouse.move(...(await pagePoint(page, 400, 200)));
  await page.mouse.down();
  await page.mouse.move(...(await pagePoint(page, 700, 600)));
  await expect(drawn('ruler')).toHaveText('500 px · 250 dp');
  await expect(page.getByLabel('Ruler')).toHaveText('500 px · 250 dp · Δx 300 · Δy 400');
  for (const number of await page.getByLabel('Ruler').locator('span').all())
    await expect(number).toBeInViewport({ ratio: 1 });
  await expect
    .poll(() =>
      page
        .getByTestId('loupe')
        .locator('canvas')
        .evaluate((canvas: HTMLCanvasElement) => [...canvas.getContext('2d')!.getImageData(6, 6, 1, 1).data]),
    )
    .toEqual([0x1a, 0x73, 0xe8, 255]);
  await page.mouse.up();

  await click(400, 199);
  await expect(stage('Panel').locator('code')).toHaveText('900,700');
  await expect(pane()).toContainText('size override on a 1200×2600 panel');
});

test('Settings tests a model, keeps its key out of the page, calibrates it and saves the correction', async () => {
  await button('Settings').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('combobox', { name: 'Preset' }).selectOption('Ollama');
  await expect(dialog.getByLabel('Address')).toHaveValue('http://127.0.0.1:11434/v1');
  await dialog.getByLabel('Address').fill(model.baseUrl);
  await dialog.getByLabel('Model name').fill('gpt-5');
  await dialog.getByLabel('API key').fill('sk-typed-in-the-window');
  await page.keyboard.press('Enter');
  await expect(button('Forget')).toBeVisible();

  model.play([
    { status: 401, body: { error: { message: 'Incorrect API key: sk-typed-in-the-window' } } },
    'Green',
  ]);
  await button('Test connection').click();
  await expect(dialog.getByRole('alert')).toContainText('rejected the API key');
  expect(model.requests[0]!.headers.authorization).toBe('Bearer sk-typed-in-the-window');
  expect(await page.content()).not.toContain('sk-typed');
  await button('Test connection').click();
  await expect(dialog).toContainText('it sees pictures');

  model.play(sightedModel(normalised(1000)));
  await button('Calibrate').click();
  await expect(dialog.getByLabel('Calibration')).toContainText('0–1000, x first', { timeout: 120_000 });
  await button('Save the correction').click();
  await expect(dialog.getByLabel('Range, 0 to')).toHaveValue('1000');
  await expect
    .poll(async () => (await cli(['models', 'status', '--json'], { home: window.home })).json().planner)
    .toMatchObject({ family: 'custom', hasKey: true });
  expect(readFileSync(join(window.home, 'settings.json'), 'utf8') + window.output.stderr).not.toContain(
    'sk-typed',
  );
});
