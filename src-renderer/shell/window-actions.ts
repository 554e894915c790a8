import type { Action, Feature } from './feature';
import { openSettings, showTab, useWorkspace } from './workspace';

const shellActions: Action[] = [
  { id: 'settings', title: 'Settings', menu: 'File', shortcut: 'Mod+,', run: () => openSettings() },
  {
    id: 'presentation',
    title: 'Presentation mode',
    menu: 'View',
    shortcut: 'F5',
    run: () => useWorkspace.setState(({ presentation }) => ({ presentation: !presentation })),
  },
  {
    id: 'palette',
    title: 'Search commands',
    menu: 'Help',
    shortcut: 'Mod+K',
    run: () => useWorkspace.setState({ dialog: { name: 'palette' } }),
  },
  {
    id: 'shortcuts',
    title: 'List of shortcuts',
    menu: 'Help',
    shortcut: 'F1',
    run: () => useWorkspace.setState({ dialog: { name: 'shortcuts' } }),
  },
];

export function windowActions(features: Feature[]): Action[] {
  const tabActions = features
    .flatMap(({ tab }) => (tab ? [tab] : []))
    .map(({ id, title }, index): Action => ({
      id: `tab.${id}`,
      title: `Show ${title}`,
      menu: 'View',
      shortcut: `Alt+${index + 1}`,
      run: () => showTab(id),
    }));
  return [...features.flatMap(({ actions = [] }) => actions), ...tabActions, ...shellActions];
}
