import { importRun } from '@main/runs/archive';
import { policyOf } from '@main/steps/caller';
import { installedPath } from '@main/support/installation';
import { listSecrets, openExampleRun, setSecret, shareSecret } from '@shared/commands/prompts';
import { implement, type Command, type Services } from './command';

/** Each import gets a new id, so the example is known by its prompt. */
const examplePrompt =
  'Sign in to Shop as ada@example.com with ${SHOP_PASSWORD}, put the cheapest lamp in the cart, and tell me what it costs.';

export function createPromptCommands({ secrets, vault, runs }: Services): Command[] {
  return [
    implement(setSecret, ({ name, value }) => vault.save(name, value)),
    implement(shareSecret, ({ name, revoke }) => vault.share(name, !revoke)),
    implement(listSecrets, (_, context) => ({
      names: policyOf(context).outside ? vault.shared : vault.saved,
      shared: vault.shared,
      lasting: secrets.lasting,
    })),
    implement(openExampleRun, async () => {
      const stored = (await runs.list()).find(({ imported, title }) => imported && title === examplePrompt);
      const { id } = stored ?? (await importRun(runs, installedPath('resources/runs/example.tapscope')));
      return { runId: id };
    }),
  ];
}
