import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import { KEY } from '@shared/keys';
import { cli } from '../support/cli';
import {
  dropFiles,
  more,
  openConsole,
  openPicker,
  picture,
  showDock,
  type OpenConsole,
} from '../support/console';
import { file } from '../support/files';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const shop = 'com.example.shop';
let phone: VirtualPhone;
let desk: OpenConsole;

const button = (name: string) => desk.page.getByRole('button', { name, exact: true });
const pane = () => desk.page.getByRole('tabpanel', { name: 'Logs' });
const notices = () => desk.page.getByRole('region', { name: 'Notices' });
const list = () => desk.page.getByRole('listbox', { name: 'Log lines' });
const lines = () => list().getByRole('option');
const selected = () => list().getByRole('option', { selected: true });
const incidents = () => pane().getByRole('list', { name: 'Incidents' });
const query = () => pane().getByLabel('Log query');
const showTab = (name: string) => desk.page.getByRole('tab', { name }).click();
const press = (key: string) => desk.page.keyboard.press(`ControlOrMeta+${key}`);

/** Whether there is a row at both the top and the bottom of the list. */
const isListFilled = () =>
  list().evaluate((box) => {
    const { left, top } = box.getBoundingClientRect();
    return [top + 4, top + box.clientHeight - 4].every((y) =>
      document.elementFromPoint(left + 20, y)?.closest('[role=option]'),
    );
  });

/** The messages that can be read whole without scrolling. */
const wholeMessages = () =>
  list().evaluate((box) => {
    const { left, top } = box.getBoundingClientRect();
    return [...box.querySelectorAll('.logs-message')].flatMap((message) => {
      const at = message.getBoundingClientRect();
      const inside =
        at.top >= top && at.bottom <= top + box.clientHeight + 1 && at.right <= left + box.clientWidth;
      return inside ? [message.textContent.replaceAll('\n', '')] : [];
    });
  });

test.beforeAll(async () => {
  phone = await startVirtualPhone();
  desk = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
});
test.beforeEach(() => showDock(desk.page, 'Logs'));
test.afterEach(() => expect(desk.problems).toEqual([]));
test.afterAll(async () => {
  await desk.close();
  await phone.stop();
});

test("a crash shows among the messages and leads to its lines, and an app's query follows its restart", async () => {
  await phone.log([{ message: 'first life', package: shop }, { message: 'somebody else' }]);
  await phone.crash(shop);
  await phone.log(Array.from({ length: 200 }, (_, index) => `since then ${index}`));
  await expect(notices().getByRole('alert')).toContainText(`Java crash in ${shop}`);
  await button('Show stack').click();
  await expect(desk.page.getByRole('dialog')).toContainText('AccountActivity.showOrders');
  await desk.page.keyboard.press('Escape');
  await button('Close the dock').click();
  await button('Show in log').click();
  await expect(selected().first()).toContainText('FATAL EXCEPTION');
  await expect(selected().first()).toBeInViewport();
  await button('Dismiss the incident').click();
  await button('Resume the log').click();

  await query().fill(`package:${shop}`);
  await phone.log([{ message: 'second life token=abc123', package: shop }]);
  await expect(lines().last()).toContainText('second life token=[redacted]');
  await expect(lines().filter({ hasText: 'Start proc' }).last()).toContainText('ActivityManager');
  await expect(lines().filter({ hasText: /somebody else|since then/ })).toHaveCount(0);
  await query().fill(`package:${shop} message~:"(first|second) LIFE"`);
  await expect(lines()).toHaveText([/first life/, /second life/]);

  const out = file('export.txt');
  await desk.answerDialogs(out);
  await more(desk.page, 'the log', 'Export the lines shown…');
  await expect.poll(() => readFileSync(out, 'utf8')).toMatch(/^.*first life\n.*second life.*\n$/);
  await query().fill('level:loud');
  await expect(pane().getByRole('alert')).toContainText('There is no level loud');
  await query().fill('life level:error');
  await button('Clear the query').click();
});

