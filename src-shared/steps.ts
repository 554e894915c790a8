import { z } from 'zod';
import type { ErrorInfo } from './errors';
import { pairSchema } from './geometry/schema';
import type { Conversion } from './geometry/spaces';
import type { Observation } from './observation';
import type { UiNode } from './tree/model';
import { maskedText } from './tree/nodes';
import { selectorSchema, type Selector } from './tree/selector';
import { describeToast } from './tree/sources';

/**
 * Where an action lands: a selector, a node's number, input pixels or unit coordinates.
 * A text beside a point says what is expected there, and the tree is asked whether it agrees.
 */
export const targetSchema = selectorSchema.extend({
  node: z.int().min(0).optional().describe('The number of a node in the tree last seen'),
  point: pairSchema.optional().describe('Input pixels'),
  unit: pairSchema.optional().describe('0 to 1 of the screen'),
});

export type Target = z.infer<typeof targetSchema>;

export const checkSchema = z.strictObject({
  screenChanged: z.boolean().optional(),
  package: z.string().min(1).optional().describe('This app is in front'),
  textPresent: z.string().min(1).optional().describe('This text is on the screen'),
  textAbsent: z.string().min(1).optional().describe('This text is not on the screen'),
  element: selectorSchema.optional().describe('This element is on the screen'),
  state: z
    .strictObject({
      absent: z.boolean().optional(),
      text: z.string().optional(),
      checked: z.boolean().optional(),
      enabled: z.boolean().optional(),
      selected: z.boolean().optional(),
      focused: z.boolean().optional(),
    })
    .optional()
    .describe('What else holds of the element'),
  timeoutMs: z.int().min(0).max(600_000).optional(),
});

export type Check = z.infer<typeof checkSchema>;

export interface CheckResult {
  description: string;
  /** What was asked for, unless that was a model's judgement, a picture or a value. */
  clause?: Check;
  /** Null when the phone could not tell. */
  passed: boolean | null;
  detail: string | null;
  /** Tapscope added it, as it does a read-back. It proves its own step and no more, and may stay unknown. */
  own?: boolean;
  /** What was there instead, for the report. */
  found?: string[];
  /** Assets of the run. */
  pictures?: { expected: string; found: string; difference?: string };
}

/** What the flow around a step gives it. */
export interface FlowSetting {
  /** The folder of the file that the step is written in. */
  folder: string;
  /** Where screenshots and recordings go. */
  output: string;
  acceptPictures: boolean;
  /** What is finished or put back when the flow ends, by name. */
  atEnd: Map<string, () => Promise<unknown>>;
  /** Of the flow as a whole, since what ends with it has no step. */
  warnings: string[];
}

export interface ResolvedTarget {
  by: 'tree' | 'vision' | 'point' | 'operator';
  conversion: Conversion;
  /** Null for a bare point, which needs no observation. */
  observationId: string | null;
  /** The matched node, or the one under the point. */
  node: UiNode | null;
  match: { score: number; reasons: string[] } | null;
  /** The selector's rules, which can name a point within the element. */
  where?: Selector['where'];
}

/** The patterns that a selector's author wrote, with no variable in them. */
export interface Spelling {
  text?: string;
  id?: string;
}

/** What a planner or a flow knows about a step, beyond its arguments. */
export interface StepOptions {
  stepId?: string;
  caption?: string;
  /** The label of the row that `caption` names its target by. */
  row?: string;
  /** A model's reason for the step, in plain words. */
  reason?: string;
  /** What the step was planned on. Node numbers refer to its tree. */
  observation?: Observation;
  /** How a model's answer became the point of each target, in the order of the arguments. */
  vision?: Conversion[];
  modelCallIds?: string[];
  /** How long to wait for a selector's element to appear. By default it is looked for once. */
  findTimeoutMs?: number;
  /** A person wrote the step, in a flow or a literal prompt, so a check that stays unknown fails it. */
  written?: boolean;
  /** The run may pass without it. */
  optional?: boolean;
  /** It only looks for the target of a later step. */
  search?: boolean;
  /** Its author approved it, as `--yes` would. */
  approved?: boolean;
  /** It is approved if these spell out the control that they find. */
  spelling?: Spelling;
  /** Why its planner wants it approved. This can only add a question. */
  guard?: string;
  flow?: FlowSetting;
  /** The next step needs the tree, so it is read along with the picture after this one. */
  readAhead?: boolean;
  /** Given the observation that the targets were last confirmed on. */
  onConfirmed?(observation: Observation): void;
}

/** What showed, just before a step was sent, that its target was still in place. */
export type Evidence = 'tree' | 'video' | 'picture';

export const EVIDENCE_WORDS: Record<Evidence, string> = {
  tree: 'two trees agreed on its place',
  video: 'the video showed no change',
  picture: 'a new picture showed it unchanged',
};

export interface StepResult {
  stepId: string;
  action: string;
  status: 'done' | 'failed' | 'skipped' | 'stopped';
  /** Input left for the phone. Android acknowledges none, so this says nothing of its effect. */
  sent: boolean;
  /** Whether the step's checks held. Null when there were none, or the phone could not tell. */
  verified: boolean | null;
  targets: ResolvedTarget[];
  checks: CheckResult[];
  warnings: string[];
  error: ErrorInfo | null;
  durationMs: number;
  /** Absent where nothing had to be confirmed, as for a key or a bare point. */
  confirmedBy?: Evidence;
  /** When its first input left, in epoch milliseconds. */
  sentAt?: number;
  /** The packages that it launched, acted on or checked. */
  apps?: string[];
  /** The words of the toasts that appeared during it. */
  toasts?: string[];
  value?: unknown;
}

/** What came of a step, for a person to read. It keeps "sent" apart from "verified". */
export function describeStep(result: StepResult): string {
  const places = result.targets.map(({ by, conversion: { input }, node }) => {
    const label = node && by === 'tree' ? ` ${JSON.stringify(maskedText(node) || node.desc || node.id)}` : '';
    return ` ${input.x},${input.y} (${by}${label})`;
  });
  const proof = result.verified === null ? 'unverified' : result.verified ? 'verified' : 'check failed';
  const untried = !result.sent && result.verified === null && result.status !== 'done';
  const outcome = [result.status, ...(result.sent ? ['sent'] : []), untried ? 'nothing sent' : proof].join(
    ', ',
  );
  const { error, value } = result;
  return [
    `${result.action}${places.join(' to')}: ${outcome}`,
    ...(typeof value === 'string' && value !== '' ? [value.trimEnd()] : []),
    ...(result.toasts ?? []).map(describeToast),
    ...result.warnings.map((warning) => `Warning: ${warning}`),
    ...(error ? [[error.message, error.cure].filter(Boolean).join(' ')] : []),
  ].join('\n');
}
