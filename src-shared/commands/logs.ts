import { z } from 'zod';
import { packageSchema } from '../apps';
import type { Incident } from '../events';
import { type LocatedIncident, type LogEntry, logLevels } from '../logs';
import { windowCommand, type CommandSpec } from './spec';

export const maxQueryLines = 500;
export const pageLines = 50_000;
export const pageIncidents = 1000;

export interface LogResult {
  entries: LogEntry[];
  incidents: Incident[];
  /** More lines matched than are given. */
  limit_reached: boolean;
  /** Where the period begins, by the device's clock. */
  since: string | null;
  /** Lines that were no log entries. */
  unparsed: number;
}

/** A stretch of the lines of a saved log that match a query. */
export interface LogPage {
  /** `LogLine[]` as JSON. */
  lines: string;
  /** The number of matches before and after this stretch. */
  earlier: number;
  later: number;
  total: number;
  unparsed: number;
  /** The newest, and the number of those before them. */
  incidents: LocatedIncident[];
  earlierIncidents: number;
}

const query = z.strictObject({
  query: z
    .string()
    .optional()
    .describe('As in Android Studio, such as: level:warn -tag:chatty message~:"time(d )?out"'),
  seconds: z.int().min(1).max(86_400).optional().describe("The last N seconds, by the device's clock"),
  package: packageSchema.optional().describe("One app's lines"),
  pid: z.int().min(0).optional().describe("One process's lines"),
  level: z.enum(logLevels).optional().describe('This level and above'),
  tag: z.string().optional().describe('Part of the tag'),
  text: z.string().optional().describe('Part of the message'),
  lines: z.int().min(1).max(maxQueryLines).optional().describe(`The newest N; ${maxQueryLines} at most`),
});

export type LogFilter = Omit<z.output<typeof query>, 'seconds' | 'lines'>;

const oneOwner = [
  (args: { package?: string; pid?: number }): boolean => args.package === undefined || args.pid === undefined,
  'Give a package or a pid, not both',
] as const;

export const queryLog: CommandSpec<typeof query, LogResult> = {
  name: 'logs.query',
  description: 'Read recent logcat lines, with the crashes and ANRs among them',
  args: query.refine(...oneOwner),
  risk: 'read',
  offeredTo: ['api', 'planner'],
  sample: { seconds: 60, level: 'E' },
};

/** Of `tapscope logcat`, which is not in the command table: a saved log is printed as it is read. */
export const logcatArgs = query
  .extend({
    from: z.string().min(1).optional().describe('A saved log, in place of the device'),
    lines: z
      .int()
      .min(1)
      .optional()
      .describe(`The newest N; ${maxQueryLines} at most from a device, and all by default from a file`),
  })
  .refine(...oneOwner)
  .refine(
    ({ from, lines = 1 }) => from || lines <= maxQueryLines,
    `A device gives ${maxQueryLines} lines at most`,
  )
  .refine(({ from, seconds }) => !from || !seconds, 'A saved log has no clock to count seconds from');

const savedLog = z.union([
  z.strictObject({ file: z.string().min(1) }),
  z.strictObject({ runId: z.string() }),
  z.strictObject({ text: z.string() }),
]);
export type SavedLog = z.infer<typeof savedLog>;

/** Search a saved log, and give the first matches from a position, or the last ones before it. */
export const readLogPage = windowCommand<LogPage>()('logs.page', {
  log: savedLog,
  query: z.string(),
  from: z.int().min(0).optional(),
  before: z.int().min(0).optional(),
});

/** Find the lines of a run's log that were written in a period of this computer's clock. */
export const locateInRunLog = windowCommand<{ first: number; count: number; exact: boolean }>()(
  'logs.locate',
  { runId: z.string(), from: z.number(), to: z.number() },
);

/** Publish the live log in batches until cancelled. */
export const followLog = windowCommand()('logs.follow', {
  followId: z.string(),
  after: z.string().optional(),
});
