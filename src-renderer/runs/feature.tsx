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

export const feature: Feature = {
  order: 30,
  tab: { id: 'runs', title: 'Runs', icon: History, Pane: RunsPane },
  settings: { id: 'runs', title: 'Runs', icon: History, Page: RetentionPage },
  Layer: StepMarks,
  actions: [{ id: 'runs.import', title: 'Open an exported run…', menu: 'File', run: () => importRuns() }],
  drop(files) {
    const runs = files.filter(({ name }) => /\.tapscope$/i.test(name));
    if (runs.length > 0) attempt(() => importRuns(runs.map(pathOf)));
    return runs.length > 0;
  },
};
