import { type ReactNode, useEffect } from 'react';
import { followLog } from '@shared/commands/logs';
import { deviceList } from '@shared/devices';
import { logBatches } from '@shared/logs';
import { call, subscribe, useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { IncidentDialog } from './Incidents';
import { emptyLive, followAgain, receive, useLogs } from './store';

/** Follows the staged device whichever tab is open, since its crashes belong on the stage. */
export function LogFollower(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const round = useLogs((logs) => logs.round);
  const ready = useTopic(deviceList)?.devices.some(
    ({ serial, state }) => serial === device && state === 'ready',
  );

  useEffect(() => {
    useLogs.setState({ ...emptyLive, error: null, connected: true });
    if (!device) return;
    const followId = `${round} ${crypto.randomUUID()}`;
    const stop = new AbortController();
    const unsubscribe = subscribe(logBatches, (batch) => batch.followId === followId && receive(batch));
    call(followLog, { followId }, { device, signal: stop.signal }).catch((error: unknown) => {
      if (!stop.signal.aborted) useLogs.setState({ error });
    });
    return () => {
      unsubscribe();
      stop.abort();
    };
  }, [device, round]);

  useEffect(() => {
    if (ready && useLogs.getState().error) followAgain();
  }, [ready]);

  return <IncidentDialog />;
}
