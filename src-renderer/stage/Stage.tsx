import './stage.css';
import { Hand, LayoutGrid, Ruler, ScanSearch, Smartphone, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Slot } from '../shell/Slot';
import { useWorkspace } from '../shell/workspace';
import { EmptyState, IconButton, Segmented } from '../ui';
import { PictureView } from './PictureView';
import { PreviewGrid } from './PreviewGrid';
import { Rail } from './Rail';
import { StageNotices } from './StageNotices';
import { StatusLine } from './StatusLine';
import { setMode, unfreeze, useStage, type StageMode } from './store';
import { Welcome } from './Welcome';

const modes = [
  { value: 'drive', label: 'Drive', icon: Hand },
  { value: 'inspect', label: 'Inspect', icon: ScanSearch },
  { value: 'measure', label: 'Measure', icon: Ruler },
] as const;

/** Only the live picture can be driven. */
export function chooseMode(mode: StageMode): void {
  if (mode === 'drive' && useWorkspace.getState().device) unfreeze();
  setMode(mode);
}

export function toggleGrid(): void {
  useWorkspace.setState(({ grid }) => ({ grid: !grid }));
}

function Connecting({ device }: { device: string }): ReactNode {
  const failure = useStage((stage) => stage.failure);
  return failure ? (
    <EmptyState icon={Unplug} title={failure.message}>
      {failure.cure} Tapscope keeps trying.
    </EmptyState>
  ) : (
    <EmptyState icon={Smartphone} title={`Connecting to ${device}…`}>
      If the phone asks to allow USB debugging, accept.
    </EmptyState>
  );
}

export function Stage({ presented = false }: { presented?: boolean }): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const grid = useWorkspace((workspace) => workspace.grid);
  const geometry = useStage((stage) => stage.geometry);
  const frozen = useStage((stage) => stage.frozen !== null);
  const mode = useStage((stage) => stage.mode);
  const absent = device ? <Connecting device={device} /> : <Welcome />;
  const picture = geometry ? <PictureView geometry={geometry} presented={presented} /> : absent;

  if (presented) {
    return (
      <main className="stage" aria-label="Stage">
        {picture}
      </main>
    );
  }
  return (
    <main className="stage card" aria-label="Stage">
      <div className="toolbar">
        <Segmented label="Stage mode" value={mode} options={modes} onChange={chooseMode} />
        <div className="row grow stage-header">
          <Slot name="StageHeader" />
        </div>
        <IconButton icon={LayoutGrid} label="All devices" pressed={grid} onClick={toggleGrid} />
      </div>
      {grid ? (
        <PreviewGrid />
      ) : (
        <>
          <StageNotices hasDevice={device !== null} />
          <div className="stage-body">
            {picture}
            {geometry && device && <Rail disabled={frozen} />}
          </div>
          {geometry && <StatusLine />}
        </>
      )}
    </main>
  );
}
