import type { ReactNode } from 'react';
import { sameSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import { useInspector } from '../inspector/store';
import type { StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { DoctorMarks, MarkingMarks } from './doctor/DoctorMarks';
import { useDoctor } from './doctor/store';
import { RulerMarks, RulerReadout, SystemAreaMarks } from './measure/MeasureMarks';
import { MeasureSurface } from './measure/MeasureSurface';
import { MarksLayer } from '../stage/shapes';
import { freshTree, useCoordinates, type RecentTouch } from './store';
import { TraceMarks } from './TraceMarks';
import { WorkbenchMarks } from './workbench/WorkbenchMarks';
import { useWorkbench } from './workbench/store';

/** What the pane shows, if it belongs to a screen of this size. */
function PaneMarks({ screen }: { screen: Size }): ReactNode {
  const view = useCoordinates((state) => state.view);
  const trace = useCoordinates((state) => state.trace);
  const stage = useCoordinates((state) => state.stage);
  const frozenId = useStage(({ frozen }) => frozen?.observation.id);
  const liveTree = useInspector(freshTree);
  const diagnosed = useDoctor(({ outcome }) => outcome?.geometry);
  const tried = useWorkbench(({ result }) =>
    result?.kind === 'one' ? result.trace.geometry : result?.kind === 'all' ? result.geometry : null,
  );
  const geometry = { trace: trace?.geometry, touch: null, workbench: tried, doctor: diagnosed }[view];
  if (!geometry || !sameSize(geometry.input, screen)) return null;
  if (view === 'workbench') return <WorkbenchMarks tagged />;
  if (view === 'doctor') return <DoctorMarks />;
  if (!trace) return null;
  // On any screen but its own, a step would look like a tap on the wrong element.
  if (trace.observation || (trace as Partial<RecentTouch>).stored) {
    return (
      frozenId !== undefined &&
      trace.observation?.id === frozenId && <TraceMarks trace={trace} stage={stage} tagged />
    );
  }
  const current = trace.tree !== null && trace.tree === liveTree;
  const ofNode = trace.conversion.stages[0]?.value.length === 4;
  if (frozenId !== undefined || (ofNode && !current)) return null;
  return <TraceMarks trace={current ? trace : { ...trace, node: null }} stage={stage} tagged />;
}

export function CoordinatesLayer(props: StageLayerProps): ReactNode {
  const { geometry, view, mode } = props;
  const paneOpen = useWorkspace(({ tab }) => tab === 'taps');
  const marking = useDoctor((state) => state.marking !== null);
  const measuring = mode === 'measure';
  if (!paneOpen && !measuring && !marking) return null;
  return (
    <>
      <MarksLayer name="coordinates" screen={geometry.input} view={view}>
        {measuring && <SystemAreaMarks geometry={geometry} />}
        {paneOpen && <PaneMarks screen={geometry.input} />}
        {measuring && !marking && <RulerMarks density={geometry.density} />}
        {marking && <MarkingMarks />}
      </MarksLayer>
      {(measuring || marking) && <MeasureSurface {...props} />}
      {measuring && !marking && <RulerReadout geometry={geometry} />}
    </>
  );
}
