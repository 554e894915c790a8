import { convertAnswer, readEveryWay } from '@main/agent/models/convert';
import { families, findFamily } from '@main/agent/models/families';
import { convert } from '@shared/commands/coordinates';
import { toErrorInfo, TapscopeError } from '@shared/errors';
import { readAnswerNumbers } from '@shared/geometry/answer-numbers';
import { plainGeometry } from '@shared/geometry/display';
import { modelSettings, type CustomFamily } from '@shared/settings/models';
import type { Settings } from '@shared/settings/section';
import { implement, type Command } from './command';

/** An argument with no point in it is a wrong call, where the same reply from a model is a failed step. */
function checkReadable(answer: unknown): void {
  try {
    readAnswerNumbers(answer);
  } catch (error) {
    throw TapscopeError.from({ ...toErrorInfo(error), code: 'usage' });
  }
}

/** In a file of its own, since the command line runs it without building a host. */
export function createConvertCommand({ openSettings }: { openSettings: () => Promise<Settings> }): Command {
  const ownFamily = async (): Promise<CustomFamily> => {
    const models = (await openSettings()).get(modelSettings);
    return models[models.separateLocator ? 'locator' : 'planner'].custom;
  };
  return implement(convert, async ({ family, screen, density, custom, answer, ...rest }) => {
    checkReadable(answer);
    const isKnown = family !== 'all' && findFamily(family).name !== 'custom';
    const declared = custom ?? (isKnown ? undefined : await ownFamily());
    const request = { ...rest, answer, geometry: plainGeometry(screen, density) };
    if (family !== 'all') return convertAnswer(findFamily(family, declared), request);
    return { readings: readEveryWay([...families, findFamily('custom', declared)], request) };
  });
}
