import './stage.css';
import { Eye, Hand, LayoutGrid, Ruler, ScanSearch, Smartphone, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFeatures, type StageMode } from '../shell/feature';
import { MaximiseButton } from '../shell/MaximiseButton';
import { Slot } from '../shell/Slot';
import { revealPane, showGrid, useWorkspace } from '../shell/workspace';
import { EmptyState, IconButton, Segmented } from '../ui';
import { useNoticeRoom } from './notice-room';
import { PictureView } from './PictureView';
import { PreviewGrid } from './PreviewGrid';
import { Rail } from './Rail';
import { StageNotices } from './StageNotices';
import { StatusLine } from './StatusLine';
import { setMode, unfreeze, useStage } from './store';
import { Welcome } from './Welcome';

const modes = [
  { value: 'drive', label: 'Drive', icon: Hand },
  { value: 'inspect', label: 'Inspect', icon: ScanSearch },
  { value: 'measure', label: 'Measure', icon: Ruler },
  { value: 'watch', label: 'Watch', icon: Eye },
] as const;

/** Only the live picture can be driven or watched. */
export function chooseMode(mode: StageMode): void {
  if (useWorkspace.getState().maximised) revealPane('stage');
  if ((mode === 'drive' || mode === 'watch') && useWorkspace.getState().device) unfreeze();
  setMode(mode);
}

export function toggleGrid(): void {
  showGrid(!useWorkspace.getState().grid);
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
  const hasTimeline = useFeatures().some(({ StageTimeline }) => StageTimeline);
  const [measureRoom, noticeRoom] = useNoticeRoom(geometry?.input);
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
        <MaximiseButton pane="stage" />
      </div>
      {grid ? (
        <PreviewGrid />
      ) : (
        <>
          <div className="stage-body">
            <div ref={measureRoom} className="stage-room" data-notices={noticeRoom?.place}>
              <StageNotices hasDevice={device !== null} size={noticeRoom?.size} />
              {picture}
            </div>
            {geometry && device && <Rail disabled={frozen} watching={mode === 'watch'} />}
          </div>
          {hasTimeline && device && (
            <div className="stage-timeline">
              <Slot name="StageTimeline" />
            </div>
          )}
          {geometry && <StatusLine />}
        </>
      )}
    </main>
  );
}
