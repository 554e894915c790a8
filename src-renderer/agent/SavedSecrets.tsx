import { Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { listSecrets, setSecret, shareSecret } from '@shared/commands/prompts';
import { call } from '../bridge';
import { attempt, Button, IconButton, Notice, Section } from '../ui';

const blank = { name: '', value: '' };

export function SavedSecrets(): ReactNode {
  const [{ names, shared, lasting }, setSaved] = useState({
    names: [] as string[],
    shared: [] as string[],
    lasting: true,
  });
  const [typed, setTyped] = useState(blank);
  useEffect(() => attempt(async () => setSaved(await call(listSecrets, {}))), []);
  const name = typed.name.trim();
  const problem = name && setSecret.args.shape.name.safeParse(name).error?.issues[0]?.message;
  const store = (secret: string, value: string | null): void =>
    attempt(async () => {
      await call(setSecret, { name: secret, value });
      if (value !== null) setTyped(blank);
      setSaved(await call(listSecrets, {}));
    });
  const share = (secret: string, isShared: boolean): void =>
    attempt(async () => {
      await call(shareSecret, { name: secret, revoke: !isShared });
      setSaved(await call(listSecrets, {}));
    });
  return (
    <Section title="Secrets">
      <p className="hint">
        Write <code>{'${NAME}'}</code> in a prompt, an answer or a flow. The value is filled in as it is
        typed, and a model sees only the name. MCP and HTTP callers can use only those that you share.{' '}
        {lasting
          ? 'The system’s keychain keeps it.'
          : 'This system has no keychain, so it is kept until Tapscope closes.'}
      </p>
      {[...new Set([...names, ...shared])].map((saved) => (
        <div key={saved} className="row">
          <code className="grow truncate">{`\${${saved}}`}</code>
          {!names.includes(saved) && <span className="hint">From the environment</span>}
          <label className="row">
            <input
              type="checkbox"
              aria-label={`Share ${saved} with outside agents`}
              checked={shared.includes(saved)}
              onChange={({ target }) => share(saved, target.checked)}
            />
            Share with outside agents
          </label>
          <IconButton icon={Trash2} label={`Forget ${saved}`} onClick={() => store(saved, null)} />
        </div>
      ))}
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          store(name, typed.value);
        }}
      >
        <input
          aria-label="Name of the secret"
          placeholder="NAME"
          aria-invalid={Boolean(problem)}
          spellCheck={false}
          value={typed.name}
          onChange={({ target }) => setTyped({ ...typed, name: target.value })}
        />
        <input
          className="grow"
          type="password"
          autoComplete="off"
          aria-label="Value of the secret"
          placeholder="Value"
          value={typed.value}
          onChange={({ target }) => setTyped({ ...typed, value: target.value })}
        />
        <Button type="submit" disabled={name === '' || Boolean(problem) || typed.value === ''}>
          Save
        </Button>
      </form>
      {problem && <Notice tone="warning">{problem}.</Notice>}
    </Section>
  );
}
