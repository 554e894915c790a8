import { Play, Square } from 'lucide-react';
import { useEffect, useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { preparePrompt } from '@shared/commands/agent';
import { stopControl } from '@shared/commands/control';
import { findPlainSecrets } from '@shared/prompt-secrets';
import { call } from '../bridge';
import { useDeviceControl } from '../control/use-control';
import { useWorkspace } from '../shell/workspace';
import { attempt, Button } from '../ui';
import { SecretCover, SecretOffer } from './PromptSecrets';
import { conversationOn, setDraft, submitPrompt, useAgent } from './store';

const promptId = 'agent-prompt';

export function focusPrompt(): void {
  document.getElementById(promptId)?.focus();
}

/** The arrow keys walk through earlier prompts, as in a shell, while nothing new has been typed. */
function recall(step: number): boolean {
  const { draft, sent } = useAgent.getState();
  const at = draft === '' ? sent.length : sent.indexOf(draft);
  if (at < 0 || at + step < 0 || draft.includes('\n')) return false;
  setDraft(sent[at + step] ?? '');
  return true;
}

/** `children` stand before the box, on its line. */
export function PromptBox({ children }: { children?: ReactNode }): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const presented = useWorkspace((workspace) => workspace.presentation);
  const draft = useAgent((state) => state.draft);
  const pending = useAgent((state) => device !== null && state.pending.includes(device));
  const driver = useDeviceControl()?.driver;
  const running = pending || Boolean(driver?.runId && driver.actor !== 'person');
  const secrets = useMemo(() => findPlainSecrets(draft), [draft]);
  const cover = useRef<HTMLDivElement>(null);
  const continues = useAgent((state) => conversationOn(state, device).length > 0);
  const stop = (): void => attempt(() => call(stopControl, {}));
  const isWriting = draft !== '' && device !== null;
  useEffect(() => {
    // What fails here fails again in the run, which says so.
    if (isWriting) call(preparePrompt, {}).catch(() => {});
  }, [isWriting]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    if (event.key === 'Escape' && running) stop();
    else if (event.key === 'Enter') {
      if (!running) void submitPrompt(draft);
    } else if (!['ArrowUp', 'ArrowDown'].includes(event.key) || !recall(event.key === 'ArrowUp' ? -1 : 1))
      return;
    event.preventDefault();
  };

  return (
    <div className="row wrap agent-prompt">
      {secrets[0] && <SecretOffer secret={secrets[0]} />}
      {children}
      <div className="grow agent-prompt-text">
        <textarea
          id={promptId}
          aria-label="Prompt"
          placeholder={continues ? 'And what next?' : 'What should I do on this phone?'}
          spellCheck={false}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          onKeyDown={onKeyDown}
          onScroll={({ currentTarget }) => cover.current?.scrollTo({ top: currentTarget.scrollTop })}
        />
        <SecretCover ref={cover} text={draft} secrets={secrets} presented={presented} />
      </div>
      {running ? (
        <Button variant="danger" icon={Square} title="Stop the run" onClick={stop}>
          Stop
        </Button>
      ) : (
        <Button
          variant="primary"
          icon={Play}
          title={device === null ? 'Choose a phone first' : 'Run (Enter)'}
          disabled={device === null || draft.trim() === ''}
          onClick={() => void submitPrompt(draft)}
        >
          Run
        </Button>
      )}
    </div>
  );
}
