import { Bot, ShieldCheck } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { RunEvent } from '@shared/events';
import { narrate, type NarratedEnding } from '@shared/runs/narration';
import { outcomeTones } from '../agent/FeedView';
import { Following } from '../agent/Following';
import { StepIcon } from '../agent/StepRow';
import { Spinner } from '../ui';

const shownSteps = 50;

interface CaptionsProps {
  events: RunEvent[];
  /** What the model has said so far of its next step. */
  thinking?: string;
  /** Stands above the goal, beside the model's name. */
  badge?: ReactNode;
}

function Ending({
  ending: { outcome, impossible, label, answer, basis },
}: {
  ending: NarratedEnding;
}): ReactNode {
  return (
    <section
      className="presented-ending"
      data-tone={impossible ? 'neutral' : outcomeTones[outcome]}
      aria-label="Ending"
    >
      <strong>{label}</strong>
      {answer && <p className="presented-answer">{answer}</p>}
      {basis && (
        <p className="presented-proof">
          {outcome === 'passed' && <ShieldCheck aria-hidden />} {basis}
        </p>
      )}
    </section>
  );
}

/** The goal, the steps with their reasons, and the ending, for a live run and a replay alike. */
export function Captions({ events, thinking, badge }: CaptionsProps): ReactNode {
  const { goal, planner, lines, ending } = useMemo(() => narrate(events), [events]);
  const last = events.at(-1);
  const setback = last?.type === 'note' && last.level === 'warning' ? last.text : null;
  const current = ending || thinking ? null : lines.at(-1);
  const length = goal?.length ?? 0;
  return (
    <>
      <header className="presented-goal">
        <p className="presented-by">
          {badge}
          <Bot aria-hidden />
          {goal === null ? 'An outside agent' : (planner ?? 'Written steps, with no model')}
        </p>
        {goal && <h1 data-length={length > 280 ? 'long' : length > 110 ? 'medium' : 'short'}>{goal}</h1>}
      </header>
      <Following className="presented-steps">
        <ol>
          {lines.slice(-shownSteps).map((line, index, shown) => (
            <li key={line.step.stepId} aria-current={line === current ? 'step' : undefined}>
              {line.reason && line.reason !== shown[index - 1]?.reason && (
                <p className="presented-reason">{line.reason}</p>
              )}
              <p className="presented-caption">
                <StepIcon step={line.step} />
                {line.caption}
              </p>
              {line.problem && <p className="presented-problem">{line.problem}</p>}
            </li>
          ))}
          {setback && <li className="presented-problem">{setback}</li>}
          {thinking !== undefined && (
            <li aria-current={thinking ? 'step' : undefined} aria-live="off">
              {thinking && <p className="presented-reason">{thinking.slice(-400)}</p>}
              <p className="presented-caption muted">
                <Spinner label="The model is thinking" />
                {thinking ? 'Deciding…' : 'Looking at the screen…'}
              </p>
            </li>
          )}
        </ol>
      </Following>
      {ending && <Ending ending={ending} />}
    </>
  );
}
