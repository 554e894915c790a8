import { z } from 'zod';
import type { Clip } from '../rewind';
import { defineCommand } from './spec';

export interface Readiness {
  state: 'ready' | 'warning' | 'blocked';
  /** What was found, and what to do about it. */
  text: string;
}

export const checkPhoneReady = defineCommand<Record<'lock' | 'tree' | 'notifications', Readiness>>()({
  name: 'present.check',
  description: 'Check that the phone is unlocked, gives a tree, and shows no notifications',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: [],
});

export const startClean = defineCommand()({
  name: 'present.start',
  description: 'Turn pop-up notifications off, and go to the home screen',
  args: z.strictObject({}),
  risk: 'input',
  offeredTo: [],
});

export const preparePrompt = defineCommand()({
  name: 'present.prepare',
  description: 'Start what the first step needs, while its prompt is being written',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: [],
});

export const endPresenting = defineCommand()({
  name: 'present.end',
  description: 'Put pop-up notifications back as they were',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: [],
});

/** It is read and released like any other clip. Null for a run that has no video. */
export const holdRunVideo = defineCommand<Clip | null>()({
  name: 'runs.video',
  description: 'Open the video that was kept of a run',
  args: z.strictObject({ runId: z.string().min(1) }),
  risk: 'read',
  offeredTo: [],
});
