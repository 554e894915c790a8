import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { z } from 'zod';
import { TapscopeError } from '../errors';
import { geometrySchema } from '../geometry/schema';
import { foregroundSchema, type Observation, pictureSchema } from '../observation';
import { treeSchema } from './schema';

export const SNAPSHOT_EXTENSION = 'tapsnap';
export const SNAPSHOT_MAX_BYTES = 128 * 1024 * 1024;
const FORMAT = 'tapscope-snapshot';
const VERSION = 1;
const MANIFEST = 'snapshot.json';
const PICTURES = { 'image/png': 'screen.png', 'image/jpeg': 'screen.jpg' } as const;

const manifestSchema = z.object({
  id: z.string(),
  serial: z.string(),
  at: z.number(),
  geometry: geometrySchema,
  picture: pictureSchema.nullable(),
  tree: treeSchema.nullable(),
  foreground: foregroundSchema.nullable(),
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
