import { z } from 'zod';
import { qualityNameSchema } from '../video';
import { defineSettings } from './section';

export const stageSettings = defineSettings(
  'stage',
  z.object({ quality: qualityNameSchema.default('balanced') }),
);
