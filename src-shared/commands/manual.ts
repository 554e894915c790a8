/** A person's live input from the stage. Calls take effect in the order they are made: do not await them. */
import { z } from 'zod';
import { pairSchema, traceStageSchema } from '../geometry/schema';
import { maxTextLength } from './actions';
import { windowCommand } from './spec';

const position = {
  point: pairSchema.describe('Input pixels'),
  epoch: z.int().describe('The geometry epoch that the point was made in'),
};

/** One event of a finger. */
export const manualTouch = windowCommand()('manual.touch', {
  phase: z.enum(['down', 'move', 'up']),
  finger: z.int().min(0).max(9),
  ...position,
  stages: z
    .array(traceStageSchema)
    .max(20)
    .optional()
    .describe('The trace from view to input, for down and up'),
});

export const manualWheel = windowCommand()('manual.wheel', {
  ...position,
  horizontal: z.number().describe('Notches; positive is right'),
  vertical: z.number().describe('Notches; positive is down'),
});

export const manualKey = windowCommand()('manual.key', {
  keyCode: z.int().min(0),
  phase: z.enum(['down', 'up']).optional().describe('A whole press when absent'),
  meta: z.int().min(0).optional(),
});

export const manualText = windowCommand()('manual.text', { text: z.string().max(maxTextLength) });
export const manualRotate = windowCommand()('manual.rotate');
