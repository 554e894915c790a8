import { Eraser, Film, History, ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunEvent } from '@shared/events';
import { waitingForApproval } from '@shared/runs/audience';
import { Examples } from '../agent/Examples';
import { PromptBox } from '../agent/PromptBox';
import { PromptProblems } from '../agent/PromptProblems';
import { clearFeeds, useAgent, useFeeds } from '../agent/store';
import { OwnerBadge } from '../control/OwnerBadge';
import { RequestCard } from '../agent/RequestCard';
import { useDeviceControl, useRequests } from '../control/use-control';
import { useModelStatus } from '../models/use-model-status';
import { Stage } from '../stage/Stage';
import { Button } from '../ui';
import { saveRunVideo } from '../runs/save-video';
import { Captions } from './Captions';
import { openReadyCheck } from './ReadyDialog';
import { playRun } from '../replay/store';

/** Stands in for a run from Enter until it starts. */
function startOf(title: string, planner = 'literal'): RunEvent[] {
  return [{ type: 'run-start', kind: 'agent', title, planner, serial: '', runId: null, sequence: 0, at: 0 }];
}

export function LiveView(): ReactNode {
  const feed = useFeeds().at(-1);
  const control = useDeviceControl();
  const [status] = useModelStatus();
  const starting = useAgent((state) => state.starting);
  const [request] = useRequests().others;
  const ended = feed?.end && starting === null ? feed.runId : null;
  const activity = (): string | undefined => {
    if (request) return request.kind === 'question' ? 'Waiting for the operator' : waitingForApproval;
    if (control?.takenOver) return 'The operator has the phone';
    if (control?.paused) return 'Paused';
    if (feed?.thinking?.role === 'closing') return 'An independent look checks the result…';
    if (feed?.thinking) return 'The model is deciding…';
    const last = feed?.events.findLast(({ type }) => type === 'step-start' || type === 'step-end');
    return feed?.start && last?.type !== 'step-start' ? 'Looking at the screen…' : undefined;
  };
  return (
    <>
      <Stage presented />
      <aside className="stack" aria-label="Captions">
        {starting !== null ? (
          <Captions events={startOf(starting, status?.planner?.name)} activity="Starting…" />
        ) : feed ? (
          <Captions
            key={feed.key}
            events={feed.events}
            thinking={feed.thinking?.text}
            activity={activity()}
          />
        ) : (
          <div className="fill presented-start">
            <h1>What should the phone do?</h1>
            <Examples hasModel={Boolean(status?.planner)} />
          </div>
        )}
        <footer className="stack">
          <PromptProblems status={status} presented />
          <RequestCard presented />
          {(control?.takenOver || control?.paused) && <OwnerBadge />}
          <PromptBox />
          {!feed && starting === null && (
            <div className="row">
              <Button variant="quiet" icon={ListChecks} onClick={openReadyCheck}>
                Check that all is ready…
              </Button>
            </div>
          )}
          {ended && (
            <div className="row">
              <Button variant="quiet" icon={Eraser} onClick={clearFeeds}>
                New conversation
              </Button>
              <Button variant="quiet" icon={History} run={() => playRun(ended)}>
                Replay
              </Button>
              <Button variant="quiet" icon={Film} run={() => saveRunVideo(ended)}>
                Save as MP4
              </Button>
            </div>
          )}
        </footer>
      </aside>
    </>
  );
}
