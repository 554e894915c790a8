import { PlanCache } from '@main/agent/plan-cache';
import { checkUserActions, clearPlanCache, plannerStatus, retryStep, runAgent } from '@shared/commands/agent';
import { describeError } from '@shared/errors';
import { agentSettings } from '@shared/settings/agent';
import { implement, type Command } from '../command';
import type { Services } from '../services';
import { createLookingCommands } from './looking';
import { findModel } from './models';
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
    implement(plannerStatus, (_, context) => {
      const { policy } = services.settings.get(agentSettings);
      try {
        const model = findModel(services, context, 'planner');
        return {
          model: model?.name ?? null,
          policy: model?.family.native ? 'vision-only' : policy,
          problem: null,
        };
      } catch (error) {
        return { model: null, policy, problem: describeError(error) };
      }
    }),
  ];
}
