import type { EventOf, RunEvent, RunOutcome } from '../events';
import { speakBasis, speakCheck, speakLook, speakProof, speakStep } from './speech';
import { buildTimeline, isImpossible, statusLabel, type TimelineStep } from './timeline';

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
  /** The model found that the task cannot be done, and `answer` is its reason. The outcome is `failed`. */
  impossible: boolean;
  /** A sentence on what a pass rests on, or on why the run is unverified. */
  basis: string | null;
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
  const checks = steps.slice(lastInput).flatMap(({ result }) => result?.checks ?? []);
  return [...new Set(checks.filter(({ passed }) => passed).map(speakCheck))];
}

function narrateEnding(events: RunEvent[], end: EventOf<'run-end'>, steps: TimelineStep[]): NarratedEnding {
  const { outcome, summary, error } = end;
  const impossible = isImpossible(error);
  const last = events.findLast(({ type }) => type === 'closing-look' || type === 'step-end');
  const look = last?.type === 'closing-look' ? last : null;
  const proof = proofOf(steps);
  const bases = {
    passed: look ? speakBasis(look) : proof.length > 0 ? speakProof(proof) : null,
    unverified: look?.answer === 'unknown' ? speakLook(look) : 'Nothing proves this.',
    failed: null,
    stopped: null,
  };
  return {
    outcome,
    label: statusLabel({ status: outcome, impossible }),
    answer: outcome === 'stopped' ? '' : summary,
    impossible,
    basis: bases[outcome],
  };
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
    ending: end ? narrateEnding(events, end, steps) : null,
  };
}
