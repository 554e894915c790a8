import type { ReactNode } from 'react';
import type { Action } from '../shell/feature';
import { formatShortcut } from '../shell/shortcuts';
import { closeDialog } from '../shell/workspace';
import { Dialog } from '../ui';

type Row = [title: string, keys: string];

const onThePicture: Row[] = [
  ['Back', 'Right click'],
  ['Home', 'Middle click'],
  ['Pinch and turn', 'Alt+drag'],
  ['Zoom', 'Mod+wheel'],
  ['Copy from the phone', 'Mod+C'],
  ['Paste into the phone', 'Mod+V'],
  ['Give the keyboard back to the window', 'F6'],
];

const names = ['Phone', 'Modes', 'Tabs and panes', 'Tree and log', 'General'];

export function ShortcutList({ actions }: { actions: Action[] }): ReactNode {
  const rowsOf = (name: string): Row[] =>
    actions.flatMap(({ title, shortcut, menu, listed = menu === 'Device' ? 'Phone' : 'General' }): Row[] =>
      shortcut && listed === name ? [[title, shortcut]] : [],
    );
  const sections = [
    ['On the picture', onThePicture] as const,
    ...names.map((name) => [name, rowsOf(name)] as const),
  ];
  return (
    <Dialog title="Shortcuts" onClose={closeDialog} className="shortcuts" width={960}>
      <div>
        {sections.map(([name, rows]) => (
          <section key={name} aria-label={name}>
            <h3>{name}</h3>
            <dl>
              {rows.map(([title, keys]) => (
                <div key={title} className="row">
                  <dt>{title}</dt>
                  <dd>
                    <kbd>{formatShortcut(keys)}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
