import { loadObservation } from '@shared/commands/runs';
import type { ResolvedTarget } from '@shared/steps';
import { call } from '../bridge';
import { openTrace } from '../coordinates/store';
import { attempt } from '../ui';

export function showTrace(title: string, runId: string | null, target: Omit<ResolvedTarget, 'match'>): void {
  const { conversion, node, observationId } = target;
  attempt(async () => {
    // The trace stands without its screen, which the log may have let go.
    const observation = observationId
      ? await call(loadObservation, { runId, observationId }).catch(() => undefined)
      : undefined;
    openTrace({ title, conversion, observation, node: node ?? undefined });
  });
}
