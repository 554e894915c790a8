import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { z } from 'zod';
import { TapscopeError } from '../errors';
import { blankCauses, type Observation } from '../observation';
import { TREE_LIMITS } from './limits';
import { PHONE_SOURCES, WINDOW_KINDS } from './model';
import { webElementSchema, webPageSchema } from './web/model';

export const SNAPSHOT_EXTENSION = 'tapsnap';
export const SNAPSHOT_MAX_BYTES = 128 * 1024 * 1024;
const FORMAT = 'tapscope-snapshot';
const VERSION = 1;
const MANIFEST = 'snapshot.json';
const PICTURES = { 'image/png': 'screen.png', 'image/jpeg': 'screen.jpg' } as const;

const size = z.object({ width: z.int().min(1), height: z.int().min(1) });
const bounds = z.tuple([z.int(), z.int(), z.int(), z.int()]).readonly();
const [text, flag] = [z.string(), z.boolean()];

const nodeSchema = z.object({
  index: z.int(),
  parent: z.int().min(0).nullable(),
  depth: z.int().min(0).max(TREE_LIMITS.depth),
  text,
  desc: text,
  id: text,
  class: text,
  package: text,
  hint: text,
  bounds,
  clickable: flag,
  longClickable: flag,
  scrollable: flag,
  checkable: flag,
  checked: flag,
  enabled: flag,
  focusable: flag,
  focused: flag,
  selected: flag,
  password: flag,
  extra: z.record(text, text),
  page: webPageSchema.optional(),
  web: webElementSchema.optional(),
  window: z
    .object({ kind: z.enum(WINDOW_KINDS), title: text, bounds, unread: z.literal(true).optional() })
    .optional(),
});

const treeSchema = z.object({
  status: z.enum(['ok', 'empty', 'truncated', 'failed']),
  reason: text.nullable(),
  source: z.enum([...PHONE_SOURCES, 'file']),
  nodes: z
    .array(nodeSchema)
    .max(TREE_LIMITS.nodes)
    .refine(
      (nodes) =>
        nodes.every(
          ({ index, parent, depth }, position) =>
            index === position &&
            depth === (parent === null ? 0 : (parent < index ? (nodes[parent]?.depth ?? NaN) : NaN) + 1),
        ),
      'the nodes do not form a tree',
    ),
  fallback: text.optional(),
  capturedAt: z.number(),
  durationMs: z.number(),
  epoch: z.int(),
});

const pictureSchema = z.object({
  mime: z.enum(['image/png', 'image/jpeg']),
  size,
  source: z.enum(['video', 'screencap', 'screencap-file', 'yadb', 'file', 'withheld']),
  capturedAt: z.number(),
  blank: z.object({ cause: z.enum(blankCauses) }).nullable(),
});

const manifestSchema = z.object({
  id: text,
  serial: text,
  at: z.number(),
  geometry: z.object({
    displayId: z.int(),
    input: size,
    panel: size,
    override: size.nullable(),
    rotation: z.literal([0, 1, 2, 3]),
    density: z.number().positive().nullable(),
    systemAreas: z
      .array(
        z.object({
          kind: z.enum(['status-bar', 'navigation-bar', 'cutout', 'gesture', 'keyboard']),
          bounds,
          passesTaps: z.literal(true).optional(),
        }),
      )
      .nullable(),
    letterboxed: z.literal(true).optional(),
    epoch: z.int(),
  }),
  picture: pictureSchema.nullable(),
  tree: treeSchema.nullable(),
  foreground: z.object({ package: text, activity: text.nullable() }).nullable(),
});

export const observationSchema = manifestSchema.extend({
  picture: pictureSchema
    .extend({ bytes: z.custom<Uint8Array>((value) => value instanceof Uint8Array) })
    .nullable(),
});

/** A zip of `snapshot.json` and the picture. */
export function encodeSnapshot({ picture, ...observation }: Observation): Uint8Array {
  const manifest = {
    format: FORMAT,
    version: VERSION,
    ...observation,
    picture: picture && { ...picture, bytes: undefined },
  };
  return zipSync({
    [MANIFEST]: strToU8(JSON.stringify(manifest)),
    ...(picture && { [PICTURES[picture.mime]]: [picture.bytes, { level: 0 }] }),
  });
}

export function decodeSnapshot(file: Uint8Array): Observation {
  const names = new Set<string>([MANIFEST, ...Object.values(PICTURES)]);
  let entries: Record<string, Uint8Array>;
  let manifest: unknown;
  try {
    entries = unzipSync(file, {
      filter: ({ name, originalSize }) => names.delete(name) && originalSize <= SNAPSHOT_MAX_BYTES,
    });
    manifest = JSON.parse(strFromU8(entries[MANIFEST] ?? new Uint8Array()));
  } catch {
    throw damaged(`it holds no readable ${MANIFEST}`);
  }
  const header = z.object({ format: z.literal(FORMAT), version: z.int().min(1) }).safeParse(manifest);
  if (!header.success) throw damaged('it names no format and version');
  if (header.data.version > VERSION) {
    const message = `The snapshot has format version ${header.data.version}, and this Tapscope reads up to ${VERSION}.`;
    throw new TapscopeError('newer-format', message, { cure: 'Update Tapscope.' });
  }
  const parsed = manifestSchema.safeParse(manifest);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw damaged(`${issue?.path.join('.')}: ${issue?.message}`);
  }
  const { picture, ...observation } = parsed.data;
  if (!picture) return { ...observation, picture };
  const bytes = entries[PICTURES[picture.mime]];
  if (!bytes) throw damaged('its picture is missing');
  return { ...observation, picture: { ...picture, bytes } };
}

function damaged(detail: string): TapscopeError {
  return new TapscopeError('unreadable-file', `The file is not a whole Tapscope snapshot: ${detail}.`, {
    cure: 'Save or copy it again.',
  });
}
