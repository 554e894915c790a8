import { z } from 'zod';
import type { Observation } from '../observation';
import type { Veil } from '../rewind';
import { defineCommand } from './spec';

const clipId = z.string();
const bytes = z.instanceof(Uint8Array);
const pair = z.tuple([z.number(), z.number()]);
const picture = z.strictObject({ bytes, size: z.strictObject({ width: z.int(), height: z.int() }) });

const step = z.strictObject({
  at: z.number(),
  durationMs: z.number(),
  action: z.string(),
  args: z.record(z.string(), z.unknown()),
  caption: z.string(),
  points: z.array(pair),
  /** A tree of the screen before the step, and the node in it that was touched. */
  treeId: z.string().nullable(),
  node: z.int().nullable(),
});

const report = z.strictObject({
  clipId,
  from: z.number(),
  to: z.number(),
  title: z.string(),
  notes: z.string(),
  facts: z.record(z.string(), z.string()),
  steps: z.array(step),
  /** Text to mask wherever it occurs, beside the secrets that Tapscope knows already. */
  secrets: z.array(z.string()),
  /** Places on the screen that the tester has covered, in input pixels. What the trees say there is a secret too. */
  covered: z.array(z.tuple([z.number(), z.number(), z.number(), z.number()])),
  screenTreeId: z.string().nullable(),
  screenIsBeforeCrash: z.boolean().optional(),
  parts: z.strictObject({ video: z.boolean(), log: z.boolean(), screen: z.boolean() }),
});

export type BugReport = z.output<typeof report>;
export type ReportStep = z.output<typeof step>;

const media = z.strictObject({
  video: bytes.nullable(),
  screen: bytes.nullable(),
  /** For each step, the screen before it: as it was, and with the touch marked. */
  steps: z.array(z.strictObject({ plain: picture, marked: bytes }).nullable()),
});

export type ReportMedia = z.output<typeof media>;

export const readBugFacts = defineCommand<Record<string, string>>()({
  name: 'bugs.facts',
  description: "The device, its Android version and the app's version",
  args: z.strictObject({ clipId }),
  risk: 'read',
  offeredTo: [],
});

export const readBugScreen = defineCommand<{ observation: Observation; treeId: string | null }>()({
  name: 'bugs.screen',
  description: 'The screen as it is now, with its tree, for a report of a clip',
  args: z.strictObject({ clipId }),
  risk: 'read',
  offeredTo: [],
});

export const previewBugReport = defineCommand<{ markdown: string; captions: string[]; logLines: number }>()({
  name: 'bugs.preview',
  description: "A report's text, masked as it will be saved",
  args: z.strictObject({ report }),
  risk: 'read',
  offeredTo: [],
});

export const readBugVeils = defineCommand<Veil[]>()({
  name: 'bugs.veils',
  description: 'Where and when a clip shows a secret, apart from what the `shown` steps typed',
  args: z.strictObject({ clipId, shown: z.array(z.string()) }),
  risk: 'read',
  offeredTo: [],
});

export const previewBugLog = defineCommand<string>()({
  name: 'bugs.log',
  description: "A report's log, masked as it will be saved",
  args: z.strictObject({ report }),
  risk: 'read',
  offeredTo: [],
});

export const saveBugReport = defineCommand<{ file: string; runId: string; bytes: number }>()({
  name: 'bugs.save',
  description: 'Store a bug report as a run, and write it as one zip',
  args: z.strictObject({ report, media, out: z.string().min(1) }),
  risk: 'host',
  offeredTo: [],
});
