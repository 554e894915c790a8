import { z } from 'zod';
import { pairSchema } from '../geometry/schema';
import type { Observation } from '../observation';
import type { Veil } from '../rewind';
import { windowCommand } from './spec';

const clipId = z.string();
const bytes = z.instanceof(Uint8Array);
const bounds = z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly();
const picture = z.strictObject({ bytes, size: z.strictObject({ width: z.int(), height: z.int() }) });

const step = z.strictObject({
  at: z.number(),
  durationMs: z.number(),
  action: z.string(),
  args: z.record(z.string(), z.unknown()),
  caption: z.string(),
  points: z.array(pairSchema),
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
  covered: z.array(bounds),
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
  /** The screen after the last step. */
  end: picture.nullable(),
});

export type ReportMedia = z.output<typeof media>;

/** The device, its Android version and the app's version. */
export const readBugFacts = windowCommand<Record<string, string>>()('bugs.facts', { clipId });

/** The screen as it is now, with its tree, for a report of a clip. */
export const readBugScreen = windowCommand<{ observation: Observation; treeId: string | null }>()(
  'bugs.screen',
  { clipId },
);

/** A report's text, masked as it will be saved. */
export const previewBugReport = windowCommand<{ markdown: string; captions: string[]; logLines: number }>()(
  'bugs.preview',
  { report },
);

/** Where and when a clip shows a secret or what was covered, apart from what the `shown` steps typed. */
export const readBugVeils = windowCommand<Veil[]>()('bugs.veils', {
  clipId,
  shown: z.array(z.string()),
  covers: z.array(z.object({ bounds, at: z.number() })),
});

/** A report's log, masked as it will be saved. */
export const previewBugLog = windowCommand<string>()('bugs.log', { report });

export interface SavedReport {
  file: string;
  runId: string;
  bytes: number;
}

/** Store a bug report as a run, and write it as one zip. */
export const saveBugReport = windowCommand<SavedReport>()('bugs.save', {
  report,
  media,
  out: z.string().min(1),
});

export interface KeptDraft {
  at: number;
  markdown: string;
  video: Uint8Array | null;
  screen: Uint8Array | null;
}

/** The one unsaved report that outlives the window. */
export const keepBugDraft = windowCommand()('bugs.keepDraft', { report, media });
export const readBugDraft = windowCommand<KeptDraft | null>()('bugs.readDraft');
export const rewordBugDraft = windowCommand()('bugs.rewordDraft', { markdown: z.string() });
export const dropBugDraft = windowCommand()('bugs.dropDraft');
export const saveBugDraft = windowCommand<SavedReport>()('bugs.saveDraft', { out: z.string().min(1) });
