import { expect, type Page } from '@playwright/test';
import { parseTreeXml } from '@shared/tree/parse-xml';
import type { VirtualPhone } from './virtual-phone';
import { requireNode } from './require-node';

export const tileOf = (page: Page, { address }: VirtualPhone) => page.getByRole('region', { name: address });

/** Clicks a label on one of the phones that are side by side. */
export async function clickOnTile(page: Page, phone: VirtualPhone, text: string) {
  const picture = tileOf(page, phone).locator('.stage-picture');
  await expect(picture).toHaveAttribute('data-showing', 'true', { timeout: 60_000 });
  const { point } = requireNode(parseTreeXml(await phone.screenXml()), { text }, null);
  const [{ width }, box] = [await phone.state(), (await picture.boundingBox())!];
  await page.mouse.click(box.x + (point.x * box.width) / width, box.y + (point.y * box.width) / width);
}
