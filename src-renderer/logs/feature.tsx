import { ScrollText } from 'lucide-react';
import { flushSync } from 'react-dom';
import { pathOf } from '../bridge';
import type { Feature } from '../shell/feature';
import { showDock, useWorkspace } from '../shell/workspace';
import { attempt } from '../ui';
import { IncidentDialog, IncidentNotice } from './Incidents';
import { cleared } from './live-log';
import { LogFollower } from './LogFollower';
import { LogsPane } from './LogsPane';
import { queryFieldId } from './QueryLine';
import { openLogFile, setQuery, toggleWrap, updateLive } from './store';

function focusQuery(): void {
  flushSync(() => showDock('logs'));
  document.querySelector<HTMLInputElement>(`#${queryFieldId}`)?.select();
}

function showCrashes(): void {
  setQuery('is:crash');
  showDock('logs');
}

export const feature: Feature = {
  order: 50,
  dock: {
    id: 'logs',
    title: 'Logs',
    icon: ScrollText,
    keywords: 'logcat console output errors',
    Pane: LogsPane,
  },
  Notices: IncidentNotice,
  Root: [LogFollower, IncidentDialog],
  actions: [
    {
      title: 'Search the log',
      menu: 'View',
      shortcut: 'Mod+F',
      listed: 'Tree and log',
      when: () =>
        Boolean(document.activeElement?.closest('.dock:has(.logs)')) &&
        useWorkspace.getState().dock === 'logs',
      keywords: 'logcat find filter query grep tag package level',
      run: focusQuery,
    },
    {
      title: 'Show crashes in the log',
      menu: 'View',
      keywords: 'crash anr exception stack trace stacktrace fatal incident logcat',
      run: showCrashes,
    },
    {
      title: 'Wrap or unwrap log lines',
      menu: 'View',
      keywords: 'soft logcat',
      run: toggleWrap,
    },
    {
      title: 'Clear the log',
      menu: 'View',
      keywords: 'logcat empty',
      run: () => updateLive(() => cleared),
    },
    {
      title: 'Open a saved log…',
      menu: 'File',
      keywords: 'logcat bugreport import android studio',
      run: () => openLogFile(),
    },
  ],
  drop([file, another]) {
    if (!file || another || !/\.(log(\.\d+)?|txt|logcat|json|gz|zip)$|^logcat/i.test(file.name)) return false;
    attempt(() => openLogFile(pathOf(file)));
    return true;
  },
};
