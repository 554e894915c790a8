import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { wakeDevice } from '@shared/commands/devices';
import { testModel } from '@shared/commands/models';
import { checkPhoneReady, endPresenting, type Readiness, startClean } from '@shared/commands/presenting';
import { formatDuration } from '@shared/runs/timeline';
import { focusPrompt } from '../agent/PromptBox';
import { clearFeeds, setDraft } from '../agent/store';
import { call } from '../bridge';
import { openSettings, setPresenting, useWorkspace } from '../shell/workspace';
import { attempt, Button, Dialog, errorInWindow, Spinner, useAnswer } from '../ui';

const names = { model: 'Model', lock: 'Lock', tree: 'Tree', notifications: 'Notifications' };
const icons = { ready: CircleCheck, warning: TriangleAlert, blocked: CircleAlert };
const tones = { ready: 'success', warning: 'warning', blocked: 'danger' };

type Found = Partial<Record<keyof typeof names, Readiness>>;

const store = create<{ open: boolean }>(() => ({ open: false }));
const close = (): void => store.setState({ open: false });

export function openReadyCheck(): void {
  store.setState({ open: true });
}

function blocked(error: unknown): Readiness {
  return { state: 'blocked', text: errorInWindow(error) };
}

async function checkModel(signal: AbortSignal): Promise<Readiness> {
  const { model, latencyMs, sawPicture } = await call(testModel, {}, { signal });
  const answered = `${model} answered in ${formatDuration(latencyMs)}`;
  return sawPicture
    ? { state: 'ready', text: `${answered}, and sees pictures.` }
    : { state: 'warning', text: `${answered}, but may not see pictures.` };
}

function checkPhone(signal: AbortSignal): Promise<Found> {
  const skipped: Readiness = { state: 'blocked', text: 'Not checked.' };
  const failed = (error: unknown): Found => ({ lock: blocked(error), tree: skipped, notifications: skipped });
  return call(checkPhoneReady, {}, { signal }).catch(failed);
}

async function start(device: string): Promise<void> {
  await call(startClean, {}, { device });
  clearFeeds();
  setDraft('');
  close();
  setPresenting(true);
  requestAnimationFrame(focusPrompt);
  const stop = useWorkspace.subscribe(({ presentation }) => {
    if (presentation) return;
    stop();
    attempt(() => call(endPresenting, {}, { device }));
  });
}

function Checks(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const [round, setRound] = useState(0);
  const subject = `${device} ${round}`;
  const model = useAnswer(subject, (signal) => checkModel(signal).catch(blocked)).value;
  const found: Found = { model, ...useAnswer(subject, checkPhone).value };
  const again = (): void => setRound(round + 1);
  const setUpModel = (): void => {
    close();
    openSettings('models');
  };
  const cures: Partial<Record<string, ReactNode>> = {
    model: <Button onClick={setUpModel}>Models</Button>,
    lock: device && <Button run={() => call(wakeDevice, {}).then(again)}>Wake</Button>,
  };
  return (
    <Dialog title="Ready to present" onClose={close}>
      <ul className="presented-checks" aria-live="polite">
        {Object.entries(names).map(([key, name]) => {
          const { state, text = 'Checking…' } = found[key as keyof Found] ?? {};
          const Icon = state && icons[state];
          return (
            <li key={key} data-state={state} data-tone={state && tones[state]}>
              {Icon ? <Icon size={16} aria-label={state} /> : <Spinner size={16} />}
              <strong>{name}</strong>
              <span>{text}</span>
              {state === 'blocked' && cures[key]}
            </li>
          );
        })}
      </ul>
      <div className="row">
        <p className="hint grow">Starting goes to the home screen, with a new conversation.</p>
        <Button onClick={again}>Check again</Button>
        <Button
          variant="primary"
          disabled={found.lock?.state !== 'ready'}
          run={() => device && start(device)}
        >
          {found.model?.state === 'blocked' ? 'Start anyway' : 'Start clean'}
        </Button>
      </div>
    </Dialog>
  );
}

export function ReadyDialog(): ReactNode {
  return store((state) => state.open) && <Checks />;
}
