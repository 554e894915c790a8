import { z } from 'zod';
import { defineSettings } from './section';

export const stageSettings = defineSettings(
  'stage',
  z.object({ quality: z.enum(['light', 'balanced', 'full']).default('balanced') }),
);
