import {
  CircleDot,
  FileInput,
  FilePlus,
  FolderOpen,
  ImageUp,
  ListStart,
  Play,
  Save,
  Share,
  Square,
  StepForward,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ExportFormat } from '@shared/commands/flows';
import { advanceFlow, type FlowProgress } from '@shared/commands/flows-pane';
import { call } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { attempt, Button, Dialog, IconButton, MoreButton } from '../ui';
import {
  exportFlow,
  fileName,
  isUnsaved,
  newFlow,
  openFlow,
  openFolder,
  playFlow,
  saveFlow,
  toggleRecording,
  useFlows,
} from './store';

function ExportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const choose = (to: ExportFormat | 'copy'): void => {
    onClose();
    attempt(() => (to === 'copy' ? saveFlow({ as: true }) : exportFlow(to)));
  };
  return (
    <Dialog title="Export the flow" onClose={onClose} stack>
      <p className="muted">
        Variables stay variables. A step that the other tool cannot take is named with its line.
      </p>
      <div className="row wrap">
        <Button onClick={() => choose('maestro')}>Maestro YAML</Button>
        <Button onClick={() => choose('webdriverio')}>WebdriverIO test</Button>
        <Button onClick={() => choose('copy')}>Save as…</Button>
      </div>
    </Dialog>
  );
}

export function FlowToolbar({
  valid,
  progress,
}: {
  valid: boolean;
  progress: FlowProgress | null;
}): ReactNode {
  const state = useFlows();
  const { playing, recording } = state;
  const device = useWorkspace((workspace) => workspace.device);
  const [exporting, setExporting] = useState(false);
  const busy = recording || playing !== null;
  const canGo = playing ? progress?.waiting : valid && device !== null && !recording;
  const title = device ? undefined : 'Connect a device first';
  const go = (stepwise: boolean): Promise<unknown> =>
    progress ? call(advanceFlow, { runId: progress.runId, stepwise }) : playFlow({ stepwise });
  return (
    <div className="toolbar">
      {playing ? (
        <Button icon={Square} variant="danger" onClick={() => playing.abort()}>
          Stop
        </Button>
      ) : (
        <Button
          icon={recording ? Square : CircleDot}
          variant={recording ? 'danger' : undefined}
          title={title}
          disabled={!device && !recording}
          run={toggleRecording}
        >
          {recording ? 'Finish' : 'Record'}
        </Button>
      )}
      <Button icon={Play} variant="primary" title={title} disabled={!canGo} run={() => go(false)}>
        Run
      </Button>
      <Button icon={StepForward} title={title} disabled={!canGo} run={() => go(true)}>
        Step
      </Button>
      <IconButton
        icon={ListStart}
        label={`Run from here, line ${state.cursorLine}`}
        disabled={!canGo || busy}
        run={() => playFlow({ fromLine: state.cursorLine })}
      />
      <span className="grow truncate hint flows-name" title={state.path ?? undefined}>
        {fileName(state)}
        {isUnsaved(state) && ' · edited'}
      </span>
      <Button icon={Save} aria-label="Save the flow" run={saveFlow}>
        Save
      </Button>
      <MoreButton
        of="the flow"
        menu="Flow"
        groups={() => [
          [
            { label: 'New flow', icon: FilePlus, disabled: busy, run: newFlow },
            { label: 'Open a flow…', icon: FileInput, disabled: busy, run: () => openFlow() },
            { label: 'Open a folder of flows…', icon: FolderOpen, disabled: busy, run: openFolder },
          ],
          [
            {
              label: 'Run, and store new pictures',
              icon: ImageUp,
              disabled: !canGo || busy,
              run: () => playFlow({ acceptPictures: true }),
            },
          ],
          [{ label: 'Export the flow…', icon: Share, disabled: !valid, run: () => setExporting(true) }],
        ]}
      />
      {exporting && <ExportDialog onClose={() => setExporting(false)} />}
    </div>
  );
}
