import { useId, useState, type ReactNode } from 'react';
import { listModels } from '@shared/commands/models';
import { countOf } from '@shared/runs/timeline';
import { call } from '../bridge';
import { errorInWindow, Field, Input } from '../ui';

interface ModelNameFieldProps {
  slot: 'planner' | 'locator';
  value: string;
  hasServer: boolean;
  onChange: (name: string) => void;
}

/** Offers the server's own models, which it asks for when the field is entered. Any name can still be typed. */
export function ModelNameField({ slot, value, hasServer, onChange }: ModelNameFieldProps): ReactNode {
  const listId = useId();
  const [models, setModels] = useState<Array<{ name: string; family: string | null }>>([]);
  const [hint, setHint] = useState<string>();
  const list = (): void => {
    if (!hasServer || models.length > 0) return;
    setHint('Asking the server for its models…');
    call(listModels, { role: slot }).then(
      (listed) => {
        setModels(listed);
        setHint(`The server has ${countOf(listed.length, 'model')}.`);
      },
      (error: unknown) => setHint(`No list: ${errorInWindow(error)}`),
    );
  };
  return (
    <Field label="Model name" hint={hint}>
      <Input
        spellCheck={false}
        maxLength={500}
        list={listId}
        placeholder="Choose from the server’s list, or type"
        value={value}
        onFocus={list}
        onText={onChange}
      />
      <datalist id={listId}>
        {models.map(({ name, family }) => (
          <option key={name} value={name}>
            {family ? `family ${family}` : name}
          </option>
        ))}
      </datalist>
    </Field>
  );
}
