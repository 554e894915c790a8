import { ListTree, SquareDashed } from 'lucide-react';
import { flushSync } from 'react-dom';
import type { Feature } from '../shell/feature';
import { InspectorPane } from './InspectorPane';
import { Overlay } from './Overlay';
import { chooseSnapshot, dropSnapshot, saveShown } from './snapshots';
import { ConsentDialog, InspectorSettings } from './sources';
import { refresh, showInspectorView, stepOverlap, toggleOption, useInspector } from './store';
import { TreeFollower } from './TreeFollower';
import { TreeAge } from './TreeStatus';
import { SEARCH_FIELD_ID } from './TreeView';

const listed = 'Tree and log';

function focusSearch(): void {
  flushSync(() => showInspectorView('tree'));
  document.getElementById(SEARCH_FIELD_ID)?.focus();
}

export const feature: Feature = {
  order: 10,
  tab: {
    id: 'inspector',
    title: 'Inspector',
    icon: ListTree,
    keywords: 'tree hierarchy elements layout page source',
    Pane: InspectorPane,
  },
  settings: {
    id: 'inspector',
    title: 'Inspector',
    icon: ListTree,
    Page: InspectorSettings,
    entries: {
      'Source for this phone': 'tree live dump uiautomator2 layout hierarchy',
      'Read again when the picture changes': 'auto automatic refresh reload tree',
      'Allow it on every phone without asking': 'uiautomator2 install consent fast tree',
      'Let other tools read it when idle for': 'uiautomator2 release uiautomation',
      'Remove it from this phone': 'uiautomator2 uninstall',
      'Path of the android program': 'layout cli',
    },
  },
  Layer: Overlay,
  FooterStatus: TreeAge,
  Root: [TreeFollower, ConsentDialog],
  drop: dropSnapshot,
  actions: [
    { title: 'Open a snapshot…', menu: 'File', shortcut: 'Mod+O', listed, run: chooseSnapshot },
    { title: 'Save a snapshot…', menu: 'File', shortcut: 'Mod+S', listed, run: saveShown },
    { title: 'Read the tree again', menu: 'View', shortcut: 'Mod+Shift+T', listed, run: refresh },
    {
      title: 'Search the tree',
      keywords: 'selector locator xpath uiselector accessibility id find element',
      menu: 'View',
      shortcut: 'Mod+F',
      listed,
      run: focusSearch,
    },
    {
      title: 'Check accessibility',
      keywords: 'a11y contrast touch target label wcag talkback',
      menu: 'View',
      run: () => showInspectorView('accessibility'),
    },
    {
      title: 'Show boxes while driving',
      menu: 'View',
      offered: {
        in: 'phone',
        icon: SquareDashed,
        group: 2,
        checked: () => useInspector.getState().alwaysBoxes,
      },
      run: () => toggleOption('alwaysBoxes'),
    },
    {
      title: 'Next node at this point',
      menu: 'View',
      shortcut: 'Mod+]',
      listed,
      run: () => stepOverlap(1),
    },
    {
      title: 'Previous node at this point',
      menu: 'View',
      shortcut: 'Mod+[',
      listed,
      run: () => stepOverlap(-1),
    },
  ],
};
