import './flows.css';
import { BadgeCheck, ListChecks, ListPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { recorderState } from '@shared/commands/flows-pane';
import { type RunSummary } from '@shared/runs/model';
import { pathOf, useTopic } from '../bridge';
import type { Feature } from '../shell/feature';
import { attempt, Badge, Button } from '../ui';
import { AssertButton, assertSelected } from './AssertButton';
import { FlowsPane } from './FlowsPane';
import { openFlow, openFolder, openRunAsFlow, saveFlow, toggleRecording } from './store';

/** A touch made before the screen has been read may be kept as a position, so the person is told when to wait. */
function RecorderStatus(): ReactNode {
  const recorder = useTopic(recorderState);
  if (!recorder?.recording) return null;
  return (
    <Badge tone={recorder.ready ? 'success' : 'warning'}>
      {recorder.ready ? 'Recorder ready' : 'Reading the screen…'}
    </Badge>
  );
}

function MakeFlow({ run, isReport }: { run: RunSummary; isReport: boolean }): ReactNode {
  const usable =
    (run.kind === 'agent' || isReport) && (run.status === 'passed' || run.status === 'unverified');
  return (
    usable && (
      <Button icon={ListPlus} onClick={() => openRunAsFlow(run.id)}>
        Make a flow
      </Button>
    )
  );
}

export const feature: Feature = {
  order: 40,
  tab: {
    id: 'flows',
    title: 'Flows',
    keywords: 'test suite yaml maestro midscene script export',
    icon: ListChecks,
    Pane: FlowsPane,
  },
  NodeActions: AssertButton,
  RunActions: MakeFlow,
  Indicators: RecorderStatus,
  actions: [
    {
      title: 'Open a flow…',
      keywords: 'yaml test script maestro midscene',
      menu: 'File',
      run: () => openFlow(),
    },
    {
      title: 'Open a folder of flows…',
      keywords: 'suite maestro workspace tests',
      menu: 'File',
      run: openFolder,
    },
    {
      title: 'Assert the selected element',
      keywords: 'check verify expect',
      menu: 'Device',
      offered: { in: 'node', label: 'Assert this', icon: BadgeCheck },
      run: assertSelected,
    },
    { title: 'Save the flow', menu: 'File', run: () => saveFlow() },
    {
      title: 'Record a flow, or finish recording',
      keywords: 'test macro recorder',
      menu: 'Device',
      run: toggleRecording,
    },
  ],
  drop(files) {
    const flow = files.find(({ name }) => /\.ya?ml$/i.test(name));
    if (flow) attempt(() => openFlow(pathOf(flow)));
    return flow !== undefined;
  },
};
