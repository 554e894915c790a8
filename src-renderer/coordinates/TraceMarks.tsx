import type { ReactNode } from 'react';
import { boxAtStage, isModelSpace } from '@shared/geometry/figure';
import type { Pair } from '@shared/geometry/offset/mapping';
import { sameSize } from '@shared/geometry/sizes';
import { boundsSize } from '@shared/geometry/bounds';
import { formatStageValue } from '@shared/geometry/trace';
import { Box, Dot, Line, Tag } from '../stage/shapes';
import type { Trace } from './store';

/** One stage of a trace: the crop, the box, the node and the point. */
export function TraceMarks({
  trace,
  stage: index,
  tagged,
}: {
  trace: Trace;
  stage: number;
  tagged?: boolean;
}): ReactNode {
  const { conversion, node } = trace;
  const { input, image } = conversion;
  const stage = conversion.stages[index];
  if (!stage) return null;
  const at: Pair = [input.x, input.y];
  const box = boxAtStage(conversion, index);
  const cropped = image && isModelSpace(stage.space) && !sameSize(boundsSize(image.region), image.screen);
  const isPoint = stage.value.length === 2;
  return (
    <>
      {cropped && <Box bounds={image.region} tone="guess" name="crop" />}
      {node && <Box bounds={node.bounds} tone="node" name="node" />}
      {box && (image || !isPoint) && <Box bounds={box} tone="box" name="box" />}
      {isPoint && <Line from={[0, input.y]} to={at} tone="tap" dashed />}
      {isPoint && <Line from={[input.x, 0]} to={at} tone="tap" dashed />}
      <Dot at={at} tone="tap" name="point" />
      {tagged && (
        <Tag
          at={isPoint || !box ? at : [box[0], box[1]]}
          tone={isPoint ? 'tap' : 'box'}
          text={`${stage.label} ${formatStageValue(stage)}`}
        />
      )}
    </>
  );
}
