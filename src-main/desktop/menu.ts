import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { z } from 'zod';
import { menuNames, type setMenu } from '@shared/commands/desktop';

type Item = z.infer<typeof setMenu.args>['items'][number];

const standardItems: Partial<Record<Item['menu'], MenuItemConstructorOptions[]>> = {
  File: [{ type: 'separator' }, { role: 'quit' }],
  View: [
    { type: 'separator' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
  ],
};

export function showMenu(items: Item[], choose: (id: string) => void): void {
  const [file, ...others] = menuNames.map((name): MenuItemConstructorOptions => ({
    label: name,
    submenu: [
      ...items
        .filter(({ menu }) => menu === name)
        .map(({ id, title, shortcut }) => ({
          label: title,
          accelerator: shortcut?.replace('Mod', 'CommandOrControl').replace('Arrow', ''),
          // The page handles the keys; the menu only shows them.
          registerAccelerator: false,
          click: (): void => choose(id),
        })),
      ...(standardItems[name] ?? []),
    ],
  }));
  const application: MenuItemConstructorOptions[] =
    process.platform === 'darwin' ? [{ role: 'appMenu' }] : [];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([...application, ...(file ? [file] : []), { role: 'editMenu' }, ...others]),
  );
}
