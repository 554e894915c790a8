import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { listSecrets, setSecret, shareSecret } from '@shared/commands/prompts';
import { call } from '../bridge';
import { Button, Checkbox, Form, IconButton, Input, Notice, Section, useWork } from '../ui';

const none = { names: [] as string[], shared: [] as string[], lasting: true };
const blank = { name: '', value: '' };

export function SavedSecrets(): ReactNode {
  const [{ names, shared, lasting }, setSaved] = useState(none);
  const [typed, setTyped] = useState(blank);
  const refresh = async (): Promise<void> => setSaved(await call(listSecrets, {}));
  useWork(refresh, []);
  const name = typed.name.trim();
  const problem = name && setSecret.args.shape.name.safeParse(name).error?.issues[0]?.message;
  const store = async (secret: string, value: string | null): Promise<void> => {
    await call(setSecret, { name: secret, value });
    if (value !== null) setTyped(blank);
    await refresh();
  };
  const share = (secret: string, isShared: boolean): Promise<void> =>
    call(shareSecret, { name: secret, revoke: !isShared }).then(refresh);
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
          <Checkbox
            label="Share with outside agents"
            aria-label={`Share ${saved} with outside agents`}
            checked={shared.includes(saved)}
            onChange={(on) => share(saved, on)}
          />
          <IconButton icon={Trash2} label={`Forget ${saved}`} run={() => store(saved, null)} />
        </div>
      ))}
      <Form className="row" run={() => store(name, typed.value)}>
        <Input
          aria-label="Name of the secret"
          placeholder="NAME"
          aria-invalid={Boolean(problem)}
          spellCheck={false}
          value={typed.name}
          onText={(text) => setTyped({ ...typed, name: text })}
        />
        <Input
          className="grow"
          type="password"
          autoComplete="off"
          aria-label="Value of the secret"
          placeholder="Value"
          value={typed.value}
          onText={(value) => setTyped({ ...typed, value })}
        />
        <Button type="submit" disabled={name === '' || Boolean(problem) || typed.value === ''}>
          Save
        </Button>
      </Form>
      {problem && <Notice tone="warning">{problem}.</Notice>}
    </Section>
  );
}
