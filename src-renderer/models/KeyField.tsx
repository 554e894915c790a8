import { useState, type ReactNode } from 'react';
import { setModelKey } from '@shared/commands/models';
import { call } from '../bridge';
import { attempt, Button, InputField } from '../ui';

interface KeyFieldProps {
  baseUrl: string;
  saved: boolean;
  lasting: boolean;
  onSaved: () => void;
}

/** A key goes one way: once it is saved, the window knows only that there is one. */
export function KeyField({ baseUrl, saved, lasting, onSaved }: KeyFieldProps): ReactNode {
  const [typed, setTyped] = useState('');
  const store = (key: string | null): void =>
    attempt(async () => {
      await call(setModelKey, { baseUrl, key });
      setTyped('');
      onSaved();
    });
  const storeTyped = (): void => {
    if (typed.trim() !== '') store(typed);
  };
  const keeping = lasting
    ? 'Kept by the system’s keychain, for this server alone.'
    : 'This system has no keychain, so the key is kept until Tapscope closes.';
  return (
    <div className="row top models-key">
      <InputField
        label="API key"
        hint={keeping}
        type="password"
        autoComplete="off"
        placeholder={saved ? 'Saved. Type another to replace it' : 'None. Local servers need none'}
        value={typed}
        onText={setTyped}
        onBlur={storeTyped}
        onKeyDown={({ key }) => key === 'Enter' && storeTyped()}
      />
      {saved && <Button onClick={() => store(null)}>Forget</Button>}
    </div>
  );
}
