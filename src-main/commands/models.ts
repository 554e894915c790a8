import { calibrateModel } from '@main/agent/models/calibrate';
import { requireModel, resolveModel, type ModelSources } from '@main/agent/models/config';
import { testConnection } from '@main/agent/models/connection-test';
import { describeFamily, families } from '@main/agent/models/families';
import { localModels } from '@main/agent/models/local-models';
import * as specs from '@shared/commands/models';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { modelKeyName, modelSettings, type ModelRole } from '@shared/settings/models';
import { implement, type Command, type Services } from './command';

function readStatus(sources: ModelSources): specs.ModelStatus {
  const { settings, secrets } = sources;
  let problem: specs.ModelStatus['problem'] = null;
  const summarise = (role: ModelRole): specs.ModelSummary | null => {
    try {
      const config = resolveModel(role, sources);
      if (!config) return null;
      const { name, baseUrl, family, unknownConvention, apiKey, variables } = config;
      return { name, baseUrl, family: family.name, unknownConvention, hasKey: apiKey !== null, variables };
    } catch (error) {
      problem ??= toErrorInfo(error);
      return null;
    }
  };
  const saved = settings.get(modelSettings);
  const hasKey = (baseUrl: string): boolean => secrets.get(modelKeyName(baseUrl)) !== null;
  return {
    planner: summarise('planner'),
    locator: summarise('locator'),
    problem,
    savedKeys: { planner: hasKey(saved.planner.baseUrl), locator: hasKey(saved.locator.baseUrl) },
    keysLast: secrets.lasting,
    families: families.map((family) => ({
      name: family.name,
      aliases: family.aliases ?? [],
      convention: describeFamily(family),
    })),
  };
}

export function createModelCommands({ settings, secrets }: Services): Command[] {
  return [
    implement(specs.modelStatus, (_, { env }) => readStatus({ settings, secrets, env })),
    implement(specs.setModelKey, ({ baseUrl, key }) => secrets.set(modelKeyName(baseUrl), key)),
    implement(specs.listModels, async ({ role }, { env, systemProxy, signal }) => {
      const config = resolveModel(role, { settings, secrets, env, systemProxy }, { serverOnly: true });
      if (!config) {
        throw new TapscopeError('no-model', 'No model server is set up.', {
          cure: 'Choose a preset in Settings, under Models, or set TAPSCOPE_MODEL_BASE_URL.',
        });
      }
      const { listServerModels } = await import('@main/agent/models/model-list');
      return listServerModels(config, signal);
    }),
    implement(specs.findLocalModels, (_, { env, signal }) => localModels(env.TAPSCOPE_LOCAL_SERVERS, signal)),
    implement(specs.testModel, ({ role }, { env, systemProxy, signal }) =>
      testConnection(requireModel(role, { settings, secrets, env, systemProxy }), signal),
    ),
    implement(specs.calibrate, async ({ role, save, ...options }, { env, systemProxy, signal, progress }) => {
      const config = requireModel(role, { settings, secrets, env, systemProxy });
      const result = await calibrateModel(config, { ...options, signal, progress });
      if (!save || !result.proposal) return result;
      await settings.update(modelSettings, { [result.proposal.slot]: result.proposal.endpoint });
      return { ...result, saved: true };
    }),
  ];
}
