import { expect, test } from '@playwright/test';
import { openConsole, pagePoint, type OpenConsole } from '../support/console';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phone: VirtualPhone;
let app: OpenConsole;

test.afterAll(async () => {
  await app.close();
  await phone.stop();
});

test("a WebView's page is inspected by CSS, its pixels are read out and traced, and a release build says what it lacks", async () => {
  phone = await startVirtualPhone();
  await phone.open('TicketsActivity');
  app = await openConsole({ device: phone.address, size: { width: 1400, height: 860 } });
  const { page } = app;
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const details = page.getByRole('region', { name: 'Selected node' });
  await button('Inspect').click();
  await page.getByRole('searchbox', { name: 'Search the tree' }).fill('input#card');
  await page.getByRole('treeitem').filter({ hasText: '#card' }).click();
  await expect(details).toContainText(/tag\s*input\s*role\s*textbox.*@inputmode\s*numeric/);
  await button('Appium').click();
  await expect(details).toContainText(/WEBVIEW_com\.example\.tickets.*switchTo\(\)\.frame.*#card/s);

  // The frame's content begins at 22,363 CSS pixels, in a WebView at 0,242.
  await page.mouse.move(...(await pagePoint(page, 540, 1340)));
  await expect(page.locator('[data-space=css] code')).toHaveText(/^18[1-5](\.\d)?,5[2-7](\.\d)?$/);
  await button('Where would a tap land?').click();
  await page.getByText('How the point was worked out').click();
  await expect(page.getByRole('list', { name: 'Conversions' })).toContainText(
    /In frame.*Frame.*Page.*Scroll.*Zoom.*pixel ratio/,
  );

  await page.getByRole('tab', { name: 'Inspector', exact: true }).click();
  await phone.setFault('webview-no-debugging', true);
  await phone.stage({ elements: [{ url: 'https://tickets.example/' }] });
  await expect(page.getByText('WebView.setWebContentsDebuggingEnabled(true)')).toBeVisible();
  expect(app.problems).toEqual([]);
});
