import { FlaskConical } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { convert, type ConvertResult, type Reading } from '@shared/commands/coordinates';
import { formatNumber } from '@shared/geometry/sizes';
import { point, type DisplayGeometry } from '@shared/geometry/spaces';
import { completeTrace } from '@shared/geometry/trace';
import { call } from '../../bridge';
import { useInspector } from '../../inspector/store';
import { useModelStatus } from '../../models/use-model-status';
import { useStage } from '../../stage/store';
import {
  Button,
  EmptyState,
  ErrorNotice,
  InputField,
  ListRow,
  Notice,
  SelectField,
  Toggle,
  useWork,
} from '../../ui';
import { Figure } from '../Figure';
import { geometryOf, screenAdvice, ScreenFields } from '../ScreenFields';
import { freshTree, makeTrace } from '../store';
import { TraceDetail } from '../TraceDetail';
import { editWorkbench, showResult, useWorkbench, type WorkbenchResult } from './store';
import { letterOf, WorkbenchMarks } from './WorkbenchMarks';

const example = '{"bbox": [90, 300, 210, 420]}';

function toResult(converted: ConvertResult, geometry: DisplayGeometry): WorkbenchResult {
  if ('readings' in converted) return { kind: 'all', readings: converted.readings, geometry };
  const { input, stages, image, throughDp } = converted;
  // The command knows only a size, and the window also knows the rotation and the panel.
  const traced = completeTrace(
    stages.filter(({ space }) => space !== 'panel'),
    point('input', ...input),
    geometry,
  );
  const observation = geometry.input === useStage.getState().geometry?.input ? undefined : null;
  return {
    kind: 'one',
    throughDp,
    trace: makeTrace({ title: 'Workbench', conversion: { ...traced, image }, geometry, observation }),
  };
}

function Readings({ readings, geometry }: { readings: Reading[]; geometry: DisplayGeometry }): ReactNode {
  const observation = useStage(({ frozen }) =>
    frozen?.observation.geometry.input === geometry.input ? frozen.observation : null,
  );
  return (
    <div className="row top coordinates-split">
      <ul className="grow" aria-label="Conventions">
        {readings.map(({ families, convention, landing, refusal }, index) => (
          <li key={families[0]}>
            <ListRow
              className="coordinates-reading"
              title={refusal?.message}
              onClick={() => editWorkbench({ family: families[0], stage: 1 })}
            >
              <span className="coordinates-letter" data-refused={!landing}>
                {letterOf(index)}
              </span>
              <span className="grow">
                {convention}
                <span className="hint">{families.join(', ')}</span>
              </span>
              {landing ? <code>{landing.input.join(',')}</code> : <span className="muted">refused</span>}
            </ListRow>
          </li>
        ))}
      </ul>
      <Figure
        space="input"
        geometry={geometry}
        observation={observation}
        caption="Where each convention lands"
      >
        <WorkbenchMarks />
      </Figure>
    </div>
  );
}

export function WorkbenchView(): ReactNode {
  const { answer, family, shrink, asSent, screen, result, stage } = useWorkbench();
  const shown = useStage((state) => state.geometry);
  const liveTree = useInspector(freshTree);
  const geometry = useMemo(() => geometryOf(screen, shown), [screen, shown]);
  const [status] = useModelStatus();

  const place = async (signal: AbortSignal): Promise<void> => {
    if (answer.trim() === '' || !geometry) return showResult(null);
    const { input, density } = geometry;
    const next = await call(convert, {
      family,
      answer,
      asSent,
      shrink: Number(shrink || 1),
      screen: `${input.width}x${input.height}`,
      density: density ?? undefined,
    }).then(
      (converted) => toResult(converted, geometry),
      (error: unknown): WorkbenchResult => ({ kind: 'refused', error }),
    );
    if (!signal.aborted) showResult(next);
  };
  useWork(place, [answer, family, shrink, asSent, geometry, liveTree]);

  const tryAll = (): void => editWorkbench({ family: 'all' });
  const names = [...(status?.families.map(({ name }) => name) ?? []), 'custom'];
  return (
    <>
      <textarea
        className="mono"
        rows={1}
        aria-label="The model’s answer"
        placeholder={`Paste a model’s answer, such as ${example}`}
        spellCheck={false}
        value={answer}
        onChange={({ target }) => editWorkbench({ answer: target.value })}
      />
      <div className="equal-columns coordinates-fields">
        <SelectField
          label="Family"
          value={family}
          options={[
            { value: 'all', label: 'Every convention' },
            ...names.map((name) => ({ value: name, label: name })),
          ]}
          onChange={(next) => editWorkbench({ family: next })}
        />
        <InputField
          label="Shrink"
          type="number"
          min={1}
          max={16}
          step="any"
          value={shrink}
          onText={(text) => editWorkbench({ shrink: text })}
        />
        <ScreenFields value={screen} shown={shown} onChange={(next) => editWorkbench({ screen: next })} />
      </div>
      {!geometry && <Notice tone="warning">{screenAdvice}</Notice>}
      {result?.kind === 'refused' && (
        <ErrorNotice error={result.error} choices={{ 'Try every convention': family !== 'all' && tryAll }} />
      )}
      {result?.kind === 'all' && <Readings {...result} />}
      {result?.kind === 'one' && (
        <TraceDetail trace={result.trace} stage={stage} onStage={(index) => editWorkbench({ stage: index })}>
          <p className="coordinates-node">
            <span className="coordinates-swatch" data-mark="guess" />
            {result.throughDp
              ? `A tool that rounds through dp lands on ${result.throughDp.input.join(',')}, ${formatNumber(result.throughDp.error, 1)} px away.`
              : 'Give a density to see where a tool that rounds through dp lands.'}
          </p>
        </TraceDetail>
      )}
      {result && (
        <Toggle
          label="Use the image size that Tapscope’s agent sends"
          checked={asSent}
          onChange={(next) => editWorkbench({ asSent: next })}
        />
      )}
      {answer.trim() === '' && (
        <EmptyState
          icon={FlaskConical}
          title="See where an answer lands"
          actions={<Button onClick={() => editWorkbench({ answer: example })}>Try an example</Button>}
        >
          A point or a box, as JSON or as the model wrote it. Nothing is tapped.
        </EmptyState>
      )}
    </>
  );
}
