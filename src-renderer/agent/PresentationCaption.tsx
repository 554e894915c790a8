import type { ReactNode } from 'react';
import { buildTimeline, statusLabels } from '@shared/runs/timeline';
import { Spinner } from '../ui';
import { outcomeTones } from './FeedView';
import { StepIcon } from './StepRow';
import { useFeeds } from './store';

const shownSteps = 4;

export function PresentationCaption(): ReactNode {
  const feed = useFeeds().at(-1);
  if (!feed) {
    return (
      <p className="agent-presented muted">
        Each step appears here. Start a prompt, a flow or an outside agent.
      </p>
    );
  }
  const { start, end, thinking, events } = feed;
  return (
    <div className="agent-presented" role="log">
      {start && <h2 className="agent-clamp">{start.title}</h2>}
      <ol>
        {buildTimeline(events)
          .steps.slice(-shownSteps)
          .map((step) => (
            <li key={step.stepId}>
              <StepIcon step={step} size={24} />
              {step.caption}
            </li>
          ))}
      </ol>
      {thinking && (
        <p className="row muted">
          <Spinner size={18} /> Looking at the screen…
        </p>
      )}
      {end && (
        <p>
          <strong data-tone={outcomeTones[end.outcome]}>{statusLabels[end.outcome]}.</strong>{' '}
          {end.outcome !== 'stopped' && end.summary}
        </p>
      )}
    </div>
  );
}
