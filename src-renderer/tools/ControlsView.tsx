import { Undo2 } from 'lucide-react';
import { type ReactNode } from 'react';
import { controlLabels, type ControlState, readControls } from '@shared/commands/controls';
import { listChanges, restoreChanges } from '@shared/commands/devices';
import { describeChange } from '@shared/setting-words';
import { settingsChanged } from '@shared/devices';
import { call, useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { Button, Dialog, IconButton, Section, Toggle } from '../ui';
import { AppSettings } from './AppSettings';
import { changeControl, valueSuggestions } from './control-actions';
import { Answer, RefreshButton } from './ReadingParts';
import { SharedClipboardSwitch } from './SharedClipboard';
import { askFirst, changePhone, useTools } from './store';
import { useReading } from './use-reading';
import { ValueField } from './ValueField';

function ControlRow({ state: { control, value, problem } }: { state: ControlState }): ReactNode {
  const label = controlLabels[control];
  const set = (to: string): void => changeControl(control, to);
  const offered = valueSuggestions[control];
  if (offered)
    return <ValueField label={label} value={value} problem={problem} suggestions={offered} onChange={set} />;
  const isPlain = value === 'on' || value === 'off';
  return (
    <Toggle
      label={label}
      checked={value !== null && value !== 'off'}
      disabled={value === null}
      hint={isPlain ? undefined : (problem ?? `Now: ${value}`)}
      onChange={(on) => set(on ? 'on' : 'off')}
    />
  );
}

export function RiskyChangeDialog(): ReactNode {
  const risky = useTools((tools) => tools.risky);
  if (!risky) return null;
  const { control, value, message } = risky;
  const close = (): void => askFirst(null);
  const goOn = (): void => {
    close();
    changeControl(control, value, true);
  };
  return (
    <Dialog title={`Turn ${controlLabels[control]} ${value}?`} width={400} onClose={close} stack>
      <p>{message}</p>
      <div className="row">
        <Button onClick={close}>Leave it</Button>
        <Button onClick={goOn}>Turn it {value} anyway</Button>
      </div>
    </Dialog>
  );
}

function ChangedList(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const live = useTopic(settingsChanged)?.[device ?? ''];
  // Changes that an earlier command left in place are on disk before any is announced.
  const stored = useReading('changes', (options) => call(listChanges, {}, options));
  const changes = live ?? stored.value ?? [];
  const restore = (id?: string): void => changePhone(() => call(restoreChanges, { id }));
  return (
    <Section
      title="Changed by Tapscope"
      actions={
        <Button small icon={Undo2} disabled={changes.length === 0} onClick={() => restore()}>
          Put all back
        </Button>
      }
    >
      <ul>
        {changes.map(describeChange).map(({ id, label, before, value }) => (
          <li key={id} className="row">
            <span className="grow">
              {label}: {value} <span className="muted">(was {before})</span>
            </span>
            <IconButton small icon={Undo2} label={`Put ${label} back`} onClick={() => restore(id)} />
          </li>
        ))}
      </ul>
      <p className="hint">
        {changes.length > 0
          ? 'What the console changed is also put back when it closes.'
          : 'Nothing is changed on this phone.'}
      </p>
    </Section>
  );
}

export function ControlsView(): ReactNode {
  const changes = useTools((tools) => tools.changes);
  const reading = useReading('controls', (options) => call(readControls, {}, options), changes);
  return (
    <div className="scroll">
      <Section title="Phone" actions={<RefreshButton reading={reading} />}>
        <Answer reading={reading}>
          {(states) =>
            [false, true].map((typed) => (
              <div key={String(typed)} className="tools-controls">
                {states
                  .filter(({ control }) => control in valueSuggestions === typed)
                  .map((state) => (
                    <ControlRow key={state.control} state={state} />
                  ))}
              </div>
            ))
          }
        </Answer>
        <SharedClipboardSwitch />
      </Section>
      <AppSettings />
      <ChangedList />
    </div>
  );
}
