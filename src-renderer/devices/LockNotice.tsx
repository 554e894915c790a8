import { useState, type ReactNode } from 'react';
import { askLock, wakeDevice } from '@shared/commands/devices';
import { call } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { Notice, useWork } from '../ui';

/** A screen that is off has the stage's own notice. */
export function LockNotice(): ReactNode {
  const { device, display } = useWorkspace();
  const shown = useStage(({ frozen, flat, liveGeometry }) => !frozen && !flat && liveGeometry !== null);
  const settledAt = useStage((stage) => stage.settledAt);
  const [lock, setLock] = useState<{ device: string; needsPin: boolean } | null>(null);
  const ask = (signal: AbortSignal): void => {
    if (!device || !shown) return;
    call(askLock, {}, { device, display, signal }).then(
      (answer) =>
        setLock((before) => {
          if (answer.lock !== 'locked') return null;
          return before?.device === device ? before : { device, needsPin: false };
        }),
      () => signal.aborted || setLock(null),
    );
  };
  useWork(ask, [device, display, shown, settledAt]);
  if (!shown || lock?.device !== device) return null;
  const wake = async (): Promise<void> => {
    const answer = await call(wakeDevice, {});
    setLock(answer.lock && { ...lock, needsPin: true });
  };
  return (
    <Notice tone="warning" choices={{ Wake: !lock.needsPin && wake }}>
      Locked.{' '}
      <span className="muted">{lock.needsPin ? 'Enter its PIN or pattern.' : 'No app is in front.'}</span>
    </Notice>
  );
}
