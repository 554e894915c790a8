import { connect } from 'node:net';
import { expect, test } from '@playwright/test';
import { freePort } from '../support/adb-server';
import { openConsole, openPicker, pagePoint, picture, runCommand } from '../support/console';
import { startVirtualPhone } from '../support/virtual-phone';

test('connect by address, allow it, pick a display, check the device, and lose and regain it', async () => {
  const phone = await startVirtualPhone({ profile: 'dual', faults: ['unauthorised'] });
  const { page, close, clipboardText, problems } = await openConsole({ size: { width: 1280, height: 720 } });
  try {
    const pane = page.getByRole('navigation', { name: 'Devices' });
    const dialog = page.getByRole('dialog');
    await openPicker(page);
    await pane.getByRole('button', { name: 'Connect or pair' }).click();
    await dialog.getByRole('button', { name: 'Pair by code' }).click();
    await dialog.getByLabel('Address').fill(phone.address);
    await dialog.getByLabel('Pairing code').fill('123456');
    await dialog.getByRole('button', { name: 'Pair', exact: true }).click();
    await expect(dialog.getByRole('alert')).toContainText('Pairing needs an adb server');

    await dialog.getByRole('button', { name: 'By address' }).click();
    await dialog.getByLabel('Address').fill(`127.0.0.1:${await freePort()}`);
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('alert')).toContainText('refused the connection');
    await dialog.getByLabel('Address').fill(phone.address);
    await page.keyboard.press('Enter');
    await expect(dialog).toBeHidden();
    await openPicker(page);
    await expect(pane).toContainText('Allow USB debugging');
    await phone.setFault('unauthorised', false);
    await expect(pane.getByText('Virtual', { exact: true })).toBeVisible();
    await expect(picture(page)).toHaveAttribute('data-input-size', '1080x2400');

    await pane.getByRole('button', { name: 'Check device' }).click();
    await expect(dialog).toContainText('Nothing failed.', { timeout: 60_000 });
    await dialog.getByRole('button', { name: 'Copy report' }).click();
    await expect.poll(clipboardText).toMatch(/ok +Input space +1080×2400/);
    await page.keyboard.press('Escape');

    await openPicker(page);
    await pane.getByLabel('Display').selectOption('2');
    await expect(picture(page)).toHaveAttribute('data-input-size', '1280x720');
    await phone.unplug();
    await expect(pane).toContainText('Offline');
    await phone.plug();
    await expect(pane).toContainText('Ready');
    await expect(picture(page)).toHaveAttribute('data-showing', 'true');
    await page.keyboard.press('Escape');
    await phone.clearInputs();
    await page.mouse.click(...(await pagePoint(page, 640, 500)));
    await expect
      .poll(() => phone.inputs())
      .toMatchObject([
        { display: 2, action: 'down' },
        { display: 2, action: 'up' },
      ]);

    await openPicker(page);
    await pane.getByRole('button', { name: 'Disconnect Virtual Phone' }).click();
    await expect(pane).toContainText('None yet');
    await expect.poll(() => phone.resources()).toMatchObject({ connections: 0, processes: [] });
    expect(problems).toEqual([]);
  } finally {
    await close();
    await phone.stop();
  }
});

test('a restart brings back the phone that was connected by address, until it is disconnected', async () => {
  const phone = await startVirtualPhone();
  let app = await openConsole();
  const pane = () => openPicker(app.page);
  const restart = async () => {
    await app.close();
    app = await openConsole({ home: app.home });
  };
  const stayOn = async () =>
    (await phone.shell('settings get global stay_on_while_plugged_in')).stdout.trim();
  try {
    const before = await stayOn();
    await (await pane()).getByRole('button', { name: 'Connect or pair' }).click();
    await app.page.getByRole('dialog').getByLabel('Address').fill(phone.address);
    await app.page.keyboard.press('Enter');
    await expect.poll(stayOn).toBe('15');
    await app.close();
    expect(await stayOn()).toBe(before);

    app = await openConsole({ home: app.home });
    await expect(picture(app.page)).toHaveAttribute('data-showing', 'true', { timeout: 60_000 });
    await (await pane()).getByRole('button', { name: 'Disconnect Virtual Phone' }).click();
    await expect(await pane()).toContainText('None yet');
    await restart();
    await expect(await pane()).toContainText('None yet');
  } finally {
    await app.close();
    await phone.stop();
  }
});

test('a phone that leaves is said to have, another that is ready is offered, and the built-in one stops when disconnected', async () => {
  const phone = await startVirtualPhone();
  const { page, close, problems } = await openConsole({ device: phone.address });
  const picker = page.getByTestId('device-picker');
  try {
    await runCommand(page, 'start a virtual phone');
    const rows = (await openPicker(page)).getByRole('listitem');
    const builtIn = rows.filter({ hasNotText: phone.address });
    await expect(builtIn.getByRole('button').first()).toHaveAttribute('aria-current', 'true', {
      timeout: 90_000,
    });
    const port = Number(/127.0.0.1:(\d+)/.exec(await builtIn.innerText())![1]);
    await rows.filter({ hasText: phone.address }).getByRole('button').first().click();
    await expect(page.getByTestId('picture-state')).toHaveText('Live');
    await phone.unplug();
    await expect(picker).toContainText('Offline');
    await page.getByRole('button', { name: 'Show Virtual Phone' }).click();
    await expect(picker).toContainText('Android');
    await phone.plug();

    await openPicker(page);
    await builtIn.getByRole('button', { name: /^Disconnect/ }).click();
    await expect(picker).toHaveText('Choose a phone1 ready');
    await expect(page.getByRole('region', { name: 'Screen' })).toContainText('Show Virtual Phone');
    const listens = () =>
      new Promise((resolve) => {
        const socket = connect(port, '127.0.0.1', () => socket.end(() => resolve(true)));
        socket.on('error', () => resolve(false));
      });
    await expect.poll(listens).toBe(false);
    expect(problems).toEqual([]);
  } finally {
    await close();
    await phone.stop();
  }
});
