import { z } from 'zod';
import { defineSettings } from './section';

export const appearanceSettings = defineSettings(
  'appearance',
  z.object({ theme: z.enum(['system', 'light', 'dark']).default('system') }),
);
