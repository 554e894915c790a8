import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import sharp from 'sharp';
import { centreOf } from '../integration/virtual-phone/screen';
import {
  axeViolations,
  dropFiles,
  more,
  openConsole,
  pagePoint,
  picture,
  runCommand,
  showDock,
  type OpenConsole,
} from '../support/console';
import { temporaryFolder } from '../support/environment';
import { declaresReordering, ffmpeg, hasFfmpeg } from '../support/h264';
import { MARK, markedIn } from '../support/marked';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

type Place = { x: number; y: number };

const shop = 'com.example.shop';
const password = 'Tr0ub4dor-99';
/** Pictures are compared at a tenth of the phone's size. */
const small = { width: 108, height: 240 };
let phone: VirtualPhone;
let desk: OpenConsole;

const button = (name: string) => desk.page.getByRole('button', { name, exact: true });
const notices = () => desk.page.getByRole('region', { name: 'Notices' });
const timeline = () => desk.page.getByRole('group', { name: 'Rewind' });
const dialog = () => desk.page.getByRole('dialog', { name: 'Report a bug' });

const shrink = (image: Uint8Array) =>
  sharp(image)
    .removeAlpha()
    .resize({ ...small, fit: 'fill' })
    .raw()
    .toBuffer();
const difference = (a: Buffer, b: Buffer) =>
  a.reduce((sum, value, at) => sum + Math.abs(value - b[at]!), 0) / a.length;
const pixel = (image: Buffer, { x, y }: Place) => {
  const at = 3 * (Math.floor(y / 10) * small.width + Math.floor(x / 10));
  return [...image.subarray(at, at + 3)] as [number, number, number];
};

/** The phone's own screenshots, by name. */
const screens = new Map<string, Buffer>();
const nameOf = (image: Buffer) =>
  [...screens].sort((a, b) => difference(a[1], image) - difference(b[1], image))[0]![0];
const sequenceOf = (images: Buffer[]) =>
  images.map(nameOf).filter((name, index, all) => name !== all[index - 1]);

const redness = ([red, green]: number[]) => red! - green!;
/** Whether the pink of a mark lies over the screen there. */
const isMarked = (image: Buffer, place: Place) =>
  redness(pixel(image, place)) - redness(pixel(screens.get(nameOf(image))!, place)) > 40;

const showsTouch = (frame: Buffer, screen: string, place: Place) =>
  nameOf(frame) === screen && isMarked(frame, place);

/** Whether it is that screen, at 60% of its brightness except at that place. */
function showsSpotlight(frame: Buffer, screen: string, place: Place) {
  const plain = screens.get(screen)!;
  const dimmed = Buffer.from(plain.map((value) => 0.6 * value));
  const offThere = (image: Buffer) =>
    difference(Buffer.from(pixel(frame, place)), Buffer.from(pixel(image, place)));
  return (
    difference(frame, dimmed) < difference(frame, plain) &&
    offThere(plain) < offThere(dimmed) &&
    nameOf(Buffer.from(frame.map((value) => Math.min(255, value / 0.6)))) === screen
  );
}

/** Takes the phone's own screenshot, and waits until the stage shows the same. */
async function remember(name: string) {
  await expect
    .poll(async () => {
      await phone.shell('screencap /sdcard/screen.png');
      screens.set(name, await shrink((await phone.readFile('/sdcard/screen.png'))!));
      const staged = await shrink(await picture(desk.page).screenshot());
      return difference(screens.get(name)!, staged) < 6 && nameOf(staged);
    })
    .toBe(name);
}

async function clickOn(label: string, activity?: string) {
  const place = await centreOf(phone, label);
  // A person points before clicking, and sees a screen for longer than it takes to read.
  await desk.page.mouse.move(...(await pagePoint(desk.page, place.x, place.y)));
  await expect(
    timeline()
      .getByRole('button', { name: /Tree read/ })
      .first(),
  ).toBeAttached();
  await desk.page.mouse.click(...(await pagePoint(desk.page, place.x, place.y)));
  if (activity) await expect.poll(async () => (await phone.state()).activity).toBe(activity);
  return place;
}

