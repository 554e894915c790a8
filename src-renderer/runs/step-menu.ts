import { Copy, Images, Route, ScrollText, Stethoscope } from 'lucide-react';
import type { MouseEvent } from 'react';
import { loadObservation } from '@shared/commands/runs';
import type { TimelineStep } from '@shared/runs/timeline';
import type { ResolvedTarget } from '@shared/steps';
import { call } from '../bridge';
import { openTrace, sendToDoctor, type TraceRequest } from '../coordinates/store';
import { showRunLog } from '../logs/store';
import { copy, openMenu } from '../ui';
import { openRun } from './store';

/** A step's point with the screen that it was made on, where the log still has that. */
export async function traceOf(
  runId: string | null,
  step: TimelineStep,
  { conversion, node, observationId }: Omit<ResolvedTarget, 'match'>,
): Promise<TraceRequest> {
  const stored = observationId ?? step.before?.id;
  const observation = stored
    ? await call(loadObservation, { runId, observationId: stored }).catch(() => undefined)
    : undefined;
  return { title: `Step ${step.number}: ${step.caption}`, conversion, node, observation };
}

export function showLogOfStep(runId: string, { at, result }: TimelineStep): Promise<void> {
  // A step that has no result is still going, or was the last thing that the run stored.
  return showRunLog(runId, { from: at, to: result ? at + result.durationMs : Number.MAX_SAFE_INTEGER });
}

export function openStepMenu(event: MouseEvent, runId: string | null, step: TimelineStep): void {
  const [target] = step.targets;
  openMenu(event, 'Step', [
    [
      runId && { label: 'Before and after', icon: Images, run: () => openRun(runId, step.stepId) },
      runId && { label: 'Show in log', icon: ScrollText, run: () => showLogOfStep(runId, step) },
    ],
    [
      target && {
        label: 'Explain the tap',
        icon: Route,
        run: async () => openTrace(await traceOf(runId, step, target)),
      },
      target && {
        label: 'It missed',
        icon: Stethoscope,
        run: async () => sendToDoctor(await traceOf(runId, step, target)),
      },
    ],
    [{ label: 'Copy the step', icon: Copy, run: () => copy(step.caption) }],
  ]);
}
