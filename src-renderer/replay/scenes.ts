import type { RunEvent, StoredObservation } from '@shared/events';
import { buildTimeline } from '@shared/runs/timeline';
import type { ResolvedTarget } from '@shared/steps';

/** One moment of a replay. */
export interface Scene {
  /** How many of the run's events have happened. */
  told: number;
  /** Null where the run kept no picture of this moment. */
  screen: StoredObservation | null;
  targets: ResolvedTarget[];
  holdMs: number;
}

const aimMs = 1400;
const resultMs = 900;
const readingMsPerCharacter = 35;
const longestReadingMs = 6000;

function pictured(screen: StoredObservation | null | undefined): StoredObservation | null {
  return screen?.picture ? screen : null;
}

/** Each step before and after, held for as long as its words take to read, and then the ending. */
export function scenesOf(events: RunEvent[]): Scene[] {
  const { steps } = buildTimeline(events);
  const starts = new Map<string, number>();
  const ends = new Map<string, number>();
  for (const [index, event] of events.entries()) {
    if (event.type === 'step-start') starts.set(event.stepId, index + 1);
    if (event.type === 'step-end') ends.set(event.result.stepId, index + 1);
  }
  const scenes: Scene[] = [];
  let latest: StoredObservation | null = null;
  for (const [index, { stepId, before, after, targets, reason, result }] of steps.entries()) {
    const isNewReason = reason !== null && reason !== steps[index - 1]?.reason;
    const readingMs = isNewReason ? Math.min(reason.length * readingMsPerCharacter, longestReadingMs) : 0;
    const aimedAt: StoredObservation | null = pictured(before) ?? latest;
    // A screen from before an input must not stand in for the one after it.
    latest = pictured(after) ?? pictured(steps[index + 1]?.before) ?? (result?.sent ? null : aimedAt);
    const told = starts.get(stepId) ?? 0;
    scenes.push({ told, screen: aimedAt, targets, holdMs: aimMs + readingMs });
    scenes.push({ told: ends.get(stepId) ?? told, screen: latest, targets: [], holdMs: resultMs });
  }
  const screens = events.flatMap((event) => (event.type === 'observation' ? [event.observation] : []));
  const last = steps.length > 0 ? latest : pictured(screens.at(-1));
  return [...scenes, { told: events.length, screen: last, targets: [], holdMs: 0 }];
}
