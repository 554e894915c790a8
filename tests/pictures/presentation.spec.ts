/** Pictures a presented run from its start to its replay, to be looked at, and fails where axe objects. */
import { expect, test } from '@playwright/test';
import { act } from '../support/agent-script';
import { axeViolations, writeFlow } from '../support/console';
import { inPixels, sightedModel } from '../support/sighted-model';
import { openDesk } from './desk';
import { lookAt } from './look';

test('a presented run', async () => {
  const desk = await openDesk();
  const { page, model, button } = desk;
  const captions = page.getByRole('complementary', { name: 'Captions' });
  let count = 0;
  const look = (name: string) => lookAt(desk, `${++count}-${name}`);
  const because = (thought: string, action: string, args: object) =>
    JSON.stringify({ thought, action, args });

  try {
    const { x, y } = await desk.placeOf('Cart');
    await desk.configure('models', { planner: { baseUrl: model.baseUrl, name: 'unheard-of' } });
    const sighted = sightedModel(inPixels);
    const byPicture = act('tap', {
      target: { text: 'Basket', point: [x, y].map((at) => Math.round((at * 768) / 2400)) },
    });
    const plan = [
      because('The lamp is on this page, so I add it to the cart.', 'tap', { target: 'Add Alpine Lamp' }),
      byPicture,
      because('The account page is where the warning is.', 'tap', { target: 'Account' }),
      because('The goal asks what deleting warns of.', 'tap', { target: 'Delete account' }),
      because('The warning is on the screen, and I stop before deleting anything.', 'finish', {
        success: true,
        message: 'The lamp is in the cart. Deleting the account warns that orders will be lost.',
        check: { textPresent: 'Delete your account?' },
      }),
    ];
    let answerCalibration = () => {};
    const pictured = new Promise<void>((resolve) => (answerCalibration = resolve));
    model.play(async (request, index) => {
      if (request.text.includes('Goal:')) return plan.shift()!;
      await pictured;
      return sighted(request, index);
    });

    await button('Present').click();
    await look('start');
    await captions
      .getByRole('textbox', { name: 'Prompt' })
      .fill('Put the Alpine Lamp in the cart, then tell me what deleting the account warns of');
    await page.keyboard.press('Enter');
    await expect(button('Calibrate first')).toBeVisible({ timeout: 90_000 });
    await look('question');
    await button('Calibrate first').click();
    await expect(button('Calibrate first')).toBeHidden();
    await look('calibrating');
    answerCalibration();
    await expect(button('Approve')).toBeVisible({ timeout: 120_000 });
    await look('approval');
    await button('Approve').click();
    await expect(captions.getByRole('region', { name: 'Ending' })).toBeVisible({ timeout: 90_000 });
    await look('ending');
    await button('Replay').click();
    await button('Pause the replay').click();
    await button('Later screen').click();
    await look('replay');
    await page.getByLabel('Position in the replay').press('End');
    await look('replayed');

    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: /Tap “Account”/ }).click();
    await look('step');
    await button('Try another model').click();
    await look('another model');
    await page.keyboard.press('Escape');
    await button('Raw reply').first().click();
    await look('raw reply');
    expect(desk.problems).toEqual([]);
  } finally {
    await desk.close();
  }
});

test('a flow in landscape, and its MP4', async () => {
  const desk = await openDesk();
  const { page, phone, pane, button } = desk;
  try {
    await phone.rotate(1);
    await desk.showTab('Flows');
    await button('Write one').click();
    const steps = '[{ scroll: down }, { tap: Deals }, { tap: Account }, { assert: Track order }]';
    await writeFlow(page, `name: Find the account\nsteps: ${steps}`);
    await pane.getByRole('button', { name: 'Run', exact: true }).click();
    await button('Open the run').click({ timeout: 90_000 });
    await button('Replay').first().click();
    await button('Pause the replay').click();
    await page.getByLabel('Position in the replay').fill('3');
    await lookAt(desk, 'landscape');
    await desk.answerDialogs(test.info().outputPath('landscape.mp4'));
    await button('Save as MP4').click();
    await expect(page.getByRole('dialog', { name: 'Making the video' })).toBeVisible();
    expect(await axeViolations(page)).toEqual([]);
    await expect(page.getByText(/Saved .*landscape\.mp4/)).toBeVisible({ timeout: 120_000 });
    expect(desk.problems).toEqual([]);
  } finally {
    await desk.close();
  }
});
