import type { ReactNode } from 'react';
import { isBounds, middleOf, type TapPair } from '@shared/geometry/offset/cause';
import { hits } from '@shared/geometry/offset/doctor';
import { gap, type Pair } from '@shared/geometry/offset/mapping';
import { useStage } from '../../stage/store';
import { boxOf, useRuler } from '../measure/ruler';
import { Box, Dot, Line, Tag } from '../../stage/shapes';
import { controlUnder, useDoctor } from './store';

const pairsDrawn = 100;

function Intended({ intended }: Pick<TapPair, 'intended'>): ReactNode {
  return isBounds(intended) ? (
    <Box bounds={intended} tone="node" name="intended" />
  ) : (
    <Dot at={intended} tone="node" name="intended" hollow />
  );
}

/** The element in green, and an arrow to where the tap went. */
export function PairMarks({ pair, lost = 'lost' }: { pair: TapPair; lost?: string | null }): ReactNode {
  const { intended, actual } = pair;
  const from = middleOf(intended);
  const tone = hits(pair) ? 'tap' : 'miss';
  return (
    <g data-name="pair">
      <Intended intended={intended} />
      {actual && !hits(pair) && gap(from, actual) > 0 && <Line from={from} to={actual} tone={tone} arrow />}
      {actual ? (
        <Dot at={actual} tone={tone} name="actual" />
      ) : (
        lost && <Tag at={from} tone="miss" text={lost} />
      )}
    </g>
  );
}

/** Where the tap would have landed with the correction. */
export function CorrectedMarks({
  intended,
  at,
}: {
  intended: TapPair['intended'];
  at: Pair | null;
}): ReactNode {
  return (
    <>
      <Intended intended={intended} />
      {at && <Dot at={at} tone="tap" name="corrected" />}
    </>
  );
}

/** The doctor's marks on the stage. */
export function DoctorMarks(): ReactNode {
  const { outcome, miss, subject } = useDoctor();
  if (miss && subject) return <PairMarks pair={subject} lost={null} />;
  if (!outcome) return null;
  const { nextPoint } = outcome.diagnosis;
  return (
    <>
      {outcome.pairs.slice(-pairsDrawn).map((pair, index) => (
        <PairMarks key={index} pair={pair} />
      ))}
      {nextPoint && <Dot at={nextPoint.at} tone="box" name="next" hollow />}
      {nextPoint && <Tag at={nextPoint.at} tone="box" text="have it tap here" />}
    </>
  );
}

/** The half that is known, and what a click or a drag would mark as the other. */
export function MarkingMarks(): ReactNode {
  const marking = useDoctor((state) => state.marking);
  const pointer = useStage((stage) => stage.pointer?.conversion.input);
  const ruler = useRuler((state) => state.ruler);
  if (!marking) return null;
  const { intended, actual } = marking;
  const offered = ruler ? boxOf(ruler) : pointer && controlUnder([pointer.x, pointer.y])?.bounds;
  return (
    <>
      {intended ? (
        <Intended intended={intended} />
      ) : (
        offered && <Box bounds={offered} tone="node" name="offered" />
      )}
      {actual && <Dot at={actual} tone="miss" name="half" />}
    </>
  );
}
