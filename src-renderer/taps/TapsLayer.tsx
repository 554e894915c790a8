import { useState, type ReactNode } from 'react';
import { monotonicNow } from '@shared/clock';
import { describeBeyond } from '@shared/geometry/beyond';
import { middleOf } from '@shared/geometry/offset/cause';
import { point as makePoint, type DisplayGeometry } from '@shared/geometry/spaces';
import type { Touch } from '@shared/taps/model';
import { TOOL_NAMES } from '@shared/taps/tools';
import { PairMarks } from '../coordinates/doctor/DoctorMarks';
import { useDoctor } from '../coordinates/doctor/store';
import { useCoordinates } from '../coordinates/store';
import { Box, MarksLayer, Dot, Line, Tag } from '../stage/shapes';
import type { StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { useTaps } from './store';

const trailLength = 8;

function TouchMarks({ touch, geometry }: { touch: Touch; geometry: DisplayGeometry }): ReactNode {
  const { point, to, element, tool } = touch;
  const at = point ?? (element?.bounds && middleOf(element.bounds));
  const beyond = point && describeBeyond(makePoint('input', ...point), geometry) ? ', off the screen' : '';
  return (
    <g data-name="touch">
      {element?.bounds && <Box bounds={element.bounds} tone="box" name="recorded" />}
      {point && to && <Line from={point} to={to} tone="miss" arrow />}
      {point && <Dot at={point} tone="miss" name="ring" hollow />}
      {point && <Dot at={point} tone="miss" name="point" />}
      <Tag
        at={at ?? [0, 0]}
        tone="miss"
        text={`${TOOL_NAMES[tool]} ${point ? point.join() + beyond : 'gave no point'}`}
      />
    </g>
  );
}

/** It fades by its own age, so that coming back to the live picture does not show an old touch anew. */
function Fading({ since, children }: { since: number; children: ReactNode }): ReactNode {
  const [age] = useState(() => Math.max(0, monotonicNow() - since));
  return (
    <g className="taps-fading" style={{ animationDelay: `${-age}ms` }}>
      {children}
    </g>
  );
}

/** The chosen touch on its own screen; on the live video in Watch mode, the latest ones, fading. */
export function TapsLayer({ geometry, view, mode }: StageLayerProps): ReactNode {
  const { scene, touches, explained } = useTaps();
  const frozen = useStage((stage) => stage.frozen);
  const explaining = useCoordinates((state) => state.view === 'touch');
  const paneOpen = useWorkspace(({ tab }) => tab === 'taps') && explaining;
  const subject = useDoctor((state) => (state.marking ? null : state.subject));
  const chosen = paneOpen && scene && scene.observation === frozen?.observation ? scene.touch : null;
  const answered = chosen && explained === chosen.id ? subject : null;
  if (!chosen && mode !== 'watch') return null;
  return (
    <MarksLayer name="taps" screen={geometry.input} view={view}>
      {chosen &&
        (answered ? (
          <PairMarks pair={answered} lost={null} />
        ) : (
          <TouchMarks touch={chosen} geometry={geometry} />
        ))}
      {!frozen &&
        touches.slice(-trailLength).map((touch) => (
          <Fading key={touch.id} since={touch.at ?? 0}>
            <TouchMarks touch={touch} geometry={geometry} />
          </Fading>
        ))}
    </MarksLayer>
  );
}
