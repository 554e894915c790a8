import type { ReactNode } from 'react';
import { calibrationFacts, calibrationVerdicts, type Calibration } from '@shared/commands/models';
import { fitInside } from '@shared/geometry/sizes';
import { Canvas, Dot, Line } from '../stage/shapes';
import { Button, Notice, Pre, Warnings } from '../ui';

const tones = { matches: 'success', differs: 'warning', unreliable: 'danger' } as const;

export function CalibrationReport({
  result,
  onSave,
}: {
  result: Calibration;
  onSave: () => void;
}): ReactNode {
  const { screen, samples, verdict, proposal, saved, warnings } = result;
  const view = fitInside(screen, { width: 110, height: 190 });
  return (
    <div className="row top models-report">
      <div className="stack grow">
        <Notice
          tone={saved ? 'success' : tones[verdict]}
          action={
            proposal &&
            !saved && (
              <Button small variant="primary" onClick={onSave}>
                Save the correction
              </Button>
            )
          }
        >
          {saved ? 'The correction is saved.' : calibrationVerdicts[verdict]}
        </Notice>
        <dl className="facts" aria-label="Calibration">
          {calibrationFacts(result).map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <Warnings warnings={warnings} />
        <details>
          <summary className="muted">The model’s replies</summary>
          {samples.map(({ target, reply }) => (
            <Pre key={target.join()}>
              {target.join(',')}: {reply}
            </Pre>
          ))}
        </details>
      </div>
      <svg
        width={view.width}
        height={view.height}
        aria-label="The targets, and where the taps would have landed"
      >
        <Canvas value={{ screen, view }}>
          {samples.map(({ target, asConfigured, asFound }) => (
            <g key={target.join()}>
              <Dot at={target} tone="node" name="target" hollow />
              {asConfigured && verdict !== 'matches' && (
                <Line from={target} to={asConfigured} tone="miss" arrow />
              )}
              {asFound && <Dot at={asFound} tone="tap" name="found" />}
            </g>
          ))}
        </Canvas>
      </svg>
    </div>
  );
}
