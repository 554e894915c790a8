import type { Action, Feature, PaletteEntry } from '../shell/feature';
import { paneTitles } from '../shell/MaximiseButton';
import {
  openDialog,
  openSettings,
  setPresenting,
  showTab,
  toggleDevices,
  toggleMaximised,
  useWorkspace,
} from '../shell/workspace';

const shellActions: Action[] = [
  {
    id: 'settings',
    title: 'Settings',
    menu: 'File',
    shortcut: 'Mod+,',
    keywords: 'preferences options',
    run: () => openSettings(),
  },
  {
    id: 'layout.fold',
    title: 'Fold or unfold the device list',
    menu: 'View',
    shortcut: 'Mod+Shift+D',
    keywords: 'sidebar column hide show collapse layout',
    run: toggleDevices,
  },
  ...(['tabs', 'stage', 'dock', 'devices'] as const).map((pane): Action => ({
    id: `layout.${pane}`,
    title: `Maximise or restore ${paneTitles[pane]}`,
    menu: 'View',
    shortcut: pane === 'tabs' ? 'Mod+Shift+E' : undefined,
    keywords: 'maximize expand enlarge full layout pane',
    run: () => toggleMaximised(pane),
  })),
  {
    id: 'presentation',
    title: 'Presentation mode',
    menu: 'View',
    shortcut: 'F5',
    keywords: 'demo present audience projector',
    run: () => setPresenting(!useWorkspace.getState().presentation),
  },
  {
    id: 'palette',
    title: 'Search commands',
    menu: 'Help',
    shortcut: 'Mod+K',
    run: () => openDialog('palette'),
  },
  {
    id: 'shortcuts',
    title: 'List of shortcuts',
    menu: 'Help',
    shortcut: 'F1',
    keywords: 'keyboard keys hotkeys help',
    run: () => openDialog('shortcuts'),
  },
];

export function windowActions(features: Feature[]): Action[] {
  const tabActions = features
    .flatMap(({ tab }) => (tab ? [tab] : []))
    .map(({ id, title, keywords }, index): Action => ({
      id: `tab.${id}`,
      title: `Show ${title}`,
      menu: 'View',
      shortcut: `Alt+${index + 1}`,
      keywords,
      run: () => showTab(id),
    }));
  return [...features.flatMap(({ actions = [] }) => actions), ...tabActions, ...shellActions];
}

/** For the palette alone: the menu has one entry for all the settings. */
export function settingsActions(features: Feature[]): PaletteEntry[] {
  return features
    .flatMap(({ settings }) => (settings ? [settings] : []))
    .flatMap(({ id, title, keywords, entries }) => [
      { id: `settings.${id}`, title, keywords, run: (): void => openSettings(id) },
      ...Object.entries(entries).map(([label, words]) => ({
        id: `settings.${id}.${label}`,
        title: `${title} › ${label}`,
        keywords: words,
        run: (): void => openSettings(id, label),
      })),
    ])
    .map((action) => ({ ...action, menu: 'Settings' }));
}
