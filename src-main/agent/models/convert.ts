import type { ConvertedAnswer, Reading } from '@shared/commands/coordinates';
import { toErrorInfo } from '@shared/errors';
import { traceAnswer } from '@shared/geometry/answer';
import { distance } from '@shared/geometry/bounds';
import { describeConvention } from '@shared/geometry/convention';
import { roundThroughDp } from '@shared/geometry/display';
import { planModelImage } from '@shared/geometry/model-image';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { Family } from './families';
import { planPicture } from './picture';

export interface ConvertRequest {
  answer: unknown;
  geometry: DisplayGeometry;
  shrink: number;
  asSent?: boolean;
}

export function convertAnswer(
  family: Family,
  { answer, geometry, shrink, asSent }: ConvertRequest,
): ConvertedAnswer {
  const { input: screen, density } = geometry;
  const image = asSent
    ? planPicture({ family, shrink, maxLongSide: null }, screen)
    : planModelImage(screen, { shrink, padTo: family.padTo });
  const { input, stages } = traceAnswer(answer, family.convention, image, geometry);
  const rounded = density === null ? null : roundThroughDp(input, screen, density);
  return {
    input: [input.x, input.y],
    stages,
    image,
    throughDp: rounded && {
      dp: [rounded.dp.x, rounded.dp.y],
      input: [rounded.input.x, rounded.input.y],
      error: distance(rounded.input, input),
    },
  };
}

/** Families that read an answer alike share one reading. */
export function readEveryWay(families: Family[], request: ConvertRequest): Reading[] {
  const readings = new Map<string, Reading>();
  for (const family of families) {
    const { padTo = 1 } = family;
    const convention = describeConvention(family.convention) + (padTo > 1 ? `, padded to ${padTo}` : '');
    const fresh: Reading = { families: [], convention, landing: null, refusal: null };
    try {
      fresh.landing = convertAnswer(family, request);
    } catch (error) {
      fresh.refusal = toErrorInfo(error);
    }
    const key = `${convention} ${fresh.landing?.input.join()}`;
    const reading = readings.get(key) ?? fresh;
    reading.families.push(family.name);
    readings.set(key, reading);
  }
  return [...readings.values()];
}
