import { ScrollText } from 'lucide-react';
import { pathOf } from '../bridge';
import type { Feature } from '../shell/feature';
import { attempt } from '../ui';
import { IncidentNotice } from './Incidents';
import { LogFollower } from './LogFollower';
import { LogsPane } from './LogsPane';
import { openSavedLog } from './store';

export const feature: Feature = {
  order: 50,
  tab: { id: 'logs', title: 'Logs', icon: ScrollText, Pane: LogsPane },
  StageNotice: IncidentNotice,
  Root: LogFollower,
  actions: [{ id: 'logs.open', title: 'Open a saved log…', menu: 'File', run: () => openSavedLog() }],
  drop([file, another]) {
    if (!file || another || !/\.(log|txt|logcat)$/i.test(file.name)) return false;
    attempt(() => openSavedLog(pathOf(file)));
    return true;
  },
};
