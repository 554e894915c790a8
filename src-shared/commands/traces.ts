import { z } from 'zod';
import { packageSchema } from '../apps';
import { maxTraceSeconds, printTraceAnalysis, type TraceAnalysis } from '../traces';
import { defineCommand } from './spec';

export interface StartedTrace {
  id: string;
  endsAt: number;
  /** The call that brings the analysis. The agent makes it by itself. */
  followUp: { action: string; args: unknown; dueAt: number };
}

const analysis = {
  package: packageSchema.optional().describe('Look at this app alone'),
  pid: z.int().min(1).optional().describe('Look at this process alone'),
  thresholdMs: z.number().positive().max(60_000).default(50).describe('A wait this long is reported'),
  frameBudgetMs: z.number().positive().max(1000).default(16.667).describe('8.333 at 120 Hz'),
};

export const startTrace = defineCommand<StartedTrace>()('trace.start', {
  description: 'Start a Perfetto system trace, to find the cause of jank. It ends by itself',
  args: {
    seconds: z.int().min(1).max(maxTraceSeconds).default(10).describe('How long to trace'),
    package: packageSchema.optional().describe('The app of interest; by default all'),
  },
  risk: 'host',
  offeredTo: ['api', 'planner'],
  sample: { seconds: 10 },
  cli: { text: ({ id }) => `Tracing as ${id}. \`tapscope trace stop\` ends it and prints the analysis.` },
});

export const stopTrace = defineCommand<TraceAnalysis>()('trace.stop', {
  description: 'End the trace that was started here, fetch it and analyse it',
  args: {
    id: z
      .string()
      .regex(/^[\w-]+$/)
      .optional()
      .describe("By default the device's newest"),
    wait: z.boolean().optional().describe('Let it run to its end'),
    ...analysis,
  },
  risk: 'host',
  offeredTo: ['api', 'planner'],
  sample: {},
  cli: { text: printTraceAnalysis },
});

export const analyzeTrace = defineCommand<TraceAnalysis>()('trace.analyze', {
  description: 'Analyse a Perfetto trace file',
  args: { file: z.string().min(1).describe('The trace'), ...analysis },
  risk: 'read',
  cli: { positionals: ['file'], text: printTraceAnalysis },
});
