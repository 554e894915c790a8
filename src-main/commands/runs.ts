import {
  listRuns,
  loadAsset,
  loadEvents,
  loadObservation,
  pinRun,
  pruneRuns,
  readRun,
  removeRun,
  runsUsage,
} from '@shared/commands/runs';
import { implement, type Command } from './command';
import type { Services } from './services';

export function createRunsCommands({ runs }: Services): Command[] {
  return [
    implement(listRuns, ({ search }) => runs.list(search)),
    implement(readRun, ({ runId }) => runs.read(runId)),
    implement(loadEvents, ({ runId }) => runs.events(runId)),
    implement(loadAsset, ({ runId, name }) => runs.asset(runId, name)),
    implement(loadObservation, ({ runId, observationId }) => runs.observation(runId, observationId)),
    implement(pinRun, ({ runId, off }) => runs.pin(runId, !off)),
    implement(removeRun, ({ runId }) => runs.remove(runId)),
    implement(pruneRuns, async () => ({ removed: await runs.prune(), usedBytes: await runs.usedBytes() })),
    implement(runsUsage, async () => ({ usedBytes: await runs.usedBytes(), folder: runs.root })),
  ];
}
