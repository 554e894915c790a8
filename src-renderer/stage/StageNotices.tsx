import type { ReactNode } from 'react';
import { askBlankCause } from '@shared/commands/devices';
import { KEY } from '@shared/keys';
import type { BlankCause } from '@shared/observation';
import { call } from '../bridge';
import { useShownDevice } from '../shell/devices';
import { ShowOtherPhones } from '../shell/NoPhone';
import { useWorkspace } from '../shell/workspace';
import { cureInWindow, ErrorNotice, Notice, useAnswer } from '../ui';
import { livePlayer } from './live';
import { unfreeze, useStage } from './store';
import { pressKey } from './touches';

const blankCauses: Record<BlankCause, string> = {
  'secure-window':
    'A secure window is in front, so Android sends a black picture. The tree and touches still work.',
  'screen-off': 'The screen is off.',
  'wrong-display': 'This display shows nothing. Choose another one in the list of phones.',
  'stalled-stream': 'The video has stalled, though the screen itself is not blank.',
  secret: 'The picture is black, since this screen may show a typed secret.',
  unknown: 'The picture is blank, and the device gives no reason.',
};

function retry(): void {
  livePlayer()?.retry();
}

function BlankNotice(): ReactNode {
  const settledAt = useStage((stage) => stage.settledAt);
  const { value, error } = useAnswer(null, (signal) => call(askBlankCause, {}, { signal }), [settledAt]);
  const cause = error ? 'unknown' : value?.cause;
  if (!cause) return null;
  const choices = {
    Wake: cause === 'screen-off' && ((): void => pressKey(KEY.WAKEUP)),
    'Restart video': cause === 'stalled-stream' && retry,
  };
  return (
    <Notice tone="warning" choices={choices}>
      {blankCauses[cause]}
    </Notice>
  );
}

function LiveNotices(): ReactNode {
  const video = useStage((stage) => stage.video);
  const failure = useStage((stage) => (stage.geometry ? stage.failure : null));
  const flat = useStage((stage) => stage.flat);
  const problem = useShownDevice()?.problem;
  if (video.mode === 'waiting') {
    return (
      <Notice tone="warning" action={<ShowOtherPhones small />}>
        {problem?.message ?? video.reason} <span className="muted">{problem && cureInWindow(problem)}</span>
      </Notice>
    );
  }
  return (
    <>
      {video.mode === 'fallback' && (
        <Notice tone="warning" choices={{ 'Retry video': retry }}>
          Showing screenshots instead of video. <span className="muted">{video.reason}</span>
        </Notice>
      )}
      <ErrorNotice error={failure} />
      {flat && <BlankNotice />}
    </>
  );
}

export function StageNotices(): ReactNode {
  const hasDevice = useWorkspace((workspace) => workspace.device !== null);
  const frozen = useStage((stage) => stage.frozen);
  if (!frozen) return <LiveNotices />;
  const blank = frozen.observation.picture?.blank;
  return (
    <Notice tone="accent" choices={{ [hasDevice ? 'Back to live' : 'Close']: unfreeze }}>
      {frozen.title} {blank && <span className="muted">{blankCauses[blank.cause]}</span>}
    </Notice>
  );
}
