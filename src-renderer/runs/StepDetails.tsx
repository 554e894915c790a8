import { Route, ScanSearch, ScrollText, Stethoscope } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '@shared/geometry/sizes';
import { speakCheck } from '@shared/runs/speech';
import { checkVerdict, describeValue, type TimelineStep } from '@shared/runs/timeline';
import { shorten } from '@shared/text';
import { EVIDENCE_WORDS, type ResolvedTarget } from '@shared/steps';
import { openTrace, sendToDoctor } from '../coordinates/store';
import { showTab } from '../shell/workspace';
import { setMode } from '../stage/store';
import { Badge, Button, ErrorNotice, Pre, Segmented, Warnings } from '../ui';
import { ModelCallLine } from './ModelCalls';
import { showLogOfStep, traceOf } from './step-menu';
import { selectStep, type Side } from './store';

const origins: Record<TimelineStep['actor'], string> = {
  person: 'Your own step',
  flow: 'A written step',
  model: 'The model’s step',
  'outside-agent': 'An outside agent’s step',
};

const checkTones = { Held: 'success', Failed: 'danger', Unknown: 'warning' } as const;

const sides = { before: 'Before', after: 'After' };

export interface StepProps {
  runId: string | null;
  step: TimelineStep;
}

/** The step's checks and its value, and the calls to a model behind it. `spoken` is for beside its spoken caption. */
export function Findings({ runId, step, spoken }: StepProps & { spoken?: boolean }): ReactNode {
  const value = describeValue(step);
  return (
    <>
      {step.result?.checks.map((check, index) => (
        <p key={index}>
          <Badge tone={checkTones[checkVerdict(check)]}>{checkVerdict(check)}</Badge>{' '}
          {spoken ? speakCheck(check) : check.description} <span className="muted">{check.detail}</span>
        </p>
      ))}
      {value && <Pre className="well runs-text">{spoken ? shorten(value, 4000) : value}</Pre>}
      {step.modelCalls.map((call) => (
        <ModelCallLine key={call.callId} runId={runId} call={call} told={spoken ? step.reason : null} />
      ))}
    </>
  );
}

function TargetLine({ runId, step, target }: StepProps & { target: ResolvedTarget }): ReactNode {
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
      <Button small icon={Route} run={() => explain(openTrace)}>
        Explain
      </Button>
      <Button small icon={Stethoscope} run={() => explain(sendToDoctor)}>
        It missed
      </Button>
    </div>
  );
}

function inspect(): void {
  setMode('inspect');
  showTab('inspector');
}

export function StepDetails({ runId, step, side }: StepProps & { runId: string; side: Side }): ReactNode {
  const { result } = step;
  return (
    <div className="stack runs-details">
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
        <Button small icon={ScrollText} run={() => showLogOfStep(runId, step)}>
          Show in log
        </Button>
      </div>
      <ErrorNotice error={result?.error} />
      {result?.confirmedBy && <p className="muted">Sent because {EVIDENCE_WORDS[result.confirmedBy]}.</p>}
      <Warnings warnings={result?.warnings} />
      {step.targets.map((target, index) => (
        <TargetLine key={index} runId={runId} step={step} target={target} />
      ))}
      <Findings runId={runId} step={step} />
    </div>
  );
}
