import { RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { httpState, httpToken } from '@shared/commands/api';
import { mcpConfig, mcpHosts, type McpHost } from '@shared/commands/mcp-config';
import { httpSettings } from '@shared/settings/api';
import { controlSettings } from '@shared/settings/control';
import { call, useSettings, useTopic } from '../bridge';
import {
  Button,
  CopyTextButton,
  Field,
  InputField,
  Notice,
  Section,
  SelectField,
  toast,
  Toggle,
} from '../ui';
import { ModePicker, modes } from './ModePicker';

function Approvals(): ReactNode {
  const [{ mode, guardedWords, previewMs }, update] = useSettings(controlSettings);
  const saveWords = (text: string): Promise<void> =>
    update({ guardedWords: text.split(/[,，]/).flatMap((word) => word.trim() || []) });
  return (
    <Section title="Approvals">
      <Field label="Mode" hint={modes.find(({ value }) => value === mode)?.hint}>
        <ModePicker />
      </Field>
      <InputField
        label="More guarded labels"
        hint="Separated by commas. A tap on a label that holds one of them asks first."
        placeholder="Publish, Send"
        defaultValue={guardedWords.join(', ')}
        onDone={saveWords}
      />
      <InputField
        label="Pause before a planned tap (ms)"
        hint="Time to see its marker on the video. A ripple shows each tap either way."
        type="number"
        min={0}
        max={5000}
        step={50}
        defaultValue={previewMs}
        onDone={(text) => update({ previewMs: Number(text) })}
      />
    </Section>
  );
}

async function renewToken(): Promise<void> {
  const { fromEnvironment } = await call(httpToken, { renew: true });
  if (fromEnvironment) toast('The token comes from TAPSCOPE_TOKEN. Change it there.', 'warning');
  else toast('There is a new token, and this server no longer takes the old one.');
}

function HttpApi(): ReactNode {
  const [{ enabled, port }, update] = useSettings(httpSettings);
  const { url, problem } = useTopic(httpState) ?? {};
  const readToken = async (): Promise<string> => (await call(httpToken, {})).token;
  return (
    <Section title="HTTP API">
      <Toggle
        label="Serve the HTTP API"
        hint="On this computer only, to callers that have the token."
        checked={enabled}
        onChange={(next) => update({ enabled: next })}
      />
      <InputField
        label="Port"
        type="number"
        min={0}
        max={65_535}
        defaultValue={port}
        onDone={(text) => update({ port: Number(text) })}
      />
      {problem && <Notice tone="danger">{problem}</Notice>}
      {url && (
        <Notice tone="success">
          Listening on <span className="mono">{url}/api</span>
        </Notice>
      )}
      <div className="row">
        <CopyTextButton label="Copy token" text={readToken} what="the token" />
        <Button icon={RefreshCw} run={renewToken}>
          New token
        </Button>
      </div>
    </Section>
  );
}

const hostOptions = Object.entries(mcpHosts).map(([value, { title }]) => ({
  value: value as McpHost,
  label: title,
}));

function Mcp(): ReactNode {
  const [host, setHost] = useState<McpHost>('claude-desktop');
  const readEntry = async (): Promise<string> => (await call(mcpConfig, { host })).text;
  return (
    <Section title="MCP">
      <p className="hint">
        While this window is open, a host’s agent acts through it, so you see each step and can take over. Its
        steps are kept as a run, which you can save as a flow.
      </p>
      <SelectField
        label="Host"
        hint={`Paste the entry into ${mcpHosts[host].file}. It offers the fifteen core tools.`}
        value={host}
        options={hostOptions}
        onChange={setHost}
      />
      <div>
        <CopyTextButton label="Copy MCP entry" text={readEntry} what="the MCP entry" />
      </div>
    </Section>
  );
}

export function ControlPage(): ReactNode {
  return (
    <>
      <Approvals />
      <HttpApi />
      <Mcp />
    </>
  );
}
