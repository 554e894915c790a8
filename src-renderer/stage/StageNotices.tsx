import { useEffect, useState, type ReactNode } from 'react';
import { askBlankCause } from '@shared/commands/devices';
import { deviceList } from '@shared/devices';
import { KEY } from '@shared/keys';
import type { BlankCause } from '@shared/observation';
import { call, useTopic } from '../bridge';
import { type StageMode } from '../shell/feature';
import { Slot } from '../shell/Slot';
import { isDeviceListShown, useWorkspace } from '../shell/workspace';
import { Button, ErrorNotice, Notice } from '../ui';
import { livePlayer } from './live';
import { unfreeze, useStage } from './store';
import { pressKey } from './touches';

const blankCauses: Record<BlankCause, string> = {
  'secure-window':
    'A secure window is in front, so Android sends a black picture. The tree and touches still work.',
  'screen-off': 'The screen is off.',
  'wrong-display': 'This display shows nothing. Choose another one in the device list.',
  'stalled-stream': 'The video has stalled, though the screen itself is not blank.',
  unknown: 'The picture is blank, and the device gives no reason.',
};

function retry(): void {
  livePlayer()?.retry();
}

function BlankNotice(): ReactNode {
  const [cause, setCause] = useState<BlankCause | null>(null);
  const settledAt = useStage((stage) => stage.settledAt);
  useEffect(() => {
    const asking = new AbortController();
    call(askBlankCause, {}, { signal: asking.signal }).then(
      (answer) => setCause(answer.cause),
      () => asking.signal.aborted || setCause('unknown'),
    );
    return () => asking.abort();
  }, [settledAt]);
  if (!cause) return null;
  const actions: Partial<Record<BlankCause, ReactNode>> = {
    'screen-off': (
      <Button small onClick={() => pressKey(KEY.WAKEUP)}>
        Wake
      </Button>
    ),
    'stalled-stream': (
      <Button small onClick={retry}>
        Restart video
      </Button>
    ),
  };
  return (
    <Notice tone="warning" action={actions[cause]}>
      {blankCauses[cause]}
    </Notice>
  );
}

/** Whether the device list is in sight and already says what is wrong with the connection. */
function useProblemInList(): boolean {
  const serial = useWorkspace((workspace) => (isDeviceListShown(workspace) ? workspace.device : null));
  return Boolean(useTopic(deviceList)?.devices.find((device) => device.serial === serial)?.problem);
}

function LiveNotices(): ReactNode {
  const video = useStage((stage) => stage.video);
  const failure = useStage((stage) => (stage.geometry ? stage.failure : null));
  const flat = useStage((stage) => stage.flat);
  const toldInList = useProblemInList();
  if (video.mode === 'waiting') return !toldInList && <Notice tone="warning">{video.reason}</Notice>;
  return (
    <>
      {video.mode === 'fallback' && (
        <Notice
          tone="warning"
          action={
            <Button small onClick={retry}>
              Retry video
            </Button>
          }
        >
          Showing screenshots instead of video. <span className="muted">{video.reason}</span>
        </Notice>
      )}
      {failure && <ErrorNotice error={failure} />}
      {flat && <BlankNotice />}
    </>
  );
}

const hints: Record<StageMode, string> = {
  drive: 'Click to tap, drag to swipe, and type. A right click is Back.',
  inspect: 'Click an element to see its attributes and selectors.',
  measure: 'Point to read a pixel, and drag to measure a distance.',
  watch: 'Taps from other tools are drawn here. Your clicks and keys do not reach the phone.',
};

/** Its size never depends on what it holds, so that a notice cannot move the picture. */
export function StageNotices({ hasDevice, size }: { hasDevice: boolean; size?: number }): ReactNode {
  const hint = useStage(({ geometry, mode }) => geometry && hints[mode]);
  const frozen = useStage((stage) => stage.frozen);
  const blank = frozen?.observation.picture?.blank;
  return (
    <section className="stage-notices" aria-label="Notices" style={{ flexBasis: size }}>
      {frozen ? (
        <Notice
          tone="accent"
          action={
            <Button small onClick={unfreeze}>
              {hasDevice ? 'Back to live' : 'Close'}
            </Button>
          }
        >
          {frozen.title} {blank && <span className="muted">{blankCauses[blank.cause]}</span>}
        </Notice>
      ) : (
        <LiveNotices />
      )}
      <Slot name="StageNotice" />
      {hint && <p className="stage-hint hint">{hint}</p>}
    </section>
  );
}
