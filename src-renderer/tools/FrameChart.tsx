import type { ReactNode } from 'react';
import type { TraceAnalysis } from '@shared/traces';

interface FrameChartProps extends Pick<TraceAnalysis, 'frameBudgetMs' | 'durationMs'> {
  chart: NonNullable<TraceAnalysis['chart']>;
}

export function FrameChart({
  chart: { points, frames, source },
  frameBudgetMs,
  durationMs,
}: FrameChartProps): ReactNode {
  const slowest = Math.max(...points.map((point) => point.durationMs));
  const top = Math.max(slowest, frameBudgetMs * 1.5);
  const x = (ms: number): string => `${(ms / (durationMs || 1)) * 99 + 0.5}%`;
  const y = (ms: number): string => `${100 - (ms / top) * 100}%`;
  return (
    <figure className="tools-chart">
      <svg aria-label={`Frame times: ${frames} frames, the slowest ${slowest} ms`}>
        {points
          .toSorted((a, b) => Number(a.slow) - Number(b.slow))
          .map(({ atMs, durationMs: ms, slow }, index) => (
            <line key={index} x1={x(atMs)} x2={x(atMs)} y1="100%" y2={y(ms)} data-slow={slow}>
              <title>{`${ms} ms at ${(atMs / 1000).toFixed(2)} s`}</title>
            </line>
          ))}
        <line className="tools-budget" x1="0" x2="100%" y1={y(frameBudgetMs)} y2={y(frameBudgetMs)} />
      </svg>
      <figcaption className="row hint">
        <span>0 s</span>
        <span className="grow">
          {frames.toLocaleString('en')} frames by {source}, slowest {slowest} ms. Dashed: the budget.
        </span>
        <span>{(durationMs / 1000).toFixed(1)} s</span>
      </figcaption>
    </figure>
  );
}
