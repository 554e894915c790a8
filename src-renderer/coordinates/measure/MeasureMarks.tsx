import type { ReactNode } from 'react';
import { boundsSize, centre } from '@shared/geometry/bounds';
import { pixelsToDp } from '@shared/geometry/display';
import { gap, type Pair } from '@shared/geometry/offset/mapping';
import { formatNumber } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { Box, Dot, Line, Tag } from '../../stage/shapes';
import { Button } from '../../ui';
import { acceptsMarksOn, addPair, clearDoctor } from '../doctor/store';
import { showView } from '../store';
import { setRuler, useRuler } from './ruler';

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

/** On the picture, at the end away from the ruler. */
export function RulerReadout({ geometry }: { geometry: DisplayGeometry }): ReactNode {
  const { density, input: screen } = geometry;
  const ruler = useRuler((state) => state.ruler);
  if (!ruler) return null;
  const { from, to } = ruler;
  const handOver = (): void => {
    if (!acceptsMarksOn(geometry)) clearDoctor();
    addPair({ intended: from, actual: to }, geometry);
    setRuler(null);
    showView('doctor');
  };
  return (
    <div className="coordinates-ruler" data-side={from[1] + to[1] > screen.height ? 'top' : 'bottom'}>
      <output aria-label="Ruler">
        <span>{lengthText(gap(from, to), density)}</span> <span>· Δx {to[0] - from[0]}</span>{' '}
        <span>· Δy {to[1] - from[1]}</span>
      </output>
      <Button
        small
        variant="primary"
        title="The line runs from where a tap was meant to where it went"
        onClick={handOver}
      >
        A tap missed by this
      </Button>
    </div>
  );
}
