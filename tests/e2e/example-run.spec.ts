import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { ALL_FORMATS, BufferSource, Input } from 'mediabunny';
import { openConsole } from '../support/console';

test('the first screen plays a whole run with no phone and no key, and saves it as an MP4', async () => {
  const desk = await openConsole({ size: { width: 1280, height: 720 } });
  const { page } = desk;
  const captions = page.getByRole('complementary', { name: 'Captions' });
  const watch = () => page.getByRole('button', { name: /example run/ }).click();
  try {
    await watch();
    await expect(captions).toContainText(/Replay.*Claude.*cheapest lamp.*Recorded on the virtual phone/);
    await captions.getByRole('slider').fill('9');
    await expect(captions.locator('[aria-current]')).toContainText(
      /is the cheapest.*Tap “Add” beside “Alpine Lamp”/,
    );
    const litShare = (canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((value, at) => at % 4 === 3 && value === 0).length / (data.length / 4);
    };
    const lit = () => page.getByTestId('spotlight').evaluate(litShare);
    await expect(page.getByTestId('spotlight')).toBeVisible();
    await expect.poll(lit, 'all but the button is dimmed').toBeLessThan(0.1);
    expect(await lit()).toBeGreaterThan(0.002);
    await expect(captions).not.toContainText('${');
    await page.screenshot({ path: test.info().outputPath('step.png') });
    await captions.getByRole('slider').press('End');
    await expect(captions.getByRole('region', { name: 'Ending' })).toContainText(
      /Passed.*\$50\.00.*Checked on the phone/,
    );
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.screenshot({ path: test.info().outputPath('ending.png') });

    const out = test.info().outputPath('example.mp4');
    await desk.answerDialogs(out);
    await captions.getByRole('button', { name: 'Save as MP4' }).click();
    await expect(page.getByText(/example\.mp4/)).toBeVisible({ timeout: 120_000 });
    const video = new Input({ source: new BufferSource(readFileSync(out)), formats: ALL_FORMATS });
    expect(await video.computeDuration()).toBeGreaterThan(15);

    await page.keyboard.press('Escape');
    await watch();
    await captions.getByRole('button', { name: 'Close' }).click();
    await page.getByRole('tab', { name: 'Runs' }).click();
    await expect(page.getByRole('tabpanel').getByText(/cheapest lamp in the cart/)).toHaveCount(1);
    expect(desk.problems).toEqual([]);
  } finally {
    await desk.close();
  }
});
