import { Film, Pause, Play, RotateCcw } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { statusLabels } from '@shared/runs/timeline';
import { saveRunVideo } from '../runs/save-video';
import { Stepper } from '../runs/Scrubber';
import { Button, IconButton, useWork } from '../ui';
import { waitingForApproval } from '@shared/runs/audience';
import { Captions } from './Captions';
import { ReplayScreen } from './ReplayScreen';
import { changeReplay, closeReplay, type Replay } from '../replay/store';

const exampleOrigin =
  'Recorded on the virtual phone. The model answered through files, and knew this app. Waits are shortened.';

function Controls({ replay: { run, scenes, position, playing, fromLive } }: { replay: Replay }): ReactNode {
  const last = scenes.length - 1;
  const go = (to: number): void => changeReplay({ position: to, playing: false });
  return (
    <div className="row presented-controls">
      {position === last ? (
        <IconButton
          icon={RotateCcw}
          label="Play again"
          onClick={() => changeReplay({ position: 0, playing: true })}
        />
      ) : (
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? 'Pause the replay' : 'Play'}
          onClick={() => changeReplay({ playing: !playing })}
        />
      )}
      <Stepper label="Position in the replay" position={position} last={last} go={go} />
      <Button icon={Film} run={() => saveRunVideo(run.summary.id)}>
        Save as MP4
      </Button>
      <Button onClick={closeReplay}>{fromLive ? 'Back to live' : 'Close'}</Button>
    </div>
  );
}

export function ReplayView({ replay }: { replay: Replay }): ReactNode {
  const { run, scenes, position, playing, isExample } = replay;
  const scene = scenes[position];
  const isLast = position === scenes.length - 1;
  const advance = (): unknown => playing && !isLast && changeReplay({ position: position + 1 });
  useWork(advance, [playing, isLast, position, scene], scene?.holdMs);
  const events = useMemo(() => run.events.slice(0, scene?.told), [run, scene]);
  if (!scene) return null;
  const { id, status, startedAt } = run.summary;
  const date = new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const unfinished = isLast && run.events.every(({ type }) => type !== 'run-end');
  return (
    <>
      <ReplayScreen runId={id} scene={scene} />
      <aside className="stack" aria-label="Captions">
        <Captions
          events={events}
          activity={scene.asking ? waitingForApproval : undefined}
          badge={<strong className="presented-badge">Replay</strong>}
        />
        <footer className="stack">
          {unfinished && <p className="warning">{statusLabels[status]}: the run has no ending.</p>}
          <Controls replay={replay} />
          <p className="presented-origin">
            {isExample ? exampleOrigin : `Recorded ${date}. Waits are shortened.`}
          </p>
        </footer>
      </aside>
    </>
  );
}