test('Ctrl+F searches the log, Ctrl+C copies the selected lines, and Ctrl+B in the field sends nothing', async () => {
  await phone.log(['one', 'two', 'three', 'four'].map((message) => ({ message, tag: 'Count' })));
  await phone.clearInputs();
  await list().focus();
  await press('f');
  await expect(query()).toBeFocused();
  await desk.page.keyboard.type('tag:count');
  await press('b');
  await expect(lines()).toHaveCount(4);
  const copied = async () =>
    [...(await desk.clipboardText()).matchAll(/Count +: (\w+)\n/g)].map(([, word]) => word);

  await lines().nth(1).click();
  await lines()
    .nth(2)
    .click({ modifiers: ['Shift'] });
  await press('c');
  await expect.poll(copied).toEqual(['two', 'three']);
  await lines().nth(3).dragTo(lines().nth(1));
  await press('c');
  await expect.poll(copied).toEqual(['two', 'three', 'four']);
  await press('a');
  await press('c');
  await expect.poll(copied).toEqual(['one', 'two', 'three', 'four']);

  await press('e');
  const keys = async () =>
    (await phone.inputs()).flatMap((input) => (input.kind === 'key' ? input.keycode : []));
  await expect.poll(keys).toEqual([KEY.APP_SWITCH, KEY.APP_SWITCH]);
  await button('In context').click();
  await expect(query()).toHaveValue('');
  await expect(selected().first()).toBeInViewport();
  await button('Resume the log').click();
});

test('the dock shows messages of 150 characters, maximised 25 of them, and wraps longer ones', async () => {
  const messages = Array.from({ length: 40 }, (_, index) => `${index} `.padEnd(150, 'w'));
  await phone.log(messages.map((message) => ({ message, tag: 'Wide', package: shop })));
  await query().fill('tag:wide');
  await button('Maximise the dock').click();
  await expect.poll(async () => (await wholeMessages()).slice(-25)).toEqual(messages.slice(-25));
  await button('Restore the dock').click();

  await expect.poll(async () => (await wholeMessages()).slice(-5)).toEqual(messages.slice(-5));
  await more(desk.page, 'the log', 'Wrap long lines');
  const chinese = '订单加载失败，请稍后重试 😀 '.repeat(16);
  await phone.log([{ message: `${chinese}.`, tag: 'Wide' }]);
  await expect
    .poll(async () => (await wholeMessages()).slice(-3))
    .toEqual([...messages.slice(-2), `${chinese}.`]);
  await more(desk.page, 'the log', 'Wrap long lines');
  await query().clear();
});

test('each device keeps its lines and its crashes, and shows that it records, while another is shown', async () => {
  const other = await startVirtualPhone();
  try {
    await phone.log(['before the switch', ...Array.from({ length: 1500 }, (_, index) => `older ${index}`)]);
    await button('Record a video').click();
    await expect(button('Finish the video')).toBeVisible();
    await cli(['shot', '--device', other.address, '--out', 'other.png'], { home: desk.home });
    const devices = (await openPicker(desk.page)).getByRole('listitem');
    await expect(devices).toHaveCount(2);
    await press('d');
    await other.log(['of the other phone']);
    await expect(lines().filter({ hasText: 'of the other phone' })).toBeVisible();
    await expect(incidents()).toBeHidden();
    await expect(devices.filter({ hasText: phone.address })).toContainText('REC');
    await desk.page.keyboard.press('Escape');
    await phone.crash(shop, 'native');

    await press('d');
    await expect(notices().getByRole('alert')).toContainText('Native crash');
    await expect(incidents()).toContainText('Java crash');
    await query().fill('"before the switch" | "of the other phone"');
    await expect(lines()).toHaveText([/before the switch/]);
    await query().clear();
    await button('Dismiss the incident').click();
    await expect(picture(desk.page)).toHaveAttribute('data-showing', 'true');
    await button('Finish the video').click();
  } finally {
    await other.stop();
  }
});

