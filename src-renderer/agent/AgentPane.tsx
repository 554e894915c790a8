import { Eraser, Presentation, Settings2 } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { ModePicker } from '../control/ModePicker';
import { RequestCard } from '../control/RequestCard';
import { useModelStatus } from '../models/use-model-status';
import { openSettings, useWorkspace } from '../shell/workspace';
import { Button, ErrorNotice, IconButton } from '../ui';
import { Examples } from './Examples';
import { FeedView } from './FeedView';
import { PromptBox } from './PromptBox';
import { clearFeeds, useAgent, useFeeds } from './store';

/** Follows the newest line, unless the person has scrolled up to read. */
function Following({ children }: { children: ReactNode }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const pending = useAgent((state) => state.pending.length);
  useEffect(() => {
    const element = box.current;
    if (!element?.firstElementChild) return undefined;
    if (pending > 0) atEnd.current = true;
    const observer = new ResizeObserver(
      () => atEnd.current && element.scrollTo({ top: element.scrollHeight }),
    );
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [pending]);
  const lastTop = useRef(0);
  return (
    <div
      ref={box}
      className="scroll"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (scrollHeight - scrollTop - clientHeight < 24) atEnd.current = true;
        else if (scrollTop < lastTop.current) atEnd.current = false;
        lastTop.current = scrollTop;
      }}
    >
      <div role="log" aria-label="Steps">
        {children}
      </div>
    </div>
  );
}

export function AgentPane(): ReactNode {
  const feeds = useFeeds();
  const error = useAgent((state) => state.error);
  const [status] = useModelStatus();
  const model = status?.planner?.name ?? null;
  return (
    <section className="agent-pane" aria-label="Agent">
      <header>
        <h2>Agent</h2>
        <button
          type="button"
          className="badge agent-planner"
          data-tone={model ? 'accent' : 'neutral'}
          title={
            model
              ? `Prompts are planned by ${model}.`
              : 'No model is set up, so plain steps run by the tree. Click to set one up.'
          }
          onClick={() => openSettings('models')}
        >
          <span className="truncate">{model ?? 'Literal planner'}</span>
        </button>
        <span className="grow" />
        <ModePicker />
        <IconButton
          icon={Eraser}
          label="Clear the steps"
          disabled={feeds.length === 0}
          onClick={clearFeeds}
        />
        <IconButton
          icon={Presentation}
          label="Present"
          onClick={() => useWorkspace.setState({ presentation: true })}
        />
        <IconButton icon={Settings2} label="Agent settings" onClick={() => openSettings('agent')} />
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
      <footer>
        {status?.problem && (
          <ErrorNotice error={status.problem}>
            <Button small onClick={() => openSettings('models')}>
              Models
            </Button>
          </ErrorNotice>
        )}
        {error !== null && <ErrorNotice error={error} />}
        <RequestCard />
        <PromptBox />
      </footer>
    </section>
  );
}
