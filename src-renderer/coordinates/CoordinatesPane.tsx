import type { ReactNode } from 'react';
import { formatSize } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { useStage } from '../stage/store';
import { Badge, Segmented } from '../ui';
import { DoctorView } from './doctor/DoctorView';

import { showView, useCoordinates } from './store';
import { TraceView } from './TraceView';
import { WorkbenchView } from './workbench/WorkbenchView';

const views = [
  { value: 'trace', label: 'Trace' },
  { value: 'workbench', label: 'Workbench' },
  { value: 'doctor', label: 'Offset doctor' },
] as const;

function ScreenFacts({
  geometry: { input, density, rotation, override, panel },
}: {
  geometry: DisplayGeometry;
}): ReactNode {
  const facts = [formatSize(input), density && `${density} dpi`, rotation !== 0 && `${rotation * 90}°`];
  return (
    <>
      <span className="hint truncate">{facts.filter(Boolean).join(' · ')}</span>
      {override && (
        <Badge tone="warning" title={`wm size is ${formatSize(override)} on a ${formatSize(panel)} panel`}>
          override
        </Badge>
      )}
    </>
  );
}

export function CoordinatesPane(): ReactNode {
  const view = useCoordinates((state) => state.view);
  const geometry = useStage((stage) => stage.geometry);

  return (
    <>
      <div className="toolbar">
        <Segmented label="Coordinates tool" value={view} options={views} onChange={showView} />
        <span className="grow" />
        {geometry && <ScreenFacts geometry={geometry} />}
      </div>
      <div className="scroll coordinates-body">
        {view === 'trace' ? <TraceView /> : view === 'workbench' ? <WorkbenchView /> : <DoctorView />}
      </div>
    </>
  );
}
