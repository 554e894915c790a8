import { useEffect, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { controlState, moveTarget, touchesSent, type PlannedTouch } from '@shared/commands/control';
import { nearestPixel } from '@shared/geometry/bounds';
import { point, type Point } from '@shared/geometry/spaces';
import { boundsToView, inputToView } from '@shared/geometry/view';
import { call, subscribe, useTopic } from '../bridge';
import type { StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { pixelAt } from '../stage/pointer';
import { useStage } from '../stage/store';
import { useDeviceControl } from './use-control';

type Frame = Pick<StageLayerProps, 'geometry' | 'view'>;

const rippleMs = 450;
const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function placeOf([x, y]: [number, number], { geometry, view }: Frame): { left: number; top: number } {
  const at = inputToView(point('input', x, y), geometry.input, view);
  return { left: at.x, top: at.y };
}

interface PlannedProps {
  touch: PlannedTouch;
  movable: boolean;
  frame: Frame;
}

function Marker({ touch, index, movable, frame }: PlannedProps & { index: number }): ReactNode {
  const at = touch.points[index] ?? [0, 0];
  const screen = frame.geometry.input;
  // A move that arrives after the step has gone on changes nothing, and needs no message.
  const move = ({ x, y }: Point<'input'>): void =>
    void call(moveTarget, { stepId: touch.stepId, index, point: [x, y] }).catch(() => {});
  const follow = (event: PointerEvent<HTMLElement>): void => {
    const marker = event.currentTarget;
    if (marker.parentElement && marker.hasPointerCapture(event.pointerId))
      move(pixelAt(marker.parentElement, event, screen));
  };
  const nudge = (event: KeyboardEvent): void => {
    const arrow = arrows[event.key];
    event.stopPropagation();
    if (!arrow) return;
    event.preventDefault();
    const pixels = event.shiftKey ? 1 : 20;
    move(nearestPixel(at[0] + arrow[0] * pixels, at[1] + arrow[1] * pixels, screen));
  };
  return (
    <button
      type="button"
      className="control-marker"
      style={placeOf(at, frame)}
      disabled={!movable}
      aria-label={`Planned touch at ${at.join(',')}${movable ? '. Drag it, or use the arrow keys' : ''}`}
      onPointerDown={(event) => {
        // The stage under it would take this for a touch on the phone.
        event.stopPropagation();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={follow}
      onKeyDown={nudge}
    />
  );
}

function Planned({ touch, movable, frame }: PlannedProps): ReactNode {
  const [from, to] = touch.points.map((each) => placeOf(each, frame));
  return (
    <>
      {touch.bounds && (
        <div className="control-box" style={boundsToView(touch.bounds, frame.geometry.input, frame.view)} />
      )}
      {from && to && (
        <svg className="stage-layer" aria-hidden>
          <line x1={from.left} y1={from.top} x2={to.left} y2={to.top} />
        </svg>
      )}
      {touch.points.map((_, index) => (
        <Marker key={index} touch={touch} index={index} movable={movable} frame={frame} />
      ))}
    </>
  );
}

/** Where a step is about to touch, and a ripple where one just did. */
export function TouchLayer({ serial, ...frame }: StageLayerProps & { serial?: string }): ReactNode {
  const device = useWorkspace((workspace) => serial ?? workspace.device);
  const frozen = useStage((stage) => stage.frozen !== null);
  const { planned = [], requests = [] } = useTopic(controlState) ?? {};
  const paused = useDeviceControl()?.paused ?? false;
  const [ripples, setRipples] = useState<Array<{ key: string; at: [number, number] }>>([]);
  const { displayId } = frame.geometry;

  useEffect(
    () =>
      subscribe(touchesSent, (sent) => {
        if (sent.serial !== device || sent.displayId !== displayId) return;
        const added: typeof ripples = sent.points.map((at) => ({ key: crypto.randomUUID(), at }));
        setRipples((old) => [...old.slice(-10), ...added]);
        setTimeout(() => setRipples((old) => old.filter((ripple) => !added.includes(ripple))), rippleMs);
      }),
    [device, displayId],
  );

  if (frozen) return null;
  return (
    <div className="stage-layer control-layer">
      {planned
        .filter((touch) => touch.serial === device && touch.displayId === displayId)
        .map((touch) => (
          <Planned
            key={touch.stepId}
            touch={touch}
            frame={frame}
            movable={paused || requests.some(({ stepId }) => stepId === touch.stepId)}
          />
        ))}
      {ripples.map(({ key, at }) => (
        <div key={key} className="control-ripple" style={placeOf(at, frame)} />
      ))}
    </div>
  );
}
