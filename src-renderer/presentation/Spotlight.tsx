import type { ReactNode } from 'react';
import { controlState } from '@shared/commands/control';
import type { Size } from '@shared/geometry/spaces';
import { boundsToView, inputToView } from '@shared/geometry/view';
import { litBounds } from '@shared/runs/audience';
import type { ResolvedTarget } from '@shared/steps';
import { useFeeds } from '../agent/store';
import { useTopic } from '../bridge';
import type { StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';

interface SpotlightProps {
  targets: ResolvedTarget[];
  screen: Size;
  view: Size;
  fading?: boolean;
}

/** Dims the screen around what a step aims at. Nothing is drawn on it, so that its label can be read. */
export function Spotlight({ targets, screen, view, fading }: SpotlightProps): ReactNode {
  const bounds = litBounds(targets);
  const [from, to] = targets.map(({ conversion }) => inputToView(conversion.input, screen, view));
  return (
    <div className="presented-spotlight" data-fading={fading} data-testid="spotlight">
      {bounds && <div style={boundsToView(bounds, screen, view)} />}
      {!bounds && from && !to && <div data-point style={{ left: from.x, top: from.y }} />}
      {from && to && (
        <svg aria-hidden>
          <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} />
          <circle cx={to.x} cy={to.y} r={16} />
        </svg>
      )}
    </div>
  );
}

/** A tap is previewed too briefly for a room to follow, so its light fades for a moment after it is sent. */
export function LiveSpotlight({ geometry, view }: StageLayerProps): ReactNode {
  const presenting = useWorkspace((workspace) => workspace.presentation);
  const planned = useTopic(controlState)?.planned ?? [];
  const feed = useFeeds().at(-1);
  const aim = feed?.end ? undefined : feed?.events.findLast((event) => event.type === 'step-target');
  if (!presenting || !aim) return null;
  const waiting = planned.find(({ stepId }) => stepId === aim.stepId);
  const aimed = aim.targets.map(({ conversion: { input } }) => [input.x, input.y]);
  // The operator has dragged the marker, which then shows in place of the light.
  if (waiting && waiting.points.join() !== aimed.join()) return null;
  return (
    <Spotlight key={aim.stepId} targets={aim.targets} screen={geometry.input} view={view} fading={!waiting} />
  );
}
