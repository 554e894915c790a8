import type { ReactNode } from 'react';
import type { ModelStatus } from '@shared/commands/models';
import { endpointSchema, modelPresets, presetAt, type Endpoint } from '@shared/settings/models';
import { InputField, Notice, SelectField } from '../ui';
import { CustomFamilyFields } from './CustomFamilyFields';
import { KeyField } from './KeyField';
import { ModelNameField } from './ModelNameField';
import { NumberField } from './NumberField';

const formats = { openai: 'OpenAI-compatible', anthropic: 'Anthropic', gemini: 'Gemini' };

interface EndpointFieldsProps {
  slot: 'planner' | 'locator';
  value: Endpoint;
  status: ModelStatus;
  onChange: (value: Endpoint) => void;
  onKeySaved: () => void;
}

export function EndpointFields({
  slot,
  value,
  status,
  onChange,
  onKeySaved,
}: EndpointFieldsProps): ReactNode {
  const change = (patch: Partial<Endpoint>): void => onChange({ ...value, ...patch });
  const preset = presetAt(value.baseUrl);
  const inEffect = status[slot];
  const familyName = value.family || inEffect?.family;
  const family = status.families.find(({ name }) => name === familyName);
  const unrecognised = value.family === '' && familyName === 'custom';
  const familyHint = unrecognised
    ? 'The name is not a known one, so pixels are asked for. Calibrate to check.'
    : family && `${family.name}: ${family.convention}`;
  return (
    <>
      {inEffect && inEffect.variables.length > 0 && (
        <Notice tone="warning">
          The environment overrides these settings: {inEffect.variables.join(', ')}. In effect:{' '}
          {inEffect.name} at {inEffect.baseUrl}.
        </Notice>
      )}
      <div className="models-grid">
        <SelectField
          label="Preset"
          value={preset?.label ?? ''}
          options={[
            { value: '', label: 'Another server' },
            ...modelPresets.map(({ label }) => ({ value: label, label })),
          ]}
          onChange={(label) => {
            const chosen = modelPresets.find((each) => each.label === label);
            change({
              provider: chosen?.provider ?? 'openai',
              baseUrl: chosen?.baseUrl ?? '',
              maxLongSide: null,
            });
          }}
        />
        <SelectField
          label="Wire format"
          value={value.provider}
          options={formats}
          onChange={(provider) => change({ provider })}
        />
        <InputField
          label="Address"
          spellCheck={false}
          maxLength={2000}
          placeholder="http://127.0.0.1:11434/v1"
          value={value.baseUrl}
          onText={(text) => change({ baseUrl: text })}
        />
        <ModelNameField
          key={`${value.provider} ${value.baseUrl} ${status.savedKeys[slot]}`}
          slot={slot}
          value={value.name}
          hasServer={value.baseUrl.trim() !== ''}
          onChange={(name) => change({ name })}
        />
        <KeyField
          baseUrl={value.baseUrl.trim()}
          saved={status.savedKeys[slot]}
          lasting={status.keysLast}
          onSaved={onKeySaved}
        />
        <SelectField
          label="Family"
          hint={familyHint}
          value={value.family}
          options={[
            { value: '', label: 'From the model’s name' },
            ...status.families.map(({ name, aliases }) => ({
              value: name,
              label: [name, ...aliases].join(', '),
            })),
            { value: 'custom', label: 'User-defined' },
          ]}
          onChange={(next) => change({ family: next })}
        />
        <InputField
          label="Proxy"
          spellCheck={false}
          maxLength={2000}
          placeholder="http://host:port or socks5://host:port"
          value={value.proxy}
          onText={(text) => change({ proxy: text })}
        />
        <NumberField
          label="Longest side of a picture"
          placeholder="What the provider leaves alone"
          schema={endpointSchema.shape.maxLongSide}
          value={value.maxLongSide}
          onChange={(maxLongSide) => change({ maxLongSide })}
        />
      </div>
      {preset?.raiseContext && (
        <p className="hint">
          {preset.label} may give a model only 4,096 tokens of context. An ordinary step fits in that, but a
          crowded screen or a long task may not. {preset.raiseContext}
        </p>
      )}
      {value.family === 'custom' && (
        <CustomFamilyFields value={value.custom} onChange={(custom) => change({ custom })} />
      )}
    </>
  );
}
