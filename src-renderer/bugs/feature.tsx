import './bugs.css';
import { Bug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Feature } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { Button } from '../ui';
import { BugDialog } from './BugDialog';
import { continueOrReport, EarlierDraft, useEarlierDraft } from './EarlierDraft';
import { useKeptDraft } from './keep-draft';
import { useBug } from './store';

function Dialogs(): ReactNode {
  useKeptDraft();
  return (
    <>
      <BugDialog />
      <EarlierDraft />
    </>
  );
}

function TitleButton(): ReactNode {
  const hasDevice = useWorkspace((workspace) => workspace.device !== null);
  const hasEarlier = useEarlierDraft(({ earlier }) => earlier !== null);
  const hasDraft = useBug(({ draft }) => draft !== null) || hasEarlier;
  return (
    <Button variant="quiet" icon={Bug} disabled={!hasDevice && !hasDraft} run={continueOrReport}>
      {hasDraft ? 'Continue the report' : 'Report a bug'}
    </Button>
  );
}

function IncidentButton(): ReactNode {
  return (
    <Button small run={() => continueOrReport({ incident: true })}>
      Report a bug
    </Button>
  );
}

export const feature: Feature = {
  order: 65,
  Root: Dialogs,
  TitleEnd: TitleButton,
  IncidentActions: IncidentButton,
  actions: [
    {
      title: 'Report a bug…',
      menu: 'File',
      keywords: 'crash anr ticket issue jira defect repro steps video zip',
      run: () => continueOrReport(),
    },
  ],
};
