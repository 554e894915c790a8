import { z } from 'zod';
import { packageSchema } from '../apps';
import { printReport, type QueryResult, type Report, type ReportTopic, reportTopics } from '../diagnostics';
import type { FocusSummary } from '../focus';
import { defineCommand } from './spec';

const timeoutMs = z.int().min(100).max(120_000).default(15_000).describe('For each command on the device');
const maxBytes = z
  .int()
  .min(1)
  .max(16 * 1024 * 1024)
  .default(256 * 1024)
  .describe('Output past this is cut');

const printQuery = ({ text, cut }: QueryResult): string =>
  text.trimEnd() + (cut ? '\n[Cut at the limit. Raise --max-bytes, or ask for less.]' : '');

export const diagnose = defineCommand<Report>()('diagnose', {
  description: "Read one topic of the device's state",
  args: {
    topic: z.enum(Object.keys(reportTopics) as ReportTopic[]).describe('What to read'),
    package: packageSchema.optional().describe('For app and background, by default the app in front'),
    raw: z.boolean().optional().describe("Add the device's own output"),
    timeoutMs,
  },
  risk: 'read',
  offeredTo: ['api', 'planner'],
  sample: { topic: 'power' },
  cli: {
    positionals: ['topic'],
    text: printReport,
    failed: ({ sections }) => sections.some(({ status }) => status === 'failed'),
  },
});

export const queryDumpsys = defineCommand<QueryResult>()('query.dumpsys', {
  description: 'Run a read-only form of dumpsys',
  args: {
    words: z.array(z.string().max(255)).min(1).max(8).describe('The service and its arguments'),
    maxBytes,
    timeoutMs,
  },
  risk: 'read',
  offeredTo: ['api', 'planner'],
  sample: { words: ['battery'] },
  cli: { positionals: ['words'], text: printQuery },
});

export const querySettings = defineCommand<QueryResult>()('query.settings', {
  description: 'Read an Android setting',
  args: {
    namespace: z.enum(['system', 'secure', 'global']).describe('Where it is kept'),
    key: z
      .string()
      .regex(/^\w[\w.:-]{0,254}$/, 'Not the name of a setting')
      .optional()
      .describe('By default all'),
    maxBytes,
    timeoutMs,
  },
  risk: 'read',
  offeredTo: ['api', 'planner'],
  sample: { namespace: 'global', key: 'airplane_mode_on' },
  cli: { positionals: ['namespace', 'key'], text: printQuery },
});

const comparison = String.raw`\w+ ?(?:[<>!]?=|[<>]| LIKE ) ?(?:-?\d+(?:\.\d+)?|'[^'\n]*')`;

export const queryContent = defineCommand<QueryResult>()('query.content', {
  description: 'Read the rows of a content provider',
  args: {
    uri: z
      .string()
      .max(2000)
      .regex(/^content:\/\/[\w.]+(\/[\w.%/-]*)?$/, 'Not a plain content:// address')
      .describe('content://…'),
    columns: z
      .array(z.string().regex(/^\w+$/, 'Not the name of a column'))
      .min(1)
      .optional()
      .describe('By default all'),
    where: z
      .string()
      .max(2000)
      .refine(
        (text) => new RegExp(`^${comparison}(?: (?:AND|OR) ${comparison})*$`, 'i').test(text),
        "Only comparisons such as name='a' AND size>5 are accepted",
      )
      .optional()
      .describe("Such as name='a' AND size>5"),
    sort: z
      .string()
      .regex(/^\w+( ASC| DESC)?$/, 'Give a column, then ASC or DESC')
      .optional()
      .describe('Such as date DESC'),
    maxBytes,
    timeoutMs,
  },
  risk: 'read',
  offeredTo: ['api', 'planner'],
  sample: { uri: 'content://settings/system' },
  cli: { positionals: ['uri'], text: printQuery },
});

export const readFocus = defineCommand<FocusSummary>()('focus', {
  description: 'On a TV: the focused element, its labels and the visible labels',
  risk: 'read',
  offeredTo: ['api', 'planner'],
  sample: {},
  cli: { failed: ({ status }) => status === 'failed' || status === 'empty' },
});
