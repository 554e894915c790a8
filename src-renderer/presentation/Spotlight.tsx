import { type ReactNode, useEffect, useRef } from 'react';
import { controlState } from '@shared/commands/control';
import type { Size } from '@shared/geometry/spaces';
import type { ResolvedTarget } from '@shared/steps';
import { useFeeds } from '../agent/store';
import { useTopic } from '../bridge';
import { drawSpotlight } from '../movie/drawing';
import type { StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';

interface SpotlightProps {
  targets: ResolvedTarget[];
  screen: Size;
  fading?: boolean;
}

/** Drawn as it is in a run's video. */
export function Spotlight({ targets, screen, fading }: SpotlightProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    context?.reset();
    if (context) drawSpotlight(context, { screen, box: { left: 0, top: 0, ...screen } }, targets);
  }, [targets, screen]);
  if (targets.length === 0) return null;
  return (
    <canvas
      ref={canvas}
      className="stage-layer presented-spotlight"
      data-fading={fading}
      data-testid="spotlight"
      {...screen}
    />
  );
}

/** A tap is previewed too briefly for a room to follow, so its light fades for a moment after it is sent. */
export function LiveSpotlight({ geometry }: StageLayerProps): ReactNode {
  const presenting = useWorkspace((workspace) => workspace.presentation);
  const planned = useTopic(controlState)?.planned ?? [];
  const feed = useFeeds().at(-1);
  const aim = feed?.end ? undefined : feed?.events.findLast((event) => event.type === 'step-target');
  if (!presenting || !aim) return null;
  const waiting = planned.find(({ stepId }) => stepId === aim.stepId);
  const aimed = aim.targets.map(({ conversion: { input } }) => [input.x, input.y]);
  // The operator has dragged the marker, which then shows in place of the light.
  if (waiting && waiting.points.join() !== aimed.join()) return null;
  return <Spotlight key={aim.stepId} targets={aim.targets} screen={geometry.input} fading={!waiting} />;
}
