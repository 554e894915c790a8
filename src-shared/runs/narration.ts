import { actionSpecs } from '../commands/actions';
import { judge, query, watch } from '../commands/agent';
import * as verbs from '../commands/flow-verbs';
import type { CommandSpec } from '../commands/spec';
import type { EventOf, RunEvent, RunOutcome } from '../events';
import type { ResolvedTarget, Target } from '../steps';
import { nameBeside, type Wording } from '../wording';
import {
  asWritten,
  plainWording,
  reworded,
  speakBasis,
  speakCheck,
  speakLook,
  speakMoved,
  speakProof,
  speakTarget,
} from './speech';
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

const stepSpecs: CommandSpec[] = [...actionSpecs, judge, query, watch, ...Object.values(verbs)];

/** Such as `Tap “Add” beside “Alpine Lamp”`, or for a person's step `Press Back, by the operator`. */
export function speakStep(step: TimelineStep, say = plainWording): string {
  const { titled, moved, label, row, caption, actor } = step;
  const name = (target: Target, resolved: ResolvedTarget | undefined): string => {
    if (label) return say.quote(label);
    return row && resolved?.node ? nameBeside(resolved.node, row, say) : speakTarget(target, resolved, say);
  };
  const declared = moved ? speakMoved(step, say) : !titled && reworded(step, say, name, stepSpecs);
  return (declared || asWritten(caption, say)) + (actor === 'person' ? ', by the operator' : '');
}

export function narrateStep(step: TimelineStep, say = plainWording): NarratedStep {
  const { result, reason } = step;
  const problems = {
    done: null,
    stopped: null,
    skipped: 'The operator skipped this.',
    failed: result?.error?.message,
  };
  return {
    step,
    caption: speakStep(step, say),
    reason: reason && say.foreign(reason),
    problem: (result && problems[result.status]) ?? null,
  };
}

function proofOf(steps: TimelineStep[], say: Wording): string[] {
  const lastInput = Math.max(
    0,
    steps.findLastIndex(({ result }) => result?.sent),
  );
  const checks = steps.slice(lastInput).flatMap(({ result }) => result?.checks ?? []);
  return [...new Set(checks.filter(({ passed }) => passed).map((check) => speakCheck(check, say)))];
}

function narrateEnding(
  events: RunEvent[],
  end: EventOf<'run-end'>,
  steps: TimelineStep[],
  say: Wording,
): NarratedEnding {
  const { outcome, summary, error } = end;
  const impossible = isImpossible(error);
  const last = events.findLast(({ type }) => type === 'closing-look' || type === 'step-end');
  const look = last?.type === 'closing-look' ? last : null;
  const proof = proofOf(steps, say);
  const bases = {
    passed: look ? speakBasis(look, say) : proof.length > 0 ? speakProof(proof) : null,
    unverified: look?.answer === 'unknown' ? speakLook(look, say) : 'Nothing proves this.',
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
export function narrate(events: RunEvent[], say = plainWording): Narration {
  const start = events.find((event) => event.type === 'run-start');
  const end = events.findLast((event) => event.type === 'run-end');
  const { steps } = buildTimeline(events);
  return {
    goal: start ? say.foreign(start.title) : null,
    planner: start?.planner === 'literal' ? null : (start?.planner ?? null),
    lines: steps.map((step) => narrateStep(step, say)),
    ending: end ? narrateEnding(events, end, steps, say) : null,
  };
}
