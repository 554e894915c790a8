import { z } from 'zod';
import type { ErrorInfo } from '../errors';
import type { DisplayGeometry } from '../geometry/spaces';
import type { Picture } from '../observation';
import type { Check, ResolvedTarget, StepResult } from '../steps';
import type { UiTree } from '../tree/model';

// These schemas only check. What was read is kept whole, so a field added within one format version passes through.
const { object } = z;

/** For a value whose type the code that makes it declares. The schema holds what a reader relies on. */
function stored<Value>(schema: z.ZodType): z.ZodType<Value> {
  return schema as z.ZodType<Value>;
}

export const assetNameSchema = z.string().regex(/^[0-9a-f]{24}\.(png|jpg|json|txt)$/, 'Not an asset name');

const time = z.number().min(0).max(8.64e15);
const strings = z.array(z.string());
const size = object({ width: z.number().positive(), height: z.number().positive() });
const bounds = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const error = stored<ErrorInfo>(
  object({ code: z.string(), message: z.string(), cure: z.string().optional() }),
).nullable();

const node = object({
  index: z.int().min(0),
  parent: z.int().min(0).nullable(),
  depth: z.int().min(0),
  text: z.string(),
  desc: z.string(),
  id: z.string(),
  class: z.string(),
  package: z.string(),
  hint: z.string(),
  bounds,
  extra: z.record(z.string(), z.string()),
});

const tree = object({
  status: z.enum(['ok', 'empty', 'truncated', 'failed']),
  reason: z.string().nullable(),
  source: z.string(),
  nodes: z
    .array(node)
    .refine(
      (nodes) => nodes.every(({ index, parent }, position) => index === position && (parent ?? -1) < index),
      'Nodes are not in document order',
    ),
  capturedAt: time,
  durationMs: z.number(),
  epoch: z.number(),
});

export const storedObservationSchema = object({
  id: z.string(),
  serial: z.string(),
  at: time,
  geometry: stored<DisplayGeometry>(
    object({
      displayId: z.number(),
      input: size,
      panel: size,
      override: size.nullable(),
      rotation: z.literal([0, 1, 2, 3]),
      density: z.number().nullable(),
      systemAreas: z.array(object({ kind: z.string(), bounds })).nullable(),
      epoch: z.number(),
    }),
  ),
  picture: object({
    asset: assetNameSchema,
    mime: z.enum(['image/png', 'image/jpeg']),
    size,
    source: stored<Picture['source']>(z.string()),
    capturedAt: time,
    blank: stored<Picture['blank']>(object({ cause: z.string() }).nullable()),
  }).nullable(),
  /** A `UiTree` as JSON. */
  tree: assetNameSchema.nullable(),
  outdated: bounds.readonly().optional(),
  foreground: object({ package: z.string(), activity: z.string().nullable() }).nullable(),
});

const target = stored<ResolvedTarget>(
  object({
    by: z.string(),
    conversion: object({
      input: object({ x: z.number(), y: z.number() }),
      stages: z.array(
        object({
          space: z.string(),
          label: z.string(),
          value: z.array(z.number()),
          size: size.nullable(),
          factor: object({ x: z.number(), y: z.number() }).nullable(),
          formula: z.string(),
        }),
      ),
    }),
    observationId: z.string().nullable(),
    node: node.nullable(),
    match: object({ score: z.number(), reasons: strings }).nullable(),
  }),
);

const result = stored<StepResult>(
  object({
    stepId: z.string(),
    action: z.string(),
    status: z.enum(['done', 'failed', 'skipped', 'stopped']),
    sent: z.boolean(),
    verified: z.boolean().nullable(),
    targets: z.array(target),
    checks: z.array(
      object({ description: z.string(), passed: z.boolean().nullable(), detail: z.string().nullable() }),
    ),
    warnings: strings,
    error,
    confirmedBy: z.enum(['tree', 'video', 'picture']).optional(),
    durationMs: z.number(),
  }),
);

export const modelCallSchema = object({
  callId: z.string(),
  role: z.enum(['plan', 'locate', 'assert', 'query', 'closing']),
  model: z.string(),
  family: z.string(),
  observationId: z.string().nullable(),
  /** The pictures exactly as they were sent. */
  images: z.array(object({ asset: assetNameSchema, size })),
  request: assetNameSchema,
  /** What was asked, apart from any family's wording, so that another model can be asked the same. */
  task: z.unknown().optional(),
  reply: z.string(),
  reasoning: z.string(),
  /** Null when the endpoint reported none. */
  usage: object({ input: z.number(), output: z.number() }).nullable(),
  durationMs: z.number(),
  error,
});

