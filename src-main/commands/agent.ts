import { loadSdks } from '@main/agent/models/client';
import { PlanCache } from '@main/agent/plan-cache';
import { implement, onPhone, type Command, type Services } from './command';
import { warmSharp } from '@main/device/images';
import { judge, locate, query } from '@main/agent/actions/reading';
import { watch } from '@main/agent/actions/watch';
import * as specs from '@shared/commands/agent';
import { retryStoredStep } from '@main/agent/retry';
import { runPrompt } from '@main/agent/run-prompt';
import { implementStep } from './actions';
import { UserActions } from './user-actions';

export function createAgentCommands(services: Services): Command[] {
  const userActions = new UserActions(services);
  return [
    implement(specs.locateElement, async (args, context) => (await locate(services, args, context)).located),
    implementStep(services, specs.judge, judge),
    implementStep(services, specs.query, query),
    implementStep(services, specs.watch, watch),
    implement(specs.runAgent, (request, context) => runPrompt(services, userActions, request, context)),
    onPhone(specs.preparePrompt, async (phone, _, { signal }) => {
      const readTrees = async (): Promise<void> => {
        if (await phone.device.sources.isWelcome(phone.displayId, signal)) phone.trees.warm();
      };
      await Promise.all([readTrees(), loadSdks(), warmSharp(), phone.warm()]);
    }),
    implement(specs.retryStep, async (request, context) => {
      await userActions.load();
      return retryStoredStep(services, request, context);
    }),
    implement(specs.checkUserActions, () => userActions.load()),
    implement(specs.clearPlanCache, () => new PlanCache(services.home).clear()),
  ];
}
