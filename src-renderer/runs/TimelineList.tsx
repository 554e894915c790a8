import { useEffect, useRef, type ReactNode } from 'react';
import { describeAudit } from '@shared/commands/agent';
import { describeIncident } from '@shared/logs';
import {
  formatDuration,
  stepVerdict,
  type Timeline,
  type TimelineEntry,
  type TimelineStep,
  verdictMeanings,
} from '@shared/runs/timeline';
import { Badge, ListRow, Notice, Pre, type Tone } from '../ui';
import { ModelCallLine } from './ModelCalls';
import { openStepMenu } from './step-menu';
import { StepDetails } from './StepDetails';
import { deselect, selectStep, useRuns } from './store';

function toneOf({ result }: TimelineStep): Tone {
  if (result?.status === 'failed') return 'danger';
  if (result?.status !== 'done' || result.warnings.length > 0) return 'warning';
  return result.verified ? 'success' : 'neutral';
}

function StepRow({ runId, step }: { runId: string; step: TimelineStep }): ReactNode {
  const side = useRuns(({ selected }) => (selected?.step.stepId === step.stepId ? selected.side : null));
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (side) row.current?.scrollIntoView({ block: 'nearest' });
  }, [side]);
  return (
    <div ref={row}>
      <ListRow
        aria-current={side !== null}
        aria-expanded={side !== null}
        onContextMenu={(event) => openStepMenu(event, runId, step)}
        onClick={() =>
          side ? deselect() : selectStep(step, step.before || !step.after ? 'before' : 'after')
        }
      >
        <span className="step-number runs-number">{step.number}</span>
        <span className="grow truncate" title={step.caption}>
          {step.caption}
        </span>
        {step.result && step.result.durationMs > 0 && (
          <span className="hint">{formatDuration(step.result.durationMs)}</span>
        )}
        <Badge tone={toneOf(step)} title={verdictMeanings[stepVerdict(step)]}>
          {stepVerdict(step)}
        </Badge>
      </ListRow>
      {side && <StepDetails runId={runId} step={step} side={side} />}
    </div>
  );
}

function Entry({ runId, entry }: { runId: string; entry: TimelineEntry }): ReactNode {
  if (entry.type === 'step') return <StepRow runId={runId} step={entry} />;
  if (entry.type === 'model-call') return <ModelCallLine runId={runId} call={entry.call} />;
  if (entry.type === 'note')
    return <Notice tone={entry.level === 'warning' ? 'warning' : 'neutral'}>{entry.text}</Notice>;
  return (
    <Notice tone="danger">
      <details>
        <summary>{describeIncident(entry.incident)}</summary>
        <Pre className="well runs-text">{entry.incident.stack.join('\n')}</Pre>
      </details>
    </Notice>
  );
}

export function TimelineList({ runId, timeline }: { runId: string; timeline: Timeline }): ReactNode {
  return (
    <ol className="runs-timeline" aria-label="Steps and incidents">
      {timeline.entries.map((entry, index) => (
        <li key={index} data-entry={entry.type}>
          <Entry runId={runId} entry={entry} />
        </li>
      ))}
      {timeline.audits.map((audit, index) => (
        <li key={`audit ${index}`} className="hint" data-entry="audit">
          <details open={audit.breaches.length > 0}>
            <summary>How the targets were found</summary>
            Audit: {describeAudit(audit)}. {audit.breaches.join(' ')}
          </details>
        </li>
      ))}
    </ol>
  );
}
