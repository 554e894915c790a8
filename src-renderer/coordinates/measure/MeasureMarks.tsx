import type { ReactNode } from 'react';
import { boundsSize, centre } from '@shared/geometry/bounds';
import { pixelsToDp } from '@shared/geometry/display';
import { gap, type Pair } from '@shared/geometry/offset/mapping';
import { formatNumber } from '@shared/geometry/sizes';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { useStage } from '../../stage/store';
import { Box, Dot, Line, Tag } from '../../stage/shapes';
import { useRuler } from './ruler';

function lengthText(pixels: number, density: number | null): string {
  const dp = density === null ? '' : ` · ${formatNumber(pixelsToDp(pixels, density), 1)} dp`;
  return `${formatNumber(pixels, 1)} px${dp}`;
}

export function SystemAreaMarks({ geometry }: { geometry: DisplayGeometry }): ReactNode {
  return geometry.systemAreas?.map(({ kind, bounds }) => {
    const { width, height } = boundsSize(bounds);
    const { x, y } = centre(bounds);
    // A cutout lies within the status bar, so its name goes below it. Gesture zones overlap the bars, and go unnamed.
    const at: Pair = kind === 'cutout' ? [x, bounds[3] + height / 2] : [x, y];
    return (
      <g key={`${kind} ${bounds.join()}`}>
        <Box
          bounds={bounds}
          tone={kind === 'cutout' ? 'miss' : kind === 'gesture' ? 'guess' : 'bar'}
          name={kind}
        />
        {kind !== 'gesture' && (
          <Tag
            at={at}
            tone={kind === 'cutout' ? 'miss' : 'bar'}
            centred
            text={`${kind.replace('-', ' ')} ${Math.min(width, height)} px`}
          />
        )}
      </g>
    );
  });
}

export function RulerMarks({ density }: { density: number | null }): ReactNode {
  const ruler = useRuler((state) => state.ruler);
  if (!ruler) return null;
  const { from, to } = ruler;
  const corner: Pair = [to[0], from[1]];
  return (
    <g data-name="ruler">
      <Line from={from} to={corner} tone="box" dashed />
      <Line from={corner} to={to} tone="box" dashed />
      <Line from={from} to={to} tone="box" />
      <Dot at={from} tone="box" name="from" />
      <Dot at={to} tone="box" name="to" />
      <Tag
        at={[(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]}
        tone="box"
        text={lengthText(gap(from, to), density)}
      />
    </g>
  );
}

/** On the picture, at the end away from the ruler, where it can wrap: the line under the picture is too short. */
export function RulerReadout({ density, screen }: { density: number | null; screen: Size }): ReactNode {
  const ruler = useRuler((state) => state.ruler);
  if (!ruler) return null;
  const { from, to } = ruler;
  return (
    <output
      className="coordinates-ruler"
      aria-label="Ruler"
      data-side={from[1] + to[1] > screen.height ? 'top' : 'bottom'}
    >
      <span>{lengthText(gap(from, to), density)}</span> <span>· Δx {to[0] - from[0]}</span>{' '}
      <span>· Δy {to[1] - from[1]}</span>
    </output>
  );
}

/** The words under the picture in Measure mode. */
export function MeasureStatus(): ReactNode {
  const geometry = useStage((stage) => (stage.mode === 'measure' ? stage.geometry : null));
  return (
    geometry && (
      <span>{geometry.systemAreas ? 'Drag to measure' : 'Drag to measure; system bars unknown'}</span>
    )
  );
}
