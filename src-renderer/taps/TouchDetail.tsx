import { Search, Stethoscope } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { point } from '@shared/geometry/spaces';
import { Answer } from '../coordinates/doctor/Answer';
import { clearDoctor, useDoctor } from '../coordinates/doctor/store';
import { makeTrace } from '../coordinates/store';
import { TraceDetail } from '../coordinates/TraceDetail';
import { setSearch } from '../inspector/store';
import { showTab } from '../shell/workspace';
import { Button, Notice, Spinner } from '../ui';
import { itMissed } from './it-missed';
import { useTaps, type Scene } from './store';

function Stages({ scene: { touch, observation } }: { scene: Scene }): ReactNode {
  const { point: at, stages } = touch;
  const [stage, setStage] = useState(stages.length - 1);
  const trace = useMemo(
    () => at && makeTrace({ title: '', conversion: { input: point('input', ...at), stages }, observation }),
    [at, stages, observation],
  );
  if (trace) return <TraceDetail trace={trace} stage={stage} onStage={setStage} />;
  return (
    <p className="muted">
      The source gives no point for this {touch.kind.replace('-', ' ')}.
      {touch.tool === 'appium' &&
        ' Appium works out the place of an element on the phone, and does not log it.'}
    </p>
  );
}

function search(query: string): void {
  setSearch(query);
  showTab('inspector');
}

export function TouchDetail({ scene }: { scene: Scene }): ReactNode {
  const { id, kind, element } = scene.touch;
  const busy = useTaps((state) => state.busy);
  const explained = useTaps((state) => state.explained === id);
  const answered = useDoctor(({ marking, subject }) => explained && marking === null && subject !== null);
  const pairs = useDoctor(({ outcome, miss }) => (miss ? 0 : (outcome?.pairs.length ?? 0)));
  return (
    <>
      <div className="row wrap">
        {kind !== 'swipe' && (
          <Button
            icon={Stethoscope}
            variant={answered ? undefined : 'primary'}
            disabled={busy}
            run={() => itMissed(scene, answered)}
          >
            {answered ? 'Another element was meant' : 'It missed'}
          </Button>
        )}
        {busy && <Spinner label="Reading the tree" />}
        {element?.locator && (
          <Button
            icon={Search}
            title="Search the tree for the test’s locator"
            onClick={() => search(element.locator ?? '')}
          >
            Try its locator
          </Button>
        )}
        {answered && pairs > 1 && (
          <Button variant="quiet" title="The answer rests on these taps together" onClick={clearDoctor}>
            Forget these {pairs} taps
          </Button>
        )}
      </div>
      {answered ? <Answer /> : <Stages key={id} scene={scene} />}
      {scene.caveat && <Notice>{scene.caveat}</Notice>}
    </>
  );
}
