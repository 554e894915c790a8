import { PlanCache } from '@main/agent/plan-cache';
import { checkUserActions, clearPlanCache, retryStep, runAgent } from '@shared/commands/agent';
import { implement, type Command } from '../command';
import type { Services } from '../services';
import { createLookingCommands } from './looking';
import { retryStoredStep } from './retry';
import { runPrompt } from './run';
import { UserActions } from './user-actions';

export function createAgentCommands(services: Services): Command[] {
  const userActions = new UserActions(services);
  return [
    ...createLookingCommands(services),
    implement(runAgent, (request, context) => runPrompt(services, userActions, request, context)),
    implement(retryStep, async (request, context) => {
      await userActions.load();
      return retryStoredStep(services, request, context);
    }),
    implement(checkUserActions, () => userActions.load()),
    implement(clearPlanCache, () => new PlanCache(services.home).clear()),
  ];
}
