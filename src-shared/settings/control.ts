import { z } from 'zod';
import { defineSettings } from './section';

const controlModes = ['approve', 'guarded', 'automatic'] as const;
export type ControlMode = (typeof controlModes)[number];

export const controlSettings = defineSettings(
  'control',
  z.object({
    mode: z.enum(controlModes).default('guarded'),
    /** Labels that are guarded besides the built-in ones. */
    guardedWords: z.array(z.string().min(1)).default([]),
    /** The least time for which a planned tap shows in the window before it lands. */
    previewMs: z.int().min(0).max(5000).default(0),
  }),
);

/** The variables, saved or of the environment, that MCP and HTTP callers may have typed. */
export const secretSettings = defineSettings(
  'secrets',
  z.object({ shared: z.array(z.string()).default([]) }),
);
