import './marks.css';
import type { ReactNode } from 'react';
import type { Rectangle } from '@shared/geometry/sizes';
import type { Point } from '@shared/geometry/spaces';

interface TouchMarksProps {
  points: Array<Point<'view'>>;
  boxes?: Rectangle[];
}

/** A touch that has happened, over the screen from before it. */
export function TouchMarks({ points, boxes = [] }: TouchMarksProps): ReactNode {
  return (
    <svg className="stage-layer runs-marks" aria-hidden>
      {boxes.map(({ left, top, width, height }, index) => (
        <rect key={index} x={left} y={top} width={width} height={height} />
      ))}
      <polyline points={points.map(({ x, y }) => `${x},${y}`).join(' ')} />
      {points.map(({ x, y }, index) => (
        <circle key={index} cx={x} cy={y} r={10} />
      ))}
    </svg>
  );
}
