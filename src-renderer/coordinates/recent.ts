import { useEffect } from 'react';
import { loadObservation } from '@shared/commands/runs';
import { type EventOf, type RunEvent, runEvents } from '@shared/events';
import { logged } from '@shared/failures';
import type { UiTree } from '@shared/tree/model';
import { call, subscribe } from '../bridge';
import { ClipReader } from '../rewind/clip-reader';
import { useWorkspace } from '../shell/workspace';
import { useWork } from '../ui';
import { followSelectedNode } from './node-trace';
import { addRecent, freshTree, makeTrace, showTrace, type RecentTouch, type Trace } from './store';

async function rewound(touch: RecentTouch): Promise<Trace> {
  const { serial, displayId = 0, at } = touch.pressed;
  const { device, display } = useWorkspace.getState();
  if (at === undefined || serial !== device || displayId !== display) return touch;
  const reader = await ClipReader.open();
  return { ...touch, observation: await reader.observe(at - 1, touch.tree).finally(() => reader.close()) };
}

/** The touch with the screen that it was made on, where the log or the video still has that. */
export async function withScreen(touch: RecentTouch): Promise<Trace> {
  if (!touch.stored) return rewound(touch).catch(logged('rewind to a touch', touch));
  const observation = await call(loadObservation, touch.stored).catch(() => null);
  return observation ? { ...touch, ...makeTrace({ ...touch, observation, geometry: null }) } : touch;
}

function followSteps(signal: AbortSignal): void {
  let started: EventOf<'step-start'> | null = null;
  // A tap is logged when it is over, by which time it has changed the screen.
  let treeAtPress: UiTree | null = null;
  window.addEventListener('pointerdown', () => (treeAtPress = freshTree()), { signal, capture: true });
  const take = (event: RunEvent): void => {
    if (event.type === 'step-start') started = event;
    if (event.type !== 'step-end') return;
    const { stepId, action, targets, status, sentAt } = event.result;
    const start = started?.stepId === stepId ? started : null;
    const caption = start?.caption ?? action;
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
        pressed: { serial: start?.serial, displayId: start?.displayId, at: sentAt },
      };
    });
    const [first] = touches;
    if (!first) return;
    addRecent(touches);
    showTrace(first);
  };
  subscribe(runEvents, take, signal);
}

/** Always mounted, so that the pane can explain a tap that was made while it was closed. */
export function TouchFollower(): null {
  useWork(followSteps, []);
  useEffect(followSelectedNode, []);
  return null;
}