test('a long log stays bounded and at its end, and stands still while paused', async () => {
  for (let burst = 0; burst < 11; burst += 1) {
    await phone.log(Array.from({ length: 5000 }, (_, index) => `line ${burst}.${index}`));
    await expect(lines().filter({ hasText: `line ${burst}.4999` })).toBeInViewport();
  }
  await expect(pane()).toContainText('50,000 lines');
  expect(await lines().count()).toBeLessThan(80);

  await button('Close the dock').click();
  await showDock(desk.page, 'Logs');
  await expect.poll(isListFilled).toBe(true);

  await lines().last().hover();
  await desk.page.mouse.wheel(0, -2000);
  await expect(pane()).toContainText('Paused');
  await button('Close the dock').click();
  await showDock(desk.page, 'Logs');
  await expect.poll(isListFilled).toBe(true);
  await phone.crash(shop, 'anr');
  await phone.log(['while paused']);
  await expect(incidents()).toContainText('ANR');
  await expect(lines().filter({ hasText: 'while paused' })).toHaveCount(0);
  await button('Resume the log').click();
  await expect(lines().filter({ hasText: 'while paused' })).toBeInViewport();
  await button('Dismiss the incident').click();
});

test('a dropped log is searched to its end, an incident leads to its page, and markup stays text', async () => {
  const filler = Array.from({ length: 60_000 }, (_, index) => `I/Filler(1): number ${index}\n`).join('');
  await dropFiles(
    desk.page,
    file('saved.log.gz', gzipSync(`${filler}F/libc( 7): Fatal signal 6 <img src=x>\n`)),
  );
  await expect(pane()).toContainText('1 to 50,000 of 60,001 lines');
  await button('Later lines').click();
  await expect(lines().first()).toHaveText(/number 50000$/);
  await query().fill('59999');
  await expect(lines()).toHaveText([/number 59999/]);
  await incidents().getByRole('button', { name: 'Native crash' }).click();
  await expect(selected()).toHaveText([/Fatal signal 6 <img src=x>/]);
  await expect(selected()).toBeInViewport();
  await button('Close the saved log').click();
  await expect(pane()).toContainText('Live');
});

test("a step of a run leads to the lines that it caused, though the phone's clock is wrong", async () => {
  await phone.reset();
  await phone.setFault('clock-skew', true);
  const flow = file(
    'steps.yaml',
    'steps:\n  - launch: com.example.notes\n  - wait: 3000\n  - launch: com.android.settings\n',
  );
  const run = await cli(['run', flow, '--device', phone.address], { home: desk.home });
  expect(run.code, run.stdout + run.stderr).toBe(0);
  await showTab('Runs');
  await desk.page.getByRole('list', { name: 'Runs' }).getByRole('button').first().click();
  await desk.page
    .getByRole('tabpanel', { name: 'Runs' })
    .getByRole('button', { name: /Open .*settings/i })
    .click();
  await button('Show in log').click();
  await expect(selected().filter({ hasText: 'Displayed com.android.settings' })).toBeInViewport();
  await expect(lines().filter({ hasText: 'Displayed com.example.notes' })).toHaveAttribute(
    'aria-selected',
    'false',
  );
  await expect(desk.page.getByText('may be a few seconds off')).toBeHidden();
  await button('Close the saved log').click();
  await phone.setFault('clock-skew', false);
});

test('lines copied from Android Studio open when pasted', async () => {
  const text = `2025-05-12 08:29:09.100  8770-8770  AndroidRuntime  com.example.app  E  FATAL EXCEPTION: main\n${' '.repeat(72)}java.lang.Error: pasted\n`;
  await desk.app.evaluate(({ clipboard }, copied) => clipboard.writeText(copied), text);
  await list().focus();
  await press('v');
  await expect(incidents()).toContainText('com.example.app java.lang.Error: pasted');
  await button('Close the saved log').click();
});
