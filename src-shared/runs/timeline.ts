import type { ErrorInfo } from '../errors';
import type { Audit, EventOf, Incident, ModelCall, RunEvent, StoredObservation } from '../events';
import type { CheckResult, ResolvedTarget, StepResult } from '../steps';
import type { RunStatus, RunSummary } from './model';
import { movedCaption, speakLook } from './speech';

export interface TimelineStep extends Omit<EventOf<'step-start'>, 'type' | 'reason'> {
  type: 'step';
  at: number;
  number: number;
  /** Why the model chose it, in the model's words. */
  reason: string | null;
  targets: ResolvedTarget[];
  /** Null while the step runs, and when the log ends inside it. */
  result: StepResult | null;
  before: StoredObservation | null;
  after: StoredObservation | null;
  modelCalls: ModelCall[];
  /** The operator dragged a planned touch to another place. */
  moved: boolean;
}

export type TimelineEntry =
  | TimelineStep
  | { type: 'incident'; at: number; incident: Incident }
  | { type: 'note'; at: number; level: 'info' | 'warning'; text: string }
  /** A call that led to no step, such as an unreadable reply. */
  | { type: 'model-call'; at: number; call: ModelCall };

export interface Timeline {
  entries: TimelineEntry[];
  steps: TimelineStep[];
  audits: Audit[];
}

/** The one reading of a run's events, for the Runs pane, the reports and the making of flows. */
export function buildTimeline(events: RunEvent[]): Timeline {
  const timeline: Timeline = { entries: [], steps: [], audits: [] };
  const observations = new Map<string | null, StoredObservation>();
  const calls = new Map<string, ModelCall>();
  for (const event of events) {
    if (event.type === 'observation') observations.set(event.observation.id, event.observation);
    if (event.type === 'model-call') calls.set(event.call.callId, event.call);
  }
  const claimed = new Set(events.flatMap((event) => (event.type === 'step-start' ? event.modelCallIds : [])));
  const steps = new Map<string, TimelineStep>();
  const aim = (step: TimelineStep, targets: ResolvedTarget[]): void => {
    // A person's own touch is placed by the operator too, but was never planned anywhere else.
    const wasPlanned = step.actor !== 'person' || step.targets.some(({ by }) => by !== 'operator');
    step.moved ||= wasPlanned && targets.some(({ by }) => by === 'operator');
    if (targets.length > 0) step.targets = targets;
    step.before = observations.get(step.targets[0]?.observationId ?? null) ?? null;
  };

  for (const event of events) {
    const { at } = event;
    if (event.type === 'step-start') {
      const modelCalls = event.modelCallIds.flatMap((id) => calls.get(id) ?? []);
      const plan = modelCalls.findLast(({ role }) => role === 'plan');
      const step: TimelineStep = {
        ...event,
        ...{ type: 'step', number: timeline.steps.length + 1 },
        ...{ targets: [], result: null, before: null, after: null, moved: false },
        reason: event.reason ?? (plan?.reasoning || null),
        modelCalls,
      };
      steps.set(step.stepId, step);
      timeline.steps.push(step);
      timeline.entries.push(step);
    } else if (event.type === 'step-target') {
      const step = steps.get(event.stepId);
      if (step) aim(step, event.targets);
    } else if (event.type === 'step-end') {
      const step = steps.get(event.result.stepId);
      if (!step) continue;
      aim(step, event.result.targets);
      step.result = event.result;
      step.before = observations.get(event.before) ?? step.before;
      step.after = observations.get(event.after) ?? null;
    } else if (event.type === 'incident') {
      timeline.entries.push({ type: 'incident', at, incident: event.incident });
    } else if (event.type === 'note') {
      timeline.entries.push({ type: 'note', at, level: event.level, text: event.text });
    } else if (event.type === 'closing-look') {
      const level = event.answer === 'no' ? 'warning' : 'info';
      timeline.entries.push({ type: 'note', at, level, text: speakLook(event) });
    } else if (event.type === 'model-call' && !claimed.has(event.call.callId)) {
      timeline.entries.push({ type: 'model-call', at, call: event.call });
    } else if (event.type === 'audit') {
      timeline.audits.push(event.audit);
    }
  }
  for (const step of timeline.steps) {
    if (step.moved) step.caption = movedCaption(step);
  }
  return timeline;
}

export const statusLabels: Record<RunStatus, string> = {
  passed: 'Passed',
  unverified: 'Done, unverified',
  failed: 'Failed',
  stopped: 'Stopped',
  running: 'Running',
  interrupted: 'Interrupted',
  unreadable: 'Unreadable',
};

/** A task that the model declined has failed too, but nothing broke. */
export function isImpossible(error: ErrorInfo | null | undefined): boolean {
  return error?.code === 'gave-up';
}

export function statusLabel({ status, impossible }: Pick<RunSummary, 'status' | 'impossible'>): string {
  return impossible ? 'Cannot be done' : statusLabels[status];
}

/** Keeps "sent" apart from "verified". */
export function stepVerdict({ result }: TimelineStep): string {
  if (!result) return 'unfinished';
  if (result.status !== 'done') return result.sent ? `sent, ${result.status}` : result.status;
  if (result.verified) return 'verified';
  return result.sent ? 'sent' : 'done';
}

export function checkVerdict({ passed }: CheckResult): 'Held' | 'Failed' | 'Unknown' {
  return passed === null ? 'Unknown' : passed ? 'Held' : 'Failed';
}

export function describeValue({ result }: TimelineStep): string | undefined {
  return typeof result?.value === 'string' ? result.value : JSON.stringify(result?.value, null, 2);
}

export const verdictMeanings: Partial<Record<string, string>> = {
  sent: 'The phone took the input. This step did not check what came of it.',
  verified: 'The phone showed the result that this step was to have.',
  done: 'It needed no input.',
};

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
