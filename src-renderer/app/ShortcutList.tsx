import type { ReactNode } from 'react';
import { Dialog } from '../ui';
import type { Action } from '../shell/feature';
import { formatShortcut } from '../shell/shortcuts';
import { closeDialog } from '../shell/workspace';

const builtIn = [
  ['Back', 'Right click'],
  ['Home', 'Middle click'],
  ['Pinch and turn', 'Alt+drag'],
  ['Zoom the stage', 'Mod+wheel'],
  ['Paste into the phone', 'Mod+V'],
  ['Copy the selected log lines', 'Mod+C'],
  ['Give the keyboard back to the window', 'Shift+Escape'],
] as const;

export function ShortcutList({ actions }: { actions: Action[] }): ReactNode {
  const rows = [
    ...actions.flatMap(({ title, shortcut }) => (shortcut ? [[title, shortcut] as const] : [])),
    ...builtIn,
  ];
  return (
    <Dialog title="Shortcuts" onClose={closeDialog} className="shortcuts">
      <dl>
        {rows.map(([title, keys]) => (
          <div key={title + keys}>
            <dt>{title}</dt>
            <dd>
              <kbd>{formatShortcut(keys)}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
