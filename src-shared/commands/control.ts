import { z } from 'zod';
import type { Actor } from '../events';
import type { Bounds } from '../geometry/spaces';
import { defineTopic } from '../topics';
import { defineCommand, windowCommand } from './spec';

/** Who drives one device. A device that is not listed is free. */
export interface DeviceControl {
  serial: string;
  /** The run or outside caller that drives, or that waits for the person to hand back. */
  driver: { actor: Actor; title: string; runId: string | null } | null;
  takenOver: boolean;
  paused: boolean;
}

/** Where a step is about to touch, in input pixels. */
export interface PlannedTouch {
  stepId: string;
  serial: string;
  displayId: number;
  points: Array<[x: number, y: number]>;
  bounds: Bounds | null;
  caption: string;
}

export interface OperatorRequest {
  id: string;
  kind: 'approval' | 'question';
  /** Null when the command names no device. */
  serial: string | null;
  stepId: string | null;
  actor: Actor;
  /** The step's caption, or the question. */
  text: string;
  /** Why it is asked. */
  reason: string | null;
  /** The exact shell line or arguments. */
  detail: string | null;
  warnings: string[];
  guarded: boolean;
  choices: string[];
  /** Tapscope's own question, which only one of the choices answers. */
  choicesOnly?: boolean;
}

export interface ControlState {
  devices: DeviceControl[];
  requests: OperatorRequest[];
  planned: PlannedTouch[];
}

export const controlState = defineTopic<ControlState>('control', { retained: true });

/** A touch that has just been sent, for the ripple on the stage. */
export const touchesSent = defineTopic<Pick<PlannedTouch, 'serial' | 'displayId' | 'points'>>('touches-sent');

export const answerRequest = windowCommand()('control.answer', {
  id: z.string(),
  decision: z.enum(['approve', 'skip']),
  text: z.string().max(10_000).optional(),
});

/** Move a point of a step that waits. */
export const moveTarget = windowCommand()('control.move', {
  stepId: z.string(),
  index: z.int().min(0),
  point: z.tuple([z.int().min(0), z.int().min(0)]),
});

/** Hold a run before its next step. */
export const pauseControl = windowCommand()('control.pause', {
  paused: z.boolean(),
});

export const takeOver = windowCommand()('control.take-over');
export const handBack = windowCommand()('control.hand-back');

/** For a process that still runs calls of its own beside the host. It resolves at the next Stop of one of its devices. */
export const awaitStop = windowCommand<{ device?: string }>()('stop.await', { driving: z.array(z.string()) });

export const stopControl = defineCommand<{ stopped: number }>()('stop', {
  description: 'Stop whatever is driving the device, or every device when none is named',
  risk: 'host',
  cli: { text: ({ stopped }) => (stopped > 0 ? 'Stopped.' : 'Nothing was running.') },
});
