import { useState, type ReactNode } from 'react';
import { modelSettings, type ModelSettings } from '@shared/settings/models';
import { useSettings } from '../bridge';
import { attempt, ErrorNotice, Section, SelectField, Spinner, Toggle } from '../ui';
import { EndpointFields } from './EndpointFields';
import { ModelChecks } from './ModelChecks';
import { NumberField } from './NumberField';
import { useModelStatus } from './use-model-status';

const { shape } = modelSettings.schema;

const thinkingLevels = { off: 'Off, or the lowest', on: 'On', provider: 'As the provider decides' };

const limits = [
  ['maxOutputTokens', 'Longest reply, tokens', 'Thinking counts towards it.'],
  ['shrink', 'Shrink', 'Divides a picture’s sides. Fewer tokens, coarser aim.'],
  ['timeoutSeconds', 'Time-out, seconds', 'For one whole reply.'],
  ['retries', 'Retries', 'After 429, 5xx or a broken connection.'],
] as const;

export function ModelsPage(): ReactNode {
  const [stored, update] = useSettings(modelSettings);
  // The stored value comes back a moment after each key press, which would move the caret.
  const [edits, setEdits] = useState<Partial<ModelSettings>>({});
  const [status, refresh] = useModelStatus();
  if (!status) return <Spinner label="Loading" />;
  const settings = { ...stored, ...edits };
  const save = (patch: Partial<ModelSettings>): Promise<void> => {
    setEdits((before) => ({ ...before, ...patch }));
    return update(patch);
  };
  const change = (patch: Partial<ModelSettings>): void => attempt(() => save(patch));

  const endpoint = (slot: 'planner' | 'locator'): ReactNode => (
    <>
      <EndpointFields
        slot={slot}
        value={settings[slot]}
        status={status}
        onChange={(value) => change({ [slot]: value })}
        onKeySaved={refresh}
      />
      <ModelChecks
        key={`${settings[slot].baseUrl} ${settings[slot].name}`}
        slot={slot}
        onCorrect={(proposal) => save({ [proposal.slot]: proposal.endpoint })}
      />
    </>
  );
  return (
    <>
      <Section title={settings.separateLocator ? 'Planner' : 'Model'}>
        {!status.planner && !status.problem && (
          <p className="muted">
            With no model, a prompt is read as plain steps, such as: open Shop, tap “Cart”.
          </p>
        )}
        {endpoint('planner')}
        <ErrorNotice error={status.problem} />
      </Section>
      <Section title="Locator">
        <Toggle
          label="Locate with another model"
          hint="The planner says what to tap, and this one finds it in the picture."
          checked={settings.separateLocator}
          onChange={(separateLocator) => change({ separateLocator })}
        />
        {settings.separateLocator && endpoint('locator')}
      </Section>
      <Section title="Requests">
        <div className="models-grid">
          <SelectField
            label="Thinking"
            hint="It makes every step slower and dearer."
            value={settings.thinking}
            options={thinkingLevels}
            onChange={(thinking) => change({ thinking })}
          />
          {limits.map(([name, label, hint]) => (
            <NumberField
              key={name}
              label={label}
              hint={hint}
              schema={shape[name]}
              value={settings[name]}
              onChange={(value) => change({ [name]: value })}
            />
          ))}
        </div>
      </Section>
    </>
  );
}
