import { History, ListPlus, Play } from 'lucide-react';
import { memo, useMemo, type ReactNode } from 'react';
import { describeAudit } from '@shared/commands/agent';
import { closeSessions } from '@shared/commands/outside-agents';
import type { RunOutcome } from '@shared/events';
import { describeIncident } from '@shared/logs';
import { narrate } from '@shared/runs/narration';
import {
  buildTimeline,
  countOf,
  formatDuration,
  type Timeline,
  type TimelineEntry,
  type TimelineStep,
} from '@shared/runs/timeline';
import { call as callCommand } from '../bridge';
import { openRunAsFlow } from '../flows/store';
import { playRun } from '../replay/store';
import { CallLinks, tokensOf } from '../runs/ModelCalls';
import { openRun } from '../runs/store';
import { Badge, Button, cureInWindow, joinFacts, Spinner, type Tone } from '../ui';
import { StepRow } from './StepRow';
import type { Feed } from './store';

const shownEntries = 200;

export const outcomeTones: Record<RunOutcome, Tone> = {
  passed: 'success',
  unverified: 'warning',
  failed: 'danger',
  stopped: 'neutral',
};

/** What only someone who debugs the run needs: tree misses, and calls to the model that led to no step. */
function isDetail(entry: TimelineEntry): boolean {
  return entry.type === 'model-call' || (entry.type === 'note' && entry.level === 'info');
}

/** Any line but a step. */
function Aside({
  entry,
  runId,
}: {
  entry: Exclude<TimelineEntry, TimelineStep>;
  runId: string | null;
}): ReactNode {
  switch (entry.type) {
    case 'note':
      return (
        <li className="agent-aside" data-tone={entry.level}>
          {entry.text}
        </li>
      );
    case 'incident':
      return (
        <li className="agent-aside" data-tone="danger">
          {describeIncident(entry.incident)}
        </li>
      );
    case 'model-call': {
      const { call } = entry;
      const problem = call.error?.code === 'stopped' ? null : call.error?.message;
      return (
        <li className="agent-aside" data-tone={problem ? 'warning' : 'info'}>
          <span className="clamp">{problem ?? (call.reasoning || `Asked ${call.model}.`)}</span>
          <CallLinks call={call} runId={runId} />
        </li>
      );
    }
  }
}

function Ending({ feed, timeline }: { feed: Feed; timeline: Timeline }): ReactNode {
  const { start, end, runId, events } = feed;
  const { ending } = narrate(events);
  if (!start || !end || !ending || !runId) return null;
  const tokens = tokensOf(events.flatMap((event) => (event.type === 'model-call' ? [event.call] : [])));
  const facts = [formatDuration(end.at - start.at), tokens !== null && countOf(tokens, 'token')];
  const asides = timeline.entries.filter((entry) => entry.type !== 'step');
  const details = asides.filter(isDetail).slice(-shownEntries);
  const saveable =
    start.kind === 'agent' &&
    (end.outcome === 'passed' || end.outcome === 'unverified') &&
    timeline.steps.length > 0;
  return (
    <div className="stack agent-ending">
      <p>
        <Badge tone={ending.impossible ? 'neutral' : outcomeTones[end.outcome]}>{ending.label}</Badge>{' '}
        {ending.answer} {end.error?.cure && <span className="muted">{cureInWindow(end.error)}</span>}
      </p>
      {ending.basis && <p className="muted">{ending.basis}</p>}
      {timeline.audits
        .flatMap(({ breaches }) => breaches)
        .map((breach, index) => (
          <p key={index} className="agent-problem" data-tone="warning">
            {breach}
          </p>
        ))}
      <details>
        <summary className="hint">Details</summary>
        <p className="hint">{joinFacts(facts)}</p>
        {timeline.audits.map((audit, index) => (
          <p key={index} className="hint">
            Audit: {describeAudit(audit)}
          </p>
        ))}
        <ul>
          {details.map((entry, index) => (
            <Aside key={index} entry={entry} runId={runId} />
          ))}
        </ul>
      </details>
      <div className="row wrap">
        <Button small icon={Play} run={() => playRun(runId)}>
          Replay
        </Button>
        {saveable && (
          <Button small icon={ListPlus} run={() => openRunAsFlow(runId)}>
            Make a flow
          </Button>
        )}
        <Button small icon={History} run={() => openRun(runId)}>
          Open run
        </Button>
      </div>
    </div>
  );
}

export const FeedView = memo(function FeedView({ feed }: { feed: Feed }): ReactNode {
  const { start, runId, events, thinking } = feed;
  const timeline = useMemo(() => buildTimeline(events), [events]);
  const entries = timeline.entries.filter((entry) => !isDetail(entry));
  const skipped = Math.max(0, entries.length - shownEntries);
  const isSameReason = ({ reason, number }: TimelineStep): boolean =>
    reason === timeline.steps[number - 2]?.reason;
  const by = start?.kind === 'flow' ? 'Flow' : start?.planner === 'literal' ? 'Plain steps' : start?.planner;
  return (
    <article className="agent-feed">
      <header>
        <h3 className="clamp grow" title={start?.title}>
          {start?.title ?? 'Outside agent'}
        </h3>
        {by && <span className="hint truncate">{by}</span>}
      </header>
      <ol>
        {skipped > 0 && <li className="agent-aside">{countOf(skipped, 'earlier line')} not shown.</li>}
        {entries
          .slice(skipped)
          .map((entry, index) =>
            entry.type === 'step' ? (
              <StepRow key={entry.stepId} step={entry} runId={runId} sameReason={isSameReason(entry)} />
            ) : (
              <Aside key={skipped + index} entry={entry} runId={runId} />
            ),
          )}
        {thinking && (
          <li className="agent-thinking" aria-live="off">
            <Spinner label="The model is thinking" size={13} />
            <span>
              {thinking.text.length > 400
                ? `…${thinking.text.slice(-400)}`
                : thinking.text || 'Waiting for the model…'}
            </span>
          </li>
        )}
      </ol>
      {!feed.end && runId && (start?.planner === 'MCP' || start?.planner === 'HTTP') && (
        <div className="agent-ending">
          <Button small run={() => callCommand(closeSessions, { runId })}>
            End session
          </Button>
        </div>
      )}
      <Ending feed={feed} timeline={timeline} />
    </article>
  );
});
