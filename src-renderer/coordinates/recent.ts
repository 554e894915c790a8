import { useEffect } from 'react';
import { treeNews } from '@shared/commands/inspector';
import { loadObservation } from '@shared/commands/runs';
import { runEvents } from '@shared/events';
import { call, subscribe } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { makeTrace, showTrace, useCoordinates, type RecentTouch, type Trace } from './store';

const touchesKept = 50;

/** The touch with the screen that it was made on, where the log still has that. */
export async function withScreen(touch: RecentTouch): Promise<Trace> {
  if (!touch.stored) return touch;
  const observation = await call(loadObservation, touch.stored).catch(() => null);
  return observation ? { ...touch, ...makeTrace({ ...touch, observation, geometry: null }) } : touch;
}

function followSteps(): () => void {
  let started: { stepId: string; caption: string } | null = null;
  return subscribe(runEvents, (event) => {
    if (event.type === 'step-start') started = event;
    if (event.type !== 'step-end') return;
    const { stepId, action, targets, status } = event.result;
    const caption = started?.stepId === stepId ? started.caption : action;
    const touches = targets.map(({ conversion, node, observationId }, index): RecentTouch => {
      const end = targets.length > 1 ? ` (point ${index + 1} of ${targets.length})` : '';
      const stored = observationId ?? event.before;
      return {
        ...makeTrace({ title: caption + end, conversion, node, observation: null }),
        id: `${stepId} ${index}`,
        failed: status === 'failed',
        stored: stored === null ? null : { runId: event.runId, observationId: stored },
      };
    });
    const [first] = touches;
    if (!first) return;
    useCoordinates.setState(({ recent }) => ({ recent: [...touches, ...recent].slice(0, touchesKept) }));
    showTrace(first);
  });
}

function followLiveTree(): () => void {
  let tree = useCoordinates.getState().liveTree;
  return subscribe(treeNews, (news) => {
    const { device, display } = useWorkspace.getState();
    if (news.serial !== device || news.displayId !== display) return;
    if (news.tree !== undefined) tree = news.tree;
    useCoordinates.setState({ liveTree: news.stale ? null : tree });
  });
}

/** Always mounted, so that the pane can explain a tap that was made while it was closed. */
export function TouchFollower(): null {
  const source = useWorkspace(({ device, display }) => `${device} ${display}`);
  useEffect(followSteps, []);
  useEffect(() => {
    useCoordinates.setState({ liveTree: null });
    return followLiveTree();
  }, [source]);
  return null;
}
