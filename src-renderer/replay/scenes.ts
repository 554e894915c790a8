import type { RunEvent, StoredObservation } from '@shared/events';
import { isApproval } from '@shared/runs/audience';
import { buildTimeline } from '@shared/runs/timeline';
import type { ResolvedTarget } from '@shared/steps';

/** One moment of a replay or of a run's video. */
export interface Scene {
  /** How many of the run's events have happened. */
  told: number;
  /** Null where the run kept no picture of this moment. */
  screen: StoredObservation | null;
  targets: ResolvedTarget[];
  holdMs: number;
  /** The step waits for the operator's approval. */
  asking: boolean;
  /** The time of the run that it stands for, and how much of the motion in it is worth showing. */
  from: number;
  to: number;
  movesMs: number;
}

const aimMs = 1400;
const resultMs = 900;
const askingMs = 1500;
const endingMs = 3000;
/** A screen that never rests is shown for this long after a step. */
const afterStepMs = 1500;
const longestStepMs = 5000;

const readingMs = (text: string): number => Math.min(text.length * 35, 6000);

function pictured(screen: StoredObservation | null | undefined): StoredObservation | null {
  return screen?.picture ? screen : null;
}

function still(at: number, told: number, screen: StoredObservation | null, holdMs: number): Scene {
  return { told, screen, targets: [], holdMs, asking: false, from: at, to: at, movesMs: 0 };
}

/** The goal, each step before and after, and the ending, each held for as long as its words take to read. */
export function scenesOf(events: RunEvent[]): Scene[] {
  const { steps } = buildTimeline(events);
  const starts = new Map<string, number>();
  const ends = new Map<string, number>();
  for (const [index, event] of events.entries()) {
    if (event.type === 'step-start') starts.set(event.stepId, index + 1);
    if (event.type === 'step-end') ends.set(event.result.stepId, index + 1);
  }
  const screens = events.flatMap(
    (event) => (event.type === 'observation' && pictured(event.observation)) || [],
  );
  const start = events.find((event) => event.type === 'run-start');
  const end = events.findLast((event) => event.type === 'run-end');
  const endAt = events.at(-1)?.at ?? 0;
  const firstSentAt = steps.find(({ result }) => result?.sent)?.result?.sentAt ?? Infinity;
  let latest = pictured(steps[0]?.before) ?? screens.find(({ at }) => at <= firstSentAt) ?? null;
  const scenes = [still(steps[0]?.at ?? endAt, 1, latest, aimMs + readingMs(start?.title ?? ''))];
  for (const [index, { stepId, at, before, after, targets, reason, result }] of steps.entries()) {
    const next = steps[index + 1];
    const isNewReason = reason !== null && reason !== steps[index - 1]?.reason;
    const aimedAt: StoredObservation | null = pictured(before) ?? latest;
    const [sentAt, nextAt] = [result?.sentAt ?? at, next?.at ?? endAt];
    const later = screens.findLast((screen) => screen.at > sentAt && screen.at <= nextAt);
    // A screen from before an input must not stand in for the one after it.
    latest = pictured(after) ?? pictured(next?.before) ?? later ?? (result?.sent ? null : aimedAt);
    const begun = starts.get(stepId) ?? 0;
    const ended = ends.get(stepId) ?? begun;
    const aim = { ...still(sentAt, begun, aimedAt, aimMs + (isNewReason ? readingMs(reason) : 0)), targets };
    scenes.push(aim);
    if (result?.status === 'skipped' || events.slice(begun, ended).some(isApproval))
      scenes.push({ ...aim, asking: true, holdMs: askingMs });
    const workedMs = Math.min((events[ended - 1]?.at ?? sentAt) - sentAt, longestStepMs);
    scenes.push({ ...still(sentAt, ended, latest, resultMs), to: nextAt, movesMs: workedMs + afterStepMs });
  }
  const last = steps.length > 0 ? latest : (screens.at(-1) ?? null);
  return [...scenes, still(endAt, events.length, last, endingMs + readingMs(end?.summary ?? ''))];
}
