import { expect, test } from '@playwright/test';
import { axeViolations } from '../support/console';
import type { Desk } from './desk';

/** The texts in which the edge of a box that cannot be scrolled goes through a number, or hides its last digits. */
function cutNumbers() {
  const cut: string[] = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (!text.parentElement?.checkVisibility({ visibilityProperty: true })) continue;
    for (const { 0: number, index } of text.textContent!.matchAll(/\d[\d.,]*\d/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + number.length);
      const { left, right } = range.getBoundingClientRect();
      for (let box: HTMLElement | null = text.parentElement; box; box = box.parentElement) {
        const { overflowX } = getComputedStyle(box);
        if (overflowX === 'auto' || overflowX === 'scroll') break;
        const edge = box.getBoundingClientRect();
        if (overflowX !== 'visible' && edge.width > 1 && left < edge.right && right > edge.right + 1)
          cut.push(text.textContent!);
      }
    }
  }
  return cut;
}

/** Pictures the window in both themes and two sizes. `open` shows again what a resize closes, such as a menu. */
export async function lookAt({ page, resize, problems }: Desk, name: string, open?: () => Promise<unknown>) {
  for (const [width, height] of [
    [1600, 1000],
    [1280, 720],
  ] as const) {
    await resize(width, height);
    await open?.();
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: test.info().outputPath(`${width}-${colorScheme}-${name}.png`) });
      if (width === 1280) expect.soft(await axeViolations(page), `${name}, ${colorScheme}`).toEqual([]);
    }
    expect.soft(await page.evaluate(cutNumbers), `${name} at ${width}`).toEqual([]);
  }
  expect.soft(problems.splice(0), name).toEqual([]);
}
