/** Marks for an SVG that shows the whole screen. They are given in input pixels and keep their size on any view. */
import './marks.css';
import { createContext, useContext, type ReactNode } from 'react';
import { clamp } from '@shared/geometry/bounds';
import type { Pair } from '@shared/geometry/offset/mapping';
import { point, type Bounds, type Size } from '@shared/geometry/spaces';
import { boundsToView, inputToView } from '@shared/geometry/view';

export type MarkTone = 'tap' | 'box' | 'node' | 'miss' | 'guess' | 'bar';

interface Mark {
  tone: MarkTone;
  name: string;
}

const nothing = { width: 1, height: 1 };

export const Canvas = createContext<{ screen: Size; view: Size }>({ screen: nothing, view: nothing });

function usePlace([x, y]: Pair): { x: number; y: number } {
  const { screen, view } = useContext(Canvas);
  return inputToView(point('input', x, y), screen, view);
}

export function Box({ bounds, tone, name }: Mark & { bounds: Bounds }): ReactNode {
  const { screen, view } = useContext(Canvas);
  const { left, top, width, height } = boundsToView(bounds, screen, view);
  return (
    <rect
      className="mark-box"
      data-mark={tone}
      data-name={name}
      x={left}
      y={top}
      width={width}
      height={height}
    />
  );
}

export function Dot({ at, tone, name, hollow }: Mark & { at: Pair; hollow?: boolean }): ReactNode {
  const { x, y } = usePlace(at);
  return (
    <circle
      className={hollow ? 'mark-ring' : 'mark-dot'}
      data-mark={tone}
      data-name={name}
      cx={x}
      cy={y}
      r={hollow ? 8 : 4}
    />
  );
}

export function Line({
  from,
  to,
  tone,
  arrow,
  dashed,
}: {
  from: Pair;
  to: Pair;
  tone: MarkTone;
  arrow?: boolean;
  dashed?: boolean;
}): ReactNode {
  const [start, end] = [usePlace(from), usePlace(to)];
  const degrees = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
  return (
    <g data-mark={tone} data-name={arrow ? 'arrow' : 'line'}>
      <line
        className={dashed ? 'mark-line dashed' : 'mark-line'}
        x1={start.x}
        y1={start.y}
        x2={end.x}
        y2={end.y}
      />
      {arrow && (
        <path
          className="mark-head"
          d="M0 0L-9 -4.5V4.5Z"
          transform={`translate(${end.x} ${end.y}) rotate(${degrees})`}
        />
      )}
    </g>
  );
}

const characterWidth = 6.7;

/** Beside its point, or on it when `centred`, and always within the view. */
export function Tag({
  at,
  tone,
  text,
  centred,
}: {
  at: Pair;
  tone: MarkTone;
  text: string;
  centred?: boolean;
}): ReactNode {
  const { view } = useContext(Canvas);
  const { x, y } = usePlace(at);
  const width = text.length * characterWidth + 10;
  const beside = x + 11 + width <= view.width ? x + 11 : x - 11 - width;
  const left = clamp(centred ? x - width / 2 : beside, 0, view.width - width);
  const top = clamp(centred ? y - 8 : y < 30 ? y + 9 : y - 25, 0, view.height - 16);
  return (
    <g className="mark-tag" data-mark={tone} transform={`translate(${left} ${top})`}>
      <rect width={width} height={16} rx={4} />
      <text x={width / 2} y={12}>
        {text}
      </text>
    </g>
  );
}

/** A canvas that lies over the stage's picture. */
export function MarksLayer({
  name,
  screen,
  view,
  children,
}: {
  name: string;
  screen: Size;
  view: Size;
  children: ReactNode;
}): ReactNode {
  return (
    <svg className="stage-layer marks-layer" data-testid={`${name}-layer`} aria-hidden>
      <Canvas value={{ screen, view }}>{children}</Canvas>
    </svg>
  );
}
