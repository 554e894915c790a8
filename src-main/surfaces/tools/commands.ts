import { implement, type Command } from '@main/commands/command';
import type { Services } from '@main/commands/services';
import { describeApi } from '@shared/commands/api';
import { createActingTools } from './act';
import { createLookingTools } from './look';
import { describeCommands } from './offered';
import { createShotCommands } from './shots';
import { createStateTools } from './state';

export function createToolCommands(services: Services): Command[] {
  return [
    ...createStateTools(services),
    ...createLookingTools(),
    ...createActingTools(services),
    ...createShotCommands(services),
    implement(describeApi, () => describeCommands(services.table.specs('api'))),
  ];
}
