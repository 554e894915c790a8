/** Pictures a presented run from its start to its replay, in two sizes, to be looked at. */
import { expect, test } from '@playwright/test';
import { act } from '../support/agent-script';
import { inPixels, sightedModel } from '../support/sighted-model';
import { openDesk } from './desk';

test('a presented run', async () => {
  const desk = await openDesk();
  const { page, model, button } = desk;
  const captions = page.getByRole('complementary', { name: 'Captions' });
  let count = 0;
  const look = async (name: string) => {
    count += 1;
    for (const [width, height, colorScheme] of [
      [1920, 1080, 'dark'],
      [1280, 720, 'light'],
    ] as const) {
      await desk.resize(width, height);
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: test.info().outputPath(`${width}-${count}-${name}.png`) });
    }
  };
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
    await button('Later').click();
    await look('replay');
    await page.getByLabel('Position in the replay').press('End');
    await look('replayed');
    expect(desk.problems).toEqual([]);
  } finally {
    await desk.close();
  }
});
