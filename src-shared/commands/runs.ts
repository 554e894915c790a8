import { z } from 'zod';
import { reportFiles } from '../bug-report';
import type { RunEvent } from '../events';
import type { Observation } from '../observation';
import { assetNameSchema } from '../runs/event-schema';
import type { RunSummary, StoredRun } from '../runs/model';
import { defineCommand, windowCommand } from './spec';

const runId = z.string().describe('The id of a run, as `runs list` shows it');
const runOrOutside = z.string().nullable().describe('Null for what happened outside runs');

export const listRuns = defineCommand<RunSummary[]>()('runs.list', {
  description: 'List the stored runs, newest first',
  args: {
    search: z.string().default('').describe('Words from a title, step, error, incident, device or status'),
  },
  risk: 'read',
  cli: {
    text: (runs) =>
      runs
        .map(({ id, status, pinned, title }) => `${id}  ${status.padEnd(11)} ${pinned ? '*' : ' '} ${title}`)
        .join('\n') || 'No runs.',
  },
});

export const readRun = defineCommand<StoredRun>()('runs.show', {
  description: 'Show a run with its events',
  args: { runId },
  risk: 'read',
  cli: { positionals: ['runId'] },
});

export const loadEvents = windowCommand<RunEvent[]>()('runs.events', { runId: runOrOutside });

/** A stored picture, tree or text. */
export const loadAsset = windowCommand<Uint8Array>()('runs.asset', {
  runId: runOrOutside,
  name: assetNameSchema,
});

export const loadObservation = windowCommand<Observation>()('runs.observation', {
  runId: runOrOutside,
  observationId: z.string(),
});

export const loadLogcat = defineCommand<string>()('runs.logcat', {
  description: "Print the phone's log for the period of a run",
  args: { runId },
  risk: 'read',
  cli: { positionals: ['runId'], text: (log) => log.trimEnd() },
});

/** A bug report's text, video or picture; null when the run has none. */
export const loadReportFile = windowCommand<Uint8Array | null>()('runs.report-file', {
  runId,
  name: z.enum(Object.values(reportFiles)),
});

/** For a video, a log or a flow that the window holds. */
export const saveFile = windowCommand()('files.save', {
  out: z.string().min(1),
  content: z.union([z.string(), z.instanceof(Uint8Array)]),
});

export const pinRun = defineCommand()('runs.pin', {
  description: 'Keep a run whatever the retention setting',
  args: { runId, off: z.boolean().default(false).describe('Unpin it') },
  risk: 'host',
  cli: { positionals: ['runId'] },
});

export const removeRun = defineCommand()('runs.remove', {
  description: 'Delete a run that is not pinned',
  args: { runId },
  risk: 'host',
  cli: { positionals: ['runId'] },
});

export const pruneRuns = defineCommand<{ removed: number; usedBytes: number }>()('runs.prune', {
  description: 'Apply the retention setting now',
  risk: 'host',
  cli: {},
});

export const runsUsage = windowCommand<{ usedBytes: number; folder: string }>()('runs.usage');

export const exportRun = defineCommand<{ file: string }>()('runs.export', {
  description: 'Write a run as one file that another Tapscope opens',
  args: { runId, out: z.string().min(1).describe('The file to write, such as bug.tapscope') },
  risk: 'host',
  cli: { positionals: ['runId'], text: ({ file }) => file },
});

export const importRun = defineCommand<RunSummary>()('runs.import', {
  description: 'Add an exported run to the stored runs',
  args: {
    file: z.string().min(1).describe('A file written by `runs export`, or a bug report'),
  },
  risk: 'host',
  cli: { positionals: ['file'] },
});

export const reportRuns = defineCommand<{ file: string }>()('runs.report', {
  description: 'Write one self-contained HTML report of these runs',
  args: {
    runIds: z.array(runId).min(1).describe('The ids of runs, as `runs list` shows them'),
    out: z.string().min(1).describe('The HTML file to write'),
  },
  risk: 'host',
  cli: { positionals: ['runIds'], text: ({ file }) => file },
});
