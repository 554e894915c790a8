import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { app, clipboard, dialog, Menu, shell, type BrowserWindow, type Event } from 'electron';
import { implement, type Command } from '@main/commands/command';
import { logged, writeFailure } from '@main/support/debug-log';
import { stopControl } from '@shared/commands/control';
import {
  chooseFiles,
  chooseSavePath,
  takeScreenshot,
  copyText,
  delayClosing,
  readCopiedText,
  menuChoice,
  noteFailure,
  revealFile,
  setMenu,
} from '@shared/commands/desktop';
import type { Bus } from '@shared/topics';
import { menuTemplate } from './menu';
import type { WindowState } from './window-state';

/** A page that hangs must not keep Tapscope from quitting. */
const longestDelayMs = 180_000;

export function createDesktopCommands(window: BrowserWindow, bus: Bus, state: WindowState): Command[] {
  // From Electron 43, a dialog that is given no folder always opens in Downloads.
  const folderFor = (title: string): string | undefined =>
    [state.value.folders[title], state.value.lastFolder].find((folder) => folder && existsSync(folder));
  const remember = (title: string, path: string): Promise<void> =>
    state.update({ folders: { ...state.value.folders, [title]: dirname(path) }, lastFolder: dirname(path) });

  return [
    implement(chooseFiles, async ({ title, filters, multiple, folder }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        defaultPath: folderFor(title),
        filters,
        properties: [
          folder ? 'openDirectory' : 'openFile',
          ...(multiple ? (['multiSelections'] as const) : []),
        ],
      });
      if (filePaths[0]) await remember(title, filePaths[0]);
      return filePaths;
    }),
    implement(chooseSavePath, async ({ title, defaultName, filters }) => {
      const folder = folderFor(title);
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title,
        defaultPath: folder ? resolve(folder, defaultName) : defaultName,
        filters,
      });
      if (canceled) return null;
      await remember(title, filePath);
      return filePath;
    }),
    implement(noteFailure, ({ line }) => writeFailure(line)),
    implement(delayClosing, async (_, context) => {
      const { signal } = context;
      if (signal.aborted) return;
      const delay = (event: Event): void => {
        event.preventDefault();
        window.hide();
        context.call(stopControl, {}).catch(logged('stop before quitting'));
        setTimeout(() => window.destroy(), longestDelayMs);
        signal.addEventListener('abort', () => setImmediate(() => app.quit()));
      };
      window.on('close', delay);
      await once(signal, 'abort');
      window.off('close', delay);
    }),
    implement(revealFile, ({ path }) => shell.showItemInFolder(path)),
    implement(copyText, ({ text }) => clipboard.writeText(text)),
    implement(readCopiedText, () => clipboard.readText()),
    implement(takeScreenshot, async (_, context) => {
      const phone = await context.phone();
      return phone.capture({ lossless: true, mime: 'image/png', signal: context.signal });
    }),
    implement(setMenu, ({ items }) =>
      Menu.setApplicationMenu(
        Menu.buildFromTemplate(menuTemplate(items, (id) => bus.publish(menuChoice, id))),
      ),
    ),
  ];
}
