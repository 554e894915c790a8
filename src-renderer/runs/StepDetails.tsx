import { Route, ScanSearch, ScrollText, Stethoscope } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '@shared/geometry/sizes';
import type { TimelineStep } from '@shared/runs/timeline';
import type { CheckResult, ResolvedTarget } from '@shared/steps';
import { EVIDENCE_WORDS } from '@shared/steps';
import { openTrace, sendToDoctor } from '../coordinates/store';
import { showTab } from '../shell/workspace';
import { setMode } from '../stage/store';
import { attempt, Badge, Button, ErrorNotice, Notice, Pre, Segmented } from '../ui';
import { ModelReply } from './ModelReply';
import { showLogOfStep, traceOf } from './step-menu';
import { selectStep, type Side } from './store';

const origins: Record<TimelineStep['actor'], string> = {
  person: 'Your own step',
  flow: 'A written step',
  model: 'The model’s step',
  'outside-agent': 'An outside agent’s step',
};

const sides = [
  { value: 'before', label: 'Before' },
  { value: 'after', label: 'After' },
] as const;

function CheckLine({ check: { description, passed, detail } }: { check: CheckResult }): ReactNode {
  return (
    <p>
      <Badge tone={passed === null ? 'warning' : passed ? 'success' : 'danger'}>
        {passed === null ? 'Unknown' : passed ? 'Held' : 'Failed'}
      </Badge>{' '}
      {description} <span className="muted">{detail}</span>
    </p>
  );
}

function TargetLine({
  runId,
  step,
  target,
}: {
  runId: string;
  step: TimelineStep;
  target: ResolvedTarget;
}): ReactNode {
  const { by, conversion, match } = target;
  const explain = async (open: typeof openTrace): Promise<void> => {
    const request = await traceOf(runId, step, target);
    selectStep(step, 'before');
    open(request);
  };
  return (
    <div className="row">
      <span className="grow">
        At {conversion.input.x},{conversion.input.y} by {by}
        {match && (
          <span className="muted">
            , score {formatNumber(match.score)}: {match.reasons.join(', ')}
          </span>
        )}
      </span>
      <Button small icon={Route} onClick={() => attempt(() => explain(openTrace))}>
        Explain
      </Button>
      <Button small icon={Stethoscope} onClick={() => attempt(() => explain(sendToDoctor))}>
        It missed
      </Button>
    </div>
  );
}

function inspect(): void {
  setMode('inspect');
  showTab('inspector');
}

export function StepDetails({
  runId,
  step,
  side,
}: {
  runId: string;
  step: TimelineStep;
  side: Side;
}): ReactNode {
  const { result } = step;
  const value = typeof result?.value === 'string' ? result.value : JSON.stringify(result?.value, null, 2);
  return (
    <div className="runs-details">
      <div className="row">
        <Segmented
          label="Screen"
          value={side}
          options={sides}
          onChange={(chosen) => selectStep(step, chosen)}
        />
        <span className="grow hint">
          {step[side] ? origins[step.actor] : `No screen from ${side} this step is stored.`}
        </span>
        <Button small icon={ScanSearch} disabled={!step[side]?.tree} onClick={inspect}>
          Inspect
        </Button>
        <Button small icon={ScrollText} onClick={() => attempt(() => showLogOfStep(runId, step))}>
          Show in log
        </Button>
      </div>
      {result?.error && <ErrorNotice error={result.error} />}
      {result?.confirmedBy && <p className="muted">Sent because {EVIDENCE_WORDS[result.confirmedBy]}.</p>}
      {result?.warnings.map((warning, index) => (
        <Notice key={index} tone="warning">
          {warning}
        </Notice>
      ))}
      {step.targets.map((target, index) => (
        <TargetLine key={index} runId={runId} step={step} target={target} />
      ))}
      {result?.checks.map((check, index) => (
        <CheckLine key={index} check={check} />
      ))}
      {value && <Pre>{value}</Pre>}
      {step.modelCalls.map((modelCall, index) => (
        <ModelReply key={index} runId={runId} modelCall={modelCall} />
      ))}
    </div>
  );
}
