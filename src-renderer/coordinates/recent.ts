import { useEffect } from 'react';
import { loadObservation } from '@shared/commands/runs';
import { runEvents } from '@shared/events';
import type { UiTree } from '@shared/tree/model';
import { call, subscribe } from '../bridge';
import { followSelectedNode } from './node-trace';
import { addRecent, freshTree, makeTrace, showTrace, type RecentTouch, type Trace } from './store';

/** The touch with the screen that it was made on, where the log still has that. */
export async function withScreen(touch: RecentTouch): Promise<Trace> {
  if (!touch.stored) return touch;
  const observation = await call(loadObservation, touch.stored).catch(() => null);
  return observation ? { ...touch, ...makeTrace({ ...touch, observation, geometry: null }) } : touch;
}

function followSteps(): () => void {
  let started: { stepId: string; caption: string } | null = null;
  // A tap is logged when it is over, by which time it has changed the screen.
  let treeAtPress: UiTree | null = null;
  const remember = (): void => void (treeAtPress = freshTree());
  window.addEventListener('pointerdown', remember, true);
  const unsubscribe = subscribe(runEvents, (event) => {
    if (event.type === 'step-start') started = event;
    if (event.type !== 'step-end') return;
    const { stepId, action, targets, status } = event.result;
    const caption = started?.stepId === stepId ? started.caption : action;
    const touches = targets.map(({ conversion, node, observationId }, index): RecentTouch => {
      const end = targets.length > 1 ? ` (point ${index + 1} of ${targets.length})` : '';
      const byHand = conversion.stages[0]?.space === 'view';
      const stored = observationId ?? event.before;
      return {
        ...makeTrace(
          { title: caption + end, conversion, node, observation: null },
          byHand ? treeAtPress : null,
        ),
        id: `${stepId} ${index}`,
        at: event.at,
        failed: status === 'failed',
        stored: stored === null ? null : { runId: event.runId, observationId: stored },
      };
    });
    const [first] = touches;
    if (!first) return;
    addRecent(touches);
    showTrace(first);
  });
  return () => {
    unsubscribe();
    window.removeEventListener('pointerdown', remember, true);
  };
}

/** Always mounted, so that the pane can explain a tap that was made while it was closed. */
export function TouchFollower(): null {
  useEffect(followSteps, []);
  useEffect(followSelectedNode, []);
  return null;
}
