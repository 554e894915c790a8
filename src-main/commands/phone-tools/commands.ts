import { implement, type Command, type Services } from '../command';
import { describeApi } from '@shared/commands/api';
import { createActingTools } from './act';
import { createInspectingTools } from './inspect';
import { createLookingTools } from './look';
import { describeCommands } from './offered';
import { createShotCommands } from './shots';
import { createStateTools } from './state';

export function createToolCommands(services: Services): Command[] {
  return [
    ...createStateTools(services),
    ...createLookingTools(),
    ...createInspectingTools(services),
    ...createActingTools(services),
    ...createShotCommands(services),
    implement(describeApi, () => describeCommands(services.table.specs('api'))),
  ];
}
