/** What the window asks of the desktop around it. */
import { z } from 'zod';
import type { Picture } from '../observation';
import { defineTopic } from '../topics';
import { windowCommand } from './spec';

const filters = z.array(z.strictObject({ name: z.string(), extensions: z.array(z.string()) })).optional();

export const chooseFiles = windowCommand<string[]>()('desktop.choose-files', {
  title: z.string(),
  filters,
  multiple: z.boolean().optional(),
  folder: z.boolean().optional(),
});

export const chooseSavePath = windowCommand<string | null>()('desktop.choose-save-path', {
  title: z.string(),
  defaultName: z.string(),
  filters,
});

export const revealFile = windowCommand()('desktop.reveal', {
  path: z.string(),
});

export const copyText = windowCommand()('desktop.copy-text', { text: z.string() });
export const readCopiedText = windowCommand<string>()('desktop.read-text');

/** Takes a line of `failures.ts` for the debug log. */
export const noteFailure = windowCommand()('desktop.note-failure', { line: z.string().regex(/^.{1,500}$/) });

/** Take a PNG for the clipboard. */
export const takeScreenshot = windowCommand<Picture>()('desktop.screenshot');

export const menuNames = ['File', 'View', 'Device', 'Agent', 'Help'] as const;

/** Fill the native menu with the window's actions. */
export const setMenu = windowCommand()('desktop.set-menu', {
  items: z.array(
    z.strictObject({
      id: z.string(),
      title: z.string(),
      menu: z.enum(menuNames),
      shortcut: z.string().optional(),
    }),
  ),
});

/** Until the call is stopped, the window is only hidden when it is closed. */
export const delayClosing = windowCommand()('desktop.delayClosing');

/** The id of the action chosen in the native menu. */
export const menuChoice = defineTopic<string>('menu-choice');

/** The device that the command line asked the console to show. */
export const requestedDevice = defineTopic<{ device: string; display?: number }>('requested-device', {
  retained: true,
});

/** Something that the desktop has to tell the person, such as that the window was restarted. */
export const desktopNotice = defineTopic<string>('desktop-notice', { retained: true });
