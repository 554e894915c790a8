import { Copy, Smartphone, Stethoscope } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { describeStages } from '@shared/commands/coordinates';
import { TapscopeError } from '@shared/errors';
import { describeBeyond, traceBeyond } from '@shared/geometry/beyond';
import { point, type Conversion, type DisplayGeometry } from '@shared/geometry/spaces';
import { traceInputPoint, traceUnitPoint } from '@shared/geometry/trace';
import { useStage } from '../stage/store';
import { attempt, Button, copy, IconButton, Input, useWork } from '../ui';
import { withScreen } from './recent';
import {
  chooseStage,
  completeTrace,
  openTrace,
  putOnStage,
  sendToDoctor,
  useCoordinates,
  type Trace,
} from './store';
import { TraceDetail } from './TraceDetail';

const restMs = 400;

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

/** A field for a point to explain. */
export function PointField(): ReactNode {
  const geometry = useStage((state) => state.geometry);
  const [typed, setTyped] = useState('');
  const explain = (): void => {
    if (geometry) openTrace({ title: `Point ${typed}`, conversion: traceTyped(typed, geometry) });
  };
  return (
    <Input
      size={9}
      aria-label="A point to explain"
      placeholder="Explain x,y"
      disabled={!geometry}
      value={typed}
      onText={setTyped}
      onKeyDown={({ key }) => key === 'Enter' && attempt(explain)}
    />
  );
}

export function TraceView({ trace }: { trace: Trace }): ReactNode {
  const stage = useCoordinates((state) => state.stage);
  const touch = useCoordinates(({ recent }) => recent.find((each) => each === trace));
  const frozenId = useStage(({ frozen }) => frozen?.observation.id);

  // A step's picture is fetched only once somebody looks at it, and no video is decoded between quick taps.
  useWork(
    async () => touch && completeTrace(touch, await withScreen(touch)),
    [touch],
    touch?.stored ? 0 : restMs,
  );

  return (
    <>
      <div className="row">
        <h3 className="grow truncate">{trace.title}</h3>
        <IconButton
          icon={Copy}
          label="Copy the working"
          onClick={() => copy(describeStages(trace.conversion.stages), 'the working')}
        />
        {trace.observation?.picture && trace.observation.id !== frozenId && (
          <Button icon={Smartphone} onClick={() => putOnStage(trace)}>
            Show its screen
          </Button>
        )}
        <Button
          icon={Stethoscope}
          variant="primary"
          run={async () => sendToDoctor(touch ? await withScreen(touch) : trace)}
        >
          It missed
        </Button>
      </div>
      <TraceDetail
        trace={trace}
        stage={stage}
        onStage={(index) => {
          chooseStage(index);
          putOnStage(trace);
        }}
      />
    </>
  );
}
