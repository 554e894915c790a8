import type { ReactNode } from 'react';
import { boundsToView, inputToView } from '@shared/geometry/view';
import type { StageLayerProps } from '../shell/feature';
import { useStage } from '../stage/store';
import { useRuns } from './store';
import { TouchMarks } from '../stage/TouchMarks';

/** Where the selected step touched, over the screen from before it. */
export function StepMarks({ geometry, view }: StageLayerProps): ReactNode {
  const { selected, shown } = useRuns();
  const frozen = useStage((stage) => stage.frozen?.observation);
  if (selected?.side !== 'before' || !shown || frozen !== shown || shown.id !== selected.step.before?.id)
    return null;
  const { targets } = selected.step;
  const points = targets.map(({ conversion }) => inputToView(conversion.input, geometry.input, view));
  const boxes = targets.flatMap(({ node }) => (node ? boundsToView(node.bounds, geometry.input, view) : []));
  return <TouchMarks points={points} boxes={boxes} />;
}
