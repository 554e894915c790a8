import { Copy, Crosshair, Ruler, Smartphone, Stethoscope } from 'lucide-react';
import { useEffect, useState, type FormEvent, type ReactNode } from 'react';
import { describeStages } from '@shared/commands/coordinates';
import { TapscopeError } from '@shared/errors';
import { describeBeyond, traceBeyond } from '@shared/geometry/beyond';
import { point, type Conversion, type DisplayGeometry } from '@shared/geometry/spaces';
import { traceInputPoint, traceUnitPoint } from '@shared/geometry/trace';
import { setMode, useStage } from '../stage/store';
import { Button, copy, EmptyState, ErrorNotice, IconButton, Select } from '../ui';
import { withScreen } from './recent';
import {
  chooseStage,
  completeTrace,
  openTrace,
  putOnStage,
  sendToDoctor,
  showTrace,
  useCoordinates,
} from './store';
import { TraceDetail } from './TraceDetail';

/** Two fractions are unit coordinates; anything else is input pixels, on the screen or off it. */
function traceTyped(text: string, geometry: DisplayGeometry): Conversion {
  const numbers = (text.match(/-?\d*\.?\d+/g) ?? []).map(Number);
  const [x = 0, y = 0] = numbers;
  if (numbers.length !== 2)
    throw new TapscopeError('usage', 'Give two numbers, such as 540,1200 or 0.5,0.5.');
  const isUnit = text.includes('.') && x <= 1 && y <= 1;
  if (isUnit) return traceUnitPoint(point('unit', x, y), geometry);
  const at = point('input', x, y);
  return describeBeyond(at, geometry) ? traceBeyond(at, geometry.input) : traceInputPoint(at, geometry);
}

export function TraceView(): ReactNode {
  const trace = useCoordinates((state) => state.trace);
  const stage = useCoordinates((state) => state.stage);
  const recent = useCoordinates((state) => state.recent);
  const geometry = useStage((state) => state.geometry);
  const frozenId = useStage(({ frozen }) => frozen?.observation.id);
  const [typed, setTyped] = useState('');
  const [error, setError] = useState<unknown>(null);
  const touch = recent.find(({ conversion }) => conversion === trace?.conversion);

  // A step's picture is fetched only once somebody looks at it.
  useEffect(() => {
    if (!touch || touch !== trace) return;
    void withScreen(touch).then((loaded) => completeTrace(touch, loaded));
  }, [touch, trace]);

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    try {
      if (geometry) openTrace({ title: `Point ${typed}`, conversion: traceTyped(typed, geometry) });
      setError(null);
    } catch (thrown) {
      setError(thrown);
    }
  };

  return (
    <>
      <form className="row" onSubmit={submit}>
        <Select
          className="grow"
          label="What is traced"
          value={touch?.id ?? ''}
          disabled={recent.length === 0}
          options={[
            ...(touch ? [] : [{ value: '', label: trace?.title ?? 'No taps yet' }]),
            ...recent.map(({ id, title, failed }) => ({
              value: id,
              label: failed ? `${title} (failed)` : title,
            })),
          ]}
          onChange={(id) => recent.filter((each) => each.id === id).forEach(showTrace)}
        />
        <input
          className="mono"
          size={9}
          aria-label="A point to trace"
          placeholder="x,y ↵"
          disabled={!geometry}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        {trace && (
          <IconButton
            icon={Copy}
            label="Copy the trace"
            onClick={() => copy(describeStages(trace.conversion.stages), 'the trace')}
          />
        )}
        {trace?.observation?.picture && trace.observation.id !== frozenId && (
          <Button
            icon={Smartphone}
            title="Show this step’s screen on the stage"
            onClick={() => putOnStage(trace)}
          >
            Show
          </Button>
        )}
        {trace && (
          <Button icon={Stethoscope} onClick={() => sendToDoctor(trace)}>
            It missed
          </Button>
        )}
      </form>
      {error !== null && <ErrorNotice error={error} />}
      {trace ? (
        <TraceDetail
          trace={trace}
          stage={stage}
          onStage={(index) => {
            chooseStage(index);
            putOnStage(trace);
          }}
        />
      ) : (
        <EmptyState
          icon={Crosshair}
          title="Every tap can be explained"
          actions={
            geometry && (
              <Button icon={Ruler} onClick={() => setMode('measure')}>
                Pick a point
              </Button>
            )
          }
        >
          {geometry
            ? 'Tap the phone, run a prompt or pick a point, and each stage from its source to the panel shows here.'
            : 'Connect a device or open a snapshot to trace a point. The workbench and the offset doctor need neither.'}
        </EmptyState>
      )}
    </>
  );
}
