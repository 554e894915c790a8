import { convertAnswer, readEveryWay } from '@main/agent/models/convert';
import { families, findFamily } from '@main/agent/models/families';
import { convert, diagnosePairs, takeThumbnail } from '@shared/commands/coordinates';
import { toErrorInfo, TapscopeError } from '@shared/errors';
import { readAnswerNumbers } from '@shared/geometry/answer-numbers';
import { plainGeometry } from '@shared/geometry/display';
import { diagnoseOffset } from '@shared/geometry/offset/doctor';
import { readPairs } from '@shared/geometry/offset/read-pairs';
import { capLongSide } from '@shared/geometry/sizes';
import { modelSettings } from '@shared/settings/models';
import { implement, type Command } from './command';
import type { Services } from './services';

/** An argument with no point in it is a wrong call, where the same reply from a model is a failed step. */
function checkReadable(answer: unknown): void {
  try {
    readAnswerNumbers(answer);
  } catch (error) {
    throw TapscopeError.from({ ...toErrorInfo(error), code: 'usage' });
  }
}

export function createCoordinatesCommands({ settings }: Services): Command[] {
  return [
    implement(convert, ({ family, screen, density, custom, answer, ...rest }) => {
      checkReadable(answer);
      const models = settings.get(modelSettings);
      const declared = custom ?? models[models.separateLocator ? 'locator' : 'planner'].custom;
      const request = { ...rest, answer, geometry: plainGeometry(screen, density) };
      if (family !== 'all') return convertAnswer(findFamily(family, declared), request);
      return { readings: readEveryWay([...families, findFamily('custom', declared)], request) };
    }),
    implement(takeThumbnail, async (_, context) => {
      const phone = await context.phone();
      const size = capLongSide((await phone.geometry()).input, 800);
      return phone.capture({ size, mime: 'image/jpeg', signal: context.signal });
    }),
    implement(diagnosePairs, ({ pairs, ...facts }) => diagnoseOffset(readPairs(pairs), facts)),
  ];
}
