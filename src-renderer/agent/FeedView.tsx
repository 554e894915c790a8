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
} from '@shared/runs/timeline';
import { call as callCommand } from '../bridge';
import { openRunAsFlow } from '../flows/store';
import { playRun } from '../replay/store';
import { openRun } from '../runs/store';
import { attempt, Badge, Button, cureInWindow, Spinner, type Tone } from '../ui';
import { CallLinks, tokensOf } from './CallLinks';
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

interface EntryProps {
  entry: TimelineEntry;
  timeline: Timeline;
  runId: string | null;
}

function Entry({ entry, timeline, runId }: EntryProps): ReactNode {
  switch (entry.type) {
    case 'step':
      return (
        <StepRow
          step={entry}
          runId={runId}
          sameReason={entry.reason === timeline.steps[entry.number - 2]?.reason}
        />
      );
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
          <span className="agent-clamp">{problem ?? (call.reasoning || `Asked ${call.model}.`)}</span>
          <CallLinks call={call} runId={runId} />
        </li>
      );
    }
  }
}

function Ending({
  feed: { start, end, runId, events },
  timeline,
}: {
  feed: Feed;
  timeline: Timeline;
}): ReactNode {
  const { ending } = narrate(events);
  if (!start || !end || !ending || !runId) return null;
  const tokens = tokensOf(events.flatMap((event) => (event.type === 'model-call' ? [event.call] : [])));
  const facts = [formatDuration(end.at - start.at), tokens !== null && countOf(tokens, 'token')];
  const saveable =
    start.kind === 'agent' &&
    (end.outcome === 'passed' || end.outcome === 'unverified') &&
    timeline.steps.length > 0;
  return (
    <div className="agent-ending">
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
        <p className="hint">{facts.filter(Boolean).join(' · ')}</p>
        {timeline.audits.map((audit, index) => (
          <p key={index} className="hint">
            Audit: {describeAudit(audit)}
          </p>
        ))}
        <ul>
          {timeline.entries
            .filter(isDetail)
            .slice(-shownEntries)
            .map((entry, index) => (
              <Entry key={index} entry={entry} timeline={timeline} runId={runId} />
            ))}
        </ul>
      </details>
      <div className="row wrap">
        <Button small icon={Play} onClick={() => attempt(() => playRun(runId))}>
          Replay
        </Button>
        {saveable && (
          <Button small icon={ListPlus} onClick={() => attempt(() => openRunAsFlow(runId))}>
            Make a flow
          </Button>
        )}
        <Button small icon={History} onClick={() => attempt(() => openRun(runId))}>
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
  const by = !start
    ? null
    : start.kind === 'flow'
      ? 'Flow'
      : start.planner === 'literal'
        ? 'Plain steps'
        : start.planner;
  return (
    <article className="agent-feed">
      <header>
        <h3 className="agent-clamp grow" title={start?.title}>
          {start?.title ?? 'Outside agent'}
        </h3>
        {by && <span className="hint truncate">{by}</span>}
      </header>
      <ol>
        {skipped > 0 && <li className="agent-aside">{countOf(skipped, 'earlier line')} not shown.</li>}
        {entries.slice(skipped).map((entry, index) => (
          <Entry
            key={entry.type === 'step' ? entry.stepId : skipped + index}
            entry={entry}
            timeline={timeline}
            runId={runId}
          />
        ))}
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
        <div className="agent-session-end">
          <Button small onClick={() => attempt(() => callCommand(closeSessions, { runId }))}>
            End session
          </Button>
        </div>
      )}
      <Ending feed={feed} timeline={timeline} />
    </article>
  );
});
