import type { MenuItemConstructorOptions } from 'electron';
import type { z } from 'zod';
import { menuNames, type setMenu } from '@shared/commands/desktop';

type Item = z.infer<typeof setMenu.args>['items'][number];

export function menuTemplate(
  items: Item[],
  choose: (id: string) => void,
  platform = process.platform,
): MenuItemConstructorOptions[] {
  const onMac = platform === 'darwin';
  const entryOf = ({ id, title, shortcut }: Item): MenuItemConstructorOptions => ({
    label: title,
    accelerator: shortcut?.replace('Mod', 'CommandOrControl').replace('Arrow', ''),
    // The page handles the keys; the menu only shows them. macOS ignores this, and passes on a key that the
    // page has declined.
    registerAccelerator: false,
    click: (_item, _window, event): void => {
      if (!event?.triggeredByAccelerator) choose(id);
    },
  });
  const inAppMenu = ({ title }: Item): boolean => onMac && title === 'Settings';
  const roles = (...names: Array<MenuItemConstructorOptions['role']>): MenuItemConstructorOptions[] => [
    { type: 'separator' },
    ...names.map((role) => ({ role })),
  ];

  const menus = menuNames.flatMap((label): MenuItemConstructorOptions[] => {
    const own = items.filter((item) => item.menu === label && !inAppMenu(item)).map(entryOf);
    if (label === 'File')
      return [{ label, submenu: [...own, ...roles(onMac ? 'close' : 'quit')] }, { role: 'editMenu' }];
    if (label === 'View')
      return [{ label, submenu: [...own, ...roles('zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen')] }];
    if (label === 'Help' && onMac) return [{ role: 'windowMenu' }, { role: 'help', submenu: own }];
    return [{ label, submenu: own }];
  });
  if (!onMac) return menus;
  const application: MenuItemConstructorOptions[] = [
    { role: 'about' },
    { type: 'separator' },
    ...items.filter(inAppMenu).map(entryOf),
    ...roles('services'),
    ...roles('hide', 'hideOthers', 'unhide'),
    ...roles('quit'),
  ];
  return [{ role: 'appMenu', submenu: application }, ...menus];
}
