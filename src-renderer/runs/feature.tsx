import './runs.css';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { pathOf } from '../bridge';
import type { Feature } from '../shell/feature';
import { attempt } from '../ui';
import { RetentionPage } from './RetentionPage';
import { RunList } from './RunList';
import { RunView } from './RunView';
import { StepMarks } from './StepMarks';
import { importRuns, useRuns } from './store';

function RunsPane(): ReactNode {
  const runId = useRuns((state) => state.runId);
  return runId ? <RunView key={runId} runId={runId} /> : <RunList />;
}

/** Logs come as zips too. A zip lists its files at its end. */
async function isRun(file: File): Promise<boolean> {
  if (!/\.zip$/i.test(file.name)) return /\.tapscope$/i.test(file.name);
  return (await file.slice(-(2 ** 22)).text()).includes('events.jsonl');
}

export const feature: Feature = {
  order: 30,
  tab: {
    id: 'runs',
    title: 'Runs',
    icon: History,
    keywords: 'history results reports replay mp4 video export',
    Pane: RunsPane,
  },
  settings: {
    id: 'runs',
    title: 'Runs',
    icon: History,
    entries: {
      'Disk space for runs': 'retention storage limit size quota history',
      'Remove the oldest now': 'prune clean delete free',
      'Show the folder': 'data directory location',
    },
    Page: RetentionPage,
  },
  Layer: StepMarks,
  actions: [
    {
      title: 'Open a run or a bug report…',
      menu: 'File',
      keywords: 'import exported zip',
      run: () => importRuns(),
    },
  ],
  async drop(files) {
    const verdicts = await Promise.all(files.map(isRun));
    const runs = files.filter((_, index) => verdicts[index]);
    if (runs.length > 0) attempt(() => importRuns(runs.map(pathOf)));
    return runs.length > 0;
  },
};
