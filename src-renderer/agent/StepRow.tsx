import { Check, CircleSlash, SkipForward, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { narrateStep } from '@shared/runs/narration';
import { speakCheck } from '@shared/runs/speech';
import {
  countOf,
  formatDuration,
  stepVerdict,
  type TimelineStep,
  verdictMeanings,
} from '@shared/runs/timeline';
import { openTrace } from '../coordinates/store';
import { openStepMenu, traceOf } from '../runs/step-menu';
import { openRun } from '../runs/store';
import { attempt, Badge, Pre, Spinner } from '../ui';
import { CallLinks, tokensOf } from './CallLinks';
import { RetryDialog } from './RetryDialog';

interface StepProps {
  step: TimelineStep;
  runId: string | null;
}

const statusIcons = { done: Check, failed: X, skipped: SkipForward, stopped: CircleSlash };

export function StepIcon({ step, size = 13 }: { step: TimelineStep; size?: number }): ReactNode {
  const { result } = step;
  if (!result) return <Spinner label="Running" size={size} />;
  const Icon = statusIcons[result.status];
  return <Icon className="agent-status" data-status={result.status} size={size} aria-hidden />;
}

function Details({ step, runId }: StepProps): ReactNode {
  const [retrying, setRetrying] = useState(false);
  const { result, targets, modelCalls } = step;
  const value = result?.value;
  const tokens = tokensOf(modelCalls);
  const facts = [
    ...new Set(targets.map(({ by }) => `By ${by}`)),
    result && `${formatDuration(result.durationMs)} on the phone`,
    tokens !== null && countOf(tokens, 'token'),
  ];
  return (
    <div className="agent-details">
      <p className="hint">{facts.filter(Boolean).join(' · ')}</p>
      {modelCalls.map((each) => (
        <div key={each.callId}>
          {(each.error || each.reasoning !== step.reason) && (
            <p className="muted agent-reasoning">{each.error?.message ?? each.reasoning}</p>
          )}
          <span className="hint">{`${each.role} · ${each.model} · ${formatDuration(each.durationMs)} `}</span>
          <CallLinks call={each} runId={runId} />
        </div>
      ))}
      {result?.checks.map(({ description, clause, passed, detail }) => (
        <p key={description}>
          <Badge tone={passed ? 'success' : passed === null ? 'warning' : 'danger'}>
            {passed ? 'Holds' : passed === null ? 'Unknown' : 'Fails'}
          </Badge>{' '}
          {speakCheck({ description, clause })} <span className="muted">{detail}</span>
        </p>
      ))}
      {value !== undefined && (
        <Pre>{(typeof value === 'string' ? value : JSON.stringify(value, null, 1)).slice(0, 4000)}</Pre>
      )}
      <span className="agent-links">
        {targets.map((target, index) => (
          <button
            key={index}
            type="button"
            onClick={() => attempt(async () => openTrace(await traceOf(runId, step, target)))}
          >
            Explain {target.conversion.input.x},{target.conversion.input.y}
          </button>
        ))}
        {runId && (
          <button type="button" onClick={() => attempt(() => openRun(runId, step.stepId))}>
            Before and after
          </button>
        )}
        {runId && result && (modelCalls.length > 0 || targets.length > 0) && (
          <button type="button" onClick={() => setRetrying(true)}>
            Try another model
          </button>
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
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        onContextMenu={(event) => openStepMenu(event, runId, step)}
      >
        <span className="agent-number">{number}</span>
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
