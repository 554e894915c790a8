import { ChevronDown, ChevronUp, Eraser, Settings2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { ModePicker } from '../control/ModePicker';
import { RequestCard } from './RequestCard';
import { useModelStatus } from '../models/use-model-status';
import { MaximiseButton } from '../shell/MaximiseButton';
import { openSettings, useWorkspace } from '../shell/workspace';
import { IconButton } from '../ui';
import { Examples } from './Examples';
import { FeedView } from './FeedView';
import { Following } from './Following';
import { PromptBox } from './PromptBox';
import { PromptProblems } from './PromptProblems';
import { clearFeeds, setUnfolded, useAgent, useFeeds } from './store';

function Conversation({ model }: { model: string | null }): ReactNode {
  const feeds = useFeeds();
  return (
    <>
      <header className="row">
        <h2>Agent</h2>
        <button
          type="button"
          className="badge agent-planner"
          data-tone={model ? 'accent' : 'neutral'}
          title={
            model
              ? `Prompts are planned by ${model}.`
              : 'No model is set up, so only plain steps run, such as tap “Cart”. Click to set one up.'
          }
          onClick={() => openSettings('models')}
        >
          <span className="truncate">{model ?? 'No model'}</span>
        </button>
        <span className="grow" />
        <ModePicker />
        <IconButton
          icon={Eraser}
          label="Clear, and start a new conversation"
          disabled={feeds.length === 0}
          onClick={clearFeeds}
        />
        <IconButton icon={Settings2} label="Agent settings" onClick={() => openSettings('agent')} />
        <MaximiseButton pane="agent" />
      </header>
      {feeds.length === 0 ? (
        <Examples hasModel={model !== null} />
      ) : (
        <Following>
          {feeds.map((feed) => (
            <FeedView key={feed.key} feed={feed} />
          ))}
        </Following>
      )}
    </>
  );
}

export function AgentPane(): ReactNode {
  const unfolded = useAgent((state) => state.unfolded);
  const maximised = useWorkspace((workspace) => workspace.maximised === 'agent');
  const [status] = useModelStatus();
  const idle = !unfolded && !maximised;
  return (
    <section className="fill agent-pane" aria-label="Agent" data-idle={idle || undefined}>
      {!idle && <Conversation model={status?.planner?.name ?? null} />}
      <footer className="stack">
        <PromptProblems status={status} />
        <RequestCard />
        <PromptBox>
          {!maximised && (
            <IconButton
              icon={idle ? ChevronUp : ChevronDown}
              label={idle ? 'Unfold the Agent pane' : 'Fold the Agent pane'}
              onClick={() => setUnfolded(idle)}
            />
          )}
        </PromptBox>
      </footer>
    </section>
  );
}
