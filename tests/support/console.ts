import { AxeBuilder } from '@axe-core/playwright';
import { _electron, expect, type Page } from '@playwright/test';
import { electronPath } from './virtual-phone';
import { isolatedEnv, repository, temporaryFolder } from './environment';

export interface ConsoleOptions {
  device?: string;
  home?: string;
  env?: Record<string, string>;
  size?: { width: number; height: number };
  args?: string[];
}

/** Opens the built app. With a device, it resolves once that device's picture is on the stage. */
export async function openConsole({
  device,
  home = temporaryFolder(),
  env,
  size,
  args = [],
}: ConsoleOptions = {}) {
  const app = await _electron.launch({
    executablePath: electronPath,
    args: [
      repository,
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...(device ? ['--device', device] : []),
      ...args,
    ],
    env: isolatedEnv(home, env),
  });
  /** What the page threw or logged as an error, and all that the main process wrote to standard error. */
  const problems: string[] = [];
  const output = { stderr: '' };
  app.process().stderr?.on('data', (chunk) => (output.stderr += chunk));
  const page = await app.firstWindow();
  page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));

  const resize = async (width: number, height: number) => {
    await app.evaluate(
      ({ BrowserWindow }, [w, h]) => BrowserWindow.getAllWindows()[0]?.setContentSize(w, h),
      [width, height] as const,
    );
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(width);
  };
  if (size) await resize(size.width, size.height);
  if (device) await expect(picture(page)).toHaveAttribute('data-showing', 'true', { timeout: 60_000 });

  return {
    app,
    page,
    home,
    problems,
    output,
    resize,
    /** The native file dialogs answer with these paths from now on. */
    answerDialogs: (...paths: string[]) =>
      app.evaluate(({ dialog }, filePaths) => {
        Object.assign(dialog, {
          showOpenDialog: async () => ({ canceled: false, filePaths }),
          showSaveDialog: async () => ({ canceled: false, filePath: filePaths[0] }),
        });
      }, paths),
    clipboardText: () => app.evaluate(({ clipboard }) => clipboard.readText()),
    close: () => app.close(),
  };
}

export type OpenConsole = Awaited<ReturnType<typeof openConsole>>;

/** The element that is exactly the phone's picture. */
export function picture(page: Page) {
  return page.getByTestId('picture');
}

/** Where on the page an input pixel is shown, for `page.mouse`. */
export async function pagePoint(page: Page, x: number, y: number): Promise<[number, number]> {
  const box = await picture(page).boundingBox();
  const [width, height] = ((await picture(page).getAttribute('data-input-size')) ?? '')
    .split('x')
    .map(Number);
  if (!box || !width || !height) throw new Error('The stage shows no picture.');
  return [box.x + (x * box.width) / width, box.y + (y * box.height) / height];
}

/** Drops files from disk on the window, as the file manager would. The picture would take them for the phone. */
export async function dropFiles(page: Page, ...files: string[]) {
  await dropFilesAt(page, [20, 20], ...files);
}

export async function dropFilesAt(page: Page, [x, y]: [number, number], ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x, y, data });
  }
  await session.detach();
}

/** Opens the dock at this tab, and gives its pane. */
export async function showDock(page: Page, name: 'Logs' | 'Terminal') {
  const toggle = page.getByRole('contentinfo').getByRole('button', { name, exact: true });
  if ((await toggle.getAttribute('aria-pressed')) !== 'true') await toggle.click();
  return page.getByRole('tabpanel', { name });
}

/** Opens the list of phones in the title bar, and gives it. */
export async function openPicker(page: Page) {
  const list = page.getByRole('navigation', { name: 'Devices' });
  if (!(await list.isVisible())) await page.getByTestId('device-picker').click();
  return list;
}

/** Chooses an item of the menu that is open. */
export function chooseItem(page: Page, item: string | RegExp) {
  return page.getByRole('menu').getByText(item, { exact: true }).click();
}

/** Chooses an item of a menu whose button is named "More for …", such as `more(page, 'the log', 'Wrap long lines')`. */
export async function more(page: Page, what: string, item: string | RegExp) {
  await page.getByRole('button', { name: `More for ${what}`, exact: true }).click();
  await chooseItem(page, item);
}

/** Chooses an item of the menu beside the phone. */
export function phoneMenu(page: Page, item: string | RegExp) {
  return more(page, 'the phone', item);
}

/** Runs the palette's first match for these words. */
export async function runCommand(page: Page, words: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Search commands' }).fill(words);
  await page.keyboard.press('Enter');
}

/** What axe finds wrong with the window as it is now, one line for each element. */
export async function axeViolations(page: Page) {
  // Electron cannot open the blank page in which axe otherwise finishes.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, any: [first] }) => `${id}: ${html.slice(0, 160)} ${first?.message ?? ''}`),
  );
}

/** Replaces the editor's text. `fill` would have Chromium copy a token's colour into a style, which the page forbids. */
export async function writeFlow(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Flow' }).click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText(text);
}
