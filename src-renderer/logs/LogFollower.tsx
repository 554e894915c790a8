import { type ReactNode, useEffect, useState } from 'react';
import { followLog } from '@shared/commands/logs';
import { deviceList } from '@shared/devices';
import { type LogBatch, logBatches } from '@shared/logs';
import { call, subscribe, useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { useWork } from '../ui';
import { emptyLog, withBatch } from './live-log';
import { followAgain, updateLive, useLogs } from './store';

function Following({ serial, ready }: { serial: string; ready: boolean }): null {
  const round = useLogs(({ devices }) => devices[serial]?.round ?? 0);

  const follow = (signal: AbortSignal): void => {
    const { end } = useLogs.getState().devices[serial] ?? emptyLog;
    const followId = `${round} ${crypto.randomUUID()}`;
    const take = (batch: LogBatch): void => {
      if (batch.followId === followId) updateLive((log) => withBatch(log, batch, end.position), serial);
    };
    subscribe(logBatches, take, signal);
    call(followLog, { followId, after: end.time }, { device: serial, signal }).catch(
      (error: unknown) => signal.aborted || updateLive(() => ({ error }), serial),
    );
  };
  useWork(follow, [serial, round]);

  useEffect(() => {
    if (ready && useLogs.getState().devices[serial]?.error) followAgain(serial);
  }, [serial, ready]);
  return null;
}

/** Follows each device that has been on the stage while it is listed, whichever tab is open, so no crash is missed. */
export function LogFollower(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const listed = useTopic(deviceList)?.devices ?? [];
  const [staged, setStaged] = useState<string[]>([]);
  if (device && !staged.includes(device)) setStaged([...staged, device]);

  return staged.map((serial) => {
    const state = listed.find((each) => each.serial === serial)?.state;
    return (
      (state || serial === device) && <Following key={serial} serial={serial} ready={state === 'ready'} />
    );
  });
}
