import type { ReactNode } from 'react';
import { describeBeyond } from '@shared/geometry/beyond';
import { isModelSpace } from '@shared/geometry/figure';
import { formatNumber, formatSize, sameSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, ModelImage, TraceStage } from '@shared/geometry/spaces';
import { formatStageValue } from '@shared/geometry/trace';
import { describeNode } from '@shared/tree/nodes';
import { joinFacts, ListRow, Notice } from '../ui';
import { Figure } from './Figure';
import { showFormulas, useCoordinates, type Trace } from './store';
import { TraceMarks } from './TraceMarks';

function describeFactor({ factor }: TraceStage): string {
  if (!factor || (factor.x === 1 && factor.y === 1)) return '';
  const tiny = factor.x < 0.01;
  const [x, y] = [factor.x, factor.y].map((value) => Number((tiny ? 1 / value : value).toPrecision(4)));
  return `${tiny ? '÷' : '×'} ${x === y ? x : `${x}, ${y}`}`;
}

function describeSize({ size }: TraceStage): string {
  return size ? `${formatNumber(size.width, 1)}×${formatNumber(size.height, 1)}` : '';
}

function captionOf(stage: TraceStage, image: ModelImage | undefined): string {
  if (!image || !isModelSpace(stage.space))
    return [stage.label, describeSize(stage)].filter(Boolean).join(', ');
  const padding = sameSize(image.content, image.size) ? '' : ', padding in yellow';
  return `The model’s image, ${formatSize(image.size)}${padding}`;
}

function describeScreen({ input, density, rotation, override, panel }: DisplayGeometry): string {
  const facts = [
    `Screen ${formatSize(input)}`,
    density && `${density} dpi`,
    rotation !== 0 && `turned by ${rotation * 90}°`,
    override && `size override on a ${formatSize(panel)} panel`,
  ];
  return joinFacts(facts);
}

interface TraceDetailProps {
  trace: Trace;
  stage: number;
  onStage: (stage: number) => void;
  children?: ReactNode;
}

/** Where the point lands and, on request, each stage of the way there, beside a drawing of the selected one. */
export function TraceDetail({ trace, stage: selected, onStage, children }: TraceDetailProps): ReactNode {
  const { conversion, geometry, observation, node, tree } = trace;
  const formulas = useCoordinates((state) => state.formulas);
  const current = conversion.stages[selected];
  const beyond = describeBeyond(conversion.input, geometry);
  const hub = conversion.stages.findLastIndex(({ space }) => space === 'input');
  return (
    <div className="row top coordinates-split">
      <div className="stack grow">
        {beyond && <Notice tone="warning">{beyond}</Notice>}
        <p className="coordinates-landing">
          It lands at{' '}
          <code>
            {conversion.input.x},{conversion.input.y}
          </code>
          {node ? `, on ${describeNode(node)}.` : tree?.nodes.length ? ', on no element.' : '. '}
          {!node && !tree?.nodes.length && (
            <span className="muted">The elements of that screen were not read.</span>
          )}
        </p>
        <p className="hint">{describeScreen(geometry)}</p>
        {children}
        <details open={formulas} onToggle={({ currentTarget }) => showFormulas(currentTarget.open)}>
          <summary>How the point was worked out</summary>
          <ol className="coordinates-stages" aria-label="Conversions">
            {conversion.stages.map((stage, index) => (
              <li key={stage.label} data-role={index === hub ? 'hub' : index > hub ? 'shown' : 'step'}>
                <ListRow aria-current={index === selected} onClick={() => onStage(index)}>
                  <strong className="semibold">{stage.label}</strong>
                  <code>{formatStageValue(stage)}</code>
                  <span className="hint">{describeSize(stage)}</span>
                  <span className="hint formula">{stage.formula}</span>
                  <span className="hint">{describeFactor(stage)}</span>
                </ListRow>
              </li>
            ))}
          </ol>
        </details>
      </div>
      {current && (
        <Figure
          space={current.space}
          image={conversion.image}
          geometry={geometry}
          observation={observation}
          holding={[[conversion.input.x, conversion.input.y]]}
          caption={captionOf(current, conversion.image)}
        >
          <TraceMarks trace={trace} stage={selected} />
        </Figure>
      )}
    </div>
  );
}