const call = (name: string, args: object) =>
  desk.page.evaluate((request) => (window as any).tapscope.call(request), {
    id: -1,
    name,
    args,
    device: phone.address,
  });

/** Where the phone's screen is in a report's video and in a run's, as ffmpeg's width:height:left:top. */
const screenIn = { report: 'iw:1280:0:0', run: '450:1000:153:40' };

/** The phone's screen in every frame of an exported video. */
function framesOf(video: Uint8Array, crop = screenIn.report) {
  const file = join(temporaryFolder(), 'video.mp4');
  writeFileSync(file, video);
  const filter = `crop=${crop},scale=${small.width}:${small.height}:flags=area`;
  const raw = ffmpeg([
    '-i',
    file,
    '-vf',
    filter,
    ...'-vsync passthrough -pix_fmt rgb24 -f rawvideo -'.split(' '),
  ]);
  const length = 3 * small.width * small.height;
  return Array.from({ length: raw.length / length }, (_, index) =>
    raw.subarray(index * length, (index + 1) * length),
  );
}

const draw = async (tool: string, { x, y }: Place) => {
  await dialog().getByRole('button', { name: tool, exact: true }).click();
  const box = (await dialog().getByLabel('The screen to mark').locator('image').boundingBox())!;
  const move = (dx: number, dy: number) =>
    desk.page.mouse.move(box.x + ((x + dx) * box.width) / 1080, box.y + ((y + dy) * box.height) / 2400);
  await move(-300, -55);
  await desk.page.mouse.down();
  await move(300, 55);
  await desk.page.mouse.up();
};

async function saveZip() {
  const file = join(temporaryFolder(), 'bug.zip');
  await desk.answerDialogs(file);
  await button('Save the zip…').click();
  await expect(dialog()).toContainText('Saved bug.zip', { timeout: 120_000 });
  return { file, files: unzipSync(readFileSync(file)) };
}

test.describe.configure({ mode: 'serial' });
test.skip(!hasFfmpeg, 'ffmpeg reads the videos');
test.beforeAll(async () => {
  phone = await startVirtualPhone();
  desk = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
  await desk.page.getByRole('tab', { name: 'Runs' }).click();
});
test.afterEach(() => expect(desk.problems).toEqual([]));
test.afterAll(async () => {
  await desk.close();
  await phone.stop();
});

const taps: Place[] = [];
const tapped = ['home', 'sign-in', 'catalog', 'deals', 'deals', 'account'];
let zip: string;

/** Each tap is marked on the screen that it was made on, and in their order. */
function expectTouchesIn(frames: Buffer[], shows = showsTouch) {
  const firsts = taps.map((place, index) => frames.findIndex((frame) => shows(frame, tapped[index]!, place)));
  expect(firsts).not.toContain(-1);
  expect(firsts).toEqual(firsts.toSorted((a, b) => a - b));
}

