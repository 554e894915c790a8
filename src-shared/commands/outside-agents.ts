/** What an outside agent has beside the phone's tools: its session, flows, runs and jobs. */
import { z } from 'zod';
import type { ErrorInfo } from '../errors';
import type { RunOutcome } from '../events';
import type { RunSummary } from '../runs/model';
import { defineCommand } from './spec';

/** Only a name, because a caller of the API must not choose which files of this computer are read or written. */
const flowName = z
  .string()
  .max(200)
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{N}_. -]*(\/[\p{L}\p{N}_][\p{L}\p{N}_. -]*)*$/u,
    'must be a name in the flows folder, such as shop/sign-in',
  );

export interface EndedSession {
  runId: string;
  serial: string;
  status: RunOutcome;
  summary: string;
}

export const endSession = defineCommand<{
  runs: EndedSession[];
  flow?: { name: string; file: string; text: string };
}>()('session.end', {
  description:
    'Your steps are kept as a run. End it and get its verdict; the next step begins another. With saveAs it becomes a flow that repeats it with no model',
  args: { saveAs: flowName.optional().describe('A name for the flow, which must be new') },
  risk: 'host',
  offeredTo: ['api'],
});

export const closeSessions = defineCommand<{ runs: EndedSession[] }>()('session.close', {
  description:
    'End the runs and the jobs of a client that has left, or from the window the run of any client',
  args: { runId: z.string().optional() },
  risk: 'host',
});

export const runSavedFlow = defineCommand<object>()('flows.run', {
  description: 'Run a saved flow, or with no name list them. Give a long one to jobs_start',
  args: {
    name: flowName.optional().describe('A flow in the flows folder'),
    variables: z.record(z.string(), z.string()).default({}).describe('Values for its ${NAME} variables'),
  },
  risk: 'host',
  offeredTo: ['api'],
});

export const recentRuns = defineCommand<{ runs: RunSummary[]; total: number }>()('runs.recent', {
  description: 'List the stored runs with their verdicts, newest first',
  args: {
    search: z.string().max(500).default('').describe('Words from a title, step, error, device or status'),
    limit: z.int().min(1).max(200).default(20),
  },
  risk: 'read',
  offeredTo: ['api'],
});

export const runSteps = defineCommand<object>()('runs.steps', {
  description: 'The steps of a stored run, with their checks and errors, and its crashes',
  args: { runId: z.string().describe('As runs_recent gives it') },
  risk: 'read',
  offeredTo: ['api'],
});

export interface JobState {
  /** False once it has failed. */
  ok: boolean;
  job: string;
  state: 'running' | 'done' | 'failed';
  /** The last that it reported. */
  progress: string[];
  result?: unknown;
  error?: ErrorInfo;
}

export const startJob = defineCommand<JobState>()('jobs.start', {
  description:
    'Start a tool in the background, such as flows_run or agent_run {prompt}, since hosts may cancel a call after 60 s. Then use jobs_poll',
  args: {
    tool: z.string().min(1).describe('The name of a tool'),
    arguments: z.record(z.string(), z.unknown()).default({}).describe("That tool's arguments"),
  },
  risk: 'host',
  offeredTo: ['api'],
});

export const pollJob = defineCommand<JobState>()('jobs.poll', {
  description: 'Wait a while for a job, and get its progress or its result',
  args: {
    job: z.string().describe('As jobs_start gave it'),
    waitMs: z.int().min(0).max(50_000).default(20_000).describe('It answers sooner when the job ends'),
    cancel: z.boolean().default(false).describe('Stop the job first'),
  },
  risk: 'host',
  offeredTo: ['api'],
});
