import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as archive from '@main/runs/archive';
import { htmlReport } from '@main/runs/report/html-report';
import {
  exportRun,
  importRun,
  listRuns,
  loadAsset,
  loadEvents,
  loadLogcat,
  loadObservation,
  loadReportFile,
  pinRun,
  pruneRuns,
  readRun,
  removeRun,
  reportRuns,
  runsUsage,
  saveFile,
} from '@shared/commands/runs';
import { implement, type Command, type Services } from './command';
import { writeOutput } from '@main/support/write-output';
import { createRewindCommands } from './rewind/commands';

export function createRunsCommands(services: Services): Command[] {
  const { runs } = services;
  return [
    ...createRewindCommands(services),
    implement(loadReportFile, async ({ runId, name }) => {
      const file = join(runs.folder(runId), name);
      return existsSync(file) ? readFile(file) : null;
    }),
    implement(saveFile, ({ out, content }, context) => writeOutput(context.path(out), content)),
    implement(listRuns, ({ search }, { signal }) => runs.list(search, signal)),
    implement(readRun, ({ runId }) => runs.read(runId)),
    implement(loadEvents, ({ runId }) => runs.events(runId)),
    implement(loadAsset, ({ runId, name }) => runs.asset(runId, name)),
    implement(loadObservation, ({ runId, observationId }) => runs.observation(runId, observationId)),
    implement(loadLogcat, ({ runId }) => runs.logcat(runId)),
    implement(pinRun, ({ runId, off }) => runs.pin(runId, !off)),
    implement(removeRun, ({ runId }) => runs.remove(runId)),
    implement(pruneRuns, async () => ({ removed: await runs.prune(), usedBytes: await runs.usedBytes() })),
    implement(runsUsage, async () => ({ usedBytes: await runs.usedBytes(), folder: runs.root })),
    implement(exportRun, async ({ runId, out }, context) => {
      await archive.exportRun(runs, runId, context.path(out));
      return { file: context.path(out) };
    }),
    implement(importRun, ({ file }, context) =>
      archive.importRun(runs, context.path(file), undefined, context.signal),
    ),
    implement(reportRuns, async ({ runIds, out }, context) => {
      await writeOutput(context.path(out), await htmlReport(runs, runIds));
      return { file: context.path(out) };
    }),
  ];
}
