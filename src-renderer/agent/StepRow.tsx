import { Check, CircleSlash, SkipForward, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { narrateStep } from '@shared/runs/narration';
import {
  countOf,
  formatDuration,
  stepVerdict,
  type TimelineStep,
  verdictMeanings,
} from '@shared/runs/timeline';
import { openTrace } from '../coordinates/store';
import { tokensOf } from '../runs/ModelCalls';
import { Findings, type StepProps } from '../runs/StepDetails';
import { openStepMenu, traceOf } from '../runs/step-menu';
import { openRun } from '../runs/store';
import { joinFacts, PlainButton, Spinner } from '../ui';
import { RetryDialog } from './RetryDialog';

const statusTones = { done: 'success', failed: 'danger', skipped: 'neutral', stopped: 'neutral' };
const statusIcons = { done: Check, failed: X, skipped: SkipForward, stopped: CircleSlash };

export function StepIcon({ step, size = 13 }: { step: TimelineStep; size?: number }): ReactNode {
  const { result } = step;
  if (!result) return <Spinner label="Running" size={size} />;
  const Icon = statusIcons[result.status];
  return <Icon className="agent-status" data-tone={statusTones[result.status]} size={size} aria-hidden />;
}

function Details({ step, runId }: StepProps): ReactNode {
  const [retrying, setRetrying] = useState(false);
  const { result, targets, modelCalls } = step;
  const tokens = tokensOf(modelCalls);
  const facts = [
    ...new Set(targets.map(({ by }) => `By ${by}`)),
    result && `${formatDuration(result.durationMs)} on the phone`,
    tokens !== null && countOf(tokens, 'token'),
  ];
  return (
    <div className="stack agent-details">
      <p className="hint">{joinFacts(facts)}</p>
      <Findings runId={runId} step={step} spoken />
      <span className="runs-links">
        {targets.map((target, index) => (
          <PlainButton
            key={index}

            run={async () => openTrace(await traceOf(runId, step, target))}
          >
            Explain {target.conversion.input.x},{target.conversion.input.y}
          </PlainButton>
        ))}
        {runId && <PlainButton run={() => openRun(runId, step.stepId)}>Before and after</PlainButton>}
        {runId && result && (modelCalls.length > 0 || targets.length > 0) && (
          <PlainButton run={() => setRetrying(true)}>Try another model</PlainButton>
        )}
      </span>
      {retrying && runId && <RetryDialog step={step} runId={runId} onClose={() => setRetrying(false)} />}
    </div>
  );
}

export function StepRow({ step, runId, sameReason }: StepProps & { sameReason: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const { number, result } = step;
  const { caption, reason, problem } = narrateStep(step);
  return (
    <li className="agent-step">
      {reason && !sameReason && <p className="agent-reason">{reason}</p>}
      <button
        type="button"
        className="row wide-button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        onContextMenu={(event) => openStepMenu(event, runId, step)}
      >
        <span className="step-number agent-number">{number}</span>
        <StepIcon step={step} />
        <span className="grow truncate" title={caption}>
          {caption}
        </span>
        {result && (
          <span className="hint" title={verdictMeanings[stepVerdict(step)]}>
            {stepVerdict(step)}
          </span>
        )}
      </button>
      {problem && (
        <p className="agent-problem" data-tone={result?.status === 'failed' ? 'danger' : 'warning'}>
          {problem}
        </p>
      )}
      {result?.warnings.map((warning) => (
        <p key={warning} className="agent-problem" data-tone="warning">
          {warning}
        </p>
      ))}
      {open && <Details step={step} runId={runId} />}
    </li>
  );
}
