import type { ReactNode } from 'react';
import { checkUserActions, clearPlanCache } from '@shared/commands/agent';
import { agentSettings } from '@shared/settings/agent';
import { call, pickOpen, useSettings } from '../bridge';
import {
  attempt,
  Button,
  ErrorNotice,
  Field,
  Notice,
  Section,
  InputField,
  SelectField,
  toast,
  Toggle,
  useAnswer,
} from '../ui';
import { SavedSecrets } from './SavedSecrets';

const policies = [
  {
    value: 'tree-first',
    label: 'Tree first',
    hint: 'Targets come from the tree. After a miss the picture is tried once.',
  },
  { value: 'tree-only', label: 'Tree only', hint: 'No picture is sent, so a text model will do.' },
  { value: 'vision-only', label: 'Vision only', hint: 'The model sees only the picture.' },
] as const;

const locateModes = [
  { value: 'plan', label: 'In the plan', hint: 'The planner gives the coordinates itself.' },
  { value: 'second-call', label: 'By a second call', hint: 'The planner describes, and the locator finds.' },
  { value: 'deep', label: 'Deeply', hint: 'A first guess is cropped, enlarged twice and located again.' },
] as const;

const limits = [
  ['maxSteps', 'Steps'],
  ['maxSeconds', 'Seconds'],
  ['maxTokens', 'Tokens'],
] as const;

function OwnActions({ path, save }: { path: string; save: (path: string) => Promise<void> }): ReactNode {
  const { value: names, error } = useAnswer(path, () => call(checkUserActions, {}));
  const choose = async (): Promise<void> => {
    const [chosen] = await pickOpen({
      title: 'Choose a module of actions',
      filters: [{ name: 'JavaScript', extensions: ['mjs', 'js', 'cjs'] }],
    });
    if (chosen) await save(chosen);
  };
  return (
    <Section
      title="Your own actions"
      actions={
        <Button small run={choose}>
          Choose a module…
        </Button>
      }
    >
      <InputField
        key={path}
        label="Module"
        hint="It runs with your rights on this computer. docs/agent.md has an example."
        placeholder="/path/to/actions.mjs"
        defaultValue={path}
        onDone={(text) => save(text.trim())}
      />
      <ErrorNotice error={error} />
      {path && names && <Notice tone="success">Loaded: {names.join(', ') || 'no actions'}.</Notice>}
    </Section>
  );
}

export function AgentPage(): ReactNode {
  const [settings, update] = useSettings(agentSettings);
  const emptyCache = async (): Promise<void> => {
    await call(clearPlanCache, {});
    toast('The plan cache is empty.');
  };
  return (
    <>
      <Section title="Finding targets">
        <SelectField
          label="Policy"
          value={settings.policy}
          options={policies}
          onChange={(policy) => update({ policy })}
        />
        <SelectField
          label="Locate visual targets"
          value={settings.locate}
          options={locateModes}
          onChange={(locate) => update({ locate })}
        />
        <Toggle
          label="Strict"
          hint="A breach of the policy fails the run."
          checked={settings.strict}
          onChange={(strict) => update({ strict })}
        />
      </Section>
      <Section title="Limits of a model’s run">
        <div className="equal-columns agent-limits">
          {limits.map(([name, label]) => (
            <InputField
              key={name}
              label={label}
              type="number"
              min={1}
              defaultValue={settings[name]}
              onDone={(text) => update({ [name]: Number(text) })}
            />
          ))}
        </div>
      </Section>
      <Section
        title="Planning"
        actions={
          <Button small run={emptyCache}>
            Empty the cache
          </Button>
        }
      >
        <Field label="Background" hint="Sent to the model with every prompt.">
          <textarea
            rows={3}
            placeholder="Close any cookie banner first."
            defaultValue={settings.context}
            onBlur={({ target }) => attempt(() => update({ context: target.value }))}
          />
        </Field>
        <Toggle
          label="Cache plans"
          hint="A prompt that passed is replayed with no model calls, for as long as it fits the screen."
          checked={settings.cache}
          onChange={(cache) => update({ cache })}
        />
      </Section>
      <SavedSecrets />
      <OwnActions path={settings.actionsModule} save={(actionsModule) => update({ actionsModule })} />
    </>
  );
}
