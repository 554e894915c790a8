import './inspector.css';
import { FolderOpen, RefreshCw, Save } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatSize } from '@shared/geometry/sizes';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { IconButton, Segmented, Warnings } from '../ui';
import { AccessibilityView } from './AccessibilityView';
import { DiffView } from './DiffView';
import { assumeScreen, chooseSnapshot, saveShown } from './snapshots';
import { SourceNotices, SourcePicker } from './sources';
import { refresh, showInspectorView, useInspector } from './store';
import { TreeStatus } from './TreeStatus';
import { TreeView } from './TreeView';

const views = { tree: 'Tree', diff: 'Diff', accessibility: 'Accessibility' };

function FileWarnings(): ReactNode {
  const opened = useInspector((state) => state.opened);
  const shown = useStage(({ frozen }) => frozen?.observation);
  if (!opened || opened.observation !== shown) return null;
  const { warnings, likelyScreen } = opened;
  const choices = likelyScreen
    ? { [`Read it as ${formatSize(likelyScreen)}`]: () => assumeScreen(likelyScreen) }
    : {};
  return <Warnings warnings={warnings} choices={choices} />;
}

export function InspectorPane(): ReactNode {
  const view = useInspector((state) => state.view);
  const detailed = useInspector((state) => state.view === 'tree' && state.selected !== null);
  const frozen = useStage((stage) => stage.frozen !== null);
  const device = useWorkspace((workspace) => workspace.device);
  return (
    <div className="fill inspector">
      <div className="toolbar">
        <Segmented label="Inspector view" value={view} options={views} onChange={showInspectorView} />
        <TreeStatus />
        {!frozen && <SourcePicker />}
        <span className="button-group">
          <IconButton
            icon={RefreshCw}
            label="Read the tree again"
            disabled={frozen || !device}
            onClick={refresh}
          />
          <IconButton icon={FolderOpen} label="Open a snapshot" run={chooseSnapshot} />
          <IconButton icon={Save} label="Save a snapshot" disabled={!frozen && !device} run={saveShown} />
        </span>
      </div>
      <FileWarnings />
      {view === 'tree' && <TreeView />}
      {view === 'diff' && <DiffView />}
      {view === 'accessibility' && <AccessibilityView />}
      {/* In the room of a node's details, so that it neither moves the rows nor takes any. */}
      {!detailed && <SourceNotices />}
    </div>
  );
}
