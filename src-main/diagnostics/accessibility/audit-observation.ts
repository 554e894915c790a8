import { exactScreen } from '@main/device/exact-screen';
import { loadSharp } from '@main/device/images';
import type { Phone } from '@main/device/phone';
import { LARGE_NODES, runJob } from '@main/support/jobs';
import type { ScreenPixels } from '@shared/accessibility/ink';
import type { Audit } from '@shared/accessibility/model';
import { TapscopeError } from '@shared/errors';
import { sameSize } from '@shared/geometry/sizes';
import type { Observation } from '@shared/observation';
import { auditJob } from './audit-job';

/** Below this share of the screen's width, text is too blurred to measure. */
const SMALLEST_PICTURE = 0.6;

export interface AuditedScreen extends Audit {
  observation: Observation;
}

export async function screenToAudit(phone: Phone, signal: AbortSignal): Promise<Observation> {
  const { observation, hasMoved } = await exactScreen(phone, signal);
  // Contrast measured under boxes that have moved would be of something else.
  return hasMoved ? { ...observation, picture: null } : observation;
}

export async function pixelsOf({ picture, geometry: { input } }: Observation): Promise<ScreenPixels | null> {
  if (!picture || picture.blank || picture.size.width < input.width * SMALLEST_PICTURE) return null;
  const sharp = await loadSharp();
  const data = await sharp(picture.bytes)
    .resize({ ...input, fit: 'fill' })
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer();
  const exact = picture.mime === 'image/png' && picture.source !== 'video' && sameSize(picture.size, input);
  return { ...input, data, exact };
}

export async function auditObservation(
  observation: Observation,
  accepted: ReadonlySet<string>,
  signal: AbortSignal,
  decoded?: ScreenPixels | null,
): Promise<AuditedScreen> {
  const { tree, geometry } = observation;
  if (!tree || tree.status === 'failed' || tree.status === 'empty') {
    throw new TapscopeError(
      tree?.status === 'empty' ? 'tree-empty' : 'tree-failed',
      `Accessibility cannot be checked without the screen’s tree. ${tree?.reason ?? 'Give a tree beside the picture.'}`,
    );
  }
  const pixels = decoded === undefined ? await pixelsOf(observation) : decoded;
  const isLarge = tree.nodes.length > LARGE_NODES;
  return {
    ...(await runJob(auditJob, [tree, geometry, pixels, accepted], { isLarge, signal })),
    observation,
  };
}
