import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as archive from '@main/runs/archive';
import { htmlReport } from '@main/runs/report/html-report';
import * as specs from '@shared/commands/runs';
import { implement, type Command, type Services } from './command';
import { writeOutput } from '@main/support/write-output';

export function createRunsCommands({ runs }: Services): Command[] {
  return [
    implement(specs.loadReportFile, async ({ runId, name }) => {
      const file = join(runs.folder(runId), name);
      return existsSync(file) ? readFile(file) : null;
    }),
    implement(specs.saveFile, ({ out, content }, context) => writeOutput(context.path(out), content)),
    implement(specs.listRuns, ({ search }, { signal }) => runs.list(search, signal)),
    implement(specs.readRun, ({ runId }) => runs.read(runId)),
    implement(specs.loadEvents, ({ runId }) => runs.events(runId)),
    implement(specs.loadAsset, ({ runId, name }) => runs.asset(runId, name)),
    implement(specs.loadObservation, ({ runId, observationId }) => runs.observation(runId, observationId)),
    implement(specs.loadLogcat, ({ runId }) => runs.logcat(runId)),
    implement(specs.pinRun, ({ runId, off }) => runs.pin(runId, !off)),
    implement(specs.removeRun, ({ runId }) => runs.remove(runId)),
    implement(specs.pruneRuns, async () => ({
      removed: await runs.prune(),
      usedBytes: await runs.usedBytes(),
    })),
    implement(specs.runsUsage, async () => ({ usedBytes: await runs.usedBytes(), folder: runs.root })),
    implement(specs.exportRun, async ({ runId, out }, context) => {
      await archive.exportRun(runs, runId, context.path(out));
      return { file: context.path(out) };
    }),
    implement(specs.importRun, ({ file }, context) =>
      archive.importRun(runs, context.path(file), undefined, context.signal),
    ),
    implement(specs.reportRuns, async ({ runIds, out }, context) => {
      await writeOutput(context.path(out), await htmlReport(runs, runIds));
      return { file: context.path(out) };
    }),
  ];
}