export const incidentSchema = object({
  kind: z.enum(['java-crash', 'native-crash', 'anr']),
  package: z.string().nullable(),
  pid: z.number().nullable(),
  /** As the log prints it. */
  time: z.string().nullable(),
  summary: z.string(),
  stack: strings,
});

export const auditSchema = object({
  steps: z.number(),
  byTree: z.number(),
  byVision: z.number(),
  treeMisses: z.number(),
  breaches: strings,
});

export const eventBodySchema = z.discriminatedUnion('type', [
  object({
    type: z.literal('run-start'),
    kind: z.enum(['agent', 'flow', 'recording']),
    title: z.string(),
    serial: z.string(),
    planner: z.string().nullable(),
    /** The earlier runs of its conversation, oldest first. */
    follows: strings.optional(),
  }),
  object({
    type: z.literal('run-end'),
    outcome: z.enum(['passed', 'unverified', 'failed', 'stopped']),
    summary: z.string(),
    error,
    /** Why it is unverified. The summary is `claim`, which the run's driver wrote, and then this in words. */
    doubt: object({
      claim: z.string(),
      kind: z.enum(['skipped', 'failed', 'unknown', 'unchecked', 'blind']),
      stepIds: strings,
    }).optional(),
  }),
  object({ type: z.literal('observation'), observation: storedObservationSchema }),
  object({
    type: z.literal('step-start'),
    stepId: z.string(),
    actor: z.enum(['person', 'flow', 'model', 'outside-agent']),
    action: z.string(),
    args: z.unknown().optional(),
    caption: z.string(),
    /** A flow's author chose the caption. Any other step can be worded anew from its arguments. */
    titled: z.boolean().optional(),
    /** The name of the element that a person touched. */
    label: z.string().optional(),
    /** The label of the row that tells the target from its namesakes. */
    row: z.string().optional(),
    modelCallIds: strings,
    serial: z.string().optional(),
    displayId: z.number().optional(),
    reason: z.string().optional(),
    optional: z.boolean().optional(),
    search: z.boolean().optional(),
  }),
  object({ type: z.literal('step-target'), stepId: z.string(), targets: z.array(target) }),
  object({
    type: z.literal('step-end'),
    result,
    before: z.string().nullable(),
    after: z.string().nullable(),
  }),
  /** These steps failed, and a retry or an `optional` around them has made up for it. */
  object({ type: z.literal('recovered'), stepIds: strings }),
  /** A model said that it was done, and a separate call judged that. The last one of a run decides. */
  object({
    type: z.literal('closing-look'),
    claim: z.string(),
    answer: z.enum(['yes', 'no', 'unknown']),
    reason: z.string(),
    /** The checks that the run's own input made true, in plain words. */
    earned: strings,
    /** The same checks as facts. */
    clauses: z.array(stored<Check>(object({}))).optional(),
  }),
  object({ type: z.literal('model-call'), call: modelCallSchema }),
  object({ type: z.literal('incident'), incident: incidentSchema }),
  object({
    type: z.literal('logcat'),
    asset: assetNameSchema,
    lines: z.number(),
    /** This computer's time, and the phone's log time at that instant. */
    clock: object({ at: time, time: z.string() }).optional(),
  }),
  object({
    type: z.literal('subject'),
    device: z.string().nullable(),
    android: z.string().nullable(),
    apps: z.array(object({ package: z.string(), version: z.string().nullable() })),
  }),
  object({ type: z.literal('audit'), audit: auditSchema }),
  object({
    type: z.literal('note'),
    level: z.enum(['info', 'warning']),
    text: z.string(),
    /** For a view that words it anew: `approved`, `retry` or `unsent`. */
    kind: z.string().optional(),
  }),
]);

const knownTypes = new Set<string>(eventBodySchema.options.map(({ shape }) => shape.type.value));
const envelope = object({ type: z.string(), runId: z.string().nullable(), sequence: z.int(), at: time });

/** Throws a ZodError. An event of a type that is not known here is kept, and no view shows it. */
export function parseEvent(
  value: unknown,
): z.infer<typeof eventBodySchema> & Omit<z.infer<typeof envelope>, 'type'> {
  if (knownTypes.has(envelope.parse(value).type)) eventBodySchema.parse(value);
  return value as ReturnType<typeof parseEvent>;
}

export function parseStoredTree(value: unknown): UiTree {
  tree.parse(value);
  return value as UiTree;
}
