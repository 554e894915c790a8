import { Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { findLocalModels, type LocalModel } from '@shared/commands/models';
import { endpointSchema, modelSettings } from '@shared/settings/models';
import { call, useSettings } from '../bridge';
import { Button, toast, useReturns, useWork } from '../ui';
import { useModelStatus } from './use-model-status';

const MOST_OFFERED = 6;

function Offer(): ReactNode {
  const [models, setModels] = useState<LocalModel[]>([]);
  const [, update] = useSettings(modelSettings);
  const choose = async ({ baseUrl, name }: LocalModel): Promise<void> => {
    await update({ planner: endpointSchema.parse({ baseUrl, name }) });
    toast(`${name} now plans your prompts.`);
  };
  // Whoever starts Ollama meanwhile comes back to this window.
  useWork(async () => setModels(await call(findLocalModels, {})), [useReturns()]);
  if (models.length === 0) return null;
  return (
    <section className="local-models" aria-label="Models on this computer">
      <p className="muted">Let a model on this computer drive. It needs no key.</p>
      <div className="row wrap">
        {models.slice(0, MOST_OFFERED).map((model) => (
          <Button key={`${model.baseUrl} ${model.name}`} icon={Sparkles} run={() => choose(model)}>
            Use {model.name} ({model.server})
          </Button>
        ))}
      </div>
    </section>
  );
}

/** Offered while no model is set up. */
export function LocalModels(): ReactNode {
  const [status] = useModelStatus();
  return status && !status.planner && !status.problem && <Offer />;
}
