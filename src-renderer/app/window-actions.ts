import type { Action, Feature, PaletteEntry } from '../shell/feature';
import { paneTitles } from '../shell/MaximiseButton';
import {
  openDialog,
  openSettings,
  setPresenting,
  showDock,
  showTab,
  toggleDock,
  toggleMaximised,
  useWorkspace,
} from '../shell/workspace';
import { focusPane } from './pane-focus';

const shellActions: Action[] = [
  {
    title: 'Settings',
    menu: 'File',
    shortcut: 'Mod+,',
    keywords: 'preferences options',
    run: () => openSettings(),
  },
  {
    title: 'Show or hide the dock',
    menu: 'View',
    shortcut: 'Mod+J',
    listed: 'Tabs and panes',
    keywords: 'panel bottom layout',
    run: () => toggleDock(),
  },
  {
    title: 'Next pane',
    menu: 'View',
    shortcut: 'F6',
    listed: 'Tabs and panes',
    keywords: 'focus',
    run: () => focusPane(1),
  },
  {
    title: 'Previous pane',
    menu: 'View',
    shortcut: 'Shift+F6',
    listed: 'Tabs and panes',
    keywords: 'focus',
    run: () => focusPane(-1),
  },
  ...(['tabs', 'agent', 'dock'] as const).map((pane): Action => ({
    title: `Maximise or restore ${paneTitles[pane]}`,
    menu: 'View',
    shortcut: pane === 'tabs' ? 'Mod+Shift+E' : undefined,
    listed: 'Tabs and panes',
    keywords: 'maximize expand enlarge full layout pane',
    run: () => toggleMaximised(pane),
  })),
  {
    title: 'Presentation mode',
    menu: 'View',
    shortcut: 'F5',
    keywords: 'demo present audience projector',
    run: () => setPresenting(!useWorkspace.getState().presentation),
  },
  {
    title: 'Search commands',
    menu: 'Help',
    shortcut: 'Mod+K',
    run: () => openDialog('palette'),
  },
  {
    title: 'List of shortcuts',
    menu: 'Help',
    shortcut: 'F1',
    keywords: 'keyboard keys hotkeys help',
    run: () => openDialog('shortcuts'),
  },
];

export function windowActions(features: Feature[]): Action[] {
  const tabActions = [
    ...features.flatMap(({ tab }) => (tab ? { ...tab, run: (): void => showTab(tab.id) } : [])),
    ...features.flatMap(({ dock }) => (dock ? { ...dock, run: (): void => showDock(dock.id) } : [])),
  ].map(({ title, keywords, run }, index): Action => ({
    title: `Show ${title}`,
    menu: 'View',
    shortcut: `Alt+${index + 1}`,
    listed: 'Tabs and panes',
    keywords,
    run,
  }));
  return [...features.flatMap(({ actions = [] }) => actions), ...tabActions, ...shellActions];
}

/** For the palette alone: the menu has one entry for all the settings. */
export function settingsActions(features: Feature[]): PaletteEntry[] {
  return features
    .flatMap(({ settings }) => settings ?? [])
    .flatMap(({ id, title, keywords, entries }) => [
      { title, keywords, run: (): void => openSettings(id) },
      ...Object.entries(entries).map(([label, words]) => ({
        title: `${title} › ${label}`,
        keywords: words,
        run: (): void => openSettings(id, label),
      })),
    ])
    .map((action) => ({ ...action, menu: 'Settings' }));
}
