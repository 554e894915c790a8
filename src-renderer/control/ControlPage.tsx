import { Copy, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { httpState, httpToken } from '@shared/commands/api';
import { httpSettings } from '@shared/settings/api';
import { controlSettings } from '@shared/settings/control';
import { call, useSettings, useTopic } from '../bridge';
import { attempt, Button, copy, Field, Notice, Section, toast, Toggle } from '../ui';
import { ModePicker, modes } from './ModePicker';

const mcpEntry = JSON.stringify(
  { mcpServers: { tapscope: { command: 'tapscope', args: ['mcp'] } } },
  null,
  2,
);

function Approvals(): ReactNode {
  const [{ mode, guardedWords, previewMs }, update] = useSettings(controlSettings);
  const saveWords = (text: string): void =>
    attempt(() =>
      update({
        guardedWords: text
          .split(/[,，]/)
          .map((word) => word.trim())
          .filter(Boolean),
      }),
    );
  return (
    <Section title="Approvals">
      <Field label="Mode" hint={modes.find(({ value }) => value === mode)?.hint}>
        <ModePicker />
      </Field>
      <Field
        label="More guarded labels"
        hint="Separated by commas. A tap on a label that holds one of them asks first."
      >
        <input
          placeholder="Publish, Send"
          defaultValue={guardedWords.join(', ')}
          onBlur={({ target }) => saveWords(target.value)}
        />
      </Field>
      <Field
        label="Show a planned tap for (ms)"
        hint="How long its marker is on the video before the tap is sent."
      >
        <input
          type="number"
          min={0}
          max={5000}
          step={50}
          defaultValue={previewMs}
          onBlur={({ target }) => attempt(() => update({ previewMs: Number(target.value) }))}
        />
      </Field>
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
  return (
    <Section title="HTTP API">
      <Toggle
        label="Serve the HTTP API"
        hint="On this computer only, to callers that have the token."
        checked={enabled}
        onChange={(next) => attempt(() => update({ enabled: next }))}
      />
      <Field label="Port">
        <input
          type="number"
          min={0}
          max={65_535}
          defaultValue={port}
          onBlur={({ target }) => attempt(() => update({ port: Number(target.value) }))}
        />
      </Field>
      {problem && <Notice tone="danger">{problem}</Notice>}
      {url && (
        <Notice tone="success">
          Listening on <span className="mono">{url}/api</span>
        </Notice>
      )}
      <div className="row">
        <Button
          icon={Copy}
          onClick={() => attempt(async () => copy((await call(httpToken, {})).token, 'the token'))}
        >
          Copy token
        </Button>
        <Button icon={RefreshCw} onClick={() => attempt(renewToken)}>
          New token
        </Button>
      </div>
    </Section>
  );
}

export function ControlPage(): ReactNode {
  return (
    <>
      <Approvals />
      <HttpApi />
      <Section title="MCP">
        <p className="hint">
          Have your MCP host run <span className="mono">tapscope mcp</span>. While this window is open its
          agent acts through it, so you see each step and can take over.
        </p>
        <div>
          <Button icon={Copy} onClick={() => copy(mcpEntry, 'the MCP entry')}>
            Copy MCP entry
          </Button>
        </div>
      </Section>
    </>
  );
}
