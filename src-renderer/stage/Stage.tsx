import './stage.css';
import { Minimize2, Smartphone, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShownDevice } from '../shell/devices';
import type { StageMode } from '../shell/feature';
import { ShowOtherPhones } from '../shell/NoPhone';
import { Slot } from '../shell/Slot';
import {
  revealPane,
  selectTab,
  showGrid,
  toggleMaximised,
  useWorkspace,
  type TabId,
} from '../shell/workspace';
import { Button, cureInWindow, EmptyState, Segmented } from '../ui';
import { useSideBySide } from './live';
import { PictureView } from './PictureView';
import { Rail } from './Rail';
import { setMode, setZoom, unfreeze, useStage } from './store';
import { Welcome } from './Welcome';

export const modes = [
  { value: 'drive', label: 'Drive', keywords: 'control mirror touch live' },
  { value: 'inspect', label: 'Inspect', keywords: 'element pick' },
  { value: 'measure', label: 'Measure', keywords: 'ruler distance pixel colour color loupe' },
  { value: 'watch', label: 'Watch', keywords: 'observe read-only appium maestro midscene taps' },
] as const;

const tabsOfModes: Partial<Record<StageMode, TabId>> = {
  inspect: 'inspector',
  measure: 'taps',
  watch: 'taps',
};

/** Only the live picture can be driven or watched. */
export function chooseMode(mode: StageMode): void {
  const { maximised, device } = useWorkspace.getState();
  const tab = tabsOfModes[mode];
  if (maximised) revealPane('stage');
  if (tab) selectTab(tab);
  if ((mode === 'drive' || mode === 'watch') && device) unfreeze();
  showGrid(false);
  setMode(mode);
}

export function showSideBySide(shown = true): void {
  unfreeze();
  revealPane('stage');
  showGrid(shown);
}

function Connecting({ serial }: { serial: string }): ReactNode {
  const device = useShownDevice();
  const failure = useStage((stage) => stage.failure);
  const problem = device?.problem ?? failure;
  return problem ? (
    <EmptyState icon={Unplug} title={problem.message} actions={<ShowOtherPhones />}>
      {cureInWindow(problem)} Tapscope keeps trying.
    </EmptyState>
  ) : (
    <EmptyState icon={Smartphone} title={`Connecting to ${device?.name ?? serial}…`}>
      If the phone asks to allow USB debugging, accept.
    </EmptyState>
  );
}

/** The modes, and the ways back from a zoom and from filling the window. */
function Modes(): ReactNode {
  const mode = useStage((stage) => stage.mode);
  const zoom = useStage((stage) => stage.zoom);
  const maximised = useWorkspace((workspace) => workspace.maximised === 'stage');
  return (
    <div className="stack stage-modes">
      <Segmented label="Mode" value={mode} options={modes} onChange={chooseMode} />
      {zoom > 1 && (
        <Button small title="Fit the picture" onClick={() => setZoom(1)}>
          Fit · {zoom.toFixed(1)}×
        </Button>
      )}
      {maximised && (
        <Button small icon={Minimize2} onClick={() => toggleMaximised('stage')}>
          Restore
        </Button>
      )}
      <p className="hint stage-typing">
        Keys go to the phone. <kbd>F6</kbd> leaves.
      </p>
    </div>
  );
}

export function Stage({ presented = false }: { presented?: boolean }): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const isSideBySide = useSideBySide();
  const geometry = useStage((stage) => stage.geometry);
  const wide = geometry !== null && geometry.input.width > geometry.input.height;
  const absent = device ? <Connecting serial={device} /> : <Welcome />;
  const picture = geometry ? <PictureView geometry={geometry} presented={presented} /> : absent;

  if (presented) {
    return (
      <main className="fill stage" aria-label="Screen">
        {picture}
      </main>
    );
  }
  if (isSideBySide) {
    return (
      <section className="stage card" aria-label="Screen" data-pane>
        <h2 className="visually-hidden">Side by side</h2>
        <Slot name="SideBySide" />
      </section>
    );
  }
  return (
    <section className="stage card" aria-label="Screen" data-pane data-wide={wide}>
      <h2 className="visually-hidden">Screen</h2>
      <div className="stage-body">
        {(geometry ?? device) && <Modes />}
        {picture}
        {geometry && <Rail />}
      </div>
      {device && (
        <div className="row stage-timeline">
          <Slot name="StageTimeline" />
        </div>
      )}
    </section>
  );
}
