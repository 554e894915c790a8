import { z } from 'zod';
import type { RunEvent } from '../events';
import type { UiTree } from '../tree/model';

// Objects are loose, so that a field added within one format version passes through.
const { looseObject: object } = z;

export const assetNameSchema = z.string().regex(/^[0-9a-f]{24}\.(png|jpg|json|txt)$/, 'Not an asset name');

const time = z.number().min(0).max(8.64e15);
const strings = z.array(z.string());
const size = object({ width: z.number().positive(), height: z.number().positive() });
const bounds = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const error = object({ code: z.string(), message: z.string(), cure: z.string().optional() }).nullable();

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

const observation = object({
  id: z.string(),
  serial: z.string(),
  at: time,
  geometry: object({
    displayId: z.number(),
    input: size,
    panel: size,
    override: size.nullable(),
    rotation: z.literal([0, 1, 2, 3]),
    density: z.number().nullable(),
    systemAreas: z.array(object({ kind: z.string(), bounds })).nullable(),
    epoch: z.number(),
  }),
  picture: object({
    asset: assetNameSchema,
    mime: z.enum(['image/png', 'image/jpeg']),
    size,
    source: z.string(),
    capturedAt: time,
    blank: object({ cause: z.string() }).nullable(),
  }).nullable(),
  tree: assetNameSchema.nullable(),
  foreground: object({ package: z.string(), activity: z.string().nullable() }).nullable(),
});

const target = object({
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
});

const bodies: Record<string, z.ZodType> = {
  'run-start': object({
    kind: z.enum(['agent', 'flow', 'recording']),
    title: z.string(),
    serial: z.string(),
    planner: z.string().nullable(),
  }),
  'run-end': object({
    outcome: z.enum(['passed', 'unverified', 'failed', 'stopped']),
    summary: z.string(),
    error,
  }),
  observation: object({ observation }),
  'step-start': object({
    stepId: z.string(),
    actor: z.string(),
    action: z.string(),
    caption: z.string(),
    modelCallIds: strings,
  }),
  'step-target': object({ stepId: z.string(), targets: z.array(target) }),
  'step-end': object({
    result: object({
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
      durationMs: z.number(),
    }),
    before: z.string().nullable(),
    after: z.string().nullable(),
  }),
  'model-call': object({
    call: object({
      callId: z.string(),
      role: z.string(),
      model: z.string(),
      family: z.string(),
      observationId: z.string().nullable(),
      images: z.array(object({ asset: assetNameSchema, size })),
      request: assetNameSchema,
      reply: z.string(),
      reasoning: z.string(),
      usage: object({ input: z.number(), output: z.number() }).nullable(),
      durationMs: z.number(),
      error,
    }),
  }),
  incident: object({
    incident: object({
      kind: z.enum(['java-crash', 'native-crash', 'anr']),
      package: z.string().nullable(),
      pid: z.number().nullable(),
      time: z.string().nullable(),
      summary: z.string(),
      stack: strings,
    }),
  }),
  logcat: object({ asset: assetNameSchema, lines: z.number() }),
  audit: object({
    audit: object({
      steps: z.number(),
      byTree: z.number(),
      byVision: z.number(),
      treeMisses: z.number(),
      breaches: strings,
    }),
  }),
  note: object({ level: z.enum(['info', 'warning']), text: z.string() }),
};

const envelope = object({ type: z.string(), runId: z.string().nullable(), sequence: z.int(), at: time });

/** Throws a ZodError. An event of a type that is not known here is kept, and no view shows it. */
export function parseEvent(value: unknown): RunEvent {
  const { type } = envelope.parse(value);
  if (Object.hasOwn(bodies, type)) bodies[type]?.parse(value);
  return value as RunEvent;
}

export function parseStoredTree(value: unknown): UiTree {
  tree.parse(value);
  return value as UiTree;
}
