import { Bot, ShieldCheck } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { RunEvent } from '@shared/events';
import { driverOf, plainlySoFar, present } from '@shared/runs/audience';
import type { NarratedEnding } from '@shared/runs/narration';
import { outcomeTones } from '../agent/FeedView';
import { Following } from '../agent/Following';
import { StepIcon } from '../agent/StepRow';
import { Spinner } from '../ui';

const shownSteps = 50;

interface CaptionsProps {
  events: RunEvent[];
  /** What the model has said so far of its next step. */
  thinking?: string;
  /** What goes on that no step tells. */
  activity?: string;
  /** Stands above the goal, beside the model's name. */
  badge?: ReactNode;
}

function Ending({ ending }: { ending: NarratedEnding }): ReactNode {
  const { outcome, impossible, label, answer, basis } = ending;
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
export function Captions({ events, thinking = '', activity, badge }: CaptionsProps): ReactNode {
  const run = useMemo(() => present(events), [events]);
  const { goal, lines, setback, ending } = run;
  const thought = plainlySoFar(thinking).slice(-400);
  const current = ending || thought ? null : lines.at(-1);
  const length = goal?.length ?? 0;
  return (
    <>
      <header className="presented-goal">
        <p className="row presented-by">
          {badge}
          <Bot aria-hidden />
          {driverOf(run)}
        </p>
        {goal && <h1 data-length={length > 280 ? 'long' : length > 110 ? 'medium' : 'short'}>{goal}</h1>}
      </header>
      <Following className="presented-steps">
        <ol>
          {lines.slice(-shownSteps).map((line, index, shown) => (
            <li key={line.step.stepId} aria-current={line === current ? 'step' : undefined}>
              {line.reason && line.reason !== shown[index - 1]?.reason && (
                <p className="clamp presented-reason">{line.reason}</p>
              )}
              <p className="presented-caption">
                <StepIcon step={line.step} />
                {line.caption}
              </p>
              {line.response && <p className="success">{line.response}</p>}
              {line.problem && <p className="warning">{line.problem}</p>}
            </li>
          ))}
          {setback && <li className="warning">{setback}</li>}
          {activity && !ending && (
            <li aria-current={thought ? 'step' : undefined} aria-live="off">
              {thought && <p className="clamp presented-reason">{thought}</p>}
              <p className="presented-caption muted">
                <Spinner />
                {activity}
              </p>
            </li>
          )}
        </ol>
      </Following>
      {ending && <Ending ending={ending} />}
    </>
  );
}
