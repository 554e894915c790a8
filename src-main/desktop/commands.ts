import { clipboard, dialog, shell, type BrowserWindow } from 'electron';
import { implement, type Command } from '@main/commands/command';
import {
  chooseFiles,
  chooseSavePath,
  takeScreenshot,
  copyText,
  menuChoice,
  revealFile,
  setMenu,
} from '@shared/commands/desktop';
import type { Bus } from '@shared/topics';
import { showMenu } from './menu';

export function createDesktopCommands(window: BrowserWindow, bus: Bus): Command[] {
  return [
    implement(chooseFiles, async ({ title, filters, multiple, folder }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        filters,
        properties: [
          folder ? 'openDirectory' : 'openFile',
          ...(multiple ? (['multiSelections'] as const) : []),
        ],
      });
      return filePaths;
    }),
    implement(chooseSavePath, async ({ title, defaultName, filters }) => {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title,
        defaultPath: defaultName,
        filters,
      });
      return canceled ? null : filePath;
    }),
    implement(revealFile, ({ path }) => shell.showItemInFolder(path)),
    implement(copyText, ({ text }) => clipboard.writeText(text)),
    implement(takeScreenshot, async (_, context) => {
      const phone = await context.phone();
      return phone.capture({ lossless: true, mime: 'image/png', signal: context.signal });
    }),
    implement(setMenu, ({ items }) => showMenu(items, (id) => bus.publish(menuChoice, id))),
  ];
}
