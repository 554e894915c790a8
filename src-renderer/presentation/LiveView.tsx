import { Eraser, History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Examples } from '../agent/Examples';
import { PromptBox } from '../agent/PromptBox';
import { PromptProblems } from '../agent/PromptProblems';
import { clearFeeds, useFeeds } from '../agent/store';
import { OwnerBadge } from '../control/OwnerBadge';
import { RequestCard } from '../agent/RequestCard';
import { useDeviceControl } from '../control/use-control';
import { useModelStatus } from '../models/use-model-status';
import { Stage } from '../stage/Stage';
import { attempt, Button } from '../ui';
import { Captions } from './Captions';
import { playRun } from '../replay/store';

export function LiveView(): ReactNode {
  const feed = useFeeds().at(-1);
  const control = useDeviceControl();
  const [status] = useModelStatus();
  const ended = feed?.end ? feed.runId : null;
  return (
    <>
      <Stage presented />
      <aside aria-label="Captions">
        {feed ? (
          <Captions key={feed.key} events={feed.events} thinking={feed.thinking?.text} />
        ) : (
          <div className="presented-start">
            <h1>What should the phone do?</h1>
            <Examples hasModel={Boolean(status?.planner)} />
          </div>
        )}
        <footer>
          <PromptProblems status={status} />
          <RequestCard />
          {(control?.takenOver || control?.paused) && <OwnerBadge />}
          <PromptBox />
          {ended && (
            <div className="row">
              <Button variant="quiet" icon={Eraser} onClick={clearFeeds}>
                New conversation
              </Button>
              <Button variant="quiet" icon={History} onClick={() => attempt(() => playRun(ended))}>
                Replay
              </Button>
            </div>
          )}
        </footer>
      </aside>
    </>
  );
}
