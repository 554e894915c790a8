import './rewind.css';
import { type ReactNode, useEffect } from 'react';
import { keepRewind } from '@shared/commands/rewind';
import { inputToView } from '@shared/geometry/view';
import { stageSettings } from '@shared/settings/stage';
import { call, useSettings } from '../bridge';
import { TouchMarks } from '../stage/TouchMarks';
import type { Feature, StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { useWork } from '../ui';
import { followRewind, useRewind } from './store';
import { chooseNeighbour, Timeline } from './Timeline';

/** Shares the stage's stream, so it asks for the same quality and waits until the stage is connected. */
function KeepRewind(): null {
  const device = useWorkspace((workspace) => workspace.device);
  const display = useWorkspace((workspace) => workspace.display);
  const connected = useStage((stage) => stage.liveGeometry !== null);
  const [{ quality }] = useSettings(stageSettings);
  useEffect(followRewind, []);
  useWork(
    (signal) => device !== null && connected && call(keepRewind, { quality }, { device, display, signal }),
    [device, display, connected, quality],
  );
  return null;
}

function ChosenTouch({ geometry, view }: StageLayerProps): ReactNode {
  const chosen = useRewind((state) => state.chosen);
  if (chosen?.kind !== 'step') return null;
  return <TouchMarks points={chosen.points.map((at) => inputToView(at, geometry.input, view))} />;
}

export const feature: Feature = {
  order: 25,
  Root: KeepRewind,
  StageTimeline: Timeline,
  Layer: ChosenTouch,
  actions: [
    {
      title: 'Rewind to the previous tap',
      menu: 'View',
      keywords: 'replay history past timeline scrub',
      run: () => chooseNeighbour(-1),
    },
    {
      title: 'Go on to the next tap',
      menu: 'View',
      keywords: 'rewind',
      run: () => chooseNeighbour(1),
    },
  ],
};