test('a crash made by hand, with nothing started, gives a report whose video, steps and stack are right', async () => {
  await remember('home');
  taps.push(await clickOn('Shop', 'SignInActivity'));
  await remember('sign-in');
  taps.push(await clickOn('Continue as guest', 'CatalogActivity'));
  await remember('catalog');
  taps.push(await clickOn('Deals', 'DealsActivity'));
  await remember('deals');
  taps.push(await clickOn('10% off audio'));
  taps.push(await clickOn('Account', 'AccountActivity'));
  await remember('account');
  taps.push(await clickOn('Crash the app'));
  await expect(notices().getByRole('alert')).toContainText(shop);
  await remember('home');
  await expect(timeline().getByRole('button', { name: /Java crash/ })).toHaveCount(1);
  await notices().getByRole('alert').getByRole('button', { name: 'Report a bug' }).click();

  const words = dialog().getByLabel('The step in words');
  await expect(words.last()).toHaveValue("Tap 'Crash the app'");
  await expect(words).toHaveCount(6);
  for (const [index, label] of ['Shop', 'Continue as guest', 'Deals', '10% off audio', 'Account'].entries())
    await expect(words.nth(index)).toHaveValue(`Tap '${label}'`);
  await dialog().getByLabel('Description').fill('The order history should open.');
  await desk.page.keyboard.press('Escape');
  await button('Continue the report').click();
  await expect(dialog().getByLabel('Description')).toHaveValue('The order history should open.');
  await expect(button('Save the zip…')).toBeEnabled();
  await button("Show the picture of: Tap 'Deals'").click();
  await expect(dialog().getByAltText("Tap 'Deals'")).toHaveJSProperty('naturalHeight', 960);
  await dialog().getByRole('button', { name: 'Video', exact: true }).click();
  const playedTo = () =>
    dialog()
      .locator('video')
      .evaluate((video: HTMLVideoElement) => video.currentTime);
  await expect.poll(playedTo, { timeout: 120_000 }).toBeGreaterThan(0);
  await dialog().getByRole('button', { name: 'Screen', exact: true }).click();
  const { file, files } = await saveZip();
  zip = file;

  const markdown = strFromU8(files['report.md']!);
  expect(markdown).toMatch(/^# Java crash in com\.example\.shop: java\.lang\.IllegalStateException/);
  expect(markdown).toMatch(
    /should open\.\n\n## Steps\n\n1\. Tap 'Shop'.*\n2\. Tap 'Continue as guest'.*\n(.*\n){3}6\. Tap 'Crash the app'/,
  );
  expect(markdown).toContain(`\tat ${shop}.AccountActivity.showOrders(AccountActivity.kt:87)\n`);
  expect(markdown).toContain('Caused by: java.lang.NullPointerException: orders must not be null');
  expect(markdown).toMatch(/App version:\*\* 1\.0 \(1\)\n.*Virtual Phone\n.*Android:\*\* \d+ \(API \d+\)/);
  expect(strFromU8(files['logcat.txt']!)).toContain('FATAL EXCEPTION: main');
  expect(nameOf(await shrink(files['screen.png']!))).toBe('account');
  expect(JSON.parse(strFromU8(files['tree.json']!)).nodes).toContainEqual(
    expect.objectContaining({ text: 'Crash the app' }),
  );
  await button('Copy Markdown').click();
  await expect.poll(desk.clipboardText).toBe(markdown);

  const frames = framesOf(files['video.mp4']!);
  expect(sequenceOf(frames)).toEqual(['home', 'sign-in', 'catalog', 'deals', 'account', 'home']);
  for (const [index, screen] of tapped.entries()) {
    const marked = await shrink(files[`step-0${index + 1}.jpg`]!);
    expect([nameOf(marked), isMarked(marked, taps[index]!)]).toEqual([screen, true]);
  }
  expectTouchesIn(frames);
  await desk.page.keyboard.press('Escape');

  await button('Dismiss the incident').click();
  await desk.page.getByRole('banner').getByRole('button', { name: 'Report a bug' }).click();
  await expect(dialog()).toContainText('Tapscope saw no step in this time');
  await expect(dialog().getByLabel('Title')).toHaveValue('');
  await button('Discard').click();
});

test('choosing a tap on the timeline shows the frame from before it, and scrubbing sends nothing', async () => {
  await phone.open('CatalogActivity');
  await remember('catalog');
  await clickOn('Deals', 'DealsActivity');
  await remember('deals');
  await clickOn('Account', 'AccountActivity');
  await remember('account');
  await phone.clearInputs();
  const shown = async () => nameOf(await shrink(await picture(desk.page).screenshot()));
  await timeline().getByRole('button', { name: /Tap / }).nth(-2).dispatchEvent('click');
  await expect(notices()).toContainText('Just before');
  expect(await shown()).toBe('catalog');
  await button('Next tap').click();
  await expect.poll(shown).toBe('deals');

  const slider = timeline().getByRole('slider');
  await slider.press('Home');
  await expect(notices()).toContainText('Rewound to');
  const atStart = await slider.getAttribute('aria-valuetext');
  const { x, y, width, height } = (await slider.boundingBox())!;
  await desk.page.mouse.move(x + 10, y + height / 2);
  await desk.page.mouse.down();
  await desk.page.mouse.move(x + width - 7, y + height / 2, { steps: 12 });
  await desk.page.mouse.up();
  await expect(slider).not.toHaveAttribute('aria-valuetext', atStart!);
  await picture(desk.page).click();
  await desk.page.keyboard.type('abc');
  await expect(picture(desk.page)).not.toHaveAttribute('data-mode', 'drive');
  expect(await phone.inputs()).toEqual([]);

  await slider.press('End');
  await expect(picture(desk.page)).toHaveAttribute('data-mode', 'drive');
});

test('the zip reopens as a run, which exports as an MP4 and whose steps make a flow that crashes the shop', async () => {
  await dropFiles(desk.page, zip);
  const pane = desk.page.getByRole('tabpanel');
  await expect(pane).toContainText("Tap 'Crash the app'");
  await expect(pane).toContainText('Could not load the order history');
  await pane.getByRole('button', { name: 'Report', exact: true }).click();
  await expect
    .poll(() => pane.locator('video').evaluate((video: HTMLVideoElement) => video.videoWidth))
    .toBe(576);

  const out = join(temporaryFolder(), 'run.mp4');
  await desk.answerDialogs(out);
  await more(desk.page, 'the run', 'Export as a video');
  await expect(desk.page.getByText(`Saved ${out}`)).toBeVisible({ timeout: 120_000 });
  const frames = framesOf(readFileSync(out), screenIn.run);
  expectTouchesIn(frames, showsSpotlight);
  expect(difference(frames.at(-1)!, screens.get('home')!)).toBeLessThan(10);

  const [{ id: runId }] = (await call('runs.list', {})).value;
  const flow = join(temporaryFolder(), 'flow.yaml');
  const made = await call('flows.from-run', { runId, out: flow });
  expect(made.value.text).toMatch(/steps:\n.*tap: Crash the app\n$/s);
  const crashes = async () => (await phone.state()).clicks.filter(({ id }) => id === 'crash').length;
  const before = await crashes();
  const { value } = await call('run', { what: [flow] });
  expect([await crashes(), value.outcome]).toEqual([before + 1, 'failed']);
});

test('a report is trimmed and marked, and what was typed or covered is in none of its files', async () => {
  await phone.open('SignInActivity');
  await remember('sign-in');
  const began = Date.now();
  await clickOn('Password');
  await expect.poll(async () => (await phone.state()).focused).toBe('password');
  await desk.page.keyboard.type(password);
  await expect.poll(async () => (await phone.state()).fields.password).toBe(password);
  await phone.log([{ message: `signing in with ${password}`, package: shop }, 'showing Welcome back']);
  const welcome = await centreOf(phone, 'Welcome back');
  await expect(await showDock(desk.page, 'Logs')).toContainText('showing Welcome back');
  await desk.page.getByRole('button', { name: 'Close the dock' }).click();

  await desk.page.keyboard.press('ControlOrMeta+k');
  await desk.page.keyboard.type('ticket');
  await desk.page.keyboard.press('Enter');
  const words = dialog().getByLabel('The step in words');
  await expect(words.last()).toHaveValue(/^Type '••••••'/);
  const start = dialog().getByRole('slider', { name: 'Start' });
  await start.fill(String(100 * Math.floor((began - Date.now()) / 100)));
  while ((await words.count()) > 2) await start.press('ArrowRight');
  await expect(words).toHaveCount(2);
  await expect(button('Save the zip…')).toBeEnabled();
  await button('Show the end').click();

  await draw('Cover', welcome);
  await draw('Mark', { x: 540, y: 260 });
  await dialog().getByRole('button', { name: 'Log', exact: true }).click();
  await expect(dialog().locator('pre')).toContainText('signing in with ••••••');
  const { files } = await saveZip();

  for (const [name, bytes] of Object.entries(files)) {
    for (const secret of [password, 'Welcome back'])
      expect(Buffer.from(bytes).includes(secret), name).toBe(false);
  }
  expect(strFromU8(files['report.md']!)).not.toMatch(/crash/i);
  const screen = await shrink(files['screen.png']!);
  expect([isMarked(screen, { x: 540, y: 205 }), isMarked(screen, { x: 540, y: 260 })]).toEqual([true, false]);
  const pictures = Object.keys(files).filter((name) => name.endsWith('.jpg'));
  expect(pictures).toHaveLength(5);
  const all = [
    screen,
    ...framesOf(files['video.mp4']!),
    ...(await Promise.all(pictures.map((name) => shrink(files[name]!)))),
  ];
  for (const image of all) expect(Math.max(...pixel(image, welcome))).toBeLessThan(20);
  await desk.page.keyboard.press('Escape');
});

test('a password that is typed by hand and shown later is in no picture or frame', async () => {
  const echo = { text: `Hello ${password}`, colour: MARK, bounds: [100, 1000, 980, 1300] as const };
  const next = { text: 'Next', bounds: [100, 900, 980, 990] as const, clickable: true };
  await phone.stage({
    elements: [
      { hint: 'Word', id: 'word', editable: true, password: true, bounds: [100, 300, 980, 450] },
      { text: 'Show', bounds: [100, 600, 980, 750], onClick: { show: { elements: [next, echo] } } },
    ],
  });
  await remember('staged');
  const began = Date.now();
  await clickOn('Word');
  await expect.poll(async () => (await phone.state()).focused).toBe('word');
  await desk.page.keyboard.type(password);
  await expect.poll(async () => (await phone.state()).fields.word).toBe(password);
  await clickOn('Show');
  await expect
    .poll(async () => markedIn(await shrink(await picture(desk.page).screenshot())))
    .toBeGreaterThan(500);
  await clickOn('Next');

  await desk.page.keyboard.press('ControlOrMeta+k');
  await desk.page.keyboard.type('ticket');
  await desk.page.keyboard.press('Enter');
  const start = dialog().getByRole('slider', { name: 'Start' });
  await start.fill(
    String(Math.max(100 * Math.floor((began - Date.now()) / 100), Number(await start.getAttribute('min')))),
  );
  const { files } = await saveZip();
  const pictures = Object.keys(files).filter((name) => /\.(jpg|png)$/.test(name));
  const images = await Promise.all(pictures.map((name) => shrink(files[name]!)));
  for (const image of [...images, ...framesOf(files['video.mp4']!)]) expect(markedIn(image)).toBe(0);
  // The rest of the last screen is there.
  expect(Math.max(...pixel(await shrink(files['screen.png']!), { x: 540, y: 1450 }))).toBeGreaterThan(15);
  // The box puts in the frames of the typing and of the change of screen, which no tree tells of.
  const isLeftOut = (frame: Buffer) => Math.max(...pixel(frame, { x: 540, y: 1450 })) < 8;
  await expect(dialog().getByLabel('Frames that may show a secret')).not.toBeChecked();
  await dialog().getByLabel('Frames that may show a secret').check();
  expect(framesOf((await saveZip()).files['video.mp4']!).some(isLeftOut)).toBe(false);
  await desk.page.keyboard.press('Escape');
});

test('what the tester covers is covered where it was before it moved, and a toast is on the timeline', async () => {
  const name = (top: number) => ({
    text: 'Ada Lovelace',
    colour: MARK,
    bounds: [100, top, 980, top + 200] as const,
  });
  const show = { elements: [name(1500)] };
  await phone.stage({
    elements: [name(300), { text: 'Move', bounds: [100, 600, 980, 750], onClick: { show, toast: 'Moved' } }],
  });
  await remember('unmoved');
  await clickOn('Move');
  await expect(timeline().getByRole('button', { name: /A toast said "Moved"/ })).toBeAttached();
  await expect.poll(async () => (await phone.state()).toast).toBeNull();
  await remember('moved');

  await runCommand(desk.page, 'ticket');
  await expect(button('Save the zip…')).toBeEnabled();
  await draw('Cover', { x: 540, y: 1600 });
  const { files } = await saveZip();
  const pictures = Object.keys(files).filter((each) => /\.(jpg|png)$/.test(each));
  const images = await Promise.all(pictures.map((each) => shrink(files[each]!)));
  for (const image of [...images, ...framesOf(files['video.mp4']!)]) expect(markedIn(image)).toBe(0);
  expect(Math.max(...pixel(await shrink(files['screen.png']!), { x: 540, y: 1000 }))).toBeGreaterThan(15);
  await desk.page.keyboard.press('Escape');
});

test('a draft outlives quitting, with its last words and its unfinished video, and with no secret on disk', async () => {
  await phone.stage({ elements: [{ hint: 'Code', id: 'code', editable: true, password: true }] });
  await clickOn('Code');
  await expect.poll(async () => (await phone.state()).focused).toBe('code');
  await desk.page.keyboard.type(password);
  await expect.poll(async () => (await phone.state()).fields.code).toBe(password);
  await desk.page.getByRole('banner').getByRole('button', { name: 'Report a bug' }).click();
  await dialog().getByRole('slider', { name: 'Start' }).fill('-2000');
  const file = join(desk.home, 'bug-draft.zip');
  await expect(button('Save the zip…')).toBeEnabled();
  await dialog().getByLabel('Title').fill('Locked out');
  await dialog().getByLabel('Frames that may show a secret').check();
  await dialog().getByLabel('Description').fill(`It refuses ${password}`);
  await desk.close();
  expect(readFileSync(file).includes(password)).toBe(false);
  expect(Object.keys(unzipSync(readFileSync(file)))).toContain('screen.png');

  desk = await openConsole({ device: phone.address, home: desk.home });
  await button('Continue the report').click();
  const ticket = dialog().getByLabel('Ticket');
  await expect(ticket).toHaveValue(/It refuses ••••••/);
  await expect(dialog().locator('video')).toHaveJSProperty('videoWidth', 576);
  expect(await axeViolations(desk.page)).toEqual([]);
  await desk.page.screenshot({ path: test.info().outputPath('earlier-draft.png') });
  await ticket.fill('# Reworded');
  const out = join(temporaryFolder(), 'bug.zip');
  await desk.answerDialogs(out);
  await button('Save the zip…').click();
  await expect(desk.page.getByRole('banner').getByRole('button', { name: 'Report a bug' })).toBeVisible();
  const saved = unzipSync(readFileSync(out));
  expect([strFromU8(saved['report.md']!), 'video.mp4' in saved, existsSync(file)]).toEqual([
    '# Reworded',
    true,
    false,
  ]);
});

// https://github.com/w3c/webcodecs/issues/528
test('the stage shows the last frame of a stream whose SPS allows reordering', async () => {
  const source =
    "testsrc=s=216x480,format=yuv420p,drawbox=y=200:h=80:c=black:t=fill,drawbox=y=200:h=80:c=lime:t=fill:enable='eq(n,2)'";
  const stream = ffmpeg(
    `-f lavfi -i ${source} -frames:v 3 -c:v libx264 ${declaresReordering}:scenecut=0 -f h264 -`,
  );
  const units = stream
    .toString('latin1')
    .split('\0\0\0\x01\x09')
    .slice(1)
    .map((unit) => Buffer.from(unit.slice(1), 'latin1'));
  const config = units[0]!.subarray(0, units[0]!.indexOf(Buffer.of(0, 0, 1, 6)));
  // The keyframe repeats the SPS, as some encoders do. The phone sends three frames, and is then still.
  await phone.playClip({ width: 216, height: 480, fps: 1, keyframeInterval: 3, config, frames: units });
  await phone.takeSentFrames();
  await expect.poll(async () => (await phone.takeSentFrames()).at(-1)?.index, { intervals: [50] }).toBe(2);
  await phone.setFault('stalled-video', true);
  await expect
    .poll(async () => pixel(await shrink(await picture(desk.page).screenshot()), { x: 540, y: 1200 })[1])
    .toBeGreaterThan(200);
});
