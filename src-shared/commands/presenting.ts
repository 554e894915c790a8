import { z } from 'zod';
import type { Clip } from '../rewind';
import { defineCommand, windowCommand } from './spec';

export interface Readiness {
  state: 'ready' | 'warning' | 'blocked';
  /** What was found, and what to do about it. */
  text: string;
}

/** Check that the phone is unlocked, gives a tree, and shows no notifications. */
export const checkPhoneReady =
  windowCommand<Record<'lock' | 'tree' | 'notifications', Readiness>>()('present.check');

export const startClean = defineCommand()('present.start', {
  description: 'Turn pop-up notifications off, and go to the home screen',
  risk: 'input',
});

/** Put pop-up notifications back as they were. */
export const endPresenting = windowCommand()('present.end');

/** It is read and released like any other clip. Null for a run that has no video. */
export const holdRunVideo = windowCommand<Clip | null>()('runs.video', { runId: z.string().min(1) });
