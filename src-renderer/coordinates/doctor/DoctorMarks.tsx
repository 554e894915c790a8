import type { ReactNode } from 'react';
import { applyMapping, gap, type Pair } from '@shared/geometry/offset/mapping';
import { Dot, Line, Tag } from '../shapes';
import { useDoctor } from './store';

const across = [0.17, 0.5, 0.83];
const down = [0.1, 0.3, 0.5, 0.7, 0.9];
const pairsDrawn = 100;

/** The marks as arrows, over a faint field that shows what the selected cause does to the whole screen. */
export function DoctorMarks({ tagged }: { tagged?: boolean }): ReactNode {
  const { outcome, selected } = useDoctor();
  if (!outcome) return null;
  const { pairs, diagnosis, geometry } = outcome;
  const { width, height } = geometry.input;
  const cause = diagnosis.causes.find(({ id }) => id === selected) ?? diagnosis.causes[0];
  const grid = across.flatMap((x) => down.map((y): Pair => [x * width, y * height]));
  return (
    <>
      <g className="mark-field">
        {cause &&
          grid.map((from) => {
            const to = applyMapping(cause.mapping, from);
            return (
              gap(from, to) > width / 100 && <Line key={from.join()} from={from} to={to} tone="guess" arrow />
            );
          })}
      </g>
      {pairs.slice(0, pairsDrawn).map(({ intended, actual }, index) => {
        const predicted = cause?.predicted[index];
        return (
          <g key={index} data-name="pair">
            {predicted && <Dot at={predicted} tone="guess" name="predicted" hollow />}
            <Dot at={intended} tone="node" name="intended" />
            {actual ? (
              <Line from={intended} to={actual} tone="miss" arrow />
            ) : (
              <Tag at={intended} tone="miss" text="lost" />
            )}
          </g>
        );
      })}
      {diagnosis.nextPoint && <Dot at={diagnosis.nextPoint.at} tone="box" name="next" hollow />}
      {diagnosis.nextPoint && tagged && <Tag at={diagnosis.nextPoint.at} tone="box" text="tap here next" />}
    </>
  );
}
