import type { RunEvent, RunOutcome } from '../events';
import { speakCheck, speakStep } from './speech';
import { buildTimeline, statusLabels, type TimelineStep } from './timeline';

export interface NarratedStep {
  step: TimelineStep;
  caption: string;
  /** The model's own reason. Null where no model chose the step. */
  reason: string | null;
  /** Why the step did not do what it was meant to. */
  problem: string | null;
}

export interface NarratedEnding {
  outcome: RunOutcome;
  label: string;
  /** The model's answer, or why the run failed. */
  answer: string;
  /** The checks that held after the last input. Empty unless the run passed. */
  proof: string[];
}

export interface Narration {
  /** Null for what an outside agent does outside any run. */
  goal: string | null;
  /** The model's name. Null for written steps. */
  planner: string | null;
  lines: NarratedStep[];
  ending: NarratedEnding | null;
}

export function narrateStep(step: TimelineStep): NarratedStep {
  const { result, reason } = step;
  const problems = {
    done: null,
    stopped: null,
    skipped: 'The operator skipped this.',
    failed: result?.error?.message,
  };
  return { step, caption: speakStep(step), reason, problem: (result && problems[result.status]) ?? null };
}

function proofOf(steps: TimelineStep[]): string[] {
  const lastInput = Math.max(
    0,
    steps.findLastIndex(({ result }) => result?.sent),
  );
  const held = (step: TimelineStep): string[] =>
    (step.result?.checks ?? []).flatMap(({ passed, description }) =>
      passed ? speakCheck(description, step) : [],
    );
  return [...new Set(steps.slice(lastInput).flatMap(held))];
}

/** A run as an audience is told it, for presentation mode, its replay and an exported video. */
export function narrate(events: RunEvent[]): Narration {
  const start = events.find((event) => event.type === 'run-start');
  const end = events.findLast((event) => event.type === 'run-end');
  const { steps } = buildTimeline(events);
  return {
    goal: start?.title ?? null,
    planner: start?.planner === 'literal' ? null : (start?.planner ?? null),
    lines: steps.map(narrateStep),
    ending: end
      ? {
          outcome: end.outcome,
          label: statusLabels[end.outcome],
          answer: end.outcome === 'stopped' ? '' : end.summary,
          proof: end.outcome === 'passed' ? proofOf(steps) : [],
        }
      : null,
  };
}
