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
    id: 'settings',
    title: 'Settings',
    menu: 'File',
    shortcut: 'Mod+,',
    keywords: 'preferences options',
    run: () => openSettings(),
  },
  {
    id: 'layout.dock',
    title: 'Show or hide the dock',
    menu: 'View',
    shortcut: 'Mod+J',
    keywords: 'panel bottom layout',
    run: () => toggleDock(),
  },
  {
    id: 'focus.next',
    title: 'Next pane',
    menu: 'View',
    shortcut: 'F6',
    keywords: 'focus',
    run: () => focusPane(1),
  },
  {
    id: 'focus.previous',
    title: 'Previous pane',
    menu: 'View',
    shortcut: 'Shift+F6',
    keywords: 'focus',
    run: () => focusPane(-1),
  },
  ...(['tabs', 'agent', 'dock'] as const).map((pane): Action => ({
    id: `maximise.${pane}`,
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
  const tabActions = [
    ...features.flatMap(({ tab }) => (tab ? { ...tab, run: (): void => showTab(tab.id) } : [])),
    ...features.flatMap(({ dock }) => (dock ? { ...dock, run: (): void => showDock(dock.id) } : [])),
  ].map(({ id, title, keywords, run }, index): Action => ({
    id: `tab.${id}`,
    title: `Show ${title}`,
    menu: 'View',
    shortcut: `Alt+${index + 1}`,
    keywords,
    run,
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
