import type { ReactNode } from 'react';
import { sameSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import type { StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { DoctorMarks } from './doctor/DoctorMarks';
import { useDoctor } from './doctor/store';
import { RulerMarks, SystemAreaMarks } from './measure/MeasureMarks';
import { MeasureSurface } from './measure/MeasureSurface';
import { Canvas, Dot } from './shapes';
import { useCoordinates } from './store';
import { TraceMarks } from './TraceMarks';
import { WorkbenchMarks } from './workbench/WorkbenchMarks';
import { useWorkbench } from './workbench/store';

/** What the pane shows, if it belongs to a screen of this size. */
function PaneMarks({ screen }: { screen: Size }): ReactNode {
  const view = useCoordinates((state) => state.view);
  const trace = useCoordinates((state) => state.trace);
  const stage = useCoordinates((state) => state.stage);
  const frozenId = useStage(({ frozen }) => frozen?.observation.id);
  const diagnosed = useDoctor(({ outcome }) => outcome?.geometry);
  const tried = useWorkbench(({ result }) =>
    result?.kind === 'one' ? result.trace.geometry : result?.kind === 'all' ? result.geometry : null,
  );
  const geometry = { trace: trace?.geometry, workbench: tried, doctor: diagnosed }[view];
  if (!geometry || !sameSize(geometry.input, screen)) return null;
  if (view === 'workbench') return <WorkbenchMarks tagged />;
  if (view === 'doctor') return <DoctorMarks tagged />;
  if (!trace) return null;
  // The node of an earlier screen would be boxed where something else now is.
  const earlier = trace.observation ? trace.observation.id !== frozenId : 'id' in trace;
  return <TraceMarks trace={earlier ? { ...trace, node: null } : trace} stage={stage} tagged />;
}

export function CoordinatesLayer(props: StageLayerProps): ReactNode {
  const { geometry, view, mode } = props;
  const paneOpen = useWorkspace(({ tab }) => tab === 'coordinates');
  const half = useDoctor(({ marking }) => marking?.intended ?? marking?.actual);
  const isAim = useDoctor(({ marking }) => Boolean(marking?.intended));
  const measuring = mode === 'measure';
  if (!paneOpen && !measuring) return null;
  return (
    <>
      <svg
        className="coordinates-layer"
        width={view.width}
        height={view.height}
        data-testid="coordinates-layer"
        aria-hidden
      >
        <Canvas value={{ screen: geometry.input, view }}>
          {measuring && <SystemAreaMarks geometry={geometry} />}
          {paneOpen && <PaneMarks screen={geometry.input} />}
          {measuring && <RulerMarks density={geometry.density} />}
          {half && <Dot at={half} tone={isAim ? 'node' : 'miss'} name="half" />}
        </Canvas>
      </svg>
      {measuring && <MeasureSurface {...props} />}
    </>
  );
}
